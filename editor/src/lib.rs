//! Reflexa's visual editor. It computes no signal: it edits text, and shows what the runtime makes of it.
//!
//! It serves the project's own command, and is no part of the API: it may change in any release.

mod app;
mod canvas;
mod context;
mod dialogs;
mod driver;
mod graph;
mod inspector;
mod job;
mod lookup;
mod offers;
mod pages;
mod panels;
mod rehearsal;
mod settings;
mod theme;
mod viewer;
mod widgets;

use std::path::Path;

#[doc(hidden)]
pub use app::Editor;
use reflexa_links::{LinkKind, Settings};

/// Opens the editor's window on a diagram, or on the demo, and returns when it is closed.
/// With `rehearses`, the window shows a rehearsal and nothing else.
#[doc(hidden)]
pub fn run(
    diagram: Option<&Path>,
    links: Vec<(LinkKind, String)>,
    settings: Settings,
    rehearses: bool,
) -> Result<(), String> {
    let folder = dirs::data_local_dir().unwrap_or_else(std::env::temp_dir).join("reflexa");
    let mut editor = Editor::new(diagram, &folder)?;
    editor.link(links, settings)?;
    if rehearses {
        editor.open_for_rehearsal()?;
    }
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("reflexa")
        .with_fullscreen(rehearses)
        .with_inner_size([1280.0, 800.0])
        .with_min_inner_size([900.0, 560.0]);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    eframe::run_native("Reflexa", options, Box::new(|_| Ok(Box::new(editor)))).map_err(|error| {
        // What comes before the cause is a place in the windowing library's source.
        let error = error.to_string();
        let cause = error.rsplit(": ").next().unwrap_or_default();
        format!("cannot open a window: {cause}\nWithout a display, try: reflexa run lib:reflexive/audience")
    })
}

impl eframe::App for Editor {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}
