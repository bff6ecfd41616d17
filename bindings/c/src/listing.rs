//! What a model has.

use std::ffi::{CString, c_char, c_int};

use reflexa_links::Mapping;
use reflexa_runtime::{Model, Variable};
use reflexa_stage::{BONES, FACE};

use crate::simulation::ReflexaSimulation;
use crate::status::{ReflexaStatus, c_string, guarded, item, place, shared};

/// The members.
pub const REFLEXA_MEMBERS: c_int = 0;
/// The parameter sets.
pub const REFLEXA_SETS: c_int = 1;
/// The params.
pub const REFLEXA_PARAMS: c_int = 2;
/// The inputs.
pub const REFLEXA_INPUTS: c_int = 3;
/// The outputs.
pub const REFLEXA_OUTPUTS: c_int = 4;
/// The bones of a pose, each after its parent. They have the names of Unity's HumanBodyBones.
pub const REFLEXA_BONES: c_int = 5;
/// The blend shapes of a pose, as the mapping names them.
pub const REFLEXA_SHAPES: c_int = 6;
/// What was odd about the diagram, each as its name.
pub const REFLEXA_WARNINGS: c_int = 7;

/// One thing in a list. Its texts last as long as the simulation, and are never NULL.
#[repr(C)]
pub struct ReflexaEntry {
    /// What it is called.
    pub name: *const c_char,
    /// Of a param, an input or an output.
    pub unit: *const c_char,
    /// Likewise.
    pub doc: *const c_char,
    /// How many numbers each member has of it; 0 if it has none.
    pub width: usize,
    /// Of a bone, the index of its parent. It is -1 for the hips, and in the other lists.
    pub parent: isize,
}

#[derive(Default)]
struct Entry {
    name: CString,
    unit: CString,
    doc: CString,
    width: usize,
    parent: Option<usize>,
}

impl Entry {
    fn named(name: &str) -> Self {
        Self { name: c_string(name), ..Self::default() }
    }

    fn of(variable: Variable) -> Self {
        Self {
            unit: c_string(variable.unit()),
            doc: c_string(variable.doc()),
            width: variable.width(),
            ..Self::named(variable.short_name())
        }
    }
}

pub struct Lists(Vec<Vec<Entry>>);

impl Lists {
    pub fn new(model: &Model, mapping: &Mapping) -> Self {
        let mut lists = Vec::new();
        lists.resize_with(REFLEXA_WARNINGS as usize + 1, Vec::new);
        let mut fill = |list: c_int, entries| lists[list as usize] = entries;
        fill(REFLEXA_MEMBERS, model.members().map(Entry::named).collect());
        fill(REFLEXA_SETS, model.sets().map(Entry::named).collect());
        fill(REFLEXA_PARAMS, model.params().map(Entry::of).collect());
        fill(REFLEXA_INPUTS, model.inputs().map(Entry::of).collect());
        fill(REFLEXA_OUTPUTS, model.outputs().map(Entry::of).collect());
        fill(
            REFLEXA_BONES,
            BONES.iter().map(|bone| Entry { parent: bone.parent, ..Entry::named(&bone.name) }).collect(),
        );
        fill(
            REFLEXA_SHAPES,
            mapping.blend_shapes(&[0.0; FACE.len()]).map(|(name, _)| Entry::named(name)).collect(),
        );
        fill(
            REFLEXA_WARNINGS,
            model.warnings().iter().map(|warning| Entry::named(&warning.render(false))).collect(),
        );
        Self(lists)
    }
}

/// Gives the length of a list, such as REFLEXA_MEMBERS.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn reflexa_count(
    simulation: *const ReflexaSimulation,
    list: c_int,
    count: *mut usize,
) -> ReflexaStatus {
    guarded(|| {
        let lists = &unsafe { shared(simulation, "simulation") }?.lists;
        unsafe { place(count, "count") }?.write(item(&lists.0, list as usize, "list")?.len());
        Ok(())
    })
}

/// Gives one thing of a list, by its index from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn reflexa_entry(
    simulation: *const ReflexaSimulation,
    list: c_int,
    index: usize,
    entry: *mut ReflexaEntry,
) -> ReflexaStatus {
    guarded(|| {
        let lists = &unsafe { shared(simulation, "simulation") }?.lists;
        let own = item(item(&lists.0, list as usize, "list")?, index, "entry")?;
        unsafe { place(entry, "entry") }?.write(ReflexaEntry {
            name: own.name.as_ptr(),
            unit: own.unit.as_ptr(),
            doc: own.doc.as_ptr(),
            width: own.width,
            parent: own.parent.map_or(-1, |parent| parent as isize),
        });
        Ok(())
    })
}
