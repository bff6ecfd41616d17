use crate::math::exp;
use crate::{BlockType, Builder, Family, Field, FieldKind};

pub fn declare() -> BlockType {
    BlockType::new("terrain", Family::Character, build)
        .other_names("ground, landscape")
        .summary("Ground with round hills, which the stage draws.")
        .icon("0,10 30,90 55,35 72,60 100,10")
        .equations(
            "out = the sum over hills of height exp(-d^2 / (2 radius^2))\n\
             d = the distance from the hill's top, seen from above",
        )
        .whole_vectors()
        .field(
            Field::signal("at", "A place; its height makes no difference.")
                .unit("m")
                .default_vector(&[0.0; 3]),
        )
        .output("out", "The height of the ground there.")
        .output("slope", "How fast it rises with x and with y.")
        .shown_field(
            Field::new("hills", FieldKind::Rows, "A row `[x, y, height, radius]` for each hill.")
                .unit("m")
                .example("[[0, 0, 1, 2]]"),
        )
}

/// One hill's height at a place, and its slopes.
#[inline(always)]
pub fn hill([x, y, top_x, top_y, height, radius]: [f64; 6]) -> [f64; 3] {
    let east = x - top_x;
    let north = y - top_y;
    let spread = crate::math::max(radius * radius, 1e-12);
    let here = height * exp(-(east * east + north * north) / (2.0 * spread));
    [here, -here * east / spread, -here * north / spread]
}

fn build(b: &mut Builder) {
    let [x, y, _] = b.point("at");
    let mut parts = Vec::new();
    for row in b.rows("hills") {
        let &[top_x, top_y, height, radius] = &row[..] else {
            return b.refuse(
                "hills",
                format!("a row has width {}, but takes `[x, y, height, radius]`", row.len()),
            );
        };
        parts.push(b.map_many([x, y, top_x, top_y, height, radius], hill));
        for &value in row {
            b.output("hills", value);
        }
    }
    for (index, name) in ["out", "slope", "slope"].into_iter().enumerate() {
        let total = b.fold(&parts.iter().map(|part| part[index]).collect::<Vec<_>>(), |a, b| a + b);
        b.output(name, total);
    }
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::testing::{Rig, assert_close};

    #[test]
    fn one_radius_from_the_top_it_is_steepest() {
        let outputs = Rig::new(declare())
            .vector("at", &[3.0, 1.0, 9.0])
            .list("hills", &[&[1.0, 1.0, 4.0, 2.0]])
            .run_all(1);
        let height = 4.0 * (-0.5f64).exp();
        assert_close(&outputs[..2].concat(), &[height, -height / 2.0, 0.0]);
    }
}
