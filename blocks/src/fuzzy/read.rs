//! Finds a file's function blocks and their sections, and reads one block.

use std::collections::HashMap;

use super::tokens::{self, Cursor, Mistake, Token};
use super::{Dialect, MOST_MISTAKES, Options, RuleBase};

/// In the order in which they are read, each with the word that ends it.
const SECTIONS: [(&str, &str); 5] = [
    ("VAR_INPUT", "END_VAR"),
    ("VAR_OUTPUT", "END_VAR"),
    ("FUZZIFY", "END_FUZZIFY"),
    ("DEFUZZIFY", "END_DEFUZZIFY"),
    ("RULEBLOCK", "END_RULEBLOCK"),
];

struct FunctionBlock<'a> {
    name: &'a str,
    /// Each with its place in `SECTIONS`.
    sections: Vec<(usize, Cursor<'a>)>,
}

pub(super) struct Reader<'a> {
    pub text: &'a str,
    pub base: RuleBase,
    pub variables: HashMap<&'a str, usize>,
    /// By variable and name.
    pub terms: HashMap<(usize, &'a str), usize>,
    pub mistakes: Vec<Mistake>,
}

/// Fails where not even the sections can be told apart.
pub fn read(text: &str, options: Options) -> Result<(RuleBase, Vec<Mistake>), Vec<Mistake>> {
    let tokens = tokens::split(text).map_err(|mistake| vec![mistake])?;
    let mut block = choose(text, &tokens, options.block).map_err(|mistake| vec![mistake])?;
    let dialect = options.dialect.unwrap_or_else(|| Dialect::infer(text, &tokens));
    let base = RuleBase::empty(block.name, dialect, options);
    let mut reader =
        Reader { text, base, variables: HashMap::new(), terms: HashMap::new(), mistakes: Vec::new() };
    block.sections.sort_by_key(|(kind, _)| *kind);
    for (kind, section) in block.sections {
        match SECTIONS[kind].0 {
            "VAR_INPUT" => reader.declarations(section, true),
            "VAR_OUTPUT" => reader.declarations(section, false),
            "RULEBLOCK" => reader.rule_block(section),
            opener => reader.description(section, opener == "FUZZIFY"),
        }
    }
    if reader.mistakes.is_empty() {
        reader.check_outputs();
    }
    Ok((reader.base, reader.mistakes))
}

impl Reader<'_> {
    pub fn note<T>(&mut self, result: Result<T, Mistake>) -> Option<T> {
        result.map_err(|mistake| self.mistakes.push(mistake)).ok()
    }

    pub fn has_room(&self) -> bool {
        self.mistakes.len() < MOST_MISTAKES
    }
}

fn choose<'a>(text: &'a str, tokens: &'a [Token<'a>], name: &str) -> Result<FunctionBlock<'a>, Mistake> {
    let mut cursor = Cursor::new(tokens, text.trim_end().len());
    let mut blocks = Vec::new();
    while blocks.is_empty() || !cursor.ahead.is_empty() {
        blocks.push(function_block(text, &mut cursor)?);
    }
    match blocks.iter().position(|block| name.is_empty() || block.name == name) {
        Some(index) => Ok(blocks.swap_remove(index)),
        None => Err(Mistake::at(tokens[0].span(), format!("the file has no function block `{name}`"))
            .among(blocks.iter().map(|block| block.name))),
    }
}

fn is_border(token: &Token) -> bool {
    let words = SECTIONS.iter().flat_map(|&(opener, closer)| [opener, closer]);
    words.chain(["FUNCTION_BLOCK", "END_FUNCTION_BLOCK"]).any(|word| token.is(word))
}

fn function_block<'a>(text: &'a str, cursor: &mut Cursor<'a>) -> Result<FunctionBlock<'a>, Mistake> {
    let mut name = cursor.peek(0).span().end..cursor.peek(0).span().end;
    cursor.require("FUNCTION_BLOCK")?;
    while !cursor.peek(0).starts_line && !is_border(&cursor.peek(0)) {
        name.end = cursor.next().span().end;
    }
    let mut sections = Vec::new();
    while !cursor.take("END_FUNCTION_BLOCK") {
        let opener = cursor.peek(0);
        let Some(kind) = SECTIONS.iter().position(|(word, _)| opener.is(word)) else {
            if cursor.take(";") {
                continue;
            }
            let words = SECTIONS.iter().map(|(opener, _)| *opener).chain(["END_FUNCTION_BLOCK"]);
            return Err(cursor.expected("a section or `END_FUNCTION_BLOCK`").among(words));
        };
        cursor.next();
        let length = cursor.ahead.iter().position(is_border).unwrap_or(cursor.ahead.len());
        let tokens = cursor.ahead.split_off(..length).unwrap_or_default();
        sections.push((kind, Cursor::new(tokens, cursor.peek(0).start)));
        let closer = SECTIONS[kind].1;
        if !cursor.take(closer) {
            return Err(Mistake::at(opener.span(), format!("this `{}` has no `{closer}`", opener.text)));
        }
    }
    Ok(FunctionBlock { name: text[name].trim(), sections })
}
