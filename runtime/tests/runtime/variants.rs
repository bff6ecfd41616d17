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
fn members_who_hear_each_other_cannot_share_a_run_with_strangers() {
    let hall = Setup::new("lib:audience/hall").load().unwrap();
    assert_says(hall.side_by_side(&[Variant::new("a"), Variant::new("b")]), "hear each other");
    assert_says(hall.side_by_side(&[Variant::new("a").set("nobody")]), "no set `nobody`");
}
