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
mod exec;
pub mod export;
mod input_table;
#[doc(hidden)]
pub mod links;
mod model;
#[allow(missing_docs)]
mod monitor;
mod plan;
pub mod realtime;
#[doc(hidden)]
pub mod reference;
#[allow(missing_docs)]
mod replay;
#[doc(hidden)]
pub mod schema;
mod simulation;
#[doc(hidden)]
pub mod sweep;

pub use model::{Model, Setup};
/// For declaring blocks of your own.
pub use reflexa_blocks as blocks;
pub use reflexa_source::document::bundled_diagrams;
pub use reflexa_source::formula::literal::evaluate;
pub use reflexa_source::{Error, Problem};
pub use simulation::{Action, Batch, Change, Simulation, Snapshot};
