//! Several runs side by side.

use reflexa_runtime::{Setup, Simulation, Variant};

use crate::support::*;

#[test]
fn each_variant_gives_the_bits_of_its_own_run() {
    let setup = diagram(
        "params = { gain = 1, offset = 0 }
        sets.high.offset = 5
        members = { a.params.gain = { normal = [2, 1] }, b = {} }
        cues = [{ at = 0.5, members = 'b', params.gain = 7 }]
        blocks.noise.type = 'random'
        outputs.y = 'gain * noise + offset'",
    );
    let variants = [
        Variant::new("plain"),
        Variant::new("high").set("high").seed(4),
        Variant::new("drawn").param("offset", "{ uniform = [0, 1] }"),
    ];
    let mut together = Simulation::new(&setup.load().unwrap().side_by_side(&variants).unwrap()).unwrap();
    let mut apart = variants.map(|variant| start(&variant.applied_to(setup.clone())));
    assert_eq!(together.model().members().nth(3), Some("b, high"));
    for _ in 0..10 {
        let expected: Vec<u64> = apart.iter_mut().flat_map(|run| everything(run, 1)).collect();
        assert_eq!(everything(&mut together, 1), expected);
    }
}

#[test]
fn members_hear_only_those_of_their_own_run() {
    // Between them they listen in every way, and the runs straddle the chunks.
    for address in reflexa_runtime::bundled_diagrams() {
        let setup = Setup::new(&address);
        let model = setup.load().unwrap();
        if !model.members_interact() || model.can_stop() {
            continue;
        }
        let count = if address == "lib:audience/hall" { 15 } else { 3 };
        let variants = Vec::from_iter((0..count).map(|seed| Variant::new(seed.to_string()).seed(seed)));
        let mut together = Simulation::new(&model.side_by_side(&variants).unwrap()).unwrap();
        together.set_threads(2);
        let mut apart =
            Vec::from_iter(variants.iter().map(|variant| start(&variant.applied_to(setup.clone()))));
        for step in 0..60 {
            let expected: Vec<u64> = apart.iter_mut().flat_map(|run| everything(run, 1)).collect();
            assert!(everything(&mut together, 1) == expected, "{address} differs at step {step}");
        }
    }
}

#[test]
fn a_variant_is_checked() {
    let hall = Setup::new("lib:audience/hall").load().unwrap();
    assert_says(hall.side_by_side(&[Variant::new("a").set("nobody")]), "no set `nobody`");
}
