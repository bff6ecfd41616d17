//! What the compiler needs to turn a declared block into operations. Not part of the public API.

pub use crate::builder::build;
pub use crate::builder::site::{Built, Clock, Refusal, Site};
pub use crate::catalog::terrain::hill;
pub use crate::definer::{define, definition};
