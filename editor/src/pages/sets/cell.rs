//! One set's value of one param: a number, or a spread that each member draws from.

use egui::{Align2, Color32, Id, Mesh, Popup, PopupCloseBehavior, Rect, Response, Sense, Ui, vec2};
use reflexa_drafting::document::edit::Edit;
use reflexa_drafting::document::value::{self, brief};
use reflexa_runtime::Problem;
use reflexa_source::document::Address;
use toml_edit::{InlineTable, Value};

use super::table::{Given, Row, Set};
use crate::context::Cx;
use crate::widgets::{hint, named, number_box, paint_text, text_box};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Normal,
    Uniform,
    Lognormal,
}

/// Each with its key in a file, and what its two numbers are.
const KINDS: [(Kind, &str, [&str; 2]); 3] = [
    (Kind::Normal, "normal", ["mean", "standard deviation"]),
    (Kind::Uniform, "uniform", ["lowest", "highest"]),
    (Kind::Lognormal, "lognormal", ["mean of the logarithm", "its standard deviation"]),
];

#[derive(Clone, Copy)]
struct Spread {
    kind: Kind,
    numbers: [f64; 2],
}

impl Spread {
    fn read(given: &Value) -> Option<Self> {
        let table = given.as_inline_table()?;
        let (kind, numbers) = KINDS.iter().find_map(|(kind, key, _)| Some((*kind, table.get(key)?)))?;
        Some(Self { kind, numbers: value::as_rows(&numbers.into())?.0.try_into().ok()? })
    }

    fn around(kind: Kind, middle: f64) -> Self {
        let width = if middle == 0.0 { 0.1 } else { 0.2 * middle.abs() };
        let numbers = match kind {
            Kind::Normal => [middle, width],
            Kind::Uniform => [middle - width, middle + width],
            Kind::Lognormal => [if middle > 0.0 { middle.ln() } else { 0.0 }, 0.2],
        };
        Self { kind, numbers: numbers.map(three_digits) }
    }

    fn written(self) -> Value {
        InlineTable::from_iter([(KINDS[self.kind as usize].1, value::numbers(&self.numbers))]).into()
    }

    fn middle(self) -> f64 {
        let [first, second] = self.numbers;
        match self.kind {
            Kind::Normal => first,
            Kind::Uniform => first.midpoint(second),
            Kind::Lognormal => first.exp(),
        }
    }

    fn text(self) -> String {
        let [first, second] = self.numbers;
        match self.kind {
            Kind::Normal => format!("{} ± {}", brief(first), brief(second)),
            Kind::Uniform => format!("{} to {}", brief(first), brief(second)),
            Kind::Lognormal => format!("{} ×÷ {}", brief(first.exp()), brief(second.exp())),
        }
    }

    /// The shape of its density, from 0 to 1 both ways.
    fn height(self, share: f32) -> f32 {
        let bell = |z: f32| (-z * z / 2.0).exp();
        match self.kind {
            Kind::Normal => bell(6.0 * share - 3.0),
            Kind::Uniform => f32::from((0.1..=0.9).contains(&share)) * 0.8,
            Kind::Lognormal => bell((4.0 * share).ln() / 0.55),
        }
    }

    fn paint(self, ui: &Ui, rect: Rect, colour: Color32) {
        let mut strip = Mesh::default();
        for sample in 0..=40 {
            let share = sample as f32 / 40.0;
            strip.colored_vertex(rect.lerp_inside(vec2(share, 1.0)), colour);
            strip.colored_vertex(rect.lerp_inside(vec2(share, 1.0 - self.height(share))), colour);
        }
        for last in 2..strip.vertices.len() as u32 {
            strip.add_triangle(last - 2, last - 1, last);
        }
        ui.painter().add(strip);
    }
}

fn three_digits(number: f64) -> f64 {
    brief(number).parse().unwrap_or(number)
}

