//! Saying what to load.

use std::ffi::c_char;
use std::path::PathBuf;
use std::str::FromStr;

use reflexa_links::sound_levels;
use reflexa_runtime::{Error, Setup, Solver, evaluate};

use crate::status::{ReflexaStatus, exclusive, guarded, place, text};

/// A diagram, and how a run differs from what the diagram says.
pub struct ReflexaSetup {
    pub(crate) setup: Setup,
    pub(crate) threads: usize,
    pub(crate) mapping: Option<PathBuf>,
}

/// `diagram` is a path, or a bundled diagram such as "lib:audience/hall". Unless `contents` is NULL, it is
/// the diagram's text, and the file need not exist. Nothing is read yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn reflexa_setup_new(
    diagram: *const c_char,
    contents: *const c_char,
    setup: *mut *mut ReflexaSetup,
) -> ReflexaStatus {
    guarded(|| {
        let result = unsafe { place(setup, "setup") }?.write(std::ptr::null_mut());
        let diagram = unsafe { text(diagram, "diagram") }?;
        let mut setup = Setup::new(diagram).sound_reader(sound_levels);
        if !contents.is_null() {
            setup = setup.text(diagram, unsafe { text(contents, "contents") }?);
        }
        *result = Box::into_raw(Box::new(ReflexaSetup { setup, threads: 1, mapping: None }));
        Ok(())
    })
}

/// Gives an option as the flag of `reflexa run` would: "members", "cast", "set", "param", "inputs", "input",
/// "seed", "cast-seed", "step", "solver", "duration", "threads" or "mapping". There is one thread at first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn reflexa_setup_option(
    setup: *mut ReflexaSetup,
    name: *const c_char,
    value: *const c_char,
) -> ReflexaStatus {
    guarded(|| {
        let own = unsafe { exclusive(setup, "setup") }?;
        let name = unsafe { text(name, "name") }?;
        let value = unsafe { text(value, "value") }?;
        match name {
            "threads" => own.threads = whole::<usize>(name, value)?.max(1),
            "mapping" => own.mapping = Some(value.into()),
            _ => own.setup = with_option(own.setup.clone(), name, value)?,
        }
        Ok(())
    })
}

/// The simulations that were made from it live on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn reflexa_setup_free(setup: *mut ReflexaSetup) {
    if !setup.is_null() {
        drop(unsafe { Box::from_raw(setup) });
    }
}

fn whole<T: FromStr>(name: &str, value: &str) -> Result<T, Error> {
    value.parse().map_err(|_| Error::new(format!("`{name}` takes a whole number from 0, not `{value}`")))
}

fn with_option(setup: Setup, name: &str, value: &str) -> Result<Setup, Error> {
    let pair = || {
        value.split_once('=').ok_or_else(|| Error::new(format!("`{name}` takes NAME=VALUE, not `{value}`")))
    };
    let seconds = || value.parse().or_else(|_| evaluate(value));
    Ok(match name {
        "members" => setup.members(whole(name, value)?),
        "cast" => setup.cast(value),
        "set" => setup.set(value),
        "param" => setup.param(pair()?.0.trim(), pair()?.1.trim()),
        "inputs" => setup.inputs(value),
        "input" => setup.input(pair()?.0.trim(), pair()?.1.trim()),
        "seed" => setup.seed(whole(name, value)?),
        "cast-seed" => setup.cast_seed(whole(name, value)?),
        "step" => setup.step(seconds()?),
        "duration" => setup.duration(seconds()?),
        "solver" => setup
            .solver(Solver::named(value).ok_or_else(|| Error::new(format!("there is no solver `{value}`")))?),
        _ => return Err(Error::new(format!("there is no option `{name}`"))),
    })
}
