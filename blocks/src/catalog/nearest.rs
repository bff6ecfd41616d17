use crate::circuit::channel::Reading;
use crate::{BlockType, Builder, Family, Field, FieldKind};

pub fn declare() -> BlockType {
    super::listening(BlockType::new("nearest", Family::Together, build))
        .other_names("closest, neighbour")
        .summary("The nearest few of the other members that publish, each apart.")
        .icon("0,20 50,50; 50,50 70,70 90,50 70,30 50,50")
        .equations(
            "of the others within the radius, as all were in the step before, the nearest first\n\
             of two as near, the earlier in the cast comes first\n\
             where there are too few, all outputs are 0",
        )
        .field(Field::new("count", FieldKind::Count, "How many.").within(1.0, 64.0).default(1.0))
        .output("out", "What each has published, end to end.")
        .output("place", "Where each is, end to end.")
        .output("distance", "How far each is.")
        .output("found", "1 for each that there is.")
}

fn build(b: &mut Builder) {
    let count = b.count("count");
    let width = b.count("width");
    let names = std::iter::repeat_n("out", width).chain(["place", "place", "place", "distance", "found"]);
    for (value, name) in b.receive(Reading::Nearest(count)).into_iter().zip(names.cycle()) {
        b.output(name, value);
    }
}
