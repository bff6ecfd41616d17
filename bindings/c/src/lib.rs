//! Reflexa as a C library. `include/reflexa.h` is made from these files, and says what a caller must keep to.

#![allow(unsafe_code)]
// Every function asks the same of its pointers, which the header says once.
#![allow(clippy::missing_safety_doc, clippy::undocumented_unsafe_blocks)]

mod actions;
/// cbindgen:ignore
mod fmi;
mod listing;
mod poses;
mod setup;
mod simulation;
mod status;
#[cfg(test)]
mod tests;
