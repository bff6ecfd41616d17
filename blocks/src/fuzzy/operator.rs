//! The ways to combine and modify degrees of truth.

use crate::math::pick;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Norm {
    Min,
    Product,
    BoundedDifference,
    DrasticProduct,
    NilpotentMin,
    HamacherProduct,
    EinsteinProduct,
    Max,
    AlgebraicSum,
    BoundedSum,
    DrasticSum,
    NilpotentMax,
    HamacherSum,
    EinsteinSum,
    Sum,
}

pub const CONJUNCTIONS: [(&str, Option<Norm>); 8] = [
    ("MIN Minimum", Some(Norm::Min)),
    ("PROD AlgebraicProduct", Some(Norm::Product)),
    ("BDIF BoundedDifference", Some(Norm::BoundedDifference)),
    ("DPROD DMIN DrasticProduct", Some(Norm::DrasticProduct)),
    ("NMIN NIPMIN NilpotentMinimum", Some(Norm::NilpotentMin)),
    ("HPROD HAMACHER HamacherProduct", Some(Norm::HamacherProduct)),
    ("EPROD EinsteinProduct", Some(Norm::EinsteinProduct)),
    ("NONE", None),
];

pub const DISJUNCTIONS: [(&str, Option<Norm>); 9] = [
    ("MAX Maximum", Some(Norm::Max)),
    ("ASUM PROBOR AlgebraicSum", Some(Norm::AlgebraicSum)),
    // Both tools normalise pair by pair, which comes to the bounded sum.
    ("BSUM NSUM BoundedSum NormalizedSum", Some(Norm::BoundedSum)),
    ("DSUM DMAX DrasticSum", Some(Norm::DrasticSum)),
    ("NMAX NIPMAX NilpotentMaximum", Some(Norm::NilpotentMax)),
    ("HSUM HamacherSum", Some(Norm::HamacherSum)),
    ("ESUM EINSTEIN EinsteinSum", Some(Norm::EinsteinSum)),
    ("SUM UnboundedSum", Some(Norm::Sum)),
    ("NONE", None),
];

impl Norm {
    #[inline(always)]
    pub fn apply(self, a: f64, b: f64) -> f64 {
        let least = pick(a < b, a, b);
        let most = pick(a > b, a, b);
        let sum = a + b;
        let product = a * b;
        match self {
            Self::Min => least,
            Self::Product => product,
            Self::BoundedDifference => pick(sum > 1.0, sum - 1.0, 0.0),
            Self::DrasticProduct => pick(most == 1.0, least, 0.0),
            Self::NilpotentMin => pick(sum > 1.0, least, 0.0),
            Self::HamacherProduct => pick(sum == 0.0, 0.0, product / (sum - product)),
            Self::EinsteinProduct => product / (2.0 - (sum - product)),
            Self::Max => most,
            Self::AlgebraicSum => sum - product,
            Self::BoundedSum => pick(sum < 1.0, sum, 1.0),
            Self::DrasticSum => pick(least == 0.0, most, 1.0),
            Self::NilpotentMax => pick(sum < 1.0, most, 1.0),
            Self::HamacherSum => pick(product == 1.0, 1.0, (sum - 2.0 * product) / (1.0 - product)),
            Self::EinsteinSum => sum / (1.0 + product),
            Self::Sum => sum,
        }
    }

    /// The OR that jFuzzyLogic pairs with an AND, or the other way round.
    pub fn partner(self) -> Option<Self> {
        let pairs = [
            [Self::Min, Self::Max],
            [Self::Product, Self::AlgebraicSum],
            [Self::BoundedDifference, Self::BoundedSum],
            [Self::DrasticProduct, Self::DrasticSum],
            [Self::NilpotentMin, Self::NilpotentMax],
            [Self::HamacherProduct, Self::EinsteinSum],
        ];
        pairs.into_iter().find(|pair| pair.contains(&self)).map(|pair| pair[usize::from(pair[0] == self)])
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hedge {
    Not,
    Very,
    Somewhat,
    Extremely,
    Seldom,
}

impl Hedge {
    pub fn named(word: &str) -> Option<Self> {
        let all = [
            ("not", Self::Not),
            ("very", Self::Very),
            ("somewhat", Self::Somewhat),
            ("extremely", Self::Extremely),
            ("seldom", Self::Seldom),
        ];
        all.into_iter().find(|(name, _)| word.eq_ignore_ascii_case(name)).map(|(_, hedge)| hedge)
    }

    pub fn apply(self, x: f64) -> f64 {
        match self {
            Self::Not => 1.0 - x,
            Self::Very => x * x,
            Self::Somewhat => x.sqrt(),
            Self::Extremely if x <= 0.5 => 2.0 * x * x,
            Self::Extremely => 1.0 - 2.0 * (1.0 - x) * (1.0 - x),
            Self::Seldom if x <= 0.5 => (x / 2.0).sqrt(),
            Self::Seldom => 1.0 - ((1.0 - x) / 2.0).sqrt(),
        }
    }
}
