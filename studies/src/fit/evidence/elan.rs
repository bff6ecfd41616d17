//! ELAN's tab-delimited export: a row for each annotation, or a column for each tier.

use indexmap::{IndexMap, IndexSet};
use reflexa_runtime::Error;
use reflexa_source::problem::Problems;
use reflexa_source::table::{Contents, Sheet, loosely};

use super::Matcher;
use super::coded::{Event, clock_time, seconds};

pub const BEGINS: [&str; 3] = ["begin_time_-_ss.msec", "begin_time_-_hh:mm:ss.ms", "begin_time_-_msec"];

struct Annotation {
    /// In an export of several.
    file: String,
    tier: String,
    participant: String,
    value: String,
    bout: [f64; 2],
}

/// The behaviour is an annotation's value, or else its tier. Without participants, the tiers are the people
/// if they are members, or if several have the same behaviour.
fn events(annotations: Vec<Annotation>, matcher: &Matcher) -> Vec<Event> {
    let mut known = IndexMap::new();
    let mut is_known =
        |name: &String| *known.entry(name.clone()).or_insert_with(|| matcher.peek(name, true).is_some());
    let by_tier: Vec<bool> = annotations
        .iter()
        .map(|each| each.value.is_empty() || !is_known(&each.value) && is_known(&each.tier))
        .collect();
    let pairs: IndexSet<_> = annotations
        .iter()
        .filter(|each| is_known(&each.value))
        .map(|each| (&each.value, &each.tier))
        .collect();
    let behaviours: IndexSet<_> = pairs.iter().map(|(value, _)| value).collect();
    let tiers_are_people = behaviours.len() < pairs.len()
        || pairs.iter().any(|(_, tier)| matcher.model.member_index(tier).is_some());

    let event = |(each, is_by_tier): (Annotation, bool)| {
        let is_person = each.participant.is_empty() && tiers_are_people && !is_by_tier;
        let person = if is_person { each.tier.clone() } else { each.participant };
        let behaviour = if is_by_tier { each.tier } else { each.value };
        Event { observation: each.file, person, behaviour, bout: each.bout, length: None }
    };
    annotations.into_iter().zip(by_tier).map(event).collect()
}

pub fn read_sheet(sheet: Sheet, matcher: &Matcher, problems: &mut Problems) -> Vec<Event> {
    let time_column = |what: &str| {
        let formats = [("ss.msec", 1.0), ("hh:mm:ss.ms", 1.0), ("msec", 1e3)];
        formats
            .into_iter()
            .find_map(|(format, parts)| Some((sheet.column(&format!("{what}_-_{format}"))?, parts)))
    };
    let [begin, end, duration] = ["begin_time", "end_time", "duration"].map(time_column);
    let [tier, participant, file] = ["tier", "participant", "file"].map(|name| sheet.column(name));
    let is_annotation = |heading: &str| {
        let heading = loosely(heading);
        !heading.contains("_-_")
            && !["tier", "participant", "file", "file_path", "annotator"].contains(&heading.as_str())
    };
    let columns: Vec<(usize, &str)> =
        sheet.headings().filter(|(_, heading)| is_annotation(heading)).collect();
    let mut annotations = Vec::new();
    sheet.for_each_row(problems, |row, problems| {
        let mut time = |column: Option<(usize, f64)>| Some(seconds(row, column?.0, problems)? / column?.1);
        let Some(start) = time(begin) else { return };
        let stop = time(end).or_else(|| Some(start + time(duration)?)).unwrap_or(start);
        let text = |column: Option<usize>| column.map(|column| row.text(column).into_owned());
        for &(column, heading) in
            columns.iter().filter(|(column, _)| tier.is_some() || !row.is_empty(*column))
        {
            annotations.push(Annotation {
                file: text(file).unwrap_or_default(),
                tier: text(tier).unwrap_or(heading.to_owned()),
                participant: text(participant).unwrap_or_default(),
                value: row.text(column).into_owned(),
                bout: [start, stop.max(start)],
            });
            if tier.is_some() {
                break;
            }
        }
    });
    events(annotations, matcher)
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Clock,
    Seconds,
    Milliseconds,
}

