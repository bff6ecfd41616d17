use super::{Clause, RuleFile};
use crate::fuzzy::{Options, Spikes, read};

const FCL: &str = "FUNCTION_BLOCK f // Mine.
VAR_INPUT x : REAL; END_VAR
VAR_OUTPUT y : REAL; END_VAR
FUZZIFY x
  TERM low := (-1, 1) (1, 0); // Measured.
  TERM mid := GBELL 2 4 0.5;
END_FUZZIFY
DEFUZZIFY y
  TERM low := TRIAN 0 1 2;
  METHOD : COG;
END_DEFUZZIFY
RULEBLOCK r
  RULE 1 : IF x IS low THEN y IS low WITH 0.5; // Weak.
  RULE 2 : IF x IS low (* or not *) THEN y IS low;
END_RULEBLOCK
END_FUNCTION_BLOCK
";

const FIS: &str = "[System]
Type='mamdani'
NumInputs=1
NumOutputs=1
NumRules=1
AndMethod='min'
OrMethod='max'
ImpMethod='min'
AggMethod='max'
DefuzzMethod='centroid'
[Input1]
Name='x'
Range=[0 9]
NumMFs=2
MF1='low':'gaussmf',[1.5 3]
MF2='high':'linsmf',[4 8]
[Output1]
Name='y'
Range=[0 2]
NumMFs=1
MF1='some':'trimf',[0 1 2]
[Rules]
1, 1 (0.5) : 1
";

/// The edit must give the original with some replacements, however its lines end, and that must read.
#[track_caller]
fn check(original: &str, edit: impl Fn(RuleFile) -> Option<String>, replacements: &[(&str, &str)]) {
    let options = Options { block: "", dialect: None, resolution: None, spikes: Spikes::Kept };
    let expected = replacements.iter().fold(original.to_owned(), |text, (from, to)| text.replace(from, to));
    for ending in ["\n", "\r\n"] {
        let text = &original.replace('\n', ending);
        let edited = edit(RuleFile { text, base: &read(text, options).unwrap() }).unwrap();
        assert_eq!(edited, expected.replace('\n', ending));
        assert_eq!(read(&edited, options).err(), None);
    }
}

#[test]
fn a_handle_changes_its_own_numbers_and_stops_at_its_neighbour() {
    check(FCL, |file| file.with_handle_at(0, 0, [-0.5, 0.8]), &[("(-1, 1)", "(-0.5, 0.8)")]);
    check(FCL, |file| file.with_handle_at(1, 0, [3.0, 0.2]), &[("2 4 0.5", "2 4 3")]);
    check(FCL, |file| file.with_handle_at(1, 1, [1.5, 0.2]), &[("2 4 0.5", "1 4 0.5")]);
    check(FCL, |file| file.with_handle_at(2, 1, [7.0, 1.0]), &[("0 1 2", "0 2 2")]);
    check(FIS, |file| file.with_handle_at(0, 1, [5.0, 0.0]), &[("[1.5 3]", "[2 3]")]);
    check(FIS, |file| file.with_handle_at(1, 1, [7.0, 0.0]), &[("[4 8]", "[4 7]")]);
}

#[test]
fn a_rule_keeps_its_weight_and_its_comment() {
    let negate = |file: RuleFile| {
        let mut sentence = file.sentence(0)?;
        sentence.premises[0] = Clause { variable: 0, term: 1, is_negated: true };
        file.with_sentence(0, &sentence)
    };
    check(FCL, negate, &[("1 : IF x IS low", "1 : IF x IS NOT mid")]);
    check(FIS, negate, &[("1, 1 (", "-2, 1 (")]);
    check(FCL, |file| file.sentence(1).is_none().then(|| file.text.to_owned()), &[]);
}

#[test]
fn rules_and_terms_come_and_go_with_their_lines() {
    let copy = |file: RuleFile| file.with_new_rule(&file.sentence(0)?);
    check(FCL, copy, &[("END_RULEBLOCK", "  RULE 3 : IF x IS low THEN y IS low;\nEND_RULEBLOCK")]);
    check(FIS, copy, &[("NumRules=1", "NumRules=2"), (": 1\n", ": 1\n1, 1 (1) : 1\n")]);
    let weak = "RULE 1 : IF x IS low THEN y IS low WITH 0.5;";
    check(FCL, |file| Some(file.without_rule(0)), &[(weak, "")]);
    check(FCL, |file| file.without_term(0, 1), &[("  TERM mid := GBELL 2 4 0.5;\n", "")]);
    let add = |file: RuleFile| file.with_new_term(0, "new", [1.0, 2.0, 3.0]);
    check(FCL, add, &[("END_FUZZIFY", "  TERM new := (1, 0) (2, 1) (3, 0);\nEND_FUZZIFY")]);
    check(FIS, add, &[("NumMFs=2", "NumMFs=3"), ("[Output1]", "MF3='new':'trimf',[1 2 3]\n[Output1]")]);
}

#[test]
fn a_new_name_leaves_namesakes_alone() {
    let of_output = [("low := TRIAN", "few := TRIAN"), ("y IS low", "y IS few")];
    check(FCL, |file| Some(file.with_term_named(1, 2, "few")), &of_output);
    check(FCL, |file| Some(file.with_variable_named(0, "din")), &[(" x ", " din "), (" x\n", " din\n")]);
    check(FIS, |file| Some(file.with_variable_named(0, "din")), &[("'x'", "'din'")]);
}
