use crate::circuit::channel::Reading;
use crate::{BlockType, Builder, Family, Field, FieldKind};

pub fn declare() -> BlockType {
    super::listening(BlockType::new("gather", Family::Together, build))
        .other_names("listen, receive, neighbours")
        .summary("What the other members around have published, made into one.")
        .icon("0,0 35,35; 100,0 65,35; 0,100 35,65; 100,100 65,65")
        .equations(
            "over the others within the radius, as all were in the step before\n\
             weighted = the mean with weights 1 - distance / radius\n\
             with nobody there, out = 0",
        )
        .field(Field::new(
            "with",
            FieldKind::Choice(&["mean", "weighted", "sum", "min", "max"]),
            "How they are combined.",
        ))
        .output("out", "The result, element by element.")
        .output("count", "How many went into it.")
}

fn build(b: &mut Builder) {
    let reading = match b.text("with") {
        "mean" => Reading::Mean,
        "weighted" => Reading::Weighted,
        "sum" => Reading::Sum,
        "min" => Reading::Min,
        _ => Reading::Max,
    };
    let heard = b.receive(reading);
    let Some((&count, combined)) = heard.split_last() else { return };
    for &value in combined {
        b.output("out", value);
    }
    b.output("count", count);
}
