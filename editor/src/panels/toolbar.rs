//! The menus and the run's controls.

use egui::{
    Align, Button, ComboBox, Key, KeyboardShortcut, Layout, MenuBar, Modifiers, Rect, RichText, Sense,
    Slider, StrokeKind, ThemePreference, Ui, vec2,
};
use reflexa_drafting::document::outline::CATALOG;
use reflexa_source::document::Address;

use crate::canvas::{Canvas, Verb};
use crate::context::{Command, Cx, Next, Page, Purpose};
use crate::driver::Order;
use crate::lookup::hears_a_voice;
use crate::settings::{PANELS, Settings};
use crate::theme::Colours;
use crate::widgets::{Strokes, icon_button, named};

const RUN: Strokes = &[&[(0.1, 0.0), (1.0, 0.5), (0.1, 1.0)]];
const PAUSE: Strokes =
    &[&[(0.1, 0.0), (0.4, 0.0), (0.4, 1.0), (0.1, 1.0)], &[(0.6, 0.0), (0.9, 0.0), (0.9, 1.0), (0.6, 1.0)]];
const STEP: Strokes =
    &[&[(0.0, 0.0), (0.7, 0.5), (0.0, 1.0)], &[(0.75, 0.0), (1.0, 0.0), (1.0, 1.0), (0.75, 1.0)]];
const RESET: Strokes =
    &[&[(1.0, 0.0), (1.0, 1.0), (0.3, 0.5)], &[(0.0, 0.0), (0.25, 0.0), (0.25, 1.0), (0.0, 1.0)]];

/// A command with a shortcut.
#[derive(Clone, Copy)]
pub enum Item {
    New,
    Open,
    Save,
    SaveAs,
    Export,
    Quit,
    Undo,
    Redo,
    /// The other usual shortcut for it.
    RedoWithY,
    Pause,
    Step,
    Reset,
    Help,
}

impl Item {
    /// They act even while text is being typed.
    pub const OF_FILES: [Self; 6] =
        [Self::New, Self::Open, Self::Save, Self::SaveAs, Self::Export, Self::Quit];
    pub const OTHERS: [Self; 7] =
        [Self::Undo, Self::Redo, Self::RedoWithY, Self::Pause, Self::Step, Self::Reset, Self::Help];

    pub fn title_and_shortcut(self) -> (&'static str, KeyboardShortcut) {
        let plain = |key| KeyboardShortcut::new(Modifiers::NONE, key);
        let command = |key| KeyboardShortcut::new(Modifiers::COMMAND, key);
        let shifted = |key| KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), key);
        match self {
            Self::New => ("New", command(Key::N)),
            Self::Open => ("Open…", command(Key::O)),
            Self::Save => ("Save", command(Key::S)),
            Self::SaveAs => ("Save as…", shifted(Key::S)),
            Self::Export => ("Export a trace or a film…", command(Key::E)),
            Self::Quit => ("Quit", command(Key::Q)),
            Self::Undo => ("Undo", command(Key::Z)),
            Self::Redo => ("Redo", shifted(Key::Z)),
            Self::RedoWithY => ("Redo", command(Key::Y)),
            Self::Pause => ("Run or pause", plain(Key::Space)),
            Self::Step => ("One step", plain(Key::Period)),
            Self::Reset => ("Back to time 0", command(Key::R)),
            Self::Help => ("Shortcuts and gestures", plain(Key::F1)),
        }
    }

    fn shortcut(self) -> KeyboardShortcut {
        self.title_and_shortcut().1
    }

    fn perform(self, cx: &mut Cx) {
        let command = match self {
            Self::Help => return cx.view.page = Page::Help(None),
            Self::New => Command::Leave(Next::Blank),
            Self::Open => Command::AskPath(Purpose::Open),
            Self::Save => Command::Save,
            Self::SaveAs => Command::AskPath(Purpose::SaveAs(None)),
            Self::Export => Command::Export,
            Self::Quit => Command::Leave(Next::Quit),
            Self::Undo => Command::Undo,
            Self::Redo | Self::RedoWithY => Command::Redo,
            Self::Pause => Command::Run(Order::Pause(!cx.driver.is_paused)),
            Self::Step => Command::Run(Order::StepOnce),
            Self::Reset => Command::Run(Order::Reset(None)),
        };
        cx.commands.push(command);
    }

    fn show(self, ui: &mut Ui, cx: &mut Cx) {
        let (title, _) = self.title_and_shortcut();
        let is_possible = match self {
            Self::Undo => cx.workspace.can_undo(),
            Self::Redo => cx.workspace.can_redo(),
            _ => true,
        };
        let button = Button::new(title).shortcut_text(ui.ctx().format_shortcut(&self.shortcut()));
        if ui.add_enabled(is_possible, button).clicked() {
            self.perform(cx);
        }
    }
}

