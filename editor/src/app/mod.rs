//! The editor's state, and the one place where commands change it.

mod cue_files;
mod file_commands;
mod rehearsing;
#[cfg(test)]
mod tests;
mod upkeep;
mod window;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::PoisonError;
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender, bounded};
use egui::{Context, Ui, ViewportCommand};
use file_commands::Opened;
use reflexa_drafting::document::edit::Edit;
use reflexa_drafting::document::outline::{Key, Outline, Part};
use reflexa_drafting::document::recovery::Recovery;
use reflexa_drafting::document::toml::find;
use reflexa_drafting::document::workspace::{Workspace, split_path};
use reflexa_links::LinkKind;
use reflexa_runtime::Problem;
use reflexa_source::document::{Address, is_simulink_model};
use window::Window;

use crate::context::{Command, Cx, Inspecting, Mark, Next, Page, View};
use crate::dialogs::{Dialog, Outcome};
use crate::driver::live::Live;
use crate::driver::sampler::Interest;
use crate::driver::{Driver, Order};
use crate::lookup::{member_name, prefix_of, renamed_probe};
use crate::rehearsal::{self, Rehearsal};
use crate::settings::Settings;
use crate::theme;

const DEMO: &str = "lib:audience/hall";

/// The whole editor, apart from the window that it is shown in.
pub struct Editor {
    workspace: Workspace,
    driver: Driver,
    view: View,
    window: Window,
    dialog: Option<Dialog>,
    marks: Vec<Mark>,
    /// The revision whose problems the marks are.
    marked: Option<u64>,
    /// Where settings and unsaved work are kept.
    folder: PathBuf,
    settings: Settings,
    recovery: Recovery,
    /// When the files were last looked at, in seconds.
    last_upkeep: f64,
    /// The revision that was last kept for recovery.
    kept: u64,
    /// A picture to take, and the frames until the dialog is out of it.
    picture: Option<(PathBuf, u8)>,
    /// For what other threads have to tell the user.
    messenger: Sender<String>,
    messages: Receiver<String>,
    title: String,
    may_quit: bool,
    rehearsal: Option<Rehearsal>,
    /// Whether the program ends with the rehearsal.
    only_rehearses: bool,
}

impl Editor {
    /// `folder` is where it keeps its settings and unsaved work.
    pub fn new(diagram: Option<&Path>, folder: &Path) -> Result<Self, String> {
        let (messenger, messages) = bounded(16);
        let model = diagram.filter(|path| is_simulink_model(path));
        let opened = match model {
            Some(_) => Workspace::blank().into(),
            None => Opened::read(&Address::new(diagram.unwrap_or(DEMO.as_ref())), &messenger)?,
        };
        let mut editor = Self {
            workspace: opened.workspace,
            driver: Driver::start().map_err(|error| error.sentence())?,
            // The demo is about one slider.
            view: View {
                inspecting: if diagram.is_some() { Inspecting::Selection } else { Inspecting::Inputs },
                page: if diagram.is_some() { Page::Canvas } else { Page::Gallery },
                ..View::default()
            },
            window: Window::default(),
            dialog: model.map(Dialog::import).or_else(|| Recovery::orphan(folder).map(Dialog::recover)),
            marks: Vec::new(),
            marked: None,
            folder: folder.to_owned(),
            settings: Settings::read(folder),
            recovery: Recovery::new(folder),
            last_upkeep: 0.0,
            kept: 0,
            picture: None,
            messenger,
            messages,
            title: String::new(),
            may_quit: false,
            rehearsal: None,
            only_rehearses: false,
        };
        editor.begin(opened.recording);
        Ok(editor)
    }

    /// Opens links as soon as the diagram runs.
    pub fn link(
        &mut self,
        wanted: Vec<(LinkKind, String)>,
        settings: reflexa_links::Settings,
    ) -> Result<(), String> {
        self.driver.use_mapping(settings.mapping.clone()).map_err(|error| error.to_string())?;
        self.driver.linking.settings = settings;
        for (kind, target) in wanted {
            if kind == LinkKind::Voice {
                self.view.inspecting = Inspecting::Inputs;
            }
            self.driver.linking.add(kind, target);
        }
        Ok(())
    }

    /// The text of the diagram on the canvas.
    pub fn text(&self) -> &str {
        self.workspace
            .at(&self.view.prefix)
            .and_then(|address| self.workspace.text(address))
            .unwrap_or_default()
    }

    /// The time of the run, and how many models it has run; `None` while an edit is on its way to it.
    pub fn progress(&self) -> Option<(f64, u64)> {
        let live = self.driver.live.lock().unwrap_or_else(PoisonError::into_inner);
        self.driver.is_running(&self.workspace, &live).then(|| (live.time(), live.models))
    }

