//! The functions of FMI 2.0 for co-simulation. They run the model among a unit's resources.

#![allow(non_snake_case)]

mod state;
mod unit;
mod unsupported;

use std::ffi::{CString, c_char, c_int, c_uint, c_void};
use std::path::PathBuf;

use percent_encoding::percent_decode_str;
use reflexa_runtime::Error;

use self::unit::Unit;
use crate::status::{Failure, bad_argument, c_string, caught, exclusive, place, room, slice, text};

type Status = c_int;
const OK: Status = 0;
const DISCARD: Status = 2;
const ERROR: Status = 3;

const CO_SIMULATION: c_int = 1;
const LAST_SUCCESSFUL_TIME: c_int = 2;
const TERMINATED: c_int = 3;

type Logger = unsafe extern "C" fn(*mut c_void, *const c_char, Status, *const c_char, *const c_char, ...);

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Callbacks {
    logger: Option<Logger>,
    /// Those for memory and for the end of a step.
    unused: [*const c_void; 3],
    environment: *mut c_void,
}

struct Master {
    name: CString,
    callbacks: Option<Callbacks>,
}

impl Master {
    fn tell(&self, Failure(_, message): Failure) -> Status {
        // To a logger, % starts a format and # the name of a variable.
        let message = c_string(&message.replace('%', "%%").replace('#', "##"));
        if let Some(Callbacks { logger: Some(log), environment, .. }) = self.callbacks {
            unsafe {
                log(environment, self.name.as_ptr(), ERROR, c"logStatusError".as_ptr(), message.as_ptr())
            };
        }
        ERROR
    }
}

pub struct Instance {
    master: Master,
    unit: Unit,
}

unsafe fn with(instance: *mut Instance, work: impl FnOnce(&mut Unit) -> Result<Status, Failure>) -> Status {
    let Ok(instance) = (unsafe { exclusive(instance, "instance") }) else { return ERROR };
    caught(|| work(&mut instance.unit)).unwrap_or_else(|failure| instance.master.tell(failure))
}

/// Masters write `file:/a`, `file:///a`, `file://localhost/a`, `file:///C:/a` or `file://C:/a`.
pub fn folder_of(uri: &str) -> Result<PathBuf, Error> {
    let path = uri
        .strip_prefix("file:")
        .ok_or_else(|| Error::new(format!("the resources at {uri} are no folder")))?;
    let path = path.strip_prefix("//localhost").or(path.strip_prefix("//")).unwrap_or(path);
    let has_a_drive = path.as_bytes().get(2) == Some(&b':') && path.starts_with('/');
    Ok(percent_decode_str(&path[usize::from(has_a_drive)..]).decode_utf8_lossy().into_owned().into())
}

#[unsafe(no_mangle)]
pub extern "C" fn fmi2GetTypesPlatform() -> *const c_char {
    c"default".as_ptr()
}

#[unsafe(no_mangle)]
pub extern "C" fn fmi2GetVersion() -> *const c_char {
    c"2.0".as_ptr()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmi2Instantiate(
    name: *const c_char,
    kind: c_int,
    guid: *const c_char,
    resources: *const c_char,
    callbacks: *const Callbacks,
    _is_visible: c_int,
    _logs: c_int,
) -> *mut Instance {
    let name = c_string(unsafe { text(name, "instanceName") }.unwrap_or_default());
    let master = Master { name, callbacks: unsafe { callbacks.as_ref() }.copied() };
    let unit = caught(|| {
        if kind != CO_SIMULATION {
            return Err(bad_argument("the unit is only for co-simulation".to_owned()));
        }
        let folder = folder_of(unsafe { text(resources, "fmuResourceLocation") }?)?;
        Ok(Unit::open(&folder, unsafe { text(guid, "fmuGUID") }?)?)
    });
    match unit {
        Ok(unit) => Box::into_raw(Box::new(Instance { master, unit })),
        Err(failure) => {
            master.tell(failure);
            std::ptr::null_mut()
        }
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmi2FreeInstance(instance: *mut Instance) {
    if !instance.is_null() {
        drop(unsafe { Box::from_raw(instance) });
    }
}

/// Only errors are ever logged.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmi2SetDebugLogging(
    instance: *mut Instance,
    _: c_int,
    _: usize,
    _: *const c_void,
) -> Status {
    unsafe { with(instance, |_| Ok(OK)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmi2SetupExperiment(
    instance: *mut Instance,
    _: c_int,
    _: f64,
    start: f64,
    _: c_int,
    _: f64,
) -> Status {
    unsafe {
        with(instance, |unit| {
            unit.start = start;
            Ok(OK)
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmi2EnterInitializationMode(instance: *mut Instance) -> Status {
    unsafe { with(instance, |_| Ok(OK)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmi2ExitInitializationMode(instance: *mut Instance) -> Status {
    unsafe { with(instance, |_| Ok(OK)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmi2Terminate(instance: *mut Instance) -> Status {
    unsafe { with(instance, |_| Ok(OK)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmi2Reset(instance: *mut Instance) -> Status {
    unsafe { with(instance, |unit| Ok(unit.reset().map(|()| OK)?)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmi2GetReal(
    instance: *mut Instance,
    references: *const c_uint,
    count: usize,
    values: *mut f64,
) -> Status {
    unsafe {
        with(instance, |unit| {
            for (&reference, value) in
                slice(references, count, "vr")?.iter().zip(room(values, count, count, "value")?)
            {
                *value = unit.get(reference)?;
            }
            Ok(OK)
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmi2SetReal(
    instance: *mut Instance,
    references: *const c_uint,
    count: usize,
    values: *const f64,
) -> Status {
    unsafe {
        with(instance, |unit| {
            for (&reference, &value) in
                slice(references, count, "vr")?.iter().zip(slice(values, count, "value")?)
            {
                unit.set(reference, value)?;
            }
            Ok(OK)
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmi2DoStep(instance: *mut Instance, time: f64, step: f64, _: c_int) -> Status {
    unsafe { with(instance, |unit| Ok(if unit.advance_to(time + step)? { OK } else { DISCARD })) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmi2GetRealStatus(instance: *mut Instance, kind: c_int, value: *mut f64) -> Status {
    unsafe {
        with(instance, |unit| {
            place(value, "value")?.write(unit.time());
            Ok(if kind == LAST_SUCCESSFUL_TIME { OK } else { DISCARD })
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmi2GetBooleanStatus(
    instance: *mut Instance,
    kind: c_int,
    value: *mut c_int,
) -> Status {
    unsafe {
        with(instance, |unit| {
            place(value, "value")?.write(unit.simulation.is_stopped().into());
            Ok(if kind == TERMINATED { OK } else { DISCARD })
        })
    }
}
