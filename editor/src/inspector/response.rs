//! What a block makes of its input, found by running it alone.

use std::sync::Arc;

use egui::{Id, Stroke, Ui};
use reflexa_drafting::document::outline::{Key, Part};
use reflexa_drafting::document::toml::{Toml, detached, find};
use reflexa_drafting::document::value;
use reflexa_runtime::{Error, Setup, Simulation};

use super::form::Form;
use crate::context::Cx;
use crate::graph::{Graph, Point, extent};

/// Those whose output follows from the present input, and those that answer a step in it over time.
const OF_THE_INPUT: [&str; 2] = ["sigmoid", "membership"];
const OF_TIME: [&str; 5] = ["filter", "leaky_integrator", "spring", "transfer_function", "rate_limiter"];
const MOST_STEPS: usize = 6000;

pub fn show(ui: &mut Ui, form: &Form, kind: &str) {
    let is_of_time = OF_TIME.contains(&kind);
    if !is_of_time && !OF_THE_INPUT.contains(&kind) {
        return;
    }
    let Some(alone) = alone(form) else { return };
    let id = Id::unique("response");
    let known =
        ui.data(|data| data.get_temp::<(String, Arc<[Point]>)>(id)).filter(|(text, _)| *text == alone.text());
    let points: Arc<[Point]> = match known {
        Some((_, points)) => points,
        None => {
            if is_of_time { after_a_step(&alone) } else { over_the_input(&alone) }.unwrap_or_default().into()
        }
    };
    ui.data_mut(|data| data.insert_temp(id, (alone.text(), points.clone())));
    if points.is_empty() {
        return;
    }
    let extents =
        [extent(points.iter().map(|[x, _]| *x)), extent(points.iter().map(|[_, y]| *y).chain([0.0]))];
    let graph = Graph::new(ui, &format!("Curve of {}", form.key.name), 96.0, extents);
    graph.label(if is_of_time { "seconds after a step from 0 to 1" } else { "in" });
    graph.line(&points, Stroke::new(1.6, graph.colours.accent));
    if !is_of_time {
        graph.mark(present_input(form));
    }
}

/// The chosen member's value of the block's input, if that is one plain signal.
pub fn present_input(form: &Form) -> f64 {
    let value = || {
        let wire = form.key.field(form.cx.outline.root(), "in")?.as_str()?;
        let (name, port) = wire.split_once('.').unzip();
        present(form.cx, name.unwrap_or(wire), port)?.first().copied()
    };
    value().unwrap_or(f64::NAN)
}

fn present<'a>(cx: &Cx<'a>, name: &str, port: Option<&str>) -> Option<&'a [f64]> {
    Some(&cx.live.wires.get(&cx.signal(&Key::new(Part::Block, name), port.unwrap_or("out")))?.values)
}

/// A diagram of the block alone, with the chosen member's values in place of its wires and params.
fn alone(form: &Form) -> Option<Toml> {
    let mut toml = Toml::parse("inputs.u = 0\noutputs.y = \"block\"").ok()?;
    toml.set(&["step"], form.cx.live.step_size());
    toml.insert(&["blocks", "block"], detached(find(form.cx.outline.root(), &form.key.path())?));
    toml.rewrite_in(&Key::new(Part::Block, "block"), &mut |found| {
        let values = present(form.cx, &found.name, found.port.as_deref()).unwrap_or_default();
        let value = values.get(found.indices.first().copied().unwrap_or(0)).copied().unwrap_or(0.0);
        Some(format!("({})", value::brief(value)))
    });
    toml.set(&["blocks", "block", "in"], "u");
    for starting in ["reset", "initial"] {
        toml.remove(&["blocks", "block", starting]);
    }
    Some(toml)
}

/// Of a vector, the first element.
fn respond(alone: &Toml, inputs: impl IntoIterator<Item = f64>) -> Result<Vec<f64>, Error> {
    let model = Setup::from_text(alone.text()).load()?;
    let output = model.signal("y")?;
    let mut simulation = Simulation::new(&model)?;
    let mut values = vec![0.0; output.width()];
    let mut outputs = Vec::new();
    for input in inputs {
        simulation.set_input("u", &[input])?;
        simulation.step()?;
        simulation.read(&output, &mut values)?;
        outputs.push(values[0]);
    }
    Ok(outputs)
}

/// It ends a little after the output has settled.
fn after_a_step(alone: &Toml) -> Result<Vec<Point>, Error> {
    let h = alone.get(&["step"]).and_then(value::as_number).unwrap_or(1.0);
    let outputs = respond(alone, (0..MOST_STEPS).map(|step| f64::from(step > 0)))?;
    let [low, high] = extent(outputs.iter().copied());
    let last = outputs[MOST_STEPS - 1];
    let settled = outputs.iter().rposition(|output| (output - last).abs() > 0.01 * (high - low)).unwrap_or(0);
    let shown = (settled * 5 / 4).clamp(10, MOST_STEPS);
    Ok((0..shown).step_by(1 + shown / 400).map(|step| [step as f64 * h, outputs[step]]).collect())
}

/// Looks from afar, then again and again more closely at where the output changes.
fn over_the_input(alone: &Toml) -> Result<Vec<Point>, Error> {
    const SAMPLES: usize = 200;
    let given = alone.get(&["blocks", "block", "at"]).and_then(value::as_rows).map(|(numbers, _)| numbers);
    let [low, high] = given.map_or([-1e5, 1e5], extent);
    let mut range = [low - 4.0 * (high - low), high + 4.0 * (high - low)];
    let mut points = Vec::new();
    for _ in 0..6 {
        let inputs =
            (0..=SAMPLES).map(|sample| egui::lerp(range[0]..=range[1], sample as f64 / SAMPLES as f64));
        points = inputs.clone().zip(respond(alone, inputs)?).map(Point::from).collect();
        let differs_from = |end: Point| move |point: &Point| (point[1] - end[1]).abs() > 0.005;
        let first = points.iter().position(differs_from(points[0]));
        let Some((first, last)) = first.zip(points.iter().rposition(differs_from(points[SAMPLES]))) else {
            break;
        };
        range = [points[first.saturating_sub(10)][0], points[(last + 10).min(SAMPLES)][0]];
    }
    Ok(points)
}
