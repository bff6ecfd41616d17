//! What ends a run early: `stop`, `assert`, and params that a block cannot work with.

use reflexa_runtime::replay::History;
use reflexa_runtime::{Batch, Setup, Simulation, Snapshot, Variant};

use crate::support::*;

/// `x` grows faster for `b`.
fn growing(block: &str) -> Setup {
    diagram(&format!(
        "params.speed = 1\nmembers = {{ a = {{}}, b = {{ params.speed = 2 }} }}\noutputs.x = 'x'
        blocks.x = {{ type = 'integrator', in = 'speed' }}\nblocks.guard = {{ {block} }}"
    ))
}

#[test]
fn the_first_member_to_stop_ends_the_run_on_that_step() {
    let model = growing("type = 'stop', when = 'x > 0.9'").load().unwrap();
    let mut simulation = Simulation::new(&model).unwrap();
    let mut batch = Batch::of_rows(&model, 0.0);
    while !simulation.is_finished() {
        simulation.advance(u64::MAX, &mut batch).unwrap();
    }
    let actions: Vec<_> =
        batch.actions().map(|action| (action.name(), action.member(), action.time())).collect();
    assert_eq!(actions, [("stop", "b", 0.5)]);

    let mut restored = Simulation::new(&model).unwrap();
    restored.restore(&Snapshot::from_bytes(&model, &simulation.snapshot().to_bytes()).unwrap());
    assert!(restored.is_stopped() && restored.time() == 0.5);
    assert_says(model.side_by_side(&[Variant::new("a"), Variant::new("b")]), "can stop the run");
}

#[test]
fn an_assertion_fails_with_its_member_and_time_and_lets_the_past_be_visited() {
    let setup = growing("type = 'assert', in = 'x < 0.9', message = 'too far'");
    let mut simulation = start(&setup);
    assert_eq!(simulation.model().actions().len(), 0);
    let mut history = History::new(setup, &simulation);
    let mut errors = Vec::new();
    for _ in 0..8 {
        errors.extend(simulation.step().err().map(|error| error.sentence()));
        assert_eq!(simulation.actions().len(), 0);
        history.stepped(&mut simulation).unwrap();
    }
    assert_eq!(errors.len(), 3);
    assert!(errors[0].contains("assertion `guard` fails for member `b` at time 0.5: too far"), "{errors:?}");
    history.seek(&mut simulation, 7).unwrap();
    assert!(simulation.is_stopped());
    history.seek(&mut simulation, 2).unwrap();
    assert!(!simulation.is_stopped());
}

#[test]
fn a_setting_is_refused_when_loading_or_else_for_the_member_who_has_it() {
    let filter = |cutoff| growing(&format!("type = 'filter', in = 'x', cutoff = '{cutoff}'"));
    assert_says(filter("6").load(), "below half the rate of steps, which is 5 Hz");
    assert_says(
        start(&filter("3 * speed")).step(),
        "block `guard`, field `cutoff`, for member `b` at time 0",
    );

    let padded = "type = 'transfer_function', in = 1, numerator = ['speed - 1', 0, 1], denominator = [1, 1]";
    assert_says(start(&growing(padded)).step(), "for member `b` at time 0: the function is improper");
    assert!(start(&growing(padded).members(1)).step().is_ok());
}
