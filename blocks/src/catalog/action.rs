use crate::{BlockType, Builder, Family, Field, FieldKind};

pub fn declare() -> BlockType {
    BlockType::new("action", Family::Character, build)
        .summary("Tells the world that the character does something.")
        .equations("an event on each step that when > 0")
        .whole_vectors()
        .field(Field::signal("when", "The pulse that triggers it."))
        .field(Field::new("name", FieldKind::Text, "What is done, such as `startle`."))
        .field(
            Field::new("words", FieldKind::Words, "Fixed details, such as `{ part = \"head\" }`.").optional(),
        )
        .field(
            Field::new(
                "values",
                FieldKind::Values,
                "Signals to send along, such as `{ amount = \"fear\" }`.",
            )
            .optional(),
        )
}

fn build(b: &mut Builder) {
    let (when, name, words, values) = (b.field("when"), b.text("name"), b.words("words"), b.values("values"));
    if name.trim().is_empty() {
        b.refuse("name", "it is empty");
    }
    let mut taken = std::collections::HashSet::from(["time", "member", "action"]);
    let keys =
        words.iter().map(|(key, _)| ("words", key)).chain(values.iter().map(|(key, _)| ("values", key)));
    for (field, key) in keys {
        if !taken.insert(key) {
            b.refuse(field, format!("the event already has `{key}`; choose another name"));
        }
    }
    b.emit(when, name, words, values);
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::engine::args::Arg;
    use crate::testing::Rig;

    #[test]
    fn refuses_a_word_that_would_hide_the_time() {
        let rig = Rig::new(declare()).set("when", 1.0).text("name", "nod");
        assert_eq!(rig.arg("words", Arg::Words(vec![("time".into(), "now".into())])).refused(), "words");
    }
}
