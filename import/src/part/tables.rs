//! The blocks that read a table of points.

use super::sources::count_steps;
use super::{Outcome, Part};
use crate::draft::Draft;
use crate::matlab::{Matrix, evaluate};
use crate::signal::Shape;
use crate::term::Term;

/// The share by which a step's time may be off through rounding.
const ROUNDING: f64 = 1e-13;

fn points(xs: &[f64], ys: &[f64]) -> Outcome<Vec<[f64; 2]>> {
    if xs.is_empty() || xs.len() != ys.len() {
        return Err(format!("its table has {} places, but {} values", xs.len(), ys.len()));
    }
    Ok(xs.iter().zip(ys).map(|(&x, &y)| [x, y]).collect())
}

fn curve(signal: &Term, points: &[[f64; 2]], extends: bool) -> Draft {
    let curve = Draft::new("lookup").set("in", signal).set("points", points);
    if extends { curve.word("beyond", "extend") } else { curve }
}

/// Level stretches, each of which ends at a share of the way to the next point.
fn stairs(points: &[[f64; 2]], share: f64) -> Vec<[f64; 2]> {
    let mut stairs = vec![points[0]];
    for &[[x, y], [next_x, next_y]] in points.array_windows() {
        let edge = x * (1.0 - share) + next_x * share;
        stairs.extend([[edge, y], [edge, next_y]]);
    }
    stairs
}

/// At a jump, a curve of ours has the value to its right. The old Lookup has the one nearer to the origin,
/// and at the origin the middle one.
fn towards_origin(points: &[[f64; 2]]) -> Vec<[f64; 2]> {
    const BESIDE_ORIGIN: f64 = 1e-100;
    let end = points[points.len() - 1][0];
    let mut moved = Vec::new();
    for jump in points.chunk_by(|a, b| a[0] == b[0]) {
        match *jump {
            [[0.0, left], .., [_, right]] if points[0][0] < 0.0 && end > 0.0 => {
                let middle = if let [_, [_, middle], _] = *jump { middle } else { left.midpoint(right) };
                moved.extend([[0.0, left], [0.0, middle], [BESIDE_ORIGIN, middle], [BESIDE_ORIGIN, right]]);
            }
            [[x, left], .., [_, right]] if x > 0.0 => {
                moved.extend([[x.next_up(), left], [x.next_up(), right]])
            }
            _ => moved.extend(jump),
        }
    }
    moved
}

pub fn repeating(part: &mut Part) -> Outcome {
    let times = part.numbers("rep_seq_t", "[0 2]")?;
    let mut points = points(&times, &part.numbers("rep_seq_y", "[0 2]")?)?;
    for point in &mut points {
        point[0] -= times[0];
    }
    let period = Term::from(points[points.len() - 1][0]);
    part.note_cycles(&period.clone().into());
    let time = Term::call("mod", &[&part.clock(), &period]);
    part.give(curve(&time, &points, false))
}

pub fn stair(part: &mut Part) -> Outcome {
    part.sample("tsamp", "-1")?;
    let values = part.matrix("OutValues", "[3 1 4 2 1]")?;
    let index = count_steps(part, &(values.len() as f64).into());
    part.give(Draft::new("select").set("in", &values).set("index", &index))
}

/// The times and a column for each element, from a matrix, or from a structure with time.
fn recorded(part: &Part) -> Outcome<Matrix> {
    let name = part.text("VariableName", "simin");
    let is_structure = part.site.scope.binding(&format!("{name}.time")).is_some();
    let table = if is_structure { &format!("timeseries({name}.signals.values, {name}.time)") } else { name };
    evaluate(table, part.site.scope).map_err(|cause| part.unreadable("VariableName", &cause))
}

