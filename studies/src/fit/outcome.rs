//! What a fit has found, in the params' own units.

use std::path::Path;

use reflexa_runtime::blocks::math::ln;
use reflexa_runtime::export::{Cell, ColumnType, Labels, TableWriter, WriteError};

use super::descent::Findings;
use super::intervals::Interval;
use super::judgement::Judgement;
use super::scale::{self, Scale};
use crate::free::Free;
use crate::number_cell;
use crate::numbers::{Z_95, mean, square, variance};

/// The names of the sets for everyone, and for a new audience like the people.
pub const FITTED: &str = "fitted";
pub const SPREAD: &str = "fitted_spread";

pub struct Estimate {
    pub param: String,
    pub value: f64,
    /// The ends of its 95% interval. They are NaN if the fit was stopped before it had them.
    pub low: f64,
    pub high: f64,
    pub doubt: Option<&'static str>,
}

/// The fit for everyone, or for one person.
pub struct Group {
    /// Empty for everyone.
    pub person: String,
    pub estimates: Vec<Estimate>,
    pub judgement: Judgement,
    /// The seeds that each candidate was run with.
    pub repeats: u64,
}

pub struct Fitted {
    /// That for everyone is first.
    pub groups: Vec<Group>,
    /// For each param, a draw as in TOML. It is empty unless several people were fitted.
    pub spread: Vec<(String, String)>,
    /// False if it was stopped.
    pub is_whole: bool,
}

fn doubt(share: f64, interval: Interval) -> Option<&'static str> {
    let [low, high] = interval.ends;
    let near = (0.05 * (high - low)).max(1e-6);
    if interval.is_entangled {
        Some("cannot be pinned down by the data, since other free params make up for it")
    } else if high - low > 0.5 {
        Some("cannot be pinned down by the data")
    } else if share < near {
        Some("ends on its lower limit, so the best value may lie below it")
    } else if share > 1.0 - near {
        Some("ends on its upper limit, so the best value may lie above it")
    } else {
        None
    }
}

/// Seven digits are more than any fit can vouch for.
fn rounded(free: &Free, share: f64) -> f64 {
    let value = scale::value(free, share);
    let digits = 6 + (value.abs() / (free.high - free.low)).max(1.0).log10().ceil() as usize;
    format!("{value:.digits$e}").parse().unwrap_or(value).clamp(free.low, free.high)
}

impl Group {
    pub(super) fn new(person: &str, free: &[Free], mut findings: Findings) -> Self {
        let best = findings.best.unwrap_or_default();
        let estimate = |(index, (free, &share)): (usize, (&Free, &f64))| {
            let interval = findings.intervals.get(index);
            let [low, high] =
                interval.map_or([f64::NAN; 2], |interval| interval.ends.map(|end| rounded(free, end)));
            let doubt = interval.and_then(|&interval| doubt(share, interval));
            Estimate { param: free.name.clone(), value: rounded(free, share), low, high, doubt }
        };
        let estimates = free.iter().zip(&best).enumerate().map(estimate).collect();
        if !findings.has_settled && !findings.intervals.is_empty() {
            findings
                .judgement
                .warnings
                .push("the search was still moving when it had to end; narrow the ranges".to_owned());
        }
        Self {
            person: person.to_owned(),
            estimates,
            judgement: findings.judgement,
            repeats: findings.repeats,
        }
    }

    /// The name of its set, which is one word.
    pub fn set(&self) -> String {
        let person = self.person.replace(|letter: char| letter.is_whitespace() || letter == ',', "_");
        match person.as_str() {
            "" => FITTED.to_owned(),
            "spread" => format!("{SPREAD}_"),
            _ => format!("{FITTED}_{person}"),
        }
    }
}

