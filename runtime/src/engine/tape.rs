//! The recent past of a signal, for each member of a chunk.

use reflexa_blocks::engine::lanes::{Lanes, Slot};
use reflexa_blocks::engine::rows::{GROUP, Row, Rows};

/// A ring of rows. Their number is a power of two, so a position wraps with a mask.
#[derive(Clone, Default)]
pub struct Tape(Rows);

impl Tape {
    /// The rows that `length` positions take.
    pub fn rows_for(length: f64) -> u64 {
        (length as u64).checked_next_power_of_two().unwrap_or(u64::MAX)
    }

    pub fn rows(&self) -> usize {
        self.0.count()
    }

    /// Grows to `rows` rows of `width` groups. Repeating the ring leaves every position where it is looked for.
    pub fn grow(&mut self, rows: usize, width: usize) {
        match self.rows() {
            0 => self.0 = Rows::new(rows, width),
            fewer if fewer < rows => self.0 = self.0.repeat(rows / fewer),
            _ => {}
        }
    }

    fn row(&self, position: f64) -> usize {
        position as usize & (self.rows() - 1)
    }

    /// Copies one member's past from another tape.
    pub fn carry(&mut self, lane: usize, from: &Self, from_lane: usize) {
        for row in (0..self.rows()).filter(|_| from.rows() > 0) {
            self.0.set_lane(row, lane, from.0.get(row % from.rows()).lane(from_lane));
        }
    }

    /// As `recall` and `store`, on a tape that all members share.
    pub fn recall_one(&self, position: f64) -> f64 {
        self.0.get(self.row(position)).lane(0)
    }

    pub fn store_one(&mut self, position: f64, value: f64) {
        self.0.set(self.row(position), Row::Even(value));
    }

    pub fn recall(&self, lanes: &mut Lanes, position: Slot, out: Slot) {
        let groups = lanes.groups();
        if let Row::Even(position) = lanes.get(position) {
            return match self.0.get(self.row(position)) {
                Row::Even(value) => lanes.set_even(out, value),
                Row::Spread(values) => lanes.overwrite(out).copy_from_slice(&values[..groups]),
            };
        }
        for group in 0..groups {
            let positions = lanes.get(position).group(group).0;
            lanes.overwrite(out)[group].0 =
                std::array::from_fn(|lane| self.0.get(self.row(positions[lane])).lane(group * GROUP + lane));
        }
    }

    pub fn store(&mut self, lanes: &Lanes, position: Slot, value: Slot) {
        match (lanes.get(position), lanes.get(value)) {
            (Row::Even(position), values) => self.0.set(self.row(position), values),
            (positions, values) => {
                (0..lanes.groups() * GROUP).for_each(|lane| {
                    self.0.set_lane(self.row(positions.lane(lane)), lane, values.lane(lane))
                });
            }
        }
    }
}
