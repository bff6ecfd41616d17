//! The plain assignments of a script.

use super::tokens::{Kind, Token, statements, tokens};
use super::{Binding, Scope, evaluate_tokens};

const OPENERS: [&str; 7] = ["if", "for", "parfor", "while", "switch", "try", "function"];
/// Commands that give no variable a value.
const HARMLESS: [&str; 12] = [
    "clc",
    "clear",
    "clearvars",
    "close",
    "format",
    "disp",
    "fprintf",
    "figure",
    "plot",
    "hold",
    "grid",
    "warning",
];

/// Binds what the script assigns, but for the names that are `kept`. Gives the lines that were passed over.
/// Whatever those may have changed becomes unreadable, so that no stale value stays.
pub fn read(text: &str, scope: &mut Scope, kept: &[&str]) -> Vec<usize> {
    let mut passed_over = Vec::new();
    let mut depth = 0usize;
    for statement in statements(&tokens(text)) {
        let first = statement[0];
        if OPENERS.contains(&first.text) {
            depth += 1;
        } else if first.text == "end" {
            depth = depth.saturating_sub(1);
        }
        let Some(equals) = statement.iter().position(|token| token.is(&["="])) else {
            if depth == 0 && first.text != "end" && !HARMLESS.contains(&first.text) {
                passed_over.push(first.line);
            }
            continue;
        };
        let value = if depth == 0 && equals == 1 {
            evaluate_tokens(&statement[2..], scope)
        } else {
            Err("it is not a plain assignment".to_owned())
        };
        if value.is_err() {
            passed_over.push(first.line);
        }
        for name in targets(&statement[..equals]).filter(|name| !kept.contains(name)) {
            let binding = match &value {
                Ok(matrix) => Binding::Formula(matrix.clone()),
                Err(cause) => Binding::Unreadable(format!("is set in line {}, but {cause}", first.line)),
            };
            scope.bind(name, binding);
        }
    }
    passed_over.dedup();
    passed_over
}

/// The names that are assigned in `a = `, `a(k) = `, `[a, b] = ` or `for a = `.
fn targets<'a>(left: &[Token<'a>]) -> impl Iterator<Item = &'a str> {
    let before_index = left.iter().take_while(|token| !token.is(&["(", "{"]));
    before_index.filter(|token| token.kind == Kind::Name).map(|token| token.text)
}
