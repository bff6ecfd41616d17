//! The recent past of a signal, for each member of a chunk.

use reflexa_blocks::engine::lanes::{GROUP, Group, Lanes, Region, Slot};

/// A ring of rows. Their number is a power of two, so a position wraps with a mask.
#[derive(Clone, Default)]
pub struct Tape {
    groups: Vec<Group>,
    rows: usize,
}

impl Tape {
    /// The rows that `length` positions take.
    pub fn rows_for(length: f64) -> u64 {
        (length as u64).checked_next_power_of_two().unwrap_or(u64::MAX)
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    /// Grows to `rows` rows of `width` groups. Repeating the ring leaves every position where it is looked for.
    pub fn grow(&mut self, rows: usize, width: usize) {
        if rows > self.rows {
            self.groups = match self.rows {
                0 => vec![Group::default(); rows * width],
                _ => self.groups.repeat(rows / self.rows),
            };
            self.rows = rows;
        }
    }

    fn index(&self, position: f64, group: usize) -> usize {
        (position as usize & (self.rows - 1)) * (self.groups.len() >> self.rows.trailing_zeros()) + group
    }

    /// Copies one member's past from another tape.
    pub fn carry(&mut self, lane: usize, from: &Self, from_lane: usize) {
        for position in (0..self.rows).map(|row| row as f64).filter(|_| from.rows > 0) {
            let index = self.index(position, lane / GROUP);
            self.groups[index].0[lane % GROUP] =
                from.groups[from.index(position, from_lane / GROUP)].0[from_lane % GROUP];
        }
    }

    pub fn recall(&self, lanes: &mut Lanes, position: Slot, out: Slot) {
        for group in 0..lanes.groups() {
            let positions = lanes.get(position, group).0;
            let values = match is_common(position) {
                true => self.groups[self.index(positions[0], group)],
                false => {
                    Group(std::array::from_fn(|lane| self.groups[self.index(positions[lane], group)].0[lane]))
                }
            };
            lanes.set(out, group, values);
        }
    }

    pub fn store(&mut self, lanes: &Lanes, position: Slot, value: Slot) {
        for group in 0..lanes.groups() {
            let (positions, values) = (&lanes.get(position, group).0, lanes.get(value, group));
            if is_common(position) {
                let index = self.index(positions[0], group);
                self.groups[index] = *values;
                continue;
            }
            for (lane, &position) in positions.iter().enumerate() {
                let index = self.index(position, group);
                self.groups[index].0[lane] = values.0[lane];
            }
        }
    }
}

fn is_common(slot: Slot) -> bool {
    matches!(slot.region, Region::Shared | Region::Frame)
}
