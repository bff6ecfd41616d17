//! Follows a run, and keeps the scene that the stage shows of it.

mod props;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::sync::Arc;

use reflexa_runtime::{Action, Error, Model, Simulation, Variable};
use reflexa_source::time;
use reflexa_stage::{Actor, Body, Scene, Tick, Vec3, can_be_drawn, seat_in_rows};

use self::props::Scenery;
use crate::Mapping;
use crate::probe::{Probe, Selection};

/// Actors follow their bodies this often, or less often in step with the size of a very large cast.
pub const TICK_SECONDS: f64 = 0.01;
const LARGE_CAST: f64 = 2000.0;
const LONGEST_TICK_SECONDS: f64 = 0.1;

/// What a model has for the stage.
struct Sources {
    model: Model,
    bodies: Probe,
    scenery: Scenery,
    speaker: Option<Variable>,
    /// The steps from one tick to the next.
    stride: u64,
}

/// Its scene depends on the run alone, and not on how that is paced or how often the scene is asked for.
pub struct Staging {
    pub mapping: Arc<Mapping>,
    /// One for each member. They are all that it remembers, so a copy of them is a snapshot.
    actors: Vec<Actor>,
    sources: Option<Sources>,
}

impl Sources {
    fn of(model: &Model) -> Self {
        let share = (model.members().len() as f64 / LARGE_CAST).max(1.0);
        let seconds = (TICK_SECONDS * share).min(LONGEST_TICK_SECONDS);
        Self {
            model: model.clone(),
            bodies: Probe::new(&Selection::Body { member: None, outputs: Body::outputs() }, model),
            scenery: Scenery::of(model),
            speaker: model.inputs().find(|input| input.name() == "speaker" && input.width() == 3),
            stride: time::steps(seconds, model.step_size()).max(1),
        }
    }

    fn advance(&mut self, actors: &mut [Actor], simulation: &Simulation, tick: &Tick) -> Result<(), Error> {
        self.bodies.read(simulation, true)?;
        // A member who has props and no body is a thing, and any other gets a plain body.
        let things = self.scenery.places_of_owners(simulation)?;
        for (member, actor) in actors.iter_mut().enumerate() {
            let body = match (self.bodies.row(member), things.get(member)) {
                (Some(row), _) => Body::read(row).unwrap_or(actor.body),
                (None, Some(&Some(place))) => Body { place, size: 0.0, ..Body::default() },
                (None, _) => Body::default(),
            };
            actor.advance(&body, tick);
        }
        Ok(())
    }

    fn scene(&self, mut actors: Vec<Actor>, simulation: &Simulation) -> Result<Scene, Error> {
        seat_in_rows(&mut actors);
        let mut speaker = [f64::NAN; 3];
        if let Some(input) = &self.speaker {
            simulation.read_members(input, 0..1, &mut speaker)?;
        }
        Ok(Scene {
            time: simulation.time(),
            actors,
            props: self.scenery.props(simulation)?,
            hills: self.scenery.hills(simulation)?,
            speaker: can_be_drawn(&speaker).then(|| Vec3::from(speaker.map(|coordinate| coordinate as f32))),
        })
    }
}

impl Staging {
    pub fn new(mapping: Arc<Mapping>) -> Self {
        Self { mapping, actors: Vec::new(), sources: None }
    }

    pub fn actors(&self) -> &[Actor] {
        &self.actors
    }

    /// Goes back to what [`actors`](Self::actors) gave earlier.
    pub fn restore(&mut self, actors: Vec<Actor>) {
        self.actors = actors;
        self.sources = None;
    }

    /// To call before the run goes on. Gives the most steps that it may take until it is observed.
    pub fn prepare(&mut self, simulation: &mut Simulation) -> Result<u64, Error> {
        let model = simulation.model().clone();
        self.sources.take_if(|sources| !sources.model.is_same(&model));
        if self.sources.is_none() {
            // Members keep their motion through an edit, by name.
            let mut old: HashMap<_, _> =
                self.actors.drain(..).map(|actor| (actor.name.clone(), actor)).collect();
            self.actors =
                model.members().map(|name| old.remove(name).unwrap_or_else(|| Actor::new(name))).collect();
        }
        let sources = self.sources.get_or_insert_with(|| Sources::of(&model));
        for signal in sources.bodies.signals().chain(sources.scenery.signals()) {
            simulation.keep(signal)?;
        }
        let taken = simulation.steps_taken();
        Ok(taken.next_multiple_of(sources.stride) - taken + 1)
    }

    /// To call after those steps, with their actions. True if the actors have moved.
    pub fn observe<'a>(
        &mut self,
        simulation: &Simulation,
        actions: impl Iterator<Item = Action<'a>>,
    ) -> Result<bool, Error> {
        let Some(sources) = &mut self.sources else { return Ok(false) };
        for action in actions {
            let member = action.member_index();
            self.mapping.perform(action, &mut self.actors[member], sources.bodies.row(member).is_some());
        }
        let is_due = simulation.steps_taken().saturating_sub(1).is_multiple_of(sources.stride);
        if is_due {
            let tick = Tick::new(simulation.time(), sources.stride as f64 * sources.model.step_size());
            sources.advance(&mut self.actors, simulation, &tick)?;
        }
        Ok(is_due)
    }

    /// As of the steps that were last observed.
    pub fn scene(&self, simulation: &Simulation) -> Result<Scene, Error> {
        self.sources
            .as_ref()
            .map_or(Ok(Scene::default()), |sources| sources.scene(self.actors.clone(), simulation))
    }

    /// What a run that waits would come to look like after an edit. It leaves no mark on later scenes.
    pub fn preview(&self, simulation: &mut Simulation) -> Result<Scene, Error> {
        let mut copy = Self { mapping: self.mapping.clone(), actors: self.actors.clone(), sources: None };
        copy.prepare(simulation)?;
        simulation.preview()?;
        if let Some(sources) = &mut copy.sources {
            sources.advance(&mut copy.actors, simulation, &Tick::new(simulation.time(), f64::INFINITY))?;
        }
        copy.scene(simulation)
    }
}
