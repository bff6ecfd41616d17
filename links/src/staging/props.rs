//! Reads the outputs of the `prop` and `terrain` blocks.

use std::sync::Arc;

use reflexa_runtime::{BlockInstance, Error, Model, Simulation, Variable};
use reflexa_stage::{Prop, PropKind, Shape, Vec3, can_be_drawn};

use crate::probe::body_of;

const MOST_PROPS: usize = 2000;

/// One `prop` block.
struct Source {
    /// The members whose diagram has it.
    players: Vec<usize>,
    kind: Arc<PropKind>,
    /// Its place, size, heading, and how far it is shown.
    signals: [Variable; 4],
    /// Whether those members have no body, and so are where it is.
    stands_for_them: bool,
}

pub struct Scenery {
    props: Vec<Source>,
    /// With a member who has them.
    hills: Option<(Variable, usize)>,
}

fn players(block: BlockInstance, model: &Model) -> Vec<usize> {
    (0..model.members().len()).filter(|&member| block.is_played_by(member)).collect()
}

/// A row for each member.
fn read(simulation: &Simulation, signal: &Variable) -> Result<Vec<f64>, Error> {
    let mut rows = vec![0.0; simulation.model().members().len() * signal.width()];
    simulation.read(signal, &mut rows)?;
    Ok(rows)
}

fn point(numbers: &[f64]) -> Vec3 {
    Vec3::new(numbers[0] as f32, numbers[1] as f32, numbers[2] as f32)
}

impl Source {
    fn of(block: BlockInstance, model: &Model) -> Option<Self> {
        let players = players(block, model);
        let word = |field| block.text(field).to_owned();
        let shape = Shape::named(block.text("shape"))?;
        Some(Self {
            stands_for_them: body_of(model, *players.first()?).is_none(),
            players,
            kind: Arc::new(PropKind { shape, colour: word("colour"), label: word("label") }),
            signals: [
                block.output("place")?,
                block.output("size")?,
                block.output("heading")?,
                block.output("shown")?,
            ],
        })
    }

    fn add_props(&self, simulation: &Simulation, props: &mut Vec<Prop>) -> Result<(), Error> {
        let count = self.signals[1].width();
        let [places, sizes, headings, shown] = self.signals.each_ref().map(|signal| read(simulation, signal));
        let [places, sizes, headings, shown] = [places?, sizes?, headings?, shown?];
        let prop = |index: usize| Prop {
            kind: self.kind.clone(),
            place: point(&places[3 * index..]),
            size: sizes[index] as f32,
            heading: headings[index] as f32,
            shown: shown[index] as f32,
        };
        let mut last = Vec::new();
        for member in &self.players {
            let own: Vec<Prop> = (member * count..(member + 1) * count).map(prop).collect();
            // What all members agree on is one thing.
            if own != last {
                props.extend(own.iter().filter(|prop| prop.can_be_drawn()).cloned());
                last = own;
            }
            props.truncate(MOST_PROPS);
        }
        Ok(())
    }
}

impl Scenery {
    pub fn of(model: &Model) -> Self {
        let of_type = |name| model.block_instances().filter(move |block| block.block_type().name == name);
        let hills_of = |block: BlockInstance| Some((block.output("hills")?, *players(block, model).first()?));
        Self {
            props: of_type("prop").filter_map(|block| Source::of(block, model)).collect(),
            hills: of_type("terrain").find_map(hills_of),
        }
    }

    /// What the run must keep for it.
    pub fn signals(&self) -> impl Iterator<Item = &Variable> {
        self.props.iter().flat_map(|source| &source.signals).chain(self.hills.iter().map(|(hills, _)| hills))
    }

    pub fn props(&self, simulation: &Simulation) -> Result<Vec<Prop>, Error> {
        let mut props = Vec::new();
        for source in &self.props {
            source.add_props(simulation, &mut props)?;
        }
        Ok(props)
    }

    pub fn hills(&self, simulation: &Simulation) -> Result<Vec<[f64; 4]>, Error> {
        let Some((signal, member)) = &self.hills else { return Ok(Vec::new()) };
        let mut numbers = vec![0.0; signal.width()];
        simulation.read_members(signal, *member..member + 1, &mut numbers)?;
        let hills = numbers.as_chunks().0.iter().copied();
        Ok(hills.filter(|hill: &[f64; 4]| can_be_drawn(hill)).collect())
    }

    /// By member, where the first prop of each who has no body is. It is empty if there is no such member.
    pub fn places_of_owners(&self, simulation: &Simulation) -> Result<Vec<Option<Vec3>>, Error> {
        let mut owners = Vec::new();
        // Backwards, so that a diagram's first block counts.
        for source in self.props.iter().rev().filter(|source| source.stands_for_them) {
            owners.resize(simulation.model().members().len(), None);
            let places = read(simulation, &source.signals[0])?;
            for &member in &source.players {
                let place = &places[member * source.signals[0].width()..][..3];
                owners[member] = Some(if can_be_drawn(place) { point(place) } else { Vec3::ZERO });
            }
        }
        Ok(owners)
    }
}
