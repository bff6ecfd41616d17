use crate::circuit::Effect;
use crate::{BlockType, Builder, Family, Field, FieldKind};

pub fn declare() -> BlockType {
    BlockType::new("assert", Family::Logic, build)
        .other_names("assertion, check")
        .summary("Makes the run fail as soon as a condition is false, and says for whom and when.")
        .icon("0,50 35,10 100,95")
        .equations("the first step on which in > 0 does not hold is the run's last, and ends in an error")
        .whole_vectors()
        .field(Field::signal("in", "What must be true; of a vector, every element.").example("1"))
        .field(Field::new("message", FieldKind::Text, "What the error should say.").optional())
}

fn build(b: &mut Builder) {
    let conditions = b.vector("in");
    let holds = b.all(&conditions);
    let fails = b.not(holds);
    let message = b.text("message").to_owned();
    b.affect_run(fails, Effect::Fail(message));
}
