//! Hands out the members of a chunk to a loop. All of the project's `unsafe` is here.

#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ptr;
use std::sync::atomic::{Ordering, compiler_fence};

use super::kernel::Groupwise;
use super::rows::{GROUP, Group, Row, Rows};

/// Where a value lives. In the last two, every row is even.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Region {
    /// A chunk's state, parameters and watched signals.
    Own,
    /// A thread's other signals, reused from chunk to chunk.
    Scratch,
    /// Numbers, parameters and state that all members share.
    Shared,
    /// One step's signals that all members share.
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
    heads: *mut Group,
    bodies: *mut Group,
    is_spread: *mut bool,
    length: usize,
    readable: usize,
    writable: usize,
}

impl Span {
    fn of_rows(rows: &mut Rows, groups: usize) -> Self {
        let count = rows.count();
        assert!(count == 0 || (1..=rows.length).contains(&groups));
        let (heads, bodies, is_spread) =
            (rows.heads.as_mut_ptr(), rows.bodies.as_mut_ptr(), rows.is_spread.as_mut_ptr());
        Self { heads, bodies, is_spread, length: rows.length, readable: count, writable: count }
    }

    fn of_heads(heads: &[Group]) -> Self {
        let (bodies, is_spread) = (ptr::null_mut(), ptr::null_mut());
        Self {
            heads: heads.as_ptr().cast_mut(),
            bodies,
            is_spread,
            length: 0,
            readable: heads.len(),
            writable: 0,
        }
    }

    fn of_heads_mut(heads: &mut [Group]) -> Self {
        let span = Self::of_heads(heads);
        Self { heads: heads.as_mut_ptr(), writable: span.readable, ..span }
    }
}

/// The memory of one step of one chunk. Whatever can be written to has bodies, unless nothing has.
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
        [shared, frame]: [&'a [Group]; 2],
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

    /// For work that is done once for all members.
    pub fn shared(shared: &'a mut [Group], frame: &'a mut [Group], vectors: Vectors) -> Self {
        let spans =
            [Span::of_heads(&[]), Span::of_heads(&[]), Span::of_heads_mut(shared), Span::of_heads_mut(frame)];
        Self { spans, groups: 1, vectors, borrow: PhantomData }
    }

    pub fn groups(&self) -> usize {
        self.groups
    }

    /// The first group of a value, and the distance to each next one: 0 if it is even.
    #[inline(always)]
    fn source(&self, slot: Slot) -> (*const Group, usize) {
        let (span, row) = (&self.spans[slot.region as usize], slot.row as usize);
        assert!(row < span.readable);
        // SAFETY: a span with bodies has a flag for each of its rows.
        match span.length > 0 && unsafe { *span.is_spread.add(row) } {
            true => (span.bodies.wrapping_add(row * span.length), 1),
            false => (span.heads.wrapping_add(row), 0),
        }
    }

    /// Makes a value even or spread, and gives its first group to write to.
    #[inline(always)]
    fn target(&mut self, slot: Slot, is_spread: bool) -> *mut Group {
        let (span, row) = (&self.spans[slot.region as usize], slot.row as usize);
        assert!(row < span.writable && (span.length > 0 || !is_spread));
        if span.length > 0 {
            // SAFETY: as in `source`, and the span is borrowed exclusively.
            unsafe { *span.is_spread.add(row) = is_spread };
        }
        if is_spread { span.bodies.wrapping_add(row * span.length) } else { span.heads.wrapping_add(row) }
    }

    #[inline(always)]
    pub fn get(&self, slot: Slot) -> Row<'_> {
        match self.source(slot) {
            // SAFETY: `source` gives a head in the borrowed region,
            (head, 0) => Row::Even(unsafe { (*head).0[0] }),
            // SAFETY: or a body of at least `groups` groups.
            (body, _) => Row::Spread(unsafe { std::slice::from_raw_parts(body, self.groups) }),
        }
    }

    /// The groups of a value, for the caller to overwrite: one if it is to be even.
    #[inline(always)]
    pub fn overwrite(&mut self, slot: Slot, is_spread: bool) -> &mut [Group] {
        // SAFETY: `target` gives a head, or a body of at least `groups` groups, in a region borrowed exclusively.
        unsafe {
            std::slice::from_raw_parts_mut(
                self.target(slot, is_spread),
                if is_spread { self.groups } else { 1 },
            )
        }
    }

    #[inline(always)]
    pub fn set_even(&mut self, slot: Slot, value: f64) {
        self.overwrite(slot, false)[0] = Group::splat(value);
    }

    #[inline(always)]
    pub fn copy(&mut self, from: Slot, to: Slot) {
        if let Row::Even(value) = self.get(from) {
            self.set_even(to, value);
        } else if from != to {
            // SAFETY: both are bodies of at least `groups` groups, as above, and different slots do not overlap.
            unsafe { ptr::copy_nonoverlapping(self.source(from).0, self.target(to, true), self.groups) };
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
        let (mut sources, mut targets, mut is_spread) = ([(ptr::null(), 0); I], [ptr::null_mut(); O], false);
        for i in 0..I {
            sources[i] = self.source(slots[i]);
            is_spread |= sources[i].1 > 0;
        }
        for o in 0..O {
            targets[o] = self.target(slots[I + o], is_spread);
        }
        let mut agreements = [Agreement::START; O];
        for group in 0..if is_spread { self.groups } else { 1 } {
            // Emits nothing. It keeps the compiler from vectorising across groups, with slow gathers,
            // when it should within each.
            compiler_fence(Ordering::SeqCst);
            let mut inputs = [Group::default(); I];
            for (input, &(first, stride)) in inputs.iter_mut().zip(&sources) {
                // SAFETY: as in `get`.
                *input = unsafe { *first.add(group * stride) };
            }
            let outputs = work.compute(&inputs);
            for o in 0..O {
                // SAFETY: as in `overwrite`.
                unsafe { *targets[o].add(group) = outputs[o] };
                agreements[o].add(&outputs[o]);
            }
        }
        for o in (0..O).filter(|_| is_spread) {
            if let Some(value) = agreements[o].value() {
                self.set_even(slots[I + o], value);
            }
        }
    }
}

/// The bits that are set in any, and in all, of the numbers seen.
#[derive(Clone, Copy)]
struct Agreement {
    any: [u64; GROUP / 2],
    all: [u64; GROUP / 2],
}

impl Agreement {
    const START: Self = Self { any: [0; _], all: [u64::MAX; _] };

    #[inline(always)]
    fn add(&mut self, group: &Group) {
        for lane in 0..GROUP / 2 {
            let (low, high) = (group.0[lane].to_bits(), group.0[lane + GROUP / 2].to_bits());
            self.any[lane] |= low | high;
            self.all[lane] &= low & high;
        }
    }

    /// The number, if all were the same.
    #[inline(always)]
    fn value(&self) -> Option<f64> {
        let (any, all) =
            (self.any.iter().fold(0, |a, b| a | b), self.all.iter().fold(u64::MAX, |a, b| a & b));
        (any == all).then_some(f64::from_bits(any))
    }
}