pub fn from_workspace(part: &mut Part) -> Outcome {
    let table = recorded(part)?.transposed();
    let numbers = part.freeze("VariableName", &table)?;
    if table.rows < 2 {
        return Err(part.unreadable("VariableName", "it needs a column of times, and one of values"));
    }
    let (times, values) = numbers.split_at(table.columns);
    let interpolates = part.text("Interpolate", "on") == "on";
    let afterwards = part.text("OutputAfterFinalValue", "Extrapolation");
    if afterwards.starts_with("Cyclic") {
        return part.refuse("OutputAfterFinalValue");
    }
    part.note_moments(&Matrix::row(times.iter().take(100).map(|&time| time.into()).collect()));
    // A step must not fall just short of a sample's time.
    let time = if interpolates { part.clock() } else { part.clock() * (1.0 + ROUNDING) };
    let mut columns = Vec::new();
    for values in values.chunks(times.len()) {
        let points = points(times, values)?;
        let mut points = if interpolates { points } else { stairs(&points, 1.0) };
        if afterwards == "Setting to zero" {
            let [end, last] = points[points.len() - 1];
            let end = (end + end.abs() * 10.0 * ROUNDING).next_up();
            points.extend([[end, last], [end, 0.0]]);
        }
        if !interpolates && times[0] > 0.0 {
            points.insert(0, [times[0], 0.0]);
        }
        let extends = interpolates && afterwards == "Extrapolation";
        // Before its first time it extrapolates, whatever it does after its last.
        if let ([first, second, ..], [y, next_y, ..]) = (times, values)
            && interpolates
            && !extends
            && (0.0 < *first && first < second)
        {
            points.insert(0, [0.0, y - (next_y - y) / (second - first) * first]);
        }
        columns.push(part.add("column", curve(&time, &points, extends)));
    }
    let shape = Shape { width: columns.len(), ..Shape::default() };
    part.give_as(Draft::formula(&Matrix::row(columns)), shape)
}

/// How a table is read between and beyond its points.
enum Method {
    Lines { extends: bool },
    Stairs { share: f64 },
}

fn method(part: &Part) -> Outcome<Method> {
    if part.block.kind != "Lookup_n-D" {
        return match part.text("LookUpMeth", "Interpolation-Extrapolation") {
            "Interpolation-Extrapolation" => Ok(Method::Lines { extends: true }),
            "Interpolation-Use End Values" => Ok(Method::Lines { extends: false }),
            "Use Input Below" => Ok(Method::Stairs { share: 1.0 }),
            "Use Input Nearest" => Ok(Method::Stairs { share: 0.5 }),
            _ => part.refuse("LookUpMeth"),
        };
    }
    match (part.text("InterpMethod", "Linear"), part.text("ExtrapMethod", "Linear")) {
        ("Flat" | "None - Flat", _) => Ok(Method::Stairs { share: 1.0 }),
        ("Nearest", _) => Ok(Method::Stairs { share: 0.5 }),
        (between, _) if !between.starts_with("Linear") => part.refuse("InterpMethod"),
        (_, "Linear") => Ok(Method::Lines { extends: true }),
        (_, "Clip" | "None - Clip") => Ok(Method::Lines { extends: false }),
        _ => part.refuse("ExtrapMethod"),
    }
}

pub fn lookup(part: &mut Part) -> Outcome {
    part.expect("DataSpecification", "Table and breakpoints")?;
    part.expect("BreakpointsSpecification", "Explicit values")?;
    part.expect("UseOneInputPortForAllInputData", "off")?;
    for key in ["TableSource", "BreakpointsForDimension1Source", "BreakpointsForDimension2Source"] {
        part.expect(key, "Dialog")?;
    }
    let dimensions = match part.block.kind.as_str() {
        "Lookup" => 1,
        "Lookup2D" => 2,
        _ => part.count("NumberOfTableDimensions", "2")?,
    };
    let table = part.matrix("OutputValues|Table", "[4 5 6; 16 19 20; 10 18 23]")?;
    let xs = part.matrix("InputValues|RowIndex|BreakpointsForDimension1", "[10 22 31]")?;
    let x = part.input(0);
    match (dimensions, method(part)?) {
        (1, method) => {
            let points = points(
                &part.freeze("InputValues|BreakpointsForDimension1", &xs)?,
                &part.freeze("Table", &table)?,
            )?;
            match method {
                Method::Lines { extends } if part.block.kind == "Lookup" => {
                    part.give(curve(&x, &towards_origin(&points), extends))
                }
                Method::Lines { extends } => part.give(curve(&x, &points, extends)),
                Method::Stairs { share } => part.give(curve(&x, &stairs(&points, share), false)),
            }
        }
        (2, Method::Lines { extends }) => {
            let ys = part.matrix("ColumnIndex|BreakpointsForDimension2", "[10 22 31]")?;
            let surface = Draft::new("lookup_2d").set("x", &x).set("y", &part.input(1));
            let surface = surface.set("x_points", &xs).set("y_points", &ys).set_rows("table", &table);
            part.give(if extends { surface.word("beyond", "extend") } else { surface })
        }
        (2, _) => part.refuse("LookUpMeth|InterpMethod"),
        _ => part.refuse("NumberOfTableDimensions"),
    }
}
