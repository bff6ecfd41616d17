//! Small models of our own, with answers from closed forms and from what Simulink's manual says of each
//! block.

mod blocks;
mod charts;
mod files;
mod gaps;
mod properties;
mod rates;
mod sketch;
mod structure;
mod support;
mod time;
mod variables;
