//! A measure as it is written: `NAME=STATISTIC:SUBJECT@FROM..TO`, or a formula of other measures.

use reflexa_runtime::Error;
use reflexa_source::formula::{continues_name, starts_name};

#[derive(Clone, Copy, PartialEq)]
pub enum Statistic {
    Count,
    Rate,
    First,
    Interval,
    Mean,
    Sd,
    Min,
    Max,
    Range,
    Sum,
    Last,
}

impl Statistic {
    const ALL: [(Self, &str); 11] = [
        (Self::Mean, "mean"),
        (Self::Sd, "sd"),
        (Self::Min, "min"),
        (Self::Max, "max"),
        (Self::Range, "range"),
        (Self::Sum, "sum"),
        (Self::Last, "last"),
        (Self::Count, "count"),
        (Self::Rate, "rate"),
        (Self::First, "first"),
        (Self::Interval, "interval"),
    ];

    pub fn named(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|(_, known)| *known == word).map(|(statistic, _)| statistic)
    }

    pub fn word(self) -> &'static str {
        Self::ALL.into_iter().find(|(known, _)| *known == self).map_or("", |(_, word)| word)
    }

    /// Those that an action can have, or else those of a signal.
    pub fn words(of_action: bool) -> Vec<&'static str> {
        let all = Self::ALL.into_iter().filter(|(statistic, _)| statistic.is_of_events() || !of_action);
        all.map(|(_, word)| word).collect()
    }

    /// For a signal, an event is its turning true.
    pub fn is_of_events(self) -> bool {
        matches!(self, Self::Count | Self::Rate | Self::First | Self::Interval)
    }
}

/// The times from `from` up to, and without, `to`.
#[derive(Clone, Copy, PartialEq)]
pub struct Window {
    pub from: f64,
    pub to: f64,
}

impl Window {
    pub const WHOLE: Self = Self { from: 0.0, to: f64::INFINITY };

    fn parse(text: &str) -> Option<Self> {
        let end = |text: &str, open: f64| {
            if text.trim().is_empty() { Some(open) } else { text.trim().parse().ok() }
        };
        let (from, to) = text.split_once("..")?;
        Some(Self { from: end(from, 0.0)?, to: end(to, f64::INFINITY)? })
            .filter(|own| 0.0 <= own.from && own.from < own.to)
    }
}

#[derive(Clone)]
pub struct Request {
    /// The user's own, for its column.
    pub name: Option<String>,
    /// `None` for a formula of other measures.
    pub statistic: Option<Statistic>,
    /// An action, a pattern of signals, or a formula.
    pub subject: String,
    pub window: Window,
    /// The window as it was written, with its `@`.
    suffix: String,
}

pub fn no_measure(text: &str) -> Error {
    let help = "write count, rate, first or interval with an action, as in count:startle; \
                or one of those, or mean, sd, min, max, range, sum or last, with a signal";
    Error::new(format!("`{text}` is no measure")).with_help(help.to_owned())
}

impl Request {
    pub fn plain(statistic: Statistic, subject: &str) -> Self {
        let subject = subject.to_owned();
        Self { name: None, statistic: Some(statistic), subject, window: Window::WHOLE, suffix: String::new() }
    }

    pub fn parse(text: &str) -> Result<Self, Error> {
        let is_name = |name: &str| name.starts_with(starts_name) && name.chars().all(continues_name);
        let (name, rest) = match text.split_once('=') {
            Some((name, rest)) if is_name(name.trim()) && !rest.starts_with('=') => {
                (Some(name.trim().to_owned()), rest)
            }
            _ => (None, text),
        };
        let mut request = Self { name, statistic: None, ..Self::plain(Statistic::Mean, rest.trim()) };
        let Some((word, subject)) = rest.split_once(':') else { return Ok(request) };
        request.statistic = Some(Statistic::named(word.trim()).ok_or_else(|| no_measure(text))?);
        let (subject, suffix) = subject.split_at(subject.rfind('@').unwrap_or(subject.len()));
        if !suffix.is_empty() {
            let help = "write the seconds as in @10..20, @10.. or @..20".to_owned();
            let wrong = || Error::new(format!("`{suffix}` is no window of time")).with_help(help);
            request.window = Window::parse(&suffix[1..]).ok_or_else(wrong)?;
        }
        request.subject = subject.trim().to_owned();
        request.suffix = suffix.trim().to_owned();
        if request.subject.is_empty() { Err(no_measure(text)) } else { Ok(request) }
    }

    /// For one of the things that its subject stands for.
    pub fn column(&self, subject: &str) -> String {
        match (&self.name, self.statistic) {
            (Some(name), _) if subject == self.subject => name.clone(),
            (Some(name), _) => format!("{name}_{subject}"),
            (None, Some(statistic)) => format!("{}_{subject}{}", statistic.word(), self.suffix),
            (None, None) => subject.to_owned(),
        }
    }
}
