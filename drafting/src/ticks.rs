//! Round numbers along an axis, for pictures and for the editor's scopes.

/// The least of 1, 2 or 5 times a power of ten that is at least `least`.
pub fn round_gap(least: f64) -> f64 {
    let decade = 10f64.powf(least.log10().floor());
    let gaps = [decade, 2.0 * decade, 5.0 * decade];
    gaps.into_iter().find(|&gap| gap >= least).unwrap_or(10.0 * decade)
}

/// The multiples of `gap` from `low` to `high`, each as the decimal that a person would write.
pub fn multiples(gap: f64, low: f64, high: f64) -> impl Iterator<Item = f64> {
    let first = (low / gap - 1e-9).ceil() as i64;
    let last = (high / gap + 1e-9).floor() as i64;
    (first..=last).map(move |tick| format!("{:.11e}", tick as f64 * gap).parse().unwrap_or(0.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_decimals() {
        assert_eq!([0.07, 0.1, 0.11, 3.0, 600.0].map(round_gap), [0.1, 0.1, 0.2, 5.0, 1000.0]);
        assert_eq!(Vec::from_iter(multiples(0.1, -0.15, 0.3)), [-0.1, 0.0, 0.1, 0.2, 0.3]);
    }
}
