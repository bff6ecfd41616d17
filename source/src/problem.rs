//! What is wrong with the user's input: where, why, and what to try.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::limits;

/// A named text: a file, or a flag's value.
#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
}

/// A part of a source.
#[derive(Clone, Debug)]
pub struct Location {
    pub source: Arc<Source>,
    pub span: Range<usize>,
}

impl Location {
    /// The whole of a new source.
    pub fn whole(name: impl Into<String>, text: impl Into<String>) -> Self {
        let source = Source { name: name.into(), text: text.into() };
        Self { span: 0..source.text.len(), source: Arc::new(source) }
    }

    /// Another part of the same source.
    pub fn at(&self, span: Range<usize>) -> Self {
        let text = &self.source.text;
        let start = text.floor_char_boundary(span.start);
        Self { source: self.source.clone(), span: start..text.ceil_char_boundary(span.end).max(start) }
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.span.clone()]
    }

    /// The span of the line on which it starts, without the line's end.
    fn line_span(&self) -> Range<usize> {
        let (before, after) = self.source.text.split_at(self.span.start);
        before.rfind('\n').map_or(0, |end| end + 1)
            ..before.len() + after.find(['\r', '\n']).unwrap_or(after.len())
    }

    pub fn line(&self) -> usize {
        1 + self.source.text.as_bytes()[..self.span.start].iter().filter(|&&byte| byte == b'\n').count()
    }
}

/// One error or warning.
#[derive(Clone, Debug)]
pub struct Problem {
    is_error: bool,
    message: String,
    help: Option<String>,
    location: Option<Location>,
}

impl Problem {
    /// False for a warning, which stops nothing.
    pub fn is_error(&self) -> bool {
        self.is_error
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What to try.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// The file that it is in.
    pub fn file(&self) -> Option<&str> {
        self.location.as_ref().map(|location| location.source.name.as_str())
    }

    /// Its line, from 1.
    pub fn line(&self) -> Option<usize> {
        self.location.as_ref().map(Location::line)
    }

    /// The bytes that it points at, in the file's text as UTF-8.
    pub fn span(&self) -> Option<Range<usize>> {
        self.location.as_ref().map(|location| location.span.clone())
    }

    /// The message over the line that it concerns; with `colour`, for a terminal.
    pub fn render(&self, colour: bool) -> String {
        let level = if self.is_error { Level::ERROR } else { Level::WARNING };
        let mut group = Group::with_title(level.primary_title(shorten(&self.message)));
        if let Some(location) = &self.location {
            let line = location.line_span();
            let marked = location.span.start - line.start..location.span.end.min(line.end) - line.start;
            let snippet = Snippet::source(&location.source.text[line])
                .line_start(location.line())
                .path(&location.source.name);
            group = group.element(snippet.annotation(AnnotationKind::Primary.span(marked)));
        }
        if let Some(help) = &self.help {
            group = group.element(Level::HELP.message(shorten(help)));
        }
        let text = if colour { Renderer::styled() } else { Renderer::plain() }.render(&[group]);
        // With no line to show, the gutter would be a stray bar.
        let mut lines: Vec<&str> = text.lines().collect();
        if self.location.is_none() && self.help.is_some() && lines.len() == 3 {
            lines.remove(1);
        }
        lines.join("\n")
    }
}

/// Messages quote the user's text, which may be a whole file long or hold a terminal's control codes.
fn shorten(text: &str) -> String {
    const LONGEST: usize = 600;
    let shown =
        text.chars().take(LONGEST).map(|c| if c.is_control() { char::REPLACEMENT_CHARACTER } else { c });
    shown.chain(text.chars().nth(LONGEST).map(|_| '…')).collect()
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

/// Every problem that kept something from being done.
#[derive(Clone)]
pub struct Error(Vec<Problem>);

impl Error {
    /// An error with this message, and no place.
    pub fn new(message: impl Into<String>) -> Self {
        Self(vec![Problem { is_error: true, message: message.into(), help: None, location: None }])
    }

    /// Says what to try about its first problem.
    #[must_use]
    pub fn with_help(mut self, help: impl Into<Option<String>>) -> Self {
        self.0[0].help = help.into();
        self
    }

    /// Adds to the help, unless that has a likely guess already.
    pub(crate) fn with_last_resort(mut self, advice: &str) -> Self {
        match &mut self.0[0].help {
            Some(help) if help.starts_with("did you mean") => {}
            Some(help) => *help += &format!("; {advice}"),
            none => *none = Some(advice.to_owned()),
        }
        self
    }

    /// The problems, in the order of their files and lines. At least one is an error.
    pub fn problems(&self) -> &[Problem] {
        &self.0
    }

    /// The first few errors, a line each.
    pub fn sentence(&self) -> String {
        let line = |problem: &Problem| {
            let file = problem.file().map(|file| file.rsplit(['/', '\\']).next().unwrap_or(file));
            let place = file.zip(problem.line()).map(|(file, line)| format!("{file}, line {line}: "));
            let help = problem.help().map(|help| format!(" ({help})"));
            format!("{}{}{}", place.unwrap_or_default(), problem.message(), help.unwrap_or_default())
        };
        self.0.iter().filter(|problem| problem.is_error()).take(8).map(line).collect::<Vec<_>>().join("\n")
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n\n"))
    }
}

/// As `Display`, since this is what `unwrap` and a `main` that returns an error print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Error {}

/// Collects problems, so that the user gets them all at once.
#[derive(Default)]
pub struct Problems {
    found: Vec<Problem>,
    errors: usize,
}

/// A problem that can still be given help. Empty if it was a repeat, or one too many.
pub struct Draft<'a>(Option<&'a mut Problem>);

impl Draft<'_> {
    pub fn help(self, help: impl Into<Option<String>>) {
        if let Some(problem) = self.0 {
            problem.help = help.into();
        }
    }

