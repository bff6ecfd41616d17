//! Finds the valid name that the user probably meant.

const MOST_LISTED: usize = 16;
const LONGEST_COMPARED: usize = 200;
/// The share of its letters in which a near name may differ.
const MOST_MISSPELT: f64 = 1.0 / 3.0;

/// "did you mean ...?" if a valid name is near, or else the valid names if they are few.
pub fn suggestion<S: AsRef<str>>(typed: &str, valid: impl IntoIterator<Item = S>) -> Option<String> {
    let valid: Vec<S> = valid.into_iter().collect();
    let typed = typed.to_lowercase();
    let near = valid.iter().filter_map(|name| Some((remoteness(&typed, name.as_ref())?, name.as_ref())));
    match near.min_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((_, nearest)) => Some(format!("did you mean `{nearest}`?")),
        None if (1..=MOST_LISTED).contains(&valid.len()) => Some(format!("choose from {}", listed(&valid))),
        None => None,
    }
}

/// Lower for a likelier name, and `None` for one that is not near.
fn remoteness(typed: &str, name: &str) -> Option<f64> {
    if name.len().max(typed.len()) > LONGEST_COMPARED {
        return None;
    }
    let name = name.to_lowercase();
    let last_part = name.rsplit('/').next().unwrap_or(&name);
    let share = share_misspelt(typed, &name).min(share_misspelt(typed, last_part));
    if share <= MOST_MISSPELT {
        Some(share)
    } else {
        (is_part_of(typed, &name) || is_part_of(&name, typed)).then_some(MOST_MISSPELT + share)
    }
}

fn share_misspelt(typed: &str, name: &str) -> f64 {
    // One slip is near even in a name of two letters.
    let length = match typed.chars().count().max(name.chars().count()) {
        2 => 3,
        length => length.max(1),
    };
    strsim::osa_distance(typed, name) as f64 / length as f64
}

/// Whether it stands at the start of one of the other's words, as `integ` does in `leaky_integrator`.
fn is_part_of(part: &str, whole: &str) -> bool {
    let starts_a_word = |(at, _)| !whole[..at].ends_with(char::is_alphanumeric);
    part.len() >= 3 && whole.match_indices(part).any(starts_a_word)
}

/// Names in backticks, between commas.
pub fn listed<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> String {
    names.into_iter().map(|name| format!("`{}`", name.as_ref())).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    fn for_block(typed: &str) -> Option<String> {
        super::suggestion(typed, reflexa_blocks::core_blocks().iter().map(|block| block.name))
    }

    #[test]
    fn a_suggestion_is_near_or_absent() {
        for (typed, meant) in [("gian", "gain"), ("Sigmiod", "sigmoid"), ("deriv", "derivative")] {
            assert_eq!(for_block(typed), Some(format!("did you mean `{meant}`?")));
        }
        for typed in ["percentile", "strong_wind", "xyz", ""] {
            assert_eq!(for_block(typed), None, "{typed}");
        }
        assert_eq!(super::suggestion("spring", ["bearing"]).unwrap(), "choose from `bearing`");
    }
}
