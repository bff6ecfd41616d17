//! What the stage draws: the outputs of the `body`, `prop` and `terrain` blocks.

use std::sync::Arc;

use reflexa_runtime::authoring::{self, Placed, blocks_of_type, columns_of, own_signal};
use reflexa_runtime::{Model, Simulation};

const MOST_PROPS: usize = 2000;

#[derive(Clone, Copy, Default)]
pub struct Body {
    pub place: [f32; 3],
    pub heading: f32,
    pub gaze: [f32; 3],
    pub gaze_extent: f32,
    /// Happiness, sadness, surprise, fear, anger and disgust.
    pub face: [f32; 6],
    pub posture: f32,
    pub shielding: f32,
    pub field_of_view: f32,
    /// 0 for a member who has no body. It is then where its first prop is.
    pub size: f32,
}

#[derive(Clone, PartialEq)]
pub struct Prop {
    /// Its shape, colour and label.
    pub words: Arc<[String; 3]>,
    pub place: [f32; 2],
    pub size: f32,
    pub heading: f32,
    pub shown: f32,
}

#[derive(Clone, Default)]
pub struct Scene {
    /// One for each member, or none if no diagram has a body or a prop.
    pub bodies: Vec<Body>,
    pub props: Vec<Prop>,
    pub hills: Vec<[f64; 4]>,
}

/// One block, with the watched columns of the outputs that repeat its fields.
struct Source {
    role: usize,
    words: Arc<[String; 3]>,
    columns: Vec<usize>,
}

#[derive(Default)]
pub struct SceneSampler {
    bodies: Vec<Source>,
    props: Vec<Source>,
    terrains: Vec<Source>,
}

const TYPES: [&str; 3] = ["body", "prop", "terrain"];

fn shown_signals(model: &Model, block: &Placed) -> impl Iterator<Item = String> {
    block
        .block_type
        .outputs
        .iter()
        .filter(|output| output.repeats_field)
        .map(|output| own_signal(model, block, &output.name))
}

impl SceneSampler {
    /// What must be watched.
    pub fn signals(model: &Model) -> Vec<String> {
        TYPES
            .iter()
            .flat_map(|name| blocks_of_type(model, name))
            .flat_map(|block| shown_signals(model, block))
            .collect()
    }

    pub fn new(simulation: &Simulation) -> Self {
        let model = simulation.model();
        let source = |block: &Placed| {
            let columns = shown_signals(model, block).flat_map(|signal| columns_of(model, &signal));
            let columns: Vec<usize> =
                columns.filter_map(|column| authoring::column_index(simulation, &column)).collect();
            let words = Arc::new(["shape", "colour", "label"].map(|field| block.text(field).to_owned()));
            (!columns.is_empty()).then_some(Source { role: block.role, words, columns })
        };
        let [bodies, props, terrains] =
            TYPES.map(|name| blocks_of_type(model, name).filter_map(source).collect());
        Self { bodies, props, terrains }
    }

    pub fn sample(&self, simulation: &Simulation) -> Scene {
        let (model, mut scene) = (simulation.model(), Scene::default());
        let read = |source: &Source, index: usize, member: usize| {
            authoring::read(simulation, source.columns[index], member)
        };
        let players = |source: &Source| {
            let role = source.role;
            (0..model.members().len()).filter(move |&member| authoring::role_of(model, member) == role)
        };
        scene.bodies.resize(
            if self.bodies.is_empty() && self.props.is_empty() { 0 } else { model.members().len() },
            Body::default(),
        );
        // Backwards, so that a diagram's first block counts.
        for source in self.props.iter().rev() {
            let (count, mut last) = (source.columns.len() / 6, Vec::new());
            for member in players(source) {
                let at = |index: usize| read(source, index, member) as f32;
                let prop = |i: usize| Prop {
                    words: source.words.clone(),
                    place: [at(3 * i), at(3 * i + 1)],
                    size: at(3 * count + i),
                    heading: at(4 * count + i),
                    shown: at(5 * count + i),
                };
                scene.bodies[member].place = [at(0), at(1), 0.0];
                // What all members agree on is one thing.
                if scene.props.len() < MOST_PROPS && !(0..count).map(prop).eq(last.iter().cloned()) {
                    last = (0..count).map(prop).collect();
                    scene.props.extend(last.iter().cloned());
                }
            }
        }
        scene.props.reverse();
        for (source, member) in
            self.bodies.iter().rev().flat_map(|source| players(source).map(move |member| (source, member)))
        {
            let [
                x,
                y,
                z,
                heading,
                gaze_x,
                gaze_y,
                gaze_z,
                gaze_extent,
                face @ ..,
                posture,
                shielding,
                field_of_view,
                size,
            ] = std::array::from_fn::<_, 18, _>(|index| read(source, index, member) as f32);
            let (place, gaze) = ([x, y, z], [gaze_x, gaze_y, gaze_z]);
            scene.bodies[member] =
                Body { place, heading, gaze, gaze_extent, face, posture, shielding, field_of_view, size };
        }
        if let Some((source, member)) =
            self.terrains.iter().find_map(|source| Some((source, players(source).next()?)))
        {
            let hill = |hill: usize| std::array::from_fn(|index| read(source, 4 * hill + index, member));
            scene.hills = (0..source.columns.len() / 4).map(hill).collect();
        }
        scene
    }
}
