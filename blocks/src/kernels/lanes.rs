//! Hands out the members of a chunk to a loop. All of the project's `unsafe` is here.

#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::mem::MaybeUninit;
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
pub struct Vectors(InstructionSet);

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
enum InstructionSet {
    Baseline,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl Vectors {
    pub const BASELINE: Self = Self(InstructionSet::Baseline);

    /// All that this processor has, from the narrowest.
    pub fn available() -> Vec<Self> {
        #[cfg_attr(not(target_arch = "x86_64"), allow(unused_mut))]
        let mut available = vec![Self::BASELINE];
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            available.push(Self(InstructionSet::Avx2));
            if is_x86_feature_detected!("avx512dq") && is_x86_feature_detected!("avx512vl") {
                available.push(Self(InstructionSet::Avx512));
            }
        }
        available
    }

    pub fn widest() -> Self {
        Self::available().pop().unwrap_or(Self::BASELINE)
    }
}

/// A borrowed region, as in [`Rows`]. One that has only heads has a `length` of 0.
#[derive(Clone, Copy)]
#[repr(align(64))]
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
        match self.uniform(slot) {
            Some(value) => Row::Uniform(value),
            // SAFETY: a varying row has a body of at least `groups` groups.
            None => Row::Varying(unsafe { std::slice::from_raw_parts(self.body(slot), self.groups) }),
        }
    }

    /// The value, unless it is varying.
    #[inline(always)]
    fn uniform(&self, slot: Slot) -> Option<f64> {
        let span = &self.spans[slot.region as usize];
        let row = slot.row as usize;
        // SAFETY: a borrowed span has a head for each row that can be read, and a flag and a body for each
        // that can be written to.
        unsafe {
            if row < span.writable && *span.is_varying.add(row) {
                return None;
            }
            assert!(row < span.readable);
            Some(*span.heads.add(row))
        }
    }

    /// Makes a value varying, and gives its first group to write to.
    #[inline(always)]
    fn target(&mut self, slot: Slot) -> *mut Group {
        let span = &self.spans[slot.region as usize];
        let row = slot.row as usize;
        assert!(row < span.writable);
        // SAFETY: as in `uniform`; a span that can be written to has bodies, and is borrowed exclusively.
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
        if let Some(value) = self.uniform(from) {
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
        match self.vectors.0 {
            InstructionSet::Baseline => self.apply_baseline(slots, work),
            // SAFETY: only `Vectors::available` gives it, after asking the processor.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => unsafe { self.apply_avx2(slots, work) },
            // SAFETY: likewise.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 => unsafe { self.apply_avx512(slots, work) },
        }
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx512dq,avx512vl")]
    fn apply_avx512<const I: usize, const O: usize>(&mut self, slots: &[Slot], work: &impl Groupwise<I, O>) {
        self.sweep(slots, work);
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
        let mut splats = [MaybeUninit::<Group>::uninit(); I];
        let mut uniforms = [0.0; I];
        let mut sources = [(ptr::null(), 0); I];
        let mut is_varying = false;
        for (i, splat) in splats.iter_mut().enumerate() {
            match self.uniform(slots[i]) {
                Some(value) => {
                    uniforms[i] = value;
                    sources[i] = (ptr::from_ref(splat.write(Group::splat(value))), 0);
                }
                None => {
                    sources[i] = (self.body(slots[i]), size_of::<Group>());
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
        let mut targets = [ptr::null_mut(); O];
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
        for o in 0..O {
            // SAFETY: as in `overwrite`.
            let groups = unsafe { std::slice::from_raw_parts(targets[o], self.groups) };
            let first = groups[0].0[0];
            if all_are(groups, first) {
                self.set_uniform(slots[I + o], first);
            }
        }
    }
}

/// A plain loop, so that it is compiled for the caller's vectors.
#[inline(always)]
fn all_are(groups: &[Group], value: f64) -> bool {
    for group in groups {
        if !group.is_same_as(&Group::splat(value)) {
            return false;
        }
    }
    true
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
        if self.0 >= InstructionSet::Avx2 {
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
