//! A fit's result in words.

use reflexa_studies::fit::{Errors, Group, Reached};

use crate::document::value::brief;

/// How near the fit has come, in a sentence for each behaviour and target.
pub fn verdicts(group: &Group) -> Vec<String> {
    let errors = group.judgement.errors.iter().map(|Errors { name, fitted, held_out, without_model }| {
        let on_the_rest = format!(
            ", and by {} on held-out data ({} with no model)",
            brief(*held_out),
            brief(*without_model)
        );
        format!("{name} is off by {}{}.", brief(*fitted), if held_out.is_nan() { "" } else { &on_the_rest })
    });
    let targets = group.judgement.targets.iter().map(|Reached { measure, target, value, error }| {
        let by_chance =
            if *error > 0.0 { format!(" ± {} on fresh seeds", brief(*error)) } else { String::new() };
        format!("{measure} is {}{by_chance}, for a target of {}.", brief(*value), brief(*target))
    });
    errors.chain(targets).collect()
}
