//! Members as the characters of another program: by behaviour markup (SmartBody and BML), or by VMC.

mod behaviour;
mod connection;
mod mapping;
mod showing;
mod stomp;
mod template;
mod vmc;

pub use behaviour::{to_bml, to_smartbody};
pub use mapping::{DEFAULT_MAPPING, Mapping};
use reflexa_stage::{EXPRESSIONS, EYELIDS, FACE};
pub use vmc::to_vmc;

/// How strong each part of the [`FACE`] is.
type Face = [f64; FACE.len()];

/// SmartBody's markup is older than BML 1.0, and differs from it.
#[derive(Clone, Copy, PartialEq)]
enum Dialect {
    SmartBody,
    Bml,
}

const BML_NAMESPACES: &str = concat!(
    r#"xmlns="http://www.bml-initiative.org/bml/bml-1.0" "#,
    r#"xmlns:ext="http://www.bml-initiative.org/bml/coreextensions-1.0" xmlns:reflexa="urn:reflexa""#
);

/// A number to three decimals, and never `-0`.
fn brief(number: f64) -> String {
    ((number * 1e3).round() / 1e3 + 0.0).to_string()
}
