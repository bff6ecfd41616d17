//! A run that another program steps: it hands in a voice, and takes out poses.

use std::sync::Arc;

use crossbeam_channel::Sender;
use reflexa_runtime::{Error, Model, Simulation, Snapshot, Variable, VariableKind};
use reflexa_source::document::names::whole_name;
use reflexa_speech::{Analyser, FRAME_RATE, Frame};
use reflexa_stage::{BONES, Pose, Scene, roots};

use crate::voice::Voice;
use crate::{Mapping, Staging};

const MOST_WAITING_SECONDS: usize = 4 * 3600;

/// A placement and a size.
type Root = ([f32; 7], f32);

struct Speaker {
    voice: Voice,
    analyser: Analyser,
    /// The rate and the channels.
    format: (u32, usize),
    /// `None` once the talk has ended.
    frames: Option<Sender<Option<Frame>>>,
}

/// One member as the stage has it. A placement is a place and then a turn as a quaternion, with y up.
pub struct Posed {
    /// Of the point between its feet.
    pub root: [f32; 7],
    pub size: f32,
    /// For each of the stage's bones, against its parent.
    pub bones: Vec<[f32; 7]>,
    pub shapes: Vec<f32>,
}

pub struct Session {
    pub simulation: Simulation,
    speaker: Option<Speaker>,
    staging: Option<Staging>,
    /// As of the last step, once it has been asked for: the scene, and each member's root.
    scene: Option<(Scene, Vec<Root>)>,
}

fn placement([x, y, z]: [f32; 3], [i, j, k, w]: [f32; 4]) -> [f32; 7] {
    [x, y, z, i, j, k, w]
}

impl Session {
    pub fn new(model: &Model) -> Result<Self, Error> {
        Ok(Self { simulation: Simulation::new(model)?, speaker: None, staging: None, scene: None })
    }

    /// An output, or else an input or a param, or else any signal.
    pub fn variable(&self, name: &str) -> Result<Variable, Error> {
        let model = self.simulation.model();
        let whole = whole_name(name);
        if model.outputs().any(|output| output.name() == whole) {
            return model.signal(name);
        }
        model.input(name).or_else(|_| model.param(name)).or_else(|_| model.signal(name))
    }

    /// Before the first step, a signal has the value that this will give it.
    pub fn read(&mut self, variable: &Variable, values: &mut [f64]) -> Result<(), Error> {
        let is_computed = !matches!(variable.kind(), VariableKind::Input | VariableKind::Param);
        if is_computed && self.simulation.steps_taken() == 0 {
            self.simulation.keep(variable)?;
            self.simulation.preview()?;
        }
        self.simulation.read(variable, values).or_else(|_| {
            self.simulation.keep(variable)?;
            let error = Error::new(format!("`{}` was not computed in the last step", variable.name()));
            Err(error.with_help("it is from now on; read it once before the first step".to_owned()))
        })
    }

    pub fn step(&mut self) -> Result<(), Error> {
        let simulation = &mut self.simulation;
        if let Some(speaker) = &mut self.speaker {
            let model = simulation.model().clone();
            let mut applied = Ok(());
            let step = simulation.steps_taken();
            if !speaker
                .voice
                .play(step, &model, &mut |change, _| applied = simulation.apply(&change).map(drop))
            {
                self.speaker = None;
            }
            applied?;
        }
        let Some(staging) = &mut self.staging else { return simulation.step() };
        self.scene = None;
        staging.prepare(simulation)?;
        let before = simulation.steps_taken();
        let outcome = simulation.step();
        // A step on which an assertion fails is taken all the same.
        if simulation.steps_taken() > before {
            staging.observe(simulation, simulation.actions())?;
        }
        outcome
    }

    /// The samples wait, and each step takes its share of them. The first start a talk.
    pub fn hear(&mut self, interleaved: &[f32], rate: u32, channels: usize) -> Result<(), Error> {
        if !(1000..=768_000).contains(&rate) || !(1..=64).contains(&channels) {
            let given = format!("{rate} Hz with {channels} channels");
            return Err(Error::new(format!(
                "a voice has 1000 to 768000 Hz and 1 to 64 channels, not {given}"
            )));
        }
        if !interleaved.len().is_multiple_of(channels) {
            return Err(Error::new(format!("{} samples do not fill {channels} channels", interleaved.len())));
        }
        let speaker = match &mut self.speaker {
            Some(speaker) if speaker.frames.is_some() => speaker,
            other => {
                let (voice, frames) = Voice::fed(self.simulation.model())?;
                other.insert(Speaker {
                    voice: voice.starting_at(self.simulation.steps_taken()),
                    analyser: Analyser::new(rate, channels),
                    format: (rate, channels),
                    frames: Some(frames),
                })
            }
        };
        let Speaker { analyser, format, frames: Some(frames), .. } = speaker else { return Ok(()) };
        if *format != (rate, channels) {
            return Err(Error::new(format!("the talk began at {} Hz with {} channels", format.0, format.1)));
        }
        if frames.len() > MOST_WAITING_SECONDS * FRAME_RATE as usize {
            return Err(Error::new(
                "over the limit of four hours of voice is waiting; take some steps first",
            ));
        }
        analyser.add(interleaved, |frame| _ = frames.send(Some(frame)));
        Ok(())
    }

    /// The talk ends once the samples that are waiting have been heard.
    pub fn end_talk(&mut self) {
        if let Some(speaker) = &mut self.speaker {
            speaker.frames = None;
        }
    }

    /// A snapshot has neither a talk nor the members' motion, so those start afresh.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.simulation.restore(snapshot);
        self.speaker = None;
        self.scene = None;
        if let Some(staging) = &mut self.staging {
            staging.restore(Vec::new());
        }
    }

    /// From the next step on, the members move as on the stage.
    pub fn follow_poses(&mut self, mapping: Arc<Mapping>) {
        self.staging = Some(Staging::new(mapping));
        self.scene = None;
    }

    pub fn pose(&mut self, member: usize) -> Result<Posed, Error> {
        let staging = self.staging.as_ref().filter(|staging| !staging.actors().is_empty());
        let staging =
            staging.ok_or_else(|| Error::new("there are no poses until they are followed for a step"))?;
        let (scene, roots) = match &mut self.scene {
            Some(known) => known,
            unknown => {
                let scene = staging.scene(&self.simulation)?;
                let roots = roots(&scene).into_iter().zip(&scene.actors).map(|(root, actor)| {
                    // A member who is only a thing has no size, and so no turn.
                    let (_, turn, place) = root.to_scale_rotation_translation();
                    let turn = if turn.is_finite() { turn.into() } else { [0.0, 0.0, 0.0, 1.0] };
                    (placement(place.into(), turn), actor.body.size)
                });
                let roots = roots.collect();
                unknown.insert((scene, roots))
            }
        };
        let (Some(actor), Some(&(root, size))) = (scene.actors.get(member), roots.get(member)) else {
            return Err(Error::new(format!("there is no member {member}, since there are {}", roots.len())));
        };
        let pose = Pose::of(actor);
        let bones =
            (0..BONES.len()).map(|bone| pose.local(bone)).map(|(at, turn)| placement(at.into(), turn.into()));
        let shapes = staging.mapping.blend_shapes(&pose.face).map(|(_, amount)| amount as f32);
        Ok(Posed { root, size, bones: bones.collect(), shapes: shapes.collect() })
    }
}
