use proptest::prelude::*;
use reflexa_runtime::evaluate;

use crate::support::*;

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
        ("sign(-3) + sign(0) + 4 * sign(0.1) + ceil(-1.5) + log10(1000)", 5.0),
        ("(asin(1) + acos(0) + 4 * atan(1)) / pi + tan(0)", 2.0),
        ("mod(0.3, 0.1) + mod(-0.7, 0.1) + mod(5, 0) + mod(-7, 3)", 7.0),
        ("mod(2^53 - 1, 2)", 1.0),
        ("0.3 % 0.1", 0.3 % 0.1),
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
        ("sum(1, 2)", "it takes one vector"),
        ("v[2:2]", "the slice is empty"),
    ] {
        let message = evaluate(formula).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn vectors_are_sliced_and_reduced() {
    let of = |formula| {
        diagram(&format!("params = {{ v = [3, -1, 4], m = [[1, 2], [3, 4]] }}\noutputs.y = '{formula}'"))
    };
    for (formula, expected) in
        [("min(v) + max(v[:2])", 2.0), ("sum(m[1:])", 7.0), ("mean(m[0][1:2])", 2.0), ("sum(v * v)", 26.0)]
    {
        assert_eq!(follow(&mut start(&of(formula)), "solo", "y", 1), [expected], "{formula}");
    }
    assert_says(of("v[1:4]").load(), "`v` has width 3, so [1:4] goes past its end");
}

#[test]
fn a_slice_can_shift_a_vector_round_a_loop() {
    let text = "blocks.t = { type = 'clock' }\noutputs.y = 'past[0]'
        blocks.past = { type = 'delay', in = ['past[1:]', 't / dt'], initial = [7, 8, 9] }";
    assert_close(&follow(&mut start(&diagram(text)), "solo", "y", 5), &[7.0, 8.0, 9.0, 0.0, 1.0]);
}

#[test]
fn the_remainder_of_the_clock_and_a_sine_of_changing_frequency_get_warnings() {
    let warnings = |fields: &str| {
        let text = format!("params.p = 0.3\nblocks.t = {{ type = 'clock' }}\nblocks.b = {{ {fields} }}");
        let model = diagram(&text).load().unwrap();
        model.warnings().iter().filter_map(|warning| warning.help()).collect::<String>()
    };
    for formula in ["t % 0.1", "(t - 1) % p"] {
        assert!(
            warnings(&format!("type = 'delay', in = 'b + {formula}'")).contains("write `mod("),
            "{formula}"
        );
    }
    for formula in ["t % 2", "mod(t, 0.1)", "p % 0.1"] {
        assert_eq!(warnings(&format!("type = 'formula', expr = '{formula}'")), "", "{formula}");
    }
    assert!(warnings("type = 'window', in = 't', time = 1, percent = 90").contains("remove it"));
    assert!(warnings("type = 'pid', in = 't', tracking = 5").contains("remove it"));
    assert_eq!(warnings("type = 'window', in = 't', time = 1, percent = 90, with = 'percentile'"), "");
    assert_eq!(warnings("type = 'pid', in = 't'"), "");
    assert!(warnings("type = 'sine', frequency = 't'").contains("use an `oscillator`"));
    assert_eq!(warnings("type = 'sine', frequency = '2 * p', amplitude = 't'"), "");
}

#[test]
fn the_names_of_values_go_along_plain_wires() {
    let inner = "inputs.u = 0\noutputs.y = { from = 'u + 0', names = { none = -1, door = 0 } }";
    let middle = "blocks.s = { use = 'inner.toml', u = 'c' }\nblocks.c = { type = 'clock' }\noutputs.y = 's'";
    let text = "blocks.s = { use = 'middle.toml', every = 1 }\noutputs = { same = 's', other = 's + 1' }";
    let model = diagram(text).text("inner.toml", inner).text("middle.toml", middle).load().unwrap();
    assert_eq!(model.signal("same").unwrap().value_names(), [(-1.0, "none".into()), (0.0, "door".into())]);
    assert_eq!(model.signal("other").unwrap().value_names(), []);
    assert_says(diagram("outputs.y = { from = 1, names = { a = 1, b = 1 } }").load(), "two names for 1");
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
    fn any_text_gives_a_value_or_a_message(formula in "(min|sum|if|not|and|pi|é|1e|[-+*/%^<>=!()\\[\\]:,. \
                                                       0-9a]|\\PC){0,12}") {
        prop_assert!(evaluate(&formula).err().is_none_or(|error| error.to_string().starts_with("error: ")));
    }
}
