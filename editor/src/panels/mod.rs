//! The panels around the canvas.

pub mod audience;
pub mod lists;
pub mod members;
pub mod palette;
mod people;
mod plot;
pub mod scopes;
pub mod stage;
pub mod toolbar;
