//! What is written on a chart's states and transitions.

use crate::matlab::tokens::{Kind, Token, split, statements, tokens};
use crate::part::Outcome;

#[derive(Clone)]
pub struct Assignment<'a> {
    pub variable: &'a str,
    /// For `x += 1` and the like: the operator that joins the old value with the expression.
    pub operator: Option<char>,
    pub expression: Vec<Token<'a>>,
}

#[derive(Default)]
pub struct StateLabel<'a> {
    pub name: &'a str,
    pub entry: Vec<Assignment<'a>>,
    pub during: Vec<Assignment<'a>>,
    pub exit: Vec<Assignment<'a>>,
}

#[derive(Clone, Default)]
pub struct TransitionLabel<'a> {
    /// The count and the unit of `after(3, sec)`.
    pub after: Option<(Vec<Token<'a>>, &'a str)>,
    /// All must hold.
    pub conditions: Vec<Vec<Token<'a>>>,
    /// Done before its source is left, and after.
    pub condition_actions: Vec<Assignment<'a>>,
    pub actions: Vec<Assignment<'a>>,
}

pub fn spelt(tokens: &[Token]) -> String {
    let words =
        tokens.iter().map(|token| format!("{}{}", if token.follows_space { " " } else { "" }, token.text));
    crate::model::one_line(&words.collect::<String>())
}

fn assignment<'a>(statement: &[Token<'a>]) -> Outcome<Assignment<'a>> {
    match statement {
        [name, symbol, rest @ ..] if name.kind == Kind::Name && symbol.is(&["=", "+=", "-=", "*=", "/="]) => {
            let operator = symbol.text.chars().next().filter(|&first| first != '=');
            Ok(Assignment { variable: name.text, operator, expression: rest.to_vec() })
        }
        [name, symbol] if name.kind == Kind::Name && symbol.is(&["++", "--"]) => Ok(Assignment {
            variable: name.text,
            operator: symbol.text.chars().next(),
            expression: tokens("1"),
        }),
        _ => Err(format!("the action `{}` is not a plain assignment", spelt(statement))),
    }
}

fn assignments<'a>(tokens: &[Token<'a>]) -> Outcome<Vec<Assignment<'a>>> {
    statements(tokens).into_iter().map(assignment).collect()
}

/// In C, `%%` takes a remainder, which would be lost here as a comment.
fn checked_tokens(label: &str) -> Outcome<Vec<Token<'_>>> {
    if label.lines().any(|line| line.contains("%%") && !line.trim_start().starts_with(['%', '/'])) {
        return Err("the operator `%%` has no counterpart".to_owned());
    }
    Ok(tokens(label))
}

impl<'a> StateLabel<'a> {
    /// Actions with no heading count on entry and during the state, but after a `/` only on entry.
    pub fn read(label: &'a str) -> Outcome<Self> {
        const HEADINGS: [[&str; 2]; 3] = [["entry", "en"], ["during", "du"], ["exit", "ex"]];
        let all = checked_tokens(label)?;
        let Some((name, mut rest)) = all.split_first() else { return Ok(Self::default()) };
        let mut applies = [true, true, false];
        if rest.first().is_some_and(|token| token.is(&["/"])) {
            rest = &rest[1..];
            applies[1] = false;
        }
        let mut lists = [Vec::new(), Vec::new(), Vec::new()];
        let mut listed = [false; 3];
        for mut statement in statements(rest) {
            // The commas of `en, du:` have parted it.
            while let Some(heading) = HEADINGS.iter().position(|words| words.contains(&statement[0].text))
                && statement.get(1).is_none_or(|next| next.is(&[":"]))
            {
                listed[heading] = true;
                if statement.len() > 1 {
                    applies = std::mem::take(&mut listed);
                }
                statement = &statement[statement.len().min(2)..];
                if statement.is_empty() {
                    break;
                }
            }
            for (list, _) in
                lists.iter_mut().zip(applies).filter(|(_, applies)| *applies && !statement.is_empty())
            {
                list.push(assignment(statement)?);
            }
        }
        let [entry, during, exit] = lists;
        Ok(Self { name: name.text, entry, during, exit })
    }
}

/// Takes what stands in a pair of brackets at the start.
fn take_bracketed<'t, 'a>(tokens: &mut &'t [Token<'a>], opening: &str) -> Option<&'t [Token<'a>]> {
    let start = tokens.iter().position(|token| !token.is(&["\n"])).filter(|&at| tokens[at].is(&[opening]))?;
    let mut depth = 0;
    let length = tokens[start..].iter().position(|token| {
        depth += token.nesting();
        depth == 0
    })?;
    let inside = &tokens[start + 1..start + length];
    *tokens = &tokens[start + length + 1..];
    Some(inside)
}

impl<'a> TransitionLabel<'a> {
    /// It has the form `event[condition]{actions}/actions`, of which each part may be left out.
    pub fn read(label: &'a str) -> Outcome<Self> {
        let all = checked_tokens(if label.trim() == "?" { "" } else { label.trim() })?;
        let mut rest = &all[..];
        let mut label = Self::default();
        label.take_after(&mut rest);
        if let Some(condition) = take_bracketed(&mut rest, "[") {
            let condition: Vec<Token> =
                condition.iter().copied().filter(|token| !token.is(&["\n"])).collect();
            let has_or = split(&condition, &["||", "|"]).len() > 1;
            for clause in if has_or { vec![&condition[..]] } else { split(&condition, &["&&"]) } {
                let mut after = clause;
                if has_or || !label.take_after(&mut after) || !after.is_empty() {
                    label.conditions.push(clause.to_vec());
                }
            }
        }
        label.condition_actions = assignments(take_bracketed(&mut rest, "{").unwrap_or_default())?;
        match rest.iter().position(|token| !token.is(&["\n", ";"])) {
            Some(at) if rest[at].is(&["/"]) => {
                rest = &rest[at + 1..];
                label.actions = assignments(take_bracketed(&mut rest, "{").unwrap_or_default())?;
                label.actions.extend(assignments(rest)?);
            }
            Some(_) => return Err(format!("the event `{}` has no counterpart", spelt(rest))),
            None => {}
        }
        Ok(label)
    }

    fn take_after(&mut self, tokens: &mut &[Token<'a>]) -> bool {
        let Some((first, mut rest)) = tokens.split_first() else { return false };
        if first.text == "after"
            && self.after.is_none()
            && let Some(arguments) = take_bracketed(&mut rest, "(")
            && let [count, [unit]] = split(arguments, &[","])[..]
        {
            self.after = Some((count.to_vec(), unit.text));
            *tokens = rest;
            return true;
        }
        false
    }

    /// One transition for this and the next, which meet at a junction.
    pub fn followed_by(&self, next: &Self) -> Outcome<Self> {
        let has_acted = !self.condition_actions.is_empty();
        let may_fail = !next.conditions.is_empty() || next.after.is_some();
        if has_acted && may_fail || self.after.is_some() && next.after.is_some() {
            return Err("a flow chart of junctions has no counterpart".to_owned());
        }
        Ok(Self {
            after: self.after.clone().or(next.after.clone()),
            conditions: [&self.conditions[..], &next.conditions].concat(),
            condition_actions: [&self.condition_actions[..], &next.condition_actions].concat(),
            actions: [&self.actions[..], &next.actions].concat(),
        })
    }
}
