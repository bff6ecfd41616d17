//! Where the texts and tables that a model is made from come from.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use reflexa_source::document::{Address, Document};
use reflexa_source::problem::{Location, Problems};
use reflexa_source::table::{Contents, Sheet, Table};
use reflexa_source::text;

use crate::Error;

/// What is read in place of the files at some addresses.
#[derive(Clone, Debug, Default)]
pub struct StandIns {
    pub texts: HashMap<Address, String>,
    pub tables: HashMap<Address, Arc<Table>>,
}

pub struct Loader<'a> {
    stand_ins: &'a StandIns,
    /// The files that blocks name, each read once.
    known: HashMap<Address, (Location, Arc<str>)>,
    /// Every text that was read, where a copy of all is wanted.
    pub copies: Option<Vec<(Address, String)>>,
}

impl<'a> Loader<'a> {
    pub fn new(stand_ins: &'a StandIns) -> Self {
        Self { stand_ins, known: HashMap::new(), copies: None }
    }

    /// A table whose header has the column `key`.
    pub fn table(&mut self, path: &Path, key: &str) -> Result<Sheet, Error> {
        let address = Address::File(path.to_owned());
        let contents = if let Some(table) = self.stand_ins.tables.get(&address) {
            Contents::Typed(table.clone())
        } else if let Some(text) = self.stand_ins.texts.get(&address.identity()) {
            Contents::from_text(path, text.clone())
        } else {
            Contents::read(path)?
        };
        if let Some(copies) = &mut self.copies {
            copies.push((address.clone(), contents.to_text()));
        }
        Sheet::new(address.to_string(), contents, key)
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
            None => Document::open(address).map(|document| document.text),
        };
        let text = problems.check(named_at, text)?;
        if let Some(copies) = &mut self.copies {
            copies.push((address.clone(), text.clone()));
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
