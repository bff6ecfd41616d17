//! The signal on a wire, and why a node's signals may not fit.

use reflexa_blocks::Value;
use reflexa_blocks::circuit::Circuit;
use reflexa_blocks::math;
use reflexa_source::formula::literal::Limits;
use reflexa_source::formula::{Fault, Signal};
use reflexa_source::problem::Location;

use super::flat::{Port, Wire};

pub struct Failure {
    pub fault: Fault,
    /// False if it stands whatever the widths turn out to be.
    pub concerns_widths: bool,
}

pub fn misfit(location: &Location, cause: String) -> Failure {
    Failure { fault: Fault { location: location.clone(), cause }, concerns_widths: true }
}

/// The signal on a wire, within its limits.
pub fn read_wire<'s>(
    wire: &Wire,
    circuit: &mut Circuit,
    dt: Value,
    source: impl Fn(Option<Port>) -> &'s Signal,
) -> Result<Signal, Failure> {
    let signal = wire.expr.lower(circuit, dt, |index| source(wire.sources[index]));
    let signal =
        signal.map_err(|fault| misfit(&fault.location, format!("{}: {}", wire.what, fault.cause)))?;
    if wire.is_steady && !signal.elements.iter().all(|&value| circuit.is_steady(value)) {
        return Err(misfit(
            &wire.expr.location,
            format!("{} takes numbers and params, but this is a signal", wire.what),
        ));
    }
    let Limits { min, max } = wire.limits;
    if wire.limits == Limits::NONE {
        return Ok(signal);
    }
    Ok(signal.map(|&value| circuit.map([value], move |[x]| math::clamp(x, min, max))))
}
