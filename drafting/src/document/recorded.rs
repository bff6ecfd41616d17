//! Opens the diagram of a recording, with the flags and the cast of its run written into it.

use reflexa_runtime::{Model, Setup};
use reflexa_source::document::Address;
use reflexa_source::document::diagram::{USUAL_DURATION, USUAL_STEP};
use reflexa_source::text::has_ending;
use toml_edit::InlineTable;

use super::casting::Casting;
use super::members::{MemberEdit, clear_members};
use super::toml::{Toml, detached};
use super::value;
use super::workspace::Workspace;

impl Workspace {
    /// Also says whether the run has flags that no diagram can say, such as `--param`. Those still count.
    pub fn of_recording(recorded: &Setup) -> Result<(Self, bool), String> {
        let model = recorded.load().map_err(|error| error.sentence())?;
        let mut setup = recorded.clone();
        let (cast, count, has_other_flags) = setup.take_overrides();
        let (top, texts) = recorded.texts();
        let top = top.identity();
        let mut toml = Toml::parse(texts.get(&top).map_or("", String::as_str))?;
        if let Some(path) = cast {
            let from = Address::File(path.clone()).identity();
            match texts.get(&from).filter(|_| has_ending(&path, "toml")) {
                Some(text) => MemberEdit::LoadToml(text.clone(), from).apply(&mut toml, &top)?,
                None => MemberEdit::LoadRows(Casting::of_all(&model)).apply(&mut toml, &top)?,
            }
        }
        if let Some(count) = count {
            write_crowd(&mut toml, count, &model);
        }
        write_run(&mut toml, &model);
        Ok((Self::of_setup(&setup.text(top.to_path(), toml.text())), has_other_flags))
    }
}

/// The group that `--members` makes.
fn write_crowd(toml: &mut Toml, count: usize, model: &Model) {
    clear_members(toml, &model.members().chain(["m"]).collect());
    toml.set(&["members", "m"], InlineTable::from_iter([("count", count as i64)]));
    for key in toml.keys(&["crowd"]) {
        let path =
            if key == "set" { vec!["members", "m", "set"] } else { vec!["members", "m", "params", &key] };
        if let Some(item) = toml.get(&["crowd", &key]).map(detached) {
            toml.insert(&path, item);
        }
    }
}

/// Only what differs from the diagram's own.
fn write_run(toml: &mut Toml, model: &Model) {
    let said = |toml: &Toml, key: &str| {
        let given = toml.get(&[key])?;
        value::as_number(given).or_else(|| reflexa_runtime::evaluate(given.as_str()?).ok())
    };
    for (key, number, usual) in
        [("step", model.step_size(), USUAL_STEP), ("duration", model.duration(), USUAL_DURATION)]
    {
        if said(toml, key).unwrap_or(usual) != number {
            toml.set(&[key], value::number(number));
        }
    }
    let seed = toml.get(&["seed"]).and_then(|seed| seed.as_integer()).unwrap_or(0);
    if let Some(seed) = i64::try_from(model.seed()).ok().filter(|own| *own != seed) {
        toml.set(&["seed"], seed);
    }
    let usual = reflexa_runtime::Solver::default().name();
    if toml.get(&["solver"]).and_then(|solver| solver.as_str()).unwrap_or(usual) != model.solver().name() {
        toml.set(&["solver"], model.solver().name());
    }
}
