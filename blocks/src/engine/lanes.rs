//! Runs a closure over the members of a chunk. All of the project's `unsafe` is here.

#![allow(unsafe_code)]

use std::marker::PhantomData;

/// Members that are computed together.
pub const GROUP: usize = 8;

/// One value of [`GROUP`] members: a cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub struct Group(pub [f64; GROUP]);

impl Group {
    pub fn splat(value: f64) -> Self {
        Self([value; GROUP])
    }

    #[inline(always)]
    pub fn any_true(&self) -> bool {
        self.0.iter().fold(false, |any, &x| any | (x > 0.0))
    }
}

/// Where a value lives. In the last two a value is one group that stands for every member.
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

/// The address of a value, in groups.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    pub region: Region,
    pub start: u32,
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

/// A region, with the number of starts from which a whole value can be read or written.
#[derive(Clone, Copy)]
struct Span {
    base: *mut Group,
    stride: usize,
    readable: usize,
    writable: usize,
}

impl Span {
    fn common(memory: &[Group]) -> Self {
        Self { base: memory.as_ptr().cast_mut(), stride: 0, readable: memory.len(), writable: 0 }
    }

    fn exclusive(memory: &mut [Group], groups: usize) -> Self {
        let starts = memory.len().saturating_sub(groups.saturating_sub(1));
        Self { base: memory.as_mut_ptr(), stride: 1, readable: starts, writable: starts }
    }
}

/// The memory of one step of one chunk.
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
        [own, scratch]: [&'a mut [Group]; 2],
        [shared, frame]: [&'a [Group]; 2],
        groups: usize,
        vectors: Vectors,
    ) -> Self {
        let (own, scratch) = (Span::exclusive(own, groups), Span::exclusive(scratch, groups));
        let spans = [own, scratch, Span::common(shared), Span::common(frame)];
        Self { spans, groups, vectors, borrow: PhantomData }
    }

    /// For work that is done once for all members.
    pub fn shared(shared: &'a mut [Group], frame: &'a mut [Group], vectors: Vectors) -> Self {
        let none = Span::common(&[]);
        let spans = [none, none, Span::exclusive(shared, 1), Span::exclusive(frame, 1)];
        Self { spans, groups: 1, vectors, borrow: PhantomData }
    }

    pub fn groups(&self) -> usize {
        self.groups
    }

    /// The first group of a value, and the distance to each next one.
    #[inline(always)]
    fn source(&self, slot: Slot) -> (*const Group, usize) {
        let span = &self.spans[slot.region as usize];
        assert!((slot.start as usize) < span.readable);
        (span.base.wrapping_add(slot.start as usize), span.stride)
    }

    #[inline(always)]
    fn target(&mut self, slot: Slot) -> *mut Group {
        let span = &self.spans[slot.region as usize];
        assert!((slot.start as usize) < span.writable);
        span.base.wrapping_add(slot.start as usize)
    }

    #[inline(always)]
    pub fn get(&self, slot: Slot, group: usize) -> &Group {
        assert!(group < self.groups);
        let (first, stride) = self.source(slot);
        // SAFETY: `source` checked that all groups of the value lie in the borrowed region.
        unsafe { &*first.add(group * stride) }
    }

    #[inline(always)]
    pub fn set(&mut self, slot: Slot, group: usize, value: Group) {
        assert!(group < self.groups);
        // SAFETY: `target` checked that all groups of the value lie in a region borrowed exclusively.
        unsafe { *self.target(slot).add(group) = value }
    }

    /// Each group is read whole before it is written, so an output may take an input's place.
    #[inline(always)]
    fn apply<const I: usize, const O: usize>(&mut self, slots: &[Slot], work: &impl Groupwise<I, O>) {
        assert!(slots.len() == I + O);
        let mut sources = [(std::ptr::null(), 0); I];
        let mut targets = [std::ptr::null_mut(); O];
        for i in 0..I {
            sources[i] = self.source(slots[i]);
        }
        for o in 0..O {
            targets[o] = self.target(slots[I + o]);
        }
        for group in 0..self.groups {
            let mut inputs = [Group::default(); I];
            for (input, &(first, stride)) in inputs.iter_mut().zip(&sources) {
                // SAFETY: as in `get`.
                *input = unsafe { *first.add(group * stride) };
            }
            let outputs = work.compute(&inputs);
            for o in 0..O {
                // SAFETY: as in `set`.
                unsafe { *targets[o].add(group) = outputs[o] };
            }
        }
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn apply_avx2<const I: usize, const O: usize>(&mut self, slots: &[Slot], work: &impl Groupwise<I, O>) {
        self.apply(slots, work);
    }

    #[inline(never)]
    fn apply_baseline<const I: usize, const O: usize>(
        &mut self,
        slots: &[Slot],
        work: &impl Groupwise<I, O>,
    ) {
        self.apply(slots, work);
    }
}

/// A pure function from the values in the first slots to those in the rest.
pub trait Kernel: Send + Sync {
    fn run(&self, lanes: &mut Lanes, slots: &[Slot]);
}

pub(crate) trait Groupwise<const I: usize, const O: usize>: Send + Sync + 'static {
    fn compute(&self, inputs: &[Group; I]) -> [Group; O];
}

