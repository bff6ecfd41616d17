//! A fuzzy block's file: its sets as shapes, its rules as rows of choices, its surface, and its text.

mod sentences;
mod shapes;
mod surface;
mod text;

use std::sync::Arc;

use egui::Ui;
use reflexa_drafting::document::edit::Edit;
use reflexa_drafting::document::outline::{Key, Part};
use reflexa_drafting::document::value;
use reflexa_runtime::blocks::fuzzy::editing::RuleFile;
use reflexa_runtime::blocks::fuzzy::{
    self, Dialect, Explanation, Mistake, Options, RuleBase, Spikes, port_name,
};
use reflexa_source::document::Address;
use toml_edit::Item;

use self::surface::Surface;
use crate::context::{Cx, Page};
use crate::widgets::{hint, tabs};

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Shapes,
    Rules,
    Surface,
    Text,
}

type Reading = Result<Arc<RuleBase>, Vec<Mistake>>;

#[derive(Default)]
pub struct RulesPage {
    tab: Tab,
    /// What was last read: the text, and the block's fields that say how. Then what came of it.
    read: Option<([String; 4], Reading)>,
    /// The term whose handles show, by its place in the rule base.
    term: Option<usize>,
    surface: Surface,
    text: text::Source,
}

/// The open file, and the way to change it.
struct Editing<'a, 'b> {
    file: RuleFile<'a>,
    address: &'a Address,
    block: &'a Key,
    explanation: Explanation,
    cx: &'a mut Cx<'b>,
}

impl Editing<'_, '_> {
    /// A gesture never leaves the file with a mistake. False if it was refused.
    fn write(&mut self, text: Option<String>) -> bool {
        let Some(text) = text else { return false };
        if let Err(mistakes) = read(self.cx, self.block, &text) {
            self.cx.tell(format!(
                "That cannot be done: {}.",
                mistakes.first().map_or("", |mistake| &mistake.cause)
            ));
            return false;
        }
        self.cx.edit(Edit::File(self.address.clone(), text));
        true
    }
}

/// As the block would.
pub fn read(cx: &Cx, block: &Key, text: &str) -> Reading {
    let field = |name| block.field(cx.outline.root(), name);
    let word = |name| field(name).and_then(Item::as_str).unwrap_or_default();
    let resolution =
        field("resolution").and_then(|count| count.as_integer()?.try_into().ok()).filter(|&count| count > 1);
    let options = Options {
        block: word("block"),
        dialect: Dialect::named(word("dialect")),
        resolution,
        spikes: Spikes::Kept,
    };
    fuzzy::read(text, options).map(Arc::new)
}

/// What the rules make of the chosen member's inputs.
pub fn explain(cx: &Cx, block: &str, base: &RuleBase) -> Explanation {
    let now = |name: &str| {
        let reading = cx.live.wires.get(&cx.signal(&Key::new(Part::Block, block), &port_name(name)));
        reading.map_or(f64::NAN, |reading| reading.values[0])
    };
    base.explain(&Vec::from_iter(base.inputs().iter().map(|input| now(&input.name))))
}

impl RulesPage {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, name: &str) {
        let block = &Key::new(Part::Block, name);
        let address = cx.outline.file_of(name).map(|file| cx.address.follow(file).identity());
        let Some((address, text)) = address.as_ref().and_then(|file| Some((file, cx.workspace.text(file)?)))
        else {
            return hint(ui, "The block's file of rules cannot be read. Check its field `file`.");
        };
        let field = |name| block.field(cx.outline.root(), name).map_or(String::new(), value::show);
        let source = [text.to_owned(), field("block"), field("dialect"), field("resolution")];
        if self.read.as_ref().is_none_or(|(known, _)| *known != source) {
            self.read = Some((source, read(cx, block, text)));
        }
        let base = self.read.as_ref().and_then(|(_, reading)| reading.as_ref().ok()).cloned();
        if base.is_none() {
            self.tab = Tab::Text;
        }
        // A tab that is left gets one more frame, in which to take in what was being typed.
        let tab = self.tab;
        ui.horizontal(|ui| {
            let titles = [
                (Tab::Shapes, "Fuzzy sets"),
                (Tab::Rules, "Rules"),
                (Tab::Surface, "Surface"),
                (Tab::Text, "Text"),
            ];
            ui.add_enabled_ui(base.is_some(), |ui| tabs(ui, &mut self.tab, &titles));
        });
        ui.separator();
        if !ui.ctx().text_edit_focused()
            && ui.input(|input| input.key_pressed(egui::Key::Escape))
            && self.tab != Tab::Text
        {
            cx.view.page = Page::Canvas;
        }
        let Some(base) = base.filter(|_| tab != Tab::Text) else {
            return self.text.show(ui, cx, block, address, text);
        };
        let explanation = explain(cx, name, &base);
        let mut editing = Editing { file: RuleFile { text, base: &base }, address, block, explanation, cx };
        match tab {
            Tab::Shapes => shapes::show(ui, &mut editing, &mut self.term),
            Tab::Rules => sentences::show(ui, &mut editing),
            Tab::Surface | Tab::Text => self.surface.show(ui, &editing, &base),
        }
    }
}
