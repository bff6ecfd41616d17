//! What cannot be carried over is marked.

use crate::sketch::Sketch;
use crate::support::{Trace, import, load};

#[test]
fn each_gap_keeps_its_name_and_wires_and_is_an_error() {
    let imported = import(&Sketch::discrete(
        "t: Clock\ncode: S-Function; FunctionName=triple <- t\nwrap: Integrator; WrapState=on <- code.2\n\
         odd: Gain; Gain=rand <- wrap\ny: Outport <- odd",
    ));
    let account = imported.account.to_string();
    let error = load(&imported).err().unwrap().to_string();
    for (name, cause) in
        [("code", "`triple`"), ("wrap", "WrapState = on"), ("odd", "`rand` has no fixed value")]
    {
        assert!(
            account.lines().any(|line| line.contains(&format!("`{name}`: a gap")) && line.contains(cause)),
            "{account}"
        );
        assert!(error.contains(&format!("block `{name}`")), "{error}");
    }
    assert!(account.contains("2 of 5 blocks"), "{account}");
    assert!(imported.files[0].1.contains(r#"in = { in = "code.out2" }"#), "{}", imported.files[0].1);
}

#[test]
fn a_gap_that_feeds_nothing_is_a_warning() {
    let model = load(&import(&Sketch::discrete("t: Clock\nsend: S-Function <- t\ny: Outport <- t"))).unwrap();
    assert!(model.warnings()[0].message().contains("block `send`"));
    Trace::of_model(&model).starts("y", &[0, 1]);
}

#[test]
fn an_algebraic_loop_is_cut_by_a_gap() {
    let imported = import(&Sketch::discrete(
        "one: Constant\ntotal: Sum; Inputs=+- <- one, s\ns: SubSystem <- total\n  in: Inport\n  \
         g: Gain <- in\n  out: Outport <- g\ny: Outport <- total",
    ));
    assert!(imported.account.to_string().contains("algebraic loop"), "{}", imported.account);
    let error = load(&imported).err().unwrap();
    assert_eq!(error.problems().len(), 1, "{error}");
    assert!(error.to_string().contains("_loop`"), "{error}");
}

#[test]
fn a_loop_through_a_padded_numerator_is_not_algebraic() {
    let blocks = "one: Constant\ne: Sum; Inputs=+- <- one, p\np: TransferFcn; Numerator=[0 1]; \
        Denominator=[1 0] <- e\ny: Outport <- p";
    Trace::of(&Sketch::new("Solver=ode45; StopTime=2", blocks)).follows("y", 1e-6, |t| 1.0 - (-t).exp());
}

#[test]
fn a_setting_of_the_model_can_be_a_gap() {
    let imported = import(&Sketch::new("Solver=ode45; StartTime=5; StopTime=8", "t: Clock"));
    assert!(load(&imported).unwrap().warnings()[0].message().contains("StartTime"));
}