/// Makes a kernel of a function of groups.
pub(crate) struct Loop<W, const I: usize, const O: usize>(pub W);

impl<W: Groupwise<I, O>, const I: usize, const O: usize> Kernel for Loop<W, I, O> {
    fn run(&self, lanes: &mut Lanes, slots: &[Slot]) {
        #[cfg(target_arch = "x86_64")]
        if lanes.vectors.avx2 {
            // SAFETY: only `Vectors::widest` sets the flag, after asking the processor.
            return unsafe { lanes.apply_avx2(slots, &self.0) };
        }
        lanes.apply_baseline(slots, &self.0);
    }
}

#[inline(always)]
fn compute_lane<const I: usize, const O: usize>(
    function: &impl Fn([f64; I]) -> [f64; O],
    inputs: &[Group; I],
    outputs: &mut [Group; O],
    lane: usize,
) {
    let mut arguments = [0.0; I];
    for i in 0..I {
        arguments[i] = inputs[i].0[lane];
    }
    let results = function(arguments);
    for o in 0..O {
        outputs[o].0[lane] = results[o];
    }
}

/// A function of one member, applied to all.
pub(crate) struct EveryLane<F>(pub F);

impl<F, const I: usize, const O: usize> Groupwise<I, O> for EveryLane<F>
where
    F: Fn([f64; I]) -> [f64; O] + Send + Sync + 'static,
{
    #[inline(always)]
    fn compute(&self, inputs: &[Group; I]) -> [Group; O] {
        let mut outputs = [Group::default(); O];
        for lane in 0..GROUP {
            compute_lane(&self.0, inputs, &mut outputs, lane);
        }
        outputs
    }
}

/// A function applied where the first input is true. Elsewhere the next `O` inputs pass through.
pub(crate) struct TrueLanes<F>(pub F);

impl<F, const I: usize, const O: usize> Groupwise<I, O> for TrueLanes<F>
where
    F: Fn([f64; I]) -> [f64; O] + Send + Sync + 'static,
{
    #[inline(always)]
    fn compute(&self, inputs: &[Group; I]) -> [Group; O] {
        const { assert!(I > O) };
        let mut outputs = [Group::default(); O];
        outputs.copy_from_slice(&inputs[1..=O]);
        if !inputs[0].any_true() {
            return outputs;
        }
        // Copies keep the lane-by-lane addressing off the common path, which stays in registers.
        let (inputs, mut outputs) = std::hint::black_box((*inputs, outputs));
        for lane in (0..GROUP).filter(|&lane| inputs[0].0[lane] > 0.0) {
            compute_lane(&self.0, &inputs, &mut outputs, lane);
        }
        outputs
    }
}
