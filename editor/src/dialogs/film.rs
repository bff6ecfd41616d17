//! Choosing what to film. The run is made again from its log.

use std::sync::Arc;

use egui::{ComboBox, DragValue, Ui};
use reflexa_links::{Film, Mapping, Take, Track, Written};
use reflexa_runtime::replay::{Log, Playback};
use reflexa_runtime::{Batch, Error};
use reflexa_source::text::has_ending;
use reflexa_stage::Camera;

use super::path::PathBox;
use crate::context::Cx;
use crate::job::{Job, Progress};
use crate::panels::stage::viewpoints;
use crate::widgets::{hint, section};

const SIZES: [[u32; 2]; 5] = [[640, 360], [1280, 720], [1920, 1080], [3840, 2160], [1080, 1080]];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Video,
    Numbered,
    Still,
}

pub struct FilmForm {
    kind: Kind,
    camera: Camera,
    size: [u32; 2],
    rate: f64,
    times: [f64; 2],
    is_annotated: bool,
    path: PathBox,
}

fn film(log: Log, take: Take, mapping: Arc<Mapping>, progress: &Progress) -> Result<String, Error> {
    let mut playback = Playback::new(log, u64::MAX, Vec::new())?;
    let mut film = Film::start(take, playback.latest_model(), mapping, false)?;
    let mut batch = Batch::of_statistics(playback.latest_model());
    while !film.is_done() {
        if !progress.goes_on(batch.steps_taken()) {
            return Err(Error::new("the film was called off"));
        }
        playback.catch_up()?;
        let most = film.prepare(playback.simulation_mut())?;
        playback.advance(most, &mut batch)?;
        film.observe(playback.simulation(), batch.actions())?;
    }
    let Written { names, warning } = film.finish()?;
    Ok(warning.map_or(names.clone(), |warning| format!("{names}; {warning}")))
}

impl FilmForm {
    pub fn new(cx: &Cx, now: f64) -> Self {
        let camera = cx.camera();
        Self {
            kind: Kind::Video,
            camera: Camera { viewpoint: camera.viewpoint.in_scene(&cx.live.present.scene), ..camera },
            size: SIZES[1],
            rate: 25.0,
            times: [0.0, now],
            is_annotated: true,
            path: PathBox::new(cx.workspace, Some("film"), &["mp4", "png"]),
        }
    }

    /// The last moment of the run that it needs.
    pub fn end(&self) -> f64 {
        self.times[1]
    }

    /// True when Enter is pressed in the path.
    pub fn show(&mut self, ui: &mut Ui, cx: &Cx) -> bool {
        section(ui, "Camera");
        ui.horizontal(|ui| {
            if let Some(viewpoint) = viewpoints(ui, Some(self.camera.viewpoint), cx.focus) {
                self.camera = Camera::at(viewpoint);
            }
            ui.checkbox(&mut self.is_annotated, "Names and labels");
        });
        hint(ui, "It starts out as you have turned and zoomed it on the stage.");
        section(ui, "Picture");
        ui.horizontal(|ui| self.picture(ui));
        section(ui, "Times");
        ui.horizontal(|ui| {
            let [from, to] = &mut self.times;
            if self.kind != Kind::Still {
                ui.label("From");
                ui.add(DragValue::new(from).range(0.0..=*to).speed(0.05).suffix(" s"))
                    .accessible_name("Time From");
            }
            ui.label(if self.kind == Kind::Still { "At" } else { "to" });
            ui.add(DragValue::new(to).range(0.0..=1e9).speed(0.05).suffix(" s")).accessible_name("Time to");
        });
        section(ui, "File");
        ui.horizontal(|ui| {
            for (kind, title, ending) in [
                (Kind::Video, "MP4", "mp4"),
                (Kind::Numbered, "Numbered PNGs", "png"),
                (Kind::Still, "One PNG", "png"),
            ] {
                if ui.radio_value(&mut self.kind, kind, title).clicked() {
                    self.path.set_ending(ending);
                }
            }
        });
        self.path.show(ui)
    }

    fn picture(&mut self, ui: &mut Ui) {
        let title = |[width, height]: [u32; 2]| format!("{width} × {height}");
        let sizes = ComboBox::from_id_salt("size").selected_text(title(self.size)).show_ui(ui, |ui| {
            for size in SIZES {
                ui.selectable_value(&mut self.size, size, title(size));
            }
        });
        sizes.response.accessible_name("Size");
        let rate = DragValue::new(&mut self.rate).range(1.0..=240.0).suffix(" frames a second");
        ui.add_enabled(self.kind != Kind::Still, rate).accessible_name("Frames a second");
    }

    /// The work gives the names of what it wrote.
    pub fn start(&self, cx: &mut Cx) -> Job<String> {
        let path = self.path.path();
        let [from, to] = self.times;
        let is_still = self.kind == Kind::Still;
        let take = Take {
            soundtrack: if has_ending(&path, "mp4") {
                [cx.live.present.soundtrack.clone(), cx.model().map_or(Vec::new(), Track::of_cues)].concat()
            } else {
                Vec::new()
            },
            path,
            camera: self.camera,
            size: self.size,
            is_annotated: self.is_annotated,
            from: if is_still { to } else { from },
            until: (!is_still).then_some(to),
            rate: self.rate,
        };
        let mapping = cx.driver.mapping.clone();
        Job::rerun(cx, move |log, progress| {
            film(log, take, mapping, progress).map_err(|error| error.sentence())
        })
    }
}
