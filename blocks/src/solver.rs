//! The ways to advance continuous states.

/// How continuous states advance over a step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Solver {
    /// Each block on its own, with its inputs held: Euler's method, which the linear blocks better by being
    /// exact.
    #[default]
    Euler,
    /// All together, by the classical Runge-Kutta method of fourth order.
    Rk4,
}

impl Solver {
    /// Their names in diagrams.
    pub const NAMES: &[&str] = &["euler", "rk4"];

    /// The solver of a name, such as `rk4`.
    pub fn named(name: &str) -> Option<Self> {
        [Self::Euler, Self::Rk4].into_iter().find(|solver| solver.name() == name)
    }

    /// Its name in diagrams.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}
