//! Runs a plan for many members at once. It knows no names, files or clocks.
//!
//! - The numbers: `memory`, made of the parts in `chunk` and `delay_line`.
//! - Running: `settle` after a change of parameters, then `step`. Both run code through `shared` and
//!   `members`. A step lends sections to `workers`, and ends with the channels (`exchange`, `neighbours`,
//!   `grid`).
//! - What a step gives: `capture` and `events`. `crowding` looks ahead at where the members are.
//! - Moving state about: `carry`, `preview` and `saved`.

pub mod capture;
pub mod carry;
mod chunk;
mod crowding;
pub mod delay_line;
pub mod events;
mod exchange;
mod grid;
mod members;
mod memory;
mod neighbours;
pub mod preview;
pub mod saved;
mod settle;
mod shared;
mod step;
pub mod workers;

pub use memory::{Machine, Memory};
pub use step::StepRange;
