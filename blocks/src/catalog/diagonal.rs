use crate::{BlockType, Builder, Family, Field, FieldKind};

pub fn declare() -> BlockType {
    BlockType::new("diagonal", Family::Vector, build)
        .summary("Puts a vector on the diagonal of a matrix, or takes a square matrix's diagonal.")
        .icon("0,0 100,0 100,100 0,100 0,0; 0,100 100,0")
        .equations("of a vector: out[i][j] = i == j ? in[i] : 0\nof a matrix: out[i] = in[i][i]")
        .whole_vectors()
        .field(Field::new("in", FieldKind::Rows, "A vector, or a square matrix."))
        .output("out", "The matrix, or the vector.")
}

fn build(b: &mut Builder) {
    let (Some((rows, width)), zero) = (b.matrix("in"), b.number(0.0)) else { return };
    match rows {
        _ if width > 100 && rows.len() == 1 || width == 1 && rows.len() > 100 => {
            b.refuse("in", "its width is over the limit of 100")
        }
        // A list of single numbers arrives as rows of one.
        _ if rows.len() == 1 || width == 1 => {
            let (vector, size) = (rows.concat(), width * rows.len());
            b.output_matrix(
                (0..size * size)
                    .map(|at| if at / size == at % size { vector[at / size] } else { zero })
                    .collect(),
                size,
            );
        }
        _ if rows.len() == width => {
            rows.iter().enumerate().for_each(|(index, row)| b.output("out", row[index]))
        }
        _ => b.refuse("in", format!("it has {} rows of width {width}, so it is not square", rows.len())),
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
