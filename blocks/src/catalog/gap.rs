use crate::declare::definer::Definer;
use crate::{BlockType, Builder, Family, Field, FieldKind};

pub fn declare() -> BlockType {
    BlockType::new("gap", Family::Logic, build)
        .other_names("placeholder, missing, to do, unresolved")
        .summary("Marks the place of something that is still to be built, and keeps its wires.")
        .icon("?")
        .equations(
            "each output = value\n\
             with outputs but no value it is an error, and otherwise a warning",
        )
        .whole_vectors()
        .field(Field::new("cause", FieldKind::Text, "What is missing here.").example("\"still to be built\""))
        .field(Field::new("in", FieldKind::Values, "The signals that lead into it.").optional().late())
        .field(Field::new("outputs", FieldKind::Names, "The names of its outputs.").optional())
        .field(Field::signal("value", "What it gives meanwhile, so that the rest can run.").optional())
        .defined_by(define, "One for each of `outputs`.")
}

fn define(definer: &mut Definer) {
    let given = definer.given;
    for name in given.names("outputs") {
        definer.output(given, "outputs", name, "The `value`.");
    }
}

fn build(b: &mut Builder) {
    let outputs: Vec<&str> = b.given().names("outputs").collect();
    if outputs.is_empty() || b.has("value") {
        b.warn("cause", "this is a gap, and the diagram runs without it", "replace it, or delete it");
    } else {
        let cause = format!("this is a gap: {}; replace it, or give it a `value` for now", b.text("cause"));
        return b.refuse("cause", cause);
    }
    for name in outputs {
        for value in b.vector("value") {
            b.output(name, value);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::declare::args::Arg;
    use crate::testing::Rig;

    #[test]
    fn gives_its_value_for_now() {
        let rig =
            Rig::new(declare()).text("cause", "no motor").arg("outputs", Arg::Names(vec!["out".to_owned()]));
        assert_eq!(rig.set("value", 3.0).run(1), [3.0]);
    }
}
