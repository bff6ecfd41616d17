use crate::{BlockType, Builder, Family, Field, FieldKind};

pub fn declare() -> BlockType {
    BlockType::new("transpose", Family::Vector, build)
        .summary("Turns a matrix's rows into columns.")
        .icon("A'")
        .equations("out[i][j] = in[j][i]")
        .whole_vectors()
        .field(Field::new("in", FieldKind::Rows, "A matrix, or a list of rows."))
        .output("out", "The matrix on its side.")
}

fn build(b: &mut Builder) {
    let Some((rows, width)) = b.matrix("in") else { return };
    b.output_matrix(
        (0..width).flat_map(|column| rows.iter().map(move |row| row[column])).collect(),
        rows.len(),
    );
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::testing::Rig;

    #[test]
    fn swaps_the_indices() {
        assert_eq!(
            Rig::new(declare()).list("in", &[&[1.0, 2.0, 3.0], &[4.0, 5.0, 6.0]]).run(1),
            [1.0, 4.0, 2.0, 5.0, 3.0, 6.0]
        );
        assert_eq!(Rig::new(declare()).list("in", &[&[1.0, 2.0], &[4.0]]).refused(), "in");
    }
}
