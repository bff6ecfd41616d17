//! Small parts that several panels use.

use std::ops::RangeInclusive;

use egui::{
    Color32, ComboBox, DragValue, FontId, Id, Key, Painter, PopupCloseBehavior, Pos2, Rect, Response, Role,
    Sense, Shape, Stroke, TextEdit, Ui, WidgetInfo, pos2, vec2,
};

use reflexa_drafting::figure::icons::{Icon, icon};

/// A longer one has a search.
const LONGEST_LIST: usize = 16;

/// Gives a painted area a name, by which screen readers and tests find it.
pub fn named(response: Response, name: &str) -> Response {
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
    response
}

pub fn paint_icon(painter: &Painter, rect: Rect, kind: &str, colour: Color32) {
    match icon(kind) {
        Icon::Lines(strokes) => {
            let stroke = Stroke::new((rect.height() / 10.0).max(1.0), colour);
            for points in strokes {
                painter
                    .line(points.iter().map(|&(x, y)| rect.lerp_inside(vec2(x, 1.0 - y))).collect(), stroke);
            }
        }
        Icon::Sign(sign) => {
            _ = paint_text(
                painter,
                rect.center(),
                egui::Align2::CENTER_CENTER,
                sign,
                (rect.height() * 0.72, colour),
                f32::INFINITY,
            );
        }
    }
}

/// A button with a picture of filled shapes, since the font has no signs for running and pausing.
pub fn icon_button(ui: &mut Ui, name: &str, shapes: Strokes, hint: &str) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(30.0, 22.0), Sense::click());
    let style = ui.style().interact(&response);
    ui.painter().rect_filled(rect, 4, style.weak_bg_fill);
    let inner = Rect::from_center_size(rect.center(), vec2(11.0, 11.0));
    for points in shapes {
        let points = points.iter().map(|&(x, y)| inner.lerp_inside(vec2(x, y))).collect();
        ui.painter().add(Shape::convex_polygon(points, style.fg_stroke.color, Stroke::NONE));
    }
    named(response, name).on_hover_text(hint)
}

/// A text box that gives its text once the user is done with it, if it has changed.
pub fn text_box(ui: &mut Ui, name: &str, id: Id, text: &str, hint: &str, width: f32) -> Option<String> {
    let had_focus = ui.data(|data| data.get_temp::<String>(id.with("draft"))).is_some();
    let typed = edit_text(ui, name, id, text, |typed| {
        TextEdit::singleline(typed).hint_text(hint.to_owned()).desired_width(width)
    });
    // A short value is more often replaced than mended.
    if !had_focus && ui.memory(|memory| memory.has_focus(id)) {
        select_all(ui, id, text);
    }
    typed
}

/// A name is one word.
pub fn as_name(typed: &str) -> String {
    typed.split_whitespace().collect::<Vec<_>>().join("_")
}

pub fn text_area(ui: &mut Ui, name: &str, id: Id, text: &str, hint: &str) -> Option<String> {
    edit_text(ui, name, id, text, |typed| {
        TextEdit::multiline(typed).hint_text(hint.to_owned()).desired_rows(2).desired_width(f32::INFINITY)
    })
}

fn edit_text(
    ui: &mut Ui,
    name: &str,
    id: Id,
    text: &str,
    make: impl FnOnce(&mut String) -> TextEdit,
) -> Option<String> {
    let draft = id.with("draft");
    let mut typed = ui.data_mut(|data| data.remove_temp::<String>(draft)).unwrap_or_else(|| text.to_owned());
    let response = ui.add(make(&mut typed).id(id)).accessible_name(name);
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(draft, typed));
        return None;
    }
    (typed != text && !ui.input(|input| input.key_pressed(Key::Escape))).then_some(typed)
}

pub fn select_all(ui: &Ui, id: Id, text: &str) {
    use egui::text::{CCursor, CCursorRange};
    let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
    TextEdit::store_state(ui.ctx(), id, state);
}

pub fn tabs<T: PartialEq + Copy>(ui: &mut Ui, current: &mut T, tabs: &[(T, &str)]) {
    for &(tab, title) in tabs {
        ui.selectable_value(current, tab, title);
    }
}

