//! Studies of a model: sweeps, fits, sensitivity analyses, and the gathering of how an audience took a talk.
//!
//! This crate serves the project's own command and may change in any release.

#![allow(missing_docs)]

mod design;
mod design_table;
pub mod fit;
mod free;
mod journal;
mod levels;
mod measure;
mod numbers;
mod reception;
mod rows;
mod runner;
pub mod sensitivity;
mod sweep;

pub use design::{Factor, Study};
pub use levels::levels;
pub use measure::Statistic;
pub use numbers::mean;
pub use reception::{LOST_AND_BACK, Listener, Reception, Sample};
use reflexa_runtime::export::Cell;
pub use rows::{Outcome, Output, Point};
pub use runner::{Conditions, Progress};
pub use sweep::Sweep;

/// A NaN is an empty cell.
fn number_cell(number: f64) -> Cell<'static> {
    if number.is_nan() { Cell::Empty } else { Cell::Number(number) }
}
