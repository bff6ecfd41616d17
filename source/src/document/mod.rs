//! Diagram files: where they are, their exact text, and what they declare.

mod appearance;
pub mod diagram;
mod digest;
pub mod feature;
pub mod names;
pub mod ports;
pub mod role_path;

use std::fmt;
use std::path::{Component, Path, PathBuf};

use crate::text::encoding::{self, Encoding};
use crate::{Error, suggest, text};

const BUNDLED_PREFIX: &str = "lib:";

/// Where a diagram is: in a file, or bundled with the program.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Address {
    File(PathBuf),
    Bundled(String),
}

impl Address {
    pub fn new(path: &Path) -> Self {
        match path.to_str().and_then(|text| text.strip_prefix(BUNDLED_PREFIX)) {
            Some(name) => Self::Bundled(name.strip_suffix(".toml").unwrap_or(name).to_owned()),
            None => Self::File(path.to_owned()),
        }
    }

    /// The reverse of `new`.
    pub fn to_path(&self) -> PathBuf {
        match self {
            Self::File(path) => path.clone(),
            Self::Bundled(_) => self.to_string().into(),
        }
    }

    /// Where `use = target` in this diagram leads.
    pub fn follow(&self, target: &str) -> Self {
        let target = Self::new(Path::new(&target.replace('\\', "/")));
        match (self, target) {
            (Self::File(from), Self::File(path)) => {
                Self::File(from.parent().unwrap_or(Path::new("")).join(path))
            }
            (_, address) => address,
        }
    }

    /// The same for every way of writing one file's path.
    pub fn identity(&self) -> Self {
        match self {
            Self::File(path) => Self::File(path.canonicalize().unwrap_or_else(|_| tidy(path))),
            Self::Bundled(_) => self.clone(),
        }
    }
}

/// Going by its name.
pub fn is_simulink_model(path: &Path) -> bool {
    text::has_ending(path, "slx") || text::has_ending(path, "mdl")
}

/// The path without `.` and `..`, as far as that needs no look at the disk.
pub fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components().filter(|part| *part != Component::CurDir) {
        if part == Component::ParentDir && tidy.file_name().is_some() {
            tidy.pop();
        } else {
            tidy.push(part);
        }
    }
    tidy
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::File(path) => path.display().fmt(f),
            Self::Bundled(name) => write!(f, "{BUNDLED_PREFIX}{name}"),
        }
    }
}

/// A diagram's text exactly as it was saved, with its comments, order, line ends and encoding.
/// All that the compiler reads from it points back into this text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Document {
    pub text: String,
    encoding: Encoding,
}

impl Document {
    pub fn new(text: String) -> Self {
        Self { text, encoding: Encoding::default() }
    }

    pub fn open(address: &Address) -> Result<Self, Error> {
        match address {
            Address::File(path) => Self::open_file(path),
            Address::Bundled(name) => Self::open_bundled(name),
        }
    }

    fn open_file(path: &Path) -> Result<Self, Error> {
        let name = path.display().to_string();
        if text::has_ending(path, "csv") {
            let error = Error::new(format!("{name} is a table, not a diagram"));
            return Err(error.with_help("give it with --cast or --inputs".to_owned()));
        }
        if text::has_ending(path, "jsonl") {
            let error = Error::new(format!("{name} is not a diagram"));
            return Err(error.with_help("if it is a recording, give it to `reflexa run --replay`".to_owned()));
        }
        if is_simulink_model(path) {
            let error = Error::new(format!("{name} is a Simulink model, not a diagram"));
            return Err(error.with_help("turn it into one with `reflexa import`".to_owned()));
        }
        let bytes = text::read_limited(path).map_err(|error| match bundled_namesake(&name) {
            Some(bundled) => error.with_help(format!("did you mean `{bundled}`?")),
            None => error,
        })?;
        Self::from_bytes(&name, bytes)
    }

    fn open_bundled(name: &str) -> Result<Self, Error> {
        let mut bundled = reflexa_diagrams::ALL.iter().chain(reflexa_diagrams::RULES);
        if let Some((_, text)) = bundled.find(|(known, _)| *known == name) {
            return Ok(Self::new((*text).to_owned()));
        }
        let address = format!("{BUNDLED_PREFIX}{name}");
        let help = bundled_namesake(name)
            .map(|bundled| format!("did you mean `{bundled}`?"))
            .or_else(|| suggest::suggestion(&address, bundled_diagrams()))
            .unwrap_or_else(|| "`reflexa library` lists them".to_owned());
        Err(Error::new(format!("there is no bundled diagram `{address}`")).with_help(help))
    }

    pub fn from_bytes(name: &str, bytes: Vec<u8>) -> Result<Self, Error> {
        let (text, encoding) = encoding::decode(name, &bytes)?;
        Ok(Self { text, encoding })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        encoding::encode(&self.text, self.encoding)
    }
}

/// The bundled diagram that a name would mean with `lib:` before it, and perhaps a folder.
fn bundled_namesake(name: &str) -> Option<String> {
    let in_a_folder = format!("/{name}");
    let prefixed = format!("{BUNDLED_PREFIX}{name}");
    bundled_diagrams().find(|address| address.ends_with(&in_a_folder) || *address == prefixed)
}

/// The addresses of the bundled diagrams, such as `lib:reflexive/audience`.
pub fn bundled_diagrams() -> impl Iterator<Item = String> {
    reflexa_diagrams::ALL.iter().map(|(name, _)| format!("{BUNDLED_PREFIX}{name}"))
}
