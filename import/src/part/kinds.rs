//! The types of block that are carried over, and what is said of the others.

use super::{
    Outcome, Part, arithmetic, chart, classes, delays, fuzzy, integrators, linear, logic, pid, routing,
    sources, tables,
};
use crate::model::Port;

/// Gives the part its blocks and outputs.
pub fn translate(part: &mut Part) -> Outcome {
    translate_kind(part)?;
    if !part.timing.is_settled && !part.timing.integrates {
        part.timing.sample_time = part.sample_time("SampleTime", "-1")?;
    }
    classes::settle(part);
    part.conclude()
}

fn translate_kind(part: &mut Part) -> Outcome {
    match part.block.kind.as_str() {
        "Constant" => sources::constant(part),
        "Ground" => part.give_formula(&0.0.into()),
        "Clock" | "DigitalClock" => sources::clock(part),
        "Step" => sources::step(part),
        "Ramp" => sources::ramp(part),
        "Sin" => sources::sine(part),
        "Chirp Signal" => sources::chirp(part),
        "DiscretePulseGenerator" | "Pulse Generator" => sources::pulse(part),
        "SignalGenerator" => sources::generator(part),
        "Counter Limited" | "Counter Free-Running" => sources::counter(part),
        "RandomNumber" | "UniformRandomNumber" | "Band-Limited White Noise" => sources::random(part),

        "Repeating Sequence" => tables::repeating(part),
        "Repeating Sequence Stair" => tables::stair(part),
        "FromWorkspace" => tables::from_workspace(part),
        "Lookup" | "Lookup2D" | "Lookup_n-D" => tables::lookup(part),

        "Sum" => arithmetic::sum(part),
        "Gain" | "Slider Gain" => arithmetic::gain(part),
        "Product" => arithmetic::product(part),
        "DotProduct" => arithmetic::dot_product(part),
        "Math" => arithmetic::function(part, "exp"),
        "Trigonometry" => arithmetic::function(part, "sin"),
        "Sqrt" => arithmetic::function(part, "sqrt"),
        "Rounding" => arithmetic::function(part, "floor"),
        "Abs" => arithmetic::function(part, "abs"),
        "Signum" => arithmetic::function(part, "sign"),
        "UnaryMinus" => arithmetic::function(part, "negate"),
        "Fcn" => arithmetic::expression(part),
        "Polyval" => arithmetic::polynomial(part),
        "Bias" => arithmetic::bias(part),
        "MinMax" => arithmetic::extreme(part),
        "Saturate" | "Saturation Dynamic" => arithmetic::saturation(part),
        "DeadZone" => arithmetic::dead_zone(part),
        "Quantizer" => arithmetic::quantiser(part),
        "DataTypeConversion" => arithmetic::conversion(part),

        "Switch" => logic::switch(part),
        "ManualSwitch" | "Manual Switch" => logic::manual_switch(part),
        "MultiPortSwitch" => logic::multiport_switch(part),
        "Logic" => logic::operator(part),
        "RelationalOperator" | "Compare To Constant" | "Compare To Zero" => logic::comparison(part),
        "Relay" => logic::relay(part),
        "If" => logic::conditions(part),
        "SwitchCase" => logic::cases(part),
        "Merge" => logic::merge(part),
        "Stop" | "Assertion" => logic::ending(part),
        "Fuzzy Logic Controller" | "Fuzzy Logic Controller with Ruleviewer" => fuzzy::controller(part),
        "Chart" => chart::chart(part),

        "Integrator" | "DiscreteIntegrator" => integrators::integrator(part),
        "SecondOrderIntegrator" => integrators::second_order(part),
        "PID Controller" | "Discrete PID Controller" => pid::controller(part),
        "TransferFcn" | "DiscreteTransferFcn" | "DiscreteFilter" => linear::transfer_function(part),
        "Transfer Fcn First Order" => delays::first_order(part),
        "ZeroPole" | "DiscreteZeroPole" => linear::zero_pole(part),
        "StateSpace" | "DiscreteStateSpace" => linear::state_space(part),

        "UnitDelay" | "Delay" | "Integer Delay" => delays::delay(part),
        "Memory" => delays::memory(part),
        "ZeroOrderHold" | "RateTransition" => delays::hold(part),
        "TransportDelay" | "VariableTransportDelay" => delays::transport(part),
        "Derivative" => delays::derivative(part),
        "Difference" | "Discrete Derivative" => delays::difference(part),
        kind if kind.starts_with("Detect ") => delays::detect(part),
        "RateLimiter" => delays::rate_limiter(part),
        "Backlash" => delays::backlash(part),
        "InitialCondition" => delays::initial_condition(part),

        "Mux" | "BusCreator" | "Concatenate" => routing::join(part),
        "Demux" => routing::demux(part),
        "BusSelector" => routing::bus_selector(part),
        "Selector" => routing::selector(part),
        "Goto" | "SignalConversion" | "SignalSpecification" => routing::pass(part),
        "commented through" => routing::bypass(part),
        _ => Err(why_not(part)),
    }
}

fn why_not(part: &Part) -> String {
    let block = part.block;
    let ports = || block.inputs.keys().chain(block.outputs.keys());
    match block.kind.as_str() {
        "S-Function" | "M-S-Function" => {
            format!("it calls the S-function `{}`, which is code", part.text("FunctionName", "system"))
        }
        "MATLAB Function" | "MATLABFcn" | "MATLABSystem" => "it is MATLAB code".to_owned(),
        kind if kind.starts_with("powerlib")
            || ports().any(|port| matches!(port, Port::Left(_) | Port::Right(_))) =>
        {
            "it is part of a physical network, as in Simscape".to_owned()
        }
        "From" => format!("no Goto with the tag `{}` is in its reach", part.text("GotoTag", "A")),
        "TriggerPort" | "EnablePort" => {
            "the output of a subsystem's control port has no counterpart".to_owned()
        }
        kind => format!("`{kind}` has no counterpart"),
    }
}
