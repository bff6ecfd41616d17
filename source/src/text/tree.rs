//! TOML as a tree in which every key and value knows its place.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::problem::{Location, Problems};

#[derive(Clone, Debug)]
pub struct Node {
    pub location: Location,
    pub kind: NodeValue,
}

#[derive(Clone, Debug)]
pub enum NodeValue {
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
    pub location: Location,
    pub value: Node,
}

/// Parses a file. `None` if its syntax is too broken for further checks to mean anything.
pub fn parse(file: &Location, problems: &mut Problems) -> Option<Node> {
    let (table, errors) = DeTable::parse_recoverable(file.text());
    let is_sound = report(file, &errors, problems);
    is_sound.then(|| convert(file, Spanned::new(0..0, DeValue::Table(table.into_inner()))))
}

/// Parses a lone value, such as `[1, 2]`.
pub fn parse_value(value: &Location, problems: &mut Problems) -> Option<Node> {
    let (parsed, errors) = DeValue::parse_recoverable(value.text());
    report(value, &errors, problems);
    errors.is_empty().then(|| convert(value, parsed))
}

/// Notes the first error of each line, and says whether all were only missing quotes.
fn report(text: &Location, errors: &[toml::de::Error], problems: &mut Problems) -> bool {
    let is_unquoted = |error: &toml::de::Error| error.message().contains("must be quoted");
    let mut lines = std::collections::HashSet::new();
    for error in errors.iter().take(crate::limits::PROBLEMS) {
        let span = error.span().unwrap_or(0..0);
        let location = text.at(text.span.start + span.start..text.span.start + span.end);
        if !lines.insert(location.line()) {
            continue;
        }
        // A word that starts as `true`, `false`, `inf` or `nan` does is taken for that, misspelt.
        let is_word = location.text().starts_with(char::is_alphabetic)
            && ["invalid boolean", "invalid float"].iter().any(|start| error.message().starts_with(start));
        let help = if location.text().contains(['“', '”', '‘', '’']) {
            Some("use straight quotes (\"); a word processor has curled these".to_owned())
        } else if (is_word || is_unquoted(error))
            && ["true", "false"].iter().any(|truth| location.text().eq_ignore_ascii_case(truth))
        {
            Some("write it in small letters".to_owned())
        } else if is_word {
            Some(format!("if it is a name, put it in quotes: \"{}\"", location.text()))
        } else if is_unquoted(error) {
            Some(format!("put it in quotes: \"{}\"", location.text()))
        } else if error.message().contains("unquoted key") {
            Some("a name with accents, spaces or a slash needs quotes, as in \"größe\" = 1".to_owned())
        } else if error.message().contains("duplicate") {
            Some(format!("`{}` is already given above; remove or rename one of the two", location.text()))
        } else if location.text().contains(',') || text.source.text[location.span.start..].starts_with(',') {
            Some("decimals take a point (0.5), and lists take brackets ([1, 2])".to_owned())
        } else {
            None
        };
        problems.error(&location, format!("not valid TOML: {}", error.message())).help(help);
    }
    errors.iter().all(is_unquoted)
}

fn convert(text: &Location, value: Spanned<DeValue>) -> Node {
    let place =
        |span: std::ops::Range<usize>| text.at(text.span.start + span.start..text.span.start + span.end);
    let location = place(value.span());
    let kind = match value.into_inner() {
        DeValue::String(string) => NodeValue::Text(string.into_owned()),
        DeValue::Integer(digits) => i64::from_str_radix(digits.as_str(), digits.radix())
            .map_or(NodeValue::Unusable, NodeValue::Integer),
        DeValue::Float(digits) => digits.as_str().parse().map_or(NodeValue::Unusable, NodeValue::Float),
        DeValue::Boolean(truth) => NodeValue::Boolean(truth),
        DeValue::Datetime(_) => NodeValue::Unusable,
        DeValue::Array(items) => NodeValue::List(items.into_iter().map(|item| convert(text, item)).collect()),
        DeValue::Table(table) => {
            let entry = |(key, value): (Spanned<toml::de::DeString>, _)| Entry {
                location: place(key.span()),
                key: key.into_inner().into_owned(),
                value: convert(text, value),
            };
            let mut entries: Vec<Entry> = table.into_iter().map(entry).collect();
            entries.sort_by_key(|entry| entry.location.span.start);
            NodeValue::Table(entries)
        }
    };
    Node { location, kind }
}

/// In each of these, `what` names the value for an error.
impl Node {
    pub fn mismatch<T>(&self, what: &str, expected: &str, problems: &mut Problems) -> Option<T> {
        let found = match self.kind {
            NodeValue::Text(_) => "text",
            NodeValue::Integer(_) | NodeValue::Float(_) | NodeValue::Boolean(_) | NodeValue::Unusable => {
                self.location.text()
            }
            NodeValue::List(_) => "a list",
            NodeValue::Table(_) => "a table",
        };
        problems.error(&self.location, format!("{what} must be {expected}, not {found}"));
        None
    }

    pub fn text(&self, what: &str, problems: &mut Problems) -> Option<&str> {
        match &self.kind {
            NodeValue::Text(text) => Some(text),
            _ => self.mismatch(what, "text in quotes", problems),
        }
    }

    pub fn boolean(&self, what: &str, problems: &mut Problems) -> Option<bool> {
        match self.kind {
            NodeValue::Boolean(truth) => Some(truth),
            _ => self.mismatch(what, "true or false", problems),
        }
    }

    pub fn whole_number(&self, what: &str, least: u64, problems: &mut Problems) -> Option<u64> {
        match self.kind {
            NodeValue::Integer(number) if number >= least as i64 => Some(number as u64),
            NodeValue::Float(number) if number >= least as f64 && number.fract() == 0.0 => {
                Some(number as u64)
            }
            _ => self.mismatch(what, &format!("a whole number from {least}"), problems),
        }
    }

    /// One of some words.
    pub fn choice<'w>(&self, what: &str, words: &[&'w str], problems: &mut Problems) -> Option<&'w str> {
        let typed = self.text(what, problems)?;
        let word = words.iter().copied().find(|word| *word == typed);
        if word.is_none() {
            problems.error(&self.location, format!("{what} cannot be `{typed}`")).suggest(typed, words);
        }
        word
    }

    /// The items of a list, or the value itself as the only one.
    pub fn items(&self) -> &[Node] {
        if let NodeValue::List(items) = &self.kind { items } else { std::slice::from_ref(self) }
    }

    /// The texts in [`items`](Self::items), each with its place.
    pub fn texts(&self, what: &str, problems: &mut Problems) -> Vec<(&str, &Location)> {
        self.items().iter().filter_map(|item| Some((item.text(what, problems)?, &item.location))).collect()
    }

    pub fn is_table(&self) -> bool {
        matches!(self.kind, NodeValue::Table(_))
    }

    pub fn entries(&self, what: &str, problems: &mut Problems) -> &[Entry] {
        match &self.kind {
            NodeValue::Table(entries) => entries,
            _ => self.mismatch(what, "a table", problems).unwrap_or_default(),
        }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        let NodeValue::Table(entries) = &self.kind else { return None };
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
                .error(&entry.location, format!("{what} takes no key `{}`", entry.key))
                .suggest(&entry.key, valid);
        }
        valid.map(|key| self.get(key))
    }
}
