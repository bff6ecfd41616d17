//! Time is a count of steps.

use crate::Error;

/// The step on which something at `seconds` acts.
pub fn steps(seconds: f64, h: f64) -> u64 {
    reflexa_blocks::math::steps(seconds, h) as u64
}

/// The time of a step to 15 digits, so that three steps of 0.1 show as 0.3.
pub fn seconds(step: u64, h: f64) -> f64 {
    let exact = step as f64 * h;
    // Powers of ten up to 1e22 are exact, and so the division gives the nearest number to the decimal.
    let scales = std::iter::successors(Some(1.0), |scale| Some(scale * 10.0)).take(23);
    let scale = scales.take_while(|scale| exact * scale < 1e15).last();
    scale.map_or(exact, |scale| (exact * scale).round() / scale)
}

pub fn check_step(h: f64) -> Result<f64, Error> {
    let error = || Error::new(format!("the step must be from 1e-9 to 1e9 seconds, not {h:?}"));
    (1e-9..=1e9).contains(&h).then_some(h).ok_or_else(error)
}

pub fn check_duration(duration: f64) -> Result<f64, Error> {
    let error = || Error::new(format!("the duration must be 0 seconds or more, not {duration}"));
    (duration >= 0.0).then_some(duration).ok_or_else(error)
}

#[cfg(test)]
mod tests {
    #[test]
    fn times_are_the_decimals_that_a_person_would_write() {
        for k in (0..3_000_000).step_by(7) {
            assert_eq!(super::seconds(k, 0.001), format!("{k}e-3").parse::<f64>().unwrap());
            assert_eq!(super::seconds(k, 0.07), format!("{}e-2", 7 * k).parse::<f64>().unwrap());
        }
        assert_eq!(super::seconds(300, 1.0 / 30.0), 10.0);
    }
}
