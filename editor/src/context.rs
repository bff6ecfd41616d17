//! What a panel is given, and how it asks for a change.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use egui::Color32;
use reflexa_drafting::document::edit::{Edit, Target};
use reflexa_drafting::document::members::{Chosen, MemberEdit};
use reflexa_drafting::document::outline::{Key, Outline, Part};
use reflexa_drafting::document::toml::find;
use reflexa_drafting::document::value::brief_all;
use reflexa_drafting::document::workspace::{Workspace, split_path};
use reflexa_links::LinkKind;
use reflexa_runtime::{MemberState, Model, Problem, Variant};
use reflexa_source::document::Address;
use reflexa_source::document::role_path::role_prefix;
use reflexa_stage::{Camera, Viewpoint};
use toml_edit::Item;

use crate::driver::live::{Live, Why};
use crate::driver::{Driver, Order};
use crate::lookup::{self, member_name, plain_name, prefix_of};
use crate::theme::{self, Colours};

/// What takes the place of the open diagram.
#[derive(Clone, Debug)]
pub enum Next {
    Blank,
    Open(Address),
    /// The lecture hall, to give a talk to.
    Rehearsal,
    Quit,
}

/// What a path is asked for.
#[derive(Clone)]
pub enum Purpose {
    Open,
    /// And what follows once it is saved.
    SaveAs(Option<Next>),
    LoadCast,
    SaveCast,
    Voice,
    Picture,
    /// For a new cue at this time, or else for the one that is selected.
    CueSound(Option<f64>),
    InputTable,
    /// For a sweep.
    Design,
    /// For a fit.
    Observations,
    /// For a block's field.
    FileOf(Target),
    /// To write these bytes, under a name such as this with one of these endings.
    Keep(Arc<[u8]>, &'static str, &'static [&'static str]),
}

/// Panels change nothing but the view: they emit these, and the editor applies them.
pub enum Command {
    /// In the diagram on the canvas.
    Edit(Edit),
    /// In the top diagram.
    EditTop(Edit),
    /// Has the params that this frame's edits change fade over some seconds.
    Fade(f64),
    /// Starts the run again once this frame's edits have reached it, and hurries to a step if there is one.
    Restart(Option<u64>),
    /// Runs the diagram as one run of a sweep has it, by that run's description; or as it is again.
    Vary(Option<(String, Variant)>),
    Undo,
    Redo,
    Run(Order),
    Link(LinkKind, String),
    /// By its place in the list.
    Unlink(usize),
    Mapping(Option<PathBuf>),
    /// Asks about unsaved work first.
    Leave(Next),
    Save,
    AskPath(Purpose),
    Export,
    Report,
    Rehearse,
    Tell(String),
}

/// Where the user is and what they have chosen. None of it is part of the document or its history.
#[derive(Default)]
pub struct View {
    /// The subsystem on the canvas: nothing, or its path and a slash.
    pub prefix: String,
    pub selection: BTreeSet<Key>,
    /// Something for the canvas to bring into sight.
    pub reveal: Option<Key>,
    /// Whether the inspector should put the cursor in the name.
    pub is_renaming: bool,
    /// The member whose values are on the wires, and all that are chosen.
    pub focus: String,
    pub members: BTreeSet<String>,
    /// `None` until the user chooses: the scopes then show the first outputs.
    pub probes: Option<Vec<String>>,
    pub inspecting: Inspecting,
    pub is_making_set: bool,
    /// A sweep's table of settings, and a fit's data.
    pub design: Option<PathBuf>,
    pub observations: Option<PathBuf>,
    /// Whether to show what led to the action that was last chosen.
    pub asks_why: bool,
    /// The stage's. If it follows a member, that is whoever has the focus.
    pub camera: Camera,
    pub page: Page,
    /// The selected cue, by its place in the file.
    pub cue: Option<usize>,
    /// Whether a click on the stage says where the cue's sound comes from.
    pub is_placing_cue: bool,
    /// Whether the scopes show kept runs, and so only one member.
    pub is_comparing: bool,
    pub in_chart: Option<ChartPart>,
}

/// What the middle of the window shows.
#[derive(Clone, Default, PartialEq)]
pub enum Page {
    #[default]
    Canvas,
    Stage,
    Sets,
    Studies,
    Gallery,
    /// The page of a type of block, or else the shortcuts.
    Help(Option<&'static str>),
    /// Of a block of the diagram on the canvas.
    Chart(String),
    Rules(String),
}

#[derive(Clone, PartialEq)]
pub enum ChartPart {
    State(String),
    Transition(usize),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Inspecting {
    #[default]
    Selection,
    Member,
    Inputs,
}

impl View {
    pub fn select(&mut self, keys: impl IntoIterator<Item = Key>) {
        self.selection = keys.into_iter().collect();
        self.inspecting = Inspecting::Selection;
        self.cue = None;
        self.is_placing_cue = false;
        self.in_chart = None;
    }

    pub fn select_cue(&mut self, cue: usize) {
        self.select([]);
        self.cue = Some(cue);
    }

    pub fn enter(&mut self, prefix: String) {
        if prefix != self.prefix {
            if let Page::Chart(_) | Page::Rules(_) = self.page {
                self.page = Page::Canvas;
            }
            self.prefix = prefix;
            self.selection.clear();
        }
    }

    /// Shows something, in whichever subsystem it is.
    pub fn go_to(&mut self, prefix: &str, key: Key) {
        self.enter(prefix.to_owned());
        self.select([key.clone()]);
        self.reveal = Some(key);
        if self.page != Page::Stage {
            self.page = Page::Canvas;
        }
    }

    pub fn go_to_block(&mut self, path: &str) {
        let (prefix, name) = split_path(path);
        self.go_to(prefix, Key::new(Part::Block, name));
    }

    pub fn probes(&self, workspace: &Workspace) -> Vec<String> {
        self.probes.clone().unwrap_or_else(|| workspace.outputs().into_iter().take(3).collect())
    }
}

/// A problem, and what it concerns.
pub struct Mark {
    pub problem: Problem,
    pub line: Option<usize>,
    pub place: Option<(Address, Key)>,
}

pub struct Cx<'a> {
    pub workspace: &'a Workspace,
    pub driver: &'a Driver,
    pub live: &'a Live,
    pub marks: &'a [Mark],
    pub view: &'a mut View,
    pub commands: &'a mut Vec<Command>,
    pub colours: Colours,
    /// The diagram on the canvas.
    pub address: Address,
    pub outline: Rc<Outline>,
    /// The view's members, by their place in the running model.
    pub focus: usize,
    pub chosen: BTreeSet<usize>,
    /// The signals in the scopes.
    pub probes: Vec<String>,
}

impl<'a> Cx<'a> {
    pub fn edit(&mut self, edit: Edit) {
        self.commands.push(Command::Edit(edit));
    }

    pub fn edit_top(&mut self, edit: Edit) {
        self.commands.push(Command::EditTop(edit));
    }

    pub fn tell(&mut self, message: impl Into<String>) {
        self.commands.push(Command::Tell(message.into()));
    }

    /// The top diagram's text, parsed.
    pub fn top(&self) -> &'a Item {
        self.workspace.outline(&self.workspace.top).map_or(&Item::None, |outline| outline.root())
    }

    pub fn run(&mut self, order: Order) {
        self.commands.push(Command::Run(order));
    }

    pub fn model(&self) -> Option<&'a Model> {
        self.live.model.as_ref()
    }

    pub fn state(&self, member: usize) -> Option<&'a MemberState> {
        self.live.present.members.get(member)
    }

