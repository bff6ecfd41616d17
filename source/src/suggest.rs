//! Finds the valid name that the user probably meant.

const MOST_LISTED: usize = 16;
const LONGEST_COMPARED: usize = 200;

/// "did you mean ...?", or else the valid names if they are few.
pub fn suggestion<S: AsRef<str>>(typed: &str, valid: impl IntoIterator<Item = S>) -> Option<String> {
    let valid: Vec<S> = valid.into_iter().collect();
    let typed = typed.to_lowercase();
    let closeness = |name: &str| {
        let name = name.to_lowercase();
        if name.len().max(typed.len()) > LONGEST_COMPARED {
            return 0.0;
        }
        let last_part = name.rsplit_once('/').map(|(_, last)| last);
        let spelling = |name: &str| {
            1.0 - strsim::osa_distance(&typed, name) as f64
                / typed.chars().count().max(name.chars().count()).max(1) as f64
        };
        let contained = typed.len().min(name.len()) >= 3 && (name.contains(&typed) || typed.contains(&name));
        spelling(&name).max(last_part.map_or(0.0, spelling)).max(if contained { 0.5 } else { 0.0 })
    };
    let scored = valid.iter().rev().map(|name| (closeness(name.as_ref()), name.as_ref()));
    let (score, nearest) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(if score >= 0.5 {
        format!("did you mean `{nearest}`?")
    } else if valid.len() <= MOST_LISTED {
        format!("choose from {}", listed(&valid))
    } else {
        format!("the nearest name is `{nearest}`")
    })
}

/// Names in backticks, between commas.
pub fn listed<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> String {
    names.into_iter().map(|name| format!("`{}`", name.as_ref())).collect::<Vec<_>>().join(", ")
}
