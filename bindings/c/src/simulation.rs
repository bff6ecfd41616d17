//! Stepping, steering and reading a run.

use std::collections::HashMap;
use std::ffi::c_char;
use std::sync::Arc;

use reflexa_links::{Mapping, Session};
use reflexa_runtime::{Change, Error, Model, Snapshot, Variable};

use crate::actions::Actions;
use crate::listing::Lists;
use crate::setup::ReflexaSetup;
use crate::status::{ReflexaStatus, bad_argument, exclusive, guarded, place, room, shared, slice, text};

/// A run of a diagram, for its whole audience.
pub struct ReflexaSimulation {
    pub(crate) session: Session,
    pub(crate) mapping: Arc<Mapping>,
    pub(crate) lists: Lists,
    pub(crate) actions: Actions,
    /// Those that have been read, by name.
    known: HashMap<String, Variable>,
    snapshot: Vec<u8>,
}

impl ReflexaSimulation {
    fn variable(&mut self, name: &str) -> Result<Variable, Error> {
        if !self.known.contains_key(name) {
            self.known.insert(name.to_owned(), self.session.variable(name)?);
        }
        Ok(self.known[name].clone())
    }
}

/// Reads and compiles all that the setup names, and gives a run before its first step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn reflexa_load(
    setup: *const ReflexaSetup,
    simulation: *mut *mut ReflexaSimulation,
) -> ReflexaStatus {
    guarded(|| {
        let result = unsafe { place(simulation, "simulation") }?.write(std::ptr::null_mut());
        let setup = unsafe { shared(setup, "setup") }?;
        let model = setup.setup.load()?;
        let mapping = Arc::new(Mapping::open(setup.mapping.as_deref())?);
        let mut session = Session::new(&model)?;
        session.simulation.set_threads(setup.threads);
        *result = Box::into_raw(Box::new(ReflexaSimulation {
            lists: Lists::new(&model, &mapping),
            session,
            mapping,
            actions: Actions::default(),
            known: HashMap::new(),
            snapshot: Vec::new(),
        }));
        Ok(())
    })
}

/// Also ends all that it has handed out. NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn reflexa_free(simulation: *mut ReflexaSimulation) {
    if !simulation.is_null() {
        guarded(|| {
            drop(unsafe { Box::from_raw(simulation) });
            Ok(())
        });
    }
}

/// Takes some steps. It fails where an `assert` block does; that step is taken, and can be read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn reflexa_step(simulation: *mut ReflexaSimulation, steps: u64) -> ReflexaStatus {
    guarded(|| {
        let own = unsafe { exclusive(simulation, "simulation") }?;
        own.actions.clear();
        for _ in 0..steps {
            let outcome = own.session.step();
            own.actions.add(own.session.simulation.actions());
            outcome?;
        }
        Ok(())
    })
}

/// Computes the signals of the coming step from the inputs as they are, and leaves the state where it is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn reflexa_preview(simulation: *mut ReflexaSimulation) -> ReflexaStatus {
    guarded(|| Ok(unsafe { exclusive(simulation, "simulation") }?.session.simulation.preview()?))
}

/// Where a run has got to.
#[repr(C)]
pub struct ReflexaClock {
    /// The time of the last step, in seconds.
    pub time: f64,
    /// The seconds from one step to the next.
    pub step_size: f64,
    /// How many steps have been taken.
    pub steps_taken: u64,
    /// Whether the duration is over, or a block has stopped the run. Stepping may go on all the same.
    pub is_finished: bool,
}

/// Gives the run's time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn reflexa_clock(
    simulation: *const ReflexaSimulation,
    clock: *mut ReflexaClock,
) -> ReflexaStatus {
    guarded(|| {
        let run = &unsafe { shared(simulation, "simulation") }?.session.simulation;
        unsafe { place(clock, "clock") }?.write(ReflexaClock {
            time: run.time(),
            step_size: run.model().step_size(),
            steps_taken: run.steps_taken(),
            is_finished: run.is_finished(),
        });
        Ok(())
    })
}

/// Sets an input from the next step on. `values` has one number for all, one row for everyone, or a row for
/// each member.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn reflexa_set_input(
    simulation: *mut ReflexaSimulation,
    name: *const c_char,
    values: *const f64,
    length: usize,
) -> ReflexaStatus {
    unsafe { set(simulation, name, values, length, Model::input) }
}

/// As `reflexa_set_input`, for a param. The value wins over the members' sets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn reflexa_set_param(
    simulation: *mut ReflexaSimulation,
    name: *const c_char,
    values: *const f64,
    length: usize,
) -> ReflexaStatus {
    unsafe { set(simulation, name, values, length, Model::param) }
}

