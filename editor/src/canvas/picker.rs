//! A list that narrows as the user types: to add a block, or to find one.

use egui::{Area, Event, Frame, Id, Key, Modifiers, Order, Pos2, ScrollArea, TextEdit, Ui};
use reflexa_drafting::document::edit::{Edit, Target, Template};
use reflexa_drafting::document::outline::{Key as DocumentKey, all_keys};

use crate::context::Cx;
use crate::offers::{self, Offer};

const MOST_SHOWN: usize = 60;

pub enum Purpose {
    Add { at: Pos2, wired: Option<String>, feeds: Option<Target> },
    Find,
}

pub struct Picker {
    purpose: Purpose,
    /// On the screen.
    at: Pos2,
    query: String,
    highlighted: usize,
    is_new: bool,
}

enum Choice {
    Add(Template),
    Go(String, DocumentKey),
}

/// The text typed in this frame.
pub fn typed(ui: &Ui) -> String {
    ui.input(|input| {
        input
            .events
            .iter()
            .filter_map(|event| if let Event::Text(text) = event { Some(text.as_str()) } else { None })
            .collect()
    })
}

impl Picker {
    pub fn new(purpose: Purpose, at: Pos2, query: String) -> Self {
        Self { purpose, at, query, highlighted: 0, is_new: true }
    }

    fn choices(&self, cx: &Cx) -> Vec<(Offer, Choice)> {
        if let Purpose::Add { .. } = self.purpose {
            let offers = offers::matching(&self.query).into_iter();
            return offers.map(|offer| (offer.clone(), Choice::Add(offer.template))).collect();
        }
        let query = self.query.to_lowercase();
        let mut found = Vec::new();
        for (prefix, address) in &cx.workspace.instances {
            let Some(outline) = cx.workspace.outline(address) else { continue };
            for key in all_keys(outline.root()) {
                if key.name.to_lowercase().contains(&query) {
                    let offer = Offer::of_existing(format!("{prefix}{}", key.name), &key, outline);
                    found.push((offer, Choice::Go(prefix.clone(), key)));
                }
            }
        }
        found.truncate(MOST_SHOWN);
        found
    }

    /// The text box and the list. Gives the choice that was clicked.
    fn contents(&mut self, ui: &mut Ui, choices: &[(Offer, Choice)], has_moved: bool) -> Option<usize> {
        ui.set_width(250.0);
        let hint = match self.purpose {
            Purpose::Find => "Find by name",
            Purpose::Add { .. } => "Add: type a name",
        };
        let text_box = TextEdit::singleline(&mut self.query).hint_text(hint).desired_width(f32::INFINITY);
        let typed = ui.add(text_box).accessible_name(hint);
        typed.request_focus();
        if typed.changed() {
            self.highlighted = 0;
        }
        let mut clicked = None;
        ScrollArea::vertical().max_height(240.0).min_scrolled_height(240.0).show(ui, |ui| {
            for (index, (offer, _)) in choices.iter().enumerate() {
                let row = offer.show(ui, index == self.highlighted, "Pick");
                if has_moved && index == self.highlighted {
                    row.scroll_to_me(None);
                }
                if row.clicked() {
                    clicked = Some(index);
                }
            }
            if choices.is_empty() {
                ui.weak("Nothing has that name.");
            }
        });
        clicked
    }

    /// False once it has closed.
    pub fn show(&mut self, ui: &Ui, cx: &mut Cx) -> bool {
        // A quick typist gets ahead of the text box, which takes the focus only once it is drawn.
        if !ui.ctx().text_edit_focused() {
            self.query += &typed(ui);
        }
        let mut choices = self.choices(cx);
        let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let moved = isize::from(pressed(Key::ArrowDown)) - isize::from(pressed(Key::ArrowUp));
        self.highlighted = self.highlighted.saturating_add_signed(moved).min(choices.len().saturating_sub(1));
        let entered = (pressed(Key::Enter) && !choices.is_empty()).then_some(self.highlighted);
        let area = Area::new(Id::unique("picker")).order(Order::Foreground).fixed_pos(self.at);
        let area = area.show(ui.ctx(), |ui| {
            Frame::popup(ui.style()).show(ui, |ui| self.contents(ui, &choices, moved != 0)).inner
        });
        let picked = entered.or(area.inner);
        match (picked.map(|index| choices.swap_remove(index).1), &self.purpose) {
            (Some(Choice::Add(template)), Purpose::Add { at, wired, feeds }) => {
                cx.edit(Edit::Add { template, at: *at, wired: wired.clone(), feeds: feeds.clone() });
            }
            (Some(Choice::Go(prefix, key)), _) => cx.view.go_to(&prefix, key),
            _ => {}
        }
        let is_dismissed = pressed(Key::Escape) || (area.response.clicked_elsewhere() && !self.is_new);
        self.is_new = false;
        picked.is_none() && !is_dismissed
    }
}