pub fn shortcuts(ui: &Ui, cx: &mut Cx, has_keyboard: bool) {
    let mut items = Item::OF_FILES.to_vec();
    if has_keyboard {
        items.extend(Item::OTHERS);
    }
    // A shortcut also answers with Shift held, so those that need it go first.
    items.sort_by_key(|item| !item.shortcut().modifiers.shift);
    for item in items {
        if ui.input_mut(|input| input.consume_shortcut(&item.shortcut())) {
            item.perform(cx);
        }
    }
}

pub fn show(ui: &mut Ui, cx: &mut Cx, canvas: &mut Canvas, settings: &mut Settings) {
    MenuBar::new().ui(ui, |ui| {
        ui.menu_button("File", |ui| file_menu(ui, cx, settings));
        ui.menu_button("Edit", |ui| {
            Item::Undo.show(ui, cx);
            Item::Redo.show(ui, cx);
            ui.separator();
            canvas.menu(ui, cx, &Verb::ON_SELECTION);
            let paste = ui.ctx().format_shortcut(&KeyboardShortcut::new(Modifiers::COMMAND, Key::V));
            if ui.add(Button::new("Paste").shortcut_text(paste)).clicked() {
                ui.ctx().send_viewport_cmd(egui::ViewportCommand::RequestPaste);
            }
            ui.separator();
            canvas.menu(ui, cx, &Verb::ON_DIAGRAM);
        });
        ui.menu_button("View", |ui| {
            canvas.menu(ui, cx, &Verb::ON_VIEW);
            ui.separator();
            for (theme, title) in [
                (ThemePreference::System, "The system's theme"),
                (ThemePreference::Light, "Light"),
                (ThemePreference::Dark, "Dark"),
            ] {
                ui.radio_value(&mut settings.theme, theme, title);
            }
        });
        ui.menu_button("Help", |ui| {
            Item::Help.show(ui, cx);
            if ui.button("The blocks").clicked() {
                cx.view.page = Page::Help(CATALOG.first().map(|block| block.name));
            }
        });
        ui.add_space(16.0);
        ui.visuals_mut().widgets.inactive.weak_bg_fill = cx.colours.line;
        controls(ui, cx);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let export = Button::new(RichText::new("  Export  ").color(egui::Color32::WHITE))
                .fill(cx.colours.accent.gamma_multiply(0.85));
            if ui.add(export).accessible_name("Export").clicked() {
                cx.commands.push(Command::Export);
            }
            if ui.button("Rehearse").on_hover_text("Give a talk from the lectern, full screen").clicked() {
                let listens = cx.model().is_some_and(hears_a_voice);
                cx.commands.push(if listens { Command::Rehearse } else { Command::Leave(Next::Rehearsal) });
            }
            ui.add_space(8.0);
            for panel in (0..PANELS.len()).rev() {
                fold_button(ui, panel, &mut settings.folded[panel], &cx.colours);
            }
        });
    });
}

