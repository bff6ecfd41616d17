//! Films a run, with no window.

mod reel;
mod video;

use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;

use crossbeam_channel::{Sender, bounded};
pub use reel::{Written, write_png};
use reflexa_runtime::{Action, Error, Model, Simulation};
use reflexa_stage::{Actor, Camera, Frame, LONGEST_SIDE, Renderer, Scene, Shot, Viewpoint};
pub use video::Track;

use self::reel::Reel;
use crate::{Mapping, Staging};

const SHORTEST_SIDE: u32 = 16;
const FRAME_RATES: std::ops::RangeInclusive<f64> = 0.01..=240.0;
/// For the scenes that wait to be drawn, while a run keeps real time.
const QUEUED_BYTES: usize = 512 << 20;

/// What to film.
#[derive(Clone)]
pub struct Take {
    /// A .mp4 or a .png file.
    pub path: PathBuf,
    pub camera: Camera,
    pub size: [u32; 2],
    pub is_annotated: bool,
    /// The time of the first frame, in seconds.
    pub from: f64,
    /// When it ends, if the run has not by then. With `None` it is one still.
    pub until: Option<f64>,
    /// Frames a second.
    pub rate: f64,
    pub soundtrack: Vec<Track>,
}

impl Take {
    fn check(&self) -> Result<(), String> {
        let [width, height] = self.size;
        if !self.size.iter().all(|side| (SHORTEST_SIDE..=LONGEST_SIDE).contains(side)) {
            return Err(format!(
                "a picture of {width}x{height} cannot be made: \
                 each side is from {SHORTEST_SIDE} to {LONGEST_SIDE}"
            ));
        }
        if !FRAME_RATES.contains(&self.rate) {
            let (least, most) = FRAME_RATES.into_inner();
            return Err(format!("a film has from {least} to {most} frames a second, and not {}", self.rate));
        }
        match self.until {
            Some(until) if until < self.from => {
                Err(format!("the film would start at {} s, after its end at {until} s", self.from))
            }
            _ => Ok(()),
        }
    }

    /// The step that a frame shows, which is the last one at or before its time. `None` past the end.
    fn step_of(&self, frame: u64, step_size: f64) -> Option<u64> {
        let time = self.from + frame as f64 / self.rate;
        let is_within = frame == 0 || self.until.is_some_and(|until| time < until - 1e-9);
        is_within.then(|| (time / step_size + 1e-6) as u64)
    }
}

pub struct Film {
    take: Take,
    staging: Staging,
    /// By name, since an edit can move a member.
    followed: Option<String>,
    frames: u64,
    /// The step of the next frame.
    due: Option<u64>,
    scenes: Sender<(Scene, Shot)>,
    /// It ends early only if it fails.
    drawing: JoinHandle<Result<Reel, String>>,
}

impl Film {
    /// Finds out now whether the film can be made. The camera's member is one of `model`.
    pub fn start(take: Take, model: &Model, mapping: Arc<Mapping>, is_paced: bool) -> Result<Self, Error> {
        take.check().map_err(Error::new)?;
        let mut reel = Reel::open(&take).map_err(Error::new)?;
        let mut renderer = Renderer::new().map_err(Error::new)?;
        let room =
            if is_paced { QUEUED_BYTES / size_of::<Actor>() / model.members().len().max(40) } else { 0 };
        let (scenes, inbox) = bounded::<(Scene, Shot)>(room.max(1));
        let drawing = std::thread::spawn(move || {
            let mut frame = Frame::default();
            for (scene, shot) in inbox {
                frame.build(&scene, &shot);
                let mut image = renderer.render(&frame)?;
                image.write(&frame.labels);
                reel.add(&image)?;
            }
            Ok(reel)
        });
        let followed = match take.camera.viewpoint {
            Viewpoint::Follow(member) => model.member(member).map(|member| member.name().to_owned()),
            _ => None,
        };
        let due = take.step_of(0, model.step_size());
        Ok(Self { take, staging: Staging::new(mapping), followed, frames: 0, due, scenes, drawing })
    }

    /// To call before the run goes on. Gives the most steps that it may take until it is observed.
    pub fn prepare(&mut self, simulation: &mut Simulation) -> Result<u64, Error> {
        let to_frame =
            self.due.map_or(u64::MAX, |due| due.saturating_add(1).saturating_sub(simulation.steps_taken()));
        Ok(self.staging.prepare(simulation)?.min(to_frame.max(1)))
    }

    /// To call after those steps, with their actions.
    pub fn observe<'a>(
        &mut self,
        simulation: &Simulation,
        actions: impl Iterator<Item = Action<'a>>,
    ) -> Result<(), Error> {
        self.staging.observe(simulation, actions)?;
        let model = simulation.model();
        while self.due.is_some_and(|due| due < simulation.steps_taken()) {
            let mut camera = self.take.camera;
            if let Some(name) = &self.followed {
                camera.viewpoint = model.member_index(name).map_or(Viewpoint::Orbit, Viewpoint::Follow);
            }
            let shot = Shot {
                camera,
                size: self.take.size,
                chosen: Vec::new(),
                is_annotated: self.take.is_annotated,
            };
            if self.scenes.send((self.staging.scene(simulation)?, shot)).is_err() {
                // The drawing has failed. The run may have other work, so that is told only at the finish.
                self.due = None;
                break;
            }
            self.frames += 1;
            self.due = self.take.step_of(self.frames, model.step_size());
        }
        Ok(())
    }

    /// Whether it has all its frames, or has failed.
    pub fn is_done(&self) -> bool {
        self.due.is_none()
    }

    /// Draws what is left, and puts the film in its place.
    pub fn finish(self) -> Result<Written, Error> {
        drop(self.scenes);
        let drawn =
            self.drawing.join().unwrap_or_else(|_| Err("the drawing stopped unexpectedly".to_owned()));
        let reel = drawn.map_err(Error::new)?;
        if self.frames == 0 {
            return Err(Error::new(format!(
                "the run ended before {} s, so there is no picture",
                self.take.from
            )));
        }
        reel.close(&self.take, self.frames).map_err(Error::new)
    }
}
