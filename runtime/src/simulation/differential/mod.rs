//! Holds the engine, with all its shortcuts, to the plain interpreter of the same circuit.
//!
//! Random diagrams are made from `templates.txt`, where every block type needs a line.

mod case;
mod coverage;
mod diagram;
mod trial;

use std::cell::RefCell;

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use reflexa_blocks::kernels::lanes::Vectors;

use crate::exec::Machine;
use crate::{Batch, Change, Model, Setup, Simulation};
use case::{Case, any_case, case};
use coverage::Coverage;
use diagram::{TEMPLATES, TEMPLATES_FILE};
use trial::{Event, Trial, bits, event, reload, row_bits, watched};

/// Runs a test on drawn cases, and shows the smallest that fails. `PROPTEST_CASES` sets their number.
fn check<S: Strategy>(cases: S, test: impl Fn(S::Value)) {
    let config = ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 300,
        ..ProptestConfig::default()
    };
    let result = TestRunner::new(config).run(&cases, |case| {
        test(case);
        Ok(())
    });
    if let Err(failure) = result {
        panic!("{failure}");
    }
}

#[test]
fn every_block_type_has_a_template() {
    for block_type in reflexa_blocks::core_blocks() {
        let field = format!(r#"type = "{}""#, block_type.name);
        assert!(
            TEMPLATES.iter().any(|template| template.fields.contains(&field)),
            "the differential test never draws `{}`. Add a line to {TEMPLATES_FILE}, such as\n\n    \
             x:out <- {field}, in = \"$x\"\n\nThe top of that file explains the letters.",
            block_type.name
        );
    }
}

#[test]
fn any_diagram_runs_as_the_interpreter_says_on_any_machine() {
    let coverage = RefCell::new(Coverage::default());
    let cases = (any_case(), prop::collection::vec(event(), 40));
    check(cases, |(case, events)| {
        let model = case.load();
        let mut coverage = coverage.borrow_mut();
        let mut trial = Trial::new(&case, &model, &mut coverage);
        for event in &events {
            trial.apply(event);
        }
        // State that went wrong while nothing watched it shows now.
        trial.apply(&Event::Watch("*"));
        trial.apply(&Event::Step);
    });
    coverage.into_inner().assert_complete();
}

#[test]
fn previews_and_reloads_change_nothing_amid_cues_fades_and_input_tables() {
    let before_step = (prop::bool::weighted(0.4), prop::bool::weighted(0.15));
    check((any_case(), prop::collection::vec(before_step, 22)), |(case, before_steps)| {
        let model = case.load_scripted();
        let loaded_again = case.load_scripted();
        let mut undisturbed = Simulation::on(case.machine, &model).unwrap();
        let mut disturbed = Simulation::on(case.machine, &model).unwrap();
        undisturbed.watch(["*"]).unwrap();
        disturbed.watch(["*"]).unwrap();
        for (step, (previews, reloads)) in before_steps.into_iter().enumerate() {
            let expected_rows = thinned_step(&mut undisturbed);
            let expected = row_bits(&watched(&undisturbed));
            if previews {
                disturbed.preview().unwrap();
                assert!(row_bits(&watched(&disturbed)) == expected, "the preview of step {step} differs");
            }
            if reloads {
                disturbed = reload(&disturbed, &loaded_again);
            }
            assert!(thinned_step(&mut disturbed) == expected_rows, "the trace differs in step {step}");
            assert!(row_bits(&watched(&disturbed)) == expected, "step {step} differs");
        }
    });
}

/// Takes a step of a trace that has every third row, and so sums the pulses in between.
fn thinned_step(simulation: &mut Simulation) -> Vec<u64> {
    let mut batch = Batch::of_rows(simulation.model(), 0.3);
    let has_failed = simulation.advance(1, &mut batch).is_err();
    [batch_bits(&batch, simulation.columns().len()), vec![has_failed.into()]].concat()
}

fn batch_bits(batch: &Batch, columns: usize) -> Vec<u64> {
    let mut all = Vec::new();
    for row in 0..batch.times().len() {
        for column in 0..columns {
            all.extend(batch.values(row, column).iter().map(|&value| bits(value)));
        }
    }
    all
}

#[test]
fn a_lone_member_in_ranges_of_any_length_is_the_same_as_among_others_step_by_step() {
    let ranges = prop::collection::vec((1..150u64, prop::sample::select(&[0.0, 0.5, 1.0][..])), 4);
    check((case(false), ranges), |(case, ranges)| {
        let mut alone = start(&case, 1);
        let mut among = start(&case, 3);
        let mut batch = Batch::of_rows(alone.model(), 0.0);
        for (most, q) in ranges {
            for simulation in [&mut alone, &mut among] {
                simulation.watch(["*"]).unwrap();
                simulation.apply(&Change::for_members(["m"]).param("q", &[q])).unwrap();
            }
            among.apply(&Change::for_members(["m_2"]).input("u", &[9.0]).param("p", &[0.5])).unwrap();
            alone.advance(most, &mut batch).unwrap();
            for row in 0..batch.times().len() {
                among.step().unwrap();
                for (index, column) in among.columns().enumerate() {
                    let expected = among.value("m_1", column).unwrap();
                    assert_eq!(bits(batch.values(row, index)[0]), bits(expected), "{column} in row {row}");
                }
            }
        }
    });
}

fn start(case: &Case, members: usize) -> Simulation {
    let mut simulation =
        Simulation::on(case.machine, &case.setup().members(members).load().unwrap()).unwrap();
    // Another member's assertion is no concern of the first.
    simulation.is_replaying = true;
    simulation
}

#[test]
fn the_audience_is_the_same_in_long_ranges_on_any_machine() {
    let model = Setup::new("lib:reflexive/audience").duration(25.0).load().unwrap();
    let lockstep = trace(&model, Machine::default(), 1);
    assert_eq!(lockstep.len(), 358 * 10 * 24);
    let machine = Machine { threads: 3, chunk_groups: 1, vectors: Vectors::BASELINE };
    assert!(lockstep == trace(&model, machine, 100));
}

/// The bits of a whole run, taken up to `most` steps at a time.
fn trace(model: &Model, machine: Machine, most: u64) -> Vec<u64> {
    let mut simulation = Simulation::on(machine, model).unwrap();
    let mut batch = Batch::of_rows(model, 0.07);
    let mut trace = Vec::new();
    while !simulation.is_finished() {
        simulation.advance(most, &mut batch).unwrap();
        trace.extend(batch_bits(&batch, simulation.columns().len()));
    }
    trace
}
