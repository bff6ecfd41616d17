use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// `a` and `b` rise from 0 to 1, so that each is its own degree of `high`.
fn file(output: &str, rules: &str) -> String {
    format!(
        "FUNCTION_BLOCK test\nVAR_INPUT\na : REAL;\nb : REAL;\nEND_VAR\nVAR_OUTPUT\ny : REAL;\nEND_VAR
        FUZZIFY a\nTERM high := (0, 0) (1, 1);\nTERM low := (0, 1) (1, 0);\nEND_FUZZIFY
        FUZZIFY b\nTERM high := (0, 0) (1, 1);\nEND_FUZZIFY
        DEFUZZIFY y\n{output}\nEND_DEFUZZIFY\nRULEBLOCK\n{rules}\nEND_RULEBLOCK\nEND_FUNCTION_BLOCK\n"
    )
}

fn options(dialect: &str) -> Options<'static> {
    Options { block: "", dialect: Dialect::named(dialect), resolution: Some(1000), spikes: Spikes::Kept }
}

/// The last output, after each of some inputs in turn.
fn answer(text: &str, dialect: &str, inputs: &[[f64; 2]]) -> f64 {
    let base = read(text, options(dialect)).unwrap_or_else(|mistakes| panic!("{mistakes:?}"));
    let mut outputs = vec![0.0; base.outputs().len()];
    let mut scratch = vec![0.0; base.scratch_size()];
    for (index, inputs) in inputs.iter().enumerate() {
        base.evaluate(inputs, &mut outputs, index == 0, &mut scratch);
    }
    outputs[outputs.len() - 1]
}

/// The degree of a condition at a = 0.8 and b = 0.5.
fn degree(dialect: &str, operators: &str, condition: &str) -> f64 {
    let rules = format!("{operators}\nRULE 1 : IF {condition} THEN y IS one;");
    answer(&file("TERM one := 1; METHOD : COGSS; DEFAULT := 0;", &rules), dialect, &[[0.8, 0.5]])
}

#[track_caller]
fn assert_near(got: f64, expected: f64, tolerance: f64) {
    assert!((got - expected).abs() <= tolerance, "{got} is not {expected}");
}

#[test]
fn an_output_term_between_two_samples_gives_its_own_place() {
    let terms = [
        "TRAPE 7.121 7.121 7.121 7.121",
        "TRIAN 7.120 7.121 7.123",
        "GAUSS 7.121 0",
        "(0, 0) (7.120, 0) (7.121, 1) (7.122, 0) (10, 0)",
        "TRIAN b b b",
    ];
    for term in terms {
        for method in ["COG", "COA", "LM", "RM", "MM"] {
            let output =
                format!("TERM spike := {term}; METHOD : {method}; DEFAULT := 0; RANGE := (0 .. 10);");
            let text = file(&output, "RULE 1 : IF a IS high THEN y IS spike;");
            assert_near(answer(&text, "jfuzzylogic", &[[0.8, 7.121]]), 7.121, 0.005);
            assert_eq!(answer(&text, "jfuzzylogic", &[[0.0, 7.121]]), 0.0);
        }
    }
}

#[test]
fn operators_and_hedges_follow_their_definitions() {
    for (name, expected) in [
        ("MIN", 0.5),
        ("PROD", 0.4),
        ("BDIF", 0.3),
        ("DPROD", 0.0),
        ("NMIN", 0.5),
        ("HPROD", 0.4 / 0.9),
        ("EPROD", 0.4 / 1.1),
    ] {
        assert_near(
            degree("jfuzzylogic", &format!("AND : {name};"), "a IS high AND b IS high OR b IS NOT any"),
            expected,
            1e-12,
        );
    }
    for (name, expected) in
        [("MAX", 0.8), ("ASUM", 0.9), ("BSUM", 1.0), ("DSUM", 1.0), ("HSUM", 0.5 / 0.6), ("ESUM", 1.3 / 1.4)]
    {
        assert_near(degree("fuzzylite", &format!("OR : {name};"), "a IS high OR b IS high"), expected, 1e-12);
    }
    for (hedges, expected) in [
        ("very", 0.64),
        ("not very", 0.36),
        ("very not", 0.04),
        ("extremely", 0.92),
        ("somewhat", 0.8f64.sqrt()),
        ("seldom", 1.0 - 0.1f64.sqrt()),
    ] {
        assert_near(degree("fuzzylite", "", &format!("a is {hedges} high")), expected, 1e-12);
    }
}

