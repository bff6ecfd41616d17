//! Simulink's edges and levels, which trigger subsystems and reset states.

use super::{Outcome, Part};
use crate::draft::Draft;
use crate::model::Block;
use crate::signal::Shape;
use crate::term::Term;

#[derive(Clone)]
pub struct Trigger {
    /// True in a step in which it acts.
    pub fires: Term,
    /// True while a state must stay as it was reset.
    pub holds: Term,
}

/// An edge is a change of sign, and none comes in the first step unless a sign is given to `start` from.
/// Passing through 0 in one step is one edge.
fn edges(part: &mut Part, signal: &Term, start: Option<f64>, directions: &[(&str, &str)]) -> Term {
    let sign = if signal.is_flag { signal.clone() } else { part.add_formula("sign", &signal.apply("sign")) };
    let before = part.previous("sign_before", &sign, &start.map_or(sign.clone(), Term::from).into());
    let mut edges = Vec::new();
    for &(name, symbol) in directions {
        let mut edge = sign.compare(symbol, &before);
        if !signal.is_flag {
            let has_just = part.previous(name, &edge, &Term::from(0.0).into()).flag();
            edge = edge.and(&before.not().and(&has_just).not());
        }
        edges.push(edge);
    }
    part.add_formula("edge", &Term::any(edges))
}

/// A trigger of a kind such as `rising`, from an input.
pub(super) fn trigger(part: &mut Part, kind: &str, input: usize) -> Outcome<Trigger> {
    trigger_from(part, kind, input, None)
}

fn trigger_from(part: &mut Part, kind: &str, input: usize, start: Option<f64>) -> Outcome<Trigger> {
    const RISING: (&str, &str) = ("rose", ">");
    const FALLING: (&str, &str) = ("fell", "<");
    let signal = part.input(input);
    let level = signal.truth();
    let (fires, holds) = match kind.to_lowercase().as_str() {
        "rising" => (edges(part, &signal, start, &[RISING]), 0.0.into()),
        "falling" => (edges(part, &signal, start, &[FALLING]), 0.0.into()),
        "either" => (edges(part, &signal, start, &[RISING, FALLING]), 0.0.into()),
        "level" => (level.or(&part.previous("was_reset", &level, &Term::from(0.0).into()).flag()), level),
        "level hold" | "sampled level" => (level.clone(), level),
        _ => return Err(format!("a trigger of the type {kind} has no counterpart")),
    };
    Ok(Trigger { fires, holds })
}

/// A pulse when any element of the input triggers. One that `toggles` changes between 0 and 1 instead, so
/// that triggers in successive steps are told apart.
pub fn for_subsystem(part: &mut Part, control: &Block, kind: &str, toggles: bool) -> Outcome {
    let start = match control.get("InitialTriggerSignalState") {
        Some("zero") => Some(0.0),
        Some("positive") => Some(1.0),
        Some("negative") => Some(-1.0),
        _ => None,
    };
    let mut fires = trigger_from(part, kind, 0, start)?.fires;
    if part.width > 1 {
        fires = fires.apply("max");
    }
    if toggles {
        let count = part.add("count", Draft::new("counter").set("in", &fires));
        fires = Term::call("mod", &[&count, &2.0.into()]);
    }
    part.give_as(Draft::formula(&fires), Shape::default())
}