/// Estimates differ by their errors too, so those are taken off.
fn spread(free: &Free, estimates: &[&Estimate]) -> String {
    let is_skewed = Scale::of(free) != Scale::Even && estimates.iter().all(|estimate| estimate.low > 0.0);
    let on_scale = |value: f64| if is_skewed { ln(value) } else { value };
    let values = estimates.iter().map(|estimate| on_scale(estimate.value));
    let errors = estimates
        .iter()
        .map(|estimate| square((on_scale(estimate.high) - on_scale(estimate.low)) / (2.0 * Z_95)));
    let sd = (variance(values.clone()) - mean(errors)).max(0.0).sqrt();
    format!(
        "{{ {} = [{:?}, {:?}] }}",
        if is_skewed { "lognormal" } else { "normal" },
        mean(values) as f32,
        sd as f32
    )
}

impl Fitted {
    pub(super) fn new(free: &[Free], groups: Vec<Group>, is_whole: bool) -> Self {
        let of_param = |(index, free): (usize, &Free)| {
            let estimates: Vec<&Estimate> = groups[1..].iter().map(|group| &group.estimates[index]).collect();
            (free.name.clone(), spread(free, &estimates))
        };
        let spread = if is_whole && groups.len() > 2 {
            free.iter().enumerate().map(of_param).collect()
        } else {
            Vec::new()
        };
        Self { groups, spread, is_whole }
    }

    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if !self.is_whole {
            warnings.push("the fit was stopped, so these are only the best values so far".to_owned());
        }
        for group in &self.groups {
            let whose =
                if group.person.is_empty() { String::new() } else { format!("for `{}`, ", group.person) };
            let doubts = group
                .estimates
                .iter()
                .filter_map(|estimate| Some(format!("`{}` {}", estimate.param, estimate.doubt?)));
            warnings.extend(
                doubts
                    .chain(group.judgement.warnings.iter().cloned())
                    .map(|warning| format!("{whose}{warning}")),
            );
        }
        warnings
    }

    pub fn table_of_estimates(path: &Path, labels: &Labels) -> Result<TableWriter, WriteError> {
        let mut columns = vec![("person", ColumnType::Text), ("param", ColumnType::Text)];
        columns.extend(["value", "low", "high"].map(|name| (name, ColumnType::Number)));
        columns.push(("warning", ColumnType::Text));
        TableWriter::create(path, &columns, labels)
    }

    pub fn write_estimates(&self, mut writer: TableWriter) -> Result<(), WriteError> {
        for group in &self.groups {
            for Estimate { param, value, low, high, doubt } in &group.estimates {
                let [value, low, high] = [*value, *low, *high].map(number_cell);
                writer.row(&[
                    Cell::Text(&group.person),
                    Cell::Text(param),
                    value,
                    low,
                    high,
                    Cell::Text(doubt.unwrap_or("")),
                ])?;
            }
        }
        writer.finish()
    }

    /// A target has no held-out error, and a record has no target.
    pub fn table_of_errors(path: &Path, labels: &Labels) -> Result<TableWriter, WriteError> {
        let mut columns = vec![("person", ColumnType::Text), ("name", ColumnType::Text)];
        columns.extend(
            ["fitted", "held_out", "without_model", "target", "reached"]
                .map(|name| (name, ColumnType::Number)),
        );
        TableWriter::create(path, &columns, labels)
    }

    pub fn write_errors(&self, mut writer: TableWriter) -> Result<(), WriteError> {
        for Group { person, judgement, .. } in &self.groups {
            let none = f64::NAN;
            let errors = judgement
                .errors
                .iter()
                .map(|own| (&own.name, [own.fitted, own.held_out, own.without_model, none, none]));
            let targets =
                judgement.targets.iter().map(|own| (&own.measure, [none, none, none, own.target, own.value]));
            for (name, numbers) in errors.chain(targets) {
                writer.row(
                    &[&[Cell::Text(person), Cell::Text(name)][..], &numbers.map(number_cell)].concat(),
                )?;
            }
        }
        writer.finish()
    }
}
