//! Membership functions of up to four numbers.

use std::f64::consts::PI;

use crate::math::{clamp, cos, exp, flag, ln, max, min, pow};

/// The numbers are in fuzzylite's order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Triangle,
    Trapezoid,
    Rectangle,
    Ramp,
    Gaussian,
    GaussianProduct,
    Bell,
    Sigmoid,
    SigmoidDifference,
    /// As the last, but zero where the difference is negative.
    SigmoidExcess,
    SigmoidProduct,
    Cosine,
    /// Its half width, then its centre.
    HalfWidthCosine,
    S,
    Z,
    Pi,
    Spike,
    Concave,
    Binary,
}

pub struct Spelling {
    pub word: &'static str,
    pub shape: Shape,
    /// What its numbers mean, between commas.
    pub numbers: &'static str,
    /// For each of the shape's numbers, its place among those written.
    pub order: [usize; 4],
    /// Whether it is jFuzzyLogic's word.
    pub is_short: bool,
}

impl Spelling {
    pub fn count(&self) -> usize {
        self.numbers.split(',').count()
    }
}

const fn long(word: &'static str, shape: Shape, numbers: &'static str) -> Spelling {
    Spelling { word, shape, numbers, order: [0, 1, 2, 3], is_short: false }
}

const fn short(word: &'static str, shape: Shape, numbers: &'static str, order: [usize; 4]) -> Spelling {
    Spelling { word, shape, numbers, order, is_short: true }
}

pub const SPELLINGS: [Spelling; 24] = [
    long("Triangle", Shape::Triangle, "left, peak, right"),
    long("Trapezoid", Shape::Trapezoid, "left, top left, top right, right"),
    long("Rectangle", Shape::Rectangle, "left, right"),
    long("Ramp", Shape::Ramp, "foot, top"),
    long("Gaussian", Shape::Gaussian, "mean, sd"),
    long("GaussianProduct", Shape::GaussianProduct, "left mean, left sd, right mean, right sd"),
    long("Bell", Shape::Bell, "centre, width, slope"),
    long("Sigmoid", Shape::Sigmoid, "centre, slope"),
    long("SigmoidDifference", Shape::SigmoidDifference, "left centre, left slope, right slope, right centre"),
    long("SigmoidProduct", Shape::SigmoidProduct, "left centre, left slope, right slope, right centre"),
    long("Cosine", Shape::Cosine, "centre, width"),
    long("SShape", Shape::S, "foot, top"),
    long("ZShape", Shape::Z, "top, foot"),
    long("PiShape", Shape::Pi, "left, top left, top right, right"),
    long("Spike", Shape::Spike, "centre, width"),
    long("Concave", Shape::Concave, "half way, top"),
    long("Binary", Shape::Binary, "start, direction"),
    short("TRIAN", Shape::Triangle, "left, peak, right", [0, 1, 2, 3]),
    short("TRAPE", Shape::Trapezoid, "left, top left, top right, right", [0, 1, 2, 3]),
    short("GAUSS", Shape::Gaussian, "mean, sd", [0, 1, 2, 3]),
    short("GAUSS2", Shape::GaussianProduct, "left mean, left sd, right mean, right sd", [0, 1, 2, 3]),
    short("GBELL", Shape::Bell, "width, slope, centre", [2, 0, 1, 3]),
    short("SIGM", Shape::Sigmoid, "slope, centre", [1, 0, 2, 3]),
    short("DSIGM", Shape::SigmoidExcess, "left slope, left centre, right slope, right centre", [1, 0, 2, 3]),
];

pub fn spelling(word: &str) -> Option<&'static Spelling> {
    SPELLINGS.iter().find(|spelling| spelling.word.eq_ignore_ascii_case(word))
}

fn trapezoid([a, b, c, d]: [f64; 4], x: f64) -> f64 {
    match x {
        _ if x < a || x > d => 0.0,
        _ if x < b && a.is_finite() => (x - a) / (b - a),
        _ if x > c && d.is_finite() => (d - x) / (d - c),
        _ => 1.0,
    }
}

fn gaussian(mean: f64, sd: f64, x: f64) -> f64 {
    if x == mean { 1.0 } else { exp(-(x - mean) * (x - mean) / (2.0 * sd * sd)) }
}

fn sigmoid(centre: f64, slope: f64, x: f64) -> f64 {
    1.0 / (1.0 + exp(-slope * (x - centre)))
}