unsafe fn set(
    simulation: *mut ReflexaSimulation,
    name: *const c_char,
    values: *const f64,
    length: usize,
    find: fn(&Model, &str) -> Result<Variable, Error>,
) -> ReflexaStatus {
    guarded(|| {
        let run = &mut unsafe { exclusive(simulation, "simulation") }?.session.simulation;
        let variable = find(run.model(), unsafe { text(name, "name") }?)?;
        let width = variable.width();
        let all = width * run.model().members().len();
        if ![1, width, all].contains(&length) {
            return Err(bad_argument(format!(
                "`values` has the length {length}, but needs 1, {width} or {all}"
            )));
        }
        Ok(run.set(&variable, unsafe { slice(values, length, "values") }?)?)
    })
}

/// Gives a member or a group other sets, named between spaces, over `fade` seconds. NULL means everyone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn reflexa_swap(
    simulation: *mut ReflexaSimulation,
    member: *const c_char,
    sets: *const c_char,
    fade: f64,
) -> ReflexaStatus {
    guarded(|| {
        let run = &mut unsafe { exclusive(simulation, "simulation") }?.session.simulation;
        let aim = if member.is_null() {
            Change::for_all()
        } else {
            Change::for_members([unsafe { text(member, "member") }?])
        };
        run.apply(&aim.sets(unsafe { text(sets, "sets") }?.split_whitespace()).fade(fade))?;
        Ok(())
    })
}

/// Gives how many numbers one member has of an output, an input, a param or a signal.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn reflexa_width(
    simulation: *mut ReflexaSimulation,
    name: *const c_char,
    width: *mut usize,
) -> ReflexaStatus {
    guarded(|| {
        let variable =
            unsafe { exclusive(simulation, "simulation") }?.variable(unsafe { text(name, "name") }?)?;
        unsafe { place(width, "width") }?.write(variable.width());
        Ok(())
    })
}

/// Fills `values` with a row for each member, so `length` is the members times the width. A signal has its
/// value in the last step or preview. Read one that is no output before the first step, to have it kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn reflexa_read(
    simulation: *mut ReflexaSimulation,
    name: *const c_char,
    values: *mut f64,
    length: usize,
) -> ReflexaStatus {
    guarded(|| {
        let own = unsafe { exclusive(simulation, "simulation") }?;
        let variable = own.variable(unsafe { text(name, "name") }?)?;
        let needed = variable.width() * own.session.simulation.model().members().len();
        Ok(own.session.read(&variable, unsafe { room(values, length, needed, "values") }?)?)
    })
}

/// Hands in a speaker's voice, as samples from -1 to 1 with one for each channel in turn. They wait, and each
/// step takes its share.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn reflexa_hear(
    simulation: *mut ReflexaSimulation,
    samples: *const f32,
    length: usize,
    rate: u32,
    channels: usize,
) -> ReflexaStatus {
    guarded(|| {
        let own = unsafe { exclusive(simulation, "simulation") }?;
        Ok(own.session.hear(unsafe { slice(samples, length, "samples") }?, rate, channels)?)
    })
}

/// The talk ends once the samples that are waiting have been heard.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn reflexa_end_talk(simulation: *mut ReflexaSimulation) -> ReflexaStatus {
    guarded(|| {
        unsafe { exclusive(simulation, "simulation") }?.session.end_talk();
        Ok(())
    })
}

/// Gives the run's state as bytes, which last until the next snapshot. They have no talk and no poses.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn reflexa_snapshot(
    simulation: *mut ReflexaSimulation,
    bytes: *mut *const u8,
    length: *mut usize,
) -> ReflexaStatus {
    guarded(|| {
        let own = unsafe { exclusive(simulation, "simulation") }?;
        own.snapshot = own.session.simulation.snapshot().to_bytes();
        unsafe { place(bytes, "bytes") }?.write(own.snapshot.as_ptr());
        unsafe { place(length, "length") }?.write(own.snapshot.len());
        Ok(())
    })
}

/// Goes to a snapshot of a run of the same diagram, cast, inputs and seed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn reflexa_restore(
    simulation: *mut ReflexaSimulation,
    bytes: *const u8,
    length: usize,
) -> ReflexaStatus {
    guarded(|| {
        let own = unsafe { exclusive(simulation, "simulation") }?;
        let snapshot =
            Snapshot::from_bytes(own.session.simulation.model(), unsafe { slice(bytes, length, "bytes") }?)?;
        own.session.restore(&snapshot);
        own.actions.clear();
        Ok(())
    })
}
