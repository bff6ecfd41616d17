//! `reflexa fit`.

use std::path::Path;

use reflexa_drafting::document::fitted::Audience;
use reflexa_drafting::document::value::brief;
use reflexa_drafting::document::workspace::Workspace;
use reflexa_drafting::picture;
use reflexa_drafting::report::fit::verdicts;
use reflexa_runtime::{Setup, Simulation};
use reflexa_source::atomic_file::{
    check_folder, is_standard_output, is_stream, refuse_shared_files, write_file,
};
use reflexa_source::document::{Address, Document};
use reflexa_source::text::has_ending;
use reflexa_studies::fit::{Fit, Fitted, Group};

use crate::args::FitArgs;
use crate::console::{self, Failure};

pub fn fit(args: &FitArgs) -> Result<(), Failure> {
    refuse_shared_files(&args.read(), &args.written())?;
    if let Some(path) = args.output.as_ref().filter(|path| !is_stream(path)) {
        if !has_ending(path, "toml") {
            let name = path.display();
            return Err(
                format!("-o writes a cast, so {name} must end in .toml; --estimates writes a table").into()
            );
        }
        check_folder(path)?;
    }
    let extras = &args.study.extras;
    extras.plot.as_deref().map_or(Ok(()), picture::check_path)?;
    let conditions = args.study.conditions()?;
    let setup = conditions.setup.clone();
    let workspace = Workspace::of_setup(&setup);
    let parts = Vec::from_iter(workspace.addresses().map(|part| ("a part of the diagram", part.to_path())));
    refuse_shared_files(&parts, &args.written())?;
    let fit = Fit::new(conditions, args.request())?;
    for warning in &fit.warnings {
        console::warn(warning);
    }
    let tables = Vec::from_iter(args.estimates.iter().chain(&args.errors));
    let labels = extras.labels(&tables, |labels| Ok(labels.about(&Simulation::new(&fit.model)?)))?;
    let estimates =
        args.estimates.as_ref().map(|path| Fitted::table_of_estimates(path, &labels)).transpose()?;
    let errors = args.errors.as_ref().map(|path| Fitted::table_of_errors(path, &labels)).transpose()?;

    let Some(fitted) = super::watch(None, fit.model.total_steps(), true, |progress| fit.run(progress))?
    else {
        console::note("stopped before the first try had ended; nothing was written");
        return Err(Failure::Interrupted);
    };
    if args.written().iter().any(|(_, path)| is_standard_output(path)) || crate::host::current().is_some() {
        console::note(&report(&fitted));
    } else {
        console::print(&report(&fitted))?;
    }
    if let Some(path) = &args.output {
        let text = cast(args, &setup, &fit, &fitted, path)?;
        write_file(path, text.as_bytes()).map_err(|error| error.to_string())?;
    }
    estimates.map_or(Ok(()), |table| fitted.write_estimates(table))?;
    errors.map_or(Ok(()), |table| fitted.write_errors(table))?;
    if let Some(path) = &extras.plot {
        picture::fit::draw(fit.model.title(), &fitted, picture::USUAL_WIDTH).save(path)?;
    }
    for warning in fitted.warnings() {
        console::warn(&warning);
    }
    if fitted.is_whole { Ok(()) } else { Err(Failure::Interrupted) }
}

fn cast(args: &FitArgs, setup: &Setup, fit: &Fit, fitted: &Fitted, path: &Path) -> Result<String, String> {
    let given = &args.study.setup;
    let in_toml = given.cast.as_ref().filter(|cast| has_ending(cast, "toml"));
    let address = in_toml.map(|cast| Address::new(cast));
    let document = address.as_ref().map(Document::open).transpose().map_err(|error| error.sentence())?;
    let audience = Audience {
        setup,
        model: &fit.model,
        cast: document.map(|document| document.text).zip(address),
        is_written: given.members.is_none() && given.cast.as_ref() == in_toml && !fit.is_cast_from_data,
        sets: &given.sets,
        params: &given.params,
    };
    audience.fitted_cast(fitted, &Address::new(path))
}

fn report(fitted: &Fitted) -> String {
    let parts: Vec<String> = fitted.groups.iter().map(group_report).collect();
    parts.join("\n")
}

fn group_report(group: &Group) -> String {
    let width = group.estimates.iter().map(|estimate| estimate.param.len()).max().unwrap_or(0);
    let seeds = if group.repeats > 1 { format!(", over {} seeds", group.repeats) } else { String::new() };
    let mut text = format!("{}{seeds}\n", group.set());
    for estimate in &group.estimates {
        text += &format!("  {:width$} = {}", estimate.param, brief(estimate.value));
        if !estimate.low.is_nan() {
            text += &format!("  (95%: {} to {})", brief(estimate.low), brief(estimate.high));
        }
        text += "\n";
    }
    for sentence in verdicts(group) {
        text += &format!("  {sentence}\n");
    }
    text
}
