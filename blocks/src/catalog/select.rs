use crate::math::pick;
use crate::{BlockType, Builder, Family, Field, FieldKind};

pub fn declare() -> BlockType {
    BlockType::new("select", Family::Vector, build)
        .other_names("selector, multiport switch, index, pick")
        .summary("Picks an element, or a group of elements, from a vector.")
        .icon("0,90 35,90; 0,10 35,10; 0,50 100,50; 75,75 100,50 75,25")
        .equations(
            "i = round(index), kept within the groups that there are\n\
             out = in[i width], ..., in[i width + width - 1]",
        )
        .whole_vectors()
        .field(Field::signal("in", "The groups, end to end."))
        .field(Field::signal("index", "Which group, from 0.").at_least(0.0))
        .field(Field::new("width", FieldKind::Count, "Elements in a group.").default(1.0))
        .output("out", "The group.")
}

fn build(b: &mut Builder) {
    let u = b.vector("in");
    let index = b.field("index");
    let width = b.count("width");
    if !u.len().is_multiple_of(width) {
        return b.refuse(
            "width",
            format!("`in` has width {}, which is no whole number of groups of {width}", u.len()),
        );
    }
    let last = u.len() / width - 1;
    if let Some(index) = b.fixed(index).filter(|index| index.round() > last as f64) {
        return b.refuse("index", format!("{index} is past the last group, which is {last}"));
    }
    for element in 0..width {
        let mut out = u[element];
        for group in 1..=last {
            let from = group as f64 - 0.5;
            out = b.map([index, u[group * width + element], out], move |[index, this, earlier]| {
                pick(index >= from, this, earlier)
            });
        }
        b.output("out", out);
    }
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::declare::args::Arg;
    use crate::testing::Rig;

    #[test]
    fn a_wired_index_stays_within_the_groups() {
        let rig = || Rig::new(declare()).vector("in", &[1.0, 2.0, 3.0, 4.0]).arg("width", Arg::Count(2));
        assert_eq!(rig().wire("index", &[0.0, 1.0, 7.0]).run(3), [1.0, 2.0, 3.0, 4.0, 3.0, 4.0]);
        assert_eq!(rig().set("index", 2.0).refused(), "index");
    }
}
