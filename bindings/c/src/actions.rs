//! What the members did.

use std::ffi::{CString, c_char};
use std::ptr::null;

use reflexa_runtime::Action;

use crate::simulation::ReflexaSimulation;
use crate::status::{ReflexaStatus, c_string, guarded, place, shared};

/// A word or some numbers that come with an action.
#[repr(C)]
pub struct ReflexaDetail {
    /// Such as "part" or "amount".
    pub name: *const c_char,
    /// Such as "head". It is NULL if the detail is numbers.
    pub word: *const c_char,
    /// The numbers.
    pub values: *const f64,
    /// How many there are.
    pub length: usize,
}

/// Something that a member did.
#[repr(C)]
pub struct ReflexaAction {
    /// In seconds.
    pub time: f64,
    /// The index of who did it.
    pub member: usize,
    /// Such as "startle".
    pub name: *const c_char,
    /// The path of the block that emitted it.
    pub block: *const c_char,
    /// What comes with it.
    pub details: *const ReflexaDetail,
    /// How many of those there are.
    pub detail_count: usize,
}

/// The actions, with all that they point to. Each of those has a place of its own, which never moves.
#[derive(Default)]
pub struct Actions {
    list: Vec<ReflexaAction>,
    details: Vec<Vec<ReflexaDetail>>,
    texts: Vec<CString>,
    numbers: Vec<Vec<f64>>,
}

impl Actions {
    pub fn clear(&mut self) {
        self.list.clear();
        self.details.clear();
        self.texts.clear();
        self.numbers.clear();
    }

    fn keep_text(&mut self, text: &str) -> *const c_char {
        self.texts.push_mut(c_string(text)).as_ptr()
    }

    pub fn add<'a>(&mut self, actions: impl Iterator<Item = Action<'a>>) {
        for action in actions {
            let mut details = Vec::new();
            for (name, word) in action.words() {
                details.push(ReflexaDetail {
                    name: self.keep_text(name),
                    word: self.keep_text(word),
                    values: null(),
                    length: 0,
                });
            }
            for (name, numbers) in action.values() {
                let values = self.numbers.push_mut(numbers.to_vec()).as_ptr();
                details.push(ReflexaDetail {
                    name: self.keep_text(name),
                    word: null(),
                    values,
                    length: numbers.len(),
                });
            }
            let kept = ReflexaAction {
                time: action.time(),
                member: action.member_index(),
                name: self.keep_text(action.name()),
                block: self.keep_text(action.block()),
                detail_count: details.len(),
                details: self.details.push_mut(details).as_ptr(),
            };
            self.list.push(kept);
        }
    }
}

/// Gives the actions of the last `reflexa_step`, in order of time. They last until a step or a restore.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn reflexa_actions(
    simulation: *const ReflexaSimulation,
    actions: *mut *const ReflexaAction,
    count: *mut usize,
) -> ReflexaStatus {
    guarded(|| {
        let list = &unsafe { shared(simulation, "simulation") }?.actions.list;
        unsafe { place(actions, "actions") }?.write(list.as_ptr());
        unsafe { place(count, "count") }?.write(list.len());
        Ok(())
    })
}
