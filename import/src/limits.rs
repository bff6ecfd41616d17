//! Sizes past which a model is refused. Those of diagrams count too.

/// Of the file, and of what is unpacked from it.
pub const BYTES: u64 = 128 << 20;
/// Sections within sections. Each branch of a line is one.
pub const NESTING: usize = 500;
/// Sections and their entries, in one file.
pub const ENTRIES: usize = 5_000_000;
/// Brackets within brackets in MATLAB's language.
pub const BRACKETS: usize = 50;
/// Numbers that are worked out for all of a model's expressions and scripts together.
pub const NUMBERS: usize = 20_000_000;
/// The letters of one formula.
pub const FORMULA: usize = 10_000;

pub fn too_large() -> String {
    format!("it is, or unpacks to, over the limit of {} MiB", BYTES >> 20)
}
