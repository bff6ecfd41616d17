//! Finds the places near a place, in a time that depends on how many are near and not on how many there are.

/// With so few places, looking at them all is quicker.
const FEW: usize = 24;

#[derive(Clone, Copy, Default)]
struct Entry {
    place: [f64; 3],
    cell: [i32; 2],
    index: u32,
}

/// A place within reach.
#[derive(Clone, Copy)]
pub struct Neighbour {
    /// Among the places that the grid was filled with.
    pub index: u32,
    pub distance_squared: f64,
}

/// Square cells, hashed, so that one far place costs nothing.
#[derive(Clone, Default)]
pub struct Grid {
    /// In the order of their buckets.
    entries: Vec<Entry>,
    /// Where each bucket starts, and then where the last ends.
    starts: Vec<u32>,
    pub cell_size: f64,
}

impl Grid {
    pub fn reserve(&mut self, places: usize) {
        self.entries.reserve(places.saturating_sub(self.entries.len()));
        self.starts.reserve((places.next_power_of_two() + 1).saturating_sub(self.starts.len()));
    }

    fn cell(&self, [x, y]: [f64; 2]) -> [i32; 2] {
        // The cast saturates, and cuts towards zero:
        // the cells on an axis are twice as wide, which is harmless.
        [(x / self.cell_size) as i32, (y / self.cell_size) as i32]
    }

    fn bucket(&self, [x, y]: [i32; 2]) -> usize {
        // Cells along a row stay side by side in memory.
        let row_start = (y as u32).wrapping_mul(0x9e37_79b1) >> 7;
        let buckets = self.starts.len() - 1;
        (x as u32).wrapping_add(row_start) as usize & (buckets - 1)
    }

    /// With no `cell_size`, it takes one that holds a few places.
    pub fn fill(&mut self, places: impl ExactSizeIterator<Item = [f64; 3]> + Clone, cell_size: Option<f64>) {
        let count = places.len();
        let cell_size = cell_size.unwrap_or_else(|| size_for_a_few(places.clone()));
        self.cell_size = if cell_size.is_normal() && cell_size > 0.0 { cell_size } else { 1.0 };
        self.starts.clear();
        self.starts.resize(count.next_power_of_two() + 1, 0);
        self.entries.resize(count, Entry::default());
        for [x, y, _] in places.clone() {
            let bucket = self.bucket(self.cell([x, y]));
            self.starts[bucket] += 1;
        }
        // Now each bucket's end, which moves back to its start as the bucket is filled.
        for bucket in 1..self.starts.len() {
            self.starts[bucket] += self.starts[bucket - 1];
        }
        for (place, index) in places.zip(0..) {
            let cell = self.cell([place[0], place[1]]);
            let bucket = self.bucket(cell);
            self.starts[bucket] -= 1;
            self.entries[self.starts[bucket] as usize] = Entry { place, cell, index };
        }
    }

    /// Lists the places within the radius, in no set order. Says whether it has had to look at them all.
    pub fn within(&self, [x, y, z]: [f64; 3], radius: f64, found: &mut Vec<Neighbour>) -> bool {
        found.clear();
        let mut consider = |entry: &Entry| {
            let east = entry.place[0] - x;
            let north = entry.place[1] - y;
            let up = entry.place[2] - z;
            let distance_squared = east * east + north * north + up * up;
            if distance_squared <= radius * radius {
                found.push(Neighbour { index: entry.index, distance_squared });
            }
        };
        // A little further, so that rounding cannot hide a place that is just at the radius.
        let reach = radius * (1.0 + 1e-9) + (x.abs() + y.abs()) * 1e-15;
        let low = self.cell([x - reach, y - reach]);
        let high = self.cell([x + reach, y + reach]);
        let cells_along = |axis: usize| f64::from(high[axis]) - f64::from(low[axis]) + 1.0;
        let cells = cells_along(0) * cells_along(1);
        if self.entries.len() <= FEW || cells > self.entries.len() as f64 || !reach.is_finite() {
            for entry in &self.entries {
                consider(entry);
            }
            return true;
        }
        for row in low[1]..=high[1] {
            for column in low[0]..=high[0] {
                let cell = [column, row];
                let bucket = self.bucket(cell);
                for entry in &self.entries[self.starts[bucket] as usize..self.starts[bucket + 1] as usize] {
                    if entry.cell == cell {
                        consider(entry);
                    }
                }
            }
        }
        false
    }
}

/// The size of a cell that holds a few of the places, whether they cover an area or lie along a line.
fn size_for_a_few(places: impl ExactSizeIterator<Item = [f64; 3]> + Clone) -> f64 {
    let count = places.len() as f64;
    let extent = |axis: usize| {
        let coordinates = places.clone().map(|place| place[axis]);
        coordinates.clone().fold(f64::MIN, f64::max) - coordinates.fold(f64::MAX, f64::min)
    };
    let width = extent(0);
    let height = extent(1);
    let spacing_in_area = (width * height / count).sqrt();
    let spacing_on_line = width.max(height) / count;
    2.0 * spacing_in_area.max(spacing_on_line)
}
