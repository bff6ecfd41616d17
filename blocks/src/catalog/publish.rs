use crate::{BlockType, Builder, Family, Field};

pub fn declare() -> BlockType {
    let publish = BlockType::new("publish", Family::Together, build)
        .summary("Lets other members perceive a signal.")
        .equations("gather and nearest on the same channel get in and place in the next step")
        .field(Field::signal("in", "What they perceive.").default(1.0).late());
    super::on_channel(publish, "Nobody perceives it while this is false.")
}

fn build(b: &mut Builder) {
    let message = b.vector("in");
    b.send(&message);
}
