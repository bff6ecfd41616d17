//! Holds each bundled model to its paper.

mod attention;
mod ebdi;
mod emotion;
mod hall;
mod manner;
mod reflexive;
mod speech;
mod support;
mod synthesis;
mod vigilance;

use reflexa_runtime::{Problem, Setup, bundled_diagrams};

#[test]
fn every_diagram_runs_without_a_warning_or_a_nan() {
    for address in bundled_diagrams() {
        let setup = Setup::new(&address).duration(3.0);
        let model = setup.load().unwrap();
        // A member of a scene, run alone, misses the others.
        let is_alone = |warning: &Problem| {
            model.members().eq(["solo"]) && warning.message().starts_with("nobody publishes")
        };
        assert!(model.warnings().iter().all(is_alone) && model.title() != address, "{address}");
        assert!(support::Run::watching(&setup, &["*"], |_| Vec::new()).has_no_nan(), "{address}");
    }
}

#[test]
fn every_diagrams_inputs_and_outputs_are_listed_as_released() {
    for address in bundled_diagrams() {
        let model = Setup::new(&address).load().unwrap();
        let inputs = model.inputs().map(|input| ("input", input));
        for (kind, variable) in inputs.chain(model.outputs().map(|output| ("output", output))) {
            let (start, name) = (format!("{address} {kind} "), variable.short_name());
            let listed = include_str!("released.txt").lines().find_map(|line| line.strip_prefix(&start));
            let is_listed = listed.is_some_and(|names| names.split(' ').any(|known| known == name));
            assert!(is_listed || name.contains('/'), "add {name} to the line `{start}` of released.txt");
        }
    }
}

#[test]
fn every_name_that_was_released_still_works() {
    for line in include_str!("released.txt").lines().skip(1) {
        let [address, kind, names @ ..] = &line.split(' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let model = Setup::new(address).load().unwrap();
        for (place, &name) in names.iter().enumerate() {
            let is_there = match *kind {
                "param" => model.param(name).is_ok(),
                "input" => model.input(name).is_ok(),
                // In its old place, since a trace's columns follow the outputs.
                "output" => model.outputs().nth(place).is_some_and(|output| output.name() == name),
                _ => model.sets().any(|set| set == name),
            };
            assert!(is_there, "{address} has lost its {kind} {name}");
        }
    }
}
