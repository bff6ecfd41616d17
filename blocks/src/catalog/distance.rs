use crate::{BlockType, Builder, Family, Field, Value};

pub fn declare() -> BlockType {
    BlockType::new("distance", Family::Vector, build)
        .other_names("length, range")
        .summary("How far it is from one point to each of several.")
        .icon("10,10 90,90; 0,30 30,0; 70,100 100,70")
        .equations("out[i] = sqrt(sum over j of (to[i n + j] - from[j])^2), where from has n elements")
        .whole_vectors()
        .field(Field::signal("from", "One point.").unit("m"))
        .field(Field::signal("to", "One point or several, end to end.").unit("m"))
        .output("out", "A distance for each point.")
}

fn build(b: &mut Builder) {
    let from = b.vector("from");
    let to = b.vector("to");
    if !to.len().is_multiple_of(from.len()) {
        return b.refuse(
            "to",
            format!("it has width {}, which is no whole number of points of width {}", to.len(), from.len()),
        );
    }
    for point in to.chunks(from.len()) {
        let offsets: Vec<Value> =
            point.iter().zip(&from).map(|(&to, &from)| b.map([to, from], |[to, from]| to - from)).collect();
        let distance = super::norm(b, &offsets);
        b.output("out", distance);
    }
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::testing::Rig;

    #[test]
    fn is_euclidean_for_each_point() {
        let rig = || Rig::new(declare()).vector("from", &[1.0, 1.0]);
        assert_eq!(rig().vector("to", &[4.0, 5.0, -4.0, 13.0]).run(1), [5.0, 13.0]);
        assert_eq!(rig().vector("to", &[1.0, 2.0, 3.0]).refused(), "to");
    }
}
