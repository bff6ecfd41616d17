//! Draws what a trial runs: its files, its cast and its machine.

use std::fmt;

use proptest::prelude::*;
use reflexa_blocks::kernels::lanes::Vectors;

use super::diagram::{Diagram, Scope, diagram};
use crate::exec::Machine;
use crate::{Model, Setup, Solver};

/// Cues that fade, jump and overlap, for everyone and for one member.
const CUES: &str = r#"cues = [
    { at = 0.3, params.p = 0.2, fade = 0.5 },
    { at = 0.6, members = ["m0"], params.p = 0.9 },
    { at = 1.2, params.q = 1 },
    { at = 1.6, members = ["m0"], clear = ["q"], fade = 0.3 },
]
"#;
const INPUT_TABLE: &str = "time,member,u\n0.2,,1\n0.7,m0,0\n1.4,,0.25\n";

#[derive(Clone)]
pub struct Case {
    top: Diagram,
    /// What subsystems use.
    inner: Diagram,
    /// What some members of a mixed cast play.
    other: Diagram,
    pub members: Vec<Member>,
    solver: Solver,
    pub machine: Machine,
}

#[derive(Clone, Debug)]
pub struct Member {
    pub seat: [f64; 3],
    plays_other: bool,
}

impl Case {
    /// Without the members.
    pub fn setup(&self) -> Setup {
        self.setup_with("")
    }

    fn setup_with(&self, more: &str) -> Setup {
        Setup::from_text(format!("{}{more}", self.top.text))
            .solver(self.solver)
            .text("inner.toml", &self.inner.text)
            .text("other.toml", &self.other.text)
            .text("mamdani.fcl", include_str!("mamdani.fcl"))
            .text("sugeno.fcl", include_str!("sugeno.fcl"))
    }

    pub fn load(&self) -> Model {
        load(&self.setup_with(&self.members_text()))
    }

    /// With cues and an input table, which the interpreter knows nothing of.
    pub fn load_scripted(&self) -> Model {
        let setup = self.setup_with(&(self.members_text() + CUES));
        load(&setup.text("inputs.csv", INPUT_TABLE).inputs("inputs.csv"))
    }

    fn members_text(&self) -> String {
        let mut text = String::new();
        for (index, Member { seat, plays_other }) in self.members.iter().enumerate() {
            let diagram = if *plays_other { r#", diagram = "other.toml""# } else { "" };
            text += &format!("members.m{index} = {{ params.seat = {seat:?}{diagram} }}\n");
        }
        text
    }

    /// Those of the top diagram, which is the one that is sure to run.
    pub fn templates(&self) -> &[usize] {
        &self.top.templates
    }
}

fn load(setup: &Setup) -> Model {
    setup.load().unwrap_or_else(|error| panic!("a drawn diagram does not load: {error}"))
}

/// Shows a failing case as files that can be run, without those that it does not use.
impl fmt::Debug for Case {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut text = format!("{}{}", self.top.text, self.members_text());
        for (name, diagram) in [("other.toml", &self.other), ("inner.toml", &self.inner)] {
            if text.contains(name) {
                text += &format!("\n# {name}\n{}", diagram.text);
            }
        }
        write!(f, "{:?} {:?}\n{text}", self.machine, self.solver)
    }
}

/// A run with a channel goes in lockstep, so half of the cases have none.
pub fn any_case() -> impl Strategy<Value = Case> {
    prop_oneof![case(false), case(true)]
}

pub fn case(has_channels: bool) -> impl Strategy<Value = Case> {
    let top = Scope { is_subsystem: false, has_channels };
    let inner = Scope { is_subsystem: true, has_channels };
    let solver = prop::sample::select(&[Solver::Euler, Solver::Euler, Solver::Rk4][..]);
    (diagram(top, 14), diagram(inner, 5), diagram(top, 5), members(), solver, machine()).prop_map(
        |(top, inner, other, members, solver, machine)| Case { top, inner, other, members, solver, machine },
    )
}

/// Seats are on a lattice, so that some are just at a radius, or as near as each other.
fn members() -> impl Strategy<Value = Vec<Member>> {
    let seat = [-6..=6, -6..=6, 0..=1].prop_map(|halves| halves.map(|half: i32| f64::from(half) / 2.0));
    // The largest are more than the grid looks through one by one.
    let count = prop::sample::select(&[1, 5, 21, 21, 37][..]);
    let seats = count.prop_flat_map(move |count| prop::collection::vec(seat.clone(), count));
    // Nobody plays the other diagram, or every third member does, or whole chunks do.
    let casting = prop::sample::select(&[None, None, None, Some((1, 3)), Some((8, 2))][..]);
    (seats, casting).prop_map(|(seats, casting)| {
        let plays_other = |index: usize| casting.is_some_and(|(run, period)| index / run % period == 1);
        let member = |(index, seat)| Member { seat, plays_other: plays_other(index) };
        seats.into_iter().enumerate().map(member).collect()
    })
}

fn machine() -> impl Strategy<Value = Machine> {
    // Drawn alike on every processor, so that the seed gives the same diagrams.
    let available = Vectors::available();
    (1..3usize, 1..4usize, 0..3usize).prop_map(move |(threads, chunk_groups, width)| Machine {
        threads,
        chunk_groups,
        vectors: available[width.min(available.len() - 1)],
    })
}