fn time(cell: &str) -> Option<(Format, f64)> {
    match clock_time(cell) {
        Some(time) => Some((Format::Clock, time)),
        None if cell.bytes().all(|byte| byte.is_ascii_digit()) => {
            Some((Format::Milliseconds, cell.parse::<f64>().ok()? / 1e3))
        }
        None => Some((
            Format::Seconds,
            cell.replace(',', ".").parse().ok().filter(|time: &f64| time.is_finite())?,
        )),
    }
}

/// Where things are in a row with no headings above it. It has a tier, perhaps a participant, the begin and
/// the end or the duration, each in the same formats, and the value.
struct Layout {
    begin: usize,
    second: Option<usize>,
    value: usize,
}

impl Layout {
    fn of(row: &csv::StringRecord) -> Option<Self> {
        // A participant may be a number, so a time in another format comes first.
        let is_time = |column: &usize| row.get(*column).and_then(time).is_some();
        let is_plain_number = |column: usize| {
            row.get(column).and_then(time).is_some_and(|(format, _)| format == Format::Milliseconds)
        };
        let begin = if is_time(&2) && is_plain_number(1) && !is_plain_number(2) {
            2
        } else {
            (1..3).find(is_time)?
        };
        let formats: Vec<Format> =
            row.iter().take(row.len() - 1).skip(begin).map_while(time).map(|(format, _)| format).collect();
        let period = (1..formats.len()).find(|&later| formats[later] == formats[0]);
        Some(Self { begin, second: period.map(|period| begin + period), value: begin + formats.len().max(1) })
    }
}

/// Hours, minutes, seconds and frames.
fn is_timecode(cell: &str) -> bool {
    cell.split(':').count() == 4 && cell.split(':').all(|part| part.parse::<u32>().is_ok())
}

/// ELAN's usual export has no headings. `None` if the text does not look like one.
pub fn read_bare(file: &str, contents: &Contents, matcher: &Matcher) -> Option<Result<Vec<Event>, Error>> {
    let Contents::Csv(text) = contents else { return None };
    let delimiter = if text.contains('\t') { b'\t' } else { b',' };
    let reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes());
    let is_annotation =
        |row: &csv::StringRecord| row.iter().any(|cell| !cell.is_empty()) && !row[0].starts_with('#');
    let rows: Vec<csv::StringRecord> = reader.into_records().flatten().filter(is_annotation).collect();
    if let Some(timecode) = rows.first()?.iter().find(|cell| is_timecode(cell)) {
        let error = Error::new(format!("{file} has times in frames, such as {timecode}, but not their rate"));
        return Some(Err(error.with_help("export them as seconds, milliseconds or hh:mm:ss.ms".to_owned())));
    }
    let layout = Layout::of(rows.first().filter(|row| row.len() > 2 && time(&row[0]).is_none())?)?;
    let mut annotations = Vec::new();
    for row in &rows {
        let at = |column| row.get(column).and_then(time).map(|(_, time)| time);
        let (Some(begin), Some(second)) = (at(layout.begin), at(layout.second.unwrap_or(layout.begin)))
        else {
            let line = row.position().map_or(0, csv::Position::line);
            return Some(Err(Error::new(format!(
                "{file}, line {line}: the annotation's times are not where the first one's are"
            ))));
        };
        let participant = if layout.begin == 2 { row[1].to_owned() } else { String::new() };
        let value = row.get(layout.value).unwrap_or_default().to_owned();
        let file = row.iter().skip(layout.value + 1).filter(|cell| cell.ends_with(".eaf")).collect();
        annotations.push(Annotation {
            file,
            tier: row[0].to_owned(),
            participant,
            value,
            bout: [begin, second],
        });
    }
    if annotations.iter().any(|each| each.bout[1] < each.bout[0]) {
        // The second time is the duration.
        for each in &mut annotations {
            each.bout[1] += each.bout[0];
        }
    }
    Some(Ok(events(annotations, matcher)))
}
