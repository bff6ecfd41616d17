use std::f64::consts::PI;

use crate::circuit::Start;
use crate::math::{cos, flag, flush, sin, tan};
use crate::{BlockType, Builder, Family, Field, FieldKind, Value};

pub fn declare() -> BlockType {
    BlockType::new("filter", Family::Memory, build)
        .other_names("lowpass filter, highpass filter, bandpass filter, butterworth, smooth")
        .summary("Lets only the slow or the fast part of a signal through, or a band between.")
        .icon("0,85 45,85 60,72 85,5 100,5")
        .equations(
            "a digital Butterworth filter from rest, as SciPy's and MATLAB's butter design it\n\
             a wave at a cutoff keeps 1 / sqrt(2) of its height",
        )
        .whole_vectors()
        .field(Field::signal("in", "The signal."))
        .field(
            Field::signal("cutoff", "Where it starts to block; for a band, `[low, high]`.")
                .unit("Hz")
                .steady()
                .example("1"),
        )
        .field(Field::new("pass", FieldKind::Choice(&["low", "high", "band"]), "What gets through."))
        .field(
            Field::new("order", FieldKind::Count, "A higher order cuts more sharply, and lags more.")
                .within(1.0, 16.0)
                .default(2.0),
        )
        .output("out", "What is left of the signal.")
}

/// A factor of the filter. Frequencies are prewarped for the bilinear transform.
///
/// Sections of trapezoidal integrators stay accurate at cutoffs far below the rate of steps, where the
/// coefficients of a polynomial would not. See Zavalishin, "The Art of VA Filter Design".
enum Section {
    First { frequency: Value },
    Second { frequency: Value, damping: Value, weights: [Value; 3] },
}

fn prewarped_cutoffs(b: &mut Builder) -> Option<Vec<Value>> {
    let cutoffs = b.vector("cutoff");
    let is_band = b.text("pass") == "band";
    if is_band != (cutoffs.len() == 2) || cutoffs.len() > 2 {
        b.refuse("cutoff", "a band takes `[low, high]`, and a low or a high pass takes one number");
        return None;
    }
    let half = b.fixed(b.dt()).map_or(String::new(), |h| format!(", which is {} Hz", (0.5 / h) as f32));
    for &cutoff in &cutoffs {
        let is_possible = b.map([cutoff, b.dt()], |[cutoff, h]| flag((cutoff > 0.0) & (cutoff * h < 0.5)));
        b.require(
            is_possible,
            "cutoff",
            format!("it must be above 0 and below half the rate of steps{half}"),
        );
    }
    if let [low, high] = cutoffs[..] {
        let is_in_order = b.map([low, high], |[low, high]| flag(low < high));
        b.require(is_in_order, "cutoff", "a band must start with its lower end");
    }
    Some(cutoffs.iter().map(|&cutoff| b.map([cutoff, b.dt()], |[cutoff, h]| tan(PI * cutoff * h))).collect())
}

/// For each pair of poles of the prototype, its angle from the imaginary axis.
fn pole_angles(order: usize) -> impl Iterator<Item = f64> {
    (0..order / 2).map(move |pair| PI * (2 * pair + 1) as f64 / (2 * order) as f64)
}

fn low_or_high_sections(b: &mut Builder, order: usize, frequency: Value) -> Vec<Section> {
    let weights = if b.text("pass") == "low" { [1.0, 0.0, 0.0] } else { [0.0, 0.0, 1.0] };
    let weights = weights.map(|weight| b.number(weight));
    let section = |angle| Section::Second { frequency, damping: b.number(sin(angle)), weights };
    let mut sections: Vec<Section> = pole_angles(order).map(section).collect();
    if order % 2 == 1 {
        sections.push(Section::First { frequency });
    }
    sections
}

/// A pole `p` of the prototype becomes the roots of `s^2 - p (high - low) s + low high`. Gives the frequency
/// and the damping of one, by `sign`.
fn band_pole(angle: f64, sign: f64, low: f64, high: f64) -> [f64; 2] {
    let real = -sin(angle) * (high - low) / 2.0;
    let imaginary = cos(angle) * (high - low) / 2.0;
    let square = [real * real - imaginary * imaginary - low * high, 2.0 * real * imaginary];
    let length = libm::hypot(square[0], square[1]).sqrt();
    let turn = libm::atan2(square[1], square[0]) / 2.0;
    let root = [real + sign * length * cos(turn), imaginary + sign * length * sin(turn)];
    let frequency = libm::hypot(root[0], root[1]);
    [frequency, -root[0] / frequency]
}

