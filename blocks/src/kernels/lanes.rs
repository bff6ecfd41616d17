//! Hands out the members of a chunk to a loop. All of the project's `unsafe` is here.

#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ptr;
use std::sync::atomic::{Ordering, compiler_fence};

use super::kernel::Groupwise;
use super::rows::{GROUP, Group, Row, Rows};

/// Where a value lives. In the last two, every row is uniform.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Region {
    /// A chunk's state, parameters and watched signals.
    Own,
    /// A thread's other signals, reused from chunk to chunk.
    Scratch,
    /// Numbers, parameters and state that all members share.
    Shared,
    /// The signals that all members share, with a number for each step of a range.
    Frame,
}

/// The address of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    pub region: Region,
    pub row: u32,
}

/// The vector instructions to use. They never change a result.
#[derive(Clone, Copy, Debug)]
pub struct Vectors {
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    avx2: bool,
}

impl Vectors {
    pub const BASELINE: Self = Self { avx2: false };

    pub fn widest() -> Self {
        #[cfg(target_arch = "x86_64")]
        return Self { avx2: std::arch::is_x86_feature_detected!("avx2") };
        #[cfg(not(target_arch = "x86_64"))]
        Self::BASELINE
    }
}

/// A borrowed region, as in [`Rows`]. One that has only heads has a `length` of 0.
#[derive(Clone, Copy)]
struct Span {
    heads: *mut f64,
    bodies: *mut Group,
    is_varying: *mut bool,
    length: usize,
    readable: usize,
    writable: usize,
}

impl Span {
    /// Checks every size that the unsafe code trusts, so that no mistake in [`Rows`] can make it unsound.
    /// Once a row is below `count`, its offset is below the length of `bodies`, and cannot overflow.
    fn of_rows(rows: &mut Rows, groups: usize) -> Self {
        let count = rows.heads.len();
        assert!(rows.is_varying.len() == count, "each row needs a flag");
        assert!(count.checked_mul(rows.length) == Some(rows.bodies.len()), "each row needs a body");
        assert!(count == 0 || (1..=rows.length).contains(&groups), "the groups must fit a row");
        Self {
            heads: rows.heads.as_mut_ptr(),
            bodies: rows.bodies.as_mut_ptr(),
            is_varying: rows.is_varying.as_mut_ptr(),
            length: rows.length,
            readable: count,
            writable: count,
        }
    }

    fn of_heads(heads: &[f64]) -> Self {
        Self {
            heads: heads.as_ptr().cast_mut(),
            bodies: ptr::null_mut(),
            is_varying: ptr::null_mut(),
            length: 0,
            readable: heads.len(),
            writable: 0,
        }
    }
}

/// The memory of one step of one chunk. Whatever can be written to has bodies.
pub struct Lanes<'a> {
    spans: [Span; 4],
    groups: usize,
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    vectors: Vectors,
    borrow: PhantomData<&'a mut Group>,
}

