use crate::exponential::Scaling;
use crate::linear::{LARGEST, States, System};
use crate::math::flag;
use crate::{BlockType, Builder, Family, Field, FieldKind, Value};

pub fn declare() -> BlockType {
    let polynomial = |name, doc| Field::signal(name, doc).steady();
    BlockType::new("transfer_function", Family::Memory, build)
        .other_names("transfer fcn, discrete transfer fcn, discrete filter")
        .summary("A linear system written as one polynomial over another.")
        .icon("1/s")
        .equations(
            "out = numerator(s) / denominator(s) applied to in, from rest\n\
             in s, it is exact at any step size for an input that is held within each step\n\
             in z, dividing by z delays by one step",
        )
        .whole_vectors()
        .field(
            Field::signal("in", "The signal. A loop may pass only if the numerator is the shorter.").late(),
        )
        .field(polynomial("numerator", "Its coefficients, the highest power first.").example("[1]"))
        .field(polynomial("denominator", "Its coefficients, the highest power first.").example("[1, 1]"))
        .field(Field::new("domain", FieldKind::Choice(&["s", "z"]), "Continuous or discrete."))
        .field(Field::signal("reset", "While true, the next step starts from rest.").default(0.0).late())
        .output("out", "The response.")
}

fn without_leading_zeros(b: &mut Builder, field: &'static str) -> Vec<Value> {
    let mut coefficients = b.vector(field);
    let zeros = coefficients.iter().take_while(|&&coefficient| b.fixed(coefficient) == Some(0.0)).count();
    coefficients.split_off(zeros.min(coefficients.len() - 1))
}

/// The numerator, and the denominator after its first coefficient, both divided by that.
fn normalised(b: &mut Builder) -> [Vec<Value>; 2] {
    let mut numerator = without_leading_zeros(b, "numerator");
    let denominator = without_leading_zeros(b, "denominator");
    let leading = denominator[0];
    let is_usable = b.map([leading], |[leading]| flag(leading != 0.0));
    b.require(is_usable, "denominator", "its first coefficient must not be 0");

    // Params may pad the numerator with zeros.
    let excess = numerator.len().saturating_sub(denominator.len());
    let are_zero: Vec<Value> = numerator.drain(..excess).map(|x| b.map([x], |[x]| flag(x == 0.0))).collect();
    let is_proper = b.all(&are_zero);
    let cause = "the function is improper, since this has a higher power than the denominator";
    b.require(is_proper, "numerator", cause);

    [&numerator[..], &denominator[1..]]
        .map(|coefficients| coefficients.iter().map(|&x| b.map([x, leading], |[x, by]| x / by)).collect())
}

/// The rows of `[a b]` in controllable canonical form.
fn companion(b: &mut Builder, denominator: &[Value]) -> Vec<Vec<Value>> {
    let order = denominator.len();
    let one = b.number(1.0);
    let mut rows = vec![vec![b.number(0.0); order + 1]; order];
    for (index, &coefficient) in denominator.iter().enumerate() {
        rows[0][index] = b.map([coefficient], |[x]| -x);
        rows[index][if index == 0 { order } else { index - 1 }] = one;
    }
    rows
}

fn build(b: &mut Builder) {
    let [mut numerator, denominator] = normalised(b);
    let order = denominator.len();
    if order >= LARGEST {
        return b.refuse("denominator", format!("its order is over the limit of {}", LARGEST - 1));
    }
    let zero = b.number(0.0);
    let direct = (numerator.len() > order).then(|| numerator.remove(0));
    let mut weights = [vec![zero; order - numerator.len()], numerator].concat();
    if let Some(direct) = direct {
        for (weight, &below) in weights.iter_mut().zip(&denominator) {
            *weight = b.map([*weight, direct, below], |[above, direct, below]| above - direct * below);
        }
        weights.push(direct);
    }

    let domain = b.text("domain");
    let rows = companion(b, &denominator);
    let system =
        if domain == "z" { System::discrete(rows) } else { System::continuous(b, rows, Scaling::Balanced) };
    let reset = b.field("reset");
    for (element, u) in b.vector("in").into_iter().enumerate() {
        let mut signals = Vec::new();
        if order > 0 {
            // The states of another order mean something else, so an edit must not carry them over.
            let states = States::new(b, &format!("{domain}{order}.{element}."), vec![zero; order]);
            let next = system.next(b, &states.now, &[u]);
            states.update(b, &next, reset);
            signals = states.now;
        }
        signals.extend(direct.map(|_| u));
        let out = b.dot(&weights, &signals);
        b.output("out", out);
    }
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::testing::{Rig, assert_close};

    fn rig(numerator: &[f64], denominator: &[f64]) -> Rig {
        Rig::new(declare()).set("in", 1.0).vector("numerator", numerator).vector("denominator", denominator)
    }

    #[test]
    fn step_responses_match_their_partial_fractions_at_any_step() {
        for h in [0.01, 0.9] {
            let exact =
                |response: fn(f64) -> f64| Vec::from_iter((0..20).map(|k| response(f64::from(k) * h)));
            let lag = rig(&[0.0, 4.0], &[0.0, 2.0, 6.0, 4.0]).step_size(h).run(20);
            assert_close(&lag, &exact(|t| 1.0 - 2.0 * (-t).exp() + (-2.0 * t).exp()));
            let lead = rig(&[3.0, 1.0], &[1.0, 1.0]).step_size(h).run(20);
            assert_close(&lead, &exact(|t| 1.0 + 2.0 * (-t).exp()));
        }
        assert_eq!(rig(&[3.0], &[2.0]).run(2), [1.5, 1.5]);
    }

    #[test]
    fn in_z_it_is_the_difference_equation() {
        assert_eq!(rig(&[1.0], &[1.0, -0.5]).text("domain", "z").run(4), [0.0, 1.0, 1.5, 1.75]);
        assert_eq!(rig(&[2.0, 0.0], &[2.0, -1.0]).text("domain", "z").run(3), [1.0, 1.5, 1.75]);
    }

    #[test]
    fn refuses_an_improper_function_and_a_denominator_of_zero() {
        assert_eq!(rig(&[1.0, 0.0, 0.0], &[0.0, 1.0, 1.0]).refused(), "numerator");
        assert_eq!(rig(&[1.0], &[0.0, 0.0]).refused(), "denominator");
    }
}
