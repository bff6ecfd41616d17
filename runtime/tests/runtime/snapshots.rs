//! Snapshots as bytes.

use proptest::prelude::*;
use reflexa_runtime::{Change, Setup, Simulation, Snapshot, bundled_diagrams};

use crate::support::*;

fn wandering() -> Setup {
    diagram(
        "params.p = 1
        inputs.u = 0
        members.m.count = 2
        cues = [{ at = 2, params.p = 3, fade = 1 }]
        outputs.y = 'sum'
        blocks.noise.type = 'random'
        blocks.late = { type = 'delay', in = 'noise + u', time = 0.4 }
        blocks.sum = { type = 'integrator', in = 'p * late' }",
    )
}

/// A run with a delay line in use, a fade under way and a cue to come.
fn under_way() -> Simulation {
    let mut simulation = start(&wandering());
    everything(&mut simulation, 7);
    let change = Change::for_members(["m_2"]).input("u", &[5.0]).param("p", &[-2.0]).fade(0.8);
    simulation.apply(&change).unwrap();
    everything(&mut simulation, 3);
    simulation
}

/// In a model that is loaded anew, as by another process.
fn resumed(setup: &Setup, bytes: &[u8]) -> Simulation {
    let mut simulation = start(setup);
    simulation.restore(&Snapshot::from_bytes(simulation.model(), bytes).unwrap());
    simulation
}

#[test]
fn a_run_goes_on_from_bytes_to_the_bit() {
    let mut original = under_way();
    let mut copy = resumed(&wandering().duration(99.0), &original.snapshot().to_bytes());
    assert_eq!((copy.steps_taken(), across(&copy, "y")), (10, across(&original, "y")));
    assert_eq!(everything(&mut copy, 40), everything(&mut original, 40));
}

#[test]
fn so_does_every_bundled_diagram() {
    for address in bundled_diagrams() {
        let setup = Setup::new(&address);
        let mut original = start(&setup);
        for _ in 0..700 {
            original.step().unwrap();
        }
        let mut copy = resumed(&setup, &original.snapshot().to_bytes());
        let both = |simulation: &mut Simulation| {
            simulation.step().unwrap();
            let outputs = simulation.model().outputs();
            let values = Vec::from_iter(outputs.map(|output| bits(&read(simulation, &output))));
            (values, simulation.actions().len())
        };
        assert!((0..300).all(|_| both(&mut copy) == both(&mut original)), "{address}");
    }
}

#[test]
fn bytes_of_another_model_or_format_are_refused_by_name() {
    let bytes = under_way().snapshot().to_bytes();
    let other_formula = diagram("members.m.count = 2\noutputs.y = 1");
    for other in [other_formula, wandering().seed(9), wandering().step(0.05), wandering().members(3)] {
        assert_says(Snapshot::from_bytes(&other.load().unwrap(), &bytes), "of another model");
    }
    let model = wandering().load().unwrap();
    assert_says(Snapshot::from_bytes(&model, b"time,member\n"), "no snapshot");
    let mut later = bytes;
    later["Reflexa snapshot".len()] = 2;
    assert_says(Snapshot::from_bytes(&model, &later), "has format 2");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn damage_anywhere_is_an_error(place: prop::sample::Index, flipped in 1..=255u8) {
        let simulation = under_way();
        let mut bytes = simulation.snapshot().to_bytes();
        let place = place.index(bytes.len());
        prop_assert!(Snapshot::from_bytes(simulation.model(), &bytes[..place]).is_err());
        bytes[place] ^= flipped;
        prop_assert!(Snapshot::from_bytes(simulation.model(), &bytes).is_err());
    }

    /// A checksum stops accidents only.
    #[test]
    fn bytes_with_a_mended_checksum_never_panic(place: prop::sample::Index, byte: u8) {
        let mut simulation = under_way();
        let mut bytes = simulation.snapshot().to_bytes();
        bytes.truncate(bytes.len() - 8);
        *place.get_mut(&mut bytes) = byte;
        bytes.extend(xxhash_rust::xxh3::xxh3_64(&bytes).to_le_bytes());
        match Snapshot::from_bytes(simulation.model(), &bytes) {
            Ok(snapshot) => {
                simulation.restore(&snapshot);
                prop_assert!((0..30).all(|_| simulation.step().is_ok()));
            }
            Err(error) => prop_assert!(!error.to_string().is_empty()),
        }
    }
}
