//! How an audience took a talk: what a report needs, gathered as the run goes.

use indexmap::IndexMap;
use reflexa_runtime::{Error, Model, Simulation, Variable};
use reflexa_source::document::feature::Feature;
use reflexa_source::time;

use crate::numbers::mean;

const SAMPLE_SECONDS: f64 = 1.0;
/// The output that a diagram must have.
const ENGAGEMENT: &str = "engagement";
/// The outputs that measure the voice. Each may have a param `usual_NAME` with the ends of its usual range.
const DELIVERY: [&str; 3] = ["liveliness", "speech_rate", "pauses"];
/// A listener is lost once engagement falls under the first, and until it is over the second.
pub const LOST_AND_BACK: [f64; 2] = [0.4, 0.6];

/// The audience at one moment.
#[derive(Clone, Copy)]
pub struct Sample {
    pub time: f64,
    /// The mean.
    pub engagement: f64,
    /// The least and the most of the middle 80% of the members.
    pub spread: [f64; 2],
    /// The liveliness, the rate and the pauses, or NaN where the diagram lacks it.
    pub delivery: [f64; 3],
    pub has_voice: bool,
    pub has_ended: bool,
}

#[derive(Clone, Default)]
pub struct Listener {
    pub sets: Vec<String>,
    /// From when and until when it was lost. One that is still lost is so until infinity.
    pub losses: Vec<[f64; 2]>,
}

/// The handles into one model.
struct Taps {
    model: Model,
    engagement: Option<Variable>,
    delivery: [Option<Variable>; 3],
    connected: Option<Variable>,
    ended: Option<Variable>,
}

/// The output of that name, if it is one number.
fn scalar_output(model: &Model, name: &str) -> Option<Variable> {
    model.outputs().find(|output| output.name() == name && output.width() == 1)
}

impl Taps {
    fn of(model: &Model) -> Self {
        let hearing = |feature: Feature| model.inputs().find(|input| input.hears() == Some(feature.name()));
        Self {
            model: model.clone(),
            engagement: scalar_output(model, ENGAGEMENT),
            delivery: DELIVERY.map(|name| scalar_output(model, name)),
            connected: hearing(Feature::Connected),
            ended: hearing(Feature::Ended),
        }
    }
}

pub struct Reception {
    samples: Vec<Sample>,
    /// By name.
    pub listeners: IndexMap<String, Listener>,
    /// For each number of a sample's `delivery`.
    pub usual: [Option<[f64; 2]>; 3],
    taps: Taps,
}

/// Every member's first number, or nothing if there is no such variable.
fn read(simulation: &Simulation, variable: &Option<Variable>) -> Result<Vec<f64>, Error> {
    let Some(variable) = variable else { return Ok(Vec::new()) };
    let mut values = vec![0.0; simulation.model().members().len() * variable.width()];
    simulation.read(variable, &mut values)?;
    Ok(values.into_iter().step_by(variable.width()).collect())
}

/// In rising order. Members whose diagram lacks the signal are left out.
fn present(mut values: Vec<f64>) -> Vec<f64> {
    values.retain(|value| value.is_finite());
    values.sort_by(f64::total_cmp);
    values
}

impl Reception {
    pub fn is_possible(model: &Model) -> bool {
        scalar_output(model, ENGAGEMENT).is_some()
    }

    pub fn new(model: &Model) -> Result<Self, Error> {
        if !Self::is_possible(model) {
            let error = Error::new("a report needs an output `engagement`, one number from 0 to 1");
            return Err(error.with_help("add one to the diagram, or use lib:audience/hall".to_owned()));
        }
        Ok(Self { samples: Vec::new(), listeners: IndexMap::new(), usual: [None; 3], taps: Taps::of(model) })
    }

    pub fn title(&self) -> &str {
        self.taps.model.title()
    }

    fn stride(&self) -> u64 {
        time::steps(SAMPLE_SECONDS, self.taps.model.step_size()).max(1)
    }

    /// To call before the run advances. Gives the most steps that it may take before the next call.
    pub fn prepare(&mut self, simulation: &mut Simulation) -> Result<u64, Error> {
        if !self.taps.model.is_same(simulation.model()) {
            self.taps = Taps::of(simulation.model());
        }
        for signal in self.taps.delivery.iter().chain([&self.taps.engagement]).flatten() {
            simulation.keep(signal)?;
        }
        let step = simulation.steps_taken();
        Ok(step.next_multiple_of(self.stride()) + 1 - step)
    }

    /// To call after it has advanced.
    pub fn observe(&mut self, simulation: &Simulation) -> Result<(), Error> {
        let time = simulation.time();
        let is_due =
            simulation.steps_taken().checked_sub(1).is_some_and(|step| step.is_multiple_of(self.stride()));
        if !is_due || self.samples.last().is_some_and(|last| last.time >= time) {
            return Ok(());
        }
        let by_member = read(simulation, &self.taps.engagement)?;
        self.follow_listeners(simulation, &by_member);
        let engagement = present(by_member);
        if engagement.is_empty() {
            return Ok(());
        }
        let mut delivery = [f64::NAN; 3];
        for (value, signal) in delivery.iter_mut().zip(&self.taps.delivery) {
            *value = mean(present(read(simulation, signal)?));
        }
        let tenth = engagement.len() / 10;
        self.samples.push(Sample {
            time,
            engagement: mean(engagement.iter().copied()),
            spread: [engagement[tenth], engagement[engagement.len() - 1 - tenth]],
            delivery,
            has_voice: mean(read(simulation, &self.taps.connected)?) > 0.0,
            has_ended: mean(read(simulation, &self.taps.ended)?) > 0.0,
        });
        self.read_usual_ranges(simulation)
    }

    fn follow_listeners(&mut self, simulation: &Simulation, engagement: &[f64]) {
        let [lost, back] = LOST_AND_BACK;
        for (member, (name, &engagement)) in simulation.model().members().zip(engagement).enumerate() {
            if !engagement.is_finite() {
                continue;
            }
            let listener = self.listeners.entry(name.to_owned()).or_insert_with(|| {
                let state = simulation.member_state(member);
                let sets = state.iter().flat_map(|state| state.sets()).map(str::to_owned).collect();
                Listener { sets, losses: Vec::new() }
            });
            match listener.losses.last_mut().filter(|[_, until]| until.is_infinite()) {
                Some([_, until]) if engagement > back => *until = simulation.time(),
                None if engagement < lost => listener.losses.push([simulation.time(), f64::INFINITY]),
                _ => {}
            }
        }
    }

    /// As the first member has them.
    fn read_usual_ranges(&mut self, simulation: &Simulation) -> Result<(), Error> {
        for (usual, name) in self.usual.iter_mut().zip(DELIVERY) {
            if let Ok(param) = simulation.model().param(&format!("usual_{name}"))
                && param.width() == 2
            {
                let mut ends = [0.0; 2];
                simulation.read_members(&param, 0..1, &mut ends)?;
                *usual = ends.iter().all(|end| end.is_finite()).then_some(ends);
            }
        }
        Ok(())
    }

    /// The samples of the last talk: from when its voice was connected, if there was one, until it ended.
    pub fn talk(&self) -> &[Sample] {
        let talks = || self.samples.split(|sample| sample.has_ended).filter(|talk| !talk.is_empty());
        let spoken = talks().rfind(|talk| talk.iter().any(|sample| sample.has_voice));
        let talk = spoken.or(talks().next_back()).unwrap_or(&self.samples);
        &talk[talk.iter().position(|sample| sample.has_voice).unwrap_or(0)..]
    }
}
