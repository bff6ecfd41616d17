//! TOML as a tree in which every key and value knows its place.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::problem::{Problems, Spot};

#[derive(Clone, Debug)]
pub struct Node {
    pub spot: Spot,
    pub kind: Kind,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Text(String),
    Integer(i64),
    Float(f64),
    Boolean(bool),
    List(Vec<Node>),
    Table(Vec<Entry>),
    /// A date, or a number too large to hold.
    Unusable,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: String,
    pub spot: Spot,
    pub value: Node,
}

/// Parses a file. `None` if its syntax is too broken for further checks to mean anything.
pub fn parse(file: &Spot, problems: &mut Problems) -> Option<Node> {
    let (table, errors) = DeTable::parse_recoverable(file.text());
    let is_sound = report(file, &errors, problems);
    is_sound.then(|| convert(file, Spanned::new(0..0, DeValue::Table(table.into_inner()))))
}

/// Parses a lone value, such as `[1, 2]`.
pub fn parse_value(value: &Spot, problems: &mut Problems) -> Option<Node> {
    let (parsed, errors) = DeValue::parse_recoverable(value.text());
    report(value, &errors, problems);
    errors.is_empty().then(|| convert(value, parsed))
}

/// Notes the first error of each line, and says whether all were only missing quotes.
fn report(text: &Spot, errors: &[toml::de::Error], problems: &mut Problems) -> bool {
    let is_unquoted = |error: &toml::de::Error| error.message().contains("must be quoted");
    let mut lines = std::collections::HashSet::new();
    for error in errors.iter().take(crate::limits::PROBLEMS) {
        let span = error.span().unwrap_or(0..0);
        let spot = text.at(text.span.start + span.start..text.span.start + span.end);
        if !lines.insert(spot.line()) {
            continue;
        }
        let help = if spot.text().contains(['“', '”', '‘', '’']) {
            Some("use straight quotes (\"); a word processor has curled these".to_owned())
        } else if is_unquoted(error) {
            Some(format!("put it in quotes: \"{}\"", spot.text()))
        } else if error.message().contains("unquoted key") {
            Some("a name with accents, spaces or a slash needs quotes, as in \"größe\" = 1".to_owned())
        } else if error.message().contains("duplicate") {
            Some(format!("`{}` is already given above; remove or rename one of the two", spot.text()))
        } else if spot.text().contains(',') || text.source.text[spot.span.start..].starts_with(',') {
            Some("decimals take a point (0.5), and lists take brackets ([1, 2])".to_owned())
        } else {
            None
        };
        problems.error(&spot, format!("not valid TOML: {}", error.message())).help(help);
    }
    errors.iter().all(is_unquoted)
}

fn convert(text: &Spot, value: Spanned<DeValue>) -> Node {
    let place =
        |span: std::ops::Range<usize>| text.at(text.span.start + span.start..text.span.start + span.end);
    let spot = place(value.span());
    let kind = match value.into_inner() {
        DeValue::String(string) => Kind::Text(string.into_owned()),
        DeValue::Integer(digits) => {
            i64::from_str_radix(digits.as_str(), digits.radix()).map_or(Kind::Unusable, Kind::Integer)
        }
        DeValue::Float(digits) => digits.as_str().parse().map_or(Kind::Unusable, Kind::Float),
        DeValue::Boolean(truth) => Kind::Boolean(truth),
        DeValue::Datetime(_) => Kind::Unusable,
        DeValue::Array(items) => Kind::List(items.into_iter().map(|item| convert(text, item)).collect()),
        DeValue::Table(table) => {
            let entry = |(key, value): (Spanned<toml::de::DeString>, _)| Entry {
                spot: place(key.span()),
                key: key.into_inner().into_owned(),
                value: convert(text, value),
            };
            let mut entries: Vec<Entry> = table.into_iter().map(entry).collect();
            entries.sort_by_key(|entry| entry.spot.span.start);
            Kind::Table(entries)
        }
    };
    Node { spot, kind }
}

/// In each of these, `what` names the value for an error.
impl Node {
    pub fn mismatch<T>(&self, what: &str, expected: &str, problems: &mut Problems) -> Option<T> {
        let found = match self.kind {
            Kind::Text(_) => "text",
            Kind::Integer(_) | Kind::Float(_) | Kind::Boolean(_) | Kind::Unusable => self.spot.text(),
            Kind::List(_) => "a list",
            Kind::Table(_) => "a table",
        };
        problems.error(&self.spot, format!("{what} must be {expected}, not {found}"));
        None
    }

    pub fn text(&self, what: &str, problems: &mut Problems) -> Option<&str> {
        match &self.kind {
            Kind::Text(text) => Some(text),
            _ => self.mismatch(what, "text in quotes", problems),
        }
    }

    pub fn boolean(&self, what: &str, problems: &mut Problems) -> Option<bool> {
        match self.kind {
            Kind::Boolean(truth) => Some(truth),
            _ => self.mismatch(what, "true or false", problems),
        }
    }

    pub fn whole_number(&self, what: &str, least: u64, problems: &mut Problems) -> Option<u64> {
        match self.kind {
            Kind::Integer(number) if number >= least as i64 => Some(number as u64),
            Kind::Float(number) if number >= least as f64 && number.fract() == 0.0 => Some(number as u64),
            _ => self.mismatch(what, &format!("a whole number from {least}"), problems),
        }
    }

    /// One of some words.
    pub fn choice<'w>(&self, what: &str, words: &[&'w str], problems: &mut Problems) -> Option<&'w str> {
        let typed = self.text(what, problems)?;
        let word = words.iter().copied().find(|word| *word == typed);
        if word.is_none() {
            problems.error(&self.spot, format!("{what} cannot be `{typed}`")).suggest(typed, words);
        }
        word
    }

    /// The items of a list, or the value itself as the only one.
    pub fn items(&self) -> &[Node] {
        if let Kind::List(items) = &self.kind { items } else { std::slice::from_ref(self) }
    }

    /// The texts in [`items`](Self::items), each with its place.
    pub fn texts(&self, what: &str, problems: &mut Problems) -> Vec<(&str, &Spot)> {
        self.items().iter().filter_map(|item| Some((item.text(what, problems)?, &item.spot))).collect()
    }

    pub fn is_table(&self) -> bool {
        matches!(self.kind, Kind::Table(_))
    }

    pub fn entries(&self, what: &str, problems: &mut Problems) -> &[Entry] {
        match &self.kind {
            Kind::Table(entries) => entries,
            _ => self.mismatch(what, "a table", problems).unwrap_or_default(),
        }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        let Kind::Table(entries) = &self.kind else { return None };
        entries.iter().find(|entry| entry.key == key).map(|entry| &entry.value)
    }

    /// The value of each of a table's valid keys. Any other key is an error.
    pub fn keys<const N: usize>(
        &self,
        what: &str,
        valid: [&str; N],
        problems: &mut Problems,
    ) -> [Option<&Node>; N] {
        for entry in self.entries(what, problems).iter().filter(|entry| !valid.contains(&entry.key.as_str()))
        {
            problems
                .error(&entry.spot, format!("{what} takes no key `{}`", entry.key))
                .suggest(&entry.key, valid);
        }
        valid.map(|key| self.get(key))
    }
}
