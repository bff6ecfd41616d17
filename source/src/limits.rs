//! Sizes past which input is refused.

pub const FILE_BYTES: u64 = 16 << 20;
/// What a compressed table may unpack to.
pub const UNPACKED_BYTES: u64 = 1 << 30;
pub const BLOCKS: u64 = 100_000;
/// The text of a diagram, with each subsystem's counted as often as it is used.
pub const FLATTENED_BYTES: u64 = 128 << 20;
pub const SUBSYSTEM_DEPTH: usize = 32;
pub const FORMULA_DEPTH: usize = 200;
/// The entries in one of a block's tables, such as its states.
pub const TABLES: usize = 1_000;
/// In one cast.
pub const DIAGRAMS: usize = 100;
pub const WIDTH: usize = 10_000;
/// Single numbers that a step computes for one member.
pub const VALUES: usize = 4_000_000;
pub const MEMBERS: usize = 1_000_000;
pub const STATE_BYTES: u64 = 4 << 30;
/// Of one factor of a sweep, and of all together.
pub const LEVELS: u64 = 1_000_000;
pub const RUNS: u64 = 1_000_000_000;
pub const PROBLEMS: usize = 200;

pub(crate) fn check_unpacked(bytes: u64) -> Result<(), String> {
    if bytes > UNPACKED_BYTES {
        let limit = UNPACKED_BYTES >> 30;
        return Err(format!("it unpacks to over the limit of {limit} GiB; save it as plain CSV"));
    }
    Ok(())
}

/// `100000` as `100,000`.
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}
