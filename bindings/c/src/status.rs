//! What crosses the border: statuses, messages, and checked pointers.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

use reflexa_runtime::Error;

/// How a call went.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ReflexaStatus {
    /// It did what was asked.
    Ok = 0,
    /// A pointer was NULL, a length or an index was wrong, or a text was no UTF-8.
    BadArgument = 1,
    /// The diagram or the run has a problem, such as an unknown name or a value outside its limits.
    Problem = 2,
    /// A fault in Reflexa itself. Free the simulation.
    Panic = 3,
}

pub struct Failure(pub ReflexaStatus, pub String);

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self(ReflexaStatus::Problem, error.to_string())
    }
}

pub fn bad_argument(message: String) -> Failure {
    Failure(ReflexaStatus::BadArgument, message)
}

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
}

/// Why this thread's last failed call failed. It lasts until the next one fails.
#[unsafe(no_mangle)]
pub extern "C" fn reflexa_message() -> *const c_char {
    MESSAGE.with_borrow(|message| message.as_ptr())
}

pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

/// No panic may unwind into the caller.
pub fn caught<T>(work: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(Failure(ReflexaStatus::Panic, format!("a fault in Reflexa: {}", cause.unwrap_or("a panic"))))
    })
}

pub fn guarded(work: impl FnOnce() -> Result<(), Failure>) -> ReflexaStatus {
    let Err(Failure(status, message)) = caught(work) else { return ReflexaStatus::Ok };
    MESSAGE.set(c_string(&message));
    status
}

fn missing(what: &str) -> Failure {
    bad_argument(format!("`{what}` is NULL"))
}

pub unsafe fn shared<'a, T>(pointer: *const T, what: &str) -> Result<&'a T, Failure> {
    unsafe { pointer.as_ref() }.ok_or_else(|| missing(what))
}

pub unsafe fn exclusive<'a, T>(pointer: *mut T, what: &str) -> Result<&'a mut T, Failure> {
    unsafe { pointer.as_mut() }.ok_or_else(|| missing(what))
}

/// Where a result goes. It need not hold a value yet.
pub unsafe fn place<'a, T>(pointer: *mut T, what: &str) -> Result<&'a mut MaybeUninit<T>, Failure> {
    unsafe { exclusive(pointer.cast(), what) }
}

pub unsafe fn text<'a>(pointer: *const c_char, what: &str) -> Result<&'a str, Failure> {
    if pointer.is_null() {
        return Err(missing(what));
    }
    unsafe { CStr::from_ptr(pointer) }.to_str().map_err(|_| bad_argument(format!("`{what}` is not UTF-8")))
}

fn check_length<T>(pointer: *const T, length: usize, what: &str) -> Result<(), Failure> {
    if pointer.is_null() {
        return Err(missing(what));
    }
    if length > isize::MAX as usize / size_of::<T>() {
        return Err(bad_argument(format!("`{what}` cannot have the length {length}")));
    }
    Ok(())
}

/// With no length, it may be NULL.
pub unsafe fn slice<'a, T>(pointer: *const T, length: usize, what: &str) -> Result<&'a [T], Failure> {
    if length == 0 {
        return Ok(&[]);
    }
    check_length(pointer, length, what)?;
    Ok(unsafe { std::slice::from_raw_parts(pointer, length) })
}

/// Room for results, which must be of exactly the length that they need. It starts as zeros.
pub unsafe fn room<'a, T>(
    pointer: *mut T,
    length: usize,
    needed: usize,
    what: &str,
) -> Result<&'a mut [T], Failure> {
    if length != needed {
        return Err(bad_argument(format!("`{what}` has the length {length}, but needs {needed}")));
    }
    if length == 0 {
        return Ok(&mut []);
    }
    check_length(pointer, length, what)?;
    unsafe { pointer.write_bytes(0, length) };
    Ok(unsafe { std::slice::from_raw_parts_mut(pointer, length) })
}

pub fn item<'a, T>(all: &'a [T], index: usize, what: &str) -> Result<&'a T, Failure> {
    all.get(index)
        .ok_or_else(|| bad_argument(format!("there is no {what} {index}, since there are {}", all.len())))
}
