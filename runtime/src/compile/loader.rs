//! Where the texts and tables that a model is made from come from.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use reflexa_source::document::{Address, Document};
use reflexa_source::problem::{Location, Problems};
use reflexa_source::table::{Contents, Sheet};
use reflexa_source::text;

use crate::Error;

/// Gives a file's level for each step of a size. The runtime itself reads no audio.
pub type SoundReader = fn(&Path, f64) -> Result<Vec<f64>, Error>;

/// What is read in place of the files at some addresses.
#[derive(Clone, Debug, Default)]
pub struct StandIns {
    pub texts: HashMap<Address, String>,
    pub tables: HashMap<Address, Contents>,
    piped_texts: Piped<String>,
    piped_tables: Piped<Contents>,
}

/// What has come through pipes, which give it only once. The clones of a setup share it.
#[derive(Clone, Debug)]
struct Piped<T>(Arc<Mutex<HashMap<Address, T>>>);

impl<T> Default for Piped<T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<T: Clone> Piped<T> {
    fn get_or_read(&self, address: &Address, read: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(contents) = known.get(address) {
            return Ok(contents.clone());
        }
        let contents = read()?;
        if matches!(address, Address::File(path) if !path.is_file()) {
            known.insert(address.clone(), contents.clone());
        }
        Ok(contents)
    }
}

/// A file as a recording keeps it.
pub struct Copied {
    pub address: Address,
    pub text: String,
    /// Whether it is a table of typed columns, printed as CSV.
    pub is_printed: bool,
}

pub struct Loader<'a> {
    stand_ins: &'a StandIns,
    /// The files that blocks name, each read once.
    known: HashMap<Address, (Location, Arc<str>)>,
    /// Every text that was read, where a copy of all is wanted.
    pub copies: Option<Vec<Copied>>,
}

impl<'a> Loader<'a> {
    pub fn new(stand_ins: &'a StandIns) -> Self {
        Self { stand_ins, known: HashMap::new(), copies: None }
    }

    /// A table whose header has the column `key`.
    pub fn table(&mut self, path: &Path, key: &'static str, problems: &mut Problems) -> Option<Sheet> {
        let address = Address::File(path.to_owned());
        let contents = if let Some(contents) = self.stand_ins.tables.get(&address) {
            contents.clone()
        } else if let Some(text) = self.stand_ins.texts.get(&address.identity()) {
            Contents::Csv(text.clone())
        } else {
            let read =
                self.stand_ins.piped_tables.get_or_read(&address, || Contents::read(path, key, problems));
            problems.check(None, read)?
        };
        if let Some(copies) = &mut self.copies {
            let is_printed = !matches!(contents, Contents::Csv(_));
            copies.push(Copied { address: address.clone(), text: contents.to_text(), is_printed });
        }
        problems.check(None, Sheet::new(address.to_string(), contents, key))
    }

    /// Of a file of sound. A recording keeps those in its place, as a text that starts with the step size.
    pub fn levels(&mut self, address: &Address, reader: SoundReader, h: f64) -> Result<Vec<f64>, Error> {
        let levels = match self.stand_ins.texts.get(&address.identity()) {
            Some(text) => {
                let numbers: Result<Vec<f64>, _> = text.split(' ').map(str::parse).collect();
                match numbers.as_deref() {
                    Ok([step, levels @ ..]) if *step == h => levels.to_vec(),
                    _ => return Err(Error::new(format!("{address} was not recorded with a step of {h} s"))),
                }
            }
            None => reader(&address.to_path(), h)?,
        };
        if let Some(copies) = &mut self.copies {
            let numbers: Vec<String> = [h].iter().chain(&levels).map(f64::to_string).collect();
            copies.push(Copied { address: address.clone(), text: numbers.join(" "), is_printed: false });
        }
        Ok(levels)
    }

    pub fn read(
        &mut self,
        address: &Address,
        identity: &Address,
        named_at: Option<&Location>,
        problems: &mut Problems,
    ) -> Option<Location> {
        let name = address.to_string();
        let text = match self.stand_ins.texts.get(identity) {
            Some(text) => text::check_size(&name, text.len()).map(|()| text.clone()),
            None => self.stand_ins.piped_texts.get_or_read(address, || Ok(Document::open(address)?.text)),
        };
        let text = problems.check(named_at, text)?;
        if let Some(copies) = &mut self.copies {
            copies.push(Copied { address: address.clone(), text: text.clone(), is_printed: false });
        }
        Some(Location::whole(name, text))
    }

    pub fn open(
        &mut self,
        address: &Address,
        named_at: &Location,
        problems: &mut Problems,
    ) -> Option<(Location, Arc<str>)> {
        let identity = address.identity();
        if let Some(known) = self.known.get(&identity) {
            return Some(known.clone());
        }
        let file = self.read(address, &identity, Some(named_at), problems)?;
        let opened = (file.clone(), file.text().into());
        self.known.insert(identity, opened.clone());
        Some(opened)
    }
}
