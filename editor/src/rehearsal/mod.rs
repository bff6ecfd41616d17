//! A talk given from the lectern: choosing the audience, talking, the applause, and the report.

mod overlays;

use egui::{CentralPanel, Context, Event, Frame, Id, Key, Modal, Sense, Ui, ViewportCommand};
use reflexa_links::LinkKind;
use reflexa_runtime::{Change, Model};
use reflexa_stage::{Camera, Shot, Vec2, Vec3, Viewpoint};
use reflexa_studies::Reception;

use crate::context::{Command, Cx};
use crate::dialogs::{Outcome, ReportView};
use crate::driver::Order;
use crate::inspector::voice;
use crate::panels::stage::MapView;
use crate::viewer::Viewer;
use crate::widgets::named;

/// After a talk, listeners may start to clap for so many seconds, and are waited for this long at most.
const HESITATION: f64 = 9.0;
const LONGEST_APPLAUSE: f64 = 40.0;
/// In degrees a second, while an arrow key is held.
const KEY_TURN: f32 = 45.0;

enum Phase {
    /// Until there is a run. The last talk stays as it is until the next one starts.
    Opening,
    Choosing,
    /// Until the run has started again, which it had done so many times before.
    Starting(u64),
    Talking,
    /// From this time of the run.
    Applause(f64),
    Report(Box<ReportView>),
}

pub struct Rehearsal {
    phase: Phase,
    /// The set that everyone gets; with none, each keeps their own.
    audience: Option<String>,
    /// As `--voice` takes it, for the next talk too.
    voice: String,
    /// Where the first talk is to be recorded. That waits, since a recording ends when the run starts again.
    pub recording: Option<String>,
    camera: Camera,
    viewer: Viewer,
    map: MapView,
    /// The point that the run was last told that the speaker looks at.
    gaze: Option<Vec3>,
    /// Whether it has a window of its own, beside the editor's.
    pub is_apart: bool,
    pub is_over: bool,
}

pub fn set_full_screen(context: &Context, is_full: bool) {
    context.send_viewport_cmd(ViewportCommand::Fullscreen(is_full));
}

/// A key that is held counts once, or else Esc would rush through to the end.
fn is_pressed(context: &Context, wanted: Key) -> bool {
    let is_it = |event: &Event| match event {
        Event::Key { key, pressed: true, repeat: false, .. } => *key == wanted,
        _ => false,
    };
    context.input(|input| input.events.iter().any(is_it))
}

impl Default for Rehearsal {
    fn default() -> Self {
        Self {
            phase: Phase::Opening,
            audience: None,
            voice: "mic".to_owned(),
            recording: None,
            camera: Camera::at(Viewpoint::Speaker),
            viewer: Viewer::default(),
            map: MapView::default(),
            gaze: None,
            is_apart: false,
            is_over: false,
        }
    }
}

/// The signals that say whether the talk has ended.
pub fn endings(model: &Model) -> impl Iterator<Item = String> {
    voice::ending_inputs(model).map(|input| format!("{}.out", input.name()))
}

