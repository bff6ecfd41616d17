//! Finds the places near a place, in a time that depends on how many are near and not on how many there are.

/// With so few places, looking at them all is quicker.
const FEW: usize = 24;

#[derive(Clone, Copy, Default)]
struct Entry {
    place: [f64; 3],
    cell: [i32; 2],
    index: u32,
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
        // The cast saturates, and cuts towards zero: the cells on an axis are twice as wide, which is harmless.
        [x, y].map(|coordinate| (coordinate / self.cell_size) as i32)
    }

    fn bucket(&self, [x, y]: [i32; 2]) -> usize {
        // Cells along a row stay side by side in memory.
        (x as u32).wrapping_add((y as u32).wrapping_mul(0x9e37_79b1) >> 7) as usize & (self.starts.len() - 2)
    }

    /// With no `cell_size`, it takes one that holds a few places.
    pub fn fill(&mut self, places: impl ExactSizeIterator<Item = [f64; 3]> + Clone, cell_size: Option<f64>) {
        let count = places.len();
        let spacing = || {
            let along = |axis: usize| places.clone().map(move |place| place[axis]);
            let [x, y] = [0, 1]
                .map(|axis| along(axis).fold(f64::MIN, f64::max) - along(axis).fold(f64::MAX, f64::min));
            2.0 * (x * y / count as f64).sqrt().max(x.max(y) / count as f64)
        };
        self.cell_size = Some(cell_size.unwrap_or_else(spacing))
            .filter(|size| size.is_normal() && *size > 0.0)
            .unwrap_or(1.0);
        self.starts.clear();
        self.starts.resize(count.next_power_of_two() + 1, 0);
        self.entries.resize(count, Entry::default());
        for [x, y, _] in places.clone() {
            let bucket = self.bucket(self.cell([x, y]));
            self.starts[bucket] += 1;
        }
        (1..self.starts.len()).for_each(|bucket| self.starts[bucket] += self.starts[bucket - 1]);
        for (place, index) in places.zip(0..) {
            let cell = self.cell([place[0], place[1]]);
            let bucket = self.bucket(cell);
            self.starts[bucket] -= 1;
            self.entries[self.starts[bucket] as usize] = Entry { place, cell, index };
        }
    }

    /// Lists the index and the squared distance of each place within the radius, in no set order.
    /// Says whether it has had to look at them all.
    pub fn within(&self, from @ [x, y, _]: [f64; 3], radius: f64, found: &mut Vec<(u32, f64)>) -> bool {
        found.clear();
        let mut consider = |entry: &Entry| {
            let [east, north, up] = [0, 1, 2].map(|axis| entry.place[axis] - from[axis]);
            let square = east * east + north * north + up * up;
            if square <= radius * radius {
                found.push((entry.index, square));
            }
        };
        // A little further, so that rounding cannot hide a place that is just at the radius.
        let reach = radius * (1.0 + 1e-9) + (x.abs() + y.abs()) * 1e-15;
        let (low, high) = (self.cell([x - reach, y - reach]), self.cell([x + reach, y + reach]));
        let cells: f64 =
            [0, 1].map(|axis| f64::from(high[axis]) - f64::from(low[axis]) + 1.0).iter().product();
        if self.entries.len() <= FEW || cells > self.entries.len() as f64 || !reach.is_finite() {
            self.entries.iter().for_each(consider);
            return true;
        }
        for row in low[1]..=high[1] {
            for cell in (low[0]..=high[0]).map(|column| [column, row]) {
                let bucket = self.bucket(cell);
                let entries = &self.entries[self.starts[bucket] as usize..self.starts[bucket + 1] as usize];
                entries.iter().filter(|entry| entry.cell == cell).for_each(&mut consider);
            }
        }
        false
    }
}
