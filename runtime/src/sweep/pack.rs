//! Several runs of one model as one audience. A member's results do not depend on who is beside it.

use std::sync::Arc;

use crate::cast::assignment::Assignment;
use crate::cast::roster::Roster;
use crate::cast::source::Casting;
use crate::cast::tuning::Tuning;
use crate::cast::{self, Cast};
use crate::{Error, Model};
use reflexa_source::problem::Problems;

/// How one run differs from its model.
pub struct Conditions {
    pub casting: Casting,
    pub seed: Option<u64>,
}

impl Conditions {
    pub fn assignments(&self, model: &Model) -> Result<Vec<Assignment>, Error> {
        let (program, mut problems) = (&model.program, Problems::default());
        let assignments = cast::conditions(
            &self.casting,
            &model.cast.sets,
            &program.params,
            &program.inputs,
            &mut problems,
        );
        problems.finish().map(|_| assignments)
    }
}

/// Each run comes with its number, which messages show.
pub fn pack(model: &Model, runs: impl Iterator<Item = (u64, Conditions)>) -> Result<Model, Error> {
    let (mut roster, mut identities, members) = (Roster::default(), Vec::new(), model.members().len());
    for (number, run) in runs {
        let conditions = Some(run.assignments(model)?.into());
        identities.extend(&*model.cast.identities(run.seed.unwrap_or(model.seed), model.cast_seed));
        for (name, tuning) in model.members().zip(&model.cast.roster.tunings) {
            roster.add(
                &format!("{name}, run {number}"),
                Arc::new(Tuning { conditions: conditions.clone(), ..Tuning::clone(tuning) }),
            )?;
        }
    }
    let (mut cues, runs) = (model.cast.cues.clone(), roster.len() / members);
    for cue in &mut cues {
        let of_run = |run| {
            cue.retune.members.iter().map(move |own| run * members + own.start..run * members + own.end)
        };
        cue.retune.members = (0..runs).flat_map(of_run).collect();
    }
    let mut packed = model.clone();
    packed.cast = Arc::new(Cast {
        roster,
        sets: model.cast.sets.clone(),
        conditions: Vec::new(),
        cues,
        lanes: Some(identities.into()),
    });
    packed.input_table = Arc::new(model.input_table.repeat(runs));
    Ok(packed)
}
