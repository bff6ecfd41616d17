//! Coded events: BORIS's tabular and aggregated exports, and our own tables of events.

use indexmap::{IndexMap, IndexSet};
use reflexa_runtime::Error;
use reflexa_source::problem::Problems;
use reflexa_source::table::{Row, Sheet};

use super::{Bout, Matcher, Observed, Record, Source, warn_of_the_rest};

/// The headings of the column that says what was done.
pub const KEYS: [&str; 3] = ["behavior", "behaviour", "action"];
const LENGTHS: [&str; 5] =
    ["media_duration_(s)", "total_length", "total_duration", "media_total_length", "observation_duration"];

pub struct Event {
    pub observation: String,
    pub person: String,
    pub behaviour: String,
    pub bout: Bout,
    /// Of its observation, if the file says.
    pub length: Option<f64>,
}

/// From `01:02:03.5` or `02:03.5`.
pub fn clock_time(text: &str) -> Option<f64> {
    let parts: Vec<f64> =
        text.split(':').map(|part| part.replace(',', ".").parse().ok()).collect::<Option<_>>()?;
    (2..=3).contains(&parts.len()).then(|| parts.iter().fold(0.0, |seconds, part| seconds * 60.0 + part))
}

pub fn seconds(row: &Row, column: usize, problems: &mut Problems) -> Option<f64> {
    let time = clock_time(&row.text(column)).map_or_else(|| row.number(column), Ok);
    let is_sound = |time: f64| if time.is_finite() { Ok(time) } else { Err(Error::new("this is no time")) };
    row.check(column, time.and_then(is_sound), problems)
}

pub fn read(mut sheet: Sheet, problems: &mut Problems) -> Vec<Event> {
    let find = |names: &[&str]| names.iter().find_map(|name| sheet.column(name));
    let behaviour = find(&KEYS);
    let observation = find(&["observation_id"]);
    let person = find(&["subject", "member", "person", "participant"]);
    let start = find(&["start_(s)", "start_(seconds)", "start", "time"]);
    let stop = find(&["stop_(s)", "stop_(seconds)", "stop", "end"]);
    let status = find(&["status", "behavior_type"]);
    let length = find(&LENGTHS);
    let Some(start) = start else {
        sheet.place().error("the events have no column `Start (s)` or `Time`", problems);
        return Vec::new();
    };
    // Comments may have line breaks.
    let used = [behaviour, observation, person, Some(start), stop, status, length];
    let unused: Vec<usize> =
        sheet.headings().map(|(column, _)| column).filter(|&column| !used.contains(&Some(column))).collect();
    sheet.pass_over(&unused);

    let mut events: Vec<Event> = Vec::new();
    sheet.for_each_row(problems, |row, problems| {
        let text =
            |column: Option<usize>| column.map_or(String::new(), |column| row.text(column).into_owned());
        let Some(time) = seconds(row, start, problems) else { return };
        let stop = stop.filter(|&stop| !row.is_empty(stop) && row.text(stop) != "NA");
        let mut event = Event {
            observation: text(observation),
            person: Some(text(person)).filter(|name| name != "No focal subject").unwrap_or_default(),
            behaviour: text(behaviour),
            bout: [time, stop.and_then(|stop| seconds(row, stop, problems)).unwrap_or(time)],
            length: length
                .and_then(|column| row.number(column).ok())
                .filter(|length| *length > 0.0 && length.is_finite()),
        };
        let is_open = |other: &&mut Event| {
            other.bout[1].is_infinite()
                && (&other.observation, &other.person, &other.behaviour)
                    == (&event.observation, &event.person, &event.behaviour)
        };
        match text(status).to_uppercase().as_str() {
            "STOP" => match events.iter_mut().rev().find(is_open) {
                Some(started) => started.bout[1] = time,
                None => {
                    _ = row
                        .place(start)
                        .error(&format!("`{}` stops here, but has not started", event.behaviour), problems)
                }
            },
            _ if event.bout[1] < time => {
                _ = row.place(start).error("the event ends before it starts", problems)
            }
            status => {
                if status == "START" {
                    event.bout[1] = f64::INFINITY;
                }
                events.push(event);
            }
        }
    });
    events
}

/// A record for each person of each observation and each behaviour, even where it never happened.
pub fn records(
    events: Vec<Event>,
    matcher: &mut Matcher,
    length: Option<f64>,
    warnings: &mut Vec<String>,
) -> Vec<Record> {
    let mut ends = IndexMap::<&str, (Option<f64>, f64)>::new();
    let mut people = IndexSet::new();
    let mut bouts = IndexMap::<Source, IndexMap<(&str, &str), Vec<Bout>>>::new();
    for event in &events {
        let (stated, last) = ends.entry(&event.observation).or_default();
        *stated = stated.or(event.length);
        *last = event.bout.into_iter().filter(|time| time.is_finite()).fold(*last, f64::max);
        let who = (event.observation.as_str(), event.person.as_str());
        let source = matcher.find(&event.behaviour, true);
        // An event of nobody's, such as a slide's change, makes no person.
        if source.is_some() || !event.person.is_empty() {
            people.insert(who);
        }
        if let Some(source) = source {
            bouts.entry(source).or_default().entry(who).or_default().push(event.bout);
        }
    }
    if length.is_none() && !bouts.is_empty() && ends.values().any(|(stated, _)| stated.is_none()) {
        warnings.push(
            "the data does not say how long people were observed, so that ends with the last \
            event; --duration gives it"
                .to_owned(),
        );
    }
    let is_outside = |event: &&Event| !(0.0..=length.unwrap_or(f64::INFINITY)).contains(&event.bout[0]);
    warn_of_the_rest(events.iter().filter(is_outside).count(), warnings);
    if length.is_none()
        && ends.values().any(|(stated, last)| stated.is_some_and(|stated| stated + 1.0 < *last))
    {
        let cause = "the data has events after the length that it states";
        warnings
            .push(format!("{cause}; if its times have an offset, take that off, since a run starts at 0"));
    }
    let mut records = Vec::new();
    for (source, by_person) in &bouts {
        let is_state = matches!(source, Source::Column(_, false));
        let has_lengths = is_state && by_person.values().flatten().any(|[start, end]| end > start);
        for who in &people {
            let (stated, last) = ends[who.0];
            let end = length.or(stated.map(|stated| stated.max(last))).unwrap_or(last);
            let own =
                by_person.get(who).into_iter().flatten().filter(|[start, _]| (0.0..=end).contains(start));
            let mut bouts: Vec<Bout> = own.map(|&[start, stop]| [start, stop.min(end)]).collect();
            bouts.sort_by(|a, b| a[0].total_cmp(&b[0]));
            let observed = Observed::Bouts { bouts, has_lengths };
            records.push(Record { person: who.1.to_owned(), source: source.clone(), observed, end });
        }
    }
    records
}
