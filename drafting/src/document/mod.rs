//! The TOML text, which is the only truth of an open diagram: reading it, changing it, undoing and saving.

mod adding;
pub mod casting;
mod clipboard;
mod copying;
pub mod cues;
mod draft;
pub mod edit;
pub mod fitted;
mod following;
mod grouping;
pub mod members;
pub mod outline;
mod recorded;
pub mod recovery;
pub mod references;
mod reloading;
mod saving;
pub mod sets;
pub mod states;
#[cfg(test)]
mod tests;
pub mod toml;
mod ungrouping;
pub mod value;
pub mod workspace;

pub use adding::FIRST_FRAME;
pub use clipboard::copy;
pub use saving::{link, moved_text};
