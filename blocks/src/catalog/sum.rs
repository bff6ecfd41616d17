use crate::{BlockType, Builder, Family, Field, FieldKind};

pub fn declare() -> BlockType {
    BlockType::new("sum", Family::Math, build)
        .other_names("add, subtract, plus, minus, difference, bias")
        .summary("Adds and subtracts signals.")
        .icon("10,50 90,50; 50,10 50,90")
        .equations("out = ± in[0] ± in[1] ..., from left to right")
        .field(Field::new("in", FieldKind::Operands, "The terms."))
        .field(
            Field::new("signs", FieldKind::Text, "A `+` or `-` for each term; all `+` if left out.")
                .optional(),
        )
        .output("out", "The total.")
}

fn build(b: &mut Builder) {
    let terms = b.operands("in");
    let signs = if b.has("signs") { b.text("signs").to_owned() } else { "+".repeat(terms.len()) };
    if signs.len() != terms.len() || signs.contains(|sign| sign != '+' && sign != '-') {
        let example = "+".repeat(terms.len() - 1) + "-";
        return b.refuse(
            "signs",
            format!("it needs a + or - for each of the {} terms, such as \"{example}\"", terms.len()),
        );
    }
    let mut total = if signs.starts_with('-') { b.map([terms[0]], |[x]| -x) } else { terms[0] };
    for (&term, sign) in terms.iter().zip(signs.chars()).skip(1) {
        total = match sign {
            '+' => b.map([total, term], |[total, term]| total + term),
            _ => b.map([total, term], |[total, term]| total - term),
        };
    }
    b.output("out", total);
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::testing::Rig;

    #[test]
    fn follows_its_signs() {
        let rig = || Rig::new(declare()).list("in", &[&[1.0], &[10.0], &[100.0]]);
        assert_eq!(rig().run(1), [111.0]);
        assert_eq!(rig().text("signs", "-+-").run(1), [-91.0]);
        assert_eq!(rig().text("signs", "+-").refused(), "signs");
    }
}
