use crate::{BlockType, Builder, Family, Field};

pub fn declare() -> BlockType {
    let body = BlockType::new("body", Family::Character, build)
        .other_names("avatar, character, face, pose")
        .summary("A character's continuous state, for whatever draws it.")
        .icon("50,100 72,80 50,55 28,80 50,100; 5,0 20,35 80,35 95,0")
        .equations("each output is the field of its name, within that field's limits")
        .whole_vectors();
    fields().into_iter().fold(body, BlockType::shown_field)
}

fn fields() -> [Field; 24] {
    let expression =
        |name| Field::signal(name, "How strongly the face shows it.").within(0.0, 1.0).default(0.0);
    let turn = |name, doc| Field::signal(name, doc).unit("deg").within(-90.0, 90.0).default(0.0);
    let lean = |name, doc| Field::signal(name, doc).within(-1.0, 1.0).default(0.0);
    [
        Field::signal("place", "Where it is, `[x, y, z]` with z up; in a seat, where its head is.")
            .unit("m")
            .default_vector(&[0.0; 3]),
        Field::signal("heading", "Which way it faces, anticlockwise from the x axis.")
            .unit("rad")
            .default(0.0),
        Field::signal("gaze", "The point that it looks at.").unit("m").default_vector(&[1.0, 0.0, 0.0]),
        Field::signal(
            "gaze_extent",
            "The joints that turn: 0 eyes, 1/3 neck too, 2/3 chest too, 1 back too.",
        )
        .within(0.0, 1.0)
        .default(0.0),
        expression("happiness"),
        expression("sadness"),
        expression("surprise"),
        expression("fear"),
        expression("anger"),
        expression("disgust"),
        Field::signal("posture", "The number of its posture; 0 is upright.").at_least(0.0).default(0.0),
        Field::signal("shielding", "How far the arms are raised to protect the head.")
            .within(0.0, 1.0)
            .default(0.0),
        Field::signal("field_of_view", "How wide it sees around its gaze; at 0 none is drawn.")
            .unit("deg")
            .within(0.0, 360.0)
            .default(0.0),
        Field::signal("size", "How large it is drawn, beside a person.").at_least(0.0).default(1.0),
        turn("head_pitch", "How far the head is bowed, on top of its gaze, as in a nod."),
        turn("head_roll", "How far the head is tilted towards the right shoulder."),
        turn("head_shake", "How far the head is turned to the right, while the eyes keep their point."),
        lean("lean", "From -1 for right back to 1 for right forward, on top of the posture."),
        lean("lean_side", "From -1 for the left to 1 for the right."),
        Field::signal("eyelids", "From 0 for open eyes to 1 for closed.").within(0.0, 1.0).default(0.0),
        Field::signal("mouth", "From 0 for closed to 1 for a yawn.").within(0.0, 1.0).default(0.0),
        Field::signal(
            "hands",
            "0 resting, 1 on a phone, 2 writing, 3 clapping, 4 at the mouth, 5 at the head, 6 rubbing, \
             7 held out.",
        )
        .within(0.0, 7.0)
        .default(0.0),
        Field::signal("standing", "From 0 for seated to 1. Left at 0, it gets up when it first walks.")
            .within(0.0, 1.0)
            .default(0.0),
        Field::signal("appearance", "A number that picks its build, hair and clothes; at 0 its name does.")
            .at_least(0.0)
            .default(0.0),
    ]
}

fn build(b: &mut Builder) {
    for field in fields() {
        let signal = b.vector(field.name);
        let width = field.default.map_or(1, |default| default.len());
        if signal.len() != width {
            b.refuse(field.name, format!("it has width {}, but takes width {width}", signal.len()));
        }
        for element in signal {
            b.output(field.name, element);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::testing::Rig;

    #[test]
    fn shows_its_fields_and_wants_whole_points() {
        assert_eq!(Rig::new(declare()).vector("place", &[1.0, 2.0, 0.0]).run(1), [1.0, 2.0, 0.0]);
        assert_eq!(Rig::new(declare()).vector("gaze", &[1.0, 2.0]).refused(), "gaze");
    }
}
