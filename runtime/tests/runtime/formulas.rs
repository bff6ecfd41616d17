use proptest::prelude::*;
use reflexa_runtime::evaluate;

use crate::support::seeded;

#[test]
fn operators_bind_and_round_as_documented() {
    for (formula, expected) in [
        ("-2^2", -4.0),
        ("2^3^2", 512.0),
        ("2^-1 * 4", 2.0),
        ("1 - 2 - 3", -4.0),
        ("7 % -3", -2.0),
        ("-7 % 3", 2.0),
        ("round(-2.5) + floor(-0.5)", -4.0),
        ("not 1 > 2 and 3 >= 3", 1.0),
        ("1 or 0 and 0", 1.0),
        ("min(3, 0/0, 2) + max(0/0, 1)", 3.0),
        ("if(-1, 5, 6) + clamp(9, 0, 1)", 7.0),
        ("atan2(1, 0) / pi + ln(1) + tanh(0) + sqrt(4) * cos(0)", 2.5),
        ("1e-1 + .4", 0.5),
    ] {
        assert_eq!(evaluate(formula).unwrap(), expected, "{formula}");
    }
}

#[test]
fn slips_are_named() {
    for (formula, words) in [
        ("1 < 2 < 3", "cannot be chained"),
        ("1 && 2", "write `and`"),
        ("2 ** 3", "power is written `^`"),
        ("0,5", "decimals take a point"),
        ("sqr(2)", "did you mean `sqrt`?"),
        ("clamp(1, 2)", "takes 3 arguments"),
        ("(1 + 2", "ends where `)` should follow"),
        ("2pi", "needs its `*`"),
    ] {
        let message = evaluate(formula).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn depth_is_limited_but_length_is_not() {
    let nested = |depth: usize| evaluate(&format!("{}1{}", "(".repeat(depth), ")".repeat(depth)));
    assert_eq!(nested(200).unwrap(), 1.0);
    assert!(nested(100_000).unwrap_err().to_string().contains("limit of 200"));
    assert_eq!(evaluate(&["1"; 50_000].join("+")).unwrap(), 50_000.0);
}

/// A formula with only the brackets that it needs, how tightly it binds, and its value by Rust's arithmetic.
fn arithmetic() -> impl Strategy<Value = (String, u8, f64)> {
    let leaf = (1..100u8).prop_map(|number| (number.to_string(), 3, f64::from(number)));
    leaf.prop_recursive(5, 30, 2, |inner| {
        (inner.clone(), 0..4usize, inner).prop_map(|(left, operator, right)| {
            let strength = operator as u8 / 2;
            let wrap = |(text, own, _): &(String, u8, f64), least: u8| {
                if *own < least { format!("({text})") } else { text.clone() }
            };
            let value = [left.2 + right.2, left.2 - right.2, left.2 * right.2, left.2 / right.2][operator];
            (
                format!(
                    "{} {} {}",
                    wrap(&left, strength),
                    ["+", "-", "*", "/"][operator],
                    wrap(&right, strength + 1)
                ),
                strength,
                value,
            )
        })
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn arithmetic_agrees_with_rust((formula, _, expected) in arithmetic()) {
        let got = evaluate(&formula).unwrap();
        prop_assert!(got == expected || got.is_nan() && expected.is_nan());
    }

    #[test]
    fn any_text_gives_a_value_or_a_message(formula in "(min|if|not|and|pi|é|1e|[-+*/%^<>=!()\\[\\],. \
                                                       0-9a]|\\PC){0,12}") {
        prop_assert!(evaluate(&formula).err().is_none_or(|error| error.to_string().starts_with("error: ")));
    }
}
