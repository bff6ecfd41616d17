//! A factor's levels, as they are written on the command line.

use reflexa_source::limits::{self, grouped};
use reflexa_source::text::split_list;

/// Reads `1,2,[3, 4]`, where an item can also be `FROM..TO` in steps of 1, or `FROM..TO:COUNT` evenly spaced.
pub fn levels(list: &str) -> Result<Vec<String>, String> {
    let mut levels = Vec::new();
    for item in split_list(list) {
        if item.is_empty() {
            return Err("a level is empty".to_owned());
        }
        if !item.contains("..") && item.contains(':') {
            return Err(format!("`{item}` is no range; write 0..2:5 for five values from 0 to 2"));
        }
        if !item.contains("..") {
            levels.push(item.to_owned());
            continue;
        }
        let Some(range) = LevelRange::parse(item) else {
            return Err(format!(
                "`{item}` is no range; write 1..10 for whole numbers, or 0..1:5 for five values"
            ));
        };
        if range.count + levels.len() as f64 > limits::LEVELS as f64 {
            return Err(format!("that is over the limit of {} levels", grouped(limits::LEVELS)));
        }
        levels.extend((0..range.count as u32).map(|index| range.level(index)));
    }
    Ok(levels)
}

struct LevelRange {
    from: f64,
    to: f64,
    count: f64,
    /// The start of a range of whole numbers. Those stay exact however large they are, as seeds must.
    whole_from: Option<i128>,
}

impl LevelRange {
    fn parse(item: &str) -> Option<Self> {
        let number = |text: &str| text.trim().parse::<f64>().ok().filter(|number| number.is_finite());
        let whole = |text: &str| text.trim().parse::<i128>().ok();
        let (from_text, rest) = item.split_once("..")?;
        let from = number(from_text)?;
        let range = if let Some((to_text, count)) = rest.split_once(':') {
            Self { from, to: number(to_text)?, count: number(count)?, whole_from: None }
        } else if let (Some(first), Some(last)) = (whole(from_text), whole(rest)) {
            let count = last.saturating_sub(first) as f64 + 1.0;
            Self { from, to: number(rest)?, count, whole_from: Some(first) }
        } else {
            let to = number(rest)?;
            let steps = ((to - from) * 1e9).round() / 1e9;
            Self { from, to, count: steps + 1.0, whole_from: None }
        };
        (range.count >= 1.0 && range.count.fract() == 0.0).then_some(range)
    }

    fn level(&self, index: u32) -> String {
        match self.whole_from {
            Some(from) => (from + i128::from(index)).to_string(),
            None => between(self.from, self.to, f64::from(index) / (self.count - 1.0).max(1.0)).to_string(),
        }
    }
}

/// Rounded to 14 digits of the greater end, so that it is the decimal that a person would write.
fn between(from: f64, to: f64, part: f64) -> f64 {
    let exact = from * (1.0 - part) + to * part;
    if part == 0.0 || part == 1.0 {
        return exact;
    }
    let decimals = (13.0 - from.abs().max(to.abs()).log10().floor()).clamp(0.0, 340.0) as usize;
    // Adding 0 turns -0 into 0.
    format!("{exact:.decimals$}").parse().map_or(exact, |level: f64| level + 0.0)
}

#[cfg(test)]
mod tests {
    use super::levels;

    #[test]
    fn lists_and_ranges_give_the_decimals_that_a_person_would_write() {
        assert_eq!(
            levels("1..3, [1, 2],0.1..0.7:4,-1..1:3,5..9:1").unwrap().join(" "),
            "1 2 3 [1, 2] 0.1 0.3 0.5 0.7 -1 0 1 5"
        );
        assert_eq!(
            levels("-0.3..0.1:5,1.1..3.1,9007199254740993..9007199254740994").unwrap().join(" "),
            "-0.3 -0.2 -0.1 0 0.1 1.1 2.1 3.1 9007199254740993 9007199254740994"
        );
        assert!(
            ["", "1,,2", "3..1", "0..0.5", "0..1:0", "a..b", "0..1e12"]
                .map(levels)
                .iter()
                .all(Result::is_err)
        );
    }
}
