//! Several runs of one model as one audience, which is how studies go fast.

use std::sync::Arc;

use reflexa_blocks::circuit::Effect;
use reflexa_blocks::random;
use reflexa_source::problem::Problems;

use super::variable::Target;
use super::{Model, Setup, Variable};
use crate::Error;
use crate::cast::assignment::{Assignment, MemberKeys};
use crate::cast::roster::Roster;
use crate::cast::source::Casting;
use crate::cast::tuning::Tuning;
use crate::cast::{self, Cast};
use crate::input_table::Constants;

/// How one run differs from its model: as if these had been given to its [`Setup`] too, after the rest.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Variant {
    name: String,
    sets: Vec<String>,
    params: Vec<(String, String)>,
    inputs: Vec<(String, String)>,
    seed: Option<u64>,
}

impl Variant {
    /// A run that does not differ yet. Its name, such as `run 7`, shows in the names of its members.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// The sets, params and inputs that a setup gives everyone.
    pub(super) fn of_setup(setup: &Setup) -> Self {
        let Casting { sets, params, .. } = setup.casting.clone();
        Self { sets, params, inputs: setup.constants.clone(), ..Self::default() }
    }

    /// As [`Setup::set`].
    pub fn set(mut self, name: impl Into<String>) -> Self {
        self.sets.push(name.into());
        self
    }

    /// As [`Setup::param`].
    pub fn param(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.params.push((name.into(), value.into()));
        self
    }

    /// As [`Setup::input`].
    pub fn input(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.inputs.push((name.into(), value.into()));
        self
    }

    /// As [`Setup::seed`].
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// A setup for this run alone.
    pub fn applied_to(&self, mut setup: Setup) -> Setup {
        setup.casting.sets.extend_from_slice(&self.sets);
        setup.casting.params.extend_from_slice(&self.params);
        setup.constants.extend_from_slice(&self.inputs);
        setup.seed = self.seed.or(setup.seed);
        setup
    }

    /// Whether the model has its sets, params and inputs, and takes their values.
    pub fn check(&self, model: &Model) -> Result<(), Error> {
        self.conditions(model)?;
        self.constants(model).map(drop)
    }

    fn constants(&self, model: &Model) -> Result<Constants, Error> {
        let given = [&model.given.inputs[..], &self.inputs].concat();
        let mut problems = Problems::default();
        let constants = Constants::read(&given, &model.program.inputs, &mut problems);
        problems.finish()?;
        Ok(constants)
    }

    /// What holds for everyone in this run, over their own values.
    fn conditions(&self, model: &Model) -> Result<Vec<Assignment>, Error> {
        let sets = [&model.given.sets[..], &self.sets].concat();
        let params = [&model.given.params[..], &self.params].concat();
        model.conditions(&Casting { sets, params, ..Casting::default() })
    }
}

impl Model {
    fn conditions(&self, casting: &Casting) -> Result<Vec<Assignment>, Error> {
        let program = &self.program;
        let mut problems = Problems::default();
        let conditions =
            cast::conditions(casting, &self.cast.sets, &program.params, &program.inputs, &mut problems);
        problems.finish()?;
        Ok(conditions)
    }

    /// Whether one member's results depend on the others, who speak through a channel or can stop the run.
    pub fn members_interact(&self) -> bool {
        !self.program.channels.is_empty() || self.can_stop()
    }

    /// Whether a member can end the run before its time.
    pub fn can_stop(&self) -> bool {
        self.program.effects().any(|effect| *effect == Effect::Stop)
    }

    /// A model whose audience is this one's over again for each variant, one after another.
    /// Every member gives the same bits as in a run of its variant alone, and hears only the members of that
    /// run.
    ///
    /// Where members [can stop the run](Self::can_stop), there can be only one variant.
    pub fn side_by_side(&self, variants: &[Variant]) -> Result<Self, Error> {
        if variants.is_empty() || self.cast.lanes.is_some() {
            return Err(Error::new("runs go side by side from a loaded model and at least one variant"));
        }
        if variants.len() > 1 && self.can_stop() {
            let error = Error::new("the members can stop the run, so runs cannot go side by side");
            return Err(error.with_help("give one variant at a time".to_owned()));
        }
        let mut roster = Roster::default();
        let mut keys = Vec::new();
        let mut constants = Vec::new();
        for variant in variants {
            constants.push(variant.constants(self)?);
            let seed = variant.seed.unwrap_or(self.seed);
            let tunings = self.cast.roster.dealt(self.cast_seed.unwrap_or(seed));
            let conditions: Arc<[Assignment]> = variant.conditions(self)?.into();
            keys.extend(&*self.cast.identities(seed, self.cast_seed));
            for (name, tuning) in self.members().zip(&tunings) {
                let tuning = Tuning { conditions: Some(conditions.clone()), ..Tuning::clone(tuning) };
                roster.add(&format!("{name}, {}", variant.name), Arc::new(tuning))?;
            }
        }
        let mut scenario = self.cast.scenario.clone();
        let of_cues = scenario.cues.iter_mut().map(|cue| &mut cue.retune.members);
        for members in of_cues.chain(scenario.curves.iter_mut().filter_map(|curve| curve.members.as_mut())) {
            let aimed = std::mem::take(members);
            for first in (0..roster.len()).step_by(self.members().len()) {
                members.extend(aimed.iter().map(|own| first + own.start..first + own.end));
            }
        }
        let sets = self.cast.sets.clone();
        let cast = Cast {
            roster,
            sets,
            conditions: Vec::new(),
            scenario,
            lanes: Some(keys.into()),
            runs: variants.len(),
        };
        let input_table = Arc::new(self.input_table.for_runs(&constants, self.members().len()));
        Ok(Self { cast: Arc::new(cast), input_table, ..self.clone() })
    }

    /// Values for a param, without end, from a draw as in TOML, such as `{ uniform = [0, 1] }`.
    /// They follow from the model's seed, and keep within the param's limits.
    pub fn draws(&self, param: &str, draw: &str) -> Result<impl Iterator<Item = Vec<f64>> + use<'_>, Error> {
        let params = &self.program.params;
        let given = vec![(param.to_owned(), draw.to_owned())];
        let mut assignments = self.conditions(&Casting { params: given, ..Casting::default() })?;
        // In a mixed cast, the first diagram that has the param counts.
        assignments.truncate(params.find_all(&params.roles, param)?[0].len());
        Ok((0..).map(move |place| {
            let key = random::key(self.seed, &format!("draw {place}"));
            let keys = MemberKeys { stream_key: key, cast_key: key, place, role: 0 };
            assignments.iter().map(|assignment| assignment.value(params, keys)).collect()
        }))
    }

    /// Whether a set gives a value to any element of a param.
    pub fn set_gives(&self, set: &str, param: &Variable) -> bool {
        let (Some(set), Target::Param(by_role)) = (self.cast.sets.0.get(set), &param.target) else {
            return false;
        };
        let is_given = |element| set.assignments.iter().any(|assignment| assignment.element == element);
        by_role.iter().flatten().cloned().flatten().any(is_given)
    }
}
