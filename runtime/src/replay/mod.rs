//! A run's [`Log`], and what is made from it: a [`Recording`], a [`Playback`], and a [`History`] to go back
//! into.
//!
//! Whatever steers a run goes through its log, and the log gives the run again to the bit:
//!
//! ```
//! use reflexa_runtime::replay::{Log, Playback};
//! use reflexa_runtime::{Batch, Change, Setup, Simulation};
//!
//! let setup = Setup::new("lib:reflexive/agent");
//! let mut simulation = Simulation::new(&setup.load()?)?;
//! let mut log = Log::new(setup);
//! while simulation.time() < 1.0 {
//!     simulation.step()?;
//! }
//! log.apply(&mut simulation, Change::for_all().input("amplitude", &[1.0]))?;
//! simulation.step()?;
//!
//! let mut playback = Playback::new(log, simulation.steps_taken(), Vec::new())?;
//! let mut batch = Batch::of_rows(playback.latest_model(), 0.0);
//! while !playback.is_finished() {
//!     playback.advance(u64::MAX, &mut batch)?;
//! }
//! assert!(batch.actions().any(|action| action.name() == "startle"));
//! # Ok::<(), reflexa_runtime::Error>(())
//! ```

mod causes;
mod explain;
mod format;
mod history;
mod log;
mod playback;
mod recording;
mod sealed;
mod writer;

pub use explain::Explanation;
pub use format::Tracing;
pub use history::History;
pub use log::{Log, Note, Revision};
pub use playback::Playback;
pub use recording::Recording;
pub use writer::RecordingWriter;