    /// Draws one frame, and acts on what the user did in it.
    pub fn show(&mut self, ui: &mut Ui) {
        let context = ui.ctx().clone();
        if self.title.is_empty() {
            theme::install(&context);
        }
        context.set_theme(self.settings.theme);
        let mut commands = Vec::new();
        let settings = self.settings.clone();
        if context.input(|input| input.viewport().close_requested()) && !self.may_quit {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            commands.push(Command::Leave(Next::Quit));
        }
        let shared = self.driver.live.clone();
        let mut live = shared.lock().unwrap_or_else(PoisonError::into_inner);
        commands.extend(live.failure.take().into_iter().chain(self.messages.try_iter()).map(Command::Tell));
        commands.extend(std::mem::take(&mut live.has_halted).then_some(Command::Run(Order::Pause(true))));
        let (edited_prefix, interest, outcome) = self.draw(ui, &live, &mut commands);
        drop(live);

        self.answer(outcome, &context);
        let is_in_gesture = context.input(|input| input.pointer.any_down());
        let has_commands = !commands.is_empty();
        self.obey(commands, &edited_prefix, is_in_gesture, &context);
        if !is_in_gesture {
            self.workspace.end_gesture();
        }
        self.end_rehearsal_if_over(&context);
        self.driver.look_at(interest, &self.view.focus);
        self.follow(&context);
        self.keep_up(&context, self.settings != settings);
        // A paused run still answers orders, a little later.
        let is_lively = !self.driver.is_paused || has_commands || self.dialog.is_some();
        context.request_repaint_after(Duration::from_millis(if is_lively { 16 } else { 200 }));
    }

    /// Gives the subsystem that edits are meant for, what is to be sampled, and the dialog's outcome.
    fn draw(&mut self, ui: &mut Ui, live: &Live, commands: &mut Vec<Command>) -> (String, Interest, Outcome) {
        let (focus, chosen) = self.tidy_view(live);
        self.window.canvas.follow(&self.workspace, &self.view.prefix);
        let prefix = self.view.prefix.clone();
        let address = self.workspace.at(&prefix).unwrap_or(&self.workspace.top).clone();
        let outline = self.workspace.outline(&address).cloned().unwrap_or_else(|| Outline::new("").into());
        let mut cx = Cx {
            probes: self.view.probes(&self.workspace),
            workspace: &self.workspace,
            driver: &self.driver,
            live,
            marks: &self.marks,
            view: &mut self.view,
            commands,
            colours: theme::colours(ui.ctx()),
            address,
            outline,
            focus,
            chosen,
        };
        if self.rehearsal.as_ref().is_none_or(|rehearsal| rehearsal.is_apart) {
            self.window.show(ui, &mut cx, &mut self.settings, self.dialog.is_some());
        }
        if let Some(rehearsal) = &mut self.rehearsal {
            rehearsing::show(ui, &mut cx, rehearsal, &mut self.window);
        }
        if cx.commands.iter().any(|command| matches!(command, Command::Export)) {
            self.dialog = Some(Dialog::export(&cx));
        }
        if cx.commands.iter().any(|command| matches!(command, Command::Report)) {
            self.dialog = Some(Dialog::report(&mut cx, ui.ctx()));
        }
        let outcome = self.dialog.as_mut().map_or(Outcome::Open, |dialog| dialog.show(ui, &mut cx));
        (prefix, self.interest(live), outcome)
    }

    fn interest(&self, live: &Live) -> Interest {
        let mut wires = self.window.canvas.signals.clone();
        // The inspector also shows the outputs that the canvas leaves out.
        let opened =
            if let Page::Rules(block) = &self.view.page { Some(Key::new(Part::Block, block)) } else { None };
        if let Some(key) = opened.as_ref().or(self.view.selection.first())
            && let Some(address) = self.workspace.at(&self.view.prefix)
            && let Some(block) = self.workspace.type_of(address, &key.name)
        {
            let hidden = block
                .outputs
                .iter()
                .filter(|output| output.repeats_field)
                .map(|output| key.signal(&self.view.prefix, &output.name));
            wires = wires.iter().cloned().chain(hidden).collect();
        }
        if let (Some(_), Some(model)) = (&self.rehearsal, &live.model) {
            let endings = rehearsal::endings(model).filter(|ending| !wires.contains(ending));
            wires = wires.iter().cloned().chain(endings).collect();
        }
        Interest { wires, probes: self.view.probes(&self.workspace) }
    }

