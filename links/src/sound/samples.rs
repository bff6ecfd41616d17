//! Sound as it is handed on, and samples that come with no header.

use std::io::{self, ErrorKind, Read};

pub const SAMPLE_FORMATS: [&str; 5] = ["s16", "s24", "s32", "f32", "u8"];

/// A stretch of sound: frames of one sample for each channel, from -1 to 1.
pub struct Samples<'a> {
    pub interleaved: &'a [f32],
    pub channels: usize,
    pub rate: u32,
}

/// How to read samples that come with no header, and the gain of all sound.
#[derive(Clone)]
pub struct Raw {
    /// One of [`SAMPLE_FORMATS`], with the low byte first.
    pub format: String,
    pub rate: u32,
    pub channels: usize,
    pub gain: f64,
}

impl Default for Raw {
    fn default() -> Self {
        Self { format: SAMPLE_FORMATS[0].to_owned(), rate: 48_000, channels: 1, gain: 1.0 }
    }
}

impl Raw {
    /// Gives `take` the sound as it comes, until that returns false.
    pub(super) fn read(
        &self,
        mut source: impl Read,
        mut take: impl FnMut(Samples) -> bool,
    ) -> io::Result<()> {
        let (size, sample): (usize, fn(&[u8]) -> f32) = match self.format.as_str() {
            "u8" => (1, |bytes| (f32::from(bytes[0]) - 128.0) / 128.0),
            "f32" => (4, |bytes| f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]])),
            "s16" => (2, signed_sample),
            "s24" => (3, signed_sample),
            _ => (4, signed_sample),
        };
        let mut waiting = Vec::new();
        let mut bytes = [0; 4096];
        loop {
            match source.read(&mut bytes) {
                Ok(0) => return Ok(()),
                Err(cause) if cause.kind() == ErrorKind::Interrupted => continue,
                Err(cause) => return Err(cause),
                Ok(length) => waiting.extend(&bytes[..length]),
            }
            let whole = waiting.len() - waiting.len() % (size * self.channels);
            let samples: Vec<f32> = waiting.drain(..whole).as_slice().chunks(size).map(sample).collect();
            if !take(Samples { interleaved: &samples, channels: self.channels, rate: self.rate }) {
                return Ok(());
            }
        }
    }
}

/// Up to four bytes, with the low one first, as a number from -1 to 1.
fn signed_sample(bytes: &[u8]) -> f32 {
    let mut widened = [0; 4];
    widened[4 - bytes.len()..].copy_from_slice(bytes);
    i32::from_le_bytes(widened) as f32 / -(i32::MIN as f32)
}
