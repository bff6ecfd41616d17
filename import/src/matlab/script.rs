//! The plain assignments of a script.

use super::tokens::{Kind, Token, statements, tokens};
use super::{Binding, Matrix, Scope, evaluate_tokens, structure};

const OPENERS: [&str; 7] = ["if", "for", "parfor", "while", "switch", "try", "function"];
/// Commands that give no variable a value.
const HARMLESS: [&str; 10] =
    ["clc", "close", "format", "disp", "fprintf", "figure", "plot", "hold", "grid", "warning"];

/// Binds what the script assigns, but for the names that are `kept`. Gives the lines that were passed over.
/// Whatever those may have changed becomes unreadable, so that no stale value stays.
pub fn read(text: &str, scope: &mut Scope, kept: &[&str]) -> Vec<usize> {
    let mut reader = Reader { scope, kept, assigned: Vec::new() };
    let mut passed_over = Vec::new();
    let mut openers = Vec::new();
    for (index, statement) in statements(&tokens(text)).into_iter().enumerate() {
        let first = statement[0];
        if OPENERS.contains(&first.text) {
            openers.push(first.text);
        }
        let is_read = match statement.iter().position(|token| token.is(&["="])) {
            _ if first.text == "end" => {
                openers.pop();
                true
            }
            // A function's variables are its own. A file that starts with one is no script.
            _ if openers.first() == Some(&"function") => index > 0,
            Some(equals) => reader.assign(statement, equals, openers.is_empty()),
            None if first.text == "return" && openers.is_empty() => break,
            None if !openers.is_empty() => first.text != "return",
            None if ["clear", "clearvars"].contains(&first.text) => reader.clear(&statement[1..]),
            None => HARMLESS.contains(&first.text),
        };
        if !is_read {
            passed_over.push(first.line);
        }
    }
    passed_over.dedup();
    passed_over
}

struct Reader<'s, 'a> {
    scope: &'s mut Scope,
    kept: &'s [&'s str],
    assigned: Vec<&'a str>,
}

impl<'a> Reader<'_, 'a> {
    /// Gives whether it could be read.
    fn assign(&mut self, statement: &[Token<'a>], equals: usize, is_certain: bool) -> bool {
        let right = &statement[equals + 1..];
        let whole = |value: Result<Matrix, String>| vec![(String::new(), value)];
        let values = if is_certain && equals == 1 {
            structure::fields(right, self.scope).unwrap_or_else(|| whole(evaluate_tokens(right, self.scope)))
        } else {
            whole(Err("it is not a plain assignment".to_owned()))
        };
        let line = statement[0].line;
        for name in targets(&statement[..equals]) {
            self.scope.forget(name, self.kept);
            self.assigned.push(name);
            for (field, value) in &values {
                let path = format!("{name}{field}");
                let binding = match value {
                    _ if self.kept.contains(&path.as_str()) => continue,
                    Ok(matrix) => Binding::Formula(matrix.clone()),
                    Err(cause) => Binding::Unreadable(format!("is set in line {line}, but {cause}")),
                };
                self.scope.bind(&path, binding);
            }
        }
        values.iter().all(|(_, value)| value.is_ok())
    }

    /// To clear all leaves what other files gave, since the user has named those too.
    fn clear(&mut self, arguments: &[Token<'a>]) -> bool {
        let words = arguments.iter().filter(|token| !token.is(&["(", ",", ")"]));
        if words.clone().any(|word| word.kind == Kind::Symbol || word.text.contains(['*', '-'])) {
            return false;
        }
        let mut names: Vec<&str> = words.map(|word| word.text.trim_matches(['\'', '"'])).collect();
        if matches!(names[..], [] | ["all" | "variables"]) {
            names = std::mem::take(&mut self.assigned);
        }
        for name in names {
            self.scope.forget(name, self.kept);
        }
        true
    }
}

/// The names that are assigned in `a = `, `a(k) = `, `[a, b] = ` or `for a = `.
fn targets<'a>(left: &[Token<'a>]) -> impl Iterator<Item = &'a str> {
    let before_index = left.iter().take_while(|token| !token.is(&["(", "{"]));
    before_index.filter(|token| token.kind == Kind::Name).map(|token| token.text)
}