    pub fn suggest<S: AsRef<str>>(self, typed: &str, valid: impl IntoIterator<Item = S>) {
        if let Some(problem) = self.0 {
            problem.help = crate::suggest::suggestion(typed, valid);
        }
    }
}

impl Problems {
    fn add(&mut self, is_error: bool, location: Option<&Location>, message: String) -> Draft<'_> {
        // A subsystem that is used twice meets each of its problems twice.
        let place = |location: Option<&Location>| {
            location.map(|location| (Arc::as_ptr(&location.source), location.span.start))
        };
        let same_kind = || self.found.iter().filter(|known| known.is_error == is_error);
        let is_dropped = same_kind().count() >= limits::PROBLEMS
            || same_kind()
                .any(|known| place(known.location.as_ref()) == place(location) && known.message == message);
        self.errors += usize::from(is_error);
        if is_dropped {
            return Draft(None);
        }
        self.found.push(Problem { is_error, message, help: None, location: location.cloned() });
        Draft(self.found.last_mut())
    }

    pub fn error<'s>(
        &mut self,
        location: impl Into<Option<&'s Location>>,
        message: impl Into<String>,
    ) -> Draft<'_> {
        self.add(true, location.into(), message.into())
    }

    pub fn warning<'s>(
        &mut self,
        location: impl Into<Option<&'s Location>>,
        message: impl Into<String>,
    ) -> Draft<'_> {
        self.add(false, location.into(), message.into())
    }

    /// The value, or `None` after noting the error. It is placed at `location` unless it has a place.
    pub fn check<'s, T>(
        &mut self,
        location: impl Into<Option<&'s Location>>,
        result: Result<T, Error>,
    ) -> Option<T> {
        let location = location.into();
        let note = |error: Error| {
            for problem in error.0 {
                self.add(problem.is_error, problem.location.as_ref().or(location), problem.message)
                    .help(problem.help);
            }
        };
        result.map_err(note).ok()
    }

    /// How many errors were met, repeats included.
    pub fn errors(&self) -> usize {
        self.errors
    }

    pub fn is_full(&self) -> bool {
        self.errors >= limits::PROBLEMS && self.found.len() >= limits::PROBLEMS
    }

    pub fn into_error(mut self) -> Error {
        let mut files: Vec<Option<String>> = Vec::new();
        self.found.sort_by_cached_key(|problem| {
            let file = problem.file().map(str::to_owned);
            let file_order = files.iter().position(|known| *known == file).unwrap_or_else(|| {
                files.push(file);
                files.len() - 1
            });
            (file_order, problem.location.as_ref().map(|location| location.span.start))
        });
        if self.is_full() {
            let message = format!("only the first {} problems are shown", limits::PROBLEMS);
            self.found.push(Problem { is_error: false, message, help: None, location: None });
        }
        Error(self.found)
    }

    /// The warnings, unless there is an error too.
    pub fn finish(self) -> Result<Vec<Problem>, Error> {
        if self.errors == 0 { Ok(self.into_error().0) } else { Err(self.into_error()) }
    }
}
