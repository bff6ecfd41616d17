//! Saving, and noticing changes from outside.

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;
use std::time::SystemTime;

use reflexa_runtime::authoring::{Address, Document, within_role, write_file};

use super::outline::Part;
use super::toml::Toml;
use super::workspace::{Stored, Texts, Workspace};

pub fn modified(address: &Address) -> Option<SystemTime> {
    let Address::File(path) = address else { return None };
    path.metadata().ok()?.modified().ok()
}

/// The name without its folder and ending.
pub fn stem(address: &Address) -> String {
    address.to_path().file_stem().map_or(String::new(), |stem| stem.to_string_lossy().into_owned())
}

/// What `use` must say in one diagram to reach another.
pub fn link(from: &Address, to: &Address) -> String {
    let (Address::File(from), Address::File(path)) = (from, to) else { return to.to_string() };
    let mut folders = from.ancestors().skip(1).take_while(|folder| folder.parent().is_some()).enumerate();
    let relative = folders.find_map(|(ups, folder)| {
        Some(format!("{}{}", "../".repeat(ups), path.strip_prefix(folder).ok()?.display()))
    });
    relative.map_or_else(|| to.to_string(), |relative| relative.replace('\\', "/"))
}

/// Mends the links of a diagram that moves, as do those that it uses. Says whether any changed.
pub fn relink(toml: &mut Toml, from: &Address, to: &Address, moved: impl Fn(Address) -> Address) -> bool {
    let mut has_changed = false;
    let linking = [("blocks", "use"), ("blocks", "file"), ("members", "diagram")];
    for (table, name, key) in Vec::from_iter(
        linking
            .into_iter()
            .flat_map(|(table, key)| toml.keys(&[table]).into_iter().map(move |name| (table, name, key))),
    ) {
        let path = [table, &name, key];
        let Some(old) = toml.get(&path).and_then(|used| used.as_str()) else { continue };
        let target = moved(from.follow(old).identity());
        let could_be_relative = Path::new(old).is_absolute() && from != to;
        if to.follow(old).identity() != target || could_be_relative {
            toml.set(&path, link(to, &target));
            has_changed = true;
        }
    }
    has_changed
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
        let moved = |address: Address| moves.get(&address).cloned().unwrap_or(address);
        let after_moves = |texts: &Texts| -> Texts {
            let unedited = self.stored.iter().filter(|(address, _)| !texts.contains_key(address));
            let all = texts.clone().into_iter().chain(
                unedited.map(|(address, stored)| (address.clone(), stored.document.text.as_str().into())),
            );
            all.filter(|(address, _)| {
                moves.contains_key(address) || !moves.values().any(|taken| taken == address)
            })
            .map(|(address, text)| {
                let (to, could_change) = (
                    moved(address.clone()),
                    !moves.is_empty() && ["use", "file", "diagram"].iter().any(|key| text.contains(key)),
                );
                let mut toml = could_change.then(|| Toml::parse(&text).ok()).flatten();
                let relinked = toml.take_if(|toml| relink(toml, &address, &to, moved));
                (to, relinked.map_or(text, |toml| toml.text().into()))
            })
            .filter(|(address, text): &(Address, Rc<str>)| {
                matches!(address, Address::File(_))
                    || self.text(address) != Some(text)
                    || texts.contains_key(address)
            })
            .collect()
        };

        // Subsystems first, so that a failure never leaves a saved diagram without them.
        let (edited, mut written) = (after_moves(&self.edited), Vec::new());
        for (_, old) in self.instances.iter().rev() {
            let address = moved(old.clone());
            let (Address::File(path), Some(text)) = (&address, edited.get(&address)) else { continue };
            let mut document = self.stored.get(old).map(|stored| stored.document.clone()).unwrap_or_default();
            let is_up_to_date = *old == address && document.text == **text && path.exists();
            if !is_up_to_date && written.iter().all(|(known, _)| *known != address) {
                document.text = text.to_string();
                write_file(path, &document.to_bytes()).map_err(|error| error.to_string())?;
                written.push((address.clone(), Stored { document, modified: modified(&address) }));
            }
        }
        // Undoing goes on in the saved files.
        let history: Vec<Texts> =
            self.past.iter().chain(&self.future).map(|step| after_moves(&step.texts)).collect();
        self.past
            .iter_mut()
            .chain(&mut self.future)
            .zip(history)
            .for_each(|(step, texts)| step.texts = texts);
        (self.edited, self.top) = (edited, moved(self.top.clone()));
        self.stored.extend(written);
        self.refresh();
        Ok(())
    }

    fn plan_moves(&self, top: Address, folder: &Path) -> HashMap<Address, Address> {
        let mut moves = HashMap::from([(self.top.clone(), top)]);
        for (prefix, address) in
            self.instances.iter().filter(|(_, address)| matches!(address, Address::Bundled(_)))
        {
            let mut within = self.instances.iter().filter(|(inner, _)| inner.starts_with(prefix.as_str()));
            if !moves.contains_key(address)
                && within.any(|(_, inner)| matches!(inner, Address::Bundled(_)) && self.is_changed(inner))
            {
                let name = |number: usize| {
                    format!(
                        "{}{}.{}",
                        stem(address),
                        if number > 1 { number.to_string() } else { String::new() },
                        if prefix.ends_with("/file") { "fcl" } else { "toml" }
                    )
                };
                let paths = (1..).map(|number| folder.join(name(number))).filter(|path| !path.exists());
                let free = paths.map(Address::File).find(|path| !moves.values().any(|taken| taken == path));
                moves.extend(free.map(|free| (address.clone(), free)));
            }
        }
        moves.retain(|from, to| from != to);
        moves
    }

    /// Reloads the files that were changed outside. Gives one that was changed here too, if there is one.
    pub fn reload(&mut self) -> Option<Address> {
        let is_newer = |address: &&Address| {
            modified(address).is_some_and(|now| {
                self.stored.get(address).is_some_and(|stored| stored.modified != Some(now))
            })
        };
        let mut conflict = None;
        for address in self.addresses().filter(is_newer).cloned().collect::<Vec<_>>() {
            let Ok(theirs) = Document::open(&address) else { continue };
            let is_only_touched =
                self.stored.get(&address).is_some_and(|stored| stored.document.text == theirs.text);
            if self.is_changed(&address) && !is_only_touched && self.text(&address) != Some(&theirs.text) {
                conflict = Some(address);
            } else {
                self.settle_conflict(&address, !is_only_touched);
            }
        }
        let has_appeared = |(_, address): &(String, Address)| {
            self.text(address).is_none() && Document::open(address).is_ok()
        };
        if self.instances.iter().any(has_appeared) {
            self.refresh();
        }
        conflict
    }

    /// Takes note of the file as it is now. Taking its text too can be undone.
    pub fn settle_conflict(&mut self, address: &Address, takes_theirs: bool) {
        let (Ok(document), Some(old)) = (Document::open(address), self.stored.get(address)) else { return };
        let (old, theirs): (Rc<str>, Rc<str>) =
            (old.document.text.as_str().into(), document.text.as_str().into());
        let history = self.past.iter_mut().chain(&mut self.future).map(|step| &mut step.texts);
        history
            .chain([&mut self.edited])
            .for_each(|texts| _ = texts.entry(address.clone()).or_insert(old.clone()));
        self.stored.insert(address.clone(), Stored { document, modified: modified(address) });
        if takes_theirs {
            self.end_gesture();
            self.commit(
                self.edited.clone().into_iter().chain([(address.clone(), theirs)]).collect(),
                Vec::new(),
            );
        }
    }

    /// The diagram's title, or else its name.
    pub fn title(&self, address: &Address) -> String {
        let title = self.outline(address).and_then(|outline| outline.root().get("title")?.as_str());
        title.map_or_else(|| stem(address), str::to_owned)
    }

    /// The names of the outputs of the top diagram, and of members' own diagrams.
    pub fn outputs(&self) -> Vec<String> {
        let tops = self.instances.iter().filter(|(prefix, _)| within_role(prefix).is_empty());
        let mut names = Vec::new();
        for name in tops
            .filter_map(|(_, address)| self.outline(address))
            .flat_map(|outline| outline.names(Part::Output))
        {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }
}
