//! Files that a release has saved still open, and give what they gave.

use reflexa_runtime::{Setup, Simulation, Snapshot};

use crate::support::*;

#[test]
fn the_frozen_files_of_each_format_give_what_they_gave() {
    for folder in repository("cli/tests/frozen").read_dir().unwrap() {
        let frozen = folder.unwrap().path();
        for line in read(frozen.join("commands")).lines() {
            let (expected, arguments) = line.split_once(": ").unwrap();
            let outcome = run(&frozen, arguments);
            assert!(outcome.stdout == read(frozen.join(expected)), "{frozen:?}, {line}: {}", outcome.stderr);
        }
    }
}

/// Runs it to its end, and gives the last values of the outputs.
fn last_bits(mut simulation: Simulation) -> Vec<u64> {
    while !simulation.is_finished() {
        simulation.step().unwrap();
    }
    let mut bits = Vec::new();
    for member in simulation.model().members() {
        bits.extend(simulation.columns().map(|column| simulation.value(member, column).unwrap().to_bits()));
    }
    bits
}

fn start(setup: &Setup) -> Simulation {
    Simulation::new(&setup.load().unwrap()).unwrap()
}

#[test]
fn a_frozen_snapshot_goes_on_as_the_unbroken_run_does() {
    let frozen = repository("cli/tests/frozen/second-release");
    let setup = Setup::new(frozen.join("blocks.toml"));
    let bytes = std::fs::read(frozen.join("snapshot.bin")).unwrap();
    let mut restored = start(&setup);
    restored.restore(&Snapshot::from_bytes(restored.model(), &bytes).unwrap());
    assert_eq!(restored.steps_taken(), 12);
    assert_eq!(last_bits(restored), last_bits(start(&setup)));
}

#[test]
fn the_frozen_model_of_an_fmu_or_a_pickle_runs_as_its_files_do() {
    let frozen = repository("cli/tests/frozen/second-release");
    let sealed = reflexa_links::unseal(&frozen.join("sealed.jsonl")).unwrap();
    let files = Setup::new(frozen.join("scenario.toml")).members(2).sound_reader(reflexa_links::sound_levels);
    assert_eq!(last_bits(start(&sealed)), last_bits(start(&files)));
}
