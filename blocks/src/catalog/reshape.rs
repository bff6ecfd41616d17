use crate::{BlockType, Builder, Family, Field, FieldKind};

pub fn declare() -> BlockType {
    BlockType::new("reshape", Family::Vector, build)
        .summary("Cuts a vector into the rows of a matrix.")
        .icon("0,90 100,90 0,10 100,10")
        .equations("out[i][j] = in[i width + j]")
        .whole_vectors()
        .field(Field::signal("in", "The rows, end to end."))
        .field(Field::new("width", FieldKind::Count, "Elements in a row.").default(1.0))
        .output("out", "The matrix.")
}

fn build(b: &mut Builder) {
    let elements = b.vector("in");
    let width = b.count("width");
    if !elements.len().is_multiple_of(width) {
        return b.refuse(
            "width",
            format!("`in` has width {}, which is no whole number of rows of {width}", elements.len()),
        );
    }
    b.output_matrix(elements, width);
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::declare::args::Arg;
    use crate::testing::Rig;

    #[test]
    fn keeps_the_order_and_wants_whole_rows() {
        let rig =
            |width| Rig::new(declare()).vector("in", &[1.0, 2.0, 3.0, 4.0]).arg("width", Arg::Count(width));
        assert_eq!((rig(2).run(1), rig(3).refused()), (vec![1.0, 2.0, 3.0, 4.0], "width"));
    }
}
