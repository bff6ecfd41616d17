//! A `.fis` file as sections of lines, and the values in those.

use std::collections::HashMap;
use std::ops::Range;

use crate::fuzzy::Mistake;

/// Some of the file's text, without spaces around it.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub text: &'a str,
    start: usize,
}

pub struct Section<'a> {
    pub heading: Piece<'a>,
    pub lines: Vec<Piece<'a>>,
    values: HashMap<String, Piece<'a>>,
}

/// Those that are neither empty nor comments.
pub fn lines(text: &str) -> impl Iterator<Item = Piece<'_>> {
    let all = Piece { text, start: 0 }.split(&['\n', '\r']);
    all.filter(|line| !line.text.starts_with(['%', '#']))
}

/// By their headings in small letters, such as `[input1]`.
pub fn sections<'a>(text: &'a str, mistakes: &mut Vec<Mistake>) -> HashMap<String, Section<'a>> {
    let lines: Vec<Piece> = lines(text).collect();
    let mut sections = HashMap::new();
    for run in lines.chunk_by(|_, next| !next.text.starts_with('[')) {
        let pairs = run.iter().filter_map(|line| line.split_once("="));
        let values = pairs.map(|[key, value]| (key.text.to_lowercase(), value)).collect();
        let section = Section { heading: run[0], lines: run[1..].to_vec(), values };
        if sections.insert(run[0].text.to_lowercase(), section).is_some() && mistakes.is_empty() {
            mistakes.push(run[0].mistake("the file has this section twice"));
        }
    }
    sections
}

impl<'a> Section<'a> {
    pub fn get(&self, key: &str) -> Result<Piece<'a>, Mistake> {
        let value = self.values.get(&key.to_lowercase()).copied();
        value.ok_or_else(|| self.heading.mistake(format!("{} has no `{key}`", self.heading.text)))
    }
}

impl<'a> Piece<'a> {
    pub fn span(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn mistake(self, cause: impl Into<String>) -> Mistake {
        Mistake::at(self.span(), cause)
    }

    fn part(self, range: Range<usize>) -> Self {
        let text = &self.text[range.clone()];
        Self { text: text.trim(), start: self.start + range.end - text.trim_start().len() }
    }

    pub fn split_once(self, separator: &str) -> Option<[Self; 2]> {
        self.text.find(separator).map(|at| self.around(at, separator))
    }

    pub fn rsplit_once(self, separator: &str) -> Option<[Self; 2]> {
        self.text.rfind(separator).map(|at| self.around(at, separator))
    }

    fn around(self, at: usize, separator: &str) -> [Self; 2] {
        [self.part(0..at), self.part(at + separator.len()..self.text.len())]
    }

    /// The parts that are not empty.
    pub fn split(self, separators: &'static [char]) -> impl Iterator<Item = Self> {
        let mut start = 0;
        let parts = self.text.split(separators).map(move |text| {
            let part = self.part(start..start + text.len());
            start += text.len() + 1;
            part
        });
        parts.filter(|part| !part.text.is_empty())
    }

    /// Without its quotes.
    pub fn unquoted(self) -> Self {
        match self.text.as_bytes() {
            [b'\'', .., b'\''] => self.part(1..self.text.len() - 1),
            _ => self,
        }
    }

    pub fn number(self) -> Result<f64, Mistake> {
        let number = self.text.parse().ok().filter(|number: &f64| !number.is_nan());
        number.ok_or_else(|| self.mistake(format!("`{}` is not a number", self.text)))
    }

    /// As in `[0 0.5 1]`.
    pub fn numbers(self) -> Result<Vec<f64>, Mistake> {
        self.split(&['[', ']', ' ', '\t', ',', ';']).map(Self::number).collect()
    }

    pub fn count(self) -> Result<usize, Mistake> {
        self.text.parse().map_err(|_| self.mistake(format!("`{}` is not a whole number", self.text)))
    }

    /// What one of some words stands for.
    pub fn choice<T: Copy>(self, noun: &str, words: &[(&str, T)]) -> Result<T, Mistake> {
        let word = self.unquoted();
        let found = words.iter().find(|(known, _)| known.eq_ignore_ascii_case(word.text));
        found.map(|&(_, meaning)| meaning).ok_or_else(|| {
            let known = words.iter().map(|(known, _)| known);
            word.mistake(format!("there is no {noun} `{}`", word.text)).among(known)
        })
    }
}
