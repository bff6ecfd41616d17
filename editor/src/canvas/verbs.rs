//! What can be done to the selection, from the keyboard or a menu.

use egui::{Event, Key, KeyboardShortcut, Modifiers, Ui, vec2};
use reflexa_drafting::document;
use reflexa_drafting::document::edit::Edit;
use reflexa_drafting::document::outline::{Key as DocumentKey, Part};
use reflexa_drafting::document::workspace::split_path;

use super::Canvas;
use super::figure::Hit;
use super::figure::frame::Frame;
use super::picker::{Picker, Purpose, typed};
use crate::context::{Command, Cx, Inspecting};

#[derive(Clone, Copy, PartialEq)]
pub enum Verb {
    Cut,
    Copy,
    Duplicate,
    Delete,
    Rename,
    Group,
    Ungroup,
    Frame,
    SelectAll,
    Find,
    Tidy,
    Fit,
    ZoomIn,
    ZoomOut,
    Leave,
}

impl Verb {
    pub const ON_SELECTION: [Self; 8] = [
        Self::Cut,
        Self::Copy,
        Self::Duplicate,
        Self::Delete,
        Self::Rename,
        Self::Ungroup,
        Self::Group,
        Self::Frame,
    ];
    pub const ON_DIAGRAM: [Self; 3] = [Self::SelectAll, Self::Find, Self::Tidy];
    pub const ON_VIEW: [Self; 4] = [Self::Fit, Self::ZoomIn, Self::ZoomOut, Self::Leave];

    pub fn title_and_shortcut(self) -> (&'static str, KeyboardShortcut) {
        let command = |key| KeyboardShortcut::new(Modifiers::COMMAND, key);
        let plain = |key| KeyboardShortcut::new(Modifiers::NONE, key);
        match self {
            Self::Cut => ("Cut", command(Key::X)),
            Self::Copy => ("Copy", command(Key::C)),
            Self::Duplicate => ("Duplicate", command(Key::D)),
            Self::Delete => ("Delete", plain(Key::Delete)),
            Self::Rename => ("Rename", plain(Key::F2)),
            Self::Group => ("Group into a subsystem", command(Key::G)),
            Self::Ungroup => {
                ("Ungroup", KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::G))
            }
            Self::Frame => ("Put a frame around", command(Key::B)),
            Self::SelectAll => ("Select all", command(Key::A)),
            Self::Find => ("Find", command(Key::F)),
            Self::Tidy => ("Lay out anew", command(Key::L)),
            Self::Fit => ("Fit the diagram", plain(Key::Home)),
            Self::ZoomIn => ("Zoom in", plain(Key::Plus)),
            Self::ZoomOut => ("Zoom out", plain(Key::Minus)),
            Self::Leave => ("Leave the subsystem", plain(Key::Escape)),
        }
    }
}

impl Canvas {
    pub fn menu(&mut self, ui: &mut Ui, cx: &mut Cx, verbs: &[Verb]) {
        for &verb in verbs {
            let (title, shortcut) = verb.title_and_shortcut();
            let is_possible = !Verb::ON_SELECTION.contains(&verb) || !cx.view.selection.is_empty();
            let button = egui::Button::new(title).shortcut_text(ui.ctx().format_shortcut(&shortcut));
            if ui.add_enabled(is_possible, button).clicked() {
                self.perform(verb, ui, cx);
            }
        }
    }

    pub(super) fn context_menu(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let (hit, pointer) = self.pressed;
        if let Some(output) = self.figure.signal_at(hit) {
            let signal = self.figure.nodes[output.node].signals[output.index].clone();
            let title = if cx.is_probed(&signal) { "Take out of the scopes" } else { "Show in the scopes" };
            if ui.button(title).clicked() {
                cx.toggle_probe(&signal);
            }
        }
        match hit {
            Hit::Wire(wire) => {
                let from = &self.figure.nodes[self.figure.wires[wire].from.node];
                let is_stub = self.figure.wires[wire].is_stub;
                let look = if is_stub { "lines" } else { "named stubs" };
                if ui.button(format!("Draw the wires of {} as {look}", from.key.name)).clicked() {
                    cx.edit(Edit::View(from.key.clone(), "stubs", Some((!is_stub).into())));
                }
                if ui.button("Disconnect").clicked() {
                    cx.edit(self.figure.unplug(wire));
                }
            }
            Hit::Nothing => {
                if ui.button("Add a block…").clicked() {
                    self.offer_blocks(pointer, String::new());
                }
                self.menu(ui, cx, &[Verb::SelectAll, Verb::Find, Verb::Tidy, Verb::Fit]);
            }
            _ => self.menu(ui, cx, &Verb::ON_SELECTION),
        }
    }