#[test]
fn each_dialect_gives_its_own_tools_answer() {
    let both = |answer: &dyn Fn(&str) -> f64| {
        ["jfuzzylogic", "fuzzylite"].map(|dialect| (answer(dialect) * 1e6).round() / 1e6)
    };
    assert_eq!(
        both(&|dialect| degree(dialect, "AND : MIN; OR : MAX;", "a IS high OR a IS low AND b IS high")),
        [0.5, 0.8]
    );
    assert_eq!(
        both(&|dialect| degree(dialect, "AND : PROD; OR : MAX;", "a IS high AND b IS high")),
        [0.5, 0.4]
    );
    let rules = "ACCU : MAX; RULE 1 : IF a IS high THEN y IS ten; RULE 2 : IF b IS high THEN y IS ten; \
                 RULE 3 : IF a IS low THEN y IS nil;";
    let twice = file("TERM nil := 0; TERM ten := 10; METHOD : COGS;", rules);
    assert_eq!(both(&|dialect| answer(&twice, dialect, &[[0.8, 0.5]])), [8.0, 8.666667]);
    let function =
        file("TERM f := FUNCTION log(100) + 2^3^2; METHOD : COGS;", "RULE 1 : IF a IS high THEN y IS f;");
    assert_eq!(both(&|dialect| answer(&function, dialect, &[[0.8, 0.5]])), [66.0, 516.60517]);
    let [kept, lost] = both(&|dialect| answer(&function, dialect, &[[0.8, 0.5], [0.0, 0.0]]));
    assert!(kept == 66.0 && lost.is_nan());
}

#[test]
fn the_dialect_is_inferred() {
    let dialect = |output, rules| read(&file(output, rules), options("")).ok().map(|base| base.dialect.name);
    assert_eq!(dialect("TERM t := TRIAN 0 1 2;", "RULE 1 : IF a IS high THEN y IS t;"), Some("jfuzzylogic"));
    let long = "RANGE := (0..2);\nTERM t := Triangle 0 1 2;\nACCU : MAX;";
    assert_eq!(dialect(long, "ACT : MIN;\nRULE 1 : if a is high then y is t"), Some("fuzzylite"));
}

#[test]
fn defuzzifiers_match_closed_forms() {
    // A triangle from 0 to 3 that peaks at 0, whole and then cut off at half its height.
    let with = |method: &str, a: f64| {
        let output = format!("RANGE := (0 .. 3); TERM t := Triangle 0 0 3; METHOD : {method}; ACCU : MAX;");
        answer(&file(&output, "ACT : MIN; RULE 1 : if a is high then y is t"), "fuzzylite", &[[a, 0.0]])
    };
    assert_near(with("COG", 1.0), 1.0, 1e-5);
    assert_near(with("COA", 1.0), 3.0 - 4.5f64.sqrt(), 1e-5);
    assert_near(with("COG", 0.5), 7.0 / 6.0, 1e-5);
    for (method, place) in [("LM", 0.0), ("MM", 0.75), ("RM", 1.5)] {
        assert_near(with(method, 0.5), place, 0.002);
    }
}

#[test]
fn weights_moving_terms_and_monotonic_terms_work() {
    let sums = |conclusions: &str| {
        let rules = format!("RULE 1 : IF a IS high THEN {conclusions};");
        answer(&file("TERM one := 1; TERM ten := 10; METHOD : COGSS;", &rules), "jfuzzylogic", &[[1.0, 0.25]])
    };
    assert_eq!(
        ["y IS one, y IS ten WITH 0.5", "y IS one WITH 0.5, y IS ten", "y IS ten WITH b"].map(sums),
        [5.5, 10.5, 2.5]
    );
    let moving = file("TERM t := (0, 0) (b, 1) (3, 0);", "RULE 1 : IF a IS high THEN y IS t;");
    assert_near(answer(&moving, "jfuzzylogic", &[[1.0, 0.6]]), 1.2, 1e-4);
    let ramp = file("TERM t := Ramp 10 20; METHOD : COGS;", "RULE 1 : if a is high then y is t");
    assert_near(answer(&ramp, "fuzzylite", &[[0.3, 0.0]]), 13.0, 1e-12);
}

