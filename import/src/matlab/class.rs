//! The type of a value or a signal. All are kept as doubles, but the type changes what some operations mean.

use super::functions::integer_range;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Class {
    #[default]
    Double,
    Boolean,
    /// With its least and its greatest value.
    Integer([f64; 2]),
}

impl Class {
    /// For the name of a type, or of the function that converts to it.
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "double" | "single" => Some(Self::Double),
            "boolean" | "Boolean" | "logical" => Some(Self::Boolean),
            _ => integer_range(name).map(Self::Integer),
        }
    }

    /// Of values that are put together.
    pub fn common(classes: impl IntoIterator<Item = Self>) -> Self {
        let both = |a, b| match (a, b) {
            (Self::Integer(_), _) | (_, Self::Boolean) => a,
            _ => b,
        };
        classes.into_iter().reduce(both).unwrap_or_default()
    }

    /// Of what arithmetic makes of it.
    pub fn numeric(self) -> Self {
        if self == Self::Boolean { Self::Double } else { self }
    }
}
