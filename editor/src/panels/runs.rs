//! Runs that are kept by name, to be laid over the scopes or taken from each other.

use std::collections::HashMap;
use std::sync::Arc;

use egui::{Color32, Frame, Id, Margin, Panel, ScrollArea, Ui};
use reflexa_links::recorded;
use reflexa_runtime::replay::{Log, Playback};
use reflexa_runtime::{Batch, Error, Model, Variable};
use reflexa_source::document::names::whole_name;

use crate::context::{Command, Cx, Purpose};
use crate::driver::track::Track;
use crate::job::{Job, Progress};
use crate::lookup::signal;
use crate::theme;
use crate::widgets::{dot, hint, remove_button, tabs, text_box};

/// Its log gives any signal of any member, whether or not that had a scope.
#[derive(Clone)]
struct Kept {
    number: usize,
    name: String,
    log: Arc<Log>,
    steps: u64,
    h: f64,
    is_shown: bool,
}

impl Kept {
    fn colour(&self) -> Color32 {
        theme::hue(1 + (self.number - 1) % 7)
    }
}

/// One signal of a kept run, or its difference from the first that is shown.
pub struct Line {
    pub track: Track,
    pub h: f64,
    pub colour: Color32,
    /// By its size.
    pub largest: f64,
}

#[derive(Clone, Default, PartialEq)]
struct Wish {
    runs: Vec<usize>,
    columns: Vec<String>,
    member: String,
    is_difference: bool,
}

type Lines = HashMap<String, Vec<Line>>;

#[derive(Default)]
pub struct Runs {
    kept: Vec<Kept>,
    count: usize,
    wants_difference: bool,
    keeping: Job<Kept>,
    wish: Wish,
    drawing: Job<Lines>,
    lines: Lines,
}

impl Runs {
    pub fn keep(&mut self, cx: &mut Cx) {
        self.count += 1;
        let number = self.count;
        let name = cx.driver.variant.as_ref().map_or(format!("Run {number}"), |(name, _)| name.clone());
        let steps = cx.live.steps;
        let h = cx.live.step_size();
        self.keeping = Job::rerun(cx, move |log, _| {
            Ok(Kept { number, name, log: log.into(), steps, h, is_shown: true })
        });
    }

    fn shown(&self) -> impl Iterator<Item = &Kept> {
        self.kept.iter().filter(|run| run.is_shown)
    }

    pub fn shows_difference(&self) -> bool {
        self.wants_difference && self.shown().count() > 1
    }

    /// The seconds that all shown runs last.
    pub fn end(&self) -> f64 {
        self.shown().map(|run| run.steps as f64 * run.h).fold(f64::INFINITY, f64::min)
    }

    pub fn lines(&self, column: &str) -> &[Line] {
        self.lines.get(column).map_or(&[], Vec::as_slice)
    }

    /// `columns` are the signals in the scopes.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, columns: Vec<String>) {
        match self.keeping.take_result("keeping") {
            Some(Ok(run)) => self.kept.push(run),
            Some(Err(error)) => cx.tell(error),
            None => {}
        }
        if !self.kept.is_empty() {
            let panel = Panel::right("kept runs").frame(Frame::NONE.inner_margin(Margin::symmetric(6, 0)));
            panel.exact_size(200.0).resizable(false).show(ui, |ui| self.list(ui, cx));
        }
        cx.view.is_comparing = self.shown().next().is_some();
        let runs = self.shown().map(|run| run.number).collect();
        let wish =
            Wish { runs, columns, member: cx.view.focus.clone(), is_difference: self.shows_difference() };
        if wish != self.wish {
            self.wish = wish.clone();
            self.lines.clear();
            let runs: Vec<Kept> = self.shown().cloned().collect();
            self.drawing = if runs.is_empty() {
                Job::default()
            } else {
                Job::start(move |progress| draw(&runs, &wish, progress).map_err(|error| error.sentence()))
            };
        }
        match self.drawing.take_result("replay") {
            Some(Ok(lines)) => self.lines = lines,
            Some(Err(error)) => cx.tell(error),
            None => {}
        }
    }

    fn list(&mut self, ui: &mut Ui, cx: &mut Cx) {
        ui.horizontal(|ui| {
            tabs(ui, &mut self.wants_difference, &[(false, "Overlay"), (true, "Difference")]);
            if self.drawing.is_running() {
                ui.spinner();
            }
        });
        ScrollArea::vertical().id_salt("runs").auto_shrink(false).show(ui, |ui| {
            self.kept.retain_mut(|run| ui.horizontal(|ui| row(ui, cx, run)).inner);
            match self.shown().next() {
                Some(first) if self.shows_difference() => {
                    hint(ui, &format!("Each run minus {}.", first.name))
                }
                _ if self.wants_difference => hint(ui, "Keep and tick two runs to see their difference."),
                _ => {}
            }
        });
    }
}

