//! From samples of sound to a level for each step.

use std::io::{self, ErrorKind, Read};

use reflexa_runtime::blocks::math::exp;
use reflexa_source::time;
use symphonia::core::audio::SampleBuffer;
use symphonia::core::errors::Error as Unreadable;
use symphonia::core::io::{MediaSource, MediaSourceStream};

/// The level rises at once, so that an onset stays steep, and falls with this time constant.
const RELEASE_SECONDS: f64 = 0.06;
/// Takes out a microphone's constant offset.
const OFFSET_SECONDS: f64 = 0.008;
pub const SAMPLE_FORMATS: [&str; 5] = ["s16", "s24", "s32", "f32", "u8"];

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

/// Gives `take` each step's level, until that returns false.
pub struct Envelope<F> {
    step_size: f64,
    gain: f64,
    take: F,
    offsets: Vec<f64>,
    level: f64,
    peak: f64,
    frames: u64,
    steps: u64,
}

impl<F: FnMut(f64) -> bool> Envelope<F> {
    pub fn new(step_size: f64, gain: f64, take: F) -> Self {
        Self { step_size, gain, take, offsets: Vec::new(), level: 0.0, peak: 0.0, frames: 0, steps: 0 }
    }

    /// The loudest channel counts, so that two in opposite phase do not cancel.
    fn add(&mut self, samples: &[f32], channels: usize, rate: u32) -> bool {
        let release = exp(-1.0 / (RELEASE_SECONDS * f64::from(rate)));
        let drift = exp(-1.0 / (OFFSET_SECONDS * f64::from(rate)));
        self.offsets.resize(channels, 0.0);
        for frame in samples.chunks_exact(channels) {
            while self.steps < time::steps(self.frames as f64 / f64::from(rate), self.step_size) {
                if !self.end_step() {
                    return false;
                }
            }
            self.level *= release;
            // Until the offset is known, it is no sound.
            let is_settled = self.frames as f64 >= 4.0 * OFFSET_SECONDS * f64::from(rate);
            for (&sample, offset) in frame.iter().zip(&mut self.offsets) {
                if !sample.is_finite() {
                    continue;
                }
                let swing = f64::from(sample) - *offset;
                *offset = f64::from(sample) - swing * drift;
                if is_settled {
                    self.level = self.level.max(swing.abs());
                }
            }
            self.peak = self.peak.max(self.level);
            self.frames += 1;
        }
        true
    }

    fn end_step(&mut self) -> bool {
        // Four decimals keep a recording of it short.
        let rounded = (self.peak * self.gain * 1e4).round() / 1e4;
        self.peak = self.level;
        self.steps += 1;
        (self.take)(rounded)
    }

    pub fn read_raw(mut self, mut source: impl Read, raw: &Raw) -> io::Result<()> {
        let (size, sample): (usize, fn(&[u8]) -> f32) = match raw.format.as_str() {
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
                Ok(0) => break,
                Err(cause) if cause.kind() == ErrorKind::Interrupted => continue,
                Err(cause) => return Err(cause),
                Ok(length) => waiting.extend(&bytes[..length]),
            }
            let whole = waiting.len() - waiting.len() % (size * raw.channels);
            let samples: Vec<f32> = waiting.drain(..whole).as_slice().chunks(size).map(sample).collect();
            if !self.add(&samples, raw.channels, raw.rate) {
                break;
            }
        }
        self.end_step();
        Ok(())
    }

    /// WAV or FLAC. A file that is cut short counts as far as it goes.
    pub fn read_encoded(mut self, source: Box<dyn MediaSource>) -> Result<(), Unreadable> {
        let stream = MediaSourceStream::new(source, Default::default());
        let mut reader = symphonia::default::get_probe()
            .format(&Default::default(), stream, &Default::default(), &Default::default())?
            .format;
        let track = reader.default_track().ok_or(Unreadable::Unsupported("it has no sound"))?;
        let mut decoder = symphonia::default::get_codecs().make(&track.codec_params, &Default::default())?;
        loop {
            let sound = match reader.next_packet() {
                Err(Unreadable::IoError(cause)) if cause.kind() == ErrorKind::UnexpectedEof => break,
                packet => decoder.decode(&packet?)?,
            };
            let spec = *sound.spec();
            let mut samples = SampleBuffer::<f32>::new(sound.capacity() as u64, spec);
            samples.copy_interleaved_ref(sound);
            if spec.rate < 1000 {
                return Err(Unreadable::Unsupported("it has under 1,000 samples a second"));
            }
            if !self.add(samples.samples(), spec.channels.count().max(1), spec.rate) {
                break;
            }
        }
        self.end_step();
        Ok(())
    }
}

/// Up to four bytes, with the low one first, as a number from -1 to 1.
fn signed_sample(bytes: &[u8]) -> f32 {
    let mut widened = [0; 4];
    widened[4 - bytes.len()..].copy_from_slice(bytes);
    i32::from_le_bytes(widened) as f32 / -(i32::MIN as f32)
}