#[test]
fn every_broken_rule_is_reported_at_its_place() {
    let rules = "RULE 1 : IF a IS hgih THEN y IS t;\nRULE 2 : IF c IS high THEN y IS t;\n\
                 RULE 3 : IF a IS high y IS t;
        RULE 4 : IF a IS high THEN b IS high;\nRUEL 5 : IF a IS high THEN y IS t;\n\
        RULE 6 : IF a IS high THEN y IS t RULE 7 : IF a IS low THEN y IS t;";
    let text = file("TERM t := TRIAN 0 2 1;", rules);
    let mistakes = read(&text, options("")).err().unwrap();
    let places: Vec<&str> = mistakes.iter().map(|mistake| &text[mistake.span.clone()]).collect();
    assert_eq!(places, ["TRIAN", "hgih", "c", "y", "b", "RUEL", "RULE"]);
}

#[test]
fn a_file_that_is_cut_short_is_refused_and_a_block_can_be_chosen() {
    let text = file("TERM t := 1; METHOD : COGS;", "RULE 1 : IF a IS high THEN y IS t;");
    assert!((0..text.trim_end().len()).all(|length| read(&text[..length], options("")).is_err()));
    let two = text.clone() + &text.replace("test", "other one");
    let chosen = |block| read(&two, Options { block, ..options("") }).ok().map(|base| base.name);
    assert_eq!(["", "other one", "third"].map(chosen), [Some("test".into()), Some("other one".into()), None]);
}

#[test]
fn deep_nesting_is_refused() {
    for (opener, closer) in [("(", ")"), ("NOT ", "")] {
        let condition = format!("{}a IS high{}", opener.repeat(50_000), closer.repeat(50_000));
        assert!(
            read(&file("TERM t := 1;", &format!("RULE 1 : IF {condition} THEN y IS t;")), options(""))
                .is_err()
        );
    }
    for opener in ["(", "-", "2^", "1+2*(", "min(1,"] {
        for depth in (1..70).chain([50_000]) {
            let output = format!(
                "TERM t := FUNCTION {}1{}; METHOD : COGS;",
                opener.repeat(depth),
                ")".repeat(depth * usize::from(opener.contains('(')))
            );
            let base = read(&file(&output, "RULE 1 : if a is high then y is t"), options("fuzzylite"));
            assert!(base.map_or(depth > 10, |base| base.explain(&[1.0, 1.0]).firing == [1.0]));
        }
    }
}

/// Each edit replaces a word of a sound file by another.
fn read_mangled(edits: Vec<(usize, usize)>) {
    let rules = "AND : MIN ; RULE 1 : IF ( a IS NOT high OR b IS high ) AND a IS low THEN y IS t WITH \
                     0.5 ;\n\
                     RULE 2 : IF y IS t THEN y IS u ;";
    let text = file(
        "RANGE := ( 0 .. 4 ) ; TERM t := TRIAN 0 b 2 ;\n\
                         TERM u := FUNCTION x / ( 4 + a ) ; METHOD : MM ;",
        rules,
    );
    let mut words: Vec<&str> = text.split_inclusive([' ', '\n']).collect();
    let spare: Vec<&str> =
        words.iter().copied().chain(["", "é ", "nan ", "-inf ", "/* ", "COGS ", "1e999 "]).collect();
    for (place, word) in edits {
        let place = place % words.len();
        words[place] = spare[word % spare.len()];
    }
    let text = words.concat();
    match read(&text, Options { resolution: Some(20), ..options("") }) {
        Ok(base) => {
            assert!(text.contains("/*") || base.rules.len() >= text.matches("THEN y IS").count());
            assert_eq!(base.explain(&vec![0.3; base.input_count]).firing.len(), base.rules.len());
        }
        Err(mistakes) => assert!(mistakes.iter().all(|mistake| text.get(mistake.span.clone()).is_some())),
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_mangled_file_is_read_whole_or_refused_with_a_place(
        edits in prop::collection::vec((0..1000usize, 0..1000usize), 1..4)
    ) {
        read_mangled(edits);
    }
}
