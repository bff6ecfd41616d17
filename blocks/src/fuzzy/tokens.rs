//! A file as words and signs, and a cursor over them.

use std::ops::Range;

/// What is wrong with a file, and where.
#[derive(Debug, Default, PartialEq)]
pub struct Mistake {
    pub span: Range<usize>,
    pub cause: String,
    /// What could stand there.
    pub choices: Vec<String>,
}

impl Mistake {
    pub(super) fn at(span: Range<usize>, cause: impl Into<String>) -> Self {
        Self { span, cause: cause.into(), choices: Vec::new() }
    }

    pub(super) fn among<S: ToString>(self, choices: impl IntoIterator<Item = S>) -> Self {
        Self { choices: choices.into_iter().take(1000).map(|choice| choice.to_string()).collect(), ..self }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
    pub starts_line: bool,
}

impl Token<'_> {
    pub fn span(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// Keywords may have any letter case.
    pub fn is(&self, keyword: &str) -> bool {
        self.text.eq_ignore_ascii_case(keyword)
    }

    pub fn is_word(&self) -> bool {
        self.text.starts_with(is_in_word) && self.text != ".."
    }
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '.')
}

fn word_length(rest: &str) -> usize {
    let is_number = rest.starts_with(|c: char| c.is_ascii_digit() || c == '.');
    let goes_on = |&(at, c): &(usize, char)| match c {
        '+' | '-' => is_number && rest[..at].ends_with(['e', 'E']),
        _ => is_in_word(c) && !rest[at..].starts_with(".."),
    };
    rest.char_indices().find(|pair| !goes_on(pair)).map_or(rest.len(), |(at, _)| at)
}

pub fn split(text: &str) -> Result<Vec<Token<'_>>, Mistake> {
    let mut tokens = Vec::new();
    let mut start = 0;
    let mut starts_line = true;
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let closer = [("/*", "*/"), ("(*", "*)")].into_iter().find(|(opener, _)| rest.starts_with(opener));
        if first.is_whitespace() || first == '\u{feff}' {
            starts_line |= matches!(first, '\n' | '\r');
            start += first.len_utf8();
        } else if rest.starts_with("//") || first == '#' || (first == '%' && starts_line) {
            start += rest.find(['\n', '\r']).unwrap_or(rest.len());
        } else if let Some((_, closer)) = closer {
            let unclosed = || Mistake::at(start..start + 2, format!("this comment has no `{closer}`"));
            start += rest[2..].find(closer).ok_or_else(unclosed)? + 4;
        } else {
            let is_pair = rest.starts_with(":=") || rest.starts_with("..");
            let length = if is_pair { 2 } else { word_length(rest).max(first.len_utf8()) };
            tokens.push(Token { text: &rest[..length], start, starts_line });
            start += length;
            starts_line = false;
        }
    }
    Ok(tokens)
}

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub ahead: &'a [Token<'a>],
    /// Stands for all that is past the end.
    end: Token<'a>,
}

impl<'a> Cursor<'a> {
    /// `end` is where the text after the tokens starts.
    pub fn new(ahead: &'a [Token<'a>], end: usize) -> Self {
        Self { ahead, end: Token { text: "", start: end, starts_line: true } }
    }

    pub fn peek(&self, skipped: usize) -> Token<'a> {
        self.ahead.get(skipped).copied().unwrap_or(self.end)
    }

    pub fn next(&mut self) -> Token<'a> {
        self.ahead.split_off_first().copied().unwrap_or(self.end)
    }

    pub fn take(&mut self, keyword: &str) -> bool {
        let is_there = self.peek(0).is(keyword);
        if is_there {
            self.next();
        }
        is_there
    }

    pub fn expected(&self, what: &str) -> Mistake {
        match self.peek(0) {
            found if found.text.is_empty() => Mistake::at(found.span(), format!("{what} is missing")),
            found => Mistake::at(found.span(), format!("expected {what}, found `{}`", found.text)),
        }
    }

    pub fn require(&mut self, keyword: &str) -> Result<(), Mistake> {
        if self.take(keyword) { Ok(()) } else { Err(self.expected(&format!("`{keyword}`"))) }
    }

    /// People write `:`, `:=` and `=` for one another.
    pub fn assignment(&mut self) -> Result<(), Mistake> {
        if self.take(":") || self.take("=") { Ok(()) } else { self.require(":=") }
    }

    pub fn word(&mut self, what: &str) -> Result<Token<'a>, Mistake> {
        if self.peek(0).is_word() { Ok(self.next()) } else { Err(self.expected(what)) }
    }

    pub fn number(&mut self) -> Result<f64, Mistake> {
        let mut after = *self;
        let sign = if after.take("-") { -1.0 } else { 1.0 };
        after.take("+");
        let number: f64 = after.peek(0).text.parse().map_err(|_| after.expected("a number"))?;
        after.next();
        *self = after;
        Ok(sign * number)
    }

    /// What a word stands for in a table whose keys are names between spaces.
    pub fn choice<T: Copy>(&mut self, what: &str, table: &[(&str, T)]) -> Result<T, Mistake> {
        let word = self.word(what)?;
        let found = table.iter().find(|(names, _)| names.split(' ').any(|name| word.is(name)));
        found.map(|&(_, meaning)| meaning).ok_or_else(|| {
            Mistake::at(word.span(), format!("`{}` is not {what}", word.text))
                .among(table.iter().filter_map(|(names, _)| names.split(' ').next()))
        })
    }

    /// Splits off one statement. It ends at a `;`, or before a line that `starts_another`.
    pub fn statement(&mut self, starts_another: impl Fn(Self) -> bool) -> Option<Self> {
        while self.take(";") {}
        self.ahead.first()?;
        let is_over = |&length: &usize| {
            let rest = Self { ahead: &self.ahead[length..], ..*self };
            rest.peek(0).is(";") || rest.peek(0).starts_line && starts_another(rest)
        };
        let length = (1..self.ahead.len()).find(is_over).unwrap_or(self.ahead.len());
        let tokens = self.ahead.split_off(..length)?;
        Some(Self::new(tokens, tokens[length - 1].span().end))
    }

    pub fn finish(&self) -> Result<(), Mistake> {
        if self.ahead.is_empty() { Ok(()) } else { Err(self.expected("`;`")) }
    }
}
