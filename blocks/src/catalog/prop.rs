use crate::{BlockType, Builder, Family, Field, FieldKind};

pub fn declare() -> BlockType {
    BlockType::new("prop", Family::Character, build)
        .other_names("object, scenery")
        .summary("A thing in the scene, or several alike, for the stage to draw.")
        .icon("10,0 90,0 90,60 50,100 10,60 10,0")
        .equations("each output is the field of its name, for each place")
        .whole_vectors()
        .field(Field::new(
            "shape",
            FieldKind::Choice(&[
                "disc",
                "box",
                "board",
                "area",
                "dome",
                "tree",
                "blot",
                "flame",
                "rotor",
                "ring",
                "person",
                "door",
                "screen",
                "lectern",
                "house",
                "jet",
                "helicopter",
            ]),
            "What it looks like.",
        ))
        .field(Field::new(
            "colour",
            FieldKind::Choice(&[
                "grey", "blue", "orange", "green", "pink", "violet", "yellow", "teal", "red",
            ]),
            "Its colour.",
        ))
        .field(Field::new("label", FieldKind::Text, "A word to show beside it.").optional())
        .shown_field(
            Field::signal("place", "Where it is: one point or several, end to end.")
                .unit("m")
                .default_vector(&[0.0; 3]),
        )
        .shown_field(Field::signal("size", "Its radius.").unit("m").at_least(0.0).default(0.5))
        .shown_field(
            Field::signal("heading", "Which way it is turned, anticlockwise from the x axis.")
                .unit("rad")
                .default(0.0),
        )
        .shown_field(
            Field::signal("shown", "From 0 for hidden to 1 for solid.").within(0.0, 1.0).default(1.0),
        )
}

fn build(b: &mut Builder) {
    let places = b.points_in_space("place");
    for &value in places.as_flattened() {
        b.output("place", value);
    }
    for field in ["size", "heading", "shown"] {
        let signal = b.vector(field);
        if ![1, places.len()].contains(&signal.len()) {
            b.refuse(field, format!("it has width {}, but there are {} places", signal.len(), places.len()));
        }
        for &value in signal.iter().cycle().take(places.len()) {
            b.output(field, value);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::testing::Rig;

    #[test]
    fn one_size_serves_every_place() {
        let rig = || Rig::new(declare()).vector("place", &[0.0; 6]);
        assert_eq!(rig().set("size", 2.0).run_all(1)[1], [2.0, 2.0]);
        assert_eq!(rig().vector("size", &[1.0; 3]).refused(), "size");
    }
}
