//! Keeps unsaved work where a later editor finds it, should this one be killed.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use reflexa_runtime::Setup;
use reflexa_source::atomic_file::write_file;
use reflexa_source::document::{Address, Document};

use super::toml::Toml;
use super::workspace::{Stored, Texts, UNSAVED, Workspace};

/// One editor's copy of its unsaved work. Its lock tells other editors that it is still alive.
pub struct Recovery {
    path: PathBuf,
    lock: Option<File>,
}

impl Recovery {
    pub fn new(folder: &Path) -> Self {
        let moment = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos();
        Self { path: folder.join(format!("unsaved-{moment}.toml")), lock: None }
    }

    /// The newest work that no living editor holds.
    pub fn orphan(folder: &Path) -> Option<Self> {
        let mut paths: Vec<PathBuf> = folder.read_dir().ok()?.flatten().map(|entry| entry.path()).collect();
        paths.retain(|path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            name.starts_with("unsaved-") && name.ends_with(".toml")
        });
        paths.sort();
        paths.into_iter().rev().find_map(|path| Some(Self { lock: Some(lock(&path).ok()?), path }))
    }

    pub fn keep(&mut self, workspace: &Workspace) -> Result<(), String> {
        if !workspace.has_unsaved_work() {
            self.discard();
            return Ok(());
        }
        if self.lock.is_none() {
            let locked =
                fs::create_dir_all(self.path.parent().unwrap_or(&self.path)).and_then(|()| lock(&self.path));
            self.lock =
                Some(locked.map_err(|cause| format!("cannot write {}: {cause}", self.path.display()))?);
        }
        let mut toml = Toml::parse("")?;
        toml.set(&["top"], workspace.top.to_string());
        toml.set(&["is_recorded"], workspace.is_recorded());
        for address in workspace.addresses() {
            if workspace.is_changed(address) || *address == workspace.top || workspace.is_recorded() {
                toml.set(&["texts", &address.to_string()], workspace.text(address).unwrap_or_default());
                if let Some(stored) = workspace.stored.get(address) {
                    toml.set(&["bases", &address.to_string()], &stored.document.text);
                }
            }
        }
        write_file(&self.path, toml.document.to_string().as_bytes()).map_err(|error| error.to_string())
    }

    /// The diagram that the work was on; `None` if that had no file yet.
    pub fn diagram(&self) -> Option<String> {
        let toml = Toml::parse(&fs::read_to_string(&self.path).ok()?).ok()?;
        let top = toml.get(&["top"])?.as_str()?;
        (!top.starts_with(&format!("lib:{UNSAVED}"))).then(|| top.to_owned())
    }

    pub fn restore(&self) -> Option<Workspace> {
        let toml = Toml::parse(&fs::read_to_string(&self.path).ok()?).ok()?;
        let address = |name: &str| Address::new(Path::new(name));
        let texts: Texts = toml
            .get(&["texts"])?
            .as_table_like()?
            .iter()
            .filter_map(|(name, text)| Some((address(name), text.as_str()?.into())))
            .collect();
        let top = address(toml.get(&["top"])?.as_str()?);
        let mut workspace = Workspace::with(top.clone(), Document::open(&top).unwrap_or_default());
        for address in texts.keys().filter(|address| matches!(address, Address::File(_))) {
            // With the text that the work began from, and no date, a reload sees what has changed since.
            let base = toml.get(&["bases", &address.to_string()]).and_then(|base| base.as_str());
            let mut document = Document::open(address).unwrap_or_default();
            if !document.text.is_empty() {
                document.text = base.unwrap_or_default().to_owned();
            }
            workspace.stored.insert(address.clone(), Stored { document, modified: None });
        }
        if toml.get(&["is_recorded"]).and_then(|flag| flag.as_bool()) == Some(true) {
            workspace.recorded = Some(Setup::new(top.to_path()));
        }
        workspace.commit(texts, Vec::new());
        Some(workspace)
    }

    pub fn discard(&mut self) {
        if self.lock.take().is_some() {
            // Whatever stays behind is only offered once more.
            _ = fs::remove_file(&self.path);
            _ = fs::remove_file(self.path.with_extension("lock"));
        }
    }
}

fn lock(path: &Path) -> std::io::Result<File> {
    let file = File::create(path.with_extension("lock"))?;
    file.try_lock()?;
    Ok(file)
}
