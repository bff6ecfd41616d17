//! Loads, compiles and runs Reflexa block diagrams for a whole audience.
//!
//! A [`Setup`] loads a [`Model`], and a [`Simulation`] runs it. A [`Variable`] describes one of the model's
//! params, inputs or signals, and is the handle for reading or setting it for all members at once:
//!
//! ```
//! use reflexa_runtime::{Setup, Simulation};
//!
//! let model = Setup::new("lib:reflexive/agent").members(3).load()?;
//! let amplitude = model.input("amplitude")?;
//! let mut simulation = Simulation::new(&model)?;
//! while simulation.time() < 1.0 {
//!     simulation.step()?;
//! }
//! simulation.set(&amplitude, &[0.0, 1.0, 0.0])?;
//! simulation.step()?;
//!
//! let startled = simulation.actions().find(|action| action.name() == "startle");
//! assert_eq!(startled.map(|action| action.member()), Some("m_2"));
//! # Ok::<(), reflexa_runtime::Error>(())
//! ```
//!
//! # Features
//!
//! All are on by default.
//!
//! - `parquet` reads casts and input tables in Parquet.
//! - `workbooks` reads them in `.xlsx`, `.xls` and `.ods`.
//! - `export` adds the module of that name, which writes traces and events. It needs `parquet`.
//! - `realtime` adds the module of that name, which paces a run by the clock.

// The layers. Each imports only from those before it in this list, which a test checks.

mod compile;

mod cast;

mod input_table;

mod plan;

mod exec;

mod model;

mod simulation;

pub mod replay;

#[doc(hidden)]
#[allow(missing_docs)]
pub mod transcript;

#[cfg(feature = "export")]
pub mod export;

#[cfg(feature = "realtime")]
pub mod realtime;

pub use compile::roles::is_absent;
pub use model::{ActionType, BlockInstance, Member, Model, Setup, Variable, VariableKind, Variant};
/// For declaring blocks of your own.
pub use reflexa_blocks as blocks;
pub use reflexa_blocks::Solver;
pub use reflexa_source::document::bundled_diagrams;
pub use reflexa_source::formula::literal::evaluate;
pub use reflexa_source::table::Table;
pub use reflexa_source::{Error, Problem};
pub use simulation::{Action, Batch, Change, MemberState, OwnedAction, Simulation, Snapshot};

/// Runs the manual's examples as tests.
#[cfg(doctest)]
#[doc = include_str!("../../docs/embedding.md")]
struct Manual;
