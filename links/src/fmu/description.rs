//! A unit's `modelDescription.xml`.

use std::collections::BTreeSet;
use std::fmt::Write;

use reflexa_runtime::{Error, Model, Simulation};
use reflexa_source::text::xml::escape;

use super::{Causality, Scalar, scalars};

/// As XML Schema spells it.
fn number(number: f64) -> String {
    format!("{number:?}").replace("inf", "INF")
}

pub fn write(model: &Model, identifier: &str, guid: &str) -> Result<String, Error> {
    let scalars = scalars(model)?;
    if scalars.iter().all(|scalar| scalar.causality != Causality::Output) {
        return Err(Error::new("the diagram has no outputs, so its unit would show nothing"));
    }
    let mut xml = format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<fmiModelDescription fmiVersion="2.0" modelName="{}" guid="{guid}" generationTool="Reflexa {}">
  <CoSimulation modelIdentifier="{identifier}" canHandleVariableCommunicationStepSize="true"
    canNotUseMemoryManagementFunctions="true" canGetAndSetFMUstate="true" canSerializeFMUstate="true"/>
"#,
        escape(model.title()),
        env!("CARGO_PKG_VERSION"),
    );
    let units: BTreeSet<&str> =
        scalars.iter().map(|scalar| scalar.element.unit()).filter(|unit| !unit.is_empty()).collect();
    if !units.is_empty() {
        xml += "  <UnitDefinitions>\n";
        for unit in units {
            _ = writeln!(xml, r#"    <Unit name="{}"/>"#, escape(unit));
        }
        xml += "  </UnitDefinitions>\n";
    }
    let stop = if model.duration().is_finite() {
        format!(r#" stopTime="{:?}""#, model.duration())
    } else {
        String::new()
    };
    _ = writeln!(xml, r#"  <DefaultExperiment startTime="0"{stop} stepSize="{:?}"/>"#, model.step_size());
    xml += "  <ModelVariables>\n";
    let simulation = Simulation::new(model)?;
    for (reference, scalar) in scalars.iter().enumerate() {
        variable(&mut xml, reference, scalar, &simulation)?;
    }
    xml += "  </ModelVariables>\n  <ModelStructure>\n";
    // With no list of dependencies, an output is taken to depend on everything.
    for list in ["Outputs", "InitialUnknowns"] {
        _ = writeln!(xml, "    <{list}>");
        for index in (0..scalars.len()).filter(|&index| scalars[index].causality == Causality::Output) {
            _ = writeln!(xml, r#"      <Unknown index="{}"/>"#, index + 1);
        }
        _ = writeln!(xml, "    </{list}>");
    }
    Ok(xml + "  </ModelStructure>\n</fmiModelDescription>\n")
}

fn variable(
    xml: &mut String,
    reference: usize,
    scalar: &Scalar,
    simulation: &Simulation,
) -> Result<(), Error> {
    let element = &scalar.element;
    let variability = if scalar.causality == Causality::Parameter { "tunable" } else { "continuous" };
    _ = write!(xml, r#"    <ScalarVariable name="{}" valueReference="{reference}""#, escape(&scalar.name));
    _ = write!(xml, r#" causality="{}" variability="{variability}""#, scalar.causality.word());
    if !element.doc().is_empty() {
        _ = write!(xml, r#" description="{}""#, escape(element.doc()));
    }
    *xml += "><Real";
    if !element.unit().is_empty() {
        _ = write!(xml, r#" unit="{}""#, escape(element.unit()));
    }
    if scalar.causality != Causality::Output {
        let mut start = [0.0];
        simulation.read_members(element, scalar.member..scalar.member + 1, &mut start)?;
        _ = write!(xml, r#" start="{}""#, number(start[0]));
        for (name, limit) in [("min", element.min()), ("max", element.max())] {
            if limit.is_finite() {
                _ = write!(xml, r#" {name}="{limit:?}""#);
            }
        }
    }
    *xml += "/></ScalarVariable>\n";
    Ok(())
}
