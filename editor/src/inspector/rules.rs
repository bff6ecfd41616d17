//! Membership curves, and the rules that are firing for the chosen member.

use egui::{
    Align2, CollapsingHeader, Color32, Id, Mesh, Painter, Rect, RichText, Sense, Stroke, Ui, pos2, vec2,
};
use reflexa_runtime::blocks::BlockType;
use reflexa_runtime::blocks::fuzzy::{Explanation, RuleBase, shape};
use reflexa_runtime::blocks::hosting::definition;

use super::form::Form;
use crate::document::edit::{Edit, Entry};
use crate::document::value::{self, brief};
use crate::theme::{self, Colours};
use crate::widgets::{hint, named, one_line, paint_text, section, text_area};

const MOST_FIRING: usize = 12;
const MOST_TERMS: usize = 40;
const SAMPLES: u32 = 120;

/// A set of axes for degrees from 0 to 1.
struct Plot {
    painter: Painter,
    rect: Rect,
    extent: [f64; 2],
    colours: Colours,
}

impl Plot {
    fn new(ui: &mut Ui, name: &str, title: &str, extent @ [low, high]: [f64; 2]) -> Self {
        let (response, painter) = ui.allocate_painter(vec2(ui.available_width(), 68.0), Sense::hover());
        let whole = named(response, &format!("Curves of {name}")).rect;
        let colours = crate::theme::colours(ui.ctx());
        let rect = Rect::from_min_max(whole.min + vec2(0.0, 16.0), whole.max - vec2(0.0, 12.0));
        painter.rect_filled(rect, 3, colours.paper);
        paint_text(&painter, whole.min, Align2::LEFT_TOP, title, (11.5, colours.text), whole.width());
        paint_text(&painter, rect.left_bottom(), Align2::LEFT_TOP, &brief(low), (9.5, colours.faint), 60.0);
        paint_text(
            &painter,
            rect.right_bottom(),
            Align2::RIGHT_TOP,
            &brief(high),
            (9.5, colours.faint),
            60.0,
        );
        Self { painter, rect: rect.shrink(2.0), extent, colours }
    }

    fn at(&self, x: f64, degree: f64) -> egui::Pos2 {
        let share = (x - self.extent[0]) / (self.extent[1] - self.extent[0]);
        let within = |share: f64| if share.is_nan() { 0.5 } else { share.clamp(0.0, 1.0) as f32 };
        self.rect.lerp_inside(vec2(within(share), 1.0 - within(degree)))
    }

    /// Filled up to `level`.
    fn curve(&self, degree: impl Fn(f64) -> f64, level: f64, colour: Color32) {
        let places = (0..=SAMPLES).map(|sample| {
            egui::lerp(self.extent[0]..=self.extent[1], f64::from(sample) / f64::from(SAMPLES))
        });
        let points: Vec<(f64, f64)> = places.map(|x| (x, degree(x))).collect();
        if level > 0.0 {
            self.fill(&points, level, colour.gamma_multiply(0.55));
        }
        for &[(x, y), (next_x, next_y)] in points.array_windows() {
            if y + next_y > 0.0 {
                self.painter.line_segment([self.at(x, y), self.at(next_x, next_y)], Stroke::new(1.2, colour));
            }
        }
    }

    /// A strip of triangles between the axis and the curve.
    fn fill(&self, points: &[(f64, f64)], level: f64, colour: Color32) {
        let mut strip = Mesh::default();
        for &(x, y) in points {
            strip.colored_vertex(self.at(x, 0.0), colour);
            strip.colored_vertex(self.at(x, y.min(level)), colour);
        }
        for last in 2..2 * points.len() as u32 {
            strip.add_triangle(last - 2, last - 1, last);
        }
        self.painter.add(strip);
    }

    fn mark(&self, x: f64) {
        if x.is_finite() {
            self.painter.vline(self.at(x, 0.0).x, self.rect.expand(2.0).y_range(), (1.5, self.colours.text));
        }
    }
}

pub fn show(ui: &mut Ui, form: &mut Form, block: &BlockType) {
    match block.name {
        "membership" => _ = membership(ui, form),
        "fuzzy" => {
            if let Some(base) = definition::<RuleBase>(block) {
                rule_base(ui, form, &base);
            }
            source(ui, form);
        }
        _ => {}
    }
}

