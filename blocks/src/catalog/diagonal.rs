use crate::{BlockType, Builder, Family, Field, FieldKind};

pub fn declare() -> BlockType {
    BlockType::new("diagonal", Family::Vector, build)
        .summary("Puts a vector on the diagonal of a matrix, or takes a square matrix's diagonal.")
        .icon("0,0 100,0 100,100 0,100 0,0; 0,100 100,0")
        .equations(
            "of a vector: out[i][j] = i == j ? in[i] : 0\n\
             of a matrix: out[i] = in[i][i]",
        )
        .whole_vectors()
        .field(Field::new("in", FieldKind::Rows, "A vector, or a square matrix."))
        .output("out", "The matrix, or the vector.")
}

fn build(b: &mut Builder) {
    let zero = b.number(0.0);
    let Some((rows, width)) = b.matrix("in") else { return };
    // A list of single numbers arrives as rows of one.
    let is_vector = rows.len() == 1 || width == 1;
    if is_vector {
        let vector = rows.concat();
        let size = vector.len();
        if size > 100 {
            return b.refuse("in", "its width is over the limit of 100");
        }
        let mut matrix = vec![zero; size * size];
        for (index, element) in vector.into_iter().enumerate() {
            matrix[index * size + index] = element;
        }
        b.output_matrix(matrix, size);
    } else if rows.len() == width {
        for (index, row) in rows.iter().enumerate() {
            b.output("out", row[index]);
        }
    } else {
        b.refuse("in", format!("it has {} rows of width {width}, so it is not square", rows.len()));
    }
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::testing::Rig;

    #[test]
    fn goes_both_ways() {
        assert_eq!(Rig::new(declare()).list("in", &[&[2.0, 3.0]]).run(1), [2.0, 0.0, 0.0, 3.0]);
        assert_eq!(Rig::new(declare()).list("in", &[&[1.0, 2.0], &[3.0, 4.0]]).run(1), [1.0, 4.0]);
    }
}
