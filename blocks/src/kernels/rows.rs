//! The values of a chunk of members.
//!
//! Most signals of a behaviour model are the same for a whole chunk most of the time: nobody is
//! startled, and the room is silent. Such a row is *even*, and is stored and computed only once.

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

    /// Whether it is known to be false for everyone.
    #[inline]
    pub fn is_idle(self) -> bool {
        matches!(self, Self::Uniform(value) if !crate::math::is_true(value))
    }
}

#[derive(Clone, Default)]
pub struct Rows {
    /// The value of each even row.
    pub(super) heads: Vec<f64>,
    /// The groups of each spread row, `length` apart.
    pub(super) bodies: Vec<Group>,
    pub(super) is_varying: Vec<bool>,
    pub(super) length: usize,
}

impl Rows {
    /// `count` rows of zeros, each of `length` groups.
    pub fn new(count: usize, length: usize) -> Self {
        Self {
            heads: vec![0.0; count],
            bodies: vec![Group::default(); count * length],
            is_varying: vec![false; count],
            length,
        }
    }

    pub fn count(&self) -> usize {
        self.heads.len()
    }

    /// The same rows, `times` over.
    pub fn repeat(&self, times: usize) -> Self {
        Self {
            heads: self.heads.repeat(times),
            bodies: self.bodies.repeat(times),
            is_varying: self.is_varying.repeat(times),
            length: self.length,
        }
    }

    #[inline]
    pub fn get(&self, row: usize) -> Row<'_> {
        match self.is_varying[row] {
            true => Row::Varying(&self.bodies[row * self.length..][..self.length]),
            false => Row::Uniform(self.heads[row]),
        }
    }

    #[inline]
    pub fn set(&mut self, row: usize, values: Row) {
        self.is_varying[row] = matches!(values, Row::Varying(_));
        match values {
            Row::Uniform(value) => self.heads[row] = value,
            Row::Varying(groups) => self.bodies[row * self.length..][..groups.len()].copy_from_slice(groups),
        }
    }

    pub fn set_lane(&mut self, row: usize, lane: usize, value: f64) {
        let (head, body) = (self.heads[row], &mut self.bodies[row * self.length..][..self.length]);
        if !self.is_varying[row] {
            if head.to_bits() == value.to_bits() {
                return;
            }
            body.fill(Group::splat(head));
            self.is_varying[row] = true;
        }
        body[lane / GROUP].0[lane % GROUP] = value;
    }

    /// Makes even the rows in which the first `lanes` members agree.
    pub fn find_uniform_rows(&mut self, lanes: usize) {
        for row in 0..self.count() {
            let (values, first) = (self.get(row), self.get(row).lane(0));
            if self.is_varying[row] && (1..lanes).all(|lane| values.lane(lane).to_bits() == first.to_bits()) {
                self.set(row, Row::Uniform(first));
            }
        }
    }
}
