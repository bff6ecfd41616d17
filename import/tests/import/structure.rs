//! Vectors, buses, tags, subsystems, names and places.

use crate::sketch::{Sketch, section};
use crate::support::{Trace, check, check_said, import, load};

#[test]
fn indices_count_from_one() {
    check("Selector; Indices=3 <- v", &[3]);
    check("Selector; Indices=2; IndexMode=Zero-based <- v", &[3]);
    check("i: Bias; Bias=1 <- t\nb: Selector; IndexOptions=Index vector (port) <- v, i", &[1, 2, 3]);
    check("s: Selector; Indices=[3 1] <- v\nb: Fcn; Expr=10*u(1)+u(2) <- s", &[31]);
}

#[test]
fn a_demux_shares_elements_out() {
    let sketch = "v: Constant; Value=1:5\nd: Demux; Outputs=2 <- v\ne: Demux; Outputs=[1 -1] <- d.2\ny: \
        Scope <- d, e, e.2";
    let trace = Trace::of(&Sketch::discrete(sketch));
    for (column, value) in [("y_1[0]", 1), ("y_1[2]", 3), ("y_2", 4), ("y_3", 5)] {
        trace.starts(column, &[value]);
    }
}

#[test]
fn a_vector_finds_its_width_in_a_loop() {
    let sketch = "d: Demux; Outputs=2 <- x\none: Constant\nm: Mux; Inputs=2 <- d.2, one\nx: Integrator <- \
        m\ny: Outport <- d";
    Trace::of(&Sketch::new("Solver=ode45; StopTime=1", sketch)).follows("y", 1e-9, |t| t * t / 2.0);
}

#[test]
fn a_bus_keeps_its_names_through_subsystems_and_delays() {
    let sketch = "
v: Constant; Value=[1 2]
t: Clock
inner: BusCreator; Inputs=2 <- v as pair, t as now
outer: BusCreator; Inputs=2 <- t, inner as deep
late: UnitDelay <- outer
pick: SubSystem <- late
  in: Inport
  parts: BusSelector; OutputSignals=deep.now,deep.pair,signal1 <- in
  y: Scope <- parts, parts.2, parts.3";
    let trace = Trace::of(&Sketch::discrete(sketch));
    trace.starts("pick_y_1", &[0, 0, 1]);
    trace.starts("pick_y_2[1]", &[0, 2, 2]);
    trace.starts("pick_y_3", &[0, 0, 1]);
}

#[test]
fn tags_reach_as_far_as_they_say() {
    let sketch = "
a: SubSystem
  t: Clock
  far: Goto; TagVisibility=global <- t
b: SubSystem
  deeper: SubSystem
    from: From
    y: Display <- from
c: SubSystem
  seven: Constant; Value=7
  near: Goto <- seven
  from: From
  y: Display <- from";
    let trace = Trace::of(&Sketch::discrete(sketch));
    trace.starts("b_deeper_y", &[0, 1, 2]);
    trace.starts("c_y", &[7]);
}

fn conditional(control: &str, outport: &str, wire: &str) -> String {
    format!(
        "p: DiscretePulseGenerator; Period=4; PulseWidth=2; PhaseDelay=1\nb: SubSystem <- one, {wire}\n  \
         in: Inport\n  control: {control}\n  total: Sum <- in, before\n  before: UnitDelay; SampleTime=-1 \
         <- total\n  \
         out: {outport} <- total"
    )
}

#[test]
fn an_enabled_subsystem_holds_or_resets() {
    check(&conditional("EnablePort", "Outport", "enable=p"), &[0, 1, 2, 2, 2, 3, 4]);
    check(
        &conditional("EnablePort; StatesWhenEnabling=reset", "Outport", "enable=p"),
        &[0, 1, 2, 2, 2, 1, 2],
    );
    check(&conditional("EnablePort", "Outport; InitialOutput=9", "enable=p"), &[9, 1, 2, 2, 2, 3]);
    let resets = "Outport; InitialOutput=9; OutputWhenDisabled=reset";
    check(&conditional("EnablePort", resets, "enable=p"), &[9, 1, 2, 9, 9, 3]);
}