fn s_curve(foot: f64, top: f64, x: f64) -> f64 {
    match (x - foot) / (top - foot) {
        _ if x <= foot => 0.0,
        _ if x >= top => 1.0,
        share if share <= 0.5 => 2.0 * share * share,
        share => 1.0 - 2.0 * (1.0 - share) * (1.0 - share),
    }
}

impl Shape {
    pub fn degree(self, numbers @ [a, b, c, d]: [f64; 4], x: f64) -> f64 {
        match self {
            Self::Triangle => trapezoid([a, b, b, c], x),
            Self::Trapezoid => trapezoid(numbers, x),
            Self::Rectangle => flag(a <= x && x <= b),
            Self::Ramp if a == b => 0.0,
            Self::Ramp => clamp((x - a) / (b - a), 0.0, 1.0) + 0.0,
            Self::Gaussian => gaussian(a, b, x),
            Self::GaussianProduct => gaussian(a, b, min(x, a)) * gaussian(c, d, max(x, c)),
            Self::Bell => 1.0 / (1.0 + pow(((x - a) / b).abs(), 2.0 * c)),
            Self::Sigmoid => sigmoid(a, b, x),
            Self::SigmoidDifference => (sigmoid(a, b, x) - sigmoid(d, c, x)).abs(),
            Self::SigmoidExcess => max(0.0, sigmoid(a, b, x) - sigmoid(d, c, x)),
            Self::SigmoidProduct => sigmoid(a, b, x) * sigmoid(d, c, x),
            Self::Cosine if (x - a).abs() >= b / 2.0 => 0.0,
            Self::Cosine => (1.0 + cos(2.0 * PI * (x - a) / b)) / 2.0,
            Self::HalfWidthCosine => Self::Cosine.degree([b, 2.0 * a, c, d], x),
            Self::S => s_curve(a, b, x),
            Self::Z => 1.0 - s_curve(a, b, x),
            Self::Pi => s_curve(a, b, x) * (1.0 - s_curve(c, d, x)),
            Self::Spike => exp(-(10.0 * (x - a) / b).abs()),
            Self::Concave if if a <= b { x < b } else { x > b } => (b - a) / (2.0 * b - a - x),
            Self::Concave => 1.0,
            Self::Binary => flag(b > a && x >= a || b < a && x <= a),
        }
    }

    /// Whether its corners are out of order.
    pub fn is_tangled(self, numbers: [f64; 4]) -> bool {
        match self {
            Self::Triangle => !numbers[..3].is_sorted(),
            Self::Trapezoid => !numbers.is_sorted(),
            _ => false,
        }
    }

    /// Where it is worth looking at.
    pub fn hull(self, [a, b, c, d]: [f64; 4]) -> [f64; 2] {
        let around = |centre: f64, reach: f64| [centre - reach.abs(), centre + reach.abs()];
        match self {
            Self::Triangle => [a, c],
            Self::Trapezoid | Self::Pi => [a, d],
            Self::Rectangle | Self::Ramp | Self::S | Self::Z => [min(a, b), max(a, b)],
            Self::Gaussian => around(a, 4.0 * b),
            Self::GaussianProduct => [a - 4.0 * b.abs(), c + 4.0 * d.abs()],
            Self::Bell => around(a, b * pow(999.0, 0.5 / c)),
            Self::Sigmoid => around(a, 9.0 / b),
            Self::SigmoidDifference | Self::SigmoidExcess | Self::SigmoidProduct => {
                [a - 9.0 / b.abs(), d + 9.0 / c.abs()]
            }
            Self::Cosine | Self::Spike => around(a, b / 2.0),
            Self::Concave => around(b, 4.0 * (b - a)),
            Self::HalfWidthCosine => around(b, a),
            Self::Binary => around(a, 1.0),
        }
    }

    /// Where a shape that only rises or only falls has a degree.
    pub fn inverse(self, [a, b, ..]: [f64; 4], degree: f64) -> Option<f64> {
        let s_share = |y: f64| if y <= 0.5 { (y / 2.0).sqrt() } else { 1.0 - ((1.0 - y) / 2.0).sqrt() };
        let inside = clamp(degree, 1e-9, 1.0 - 1e-9);
        match self {
            Self::Ramp => Some(a + (b - a) * degree),
            Self::Sigmoid => Some(a - ln(1.0 / inside - 1.0) / b),
            Self::S => Some(a + (b - a) * s_share(min(degree, 1.0))),
            Self::Z => Some(b - (b - a) * s_share(min(degree, 1.0))),
            Self::Concave => Some(2.0 * b - a - (b - a) / degree),
            _ => None,
        }
    }
}
