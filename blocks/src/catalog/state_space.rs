use crate::declare::args::Arg;
use crate::declare::definer::Definer;
use crate::exponential::Scaling;
use crate::linear::{LARGEST, States, System};
use crate::{BlockType, Builder, Family, Field, FieldKind, Value};

pub fn declare() -> BlockType {
    declare_with(|b| build(b, Scaling::Balanced))
}

pub fn declare_as_in_format_1() -> BlockType {
    declare_with(|b| build(b, Scaling::Plain))
}

fn declare_with(build: fn(&mut Builder)) -> BlockType {
    let matrix = |name, doc| Field::new(name, FieldKind::Rows, doc);
    BlockType::new("state_space", Family::Memory, build)
        .other_names("state-space, linear system")
        .summary("A linear system, exact at any step size for an input that is held within each step.")
        .icon("Ax")
        .equations(
            "dx/dt = a x + b in\n\
             out = c x + d in\n\
             x' = reset > 0 ? initial : exp(a h) x + (the integral of exp(a s) from 0 to h) b in",
        )
        .whole_vectors()
        .field(Field::signal("in", "The inputs. With `d`, no feedback loop may pass through it.").late())
        .field(matrix("a", "How the states drive each other: a square matrix.").unit("1/s").steady())
        .field(matrix("b", "How the inputs drive them: a row for each state.").unit("1/s").steady())
        .field(matrix("c", "A row for each output. If left out, the outputs are the states.").optional())
        .field(matrix("d", "What passes straight from the inputs: a row for each output.").optional())
        .field(Field::signal("initial", "Where the states start.").default(0.0))
        .field(Field::signal("reset", "While true, the next step starts from `initial`.").default(0.0).late())
        .output("out", "The outputs.")
        .output("state", "The states.")
        .defined_by(define, "")
}

fn define(definer: &mut Definer) {
    definer.block.fields[0].late = matches!(definer.given.get("d"), Some(Arg::Absent));
}

/// A field's rows, if it has so many of such a width.
fn shaped<'a>(
    b: &mut Builder<'a>,
    field: &'static str,
    count: Option<usize>,
    width: usize,
) -> Option<&'a [Vec<Value>]> {
    let (rows, given) = b.matrix(field)?;
    if !rows.is_empty() && (given != width || count.is_some_and(|count| count != rows.len())) {
        b.refuse(
            field,
            format!(
                "it is {} by {given}, but must be {} by {width}",
                rows.len(),
                count.unwrap_or(rows.len())
            ),
        );
        return None;
    }
    Some(rows)
}

