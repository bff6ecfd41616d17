use crate::math::atan2;
use crate::{BlockType, Builder, Family, Field};

pub fn declare() -> BlockType {
    BlockType::new("bearing", Family::Vector, build)
        .other_names("angle, direction, heading")
        .summary("Where each of several points lies, as seen by someone who faces a point.")
        .icon("100,5 0,5 75,95; 60,5 55,30 40,52")
        .equations(
            "across = the angle from facing to the point, seen from above, from -180 to 180\n\
             up = the point's elevation less that of facing",
        )
        .whole_vectors()
        .field(Field::signal("from", "The eye.").unit("m").example("[0, 0, 0]"))
        .field(Field::signal("facing", "The point that it faces.").unit("m").example("[0, 1, 0]"))
        .field(Field::signal("to", "One point or several, end to end.").unit("m").example("[1, 1, 0]"))
        .output("across", "Degrees to the left, for each point.")
        .output("up", "Degrees upwards, for each point.")
}

fn build(b: &mut Builder) {
    let from = b.point("from");
    let facing = b.point("facing");
    let offset = |b: &mut Builder, to: [_; 3]| {
        let [x, y, z] = std::array::from_fn(|axis| b.map([to[axis], from[axis]], |[to, from]| to - from));
        [x, y, b.map_costly([x, y, z], |[x, y, z]| atan2(z, (x * x + y * y).sqrt()).to_degrees())]
    };
    let [ahead_x, ahead_y, pitch] = offset(b, facing);
    for point in b.points_in_space("to") {
        let [x, y, elevation] = offset(b, point);
        let across = b.map_costly([ahead_x, ahead_y, x, y], |[p, q, x, y]| {
            atan2(p * y - q * x, p * x + q * y + 0.0).to_degrees()
        });
        let up = b.map([elevation, pitch], |[elevation, pitch]| elevation - pitch);
        b.output("across", across);
        b.output("up", up);
    }
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::testing::{Rig, assert_close};

    #[test]
    fn left_and_up_are_positive() {
        let rig = Rig::new(declare()).vector("from", &[1.0; 3]).vector("facing", &[1.0, 2.0, 1.0]);
        let angles = rig.vector("to", &[0.0, 1.0, 2.0, 2.0, 0.0, 1.0]).run_all(1);
        assert_close(&angles.concat(), &[90.0, -135.0, 45.0, 0.0]);
    }
}