/// A picture of the window, with one panel filled in while it shows.
fn fold_button(ui: &mut Ui, panel: usize, is_folded: &mut bool, colours: &Colours) {
    let (rect, response) = ui.allocate_exact_size(vec2(20.0, 22.0), Sense::click());
    let window = Rect::from_center_size(rect.center(), vec2(17.0, 13.0));
    let parts = [
        window.with_max_x(window.left() + 6.0),
        window.with_min_y(window.bottom() - 5.0),
        window.with_min_x(window.right() - 6.0),
    ];
    let ink = if response.hovered() { colours.text } else { colours.faint };
    ui.painter().rect_stroke(window, 2, (1.0, ink), StrokeKind::Inside);
    ui.painter().rect_filled(parts[panel], 2, if *is_folded { ink.gamma_multiply(0.25) } else { ink });
    let name = format!("{} the {} panel", if *is_folded { "Show" } else { "Fold away" }, PANELS[panel]);
    *is_folded ^= named(response, &name).on_hover_text(name).clicked();
}

fn file_menu(ui: &mut Ui, cx: &mut Cx, settings: &Settings) {
    Item::New.show(ui, cx);
    Item::Open.show(ui, cx);
    if ui.button("Open a scene of the gallery…").clicked() {
        cx.view.page = Page::Gallery;
    }
    ui.menu_button("Open recent", |ui| {
        for path in &settings.recent {
            if ui.button(path.display().to_string()).clicked() {
                cx.commands.push(Command::Leave(Next::Open(Address::File(path.clone()))));
            }
        }
        if settings.recent.is_empty() {
            ui.weak("No files yet");
        }
    });
    Item::Save.show(ui, cx);
    Item::SaveAs.show(ui, cx);
    ui.separator();
    for (title, purpose) in [("Load a cast…", Purpose::LoadCast), ("Save the cast…", Purpose::SaveCast)] {
        if ui.button(title).clicked() {
            cx.commands.push(Command::AskPath(purpose));
        }
    }
    Item::Export.show(ui, cx);
    ui.separator();
    Item::Quit.show(ui, cx);
}

fn controls(ui: &mut Ui, cx: &mut Cx) {
    let is_paused = cx.driver.is_paused;
    if icon_button(ui, "Reset", RESET, "Back to time 0 (Ctrl+R)").clicked() {
        cx.run(Order::Reset(None));
    }
    let (name, icon) = if is_paused { ("Run", RUN) } else { ("Pause", PAUSE) };
    if icon_button(ui, name, icon, &format!("{name} (Space)")).clicked() {
        cx.run(Order::Pause(!is_paused));
    }
    if icon_button(ui, "Step", STEP, "One step (.)").clicked() {
        cx.run(Order::Pause(true));
        cx.run(Order::StepOnce);
    }
    let speeds = ComboBox::from_id_salt("speed")
        .width(54.0)
        .selected_text(format!("{}×", cx.driver.speed))
        .show_ui(ui, |ui| {
            for speed in [0.1, 0.25, 0.5, 1.0, 2.0, 5.0, 20.0] {
                if ui.selectable_label(speed == cx.driver.speed, format!("{speed}×")).clicked() {
                    cx.run(Order::Speed(speed));
                }
            }
        });
    speeds.response.accessible_name("Speed");
    ui.label(RichText::new(format!("{:8.2} s", cx.live.time())).monospace().size(14.0));
    let mut step = cx.live.step;
    ui.spacing_mut().slider_width = (ui.available_width() * 0.25).clamp(60.0, 320.0);
    let time = Slider::new(&mut step, 0..=cx.live.steps.saturating_sub(1).max(1))
        .show_value(false)
        .smart_aim(false)
        .trailing_fill(true);
    if ui.add(time).accessible_name("Time").on_hover_text("Drag back in time").changed() {
        cx.run(Order::Seek(step));
    }
    if cx.live.step + 1 < cx.live.steps {
        ui.colored_label(
            cx.colours.positive,
            format!("of {:.2} s; a change goes on from here", cx.live.end()),
        );
    }
    let timing = cx.live.present.timing;
    let colour = if timing.overruns * 20 > timing.steps { cx.colours.error } else { cx.colours.faint };
    ui.colored_label(colour, format!("{} late", timing.overruns))
        .on_hover_text(format!("No step is skipped. So far: {timing}."));
    if cx.marks.iter().any(|mark| mark.problem.is_error()) {
        ui.add_space(12.0);
        ui.colored_label(
            cx.colours.error,
            if cx.model().is_some() {
                "A problem; the last good version runs on."
            } else {
                "The diagram has a problem."
            },
        );
    }
}
