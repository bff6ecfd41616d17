//! Following a value without a jerk.

/// The moment that actors advance to.
pub struct Tick {
    pub time: f64,
    /// Since the last tick.
    pub(super) seconds: f32,
    /// For each part, the share of the way to its target that it goes in this tick.
    pub(super) eyes: f32,
    pub(super) face: f32,
    pub(super) head: f32,
    pub(super) trunk: f32,
}

impl Tick {
    /// `seconds` have passed since the last one.
    pub fn new(time: f64, seconds: f64) -> Self {
        let share = |lag: f64| (1.0 - (-seconds / lag).exp()) as f32;
        Self {
            time,
            seconds: seconds as f32,
            eyes: share(0.015),
            face: share(0.05),
            head: share(0.1),
            trunk: share(0.22),
        }
    }
}

/// Two lags in a row.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Smooth {
    first: f32,
    pub value: f32,
}

impl Smooth {
    pub fn follow(&mut self, target: f32, share: f32) {
        // Arithmetic is many times slower on the tiny numbers that a decay would end in.
        if (target - self.value).abs() + (target - self.first).abs() < 1e-6 {
            *self = Self { first: target, value: target };
            return;
        }
        self.first += share * (target - self.first);
        self.value += share * (self.first - self.value);
    }
}
