//! Where the texts that a model is made from come from.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use crate::Error;
use reflexa_source::document::{Address, Document};
use reflexa_source::problem::{Location, Problems};
use reflexa_source::table::Table;
use reflexa_source::text;

pub struct Loader<'a> {
    /// They stand in for the files at their addresses.
    texts: &'a HashMap<Address, String>,
    /// The files that blocks name, each read once.
    known: HashMap<Address, (Location, Arc<str>)>,
    /// Every text that was read, where a copy of all is wanted.
    pub copies: Option<RefCell<Vec<(Address, String)>>>,
}

impl<'a> Loader<'a> {
    pub fn new(texts: &'a HashMap<Address, String>) -> Self {
        Self { texts, known: HashMap::new(), copies: None }
    }

    fn copy(&self, address: &Address, text: &str) {
        self.copies.iter().for_each(|copies| copies.borrow_mut().push((address.clone(), text.to_owned())));
    }

    /// A table whose header has the column `key`.
    pub fn table(&self, path: &Path, key: &str) -> Result<Table, Error> {
        let address = Address::File(path.to_owned());
        let text =
            self.texts.get(&address.identity()).cloned().map_or_else(|| text::read_unlimited(path), Ok)?;
        self.copy(&address, &text);
        Table::parse(address.to_string(), text, key)
    }

    pub fn read(
        &self,
        address: &Address,
        identity: &Address,
        named_at: Option<&Location>,
        problems: &mut Problems,
    ) -> Option<Location> {
        let name = address.to_string();
        let text = match self.texts.get(identity) {
            Some(text) => text::check_size(&name, text.len()).map(|()| text.clone()),
            None => Document::open(address).map(|document| document.text),
        };
        let text = problems.check(named_at, text)?;
        self.copy(address, &text);
        Some(Location::whole(name, text))
    }

    pub fn open(
        &mut self,
        address: &Address,
        named_at: &Location,
        problems: &mut Problems,
    ) -> Option<(Location, Arc<str>)> {
        let identity = address.identity();
        let file = self.known.get(&identity).cloned().or_else(|| {
            let file = self.read(address, &identity, Some(named_at), problems)?;
            Some((file.clone(), file.text().into()))
        })?;
        self.known.insert(identity, file.clone());
        Some(file)
    }
}