impl Rehearsal {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let context = ui.ctx().clone();
        if is_pressed(&context, Key::F11) {
            set_full_screen(&context, context.input(|input| input.viewport().fullscreen != Some(true)));
        }
        CentralPanel::default().frame(Frame::new().fill(cx.colours.paper)).show(ui, |ui| self.hall(ui, cx));
        let is_escaped = is_pressed(&context, Key::Escape);
        let Some(model) = cx.model() else {
            self.is_over = is_escaped;
            return;
        };
        if let Some(index) = cx.driver.linking.voice() {
            self.voice.clone_from(&cx.driver.linking.links[index].target);
        }
        match &mut self.phase {
            Phase::Opening => self.open(cx),
            Phase::Choosing if is_escaped => self.is_over = true,
            Phase::Choosing => self.choose(&context, cx),
            Phase::Starting(runs) if cx.live.runs > *runs => {
                cx.commands.extend(self.recording.take().map(|path| Command::Link(LinkKind::Record, path)));
                self.phase = Phase::Talking;
            }
            Phase::Starting(_) => {}
            Phase::Talking => self.talk(&context, cx, model, is_escaped),
            &mut Phase::Applause(since) => self.take_applause(&context, cx, model, since, is_escaped),
            Phase::Report(report) => {
                let modal = Modal::new(Id::unique("rehearsal's report")).show(&context, |ui| {
                    ui.set_width(ReportView::WIDTH);
                    report.show(ui, cx)
                });
                if is_escaped || matches!(modal.inner, Outcome::Closed) {
                    self.phase = Phase::Opening;
                }
            }
        }
    }

    fn hall(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::click_and_drag());
        let response = named(response, "Hall");
        if self.viewer.failure.is_some() {
            self.map.show(&response, &painter, None, cx, false);
            return;
        }
        let scene = &cx.live.present.scene;
        self.viewer.steer(ui, &response, scene, &mut self.camera);
        self.camera.turn += ui.input(|input| {
            let axis = |more, less| f32::from(input.key_down(more)) - f32::from(input.key_down(less));
            Vec2::new(axis(Key::ArrowRight, Key::ArrowLeft), axis(Key::ArrowUp, Key::ArrowDown))
                * KEY_TURN
                * input.stable_dt.min(0.1)
        });
        self.viewer.paint(&painter, response.rect, scene, Shot { camera: self.camera, ..Shot::default() });
    }

    /// The voice is connected now, so that its level can be checked before the talk.
    fn open(&mut self, cx: &mut Cx) {
        if cx.driver.linking.voice().is_none() {
            cx.commands.push(Command::Link(LinkKind::Voice, self.voice.clone()));
        }
        self.phase = Phase::Choosing;
    }

    fn start(&mut self, cx: &mut Cx) {
        let audience = self.audience.as_ref().map(|set| Change::for_all().sets([set]));
        for order in [Order::Speed(1.0), Order::Pause(false), Order::Reset(audience)] {
            cx.run(order);
        }
        self.gaze = None;
        self.phase = Phase::Starting(cx.live.runs);
    }

    fn talk(&mut self, context: &Context, cx: &mut Cx, model: &Model, is_escaped: bool) {
        self.look(cx, model);
        let is_ended_by_hand = overlays::talking(context, cx) || is_escaped;
        if is_ended_by_hand {
            voice::end(cx, model);
        }
        let holds = |name: String| cx.live.wires.get(&name).is_some_and(|reading| reading.values[0] > 0.0);
        if is_ended_by_hand || endings(model).any(holds) {
            self.phase = Phase::Applause(cx.live.time());
        }
    }

    /// Where the camera points is the speaker's gaze.
    fn look(&mut self, cx: &mut Cx, model: &Model) {
        let Some(gaze) = self.viewer.drawn.as_ref().map(|drawn| drawn.lens.gaze()) else { return };
        let takes_it = model.inputs().any(|input| input.name() == "speaker_gaze" && input.width() == 3);
        if takes_it && self.gaze.is_none_or(|told| told.distance(gaze) > 0.02) {
            self.gaze = Some(gaze);
            cx.run(Order::Apply(Change::for_all().input("speaker_gaze", &gaze.as_dvec3().to_array())));
        }
    }

    fn take_applause(&mut self, context: &Context, cx: &mut Cx, model: &Model, since: f64, is_escaped: bool) {
        let mut tasks = cx.live.present.scene.actors.iter().filter_map(|actor| actor.task());
        let patience = if tasks.any(|task| task.name == "clap") { LONGEST_APPLAUSE } else { HESITATION };
        let is_skipped = overlays::applause(context) || is_escaped;
        if !is_skipped && cx.live.time() - since < patience {
            return;
        }
        cx.run(Order::Pause(true));
        self.phase = if Reception::is_possible(model) {
            Phase::Report(Box::new(ReportView::new(cx, context)))
        } else {
            Phase::Opening
        };
    }
}