fn band_sections(b: &mut Builder, order: usize, edges: [Value; 2]) -> Vec<Section> {
    let mut poles = Vec::new();
    for angle in pole_angles(order) {
        for sign in [1.0, -1.0] {
            poles.push(b.map_many(edges, move |[low, high]| band_pole(angle, sign, low, high)));
        }
    }
    if order % 2 == 1 {
        poles.push(b.map_many(edges, |[low, high]| {
            let centre = (low * high).sqrt();
            [centre, (high - low) / (2.0 * centre)]
        }));
    }
    let zero = b.number(0.0);
    let section = |[frequency, damping]: [Value; 2]| {
        let gain = b.map([edges[0], edges[1], frequency], |[low, high, frequency]| (high - low) / frequency);
        Section::Second { frequency, damping, weights: [zero, gain, zero] }
    };
    poles.into_iter().map(section).collect()
}

impl Section {
    /// `label` tells its states from those of the others.
    fn apply(&self, b: &mut Builder, label: &str, u: Value) -> Value {
        let first = b.state_of(label, "first", Start::Fixed(0.0));
        match *self {
            Self::First { frequency } => {
                let share = b.map([frequency], |[g]| g / (1.0 + g));
                let [low, high, next] = b.map_many([u, first.now, share], |[u, state, share]| {
                    let change = (u - state) * share;
                    let low = state + change;
                    [low, u - low, flush(low + change)]
                });
                b.update(first, next);
                if b.text("pass") == "low" { low } else { high }
            }
            Self::Second { frequency, damping, weights: [of_low, of_band, of_high] } => {
                let second = b.state_of(label, "second", Start::Fixed(0.0));
                let [feedback, scale] = b.map_many([frequency, damping], |[g, damping]| {
                    [2.0 * damping + g, 1.0 / (1.0 + g * (2.0 * damping + g))]
                });
                let [out, next_first, next_second] = b.map_many(
                    [u, first.now, second.now, frequency, feedback, scale, of_low, of_band, of_high],
                    |[u, first, second, g, feedback, scale, of_low, of_band, of_high]| {
                        let high = (u - feedback * first - second) * scale;
                        let band = first + g * high;
                        let low = second + g * band;
                        let out = of_low * low + of_band * band + of_high * high;
                        [out, flush(band + g * high), flush(low + g * band)]
                    },
                );
                b.update(first, next_first);
                b.update(second, next_second);
                out
            }
        }
    }
}

fn build(b: &mut Builder) {
    let order = b.count("order");
    let sections = match prewarped_cutoffs(b).as_deref() {
        Some(&[cutoff]) => low_or_high_sections(b, order, cutoff),
        Some(&[low, high]) => band_sections(b, order, [low, high]),
        _ => return,
    };
    let pass = b.text("pass");
    for (element, mut signal) in b.vector("in").into_iter().enumerate() {
        for (index, section) in sections.iter().enumerate() {
            signal = section.apply(b, &format!("{pass}{order}.{element}.{index}"), signal);
        }
        b.output("out", signal);
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::{PI, TAU};

    use super::declare;
    use crate::declare::args::Arg;
    use crate::testing::Rig;

    const H: f64 = 0.01;

    /// From the Fourier transform of the response to an impulse.
    fn gain(response: &[f64], frequency: f64) -> f64 {
        let part = |wave: fn(f64) -> f64| -> f64 {
            response.iter().zip(0..).map(|(x, k)| x * wave(TAU * frequency * H * f64::from(k))).sum()
        };
        part(f64::cos).hypot(part(f64::sin))
    }

    #[test]
    fn gains_are_those_of_butterworths_formula() {
        let warped = |frequency: f64| (PI * frequency * H).tan();
        for order in [1, 2, 3, 6] {
            for (pass, cutoff) in [("low", &[4.0][..]), ("high", &[30.0]), ("band", &[3.0, 12.0])] {
                let rig = Rig::new(declare()).step_size(H).wire("in", &[1.0, 0.0]).text("pass", pass);
                let response = rig.vector("cutoff", cutoff).arg("order", Arg::Count(order)).run(1500);
                for frequency in [0.5, 3.0, 4.0, 7.0, 12.0, 30.0, 45.0] {
                    let w = warped(frequency);
                    let low = warped(cutoff[0]);
                    let high = warped(cutoff[cutoff.len() - 1]);
                    let ratio = match pass {
                        "low" => w / low,
                        "high" => low / w,
                        _ => (w * w - low * high) / (w * (high - low)),
                    };
                    let expected = (1.0 + ratio.powi(2 * order as i32)).powf(-0.5);
                    let error = gain(&response, frequency) - expected;
                    assert!(error.abs() < 1e-9, "{pass} of order {order} at {frequency} Hz: {error}");
                }
            }
        }
    }

    #[test]
    fn refuses_cutoffs_that_cannot_be() {
        let rig =
            |pass, cutoff| Rig::new(declare()).set("in", 1.0).text("pass", pass).vector("cutoff", cutoff);
        for (pass, cutoff) in [("low", &[5.0][..]), ("high", &[0.0]), ("band", &[1.0]), ("band", &[2.0, 1.0])]
        {
            assert_eq!(rig(pass, cutoff).refused(), "cutoff");
        }
    }
}
