use crate::circuit::Effect;
use crate::{BlockType, Builder, Family, Field};

pub fn declare() -> BlockType {
    BlockType::new("stop", Family::Logic, build)
        .other_names("stop simulation, end, halt")
        .summary("Ends the run as soon as a condition is true for any member.")
        .icon("30,0 70,0 100,30 100,70 70,100 30,100 0,70 0,30 30,0")
        .equations("the first step on which when > 0 is the run's last, and has the action stop")
        .whole_vectors()
        .field(Field::signal("when", "The condition; of a vector, any element."))
}

fn build(b: &mut Builder) {
    let conditions = b.vector("when");
    let when = b.any(&conditions);
    b.affect_run(when, Effect::Stop);
}
