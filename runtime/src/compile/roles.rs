//! The diagrams of a mixed cast. Each is flattened beside the top one, and runs only for those who play it.

use std::rc::Rc;

use super::include::{Included, include};
use super::loader::Loader;
use reflexa_source::document::Address;
use reflexa_source::document::role_path::prefix_for;
use reflexa_source::limits;
use reflexa_source::problem::{Location, Problems};

/// What a trace holds where a member's diagram lacks a signal: a NaN that no arithmetic gives.
pub const ABSENT: f64 = f64::from_bits(0x7ff8_0000_0000_ab5e);

/// Whether a number is the NaN that stands where a member's diagram lacks a signal, and not one that was
/// computed.
pub fn is_absent(value: f64) -> bool {
    value.to_bits() == ABSENT.to_bits()
}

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
    pub location: Option<Location>,
    pub is_played: bool,
}

pub fn find(roles: &[Role], address: &Address) -> Option<usize> {
    let identity = address.identity();
    roles.iter().position(|role| role.address == identity)
}

/// The top diagram's role comes first. Those that cannot be read are left out.
pub fn cast(
    top: Rc<Included>,
    wanted: Vec<Wanted>,
    files: &mut Loader,
    problems: &mut Problems,
) -> (Vec<Role>, Vec<Rc<Included>>) {
    let mut roles = vec![Role { address: top.address.identity(), prefix: String::new(), is_played: false }];
    let mut diagrams = vec![top];
    for Wanted { address, location, is_played } in wanted {
        if let Some(known) = find(&roles, &address) {
            roles[known].is_played |= is_played;
        } else if roles.len() > limits::DIAGRAMS {
            problems.error(
                location.as_ref(),
                format!("the cast is over the limit of {} diagrams", limits::DIAGRAMS),
            );
            break;
        } else if let Some(diagram) = include(&address, location.as_ref(), files, problems) {
            let prefix = prefix_for(&address, |prefix| roles.iter().any(|role| role.prefix == prefix));
            roles.push(Role { address: address.identity(), prefix, is_played });
            diagrams.push(diagram);
        }
    }
    (roles, diagrams)
}
