//! The words and symbols of MATLAB, and of the dialect of C in Fcn blocks and charts.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Number,
    /// With its fields, as in `motor.mass`.
    Name,
    Quoted,
    Symbol,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// Within brackets, a space can part two elements.
    pub follows_space: bool,
    pub line: usize,
}

impl Token<'_> {
    pub fn is(&self, symbols: &[&str]) -> bool {
        self.kind == Kind::Symbol && symbols.contains(&self.text)
    }

    /// How it changes the depth of brackets.
    pub fn nesting(&self) -> isize {
        isize::from(self.is(&["(", "[", "{"])) - isize::from(self.is(&[")", "]", "}"]))
    }
}

const PAIRS: [&str; 17] =
    [".*", "./", ".^", ".'", "<=", ">=", "==", "~=", "!=", "&&", "||", "++", "--", "+=", "-=", "*=", "/="];

/// A line's end is a symbol. So is any letter that has no meaning, for the parser to refuse.
pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::<Token>::new();
    let mut rest = text;
    let mut line = 1;
    let mut follows_space = false;
    while !rest.is_empty() {
        let mut length = blank_length(rest);
        if length > 0 {
            follows_space = true;
        } else {
            let is_operand = |last: &Token| last.kind != Kind::Symbol || last.is(&[")", "]", "}", "'", ".'"]);
            let kind;
            (kind, length) = token_length(rest, !follows_space && tokens.last().is_some_and(is_operand));
            tokens.push(Token { kind, text: &rest[..length], follows_space, line });
            follows_space = false;
        }
        line += rest[..length].matches('\n').count();
        rest = &rest[length..];
    }
    tokens
}

/// Of the space, the comment or the `...` that a text starts with.
fn blank_length(text: &str) -> usize {
    let line = || text.find('\n').unwrap_or(text.len());
    let up_to = |end: &str| text.find(end).map_or(text.len(), |at| at + end.len());
    if text.starts_with("%{") && text[..line()].trim() == "%{" {
        block_comment_length(text)
    } else if text.starts_with("/*") {
        up_to("*/")
    } else if text.starts_with('%') || text.starts_with("//") {
        line()
    } else if text.starts_with("...") {
        up_to("\n")
    } else {
        text.find(|letter: char| letter == '\n' || !letter.is_whitespace()).unwrap_or(text.len())
    }
}

/// Such comments nest, and each of their marks has a line to itself.
fn block_comment_length(text: &str) -> usize {
    let mut depth = 0;
    let mut length = 0;
    for line in text.split_inclusive('\n') {
        depth += isize::from(line.trim() == "%{") - isize::from(line.trim() == "%}");
        if depth == 0 {
            return length + line.trim_end().len();
        }
        length += line.len();
    }
    length
}

fn token_length(text: &str, may_transpose: bool) -> (Kind, usize) {
    let bytes = text.as_bytes();
    let is_at = |at: usize, test: fn(&u8) -> bool| bytes.get(at).is_some_and(test);
    if is_at(0, u8::is_ascii_alphabetic) || bytes[0] == b'_' {
        let goes_on = |at: &usize| {
            is_at(*at, |byte| byte.is_ascii_alphanumeric() || *byte == b'_')
                || is_at(*at, |byte| *byte == b'.') && is_at(at + 1, u8::is_ascii_alphabetic)
        };
        (Kind::Name, (0..).take_while(goes_on).count())
    } else if is_at(0, u8::is_ascii_digit) || bytes[0] == b'.' && is_at(1, u8::is_ascii_digit) {
        let goes_on = |&at: &usize| match bytes.get(at) {
            Some(b'.') => !is_at(at + 1, |next| b"*/^'.".contains(next)),
            Some(b'+' | b'-') => is_at(at - 1, |before| b"eE".contains(before)),
            other => other.is_some_and(u8::is_ascii_alphanumeric),
        };
        (Kind::Number, (0..).take_while(goes_on).count())
    } else if bytes[0] == b'"' || bytes[0] == b'\'' && !may_transpose {
        (Kind::Quoted, quoted_length(bytes))
    } else if PAIRS.iter().any(|pair| text.starts_with(pair)) {
        (Kind::Symbol, 2)
    } else {
        (Kind::Symbol, text.ceil_char_boundary(1))
    }
}

/// Two quotes in a row stand for one.
fn quoted_length(bytes: &[u8]) -> usize {
    let mut at = 1;
    while at < bytes.len() && bytes[at] != b'\n' {
        if bytes[at] != bytes[0] {
            at += 1;
        } else if bytes.get(at + 1) == Some(&bytes[0]) {
            at += 2;
        } else {
            return at + 1;
        }
    }
    at
}

/// The runs of tokens between some symbols, which part nothing within brackets. Empty runs are left out.
pub fn split<'t, 'a>(tokens: &'t [Token<'a>], separators: &[&str]) -> Vec<&'t [Token<'a>]> {
    let mut depth = 0;
    let runs = tokens.split(|token| {
        depth = (depth + token.nesting()).max(0);
        depth == 0 && token.is(separators)
    });
    runs.filter(|run| !run.is_empty()).collect()
}

pub fn statements<'t, 'a>(tokens: &'t [Token<'a>]) -> Vec<&'t [Token<'a>]> {
    split(tokens, &[";", ",", "\n"])
}
