//! What a model says of itself, and reading and setting through handles.

use reflexa_runtime::{Setup, Simulation, VariableKind, is_absent};

use crate::support::*;

fn tank() -> Setup {
    diagram(
        "members.m.count = 3
        params.gain = { value = 2, min = 0, max = 10, unit = '1/s', doc = 'How fast it fills.' }
        params.mix = { value = [[1, 2], [3, 4]], rows = ['a', 'b'], labels = ['x', 'y'] }
        inputs.flow = { default = [0, 0], labels = ['hot', 'cold'], min = -5, unit = 'l/s' }
        inputs.knock = { default = 0, between = 'pulse' }
        outputs.level = { from = 'tank', labels = ['hot', 'cold'], unit = 'l', doc = 'What is in it.' }
        outputs.rate = 'scaled'
        [blocks]
        scaled = { type = 'gain', in = 'flow', gain = 'gain' }
        tank = { type = 'integrator', in = 'scaled' }
        inner = { type = 'formula', expr = 'flow[0] + 1' }
        ring = { type = 'action', name = 'ring', when = 'knock', values.at = 'tank', doc = 'It rings.' }",
    )
}

#[test]
fn a_model_lists_what_its_diagram_declares() {
    let model = tank().load().unwrap();
    let [gain, mix] = &Vec::from_iter(model.params())[..] else { panic!("two params are declared") };
    assert_eq!((gain.name(), gain.default(), gain.min(), gain.max()), ("gain", &[2.0][..], 0.0, 10.0));
    assert_eq!((gain.kind(), gain.unit(), gain.doc()), (VariableKind::Param, "1/s", "How fast it fills."));
    assert_eq!((mix.width(), mix.matrix_columns()), (4, Some(2)));
    assert_eq!([mix.row_labels(), mix.labels()], [["a", "b"], ["x", "y"]]);

    let [flow, knock] = &Vec::from_iter(model.inputs())[..] else { panic!("two inputs are declared") };
    assert_eq!((flow.width(), flow.min(), flow.max(), flow.unit()), (2, -5.0, f64::INFINITY, "l/s"));
    assert!(knock.is_pulse() && !flow.is_pulse());

    let level = model.outputs().next().unwrap();
    assert_eq!((level.kind(), level.unit(), level.doc()), (VariableKind::Output, "l", "What is in it."));
    let columns = Vec::from_iter(level.elements().map(|column| column.name().to_owned()));
    assert_eq!(columns, ["level[hot]", "level[cold]"]);

    let ring = model.actions().next().unwrap();
    assert_eq!((ring.name(), ring.block(), ring.doc()), ("ring", "ring", "It rings."));
    assert_eq!(Vec::from_iter(ring.values()), [("at", 2)]);
}

#[test]
fn one_slice_sets_a_row_for_each_member_or_for_everyone() {
    let model = tank().load().unwrap();
    let flow = model.input("flow").unwrap();
    let gain = model.param("gain").unwrap();
    let rate = model.signal("rate").unwrap();
    let mut simulation = Simulation::new(&model).unwrap();

    simulation.set(&flow, &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]).unwrap();
    simulation.step().unwrap();
    assert_eq!(read(&simulation, &rate), [2.0, 4.0, 6.0, 8.0, 10.0, 12.0]);

    simulation.set(&flow, &[1.0, -1.0]).unwrap();
    simulation.set(&gain, &[0.0, 1.0, 3.0]).unwrap();
    simulation.step().unwrap();
    assert_eq!(read(&simulation, &rate), [0.0, 0.0, 1.0, -1.0, 3.0, -3.0]);
    assert_eq!(read(&simulation, &gain), [0.0, 1.0, 3.0]);

    simulation.set(&model.input("flow[cold]").unwrap(), &[7.0]).unwrap();
    assert_eq!(read(&simulation, &flow), [1.0, 7.0, 1.0, 7.0, 1.0, 7.0]);
}

