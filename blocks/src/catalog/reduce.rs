use crate::math::{max, min, pick};
use crate::{BlockType, Builder, Family, Field, FieldKind, Value};

pub fn declare() -> BlockType {
    BlockType::new("reduce", Family::Vector, build)
        .other_names("sum of elements, mean, norm")
        .summary("Makes one number of a vector.")
        .icon("0,95 60,50 0,5; 0,50 100,50")
        .equations(
            "norm = sqrt(in[0]^2 + in[1]^2 + ...)\n\
             argmax = the index, from 0, of the first greatest element\n\
             min, max and argmax pass over a NaN",
        )
        .whole_vectors()
        .field(Field::signal("in", "The vector."))
        .field(Field::new(
            "with",
            FieldKind::Choice(&["sum", "mean", "min", "max", "any", "all", "argmax", "norm"]),
            "Which number.",
        ))
        .output("out", "The number.")
}

fn build(b: &mut Builder) {
    let u = b.vector("in");
    let out = match b.text("with") {
        "sum" => b.fold(&u, |a, b| a + b),
        "mean" => {
            let total = b.fold(&u, |a, b| a + b);
            let count = u.len() as f64;
            b.map([total], move |[total]| total / count)
        }
        "min" => b.fold(&u, min),
        "max" => b.fold(&u, max),
        "any" => b.any(&u),
        "all" => b.all(&u),
        "argmax" => argmax(b, &u),
        _ => super::norm(b, &u),
    };
    b.output("out", out);
}

fn argmax(b: &mut Builder, u: &[Value]) -> Value {
    let mut leader = [u[0], b.number(0.0)];
    for (index, &element) in u.iter().enumerate().skip(1) {
        leader = b.map_many([leader[0], leader[1], element], move |[best, at, x]| {
            let wins = (x > best) | (best.is_nan() & !x.is_nan());
            [pick(wins, x, best), pick(wins, index as f64, at)]
        });
    }
    leader[1]
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::testing::Rig;

    #[test]
    fn each_way_gives_its_number() {
        let with =
            |word| Rig::new(declare()).vector("in", &[-1.0, 2.0, 2.0, 0.0]).text("with", word).run(1)[0];
        let words = ["sum", "mean", "min", "max", "any", "all", "argmax", "norm"];
        assert_eq!(words.map(with), [3.0, 0.75, -1.0, 2.0, 1.0, 0.0, 1.0, 3.0]);
    }
}
