//! The file as text, with each mistake on its line.

use egui::text::LayoutJob;
use egui::{Align2, FontId, Id, Margin, Rect, ScrollArea, TextBuffer, TextEdit, Ui, pos2};
use reflexa_drafting::document::edit::Edit;
use reflexa_drafting::document::outline::Key;
use reflexa_source::document::Address;

use super::read;
use crate::context::Cx;
use crate::widgets::{hint, paint_text};

const GUTTER: i8 = 40;

#[derive(Default)]
pub struct Source {
    /// What is being typed. It takes effect once the user leaves it.
    draft: Option<String>,
    /// The text that was last checked, and its mistakes with their lines from 0.
    checked: (String, Vec<(usize, String)>),
}

impl Source {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, block: &Key, address: &Address, saved: &str) {
        let mut text = self.draft.take().unwrap_or_else(|| saved.to_owned());
        if self.checked.0 != text {
            let mistakes = read(cx, block, &text).err().unwrap_or_default().into_iter();
            let on_its_line =
                mistakes.map(|mistake| (text[..mistake.span.start].matches('\n').count(), mistake.cause));
            self.checked = (text.clone(), on_its_line.collect());
        }
        let mut wanted_line = None;
        match self.checked.1.first() {
            Some((line, cause)) => {
                let words =
                    egui::RichText::new(format!("Line {}: {cause}", line + 1)).color(cx.colours.error);
                wanted_line =
                    ui.add(egui::Button::new(words).frame(false).truncate()).clicked().then_some(*line);
            }
            None => hint(ui, "The text takes effect when you click elsewhere."),
        }
        let id = Id::unique(("rules' text", address));
        ScrollArea::both().id_salt(id).auto_shrink(false).show(ui, |ui| {
            let ink = cx.colours.text;
            let mut unwrapped = |ui: &Ui, text: &dyn TextBuffer, _| {
                let job =
                    LayoutJob::simple(text.as_str().to_owned(), FontId::monospace(12.0), ink, f32::INFINITY);
                ui.painter().layout_job(job)
            };
            let margin = Margin { left: GUTTER, ..Margin::same(4) };
            let edit = TextEdit::multiline(&mut text)
                .id(id)
                .code_editor()
                .margin(margin)
                .desired_width(f32::INFINITY);
            let shown = edit.layouter(&mut unwrapped).show(ui);
            let response = shown.response.response.accessible_name("Text of the rules");
            for (line, row) in shown.galley.rows.iter().enumerate() {
                let words = row.rect().translate(shown.galley_pos.to_vec2());
                let whole = Rect::from_x_y_ranges(response.rect.x_range(), words.y_range());
                if wanted_line == Some(line) {
                    ui.scroll_to_rect(words, Some(egui::Align::Center));
                }
                if ui.is_rect_visible(whole) {
                    self.annotate(ui, cx, line, words, whole);
                }
            }
            if response.has_focus() {
                self.draft = Some(text);
            } else if text != saved && !ui.input(|input| input.key_pressed(egui::Key::Escape)) {
                cx.edit(Edit::File(address.clone(), text));
            }
        });
    }

    fn annotate(&self, ui: &Ui, cx: &Cx, line: usize, words: Rect, whole: Rect) {
        let painter = ui.painter();
        let at = pos2(whole.left() + f32::from(GUTTER) - 8.0, whole.center().y);
        paint_text(
            painter,
            at,
            Align2::RIGHT_CENTER,
            &(line + 1).to_string(),
            (10.0, cx.colours.faint),
            40.0,
        );
        if let Some((_, cause)) = self.checked.1.iter().find(|(own, _)| *own == line) {
            painter.rect_filled(whole, 0, cx.colours.error.gamma_multiply(0.18));
            let at = pos2(words.right() + 16.0, whole.center().y);
            paint_text(painter, at, Align2::LEFT_CENTER, cause, (12.0, cx.colours.error), 900.0);
        }
    }
}
