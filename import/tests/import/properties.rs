//! Whatever a file holds, the import ends with an account or a refusal.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::sketch::{Sketch, zipped};
use crate::support::{load, plain};
use crate::variables::saved_workspace;

const KINDS: &str = "Constant Step Sin @Ramp DiscretePulseGenerator SignalGenerator RandomNumber \
    FromWorkspace Lookup Lookup_n-D Sum Gain Product Fcn MinMax Saturate Switch MultiPortSwitch Logic Relay \
    If SwitchCase Merge Integrator DiscreteIntegrator SecondOrderIntegrator TransferFcn DiscreteTransferFcn \
    DiscreteFilter ZeroPole StateSpace DiscreteStateSpace UnitDelay Delay Memory RateLimiter Mux Demux \
    BusCreator BusSelector Selector Goto From Inport Outport Scope Polyval";
const KEYS: &str = "Value Gain Inputs Outputs Numerator Denominator A B C D X0 InitialCondition SampleTime \
    Expr Indices Table InputValues VariableName Poles Zeros Period Port DelayLength NumberOfTableDimensions";
const WORDS: [&str; 24] = [
    "0",
    "1",
    "2",
    "-",
    "+",
    "*",
    "^",
    "'",
    ":",
    ",",
    ";",
    " ",
    "[",
    "]",
    "(",
    ")",
    "[]",
    "[1 2]",
    "[1 2;3 4]",
    "k",
    "u",
    "inf",
    "1e300",
    "zeros",
];

fn expression() -> impl Strategy<Value = String> {
    prop::collection::vec(select(&WORDS[..]), 1..5).prop_map(|words| words.concat())
}

fn sketch() -> impl Strategy<Value = Sketch> {
    let words = |text: &'static str| select(Vec::from_iter(text.split_whitespace()));
    let settings = prop::collection::vec((words(KEYS), expression()), 0..12);
    let block = (words(KINDS), settings, prop::collection::vec((0..6, 1..3), 0..3));
    prop::collection::vec(block, 1..7).prop_map(|blocks| {
        let mut text = String::new();
        for (index, (kind, settings, wires)) in blocks.iter().enumerate() {
            let settings: String = settings.iter().map(|(key, value)| format!("; {key}={value}")).collect();
            let wires: Vec<String> = wires.iter().map(|(block, port)| format!("b{block}.{port}")).collect();
            text += &format!("b{index}: {kind}{settings} <- {}, -\n", wires.join(", "));
        }
        Sketch::new("Solver=ode1; FixedStep=1; StopTime=3", &text)
    })
}

fn damaged(mut bytes: Vec<u8>, changes: &[(Index, u8)]) -> Vec<u8> {
    for (at, byte) in changes {
        *at.get_mut(&mut bytes) = *byte;
    }
    bytes
}

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(400) }
}

fn changes() -> impl Strategy<Value = Vec<(Index, u8)>> {
    prop::collection::vec(any::<(Index, u8)>(), 1..4)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_diagram_runs_or_the_account_says_why_not(sketch in sketch()) {
        let imported = plain().convert(sketch.mdl().as_bytes()).unwrap();
        for (_, text) in &imported.files {
            prop_assert!(text.parse::<toml_edit::DocumentMut>().is_ok());
        }
        prop_assert!(load(&imported).is_ok() || !imported.account.tasks.lines().is_empty());
    }

    #[test]
    fn damage_gives_a_message_or_a_diagram(sketch in sketch(), changes in changes()) {
        let parts = sketch.parts().into_iter().map(|(name, text)| (name, text.into_bytes()));
        let workspace = ("simulink/modelWorkspace.mxarray".to_owned(), damaged(saved_workspace(), &changes));
        let files = [sketch.mdl().into_bytes(), sketch.text_package().into_bytes(), sketch.slx()];
        let files = files.map(|bytes| damaged(bytes, &changes));
        for bytes in files.into_iter().chain([zipped(parts.chain([workspace]))]) {
            match plain().convert(&bytes) {
                Ok(imported) => prop_assert!(!imported.account.carried_over.is_empty()),
                Err(error) => prop_assert!(error.to_string().contains("cannot import")),
            }
        }
    }
}
