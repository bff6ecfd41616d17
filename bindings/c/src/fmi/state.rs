//! A unit's state, which is a snapshot.

use reflexa_runtime::Snapshot;

use super::{Instance, OK, Status, with};
use crate::status::{exclusive, place, room, shared, slice};

/// One that is there already is used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmi2GetFMUstate(instance: *mut Instance, state: *mut *mut Snapshot) -> Status {
    unsafe {
        with(instance, |unit| {
            let state = exclusive(state, "FMUstate")?;
            match state.as_mut() {
                Some(earlier) => *earlier = unit.simulation.snapshot(),
                None => *state = Box::into_raw(Box::new(unit.simulation.snapshot())),
            }
            Ok(OK)
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmi2SetFMUstate(instance: *mut Instance, state: *const Snapshot) -> Status {
    unsafe {
        with(instance, |unit| {
            unit.restore(shared(state, "FMUstate")?)?;
            Ok(OK)
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmi2FreeFMUstate(instance: *mut Instance, state: *mut *mut Snapshot) -> Status {
    unsafe {
        with(instance, |_| {
            if let Some(state) = state.as_mut().filter(|state| !state.is_null()) {
                drop(Box::from_raw(std::mem::replace(state, std::ptr::null_mut())));
            }
            Ok(OK)
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmi2SerializedFMUstateSize(
    instance: *mut Instance,
    state: *const Snapshot,
    size: *mut usize,
) -> Status {
    unsafe {
        with(instance, |_| {
            place(size, "size")?.write(shared(state, "FMUstate")?.to_bytes().len());
            Ok(OK)
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmi2SerializeFMUstate(
    instance: *mut Instance,
    state: *const Snapshot,
    bytes: *mut u8,
    size: usize,
) -> Status {
    unsafe {
        with(instance, |_| {
            let own = shared(state, "FMUstate")?.to_bytes();
            room(bytes, size, own.len(), "serializedState")?.copy_from_slice(&own);
            Ok(OK)
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmi2DeSerializeFMUstate(
    instance: *mut Instance,
    bytes: *const u8,
    size: usize,
    state: *mut *mut Snapshot,
) -> Status {
    unsafe {
        with(instance, |unit| {
            let snapshot =
                Snapshot::from_bytes(unit.simulation.model(), slice(bytes, size, "serializedState")?)?;
            place(state, "FMUstate")?.write(Box::into_raw(Box::new(snapshot)));
            Ok(OK)
        })
    }
}