impl<'a> Lanes<'a> {
    /// For work on `groups` groups of members, which may read what they share.
    pub fn members(
        [own, scratch]: [&'a mut Rows; 2],
        [shared, frame]: [&'a [f64]; 2],
        groups: usize,
        vectors: Vectors,
    ) -> Self {
        let spans = [
            Span::of_rows(own, groups),
            Span::of_rows(scratch, groups),
            Span::of_heads(shared),
            Span::of_heads(frame),
        ];
        Self { spans, groups, vectors, borrow: PhantomData }
    }

    pub fn groups(&self) -> usize {
        self.groups
    }

    #[inline(always)]
    pub fn get(&self, slot: Slot) -> Row<'_> {
        let span = &self.spans[slot.region as usize];
        let row = slot.row as usize;
        assert!(row < span.readable);
        // SAFETY: a borrowed span has a head for each of its rows. One with bodies also has a flag for each,
        // and a body of at least `groups` groups.
        unsafe {
            if span.length > 0 && *span.is_varying.add(row) {
                Row::Varying(std::slice::from_raw_parts(span.bodies.add(row * span.length), self.groups))
            } else {
                Row::Uniform(*span.heads.add(row))
            }
        }
    }

    /// Makes a value varying, and gives its first group to write to.
    #[inline(always)]
    fn target(&mut self, slot: Slot) -> *mut Group {
        let span = &self.spans[slot.region as usize];
        let row = slot.row as usize;
        assert!(row < span.writable);
        // SAFETY: as in `get`; a span that can be written to has bodies, and is borrowed exclusively.
        unsafe {
            *span.is_varying.add(row) = true;
            span.bodies.add(row * span.length)
        }
    }

    /// The groups of a value, for the caller to overwrite.
    #[inline(always)]
    pub fn overwrite(&mut self, slot: Slot) -> &mut [Group] {
        // SAFETY: `target` gives a body of at least `groups` groups, in a region borrowed exclusively.
        unsafe { std::slice::from_raw_parts_mut(self.target(slot), self.groups) }
    }

    #[inline(always)]
    pub fn set_uniform(&mut self, slot: Slot, value: f64) {
        let span = &self.spans[slot.region as usize];
        let row = slot.row as usize;
        assert!(row < span.writable);
        // SAFETY: as in `target`.
        unsafe {
            *span.is_varying.add(row) = false;
            *span.heads.add(row) = value;
        }
    }

    /// Where a varying value starts. Unlike a reference, the pointer stays good when the row is written to.
    #[inline(always)]
    fn body(&self, slot: Slot) -> *const Group {
        let span = &self.spans[slot.region as usize];
        span.bodies.wrapping_add(slot.row as usize * span.length)
    }

    #[inline(always)]
    pub fn copy(&mut self, from: Slot, to: Slot) {
        if let Row::Uniform(value) = self.get(from) {
            self.set_uniform(to, value);
        } else if from != to {
            // SAFETY: both are bodies of at least `groups` groups, as above, and different slots do not
            // overlap.
            unsafe { ptr::copy_nonoverlapping(self.body(from), self.target(to), self.groups) };
        }
    }

    /// Computes the last `O` slots from the first `I`.
    #[inline(always)]
    pub(super) fn apply<const I: usize, const O: usize>(
        &mut self,
        slots: &[Slot],
        work: &impl Groupwise<I, O>,
    ) {
        #[cfg(target_arch = "x86_64")]
        if self.vectors.avx2 {
            // SAFETY: only `Vectors::widest` sets the flag, after asking the processor.
            return unsafe { self.apply_avx2(slots, work) };
        }
        self.apply_baseline(slots, work);
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn apply_avx2<const I: usize, const O: usize>(&mut self, slots: &[Slot], work: &impl Groupwise<I, O>) {
        self.sweep(slots, work);
    }

    #[inline(never)]
    fn apply_baseline<const I: usize, const O: usize>(
        &mut self,
        slots: &[Slot],
        work: &impl Groupwise<I, O>,
    ) {
        self.sweep(slots, work);
    }

    /// Each group is read whole before it is written, so an output may take an input's place.
    #[inline(always)]
    fn sweep<const I: usize, const O: usize>(&mut self, slots: &[Slot], work: &impl Groupwise<I, O>) {
        assert!(slots.len() == I + O);
        let mut uniforms = [0.0; I];
        let mut bodies = [ptr::null(); I];
        let mut is_varying = false;
        for i in 0..I {
            match self.get(slots[i]) {
                Row::Uniform(value) => uniforms[i] = value,
                Row::Varying(_) => {
                    bodies[i] = self.body(slots[i]);
                    is_varying = true;
                }
            }
        }
        if !is_varying {
            let results = work.compute_one(uniforms);
            for o in 0..O {
                self.set_uniform(slots[I + o], results[o]);
            }
            return;
        }
        let splats = uniforms.map(Group::splat);
        let mut sources = [(ptr::null(), 0); I];
        let mut targets = [ptr::null_mut(); O];
        for i in 0..I {
            sources[i] =
                if bodies[i].is_null() { (&raw const splats[i], 0) } else { (bodies[i], size_of::<Group>()) };
        }
        // Hides that a stride has only two values, from which the compiler would make a choice for each
        // group.
        sources = std::hint::black_box(sources);
        for o in 0..O {
            targets[o] = self.target(slots[I + o]);
        }
        for group in 0..self.groups {
            // Emits nothing. It keeps the compiler from vectorising across groups, with slow gathers,
            // when it should within each.
            compiler_fence(Ordering::SeqCst);
            let mut inputs = [Group::default(); I];
            for (input, (next, stride)) in inputs.iter_mut().zip(&mut sources) {
                // SAFETY: it is a body, as in `get`, or one of `splats` with a stride of 0.
                unsafe {
                    *input = **next;
                    *next = next.byte_add(*stride);
                }
            }
            let outputs = work.compute(&inputs);
            for o in 0..O {
                // SAFETY: as in `overwrite`.
                unsafe { *targets[o].add(group) = outputs[o] };
            }
        }
        for &slot in &slots[I..] {
            if let Some(value) = agreed(self.overwrite(slot)) {
                self.set_uniform(slot, value);
            }
        }
    }
}

/// The number, if all are the same. Most rows that differ do so in their first group.
#[inline(always)]
fn agreed(groups: &[Group]) -> Option<f64> {
    let first = groups[0].0[0];
    // Plain loops, so that all of it is compiled for the caller's vectors.
    for part in [&groups[..1]].into_iter().chain(groups[1..].chunks(8)) {
        let mut differences = [0; GROUP];
        for group in part {
            for (bits, value) in differences.iter_mut().zip(group.0) {
                *bits |= value.to_bits() ^ first.to_bits();
            }
            compiler_fence(Ordering::SeqCst);
        }
        if differences.into_iter().fold(0, |all, bits| all | bits) != 0 {
            return None;
        }
    }
    Some(first)
}

impl Vectors {
    /// Computes the last `O` places from the first `I`, for each of `steps` numbers from there on.
    /// Whole groups are computed, so the rows must be long enough for that.
    #[inline(always)]
    pub(super) fn along<const I: usize, const O: usize>(
        self,
        numbers: &mut [f64],
        places: &[u32],
        steps: usize,
        work: &impl Groupwise<I, O>,
    ) {
        #[cfg(target_arch = "x86_64")]
        if self.avx2 {
            #[target_feature(enable = "avx2")]
            fn along_avx2<const I: usize, const O: usize>(
                numbers: &mut [f64],
                places: &[u32],
                steps: usize,
                work: &impl Groupwise<I, O>,
            ) {
                for at in (0..steps).step_by(GROUP) {
                    compiler_fence(Ordering::SeqCst);
                    let mut inputs = [Group::default(); I];
                    for (input, &place) in inputs.iter_mut().zip(&places[..I]) {
                        input.0.copy_from_slice(&numbers[place as usize + at..][..GROUP]);
                    }
                    for (output, &place) in work.compute(&inputs).iter().zip(&places[I..I + O]) {
                        numbers[place as usize + at..][..GROUP].copy_from_slice(&output.0);
                    }
                }
            }
            // SAFETY: as in `apply`.
            return unsafe { along_avx2(numbers, places, steps, work) };
        }
        for at in 0..steps {
            work.compute_at(&mut numbers[at..], places);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_lanes(mut own: Rows, groups: usize, work: impl FnOnce(&mut Lanes)) {
        work(&mut Lanes::members([&mut own, &mut Rows::default()], [&[0.0], &[]], groups, Vectors::BASELINE));
    }

    #[test]
    #[should_panic(expected = "each row needs a body")]
    fn rows_whose_size_has_wrapped_round_are_refused() {
        with_lanes(Rows { length: usize::MAX / 2 + 1, ..Rows::new(2, 0) }, 1, |_| {});
    }

    #[test]
    #[should_panic(expected = "each row needs a flag")]
    fn rows_that_lack_flags_are_refused() {
        with_lanes(Rows { is_varying: Vec::new(), ..Rows::new(2, 1) }, 1, |_| {});
    }

    #[test]
    #[should_panic(expected = "the groups must fit a row")]
    fn more_groups_than_a_row_has_are_refused() {
        with_lanes(Rows::new(2, 1), 2, |_| {});
    }

    #[test]
    #[should_panic(expected = "readable")]
    fn a_row_past_the_end_cannot_be_read() {
        with_lanes(Rows::new(2, 1), 1, |lanes| {
            lanes.get(Slot { region: Region::Own, row: 2 });
        });
    }

    #[test]
    #[should_panic(expected = "writable")]
    fn what_members_share_cannot_be_written() {
        with_lanes(Rows::new(2, 1), 1, |lanes| {
            lanes.overwrite(Slot { region: Region::Shared, row: 0 });
        });
    }
}
