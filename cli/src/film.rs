//! `reflexa film`, which is a run with a camera on it.

use std::io::IsTerminal;
use std::sync::Arc;

use reflexa_links::{Film, LinkKind, Mapping, Take, Track, VoiceSource, Written};
use reflexa_runtime::{Batch, Error, Model, Simulation};
use reflexa_source::text::has_ending;
use reflexa_source::time;
use reflexa_stage::{Camera, Viewpoint};

use crate::args::{Filming, RunArgs};
use crate::console::{self, Failure};
use crate::observers::Observer;

/// For a run of so many steps.
pub fn start(
    filming: &Filming,
    args: &RunArgs,
    model: &Model,
    steps: u64,
) -> Result<Box<dyn Observer>, Failure> {
    let Filming { path, flags } = filming;
    let end = if steps == u64::MAX {
        f64::INFINITY
    } else {
        time::seconds(steps.saturating_sub(1), model.step_size())
    };
    let from = flags.at.unwrap_or(flags.from);
    if from > end {
        let advice = if args.replay.is_some() { "" } else { "; --duration makes it longer" };
        return Err(format!("the run ends at {end} s, before {from} s{advice}").into());
    }
    let take = Take {
        path: path.clone(),
        camera: Camera {
            viewpoint: viewpoint(flags.camera.as_deref(), model)?,
            turn: flags.turn,
            zoom: flags.zoom,
        },
        size: flags.size,
        is_annotated: !flags.no_labels,
        from,
        until: flags.at.is_none().then_some(end),
        rate: flags.fps,
        soundtrack: if has_ending(path, "mp4") { soundtrack(args, model)? } else { Vec::new() },
    };
    let mapping = Arc::new(Mapping::open(args.links.mapping.as_deref())?);
    Ok(Box::new(Shooting {
        is_alone: args.written().len() == 1,
        film: Film::start(take, model, mapping, args.is_paced())?,
    }))
}

fn viewpoint(camera: Option<&str>, model: &Model) -> Result<Viewpoint, Error> {
    let name = match camera {
        None => return Ok(Viewpoint::Usual),
        Some("speaker") => return Ok(Viewpoint::Speaker),
        Some("orbit") => return Ok(Viewpoint::Orbit),
        Some(other) => other.strip_prefix("follow:").unwrap_or(other),
    };
    Ok(Viewpoint::Follow(model.find_members(name)?.start))
}

fn soundtrack(args: &RunArgs, model: &Model) -> Result<Vec<Track>, Error> {
    let mut tracks = Track::of_cues(model);
    for (kind, target) in args.links.wanted() {
        match kind.file_of_sound(&target) {
            Some(path) => {
                // A replay does not open it, so this is what finds a file that is no sound.
                if args.replay.is_some() {
                    VoiceSource::File(path.clone()).length()?;
                }
                tracks.push(Track { path, start: 0.0, end: f64::INFINITY });
            }
            None if matches!(kind, LinkKind::Voice | LinkKind::Sound) => {
                console::warn(&format!(
                    "{} {target} is not a file, so the film will not have its sound",
                    kind.title()
                ));
            }
            None => {}
        }
    }
    Ok(tracks)
}

struct Shooting {
    film: Film,
    /// Whether the run writes nothing else.
    is_alone: bool,
}

impl Observer for Shooting {
    fn prepare(&mut self, simulation: &mut Simulation) -> Result<u64, Error> {
        self.film.prepare(simulation)
    }

    fn observe(&mut self, simulation: &Simulation, batch: &Batch) -> Result<(), Error> {
        self.film.observe(simulation, batch.actions())
    }

    fn ends_the_run(&self) -> bool {
        self.is_alone && self.film.is_done()
    }

    fn write(self: Box<Self>) -> Result<(), Failure> {
        let Written { names, warning } = self.film.finish()?;
        if let Some(warning) = warning {
            console::warn(&warning);
        }
        if std::io::stderr().is_terminal() {
            console::note(&format!("wrote {names}"));
        }
        Ok(())
    }
}