#[test]
fn an_enabled_subsystem_starts_when_it_is_switched_on() {
    let start = "on: Step; Time=3\nlate: UnitDelay <- t\nb: SubSystem <- late, enable=on\n  in: Inport\n  \
        e: EnablePort; StatesWhenEnabling=reset\n  zero: Ground";
    let integrator = "x: Integrator; InitialConditionSource=external <- zero, in";
    check(&format!("{start}\n  {integrator}\n  out: Outport <- x"), &[0, 0, 0, 2, 2]);
    check_said(&format!("{start}\n  x: Constant; Value=7\n  out: Outport <- x"), "`b/out`: it is 0 until");
}

#[test]
fn a_bus_takes_its_names_from_its_lines_unless_told_not_to() {
    for (inherits, expected) in [("on", [1, 1]), ("off", [-2, -1])] {
        let bus =
            format!("bus: BusCreator; Inputs='p','q'; InheritFromInputs={inherits} <- u as q, one as p");
        check(&format!("{bus}\nb: BusSelector; OutputSignals=p <- bus"), &expected);
    }
}

#[test]
fn a_triggered_subsystem_runs_on_its_edges_but_not_at_the_start() {
    check(&conditional("TriggerPort", "Outport", "trigger=p"), &[0, 1, 1, 1, 1, 2]);
    check(
        &conditional("TriggerPort; TriggerType=falling", "Outport", "trigger=p"),
        &[0, 0, 0, 1, 1, 1, 1, 2],
    );
    check(&conditional("TriggerPort", "Outport", "trigger=one"), &[0, 0, 0]);
    let each_step = conditional("TriggerPort; TriggerType=either", "Outport", "trigger=q");
    check(&format!("q: DiscretePulseGenerator\n{each_step}"), &[0, 1, 2, 3]);
}

#[test]
fn branches_merge() {
    let branch = |name: &str, port: u8, gain: i8| {
        format!(
            "{name}: SubSystem <- t, ifaction=test.{port}\n  in: Inport\n  go: ActionPort\n  g: Gain; \
             Gain={gain} <- in\n  out: Outport <- g"
        )
    };
    let test = "test: If; IfExpression=u1 < 0 | u1 == 2 <- u";
    check(
        &format!("{test}\n{}\n{}\nb: Merge <- yes, no", branch("yes", 1, 10), branch("no", 2, -1)),
        &[0, 10, -2, -3, 40],
    );
}

#[test]
fn an_atomic_subsystem_has_its_sample_time() {
    let inside = "  in: Inport\n  late: UnitDelay; SampleTime=-1 <- in\n  out: Outport <- late";
    check(
        &format!("b: SubSystem; TreatAsAtomicUnit=on; SystemSampleTime=2 <- t\n{inside}"),
        &[0, 0, 0, 0, 2, 2, 4],
    );
}

#[test]
fn what_is_commented_out_is_left_out_or_passed_through() {
    check("Gain; Gain=5; Commented=through <- t", &[0, 1, 2]);
    check("g: Gain; Gain=5; Commented=on <- t\nb: Sum <- g, one", &[1, 1]);
}

#[test]
fn names_places_and_notes_are_kept() {
    let mut sketch = Sketch::discrete(
        "2nd \"source\": Constant\ntime: Gain; Gain=K <- 2nd \"source\"\nK: SubSystem <- time\n  größe: \
         Inport\n  \
         a/b: Outport <- größe\nset: Outport <- K",
    );
    sketch.model = sketch.model.with("InitFcn", "K = 3;");
    let rich = "Name=<html><body><p>a &lt; b</p>\n<p>c</p></body></html>;; Interpreter=rich;; \
        Position=[0, 90, 50, 99]";
    sketch.top().children.push(section("Annotation", rich, Vec::new()));
    let area = "Name=Start;; AnnotationType=area_annotation;; Position=[-10, -10, 100, 40]";
    sketch.top().children.push(section("Annotation", area, Vec::new()));
    let imported = import(&sketch);
    Trace::of_model(&load(&imported).unwrap()).starts("set_", &[3]);
    assert_eq!(imported.files[1].0, "m_K.toml");

    let top: toml_edit::DocumentMut = imported.files[0].1.parse().unwrap();
    let left = |name: &str| top["layout"][name][0].as_integer().unwrap();
    assert!(left("_2nd_source") + 88 < left("time_") && left("time_") + 88 < left("K_2"));
    assert_eq!(top["notes"]["note_1"]["text"].as_str(), Some("a < b\nc"));
    assert_eq!(top["frames"]["area_1"]["title"].as_str(), Some("Start"));
}