#[test]
fn a_signal_that_is_no_output_is_read_once_it_is_kept() {
    let mut simulation = start(&tank());
    let inner = simulation.model().signal("inner").unwrap();
    simulation.step().unwrap();
    assert_says(simulation.read(&inner, &mut [0.0; 3]), "Simulation::keep");
    simulation.keep(&inner).unwrap();
    simulation.step().unwrap();
    assert_eq!(read(&simulation, &inner), [1.0; 3]);
}

#[test]
fn a_wrong_use_of_a_handle_is_named_and_changes_nothing() {
    let model = tank().load().unwrap();
    let flow = model.input("flow").unwrap();
    let gain = model.param("gain").unwrap();
    let level = model.signal("level").unwrap();
    let mut simulation = Simulation::new(&model).unwrap();
    assert_says(simulation.read(&level, &mut [0.0; 6]), "take a step or a preview first");
    assert_says(simulation.set(&flow, &[1.0; 5]), "is given 5 values");
    assert_says(simulation.set(&flow, &[]), "is given 0 values");
    assert_says(simulation.set(&flow, &[1.0, 1.0, 1.0, 1.0, 1.0, -6.0]), "input `flow`");
    assert_says(simulation.set(&flow, &[f64::NAN]), "input `flow`");
    assert_says(simulation.set(&gain, &[1.0, 1.0, 11.0]), "parameter `gain`");
    assert_says(simulation.set(&level, &[1.0]), "is computed");
    assert_says(simulation.read(&flow, &mut [0.0; 5]), "room for 5 values");
    assert_says(simulation.read_members(&gain, 2..4, &mut [0.0; 2]), "no member 3");
    assert_says(simulation.set(&tank().load().unwrap().input("flow").unwrap(), &[1.0]), "another model");
    assert_says(model.input("flwo"), "did you mean `flow`");
    assert_eq!((read(&simulation, &flow), read(&simulation, &gain)), (vec![0.0; 6], vec![2.0; 3]));
}

#[test]
fn a_preview_shows_what_inputs_would_give_and_moves_no_state() {
    let model = tank().members(1).load().unwrap();
    let flow = model.input("flow").unwrap();
    let knock = model.input("knock").unwrap();
    let [level, rate] = ["level", "rate"].map(|name| model.signal(name).unwrap());
    let mut simulation = Simulation::new(&model).unwrap();
    simulation.set(&knock, &[1.0]).unwrap();
    for guess in [100.0, -3.0, 1.0] {
        simulation.set(&flow, &[guess]).unwrap();
        simulation.preview().unwrap();
        assert_eq!(read(&simulation, &rate), [2.0 * guess; 2]);
        assert_eq!((read(&simulation, &level), simulation.actions().len()), (vec![0.0; 2], 0));
    }
    assert_eq!(simulation.steps_taken(), 0);

    // Only the last guess was integrated, and the pulse has waited for the step.
    simulation.step().unwrap();
    assert_eq!(simulation.actions().len(), 1);
    simulation.preview().unwrap();
    assert_close(&read(&simulation, &level), &[0.2; 2]);
}

#[test]
fn in_a_mixed_cast_a_param_means_each_members_own() {
    let setup = diagram(
        "params.p = 1\noutputs.y = 'p'\nmembers = { a = {}, b.diagram = 'b.toml', c.diagram = 'c.toml' }",
    )
    .text("b.toml", "params.p = 2\noutputs.y = '10 * p'")
    .text("c.toml", "outputs.y = 5");
    let mut simulation = start(&setup);
    let p = simulation.model().param("p").unwrap();
    simulation.set(&p, &[3.0, 4.0, 0.0]).unwrap();
    simulation.step().unwrap();
    assert_eq!(across(&simulation, "y"), [3.0, 40.0, 5.0]);
    assert!(is_absent(read(&simulation, &p)[2]));
}
