//! Alone in its binary, since it counts the allocations of the whole process.

use std::alloc::System;

use reflexa_runtime::export::{EventWriter, TraceWriter};
use reflexa_runtime::{Batch, Setup, Simulation};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

fn allocations(work: impl FnOnce()) -> usize {
    let region = Region::new(ALLOCATOR);
    work();
    region.change().allocations + region.change().reallocations
}

fn held() -> isize {
    ALLOCATOR.stats().bytes_allocated as isize - ALLOCATOR.stats().bytes_deallocated as isize
}

#[test]
fn stepping_allocates_nothing_and_memory_stays_flat() {
    // The door slams within the measured steps, so that everyone acts at once.
    let model = Setup::new("lib:reflexive/audience").members(1100).param("door_at", "1.5").load().unwrap();
    for threads in [1, 2] {
        let mut simulation = Simulation::new(&model).unwrap();
        simulation.set_threads(threads);
        // A thread's first wait on each channel allocates, so the worker is left to wait once.
        (0..100).for_each(|_| simulation.step().unwrap());
        std::thread::sleep(std::time::Duration::from_millis(100));
        simulation.step().unwrap();
        let mut startles = 0;
        let count = allocations(|| {
            for _ in 0..200 {
                simulation.set_input("amplitude", &[0.05]).unwrap();
                simulation.step().unwrap();
                startles += simulation.actions().filter(|action| action.name() == "startle").count();
            }
        });
        assert_eq!((count, startles), (0, 1100), "on {threads} threads");

        let mut batch = Batch::of_rows(&model, 0.07);
        simulation.advance(50, &mut batch).unwrap();
        assert_eq!(allocations(|| (0..6).for_each(|_| simulation.advance(50, &mut batch).unwrap())), 0);
    }

    // Channels, mixed casts, fuzzy rules and plans.
    for scene in ["lib:audience/hall", "lib:ebdi/scare", "lib:synthesis/meadow"] {
        let mut simulation = Simulation::new(&Setup::new(scene).load().unwrap()).unwrap();
        (0..2).for_each(|_| simulation.step().unwrap());
        assert_eq!(allocations(|| (0..1000).for_each(|_| simulation.step().unwrap())), 0, "{scene}");
    }

    let folder = tempfile::tempdir().unwrap();
    let model = Setup::new("lib:reflexive/agent").duration(2000.0).load().unwrap();
    let (mut simulation, mut batch) = (Simulation::new(&model).unwrap(), Batch::of_rows(&model, 0.0));
    let mut trace = TraceWriter::create(folder.path().join("trace.csv"), &simulation).unwrap();
    let mut events = EventWriter::create(folder.path().join("events.jsonl"), &simulation).unwrap();
    let mut held_at = |time: f64| {
        while simulation.time() < time {
            simulation.advance(u64::MAX, &mut batch).unwrap();
            trace.write(&batch).unwrap();
            events.write(&batch).unwrap();
        }
        held()
    };
    let (early, late) = (held_at(100.0), held_at(2000.0));
    assert!(late - early < 1 << 18, "from {early} to {late} bytes");
}