    pub fn camera(&self) -> Camera {
        match self.view.camera.viewpoint {
            Viewpoint::Follow(_) => Camera { viewpoint: Viewpoint::Follow(self.focus), ..self.view.camera },
            _ => self.view.camera,
        }
    }

    pub fn why(&self) -> Option<&'a Why> {
        self.live.why.as_ref().filter(|why| self.view.asks_why && why.member == self.view.focus)
    }

    /// Changes the chosen members.
    pub fn recast(&mut self, fade: f64, edit: impl FnOnce(Chosen) -> MemberEdit) {
        if let Some(model) = self.model() {
            self.edit_top(Edit::Members(edit(Chosen::new(model, &self.chosen))));
            self.commands.push(Command::Fade(fade));
        }
    }

    /// Chooses a member as a click does: Ctrl adds one, and Shift a range.
    pub fn choose(&mut self, member: usize, modifiers: egui::Modifiers) {
        let Some(model) = self.model() else { return };
        let name = member_name(model, member).to_owned();
        if modifiers.shift {
            let range = member.min(self.focus)..=member.max(self.focus);
            self.view.members.extend(range.map(|member| member_name(model, member).to_owned()));
        } else if !modifiers.command {
            self.view.focus = name.clone();
            self.view.members = [name].into();
            if role_prefix(&self.view.prefix) != prefix_of(model, member) {
                self.view.enter(prefix_of(model, member).to_owned());
            }
        } else if !self.view.members.remove(&name) {
            self.view.members.insert(name);
        }
        self.view.inspecting = Inspecting::Member;
    }

    /// Chooses these members; with `adds`, as well as those who are chosen.
    pub fn choose_all(&mut self, members: impl IntoIterator<Item = usize>, adds: bool) {
        let Some(model) = self.model() else { return };
        let names: Vec<String> =
            members.into_iter().map(|member| member_name(model, member).to_owned()).collect();
        let Some(first) = names.first() else { return };
        if !adds {
            self.view.focus.clone_from(first);
            self.view.members.clear();
        }
        self.view.members.extend(names);
    }

    /// The top diagram's own come first.
    pub fn sets(&self) -> Vec<&'a str> {
        let mut sets: Vec<&str> = self.model().into_iter().flat_map(Model::sets).collect();
        sets.sort_by_key(|set| find(self.top(), &["sets", set]).is_none());
        sets
    }

    pub fn members_of(&self, set: &str) -> Vec<usize> {
        let states = self.live.present.members.iter().enumerate();
        states.filter(|(_, state)| state.sets().any(|own| own == set)).map(|(member, _)| member).collect()
    }

    pub fn colour_of_set(&self, set: &str) -> Color32 {
        let given = || Color32::from_hex(find(self.top(), &["colours", set])?.as_str()?).ok();
        let usual = || Some(theme::hue(self.model()?.sets().position(|known| known == set)?));
        given().or_else(usual).unwrap_or(theme::PORT)
    }

    /// The colour of a member's last set.
    pub fn colour_of(&self, member: usize) -> Color32 {
        let last_set = self.state(member).and_then(|state| state.sets().next_back());
        last_set.map_or(theme::PORT, |set| self.colour_of_set(set))
    }

    /// The names of a member's sets.
    pub fn sets_of(&self, member: usize) -> Vec<&'a str> {
        self.state(member).map_or(Vec::new(), |state| state.sets().collect())
    }

    /// The chosen member's values of a signal, for reading at a glance.
    pub fn brief_values(&self, signal: &str) -> String {
        let Some(reading) = self.live.wires.get(signal) else { return String::new() };
        if let [value] = reading.values[..]
            && let Some(signal) = self.model().and_then(|model| lookup::signal(model, signal))
            && let Some(name) = lookup::value_name(&signal, value)
        {
            return format!("{value} {name}");
        }
        brief_all(&reading.values)
    }

    /// The runtime's name for an output of something on the canvas.
    pub fn signal(&self, key: &Key, port: &str) -> String {
        key.signal(&self.view.prefix, port)
    }

    fn plain<'s>(&self, signal: &'s str) -> &'s str {
        self.model().map_or(signal, |model| plain_name(model, signal))
    }

    pub fn is_probed(&self, signal: &str) -> bool {
        self.probes.iter().any(|probe| signal.starts_with(probe) && probe == self.plain(signal))
    }

    pub fn toggle_probe(&mut self, signal: &str) {
        let mut probes = self.probes.clone();
        let signal = self.plain(signal).to_owned();
        match probes.iter().position(|probe| *probe == signal) {
            Some(index) => _ = probes.remove(index),
            None => probes.push(signal),
        }
        self.view.probes = Some(probes);
    }

    /// The problems of something on the canvas; for a subsystem, those within it too.
    pub fn marks_on(&self, key: &Key) -> Vec<&'a Mark> {
        let is_within = |file: &Address| {
            let within = format!("{}{}/", self.view.prefix, key.name);
            self.workspace
                .instances
                .iter()
                .any(|(prefix, inner)| inner == file && prefix.starts_with(&within))
        };
        let concerns = |(file, own): &(Address, Key)| {
            if *file == self.address { own == key } else { key.part == Part::Block && is_within(file) }
        };
        self.marks.iter().filter(|mark| mark.place.as_ref().is_some_and(concerns)).collect()
    }

    /// The diagram that a block on the canvas uses.
    pub fn subsystem(&self, block: &str) -> Option<&'a Rc<Outline>> {
        self.workspace.outline_at(&format!("{}{block}/", self.view.prefix))
    }
}
