use crate::{BlockType, Builder, Family, Field};

pub fn declare() -> BlockType {
    let publish = BlockType::new("publish", Family::Together, build)
        .other_names("broadcast, send")
        .summary("Lets other members perceive a signal.")
        .icon("0,50 20,50; 35,25 50,50 35,75; 65,0 95,50 65,100")
        .equations("gather and nearest on the same channel get in and place in the next step")
        .field(Field::signal("in", "What they perceive.").default(1.0).late());
    super::on_channel(publish, "Nobody perceives it while this is false.")
}

fn build(b: &mut Builder) {
    let message = b.vector("in");
    b.send(&message);
}
