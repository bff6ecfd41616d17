use crate::math::{flag, is_true, pick};
use crate::{BlockType, Builder, Family, Field};

pub fn declare() -> BlockType {
    BlockType::new("winner", Family::Vector, build)
        .other_names("argmax, winner takes all")
        .summary("Chooses the greatest element, and keeps that choice until another is greater.")
        .equations(
            "out = when > 0 and max(in) > in[x] ? argmax(in) : x\n\
             x' = out, from 0",
        )
        .whole_vectors()
        .field(Field::signal("in", "The rivals."))
        .field(Field::signal("when", "The choice can change only while this is true.").default(1.0))
        .output("out", "The index of the chosen element, from 0.")
        .output("chosen", "1 for the chosen element, and 0 for each other.")
        .output("value", "The chosen element.")
        .pulse_output("changed", "A pulse when another is chosen.")
}

fn build(b: &mut Builder) {
    let rivals = b.vector("in");
    let when = b.field("when");
    let held = b.state("held", 0.0);
    // An edit may have left fewer rivals.
    let last = (rivals.len() - 1) as f64;
    let before = b.map([held.now], move |[held]| pick(held > last, 0.0, held));
    let mut leader = [rivals[0], before];
    for (index, &rival) in rivals.iter().enumerate().skip(1) {
        leader[0] =
            b.map([before, rival, leader[0]], move |[at, x, other]| pick(at == index as f64, x, other));
    }
    for (index, &rival) in rivals.iter().enumerate() {
        leader = b.map_many([leader[0], leader[1], rival, when], move |[best, at, x, when]| {
            let wins = is_true(when) & ((x > best) | (best.is_nan() & !x.is_nan()));
            [pick(wins, x, best), pick(wins, index as f64, at)]
        });
    }
    let [value, out] = leader;
    for index in 0..rivals.len() {
        let chosen = b.map([out], move |[out]| flag(out == index as f64));
        b.output("chosen", chosen);
    }
    let changed = b.map([out, before], |[out, before]| flag(out != before));
    b.update(held, out);
    b.output("out", out);
    b.output("value", value);
    b.output("changed", changed);
}
