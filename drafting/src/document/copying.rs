//! Copies a bundled diagram out to files, with all that it uses.

use std::path::{Path, PathBuf};

use reflexa_source::atomic_file::write_new_files;
use reflexa_source::document::Address;

use super::saving::{relink, stem};
use super::toml::Toml;
use super::workspace::Workspace;

impl Workspace {
    /// Replaces no file. Gives the paths, the top diagram's first.
    pub fn copy_out(&self, folder: &Path) -> Result<Vec<PathBuf>, String> {
        let unwritable = |cause| format!("cannot write {}: {cause}", folder.display());
        std::fs::create_dir_all(folder).map_err(unwritable)?;
        let whole = folder.canonicalize().map_err(unwritable)?;
        let name = |address: &Address| match address {
            _ if *address == self.top => format!("{}.toml", stem(address)),
            Address::Bundled(name) if name.ends_with(".fcl") => name.clone(),
            other => format!("{}.toml", other.to_string().trim_start_matches("lib:")),
        };
        let moved = |address: Address| Address::File(whole.join(name(&address)));
        let mut addresses: Vec<&Address> = self.addresses().collect();
        addresses.sort_by_key(|address| (**address != self.top, address.to_string()));
        let mut files = Vec::new();
        for address in addresses {
            let mut text = self.text(address).unwrap_or_default().to_owned();
            if let Ok(mut toml) = Toml::parse(&text)
                && relink(&mut toml, address, &moved(address.clone()), moved)
            {
                text = toml.text();
            }
            files.push((name(address), text));
        }
        write_new_files(folder, &files).map_err(|error| error.sentence())?;
        Ok(files.iter().map(|(name, _)| folder.join(name)).collect())
    }
}
