//! Reads the three ways in which a model is saved, to one tree. It knows nothing of what blocks mean.

pub mod mat;
mod mdl;
mod node;
mod package;
mod xml;

pub use node::Node;
pub use xml::TEXT;

use self::package::Package;

pub struct ModelFile {
    /// It has the sections `Model` and `Stateflow`, and the settings.
    pub root: Node,
    /// The model's own workspace, as [`mat::read`] takes it.
    pub workspace: Option<Vec<u8>>,
}

/// The contents tell the format, whatever the file is called.
pub fn read(bytes: &[u8]) -> Result<ModelFile, String> {
    if bytes.starts_with(b"PK") {
        return Package::unzip(bytes)?.assemble();
    }
    let text = mdl::decode(bytes)?;
    match Package::of_text(&text) {
        Some(package) => package?.assemble(),
        None => mdl::read(&text),
    }
}
