use crate::{BlockType, Builder, Family, Field, FieldKind};

pub fn declare() -> BlockType {
    BlockType::new("matrix", Family::Vector, build)
        .other_names("matrix gain, weights")
        .summary("Multiplies a vector by a matrix.")
        .icon("30,100 5,100 5,0 30,0; 70,100 95,100 95,0 70,0; 30,70 70,30")
        .equations("out[i] = matrix[i][0] in[0] + matrix[i][1] in[1] + ...")
        .whole_vectors()
        .field(Field::signal("in", "The vector."))
        .field(Field::new("matrix", FieldKind::Rows, "A list of rows, or a matrix parameter."))
        .output("out", "An element for each row.")
}

fn build(b: &mut Builder) {
    let u = b.vector("in");
    for (index, row) in b.rows("matrix").iter().enumerate() {
        if row.len() != u.len() {
            return b.refuse(
                "matrix",
                format!("row {index} has width {}, but `in` has width {}", row.len(), u.len()),
            );
        }
        let total = b.dot(row, &u);
        b.output("out", total);
    }
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::testing::Rig;

    #[test]
    fn rows_times_the_vector() {
        let rig = || Rig::new(declare()).vector("in", &[1.0, 10.0]);
        assert_eq!(
            rig().list("matrix", &[&[1.0, 2.0], &[3.0, 4.0], &[0.0, -1.0]]).run(1),
            [21.0, 43.0, -10.0]
        );
        assert_eq!(rig().list("matrix", &[&[1.0, 2.0, 3.0]]).refused(), "matrix");
    }
}
