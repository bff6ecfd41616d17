//! State machines with nested and parallel states, after Harel's "Statecharts".

pub mod chart;
pub mod machine;
