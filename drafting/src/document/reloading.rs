//! Notices files that were changed outside the editor.

use std::rc::Rc;

use reflexa_source::document::{Address, Document};

use super::workspace::{Stored, Workspace, modified};

impl Workspace {
    fn is_outdated(&self, address: &Address) -> bool {
        match (self.stored.get(address), modified(address)) {
            (Some(stored), Some(now)) => stored.modified != Some(now),
            _ => false,
        }
    }

    /// Reloads the files that were changed outside. Gives one that was changed here too, if there is one.
    pub fn reload(&mut self) -> Option<Address> {
        if self.recorded.is_some() {
            return None;
        }
        let outdated: Vec<Address> =
            self.addresses().filter(|address| self.is_outdated(address)).cloned().collect();
        let mut conflict = None;
        for address in outdated {
            let Ok(theirs) = Document::open(&address) else { continue };
            let is_only_touched =
                self.stored.get(&address).is_some_and(|stored| stored.document.text == theirs.text);
            if self.is_changed(&address) && !is_only_touched && self.text(&address) != Some(&theirs.text) {
                conflict = Some(address);
            } else {
                self.settle_conflict(&address, !is_only_touched);
            }
        }
        let has_appeared = |address| self.text(address).is_none() && Document::open(address).is_ok();
        if self.instances.iter().any(|(_, address)| has_appeared(address)) {
            self.refresh();
        }
        conflict
    }

    /// Takes note of the file as it is now. Taking its text too can be undone.
    pub fn settle_conflict(&mut self, address: &Address, takes_theirs: bool) {
        let (Ok(document), Some(stored)) = (Document::open(address), self.stored.get(address)) else {
            return;
        };
        let old: Rc<str> = stored.document.text.as_str().into();
        let theirs: Rc<str> = document.text.as_str().into();
        // The states that relied on the stored text must now hold it themselves.
        let history = self.past.iter_mut().chain(&mut self.future).map(|step| &mut step.texts);
        for texts in history.chain([&mut self.edited]) {
            texts.entry(address.clone()).or_insert(old.clone());
        }
        self.stored.insert(address.clone(), Stored::new(document, address));
        if takes_theirs {
            self.end_gesture();
            let mut texts = self.edited.clone();
            texts.insert(address.clone(), theirs);
            self.commit(texts, Vec::new());
        }
    }
}
