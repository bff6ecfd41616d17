//! Holds each bundled model to its paper.

mod attention;
mod ebdi;
mod emotion;
mod hall;
mod reflexive;
mod support;
mod synthesis;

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
