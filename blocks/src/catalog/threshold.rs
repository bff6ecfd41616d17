use crate::math::flag;
use crate::{BlockType, Builder, Family, Field};

pub fn declare() -> BlockType {
    BlockType::new("threshold", Family::Logic, build)
        .other_names(
            "less, greater, more, above, below, compare to constant, compare to zero, \
             relational operator, comparator",
        )
        .summary("True while a signal is above a level.")
        .icon("0,55 100,55; 5,0 35,90 50,100 65,90 95,0")
        .equations("out = in > level")
        .field(Field::signal("in", "The signal."))
        .field(Field::signal("level", "What it must exceed.").default(0.0))
        .output("out", "1 or 0.")
}

fn build(b: &mut Builder) {
    let inputs = b.fields(["in", "level"]);
    let out = b.map(inputs, |[u, level]| flag(u > level));
    b.output("out", out);
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::testing::Rig;

    #[test]
    fn the_level_itself_is_not_above() {
        assert_eq!(
            Rig::new(declare()).wire("in", &[1.0, 2.0, 3.0]).set("level", 2.0).run(3),
            [0.0, 0.0, 1.0]
        );
    }
}
