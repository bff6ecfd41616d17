use crate::{BlockType, Builder, Family, Field, FieldKind};

pub fn declare() -> BlockType {
    let action = BlockType::new("action", Family::Character, build)
        .other_names("event, emit, gesture")
        .summary("Tells the world that the character does something.")
        .icon("65,100 20,45 80,55 35,0")
        .equations("an event on each step that when > 0")
        .whole_vectors()
        .field(Field::signal("when", "The pulse that triggers it."))
        .field(Field::new("name", FieldKind::Text, "What is done, such as `startle`."));
    super::action_details().into_iter().fold(action, BlockType::field)
}

fn build(b: &mut Builder) {
    let when = b.field("when");
    b.emit_from(when, b.given(), "name");
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::declare::args::Arg;
    use crate::testing::Rig;

    #[test]
    fn refuses_a_word_that_would_hide_the_time() {
        let rig = Rig::new(declare()).set("when", 1.0).text("name", "nod");
        assert_eq!(rig.arg("words", Arg::Words(vec![("time".into(), "now".into())])).refused(), "words");
    }
}
