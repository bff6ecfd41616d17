//! A trace: a column of times, and one for each signal that was observed.

use indexmap::IndexMap;
use reflexa_runtime::Error;
use reflexa_source::document::names::whole_name;
use reflexa_source::problem::Problems;
use reflexa_source::table::{Row, Sheet};

use super::coded::clock_time;
use super::{Matcher, Observed, Record, warn_of_the_rest};

/// How other programs mark a gap.
const MISSING: [&str; 7] = ["na", "nan", "n/a", "#n/a", "null", "none", "-"];

fn number(row: &Row, column: usize, problems: &mut Problems) -> Option<f64> {
    if row.is_empty(column) || MISSING.contains(&row.text(column).to_lowercase().as_str()) {
        return None;
    }
    let is_finite = |number: f64| {
        if number.is_finite() { Ok(number) } else { Err(Error::new("the number is infinite")) }
    };
    row.check(column, row.number(column).and_then(is_finite), problems)
}

pub fn read(
    sheet: &Sheet,
    matcher: &mut Matcher,
    length: Option<f64>,
    problems: &mut Problems,
    warnings: &mut Vec<String>,
) -> Vec<Record> {
    let time_column = sheet.column("time").unwrap_or(0);
    let person_column =
        ["member", "person", "subject", "participant"].into_iter().find_map(|name| sheet.column(name));
    let mut columns = Vec::new();
    for (column, heading) in
        sheet.headings().filter(|&(column, _)| column != time_column && Some(column) != person_column)
    {
        let base = whole_name(heading);
        let is_output = matcher.model.outputs().any(|output| output.name() == base);
        if matcher.model.input(heading).is_ok() && !is_output {
            warnings.push(format!("the data's column `{heading}` is an input, which only --inputs plays"));
        } else {
            columns.extend(matcher.find(heading, false).map(|source| (column, source)));
        }
    }

    let mut samples = IndexMap::<(String, usize), Vec<[f64; 2]>>::new();
    let mut outside = 0;
    sheet.for_each_row(problems, |row, problems| {
        let person = person_column.map_or(String::new(), |column| row.text(column).into_owned());
        let time = clock_time(&row.text(time_column)).or_else(|| number(row, time_column, problems));
        for (index, (column, _)) in columns.iter().enumerate() {
            match (time, number(row, *column, problems)) {
                (_, None) => {}
                (None, _) => _ = row.place(time_column).error("the row has no time", problems),
                (Some(time), _) if time < 0.0 || length.is_some_and(|length| time > length) => outside += 1,
                (Some(time), Some(value)) => {
                    samples.entry((person.clone(), index)).or_default().push([time, value])
                }
            }
        }
    });
    warn_of_the_rest(outside, warnings);
    let record = |((person, index), mut samples): ((String, usize), Vec<[f64; 2]>)| {
        samples.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let end = samples[samples.len() - 1][0];
        let (times, values) = samples.into_iter().map(|[time, value]| (time, value)).unzip();
        Record { person, source: columns[index].1.clone(), observed: Observed::Samples(times, values), end }
    };
    samples.into_iter().map(record).collect()
}
