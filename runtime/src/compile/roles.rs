//! The diagrams of a mixed cast. Each is flattened beside the top one, and runs only for those who play it.

use std::rc::Rc;

use super::files::Files;
use super::include::{Included, include};
use crate::document::Address;
use crate::limits;
use crate::problem::{Problems, Spot};

/// What a trace holds where a member's diagram lacks a signal: a NaN that no arithmetic gives.
pub const ABSENT: f64 = f64::from_bits(0x7ff8_0000_0000_ab5e);

pub fn is_absent(value: f64) -> bool {
    value.to_bits() == ABSENT.to_bits()
}

/// Before a signal's name, it means that of the top diagram alone.
pub const TOP_ALIAS: &str = "()/";

#[derive(Clone, Debug)]
pub struct Role {
    pub address: Address,
    /// Nothing for the top diagram; else its name in brackets, which no block can have, and a slash.
    pub prefix: String,
    /// False if its members have been replaced. Its names still count, since sets and cues may use them.
    pub is_played: bool,
}

/// A diagram that a cast names.
pub struct Wanted {
    pub address: Address,
    pub spot: Option<Spot>,
    pub is_played: bool,
}

/// A path as the role's own diagram knows it.
pub fn within_role(path: &str) -> &str {
    path.strip_prefix('(').and_then(|rest| rest.split_once(")/")).map_or(path, |(_, within)| within)
}

pub fn find(roles: &[Role], address: &Address) -> Option<usize> {
    let identity = address.identity();
    roles.iter().position(|role| role.address == identity)
}

/// The top diagram's role comes first. Those that cannot be read are left out.
pub fn cast(
    top: Rc<Included>,
    wanted: Vec<Wanted>,
    files: &Files,
    problems: &mut Problems,
) -> (Vec<Role>, Vec<Rc<Included>>) {
    let mut roles = vec![Role { address: top.address.identity(), prefix: String::new(), is_played: false }];
    let mut diagrams = vec![top];
    for Wanted { address, spot, is_played } in wanted {
        if let Some(known) = find(&roles, &address) {
            roles[known].is_played |= is_played;
        } else if roles.len() > limits::DIAGRAMS {
            problems
                .error(spot.as_ref(), format!("the cast is over the limit of {} diagrams", limits::DIAGRAMS));
            break;
        } else if let Some(diagram) = include(&address, spot.as_ref(), files, problems) {
            let prefix = prefix_for(&address, |prefix| roles.iter().any(|role| role.prefix == prefix));
            roles.push(Role { address: address.identity(), prefix, is_played });
            diagrams.push(diagram);
        }
    }
    (roles, diagrams)
}

/// From the file's name, with a number if that is taken.
pub fn prefix_for(address: &Address, is_taken: impl Fn(&str) -> bool) -> String {
    let stem = address
        .to_path()
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .replace(|c: char| !c.is_alphanumeric(), "_");
    let numbered = (2..).map(|number| format!("({stem}{number})/"));
    [format!("({stem})/")].into_iter().chain(numbered).find(|prefix| !is_taken(prefix)).unwrap_or_default()
}
