//! The recent past of a signal, for each member of a chunk.

use reflexa_blocks::circuit::tape::{MOST_INPUTS, Tape, TapeRoutine};
use reflexa_blocks::kernels::lanes::{Lanes, Slot};
use reflexa_blocks::kernels::rows::{GROUP, Row, Rows};

/// A circular buffer of rows. Their number is a power of two, so a position wraps with a mask.
#[derive(Clone, Default)]
pub struct DelayBuffer {
    rows: Rows,
    /// While a step is only previewed, what a routine overwrites is noted. Nothing else is stored, since no
    /// step recalls what it stores itself.
    is_frozen: bool,
    overwritten: Vec<Overwritten>,
    /// A routine's results by member, since they may take the place of inputs that later members read.
    results: Vec<f64>,
}

#[derive(Clone, Copy)]
struct Overwritten {
    row: usize,
    lane: Option<usize>,
    value: f64,
}

/// One member's part of a buffer, or with no lane, a buffer that all share.
struct Track<'a> {
    buffer: &'a mut DelayBuffer,
    lane: Option<usize>,
}

impl Tape for Track<'_> {
    fn read(&self, position: u64) -> f64 {
        self.buffer.rows.get(position as usize & (self.buffer.rows() - 1)).lane(self.lane.unwrap_or(0))
    }

    fn write(&mut self, position: u64, value: f64) {
        let row = position as usize & (self.buffer.rows() - 1);
        if self.buffer.is_frozen {
            let value = self.read(position);
            self.buffer.overwritten.push(Overwritten { row, lane: self.lane, value });
        }
        self.buffer.write(row, self.lane, value);
    }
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

    fn write(&mut self, row: usize, lane: Option<usize>, value: f64) {
        match lane {
            Some(lane) => self.rows.set_lane(row, lane, value),
            None => self.rows.set(row, Row::Uniform(value)),
        }
    }

    /// Thawing puts the buffer back as it was when it was frozen.
    pub fn set_frozen(&mut self, is_frozen: bool) {
        self.is_frozen = is_frozen;
        while let Some(Overwritten { row, lane, value }) = self.overwritten.pop() {
            self.write(row, lane, value);
        }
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

    /// As `run`, on a buffer that all members share.
    pub fn run_one(&mut self, routine: &TapeRoutine, numbers: &mut [f64], places: &[u32]) {
        let (inputs, outputs) = places.split_at(places.len() - routine.results);
        let mut given = [0.0; MOST_INPUTS];
        for (value, &place) in given.iter_mut().zip(inputs) {
            *value = numbers[place as usize];
        }
        let results = routine.run(&mut given[..inputs.len()], &mut Track { buffer: self, lane: None });
        for (&place, &result) in outputs.iter().zip(results) {
            numbers[place as usize] = result;
        }
    }

    /// The lanes past the last of the `members` have no structure on their tapes, and are left out.
    pub fn run(&mut self, routine: &TapeRoutine, lanes: &mut Lanes, slots: &[Slot], members: usize) {
        let (inputs, outputs) = slots.split_at(slots.len() - routine.results);
        self.results.clear();
        for lane in 0..members {
            let mut given = [0.0; MOST_INPUTS];
            for (value, &slot) in given.iter_mut().zip(inputs) {
                *value = lanes.get(slot).lane(lane);
            }
            let track = &mut Track { buffer: self, lane: Some(lane) };
            let results = routine.run(&mut given[..inputs.len()], track);
            self.results.extend(results);
        }
        for (index, &slot) in outputs.iter().enumerate() {
            let cells = lanes.overwrite(slot).iter_mut().flat_map(|group| &mut group.0);
            for (lane, cell) in cells.enumerate() {
                *cell = self.results[lane.min(members - 1) * routine.results + index];
            }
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
