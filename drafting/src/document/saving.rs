//! Saves a diagram with those that it uses, and keeps the links between them true.

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use reflexa_source::atomic_file::write_file;
use reflexa_source::document::Address;
use reflexa_source::text::has_ending;

use super::toml::Toml;
use super::workspace::{Stored, Texts, Workspace};

/// The keys that name another file, each with the table whose entries have it.
const LINKING_KEYS: [(&str, &str); 4] =
    [("blocks", "use"), ("blocks", "file"), ("members", "diagram"), ("cues", "sound")];

/// The name without its folder and ending.
pub fn stem(address: &Address) -> String {
    address.to_path().file_stem().map_or(String::new(), |stem| stem.to_string_lossy().into_owned())
}

/// What `use` must say in one diagram to reach another.
pub fn link(from: &Address, to: &Address) -> String {
    let (Address::File(from), Address::File(path)) = (from, to) else { return to.to_string() };
    // Files that share only the root are better linked by a whole path.
    let folders = from.ancestors().skip(1).filter(|folder| folder.parent().is_some());
    for (ups, folder) in folders.enumerate() {
        if let Ok(down) = path.strip_prefix(folder) {
            return format!("{}{}", "../".repeat(ups), down.display()).replace('\\', "/");
        }
    }
    to.to_string()
}

/// Mends the links of a diagram that moves, as do those that it uses. Says whether any changed.
pub fn relink(toml: &mut Toml, from: &Address, to: &Address, moved: impl Fn(Address) -> Address) -> bool {
    let mut has_changed = false;
    for (table, key) in LINKING_KEYS {
        for name in toml.entries(&[table]) {
            let path = [table, &name, key];
            let Some(old) = toml.get(&path).and_then(|used| used.as_str()) else { continue };
            let target = moved(from.follow(old).identity());
            let could_be_relative = Path::new(old).is_absolute() && from != to;
            if to.follow(old).identity() != target || could_be_relative {
                toml.set(&path, link(to, &target));
                has_changed = true;
            }
        }
    }
    has_changed
}

/// The new address of each diagram that gets one.
struct Moves(HashMap<Address, Address>);

impl Moves {
    fn of(&self, address: Address) -> Address {
        self.0.get(&address).cloned().unwrap_or(address)
    }

    fn is_a_target(&self, address: &Address) -> bool {
        self.0.values().any(|target| target == address)
    }

    /// A text with its links mended.
    fn relinked(&self, address: &Address, text: Rc<str>) -> Rc<str> {
        let could_change = !self.0.is_empty() && LINKING_KEYS.iter().any(|(_, key)| text.contains(key));
        if could_change
            && let Ok(mut toml) = Toml::parse(&text)
            && relink(&mut toml, address, &self.of(address.clone()), |target| self.of(target))
        {
            return toml.text().into();
        }
        text
    }

    /// A file that is neither there nor a target yet: `name.ending`, or else `name2.ending` and so on.
    fn free_file(&self, folder: &Path, name: &str, ending: &str) -> Address {
        let mut path = folder.join(format!("{name}.{ending}"));
        let mut number = 2;
        while path.exists() || self.is_a_target(&Address::File(path.clone())) {
            path = folder.join(format!("{name}{number}.{ending}"));
            number += 1;
        }
        Address::File(path)
    }
}

impl Workspace {
    /// Saves the top diagram at `path`, and all that has changed with it. Bundled diagrams that were
    /// changed, or that use one that was, are copied to files beside it.
    pub fn save(&mut self, path: &Path) -> Result<(), String> {
        let absolute =
            std::path::absolute(path).map_err(|cause| format!("cannot write {}: {cause}", path.display()))?;
        let folder = absolute.parent().unwrap_or(&absolute);
        let folder = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
        let top = Address::File(folder.join(absolute.file_name().unwrap_or_default())).identity();
        if top != self.top && self.addresses().any(|used| *used == top) {
            return Err(format!("{top} is a subsystem of this diagram. Choose another name."));
        }
        let moves = self.plan_moves(top, &folder);
        let edited = self.after_moves(&self.edited, &moves);
        let written = self.write_files(&edited, &moves)?;

        // Undoing goes on in the saved files.
        let history: Vec<Texts> =
            self.past.iter().chain(&self.future).map(|step| self.after_moves(&step.texts, &moves)).collect();
        for (step, texts) in self.past.iter_mut().chain(&mut self.future).zip(history) {
            step.texts = texts;
        }
        self.edited = edited;
        self.top = moves.of(self.top.clone());
        self.stored.extend(written);
        self.recorded = None;
        self.refresh();
        Ok(())
    }

