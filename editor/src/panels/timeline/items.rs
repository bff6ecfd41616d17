//! The cues as the timeline shows them.

use std::path::Path;

use egui::Color32;
use reflexa_drafting::document::toml::{entries, find, keys, names};
use reflexa_drafting::document::value;
use reflexa_runtime::evaluate;
use reflexa_source::document::diagram::USUAL_SOUND_INPUT;
use reflexa_source::document::names::whole_name;
use toml_edit::Item as Toml;

use crate::context::Cx;
use crate::graph::Point;
use crate::theme;

pub const TRACKS: [&str; 3] = ["Cues", "Inputs", "Sounds"];
const SOUNDS: usize = 2;

pub struct Item {
    /// Its place in the file.
    pub cue: usize,
    pub track: usize,
    pub at: f64,
    pub length: f64,
    pub label: String,
    pub colour: Color32,
    /// What is drawn in it: its first curve, or its fade.
    pub shape: Vec<Point>,
    /// All that the file says of it.
    pub text: String,
}

/// A time, which may be a formula. It is 0 if it is left out.
pub fn seconds(given: Option<&Toml>) -> f64 {
    let seconds = given.and_then(|given| value::as_number(given).or_else(|| evaluate(given.as_str()?).ok()));
    seconds.filter(|seconds| seconds.is_finite()).unwrap_or(0.0).max(0.0)
}

pub fn members_in_brief(members: &Toml) -> String {
    match names(members)[..] {
        [] => "nobody".to_owned(),
        [first, _, _, ..] => format!("{first} and {} more", names(members).len() - 1),
        ref few => few.join(", "),
    }
}

pub fn read(cx: &Cx) -> Vec<Item> {
    let Some(cues) = find(cx.top(), &["cues"]) else { return Vec::new() };
    let all = (0..entries(cues).len()).filter_map(|index| Some(item(cx, index, cues.get(index)?)));
    all.collect()
}

pub fn item(cx: &Cx, index: usize, cue: &Toml) -> Item {
    let fade = seconds(cue.get("fade"));
    let inputs = keys(cue, &["inputs"]);
    let curves: Vec<Vec<Point>> =
        inputs.iter().filter_map(|name| value::as_points(find(cue, &["inputs", name, "points"])?)).collect();
    let last_time = |curve: &Vec<Point>| curve.last().map_or(0.0, |[time, _]| *time);
    let mut item = Item {
        cue: index,
        track: usize::from(!inputs.is_empty()),
        at: seconds(cue.get("at")),
        length: curves.iter().map(last_time).fold(fade, f64::max),
        label: changes(cue),
        colour: theme::hue(if inputs.is_empty() { 4 } else { 0 }),
        shape: curves.first().map_or(vec![[0.0, 0.0], [fade, 1.0]], |curve| thinned(curve)),
        text: value::show(cue),
    };
    if let Some(set) = cue.get("set").and_then(|set| names(set).pop()) {
        item.colour = cx.colour_of_set(set);
    }
    let is_heard = |name: &String| whole_name(name) == USUAL_SOUND_INPUT;
    if inputs.iter().any(is_heard) && item.length > 0.0 {
        item.track = SOUNDS;
        item.colour = theme::hue(1);
    }
    if let Some(file) = cue.get("sound").and_then(Toml::as_str) {
        let name = Path::new(file).file_name().unwrap_or_default();
        let played =
            cx.model().and_then(|model| model.sounds().iter().find(|(path, _)| path.ends_with(name)));
        item.length = item.length.max(played.map_or(0.0, |(_, times)| times.end - times.start));
        item.track = SOUNDS;
        item.shape.clear();
        item.colour = theme::hue(1);
        item.label = name.to_string_lossy().into_owned();
    }
    if let Some(doc) = cue.get("doc").and_then(Toml::as_str) {
        doc.clone_into(&mut item.label);
    }
    if let Some(members) = cue.get("members") {
        item.label += &format!(": {}", members_in_brief(members));
    }
    item
}

fn changes(cue: &Toml) -> String {
    let mut words: Vec<String> = Vec::new();
    match cue.get("set").map(names) {
        Some(sets) if sets.is_empty() => words.push("no set".to_owned()),
        sets => words.extend(sets.into_iter().flatten().map(str::to_owned)),
    }
    for table in ["params", "inputs"] {
        for name in keys(cue, &[table]) {
            let number = find(cue, &[table, &name]).and_then(value::as_number);
            words.push(number.map_or(name.clone(), |number| format!("{name} = {}", value::brief(number))));
        }
    }
    words.extend(cue.get("clear").into_iter().flat_map(names).map(|name| format!("clear {name}")));
    if words.is_empty() { "nothing yet".to_owned() } else { words.join(", ") }
}

fn thinned(curve: &[Point]) -> Vec<Point> {
    curve.iter().copied().step_by(1 + curve.len() / 500).collect()
}