/// False once it has been removed.
fn row(ui: &mut Ui, cx: &mut Cx, run: &mut Kept) -> bool {
    ui.spacing_mut().item_spacing.x = 2.0;
    ui.checkbox(&mut run.is_shown, "").accessible_name(format!("Show {}", run.name));
    dot(ui, run.colour());
    let id = Id::unique(("kept run", run.number));
    if let Some(name) = text_box(ui, &format!("Name of {}", run.name), id, &run.name, "", 76.0) {
        run.name = name;
    }
    let save = ui.small_button("Save").accessible_name(format!("Save {}", run.name));
    if save.on_hover_text("As a recording, to open another day").clicked() {
        match recorded(run.log.copy(), run.steps) {
            Ok(bytes) => cx.commands.push(Command::AskPath(Purpose::Keep(bytes.into(), "run", &["jsonl"]))),
            Err(cause) => cx.tell(cause.sentence()),
        }
    }
    !remove_button(ui, &format!("Forget {}", run.name))
}

/// For each column, the member's value on every step. It is NaN where the run lacks the one or the other.
fn replay(run: &Kept, wish: &Wish, progress: &Progress) -> Result<Vec<Vec<f64>>, Error> {
    let latest = run.log.latest().load()?;
    let known: Vec<String> =
        wish.columns.iter().filter(|name| latest.signal(name).is_ok()).cloned().collect();
    let mut playback = Playback::new(run.log.copy(), run.steps, known)?;
    let mut batch = Batch::of_rows(playback.latest_model(), 0.0);
    let mut series = vec![Vec::new(); wish.columns.len()];
    while !playback.is_finished() && progress.goes_on(0) {
        let before = playback.simulation().steps_taken();
        // A step on which an assertion fails is taken all the same.
        if let Err(error) = playback.advance(1, &mut batch)
            && playback.simulation().steps_taken() == before
        {
            return Err(error);
        }
        let simulation = playback.simulation();
        for (values, column) in series.iter_mut().zip(&wish.columns) {
            let mut value = [f64::NAN];
            if let Some(member) = simulation.model().member_index(&wish.member)
                && let Some(signal) = element(simulation.model(), column)
            {
                _ = simulation.read_members(&signal, member..member + 1, &mut value);
            }
            values.extend(value);
        }
    }
    Ok(series)
}

fn element(model: &Model, column: &str) -> Option<Variable> {
    let whole = signal(model, whole_name(column))?;
    whole.elements().find(|element| element.name() == column)
}

fn draw(runs: &[Kept], wish: &Wish, progress: &Progress) -> Result<Lines, Error> {
    let mut lines = Lines::new();
    let first = if wish.is_difference { Some((replay(&runs[0], wish, progress)?, runs[0].h)) } else { None };
    for run in &runs[usize::from(wish.is_difference)..] {
        for (index, mut values) in replay(run, wish, progress)?.into_iter().enumerate() {
            if let Some((first, h)) = &first {
                subtract(&mut values, &first[index], run.h / h);
            }
            let mut track = Track::new(1, 0);
            for (step, &value) in (0..).zip(&values) {
                track.push(step, &[value as f32]);
            }
            let largest = values.iter().map(|value| value.abs()).fold(f64::NAN, f64::max);
            let line = Line { track, h: run.h, colour: run.colour(), largest };
            lines.entry(wish.columns[index].clone()).or_default().push(line);
        }
    }
    Ok(lines)
}

/// `ratio` is the other's steps to one of these. Between its steps, the other holds its value.
fn subtract(values: &mut [f64], other: &[f64], ratio: f64) {
    for (step, value) in values.iter_mut().enumerate() {
        *value -= other.get((step as f64 * ratio + 1e-6) as usize).unwrap_or(&f64::NAN);
    }
}
