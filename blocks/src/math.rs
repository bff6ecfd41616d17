//! Arithmetic that gives the same bits on every processor, without branches so that it vectorises.

use std::hint::select_unpredictable;

pub use libm::{acos, asin, atan, atan2, cos, log as ln, log10, pow, sin, tan, tanh};

/// `then` or `otherwise`, without a branch.
#[inline(always)]
pub fn pick(condition: bool, then: f64, otherwise: f64) -> f64 {
    select_unpredictable(condition, then, otherwise)
}

/// A signal is true when it is above zero.
#[inline(always)]
pub fn is_true(x: f64) -> bool {
    x > 0.0
}

/// 1 or 0.
#[inline(always)]
pub fn flag(condition: bool) -> f64 {
    pick(condition, 1.0, 0.0)
}

/// The smaller, passing over a NaN. Unlike `f64::min`, the sign of a zero is the same everywhere.
#[inline(always)]
pub fn min(a: f64, b: f64) -> f64 {
    pick(a.is_nan(), b, pick(b < a, b, a))
}

/// The greater, passing over a NaN.
#[inline(always)]
pub fn max(a: f64, b: f64) -> f64 {
    pick(a.is_nan(), b, pick(b > a, b, a))
}

/// `x` within limits. A NaN stays one, and where the limits cross, `high` wins.
#[inline(always)]
pub fn clamp(x: f64, low: f64, high: f64) -> f64 {
    let raised = pick(x < low, low, x);
    pick(raised > high, high, raised)
}

/// A decay would end among the subnormal numbers, where many processors crawl. This makes them 0.
#[inline(always)]
pub(crate) fn flush(x: f64) -> f64 {
    pick(x.abs() < f64::MIN_POSITIVE, 0.0, x)
}

/// Seconds as steps of size `h`. The margin lets 0.07 s land on step 7 of 0.01 s.
#[inline(always)]
pub fn steps(seconds: f64, h: f64) -> f64 {
    (seconds / h - 1e-6).ceil() + 0.0
}

/// The height at `x` of the line between two points, held beyond them.
#[inline]
pub fn interpolate([x0, y0]: [f64; 2], [x1, y1]: [f64; 2], x: f64) -> f64 {
    y0 + (y1 - y0) * clamp((x - x0) / (x1 - x0), 0.0, 1.0)
}

/// `e` to the power of `x`, within two units in the last place.
///
/// Written out because a call to a library's `exp` would stop its loop from vectorising.
#[inline(always)]
pub fn exp(x: f64) -> f64 {
    // Adding this leaves the nearest whole number in the low bits.
    const ROUNDER: f64 = (3u64 << 51) as f64;
    // ln 2 in two parts, the first short enough for its multiples to be exact.
    const LN_2_HIGH: f64 = f64::from_bits(std::f64::consts::LN_2.to_bits() & !0xffff_ffff);
    const LN_2_LOW: f64 = 4.749_325_039_031_672_6e-7;
    const TAYLOR: [f64; 14] = {
        let mut terms = [1.0; 14];
        let mut n = 1;
        while n < 14 {
            terms[n] = terms[n - 1] / n as f64;
            n += 1;
        }
        terms
    };
    let power_of_two = |n: f64| f64::from_bits((n + (ROUNDER + 1023.0)).to_bits() << 52);

    let x = clamp(x, -746.0, 710.0);
    let n = (x * std::f64::consts::LOG2_E + ROUNDER) - ROUNDER;
    let r = (x - n * LN_2_HIGH) - n * LN_2_LOW;
    let r2 = r * r;
    let r4 = r2 * r2;
    let four = |i: usize| (TAYLOR[i] + TAYLOR[i + 1] * r) + (TAYLOR[i + 2] + TAYLOR[i + 3] * r) * r2;
    let tail = four(2) + (four(6) + four(10) * r4) * r4;
    // Two factors, since 2^n itself overflows at either end of the range.
    let half = (n * 0.5 + ROUNDER) - ROUNDER;
    (1.0 + (r + r2 * tail)) * power_of_two(half) * power_of_two(n - half)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exp_agrees_with_libm_over_its_whole_range() {
        for i in -750_000..=715_000 {
            let x = f64::from(i) * 1.000_000_1e-3;
            assert!(exp(x).to_bits().abs_diff(libm::exp(x).to_bits()) <= 2, "exp({x}) = {}", exp(x));
        }
        assert_eq!([exp(0.0), exp(f64::NEG_INFINITY), exp(f64::INFINITY)], [1.0, 0.0, f64::INFINITY]);
        assert!(exp(f64::NAN).is_nan());
    }

    #[test]
    fn times_land_on_their_step() {
        assert_eq!([steps(0.07, 0.01), steps(0.29, 0.01), steps(0.025, 0.01)], [7.0, 29.0, 3.0]);
        assert!(steps(0.0, 0.01).is_sign_positive());
    }

    #[test]
    fn min_and_max_pass_over_nan() {
        let nan = f64::NAN;
        assert_eq!([min(nan, 1.0), min(1.0, nan), max(nan, 1.0), max(1.0, nan)], [1.0; 4]);
    }
}
