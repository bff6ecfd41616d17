//! The panels around the canvas.

mod annotations;
pub mod audience;
pub mod links;
pub mod lists;
pub mod members;
pub mod palette;
mod plot;
pub mod scopes;
pub mod stage;
mod timeline;
pub mod toolbar;
