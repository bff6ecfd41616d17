//! Where in a table a problem is.

use crate::Error;
use crate::problem::{Draft, Location, Problems};

pub enum Place {
    /// In a file's text, whose line can be shown.
    InText(Location),
    /// In a table that has no text, told in words such as "cast.parquet, row 3, column `seat`".
    Described(String),
}

impl Place {
    pub fn error<'p>(&self, message: &str, problems: &'p mut Problems) -> Draft<'p> {
        match self {
            Self::InText(location) => problems.error(location, message),
            Self::Described(place) => problems.error(None, format!("{place}: {message}")),
        }
    }

    pub fn warning<'p>(&self, message: &str, problems: &'p mut Problems) -> Draft<'p> {
        match self {
            Self::InText(location) => problems.warning(location, message),
            Self::Described(place) => problems.warning(None, format!("{place}: {message}")),
        }
    }

    /// Notes here an error that has no place of its own.
    pub(super) fn note(&self, error: &Error, problems: &mut Problems) {
        for problem in error.problems() {
            self.error(problem.message(), problems).help(problem.help().map(str::to_owned));
        }
    }

    pub(super) fn locate(&self, error: &Error) -> Error {
        let mut problems = Problems::default();
        self.note(error, &mut problems);
        problems.into_error()
    }
}