    fn plan_moves(&self, top: Address, folder: &Path) -> Moves {
        let is_recorded = self.recorded.is_some();
        let is_bundled = |address: &Address| is_recorded || matches!(address, Address::Bundled(_));
        let differs = |address: &Address| {
            self.is_changed(address) || is_recorded && matches!(address, Address::File(_))
        };
        let mut moves = Moves(HashMap::from([(self.top.clone(), top)]));
        for (prefix, address) in &self.instances {
            if !is_bundled(address) || moves.0.contains_key(address) {
                continue;
            }
            let mut within = self.instances.iter().filter(|(inner, _)| inner.starts_with(prefix.as_str()));
            if within.any(|(_, inner)| is_bundled(inner) && differs(inner)) {
                let is_fis = has_ending(&address.to_path(), "fis");
                let rules = if is_fis { "fis" } else { "fcl" };
                let ending = if prefix.ends_with("/file") { rules } else { "toml" };
                let file = moves.free_file(folder, &stem(address), ending);
                moves.0.insert(address.clone(), file);
            }
        }
        // A recording has no files of sound, so the cues go on naming them as they did.
        if let Some(cues) =
            self.outline(&self.top).and_then(|top| top.root().get("cues")).filter(|_| is_recorded)
        {
            for sound in (0..).map_while(|index| cues.get(index)).filter_map(|cue| cue.get("sound")?.as_str())
            {
                moves
                    .0
                    .insert(self.top.follow(sound).identity(), Address::File(folder.join(sound)).identity());
            }
        }
        moves.0.retain(|from, to| from != to);
        moves
    }

    /// One state of the history at the new addresses. It has every file, and the bundled diagrams that
    /// differ.
    fn after_moves(&self, edited: &Texts, moves: &Moves) -> Texts {
        let mut all = edited.clone();
        for (address, stored) in &self.stored {
            all.entry(address.clone()).or_insert_with(|| stored.document.text.as_str().into());
        }
        let mut moved = Texts::new();
        for (address, text) in all {
            let is_overwritten = !moves.0.contains_key(&address) && moves.is_a_target(&address);
            if is_overwritten {
                continue;
            }
            let text = moves.relinked(&address, text);
            let to = moves.of(address);
            if matches!(to, Address::File(_)) || self.text(&to) != Some(&text) || edited.contains_key(&to) {
                moved.insert(to, text);
            }
        }
        moved
    }

    /// Subsystems first, so that a failure never leaves a saved diagram without them.
    fn write_files(&self, texts: &Texts, moves: &Moves) -> Result<HashMap<Address, Stored>, String> {
        let mut written = HashMap::new();
        for (_, old) in self.instances.iter().rev() {
            let address = moves.of(old.clone());
            let (Address::File(path), Some(text)) = (&address, texts.get(&address)) else { continue };
            let mut document = self.stored.get(old).map(|stored| stored.document.clone()).unwrap_or_default();
            let is_up_to_date =
                *old == address && document.text == **text && path.exists() && self.recorded.is_none();
            if !is_up_to_date && !written.contains_key(&address) {
                document.text = text.to_string();
                write_file(path, &document.to_bytes()).map_err(|error| error.to_string())?;
                written.insert(address.clone(), Stored::new(document, &address));
            }
        }
        Ok(written)
    }
}

/// A diagram's text as it must be at another address.
pub fn moved_text(text: &str, from: &Address, to: &Address) -> Result<String, String> {
    let mut toml = Toml::parse(text)?;
    relink(&mut toml, &from.identity(), &to.identity(), |target| target);
    Ok(toml.text())
}