fn membership(ui: &mut Ui, form: &Form) -> Option<()> {
    let name = form.given("shape", &Entry::Whole).map_or("triangle".to_owned(), |shape| value::show(&shape));
    let shape = shape::spelling(&name.replace('_', ""))?.shape;
    let (at, _) = value::as_rows(&form.given("at", &Entry::Whole)?)?;
    let numbers = std::array::from_fn(|index| at.get(index).copied().unwrap_or(0.0));
    let [low, high] = shape.hull(numbers);
    let now = form.cx.live.wires.get(&form.cx.signal(form.key, "out"));
    let plot = Plot::new(ui, &form.key.name, &name, [low - 0.1 * (high - low), high + 0.1 * (high - low)]);
    plot.curve(|x| shape.degree(numbers, x), now.map_or(0.0, |now| now.values[0]), theme::hue(0));
    Some(())
}

fn rule_base(ui: &mut Ui, form: &Form, base: &RuleBase) {
    let now = |name: &str| {
        form.cx.live.wires.get(&form.cx.signal(form.key, name)).map_or(f64::NAN, |reading| reading.values[0])
    };
    let explanation = base.explain(&Vec::from_iter(base.inputs().iter().map(|input| now(&input.name))));
    let mut firing: Vec<_> =
        base.rules.iter().zip(&explanation.firing).filter(|(_, degree)| **degree > 1e-3).collect();
    firing.sort_by(|a, b| b.1.total_cmp(a.1));
    let title = format!("{} of {} rules firing", firing.len(), base.rules.len());
    CollapsingHeader::new(title).id_salt("firing").default_open(true).show_unindented(ui, |ui| {
        // Of one height, so that what is below stays still.
        let area = egui::ScrollArea::vertical().id_salt("rules").max_height(110.0).min_scrolled_height(110.0);
        area.auto_shrink(false).show(ui, |ui| {
            for (rule, &degree) in firing.into_iter().take(MOST_FIRING) {
                let size = vec2(ui.available_width() * degree.min(1.0) as f32, 2.0);
                let (bar, _) = ui.allocate_exact_size(size, Sense::hover());
                ui.painter().rect_filled(bar, 1, form.cx.colours.positive);
                one_line(ui, RichText::new(format!("{}  {}", brief(degree), rule.text)).small());
            }
        });
    });
    CollapsingHeader::new("Membership").default_open(true).show_unindented(ui, |ui| {
        for index in 0..base.variables.len() {
            variable(ui, base, index, &explanation);
        }
    });
    hint(ui, &format!("Read as {} would.", base.dialect.name));
}

fn variable(
    ui: &mut Ui,
    base: &RuleBase,
    index: usize,
    Explanation { variables, degrees, .. }: &Explanation,
) {
    let variable = &base.variables[index];
    let Some(strongest) = variable.terms.clone().max_by(|&a, &b| degrees[a].total_cmp(&degrees[b])) else {
        return;
    };
    let word = if degrees[strongest] > 0.0 { &base.terms[strongest].name } else { "" };
    let title = format!("{} = {}   {word}", variable.name, brief(variables[index]));
    let plot = Plot::new(ui, &variable.name, &title, base.extent(variable, variables));
    if !ui.is_rect_visible(plot.rect) {
        return;
    }
    for (number, term) in variable.terms.clone().take(MOST_TERMS).enumerate() {
        let colour = theme::hue(number);
        match base.place_of(term, variables) {
            Some(x) => {
                let foot = plot.at(x, 0.0);
                plot.painter.line_segment([foot, pos2(foot.x, plot.rect.top())], (1.0, colour));
                plot.painter.line_segment([foot, plot.at(x, degrees[term])], (5.0, colour));
            }
            None => plot.curve(|x| base.terms[term].degree(x, variables), degrees[term], colour),
        }
    }
    plot.mark(variables[index]);
}

fn source(ui: &mut Ui, form: &mut Form) {
    let Some(file) =
        form.cx.outline.file_of(&form.key.name).map(|file| form.cx.address.follow(file).identity())
    else {
        return;
    };
    let Some(text) = form.cx.workspace.text(&file) else { return };
    CollapsingHeader::new("Edit the rules").show_unindented(ui, |ui| {
        ui.style_mut().override_font_id = Some(egui::FontId::monospace(10.0));
        if let Some(typed) = text_area(ui, "Rules", Id::unique(&file), text, "") {
            form.cx.edit(Edit::File(file, typed));
        }
    });
    section(ui, "Fields");
}
