use crate::{BlockType, Builder, Family, Field, FieldKind, Value};

pub fn declare() -> BlockType {
    BlockType::new("matrix_product", Family::Vector, build)
        .other_names("matrix multiply, dot product")
        .summary("Multiplies two matrices.")
        .icon("AB")
        .equations(
            "out[i][j] = left[i][0] right[0][j] + left[i][1] right[1][j] + ...\n\
             a vector counts as one row",
        )
        .whole_vectors()
        .field(Field::new("left", FieldKind::Rows, "A matrix, or a list of rows."))
        .field(Field::new("right", FieldKind::Rows, "A matrix with a row for each column of `left`."))
        .output("out", "The product.")
}

fn build(b: &mut Builder) {
    let (Some((left, inner)), Some((right, width))) = (b.matrix("left"), b.matrix("right")) else { return };
    if right.len() != inner {
        return b.refuse("right", format!("it has {} rows, but `left` has {inner} columns", right.len()));
    } else if left.len() * inner * width > 1_000_000 {
        return b.refuse("right", "the product is over the limit of 1,000,000 multiplications");
    }
    let columns: Vec<Vec<Value>> =
        (0..width).map(|column| right.iter().map(|row| row[column]).collect()).collect();
    let pairs = left.iter().flat_map(|row| columns.iter().map(move |column| (row, column)));
    let elements = pairs.map(|(row, column)| b.dot(row, column)).collect();
    b.output_matrix(elements, width);
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::testing::Rig;

    #[test]
    fn rows_times_columns() {
        let rig = || Rig::new(declare()).list("left", &[&[1.0, 2.0], &[3.0, 4.0]]);
        assert_eq!(rig().list("right", &[&[5.0, 6.0], &[7.0, 8.0]]).run(1), [19.0, 22.0, 43.0, 50.0]);
        assert_eq!(rig().list("right", &[&[5.0, 6.0]]).refused(), "right");
    }
}
