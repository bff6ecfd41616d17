//! The editor, used through its widgets as a person would.

mod charts;
mod faults;
mod fuzzy;
mod gestures;
mod importing;
mod live;
mod models;
mod reading;
mod running;
mod saving;
mod scenarios;
mod sets;
mod stage;
mod studies;
mod voice;

use std::path::{Path, PathBuf};
use std::time::Duration;

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Vec2, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use reflexa_runtime::{Setup, Simulation};
use tempfile::TempDir;

use super::Editor;

struct User {
    harness: Harness<'static, Editor>,
    folder: TempDir,
}

impl User {
    /// Opens the reflexive audience, or a file with this text.
    fn open(text: Option<&str>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        if let Some(text) = text {
            std::fs::write(folder.path().join("d.toml"), text).unwrap();
        }
        Self::start(folder, text.is_some())
    }

    fn start(folder: TempDir, opens_file: bool) -> Self {
        let diagram = if opens_file { folder.path().join("d.toml") } else { "lib:reflexive/audience".into() };
        Self::on(&diagram, folder)
    }

    fn bundled(name: &str) -> Self {
        Self::on(name.as_ref(), tempfile::tempdir().unwrap())
    }

    fn on(diagram: &Path, folder: TempDir) -> Self {
        let mut editor = Editor::new(Some(diagram), &folder.path().join("state")).unwrap();
        // A machine need not have a graphics driver.
        editor.settings.shows_map = true;
        let builder =
            Harness::builder().with_size(vec2(1600.0, 1000.0)).with_step_dt(0.05).with_max_steps(u64::MAX);
        // The harness would wait at its start for an editor that never stops repainting.
        let mut is_started = false;
        let show = move |ui: &mut egui::Ui, editor: &mut Editor| {
            is_started |= ui.input(|input| input.pointer.has_pointer());
            if is_started {
                editor.show(ui);
            }
        };
        let mut user = Self { harness: builder.build_ui_state(show, editor), folder };
        user.harness.hover_at(Pos2::ZERO);
        user.settle();
        user
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn editor(&self) -> &Editor {
        self.harness.state()
    }

    fn text(&self) -> String {
        self.editor().text().to_owned()
    }

    /// Lets the other threads work. The limit only keeps a failure from hanging.
    #[track_caller]
    fn wait_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        for _ in 0..10_000 {
            self.harness.step();
            if is_done(self) {
                return;
            }
            std::thread::sleep(Duration::from_millis(2));
        }
        panic!("it never happened; the diagram is\n{}", self.text());
    }

    #[track_caller]
    fn settle(&mut self) {
        self.harness.run_steps(2);
        self.wait_until(|user| {
            let editor = user.editor();
            editor.progress().is_some()
                || editor.driver.is_up_to_date(&editor.workspace)
                    && editor.driver.problems.iter().any(|problem| problem.is_error())
        });
        self.harness.run_steps(2);
    }

    fn run_for(&mut self, seconds: f64) {
        let time = |user: &Self| user.editor().progress().map_or(0.0, |(time, _)| time);
        let until = time(self) + seconds;
        self.wait_until(|user| time(user) >= until);
    }

    fn sees(&self, words: &str) -> bool {
        self.harness.query_all_by_label_contains(words).next().is_some()
    }

    #[track_caller]
    fn at(&self, label: &str) -> Pos2 {
        self.harness
            .query_all_by_label(label)
            .last()
            .unwrap_or_else(|| panic!("nothing is labelled {label}"))
            .rect()
            .center()
    }

    fn button(&mut self, pos: Pos2, pressed: bool) {
        self.harness.event(Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        });
    }

    fn click_at(&mut self, at: Pos2, times: usize) {
        // Long enough not to count as a double click with the last.
        self.harness.hover_at(at);
        self.harness.run_steps(12);
        for index in 0..2 * times {
            self.button(at, index % 2 == 0);
        }
        self.settle();
    }

    #[track_caller]
    fn click(&mut self, label: &str) {
        self.click_at(self.at(label), 1);
    }

    fn drag(&mut self, from: Pos2, to: Pos2) {
        self.harness.hover_at(from);
        self.button(from, true);
        for share in [0.3, 0.6, 1.0] {
            self.harness.hover_at(from.lerp(to, share));
        }
        self.button(to, false);
        self.settle();
    }

    #[track_caller]
    fn drag_by(&mut self, label: &str, by: Vec2) {
        self.drag(self.at(label), self.at(label) + by);
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    /// Types, then presses Enter.
    fn enter(&mut self, text: &str) {
        self.harness.event(Event::Text(text.to_owned()));
        self.harness.run_steps(3);
        self.press(Modifiers::NONE, Key::Enter);
    }

    #[track_caller]
    fn fill(&mut self, label: &str, text: &str) {
        self.click(label);
        self.enter(text);
    }

    /// Opens a list or a menu, and clicks something in it.
    #[track_caller]
    fn pick(&mut self, list: &str, choice: &str) {
        self.click(list);
        self.click(choice);
    }

    fn undo(&mut self) {
        self.press(Modifiers::COMMAND, Key::Z);
    }

    #[track_caller]
    fn assert_has(&self, part: &str) {
        assert!(self.text().contains(part), "{part} is not in\n{}", self.text());
        assert!(self.editor().marks.is_empty(), "{}", self.editor().marks[0].problem.render(false));
    }

    fn step(&self) -> u64 {
        self.editor().driver.live.lock().unwrap().step
    }

    /// Saves the diagram, and runs that file as the command does. Gives everyone's `y`, row by row.
    fn run_the_file(&mut self, steps: usize) -> Vec<f64> {
        self.press(Modifiers::COMMAND, Key::S);
        let model = Setup::new(self.path("d.toml")).sound_reader(reflexa_links::sound_levels).load().unwrap();
        let mut simulation = Simulation::new(&model).unwrap();
        let mut values = Vec::new();
        for _ in 0..steps {
            simulation.step().unwrap();
            values.extend(model.members().map(|member| simulation.value(member, "y").unwrap()));
        }
        values
    }

    /// The same of the editor's own run so far.
    fn export_y(&mut self) -> Vec<f64> {
        self.click("Export");
        let rows = self.export();
        let column = rows[0].iter().position(|name| name == "y").unwrap();
        rows[1..].iter().map(|row| row[column].parse().unwrap()).collect()
    }

    fn enter_path(&mut self, name: &str) {
        self.enter(&self.path(name).display().to_string());
    }

    /// Writes the file of the open export dialog, and gives its rows.
    fn export(&mut self) -> Vec<Vec<String>> {
        self.click("Path");
        self.press(Modifiers::COMMAND, Key::A);
        self.enter_path("trace.csv");
        self.wait_until(|user| user.editor().dialog.is_none());
        let text = std::fs::read_to_string(self.path("trace.csv")).unwrap();
        text.lines().map(|line| line.split(',').map(str::to_owned).collect()).collect()
    }
}
