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

/// One test, since tests that run at once would count each other's allocations.
#[test]
fn stepping_allocates_nothing_and_memory_stays_flat() {
    stepping_a_crowd();
    stepping_other_models();
    using_handles();
    exporting_a_long_run();
}

fn take_steps(simulation: &mut Simulation, steps: usize) {
    for _ in 0..steps {
        simulation.step().unwrap();
    }
}

fn stepping_a_crowd() {
    // The door slams within the measured steps, so that everyone acts at once.
    let model = Setup::new("lib:reflexive/audience").members(1100).param("door_at", "1.5").load().unwrap();
    for threads in [1, 2] {
        let mut simulation = Simulation::new(&model).unwrap();
        simulation.set_threads(threads);
        take_steps(&mut simulation, 101);
        let mut startles = 0;
        let while_stepping = allocations(|| {
            for _ in 0..200 {
                simulation.set_input("amplitude", &[0.05]).unwrap();
                simulation.step().unwrap();
                startles += simulation.actions().filter(|action| action.name() == "startle").count();
            }
        });
        assert_eq!(startles, 1100);

        let mut batch = Batch::of_rows(&model, 0.07);
        simulation.advance(50, &mut batch).unwrap();
        let while_advancing = allocations(|| {
            for _ in 0..6 {
                simulation.advance(50, &mut batch).unwrap();
            }
        });
        // Each thread allocates twice when it first has to wait for the other, whenever that is.
        let allowed = if threads == 1 { 0 } else { 2 * threads };
        assert!(while_stepping + while_advancing <= allowed, "on {threads} threads");
    }
}

/// They have channels, mixed casts, fuzzy rules and plans.
fn stepping_other_models() {
    for scene in ["lib:audience/hall", "lib:ebdi/scare", "lib:synthesis/meadow"] {
        let mut simulation = Simulation::new(&Setup::new(scene).load().unwrap()).unwrap();
        take_steps(&mut simulation, 2);
        assert_eq!(allocations(|| take_steps(&mut simulation, 1000)), 0, "{scene}");
    }
}

fn using_handles() {
    let model = Setup::new("lib:reflexive/agent").members(300).load().unwrap();
    let amplitude = model.input("amplitude").unwrap();
    let startle = model.signal("startle").unwrap();
    let mut simulation = Simulation::new(&model).unwrap();
    simulation.keep(&amplitude).unwrap();
    take_steps(&mut simulation, 100);
    simulation.preview().unwrap();

    // Each member hears a bang in turn.
    let mut amplitudes = [0.0; 300];
    let mut previewed = [0.0; 300];
    let mut stepped = [0.0; 300];
    let count = allocations(|| {
        for member in 0..300 {
            amplitudes[member] = 1.0;
            simulation.set(&amplitude, &amplitudes).unwrap();
            simulation.preview().unwrap();
            simulation.read(&startle, &mut previewed).unwrap();
            simulation.step().unwrap();
            simulation.read(&startle, &mut stepped).unwrap();
            assert!(stepped[member] == 1.0 && previewed == stepped);
        }
    });
    assert_eq!(count, 0);
}

fn exporting_a_long_run() {
    let folder = tempfile::tempdir().unwrap();
    let model = Setup::new("lib:reflexive/agent").duration(2000.0).load().unwrap();
    let mut simulation = Simulation::new(&model).unwrap();
    let mut batch = Batch::of_rows(&model, 0.0);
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
    let early = held_at(100.0);
    let late = held_at(2000.0);
    assert!(late - early < 1 << 18, "from {early} to {late} bytes");
}
