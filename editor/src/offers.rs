//! What can be added to a diagram, each as a row to choose.

use std::sync::LazyLock;

use egui::{Align2, Color32, Rect, Response, Sense, Ui, vec2};
use reflexa_drafting::document::edit::Template;
use reflexa_drafting::document::outline::{CATALOG, Key, Outline, Part, type_of};
use reflexa_drafting::document::toml::find;
use reflexa_runtime::bundled_diagrams;
use reflexa_source::document::{Address, Document};

use crate::pages::gallery::is_scene;
use crate::theme;
use crate::widgets::{named, paint_text};

#[derive(Clone)]
pub struct Offer {
    pub name: String,
    pub heading: &'static str,
    icon: &'static str,
    colour: Color32,
    summary: String,
    other_names: &'static str,
    pub template: Template,
}

pub static OFFERS: LazyLock<Vec<Offer>> = LazyLock::new(|| {
    let others = [
        (
            Part::Input,
            "A signal that comes from outside, such as a sound's amplitude.",
            "inport, source, from",
        ),
        (
            Part::Output,
            "A signal for the trace, or for the diagram that uses this one.",
            "outport, scope, display, to workspace",
        ),
        (Part::Param, "A value that each member, or each set, can have its own of.", "variable, setting"),
        (Part::Note, "Words on the canvas.", "annotation, comment, text"),
        (Part::Frame, "A titled area behind some blocks.", "area, box"),
    ];
    let others = others.map(|(part, summary, other_names)| Offer {
        other_names,
        ..Offer::new(part.noun(), "Diagram", part.noun(), theme::PORT, summary, Template::Other(part))
    });
    let blocks = CATALOG.iter().map(|block| {
        let colour = theme::of_family(block.family);
        let template = Template::Block(block.name);
        Offer {
            other_names: block.other_names,
            ..Offer::new(block.name, block.family.title(), block.name, colour, block.summary, template)
        }
    });
    let bundled = bundled_diagrams().filter(|name| !is_scene(name)).map(|name| {
        let address = Address::new(name.as_ref());
        let outline = Outline::new(&Document::open(&address).unwrap_or_default().text);
        let title = outline.root().get("title").and_then(|title| title.as_str()).unwrap_or("");
        Offer::new(
            name.trim_start_matches("lib:"),
            LIBRARY,
            "subsystem",
            theme::SUBSYSTEM,
            title,
            Template::Subsystem(address),
        )
    });
    others.into_iter().chain(blocks).chain(bundled).collect()
});

pub const LIBRARY: &str = "Library";

/// The best fit comes first: a name that is the query, then one that starts with it, then one that has it.
/// Another name counts a little less than the true one, and a bundled diagram less than any block.
pub fn matching(query: &str) -> Vec<Offer> {
    let plain = |text: &str| text.trim().to_lowercase().replace(['_', '-'], " ");
    let query = plain(query);
    let closeness = |name: &str| {
        let name = plain(name);
        [name == query, name.starts_with(&query), name.contains(&query)].iter().position(|&fits| fits)
    };
    let fit = |offer: &Offer| {
        let by_name = closeness(&offer.name).map(|closeness| 2 * closeness);
        let by_other = offer.other_names.split(',').filter_map(closeness).map(|closeness| 2 * closeness + 1);
        let by_summary = plain(&offer.summary).contains(&query).then_some(6);
        let best = by_other.chain(by_name).chain(by_summary).min()?;
        Some(if query.is_empty() {
            0
        } else if offer.heading == LIBRARY {
            best.max(5)
        } else {
            best
        })
    };
    let mut offers: Vec<Offer> = OFFERS.iter().filter(|offer| fit(offer).is_some()).cloned().collect();
    offers.sort_by_cached_key(fit);
    offers
}

impl Offer {
    fn new(
        name: &str,
        heading: &'static str,
        icon: &'static str,
        colour: Color32,
        summary: &str,
        template: Template,
    ) -> Self {
        Self {
            name: name.to_owned(),
            heading,
            icon,
            colour,
            summary: summary.to_owned(),
            other_names: "",
            template,
        }
    }

    /// A row for something that a diagram has already.
    pub fn of_existing(path: String, key: &Key, outline: &Outline) -> Self {
        let (icon, colour) = match find(outline.root(), &key.path()).and_then(type_of) {
            _ if key.part != Part::Block => (key.part.noun(), theme::PORT),
            Some(block) => (block.name, theme::of_family(block.family)),
            None => ("subsystem", theme::SUBSYSTEM),
        };
        Self::new(&path, "", icon, colour, icon, Template::Other(key.part))
    }

    pub fn show(&self, ui: &mut Ui, is_highlighted: bool, verb: &str) -> Response {
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), 19.0), Sense::click_and_drag());
        let colours = crate::theme::colours(ui.ctx());
        if ui.is_rect_visible(rect) {
            if is_highlighted || response.hovered() {
                ui.painter().rect_filled(
                    rect.expand2(vec2(0.0, 2.0)),
                    4,
                    if is_highlighted { ui.visuals().selection.bg_fill } else { colours.line },
                );
            }
            crate::widgets::paint_icon(
                ui.painter(),
                Rect::from_center_size(rect.left_center() + vec2(13.0, 0.0), vec2(15.0, 13.0)),
                self.icon,
                self.colour,
            );
            paint_text(
                ui.painter(),
                rect.left_center() + vec2(30.0, 0.0),
                Align2::LEFT_CENTER,
                &self.name,
                (13.0, colours.text),
                rect.width() - 32.0,
            );
        }
        named(response, &format!("{verb} {}", self.name)).on_hover_ui(|ui| {
            ui.label(&self.summary);
            if !self.other_names.is_empty() {
                ui.weak(format!("Also: {}", self.other_names));
            }
        })
    }

    pub fn show_draggable(&self, ui: &mut Ui, verb: &str) -> bool {
        let row = self.show(ui, false, verb);
        // The keys are then for the canvas, and not for the search.
        if row.drag_started() {
            ui.memory_mut(|memory| memory.stop_text_input());
        }
        row.dnd_set_drag_payload(self.template.clone());
        row.clicked()
    }
}
