//! The recent past of a signal, for each member of a chunk.

use reflexa_blocks::kernels::lanes::{Lanes, Slot};
use reflexa_blocks::kernels::rows::{GROUP, Row, Rows};

/// A circular buffer of rows. Their number is a power of two, so a position wraps with a mask.
#[derive(Clone, Default)]
pub struct DelayBuffer {
    rows: Rows,
    /// While a step is only previewed, nothing is stored.
    pub is_frozen: bool,
}

impl DelayBuffer {
    /// The rows that `length` positions take.
    pub fn rows_for(length: f64) -> u64 {
        (length as u64).checked_next_power_of_two().unwrap_or(u64::MAX)
    }

    pub fn rows(&self) -> usize {
        self.rows.count()
    }

    /// Grows to `rows` rows of `width` groups.
    /// Repeating the old rows leaves every position where it is looked for.
    pub fn grow(&mut self, rows: usize, width: usize) {
        let present = self.rows();
        if present == 0 {
            self.rows = Rows::new(rows, width);
        } else if present < rows {
            self.rows = self.rows.repeat(rows / present);
        }
    }

    fn row(&self, position: f64) -> usize {
        position as usize & (self.rows() - 1)
    }

    /// Copies one member's past from another buffer.
    pub fn carry(&mut self, lane: usize, from: &Self, from_lane: usize) {
        if from.rows() == 0 {
            return;
        }
        for row in 0..self.rows() {
            self.rows.set_lane(row, lane, from.rows.get(row % from.rows()).lane(from_lane));
        }
    }

    /// One member's past, by position.
    pub fn past(&self, lane: usize) -> Vec<f64> {
        (0..self.rows()).map(|row| self.rows.get(row).lane(lane)).collect()
    }

    /// Takes one member's past, whose length is a power of two, into rows of `width` groups.
    pub fn set_past(&mut self, lane: usize, past: &[f64], width: usize) {
        self.grow(past.len(), width);
        for (row, &value) in past.iter().cycle().take(self.rows()).enumerate() {
            self.rows.set_lane(row, lane, value);
        }
    }

    /// As `recall` and `store`, on a buffer that all members share.
    pub fn recall_one(&self, position: f64) -> f64 {
        self.rows.get(self.row(position)).lane(0)
    }

    pub fn store_one(&mut self, position: f64, value: f64) {
        if !self.is_frozen {
            self.rows.set(self.row(position), Row::Uniform(value));
        }
    }

    pub fn recall(&self, lanes: &mut Lanes, position: Slot, out: Slot) {
        let groups = lanes.groups();
        if let Row::Uniform(position) = lanes.get(position) {
            match self.rows.get(self.row(position)) {
                Row::Uniform(value) => lanes.set_uniform(out, value),
                Row::Varying(values) => lanes.overwrite(out).copy_from_slice(&values[..groups]),
            }
            return;
        }
        for group in 0..groups {
            let positions = lanes.get(position).group(group).0;
            lanes.overwrite(out)[group].0 = std::array::from_fn(|lane| {
                self.rows.get(self.row(positions[lane])).lane(group * GROUP + lane)
            });
        }
    }

    pub fn store(&mut self, lanes: &Lanes, position: Slot, value: Slot) {
        if self.is_frozen {
            return;
        }
        match (lanes.get(position), lanes.get(value)) {
            (Row::Uniform(position), values) => self.rows.set(self.row(position), values),
            (positions, values) => {
                for lane in 0..lanes.groups() * GROUP {
                    self.rows.set_lane(self.row(positions.lane(lane)), lane, values.lane(lane));
                }
            }
        }
    }
}
