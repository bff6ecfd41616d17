//! Adding, moving, copying and deleting cues.

use std::collections::{BTreeMap, BTreeSet};

use reflexa_drafting::document::cues::{CueEdit, written};
use reflexa_drafting::document::edit::Edit;
use reflexa_drafting::document::members::{Chosen, MemberEdit};
use reflexa_drafting::document::toml::{detached, entries, find};
use reflexa_drafting::document::value;
use reflexa_runtime::Model;
use reflexa_runtime::transcript::{Cue, Transcript};
use reflexa_source::limits::grouped;
use reflexa_source::time;
use reflexa_stage::Shape;
use toml_edit::InlineTable;

use super::items;
use crate::context::{Command, Cx, Purpose};
use crate::driver::sound::{self, Sound, SoundKind};

/// Each edit reads the whole text anew, which more would make slow.
const MOST_POINTS: usize = 50_000;

/// What a new cue can start as.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Swap,
    Input,
    Sound(SoundKind),
    File,
}

impl Kind {
    pub const ALL: [Self; 6] = [
        Self::Swap,
        Self::Input,
        Self::Sound(SoundKind::Door),
        Self::Sound(SoundKind::Phone),
        Self::Sound(SoundKind::Chatter),
        Self::File,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Self::Swap => "Set change",
            Self::Input => "Input",
            Self::Sound(kind) => kind.name(),
            Self::File => "Sound file",
        }
    }

    pub fn is_possible(self, cx: &Cx) -> bool {
        cx.model().is_some_and(|model| match self {
            Self::Swap => model.params().len() > 0,
            Self::Input | Self::File => model.inputs().len() > 0,
            Self::Sound(_) => sound::can_hear(model),
        })
    }

    pub fn need(self) -> &'static str {
        match self {
            Self::Swap => "The diagram has no parameters",
            Self::Input | Self::File => "The diagram has no inputs",
            Self::Sound(_) => "Sounds go to an input called amplitude",
        }
    }
}

pub fn check_points(count: usize) -> Result<(), String> {
    if count <= MOST_POINTS {
        return Ok(());
    }
    let [count, most] = [count, MOST_POINTS].map(|number| grouped(number as u64));
    Err(format!(
        "That is {count} values, and the timeline takes {most} at a time. Play them with `reflexa run`."
    ))
}

/// Makes the diagram's duration long enough for something that ends then, if it is not.
pub fn run_past(model: &Model, end: f64) -> Option<Edit> {
    let duration = 5.0 * (end / 5.0 + 0.5).ceil();
    (end >= model.duration()).then(|| Edit::at(&["duration"], Some(value::number(duration))))
}

fn lengthen(cx: &mut Cx, end: f64) {
    if let Some(edit) = cx.model().and_then(|model| run_past(model, end)) {
        cx.edit_top(edit);
    }
}

fn append(cx: &mut Cx, cue: InlineTable) {
    let index = find(cx.top(), &["cues"]).map_or(0, |cues| entries(cues).len());
    let item = items::item(cx, index, &toml_edit::value(cue.clone()));
    cx.edit_top(Edit::Cues(CueEdit::Add(cue)));
    lengthen(cx, item.at + item.length);
    cx.view.select_cue(index);
}

pub fn add(cx: &mut Cx, kind: Kind, at: f64) {
    let Some(model) = cx.model() else { return };
    let mut cue = Cue { at, ..Cue::default() };
    let table = match kind {
        Kind::File => return cx.commands.push(Command::AskPath(Purpose::CueSound(Some(at)))),
        Kind::Sound(kind) => {
            written(&Sound { kind, at: usual_place(cx, kind) }.cue(model, at), Some(kind.name()))
        }
        Kind::Swap => {
            let is_aimed = !cx.view.members.is_empty() && cx.chosen.len() < model.members().len();
            cue.members = is_aimed.then(|| Chosen::new(model, &cx.chosen).names().to_vec());
            cue.sets = Some(Vec::from_iter(cx.sets().first().map(|&set| set.to_owned())));
            written(&cue, None)
        }
        Kind::Input => {
            let first = model
                .inputs()
                .take(1)
                .map(|input| (input.name().to_owned(), value::numbers(input.default())));
            let mut table = written(&cue, None);
            table.insert("inputs", InlineTable::from_iter(first).into());
            table
        }
    };
    append(cx, table);
}

/// A door slams where the scene has one. Other sounds come from beside the chosen member.
fn usual_place(cx: &Cx, kind: SoundKind) -> [f32; 2] {
    let scene = &cx.live.present.scene;
    let door = scene.props.iter().find(|prop| prop.kind.shape == Shape::Door && kind == SoundKind::Door);
    let beside = scene.actors.get(cx.focus).map(|actor| [actor.body.place.x + 1.0, actor.body.place.y + 0.5]);
    door.map(|door| [door.place.x, door.place.y]).or(beside).unwrap_or([2.0, 2.0])
}

pub fn move_cue(cx: &mut Cx, index: usize, at: f64) {
    let Some(cue) = find(cx.top(), &["cues", &index.to_string()]) else { return };
    cx.edit_top(Edit::at(&["cues", &index.to_string(), "at"], Some(value::number(at))));
    lengthen(cx, at + items::item(cx, index, cue).length);
}

/// The copy comes a little after it.
pub fn duplicate(cx: &mut Cx, index: usize) {
    let Some(cue) = find(cx.top(), &["cues", &index.to_string()]) else { return };
    let item = items::item(cx, index, cue);
    if let Ok(toml_edit::Value::InlineTable(mut copy)) = detached(cue).into_value() {
        copy.insert("at", value::number((item.at + item.length).floor() + 5.0));
        append(cx, copy);
    }
}

pub fn delete(cx: &mut Cx, index: usize) {
    cx.edit_top(Edit::Cues(CueEdit::Remove(index)));
    cx.view.cue = None;
}

/// The members go back to the sets that they began with, and the run is made again from the cues.
pub fn keep(cx: &mut Cx, transcript: &Transcript) {
    let Some(model) = cx.model() else { return };
    let curves = transcript.cues.iter().flat_map(|cue| cue.inputs.values());
    if let Err(error) = check_points(curves.map(|curve| curve.points.len()).sum()) {
        return cx.tell(error);
    }
    if transcript.cues.is_empty() {
        return cx
            .tell("Nothing was done live in this run. Make a sound, move a slider or swap a set first.");
    }
    let mut by_sets: BTreeMap<&[String], BTreeSet<usize>> = BTreeMap::new();
    for (member, sets) in &transcript.first_sets {
        by_sets.entry(sets).or_default().extend(model.member_index(member));
    }
    for (sets, members) in by_sets {
        cx.edit_top(Edit::Members(MemberEdit::Sets(Chosen::new(model, &members), sets.to_vec())));
    }
    for cue in &transcript.cues {
        let is_its_start = |(step, _): &&(u64, SoundKind)| *step == time::steps(cue.at, model.step_size());
        let sound = cx.live.present.played.iter().find(is_its_start).filter(|_| !cue.inputs.is_empty());
        cx.edit_top(Edit::Cues(CueEdit::Add(written(cue, sound.map(|(_, kind)| kind.name())))));
    }
    lengthen(cx, cx.live.end());
    cx.commands.push(Command::Restart(Some(cx.live.step)));
}