    /// Drops from the view what is no longer there. Gives the places of the focused and the chosen members.
    fn tidy_view(&mut self, live: &Live) -> (usize, BTreeSet<usize>) {
        let view = &mut self.view;
        let workspace = &self.workspace;
        while !view.prefix.is_empty() && workspace.outline_at(&view.prefix).is_none() {
            view.prefix.pop();
        }
        let outline = workspace.outline_at(&view.prefix);
        view.selection
            .retain(|key| outline.is_some_and(|outline| find(outline.root(), &key.path()).is_some()));
        if let Page::Chart(block) | Page::Rules(block) = &view.page
            && outline.is_none_or(|outline| !outline.has(Part::Block, block))
        {
            view.page = Page::Canvas;
        }
        let top = workspace.outline(&workspace.top);
        view.cue.take_if(|cue| top.is_none_or(|top| find(top.root(), &["cues", &cue.to_string()]).is_none()));
        let Some(model) = &live.model else { return (0, BTreeSet::new()) };
        let mut chosen: BTreeSet<usize> =
            view.members.iter().filter_map(|name| model.member_index(name)).collect();
        let focus = model.member_index(&view.focus).or(chosen.first().copied()).unwrap_or(0);
        chosen.insert(focus);
        if self.driver.is_running(workspace, live) && member_name(model, focus) != view.focus {
            if view.focus.is_empty() {
                view.enter(prefix_of(model, focus).to_owned());
            }
            view.focus = member_name(model, focus).to_owned();
        }
        (focus, chosen)
    }

    fn obey(&mut self, commands: Vec<Command>, prefix: &str, is_in_gesture: bool, context: &Context) {
        // All of a frame's edits are one step, as when a wire is pulled off one block and put on another.
        let mut edits = Vec::new();
        let mut of_the_top = Vec::new();
        let mut others = Vec::new();
        for command in commands {
            match command {
                Command::Edit(edit) => edits.push(edit),
                Command::EditTop(edit) => of_the_top.push(edit),
                other => others.push(other),
            }
        }
        if !edits.is_empty()
            && let Some(address) = self.workspace.at(prefix).cloned()
        {
            if edits.iter().any(Edit::reshapes) {
                edits.splice(..0, self.window.canvas.pin(&self.workspace, prefix));
            }
            self.edit(&address, edits, is_in_gesture, context);
        }
        if !of_the_top.is_empty() {
            self.edit(&self.workspace.top.clone(), of_the_top, is_in_gesture, context);
        }
        for command in others {
            match command {
                Command::Edit(_) | Command::EditTop(_) | Command::Export | Command::Report => {}
                Command::Fade(seconds) => self.driver.fade = seconds,
                Command::Restart(step) => self.driver.restart(step.map(Order::Hurry)),
                Command::Vary(variant) => self.driver.variant = variant,
                Command::Undo => self.workspace.undo(),
                Command::Redo => self.workspace.redo(),
                Command::Run(order) => self.driver.order(order),
                Command::Link(kind, target) => self.driver.linking.add(kind, target),
                Command::Unlink(index) => self.driver.linking.remove(index),
                Command::Mapping(path) => {
                    if let Err(error) = self.driver.use_mapping(path) {
                        self.window.tell(error.sentence(), context);
                    }
                }
                Command::Rehearse => self.rehearse(context),
                Command::Leave(next) if self.workspace.has_unsaved_work() => {
                    self.dialog = Some(Dialog::Unsaved(next));
                }
                Command::Leave(next) => self.leave(next, context),
                Command::Save => self.save(None, context),
                Command::AskPath(purpose) => self.dialog = Some(Dialog::path(purpose, &self.workspace)),
                Command::Tell(message) => self.window.tell(message, context),
            }
        }
    }

    fn edit(&mut self, address: &Address, edits: Vec<Edit>, is_in_gesture: bool, context: &Context) {
        match self.workspace.apply(address, edits, is_in_gesture) {
            Ok(Some(selection)) => self.view.select(selection),
            Ok(None) => {}
            Err(message) => self.window.tell(message, context),
        }
    }

    /// Lets the run, the probes and the marks catch up with the text.
    fn follow(&mut self, context: &Context) {
        if let Some((model, revision)) = self.driver.follow(&mut self.workspace, context) {
            for probe in self.view.probes.iter_mut().flatten() {
                *probe = renamed_probe(probe, &revision, &model);
            }
        }
        if self.driver.is_up_to_date(&self.workspace) && self.marked != Some(self.workspace.revision) {
            self.marks = self.driver.problems.iter().map(|problem| mark(problem, &self.workspace)).collect();
            self.marked = Some(self.workspace.revision);
        }
        let star = if self.workspace.has_unsaved_work() { " *" } else { "" };
        let title = format!("{}{star} - Reflexa", self.workspace.title(&self.workspace.top));
        if title != self.title {
            context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

fn mark(problem: &Problem, workspace: &Workspace) -> Mark {
    let place = || {
        let address = Address::new(problem.file()?.as_ref()).identity();
        // A mistake in a file of rules belongs to the block that names the file.
        let mut uses = workspace.instances.iter().filter(|(_, known)| *known == address);
        if let Some(block) = uses.find_map(|(path, _)| path.strip_suffix("/file")) {
            let (prefix, name) = split_path(block);
            return Some((workspace.at(prefix)?.clone(), Key::new(Part::Block, name)));
        }
        let key = workspace.outline(&address)?.key_at(problem.span()?.start)?;
        Some((address, key))
    };
    Mark { problem: problem.clone(), line: problem.line(), place: place() }
}
