//! The panels around the canvas.

mod annotations;
pub mod audience;
pub mod breadcrumb;
pub mod links;
pub mod lists;
pub mod members;
pub mod palette;
pub mod plot;
mod runs;
pub mod scopes;
pub mod stage;
mod states;
pub mod timeline;
pub mod toolbar;
