//! Where the common tools give different answers for the same rules.

use super::operator::Norm;
use super::tokens::Token;

pub struct Dialect {
    pub name: &'static str,
    pub(super) and_binds_tighter: bool,
    /// Whether naming AND or OR also chooses the other.
    pub(super) pairs_operators: bool,
    /// AND, OR, ACT and ACCU, where a file names none.
    pub(super) default_operators: [Option<Norm>; 4],
    /// Whether rules that name one value are accumulated, rather than each counted.
    pub(super) merges_singletons: bool,
    /// The samples over an output's range, unless the block gives a number.
    pub(super) resolution: usize,
    /// Whether the last sample is at the end of the range.
    pub(super) samples_both_ends: bool,
    /// Where in its cell each sample of an output lies.
    pub(super) sample_offset: f64,
    pub(super) infers_range: bool,
    /// What counts as no degree, and as no difference between two.
    pub(super) tolerance: f64,
    pub(super) keeps_value_without_default: bool,
    pub(super) takes_first_peak_only: bool,
    /// Whether an output in a condition means what earlier rules concluded, rather than its last value.
    pub(super) chains_rules: bool,
    pub(super) inverts_monotonic_terms: bool,
    pub(super) input_number_is_singleton: bool,
    pub(super) cosine_starts_with_half_width: bool,
    pub(super) last_namesake_wins: bool,
    pub(super) log_is_decimal: bool,
    pub(super) power_groups_left: bool,
}

pub static JFUZZYLOGIC: Dialect = Dialect {
    name: "jfuzzylogic",
    and_binds_tighter: false,
    pairs_operators: true,
    default_operators: [Some(Norm::Min), Some(Norm::Max), Some(Norm::Min), Some(Norm::Sum)],
    merges_singletons: true,
    resolution: 1000,
    samples_both_ends: false,
    sample_offset: 0.0,
    infers_range: true,
    tolerance: 0.0,
    keeps_value_without_default: true,
    takes_first_peak_only: false,
    chains_rules: false,
    inverts_monotonic_terms: false,
    input_number_is_singleton: true,
    cosine_starts_with_half_width: true,
    last_namesake_wins: true,
    log_is_decimal: true,
    power_groups_left: true,
};

pub static FUZZYLITE: Dialect = Dialect {
    name: "fuzzylite",
    and_binds_tighter: true,
    pairs_operators: false,
    default_operators: [None; 4],
    merges_singletons: false,
    resolution: 1000,
    samples_both_ends: false,
    sample_offset: 0.5,
    infers_range: false,
    tolerance: 1e-6,
    keeps_value_without_default: false,
    takes_first_peak_only: true,
    chains_rules: true,
    inverts_monotonic_terms: true,
    input_number_is_singleton: false,
    cosine_starts_with_half_width: false,
    last_namesake_wins: false,
    log_is_decimal: false,
    power_groups_left: false,
};

/// For `.fis` files, to which the details of FCL's grammar do not apply.
pub static MATLAB: Dialect = Dialect {
    name: "MATLAB",
    resolution: 101,
    samples_both_ends: true,
    sample_offset: 0.0,
    tolerance: 0.0,
    takes_first_peak_only: false,
    ..FUZZYLITE
};

impl Dialect {
    pub fn named(name: &str) -> Option<&'static Self> {
        [&JFUZZYLOGIC, &FUZZYLITE].into_iter().find(|dialect| dialect.name == name)
    }

    /// Each kind of clue has one vote. A tie goes to jFuzzyLogic, which is nearer the standard.
    pub(super) fn infer(text: &str, tokens: &[Token]) -> &'static Self {
        if text.lines().next().is_some_and(|line| line.contains("generated with fuzzylite")) {
            return &FUZZYLITE;
        }
        let mut votes = [0; 6];
        let mut section = "";
        for (index, token) in tokens.iter().enumerate() {
            let before = index.checked_sub(1).map_or("", |index| tokens[index].text);
            match (section, token.text) {
                _ if token.is("FUZZIFY") => section = "input",
                _ if token.is("DEFUZZIFY") => section = "output",
                _ if token.is("RULEBLOCK") => section = "rules",
                _ if token.is("END_FUNCTION_BLOCK") => section = "",
                ("output", _) if token.is("ACCU") => votes[0] = 2,
                ("rules", _) if token.is("ACCU") => votes[0] = -2,
                ("input", "RANGE") => votes[1] = 1,
                ("output", "nan") => votes[2] = 1,
                ("rules", "IF") => votes[3] = -3,
                ("rules", "END_RULEBLOCK") => votes[4] = if before == ";" { -1 } else { 1 },
                _ if before == ":=" => match super::shape::spelling(token.text) {
                    Some(spelling) if spelling.is_short => votes[5] = -2,
                    Some(_) if !token.is("COSINE") => votes[5] = 2,
                    _ => {}
                },
                _ => {}
            }
        }
        if votes.iter().sum::<i32>() > 0 { &FUZZYLITE } else { &JFUZZYLOGIC }
    }
}
