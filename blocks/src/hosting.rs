//! What the compiler needs to turn a declared block into operations. Not part of the public API.

pub use crate::catalog::blocks_as_in_format_1;
pub use crate::catalog::terrain::hill;
pub use crate::declare::args::{Arg, Record};
pub use crate::declare::builder::build;
pub use crate::declare::builder::instance::{Built, Clock, Instance, Refusal};
pub use crate::declare::definer::{define, definition};