    pub(super) fn keyboard(&mut self, ui: &Ui, cx: &mut Cx) {
        for verb in [&Verb::ON_SELECTION[..], &Verb::ON_DIAGRAM, &Verb::ON_VIEW].concat() {
            if ui.input_mut(|input| input.consume_shortcut(&verb.title_and_shortcut().1)) {
                self.perform(verb, ui, cx);
            }
        }
        let pointer = ui
            .input(|input| input.pointer.hover_pos())
            .filter(|&pointer| self.area.contains(pointer))
            .unwrap_or(self.area.center());
        let text = typed(ui);
        if text.starts_with(char::is_alphabetic) && self.picker.is_none() {
            self.offer_blocks(pointer, text);
        }
        for event in ui.input(|input| input.events.clone()) {
            match event {
                Event::Cut => self.perform(Verb::Cut, ui, cx),
                Event::Copy => self.perform(Verb::Copy, ui, cx),
                Event::Key { key: Key::Backspace, pressed: true, .. } => self.perform(Verb::Delete, ui, cx),
                Event::Paste(text) => {
                    cx.edit(Edit::Paste(text, self.figure.free_place(self.to_screen.inverse() * pointer)));
                }
                _ => {}
            }
        }
    }

    fn perform(&mut self, verb: Verb, ui: &Ui, cx: &mut Cx) {
        let placed = self.figure.places(|key| cx.view.selection.contains(key));
        let copy = || document::copy(cx.workspace.text(&cx.address)?, &cx.address, &placed).ok();
        match verb {
            _ if cx.view.selection.is_empty() && Verb::ON_SELECTION.contains(&verb) => {}
            Verb::Cut => {
                self.perform(Verb::Copy, ui, cx);
                self.perform(Verb::Delete, ui, cx);
            }
            Verb::Copy => {
                if let Some(text) = copy() {
                    ui.ctx().copy_text(text);
                }
            }
            Verb::Duplicate => {
                let corner = placed.iter().map(|(_, place)| *place).reduce(egui::Pos2::min);
                if let (Some(text), Some(corner)) = (copy(), corner) {
                    cx.edit(Edit::Paste(text, self.figure.free_place(corner + vec2(0.0, 8.0))));
                }
            }
            Verb::Delete => cx.edit(Edit::Delete(cx.view.selection.iter().cloned().collect())),
            Verb::Rename => {
                cx.view.is_renaming = true;
                cx.view.inspecting = Inspecting::Selection;
            }
            Verb::Group => {
                let blocks: Vec<String> = placed
                    .into_iter()
                    .filter(|(key, _)| key.part == Part::Block)
                    .map(|(key, _)| key.name)
                    .collect();
                cx.commands.push(if blocks.is_empty() {
                    Command::Tell("Select some blocks to group.".to_owned())
                } else {
                    Command::Edit(Edit::Group(blocks))
                });
            }
            Verb::Ungroup => {
                let is_subsystem =
                    |key: &&DocumentKey| key.part == Part::Block && cx.subsystem(&key.name).is_some();
                match cx.view.selection.iter().find(is_subsystem) {
                    Some(key) => cx.edit(Edit::Ungroup(key.name.clone())),
                    None => cx.tell("Select a subsystem to ungroup."),
                }
            }
            Verb::Frame => {
                let boxes = self.figure.boxes().filter(|(key, _)| cx.view.selection.contains(key));
                if let Some(around) = boxes.map(|(_, rect)| rect).reduce(egui::Rect::union) {
                    cx.edit(Edit::Frame(Frame::around(around)));
                    cx.view.is_renaming = true;
                }
            }
            Verb::SelectAll => cx.view.select(self.figure.boxes().map(|(key, _)| key.clone())),
            Verb::Find => {
                self.picker = Some(Picker::new(
                    Purpose::Find,
                    self.area.center_top() + vec2(-130.0, 8.0),
                    String::new(),
                ));
            }
            Verb::Tidy => {
                cx.edit(Edit::Tidy);
                self.is_fitted = true;
            }
            Verb::Fit => self.is_fitted = true,
            Verb::ZoomIn | Verb::ZoomOut => {
                self.zoom_about(
                    self.area.center(),
                    self.to_screen.scaling * 2f32.powf(if verb == Verb::ZoomIn { 0.5 } else { -0.5 }),
                );
                self.is_fitted = false;
            }
            Verb::Leave if cx.view.selection.is_empty() => {
                let (outer, _) = split_path(cx.view.prefix.trim_end_matches('/'));
                cx.view.enter(outer.to_owned());
            }
            Verb::Leave => cx.view.select([]),
        }
    }
}
