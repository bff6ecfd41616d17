//! Where a block gets its sample time from.

use crate::sketch::Sketch;
use crate::support::{Trace, check, check_said};

const COUNTER: &str =
    "  c: Constant\n  total: Sum <- c, n\n  n: UnitDelay; SampleTime=-1 <- total\n  out: Outport <- n";
const EVERY_THIRD: [i32; 7] = [0, 0, 0, 1, 1, 1, 2];

#[test]
fn a_subsystem_takes_the_rate_of_its_control() {
    let gate = "on: Step; Time=0; SampleTime=3";
    check(&format!("{gate}\nb: SubSystem <- enable=on\n  e: EnablePort\n{COUNTER}"), &EVERY_THIRD);
    let test = "test: If; IfExpression=u1 >= 0; SampleTime=3 <- t";
    check(&format!("{test}\nb: SubSystem <- ifaction=test\n  go: ActionPort\n{COUNTER}"), &EVERY_THIRD);
    let through = "  in: Inport\n  out: Outport <- in";
    check(
        &format!("{test}\nb: SubSystem <- t, ifaction=test\n  go: ActionPort\n{through}"),
        &[0, 0, 0, 3, 3],
    );
    check(&format!("{gate}\nb: SubSystem <- t, enable=on\n  e: EnablePort\n{through}"), &[0, 1, 2, 3, 4]);
}

#[test]
fn a_block_with_no_rate_takes_that_of_what_it_feeds() {
    check("n: @Counter Limited\nb: Gain; SampleTime=3 <- n", &EVERY_THIRD);
    check(
        &format!("s: SubSystem\n{COUNTER}\ng: Gain <- s\nb: UnitDelay; SampleTime=2 <- g"),
        &[0, 0, 0, 0, 1, 1, 2],
    );
    check("n: @Counter Limited\nb: RateTransition; OutPortSampleTime=3 <- n", &[0, 0, 0, 3]);
}

#[test]
fn constants_ports_and_recorders_have_sample_times() {
    check(
        "c: Constant; SampleTime=3\ntotal: Sum <- c, b\nb: UnitDelay; SampleTime=-1 <- total",
        &EVERY_THIRD,
    );
    let inside = "  in: Inport; SampleTime=2\n  late: UnitDelay; SampleTime=-1 <- in\n  out: Outport <- late";
    check(&format!("b: SubSystem <- t\n{inside}"), &[0, 0, 0, 0, 2, 2, 4]);
    let recorder = "t: Clock\nw: ToWorkspace; SampleTime=2; VariableName=kept <- t";
    Trace::of(&Sketch::discrete(recorder)).starts("kept", &[0, 0, 2, 2, 4]);
}

fn triggered(control: &str, inport: &str, block: &str) -> String {
    format!(
        "p: DiscretePulseGenerator; Period=3\nb: SubSystem <- u, trigger=p\n  control: {control}\n  in: \
         {inport}\n  \
         x: {block} <- in\n  out: Outport <- x"
    )
}

#[test]
fn the_time_between_triggers_is_a_gap() {
    let controller = "@PID Controller; TimeDomain=Discrete-time";
    for block in ["@Discrete Derivative", controller, "RateLimiter", "DiscreteIntegrator; SampleTime=-1"] {
        check_said(&triggered("TriggerPort", "Inport", block), "`b/x`: a gap, since working with the time");
    }
}

#[test]
fn a_trigger_can_latch_its_inputs_and_fire_at_the_start() {
    let latch = "Inport; LatchByDelayingOutsideSignal=on";
    check(&triggered("TriggerPort", latch, "Bias; Bias=2"), &[0, 0, 0, 2, 2, 2, 5]);
    check(&triggered("TriggerPort; InitialTriggerSignalState=zero", "Inport", "Gain"), &[-2, -2, -2, 1]);
}