fn build(b: &mut Builder, scaling: Scaling) {
    let u = b.vector("in");
    let initial = b.vector("initial");
    let reset = b.field("reset");
    let states = b.rows("a").len();
    let outputs = if b.rows("c").is_empty() { states } else { b.rows("c").len() };
    let shapes = [
        ("a", Some(states), states),
        ("b", Some(states), u.len()),
        ("c", None, states),
        ("d", Some(outputs), u.len()),
    ];
    let [Some(a), Some(drive), Some(c), Some(d)] =
        shapes.map(|(field, count, width)| shaped(b, field, count, width))
    else {
        return;
    };
    if states + u.len() > LARGEST {
        return b.refuse("a", format!("states and inputs together are over the limit of {LARGEST}"));
    }
    if ![1, states].contains(&initial.len()) {
        return b.refuse("initial", format!("it has width {}, but there are {states} states", initial.len()));
    }
    let rows = a.iter().zip(drive).map(|(a, drive)| [&a[..], drive].concat()).collect();
    let system = System::continuous(b, rows, scaling);
    let cells = States::new(b, "", initial.iter().copied().cycle().take(states).collect());
    let next = system.next(b, &cells.now, &u);
    cells.update(b, &next, reset);
    let x = cells.now;
    for index in 0..outputs {
        let mut parts = vec![c.get(index).map_or_else(|| x[index], |row| b.dot(row, &x))];
        parts.extend(d.get(index).map(|row| b.dot(row, &u)));
        let out = b.fold(&parts, |a, b| a + b);
        b.output("out", out);
    }
    for x in x {
        b.output("state", x);
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::PI;

    use super::{declare, declare_as_in_format_1};
    use crate::BlockType;
    use crate::testing::{Rig, assert_close};

    #[test]
    fn a_pushed_spring_matches_its_closed_form_at_any_step() {
        for h in [0.001, 0.1, 7.0] {
            let rig = Rig::new(declare()).step_size(h).set("in", 1.0).list("a", &[&[0.0, 1.0], &[-4.0, 0.0]]);
            let out = rig.list("b", &[&[0.0], &[4.0]]).list("c", &[&[1.0, 0.0]]).list("d", &[&[0.5]]).run(20);
            assert_close(&out, &(0..20).map(|k| 1.5 - (2.0 * f64::from(k) * h).cos()).collect::<Vec<_>>());
        }
    }

    /// The poles of a Butterworth low-pass filter of even order and cutoff 1, by their angles.
    fn pole_angles(order: usize) -> impl Iterator<Item = f64> {
        (0..order).map(move |k| PI / 2.0 + PI * (2 * k + 1) as f64 / (2 * order) as f64)
    }

    /// The sum of the partial fractions, each residue in polar form.
    fn butterworth_step_response(order: usize, time: f64) -> f64 {
        let mut response = 1.0;
        for pole in pole_angles(order) {
            let mut length = (time * pole.cos()).exp();
            let mut angle = time * pole.sin() - pole;
            for other in pole_angles(order).filter(|&other| other != pole) {
                length /= (pole.cos() - other.cos()).hypot(pole.sin() - other.sin());
                angle -= (pole.sin() - other.sin()).atan2(pole.cos() - other.cos());
            }
            response += length * angle.cos();
        }
        response
    }

    /// In companion form, as SciPy's `tf2ss` writes it. The cutoff is in radians a second.
    fn butterworth(block: BlockType, order: usize, cutoff: f64) -> Rig {
        let mut a = vec![vec![0.0; order]; order];
        let angle = PI / (2 * order) as f64;
        let mut coefficient = 1.0;
        for k in 0..order {
            coefficient *= cutoff * (k as f64 * angle).cos() / ((k + 1) as f64 * angle).sin();
            a[0][k] = -coefficient;
            if k > 0 {
                a[k][k - 1] = 1.0;
            }
        }
        let a: Vec<&[f64]> = a.iter().map(Vec::as_slice).collect();
        let mut b: Vec<&[f64]> = vec![&[0.0]; order];
        b[0] = &[1.0];
        let mut c = vec![0.0; order];
        c[order - 1] = coefficient;
        Rig::new(block).set("in", 1.0).list("a", &a).list("b", &b).list("c", &[&c])
    }

    #[test]
    fn butterworth_filters_of_any_order_and_cutoff_match_their_closed_form() {
        for order in [2, 4, 6, 8, 12, 16] {
            for cutoff in [0.01, 1.0, 60.0, 600.0, 60_000.0] {
                for h in [0.3 / cutoff, 4.0 / cutoff] {
                    let out = butterworth(declare(), order, cutoff).step_size(h).run(40);
                    for (step, got) in out.into_iter().enumerate() {
                        let error = got - butterworth_step_response(order, step as f64 * h * cutoff);
                        assert!(error.abs() < 1e-8, "order {order}, cutoff {cutoff}, step {h}: {error}");
                    }
                }
            }
        }
    }

    #[test]
    fn a_well_scaled_model_has_the_bits_of_format_1() {
        for (order, cutoff) in [(2, 600.0), (4, 20.0), (8, 2.0)] {
            let run = |block| butterworth(block, order, cutoff).step_size(0.01).run(50);
            assert_eq!(run(declare()), run(declare_as_in_format_1()));
        }
    }

    #[test]
    fn a_singular_matrix_integrates_and_a_misfit_is_refused() {
        let rig = || Rig::new(declare()).set("in", 2.0).list("a", &[&[0.0]]).set("initial", 1.0);
        assert_close(
            &rig().list("b", &[&[3.0]]).wire("reset", &[0.0, 0.0, 1.0, 0.0]).run(5),
            &[1.0, 1.6, 2.2, 1.0, 1.6],
        );
        assert_eq!(rig().list("b", &[&[3.0, 1.0]]).refused(), "b");
    }
}
