//! The values of a chunk of members.
//!
//! Most signals of a behaviour model are the same for a whole chunk most of the time: nobody is
//! startled, and the room is silent. Such a row is *uniform*, and is stored and computed only once.

/// Members that are computed together.
pub const GROUP: usize = 8;

/// One value of [`GROUP`] members: a cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub struct Group(pub [f64; GROUP]);

impl Group {
    #[inline(always)]
    pub fn splat(value: f64) -> Self {
        Self([value; GROUP])
    }

    #[inline(always)]
    pub fn any_true(&self) -> bool {
        self.0.iter().fold(false, |any, &x| any | (x > 0.0))
    }

    /// Bit for bit.
    #[inline(always)]
    pub fn is_same_as(&self, other: &Self) -> bool {
        let mut differences = 0;
        for lane in 0..GROUP {
            differences |= self.0[lane].to_bits() ^ other.0[lane].to_bits();
        }
        differences == 0
    }
}

/// One value of every member in a chunk.
#[derive(Clone, Copy)]
pub enum Row<'a> {
    Uniform(f64),
    Varying(&'a [Group]),
}

impl Row<'_> {
    #[inline]
    pub fn group(self, group: usize) -> Group {
        match self {
            Self::Uniform(value) => Group::splat(value),
            Self::Varying(groups) => groups[group],
        }
    }

    #[inline]
    pub fn lane(self, lane: usize) -> f64 {
        match self {
            Self::Uniform(value) => value,
            Self::Varying(groups) => groups[lane / GROUP].0[lane % GROUP],
        }
    }

    /// Whether it is known to be the same, bit for bit.
    #[inline]
    pub fn is_same_as(self, other: Self) -> bool {
        match (self, other) {
            (Self::Uniform(a), Self::Uniform(b)) => a.to_bits() == b.to_bits(),
            (Self::Varying(a), Self::Varying(b)) => a.iter().zip(b).all(|(a, b)| a.is_same_as(b)),
            _ => false,
        }
    }

    /// Whether it is known to be false for everyone.
    #[inline]
    pub fn is_idle(self) -> bool {
        matches!(self, Self::Uniform(value) if !crate::math::is_true(value))
    }
}

/// The groups in `count` rows of `length`. Like a `Vec`, it panics if no memory could hold them.
fn total_groups(count: usize, length: usize) -> usize {
    let most = isize::MAX as usize / size_of::<Group>();
    count.checked_mul(length).filter(|&groups| groups <= most).expect("capacity overflow")
}

#[derive(Clone, Default)]
pub struct Rows {
    /// The value of each uniform row.
    pub(super) heads: Vec<f64>,
    /// The groups of each varying row, `length` apart.
    pub(super) bodies: Vec<Group>,
    pub(super) is_varying: Vec<bool>,
    pub(super) length: usize,
}

impl Rows {
    /// `count` rows of zeros, each of `length` groups. Panics if their size overflows.
    pub fn new(count: usize, length: usize) -> Self {
        let groups = total_groups(count, length);
        Self {
            heads: vec![0.0; count],
            bodies: vec![Group::default(); groups],
            is_varying: vec![false; count],
            length,
        }
    }

    pub fn count(&self) -> usize {
        self.heads.len()
    }

    /// The same rows, `times` over. Panics if their size overflows.
    pub fn repeat(&self, times: usize) -> Self {
        // The largest part comes first, so that an overflow is found before memory runs out.
        let bodies = self.bodies.repeat(times);
        Self {
            heads: self.heads.repeat(times),
            bodies,
            is_varying: self.is_varying.repeat(times),
            length: self.length,
        }
    }

    #[inline]
    pub fn get(&self, row: usize) -> Row<'_> {
        if self.is_varying[row] { Row::Varying(self.body(row)) } else { Row::Uniform(self.heads[row]) }
    }

    #[inline]
    fn body(&self, row: usize) -> &[Group] {
        &self.bodies[row * self.length..][..self.length]
    }

    #[inline]
    fn body_mut(&mut self, row: usize) -> &mut [Group] {
        &mut self.bodies[row * self.length..][..self.length]
    }

    #[inline]
    pub fn set(&mut self, row: usize, values: Row) {
        self.is_varying[row] = matches!(values, Row::Varying(_));
        match values {
            Row::Uniform(value) => self.heads[row] = value,
            Row::Varying(groups) => self.body_mut(row)[..groups.len()].copy_from_slice(groups),
        }
    }

    pub fn set_lane(&mut self, row: usize, lane: usize, value: f64) {
        if !self.is_varying[row] {
            let head = self.heads[row];
            if head.to_bits() == value.to_bits() {
                return;
            }
            self.body_mut(row).fill(Group::splat(head));
            self.is_varying[row] = true;
        }
        self.body_mut(row)[lane / GROUP].0[lane % GROUP] = value;
    }

    /// Makes uniform the rows in which the first `lanes` members agree.
    pub fn find_uniform_rows(&mut self, lanes: usize) {
        for row in 0..self.count() {
            let values = self.get(row);
            let first = values.lane(0);
            if self.is_varying[row] && (1..lanes).all(|lane| values.lane(lane).to_bits() == first.to_bits()) {
                self.set(row, Row::Uniform(first));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Twice this wraps round to 0.
    const HALF: usize = usize::MAX / 2 + 1;

    #[test]
    #[should_panic(expected = "capacity overflow")]
    fn a_number_of_groups_that_wraps_round_is_refused() {
        Rows::new(2, HALF);
    }

    #[test]
    #[should_panic(expected = "capacity overflow")]
    fn a_number_of_bytes_that_overflows_is_refused_before_memory_runs_out() {
        Rows::new(HALF / 32, 1);
    }

    #[test]
    #[should_panic(expected = "capacity overflow")]
    fn a_repeat_that_wraps_round_is_refused_before_memory_runs_out() {
        Rows::new(1, 64).repeat(HALF / 32);
    }

    #[test]
    #[should_panic(expected = "out of range")]
    fn a_row_cannot_spill_into_the_next() {
        Rows::new(2, 1).set(0, Row::Varying(&[Group::default(); 2]));
    }
}
