//! Functions that every unit must have, for what this one does not.

use std::ffi::{c_int, c_void};

use super::{DISCARD, Instance, OK, Status, with};
use crate::status::bad_argument;

macro_rules! of_other_types {
    ($($name:ident),*) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(
            instance: *mut Instance,
            _: *const c_void,
            count: usize,
            _: *const c_void,
        ) -> Status {
            let refusal = || bad_argument("all the unit's variables are real".to_owned());
            unsafe { with(instance, |_| if count == 0 { Ok(OK) } else { Err(refusal()) }) }
        }
    )*};
}

of_other_types!(fmi2GetInteger, fmi2GetBoolean, fmi2GetString, fmi2SetInteger, fmi2SetBoolean, fmi2SetString);

macro_rules! of_no_status {
    ($($name:ident),*) => {$(
        #[unsafe(no_mangle)]
        pub extern "C" fn $name(_: *mut Instance, _: c_int, _: *mut c_void) -> Status {
            DISCARD
        }
    )*};
}

of_no_status!(fmi2GetStatus, fmi2GetIntegerStatus, fmi2GetStringStatus);

/// A caller's further arguments are its own to clear away, so they need not be declared.
macro_rules! refused {
    ($($name:ident),*) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(instance: *mut Instance) -> Status {
            unsafe { with(instance, |_| Err(bad_argument(format!("the unit has no {}", stringify!($name))))) }
        }
    )*};
}

refused!(
    fmi2GetDirectionalDerivative,
    fmi2SetRealInputDerivatives,
    fmi2GetRealOutputDerivatives,
    fmi2CancelStep
);