pub fn show(ui: &mut Ui, cx: &mut Cx, set: &Set, row: &Row) {
    let given = set.values.get(&row.name);
    let name = format!("{} in {}", row.name, set.name);
    let colour = cx.colour_of_set(&set.name);
    let spread = given.and_then(|given| Spread::read(&given.value));
    let fill = cx.colours.paper.lerp_to_gamma(colour, if given.is_some() { 0.22 } else { 0.0 });
    let width = ui.available_width() - 22.0;
    // `Some(None)` clears it.
    let mut new: Option<Option<Value>> = None;
    let mut picture: Option<Response> = None;
    if let Some(spread) = spread {
        let (rect, response) = ui.allocate_exact_size(vec2(width, 19.0), Sense::click());
        ui.painter().rect_filled(rect, 3, fill);
        spread.paint(ui, Rect::from_min_size(rect.min + vec2(3.0, 3.0), vec2(24.0, 14.0)), colour);
        let at = rect.left_center() + vec2(30.0, 0.0);
        paint_text(
            ui.painter(),
            at,
            Align2::LEFT_CENTER,
            &spread.text(),
            (11.5, cx.colours.text),
            width - 28.0,
        );
        picture = Some(named(response, &format!("{name}: {}", spread.text())));
    } else {
        ui.visuals_mut().extreme_bg_color = fill;
        let shown = given.map_or(String::new(), |given| value::show(&(&given.value).into()));
        if let Some(typed) = text_box(ui, &name, Id::unique(("set's value", &name)), &shown, "", width) {
            new = Some((!typed.trim().is_empty()).then(|| value::parse(&typed)));
        }
    }
    ui.spacing_mut().button_padding.x = 3.0;
    let button = egui::Button::new(egui::RichText::new("±").weak()).frame_when_inactive(false);
    let button = ui.push_id("spread", |ui| ui.add(button)).inner.accessible_name(format!("Spread of {name}"));
    let mut opener = picture.map_or(button.clone(), |picture| button.union(picture));
    opener.interact_rect = button.interact_rect;
    opener.rect = button.rect;
    Popup::menu(&opener).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        ui.set_width(270.0);
        let fixed = given.and_then(|given| value::as_number(&(&given.value).into()));
        let default = row.param.as_ref().and_then(|param| param.default().first().copied());
        if let Some(value) = choose_spread(ui, spread, fixed.or(default).unwrap_or(0.0)) {
            new = Some(Some(value));
        }
    });
    if let Some(problem) = given.and_then(|given| problem_of(cx, given)) {
        let cell = ui.min_rect();
        ui.painter().rect_stroke(cell, 3, (1.5, cx.colours.error), egui::StrokeKind::Inside);
        named(ui.interact(cell, Id::unique(("wrong", &name)), Sense::hover()), &format!("{name} is wrong"))
            .on_hover_text(problem);
    }
    match (new, given) {
        (Some(None), Some(given)) if given.key.is_none() => {
            cx.tell("A subsystem gives this set that value. Type another one over it.");
        }
        (Some(value), _) => {
            let key = given.and_then(|given| given.key.as_ref()).unwrap_or(&row.name);
            cx.edit_top(Edit::at(&["sets", &set.name, key], value));
        }
        (None, _) => {}
    }
}

fn problem_of<'a>(cx: &Cx<'a>, given: &Given) -> Option<&'a str> {
    let span = given.span.as_ref()?;
    let is_here = |problem: &&Problem| {
        problem.span().is_some_and(|at| span.contains(&at.start))
            && problem.file().is_some_and(|file| Address::new(file.as_ref()).identity() == cx.workspace.top)
    };
    cx.marks.iter().map(|mark| &mark.problem).find(is_here).map(Problem::message)
}

/// `fixed` is the value while there is no spread.
fn choose_spread(ui: &mut Ui, spread: Option<Spread>, fixed: f64) -> Option<Value> {
    let middle = spread.map_or(fixed, Spread::middle);
    let mut new = None;
    ui.horizontal(|ui| {
        if ui.selectable_label(spread.is_none(), "one value").clicked() && spread.is_some() {
            new = Some(value::number(three_digits(middle)));
        }
        for (kind, title, _) in KINDS {
            let is_chosen = spread.is_some_and(|spread| spread.kind == kind);
            if ui.selectable_label(is_chosen, title).clicked() && !is_chosen {
                new = Some(Spread::around(kind, middle).written());
            }
        }
    });
    let Some(mut spread) = spread else { return new };
    let [first, second] = spread.numbers;
    let ranges = match spread.kind {
        Kind::Uniform => [f64::MIN..=second, first..=f64::MAX],
        Kind::Normal | Kind::Lognormal => [f64::MIN..=f64::MAX, 0.0..=f64::MAX],
    };
    for (index, range) in ranges.into_iter().enumerate() {
        let meaning = KINDS[spread.kind as usize].2[index];
        ui.horizontal(|ui| {
            if let Some(number) =
                number_box(ui, &format!("Spread's {meaning}"), spread.numbers[index], range, "")
            {
                spread.numbers[index] = number;
                new = Some(spread.written());
            }
            ui.label(meaning);
        });
    }
    hint(ui, "Each member draws a value, within the parameter's limits.");
    new
}
