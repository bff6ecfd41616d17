//! How a param's range is laid along an edge of the cube that is searched.

use reflexa_runtime::blocks::math::{exp, ln, pow};

use crate::free::Free;

#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    Even,
    /// For a range over orders of magnitude.
    Logarithmic,
    /// For a range from 0, nearly all of which is far above the default, as a rate's limits are.
    Cubic,
}

impl Scale {
    pub fn of(free: &Free) -> Self {
        if free.low > 0.0 && free.high >= 20.0 * free.low {
            Self::Logarithmic
        } else if free.low == 0.0 && free.default > 0.0 && free.high >= 20.0 * free.default {
            Self::Cubic
        } else {
            Self::Even
        }
    }
}

pub fn value(free: &Free, share: f64) -> f64 {
    match Scale::of(free) {
        _ if share <= 0.0 => free.low,
        _ if share >= 1.0 => free.high,
        Scale::Even => free.at(share),
        Scale::Logarithmic => (free.low * exp(share * ln(free.high / free.low))).clamp(free.low, free.high),
        Scale::Cubic => free.at(share * share * share),
    }
}

pub fn share(free: &Free, value: f64) -> f64 {
    let value = value.clamp(free.low, free.high);
    let even = (value - free.low) / (free.high - free.low);
    match Scale::of(free) {
        _ if value.is_nan() => 0.5,
        Scale::Even => even,
        Scale::Logarithmic => ln(value / free.low) / ln(free.high / free.low),
        Scale::Cubic => pow(even, 1.0 / 3.0),
    }
}
