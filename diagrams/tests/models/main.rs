//! Holds each bundled model to its paper.

mod reflexive;
mod support;

use reflexa_runtime::{Setup, bundled_diagrams};

#[test]
fn every_diagram_runs_without_a_warning_or_a_nan() {
    for address in bundled_diagrams() {
        let setup = Setup::new(&address).duration(3.0);
        let model = setup.load().unwrap();
        assert!(model.warnings().is_empty() && model.title() != address, "{address}");
        assert!(support::Run::watching(&setup, &["*"], |_| Vec::new()).has_no_nan(), "{address}");
    }
}
