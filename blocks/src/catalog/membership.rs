use crate::fuzzy::shape::SPELLINGS;
use crate::{BlockType, Builder, Family, Field, FieldKind};

pub fn declare() -> BlockType {
    BlockType::new("membership", Family::Rules, build)
        .other_names("fuzzy set")
        .summary("How far a signal belongs to one fuzzy set.")
        .icon("0,5 20,5 50,95 80,5 100,5")
        .equations(
            "at, for each shape:\n\
             triangle: left, peak, right\n\
             trapezoid, pi_shape: left, top left, top right, right\n\
             rectangle: left, right\n\
             ramp, s_shape: foot, top\n\
             z_shape: top, foot\n\
             gaussian: mean, sd\n\
             gaussian_product: left mean, left sd, right mean, right sd\n\
             bell: centre, width, slope\n\
             sigmoid: centre, slope\n\
             sigmoid_difference, sigmoid_product: left centre, left slope, right slope, \
             right centre\n\
             cosine, spike: centre, width\n\
             concave: half way, top",
        )
        .whole_vectors()
        .field(Field::signal("in", "The signal."))
        .field(Field::new("shape", FieldKind::Choice(&SHAPES), "The shape of the set."))
        .field(Field::signal("at", "The shape's numbers.").default_vector(&[0.0, 0.5, 1.0]))
        .output("out", "The degree, from 0 to 1, for each element of `in`.")
}

const SHAPES: [&str; 16] = [
    "triangle",
    "trapezoid",
    "rectangle",
    "ramp",
    "gaussian",
    "gaussian_product",
    "bell",
    "sigmoid",
    "sigmoid_difference",
    "sigmoid_product",
    "cosine",
    "s_shape",
    "z_shape",
    "pi_shape",
    "spike",
    "concave",
];

fn build(b: &mut Builder) {
    let name = b.text("shape");
    let mut at = b.vector("at");
    let spelling = crate::fuzzy::shape::spelling(&name.replace('_', "")).unwrap_or(&SPELLINGS[0]);
    let shape = spelling.shape;
    if at.len() != spelling.count() {
        return b.refuse(
            "at",
            format!(
                "a {name} takes {} numbers ({}), but it has {}",
                spelling.count(),
                spelling.numbers,
                at.len()
            ),
        );
    }
    at.resize(4, at[at.len() - 1]);
    if let [Some(p), Some(q), Some(r), Some(s)] = [0, 1, 2, 3].map(|index| b.fixed(at[index]))
        && shape.is_tangled([p, q, r, s])
    {
        b.refuse("at", "its numbers must go from left to right");
    }
    for x in b.vector("in") {
        let degree =
            b.map(
                [x, at[0], at[1], at[2], at[3]],
                move |[x, at @ ..]| if x.is_nan() { 0.0 } else { shape.degree(at, x) },
            );
        b.output("out", degree);
    }
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::testing::{Rig, assert_close};

    #[test]
    fn shapes_have_their_textbook_values() {
        for (shape, at, expected) in [
            ("triangle", &[0.0, 0.0, 4.0][..], [1.0, 0.75]),
            ("trapezoid", &[-1.0, 1.0, 2.0, 3.0], [0.5, 1.0]),
            ("gaussian", &[0.0, 1.0], [1.0, (-0.5f64).exp()]),
            ("bell", &[0.0, 1.0, 3.0], [1.0, 0.5]),
            ("cosine", &[0.0, 4.0], [1.0, 0.5]),
            ("z_shape", &[0.0, 4.0], [1.0, 0.875]),
            ("concave", &[0.0, 1.0], [0.5, 1.0]),
        ] {
            assert_close(
                &Rig::new(declare()).vector("in", &[0.0, 1.0]).text("shape", shape).vector("at", at).run(1),
                &expected,
            );
        }
        assert_eq!(Rig::new(declare()).set("in", 0.0).text("shape", "gaussian").refused(), "at");
        assert!(
            super::SHAPES.iter().all(|name| crate::fuzzy::shape::spelling(&name.replace('_', "")).is_some())
        );
    }
}
