//! From samples of sound to a level for each step.

use reflexa_runtime::blocks::math::exp;
use reflexa_source::time;

use super::samples::Samples;

/// The level rises at once, so that an onset stays steep, and falls with this time constant.
const RELEASE_SECONDS: f64 = 0.06;
/// Takes out a microphone's constant offset.
const OFFSET_SECONDS: f64 = 0.008;
/// The offset starts at the mean of so much sound.
const OPENING_SECONDS: f64 = 0.032;

/// Gives `take` each step's level, until that returns false.
pub struct Envelope<F> {
    step_size: f64,
    gain: f64,
    take: F,
    /// For each channel. There are none until the opening is over.
    offsets: Vec<f64>,
    opening: Vec<f32>,
    channels: usize,
    rate: u32,
    level: f64,
    peak: f64,
    frames: u64,
    steps: u64,
}

impl<F: FnMut(f64) -> bool> Envelope<F> {
    pub fn new(step_size: f64, gain: f64, take: F) -> Self {
        Self {
            step_size,
            gain,
            take,
            offsets: Vec::new(),
            opening: Vec::new(),
            channels: 1,
            rate: 1,
            level: 0.0,
            peak: 0.0,
            frames: 0,
            steps: 0,
        }
    }

    /// False once `take` wants no more. The rate and the channels must stay as they began.
    pub fn add(&mut self, samples: Samples) -> bool {
        if !self.offsets.is_empty() {
            return self.follow(samples.interleaved);
        }
        self.channels = samples.channels;
        self.rate = samples.rate;
        self.opening.extend(samples.interleaved);
        self.opening.len() < self.opening_frames() * self.channels || self.end_opening()
    }

    pub fn finish(mut self) {
        if self.offsets.is_empty() {
            self.end_opening();
        }
        self.end_step();
    }

    fn opening_frames(&self) -> usize {
        (OPENING_SECONDS * f64::from(self.rate)).ceil() as usize
    }

    fn end_opening(&mut self) -> bool {
        let opening = std::mem::take(&mut self.opening);
        let frames = opening.chunks_exact(self.channels).take(self.opening_frames());
        for channel in 0..self.channels {
            let finite =
                frames.clone().map(|frame| f64::from(frame[channel])).filter(|sample| sample.is_finite());
            self.offsets.push(finite.sum::<f64>() / frames.len().max(1) as f64);
        }
        self.follow(&opening)
    }

    /// The loudest channel counts, so that two in opposite phase do not cancel.
    fn follow(&mut self, samples: &[f32]) -> bool {
        let rate = f64::from(self.rate);
        let release = exp(-1.0 / (RELEASE_SECONDS * rate));
        let drift = exp(-1.0 / (OFFSET_SECONDS * rate));
        for frame in samples.chunks_exact(self.channels) {
            // Step 0 is the silence before the sound, so that a bang at its very start is a rise.
            let step = time::steps(self.frames as f64 / rate, self.step_size).max(1);
            while self.steps < step {
                if !self.end_step() {
                    return false;
                }
            }
            self.level *= release;
            for (&sample, offset) in frame.iter().zip(&mut self.offsets) {
                if sample.is_finite() {
                    let swing = f64::from(sample) - *offset;
                    *offset = f64::from(sample) - swing * drift;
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
}