/// A list to choose from. Gives the place of the word that was just chosen.
pub fn choose<S: AsRef<str>>(
    ui: &mut Ui,
    name: &str,
    shown: &str,
    width: f32,
    words: impl IntoIterator<Item = S>,
) -> Option<usize> {
    let mut chosen = None;
    let list = ComboBox::from_id_salt(name).width(width).height(360.0).selected_text(shown);
    let id = ui.scope_id().with((name, "query"));
    let list = list.close_behavior(PopupCloseBehavior::CloseOnClickOutside).show_ui(ui, |ui| {
        let words: Vec<S> = words.into_iter().collect();
        let mut query: String = ui.data(|data| data.get_temp(id)).unwrap_or_default();
        if words.len() > LONGEST_LIST {
            ui.set_min_height(340.0);
            let search = TextEdit::singleline(&mut query).hint_text("Search").desired_width(170.0);
            ui.add(search).accessible_name("Search the list").request_focus();
        }
        for (index, word) in words.iter().map(S::as_ref).enumerate() {
            if word.to_lowercase().contains(&query.to_lowercase())
                && ui.selectable_label(word == shown, word).clicked()
            {
                chosen = Some(index);
                ui.close();
            }
        }
        ui.data_mut(|data| data.insert_temp(id, query));
    });
    if list.inner.is_none() {
        ui.data_mut(|data| data.remove::<String>(id));
    }
    list.response.accessible_name(name);
    chosen
}

/// A number to drag or type. Gives its new value.
pub fn number_box(
    ui: &mut Ui,
    name: &str,
    number: f64,
    range: RangeInclusive<f64>,
    unit: &str,
) -> Option<f64> {
    let mut changed = number;
    let drag = DragValue::new(&mut changed)
        .speed(0.01 * number.abs().clamp(1.0, 10.0))
        .range(range)
        .clamp_existing_to_range(false)
        .update_while_editing(false)
        .custom_formatter(|number, _| ((number * 1e6).round() / 1e6).to_string())
        .suffix(unit);
    ui.add(drag).accessible_name(name);
    (changed != number && !changed.is_nan()).then_some(changed)
}

pub fn remove_button(ui: &mut Ui, name: &str) -> bool {
    ui.small_button("×").accessible_name(name).on_hover_text(name).clicked()
}

/// Gives a painted area a name, and takes no clicks.
pub fn label_area(ui: &Ui, rect: Rect, name: &str) {
    named(ui.interact(rect, Id::unique(name), Sense::hover()), name);
}

/// The box that a drag has drawn around things.
pub fn paint_selection_box(painter: &Painter, rect: Rect, accent: Color32) {
    painter.rect(rect, 0, accent.gamma_multiply(0.12), Stroke::new(1.0, accent), egui::StrokeKind::Inside);
}

pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(4.0);
    ui.label(egui::RichText::new(title.to_uppercase()).small().weak());
}

pub fn hint(ui: &mut Ui, text: &str) {
    ui.add(egui::Label::new(egui::RichText::new(text).weak()).wrap());
}

/// One line of text, cut short to fit a width. `at` is the middle of its left or right edge.
pub fn paint_text(
    painter: &Painter,
    at: Pos2,
    align: egui::Align2,
    text: &str,
    (size, colour): (f32, Color32),
    width: f32,
) -> Rect {
    // Few sizes, so that zooming does not fill the font's atlas.
    let mut job = egui::text::LayoutJob::simple_singleline(
        text.to_owned(),
        FontId::proportional((size * 2.0).round() / 2.0),
        colour,
    );
    job.wrap = egui::text::TextWrapping::truncate_at_width((width / 4.0).floor() * 4.0);
    let galley = painter.layout_job(job);
    let rect = align.anchor_size(at, galley.size());
    painter.galley(rect.min, galley, colour);
    rect
}

/// Text that is cut short where its line ends.
pub fn one_line(ui: &mut Ui, text: egui::RichText) {
    ui.add(egui::Label::new(text).truncate());
}

pub fn dot(ui: &mut Ui, colour: Color32) {
    let (rect, _) = ui.allocate_exact_size(vec2(10.0, 14.0), Sense::hover());
    ui.painter().circle_filled(pos2(rect.center().x, rect.center().y), 4.0, colour);
}

/// Shapes through points of the unit square, y up.
pub type Strokes = &'static [&'static [(f32, f32)]];
