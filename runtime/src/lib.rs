//! Loads, compiles and runs Reflexa block diagrams for a whole audience.
//!
//! A [`Setup`] loads a [`Model`], and a [`Simulation`] runs it:
//!
//! ```
//! use reflexa_runtime::{Setup, Simulation};
//!
//! let model = Setup::new("lib:reflexive/agent").load()?;
//! let mut simulation = Simulation::new(&model)?;
//! while simulation.time() < 1.0 {
//!     simulation.step()?;
//! }
//! simulation.set_input("amplitude", &[1.0])?;
//! simulation.step()?;
//! assert!(simulation.actions().any(|action| action.name() == "startle"));
//! # Ok::<(), reflexa_runtime::Error>(())
//! ```

#[doc(hidden)]
pub mod authoring;
mod cast;
#[allow(missing_docs)]
mod compile;
#[allow(missing_docs)]
mod document;
mod engine;
pub mod export;
mod files;
#[allow(missing_docs)]
mod formula;
mod limits;
#[doc(hidden)]
pub mod links;
mod model;
#[allow(missing_docs)]
mod monitor;
mod problem;
pub mod realtime;
mod recorded;
#[allow(missing_docs)]
mod recording;
#[doc(hidden)]
pub mod reference;
#[doc(hidden)]
pub mod schema;
mod simulation;
mod suggest;
#[doc(hidden)]
pub mod sweep;
mod text;
mod time;

pub use document::bundled_diagrams;
pub use formula::literal::evaluate;
pub use model::{Model, Setup};
pub use problem::{Error, Problem};
/// For declaring blocks of your own.
pub use reflexa_blocks as blocks;
pub use simulation::{Action, Batch, Change, Simulation, Snapshot};
