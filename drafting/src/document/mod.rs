//! The TOML text, which is the only truth of an open diagram: reading it, changing it, undoing and saving.

mod adding;
pub mod casting;
mod clipboard;
mod copying;
mod draft;
pub mod edit;
mod following;
mod grouping;
pub mod members;
pub mod outline;
pub mod recovery;
pub mod references;
mod reloading;
mod saving;
#[cfg(test)]
mod tests;
pub mod toml;
pub mod value;
pub mod workspace;

pub use clipboard::copy;
