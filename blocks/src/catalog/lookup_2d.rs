use crate::math::{clamp, flag};
use crate::{BlockType, Builder, Family, Field, FieldKind, Value};

pub fn declare() -> BlockType {
    let points = |name, doc| Field::signal(name, doc).steady().example("[0, 1]");
    BlockType::new("lookup_2d", Family::Math, build)
        .other_names("2-d lookup table, surface")
        .summary("A surface drawn as a table of heights.")
        .icon("0,0 100,0 100,100 0,100 0,0; 33,0 33,100; 67,0 67,100; 0,50 100,50")
        .equations("out = the bilinear interpolation of table at (x, y)")
        .whole_vectors()
        .field(Field::signal("x", "The signal that chooses among the rows."))
        .field(Field::signal("y", "The signal that chooses among the columns."))
        .field(points("x_points", "The value of `x` at each row, rising."))
        .field(points("y_points", "The value of `y` at each column, rising."))
        .field(Field::new("table", FieldKind::Rows, "The heights.").steady().example("[[0, 1], [1, 2]]"))
        .field(super::beyond())
        .output("out", "The height of the surface.")
}

/// The points on either side of `at`, and how far it is from the first to the second.
fn bracket(points: &[f64], at: f64, extends: bool) -> ([usize; 2], f64) {
    let passed = points.partition_point(|&point| point <= at);
    let after = passed.max(usize::from(extends)).min(points.len() - 1);
    let before = after.saturating_sub(1);
    let width = if before == after { f64::INFINITY } else { points[after] - points[before] };
    let at = if extends { at } else { clamp(at, points[before], points[after]) };
    ([before, after], (at - points[before]) / width)
}

/// `surface` has the points of `x`, those of `y`, and the heights.
fn height(surface: &[f64], rows: usize, columns: usize, [x, y]: [f64; 2], extends: bool) -> f64 {
    let mix = |[a, b]: [f64; 2], share: f64| a * (1.0 - share) + b * share;
    let (near_rows, down) = bracket(&surface[..rows], x, extends);
    let (near_columns, across) = bracket(&surface[rows..][..columns], y, extends);
    let table = &surface[rows + columns..];
    mix(near_rows.map(|row| mix(near_columns.map(|column| table[row * columns + column]), across)), down)
}

fn rising_points(b: &mut Builder, field: &'static str, count: usize, noun: &str) -> Option<Vec<Value>> {
    let points = b.vector(field);
    if points.len() != count {
        b.refuse(field, format!("it has {} points, but the table has {count} {noun}", points.len()));
        return None;
    }
    let rises = |&pair: &[Value; 2]| b.map(pair, |[a, b]| flag((a < b) & (b - a).is_finite()));
    let steps: Vec<Value> = points.array_windows().map(rises).collect();
    let is_rising = b.all(&steps);
    b.require(is_rising, field, "the points must be finite, and each above the one before");
    Some(points)
}

fn build(b: &mut Builder) {
    let Some((table, columns)) = b.matrix("table") else { return };
    let rows = table.len();
    let Some(x_points) = rising_points(b, "x_points", rows, "rows") else { return };
    let Some(y_points) = rising_points(b, "y_points", columns, "columns") else { return };
    let surface = [x_points, y_points, table.concat()].concat();
    let fixed: Option<std::sync::Arc<[f64]>> = surface.iter().map(|&value| b.fixed(value)).collect();

    let extends = b.text("beyond") == "extend";
    let xs = b.vector("x");
    let ys = b.vector("y");
    if xs.len() != ys.len() && xs.len().min(ys.len()) > 1 {
        return b.refuse("y", format!("it has width {}, but `x` has width {}", ys.len(), xs.len()));
    }
    for element in 0..xs.len().max(ys.len()) {
        let at = [xs[element % xs.len()], ys[element % ys.len()]];
        let out = if let Some(surface) = fixed.clone() {
            b.map(at, move |at| height(&surface, rows, columns, at, extends))
        } else {
            let always = b.number(1.0);
            let inputs = [&at[..], &surface].concat();
            b.routine(always, &[always], &inputs, 0, move |inputs, results, _| {
                results[0] = height(&inputs[2..], rows, columns, [inputs[0], inputs[1]], extends);
            })[0]
        };
        b.output("out", out);
    }
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::testing::{Rig, assert_close};

    /// The heights are `x y + x`, which is bilinear.
    fn rig() -> Rig {
        let rig = Rig::new(declare()).vector("x_points", &[0.0, 1.0, 4.0]).vector("y_points", &[1.0, 3.0]);
        rig.list("table", &[&[0.0, 0.0], &[2.0, 4.0], &[8.0, 16.0]])
    }

    #[test]
    fn gives_a_bilinear_function_exactly_and_holds_its_edges() {
        let rig = rig().wire("x", &[0.5, 2.0, 4.0, 9.0, 1.0]).wire("y", &[2.0, 1.5, 3.0, 2.0, -7.0]);
        assert_close(&rig.run(5), &[1.5, 5.0, 16.0, 12.0, 2.0]);
    }

    #[test]
    fn refuses_points_that_do_not_fit_or_do_not_rise() {
        let rig = || rig().set("x", 0.0).set("y", 0.0);
        assert_eq!(rig().vector("y_points", &[1.0, 2.0, 3.0]).refused(), "y_points");
        assert_eq!(rig().vector("x_points", &[0.0, 1.0, 1.0]).refused(), "x_points");
        assert!(rig().set("x", f64::NAN).run(1)[0].is_nan());
    }
}
