//! The `reflexa` command, for its own executable and for the Python package. It may change in any release.

#![doc(hidden)]
#![allow(missing_docs)]

mod args;
mod console;
mod describe;
mod export;
#[cfg(feature = "film")]
mod film;
mod host;
mod links;
mod observers;
mod outputs;
mod progress;
mod run;
mod scaffold;
mod study;
mod system;

use std::ffi::OsString;
use std::path::Path;

use clap::{CommandFactory, Parser};
use reflexa_drafting::{reference, schema};
use reflexa_import::Import;
use reflexa_runtime::{Setup, Simulation, bundled_diagrams};
use reflexa_source::text::counted;

use crate::args::{Cli, Command, LinkArgs, SetupArgs};
use crate::console::Failure;
pub use crate::host::{Host, Remark};

/// Takes the arguments that follow the command's name. Gives the exit status.
pub fn main(arguments: Vec<OsString>) -> u8 {
    match parse(arguments) {
        Ok(command) => carry_out(command).map_or_else(Failure::report, |()| 0),
        Err(usage) => {
            _ = usage.print();
            usage.exit_code() as u8
        }
    }
}

fn parse(arguments: Vec<OsString>) -> Result<Command, clap::Error> {
    let command = Cli::try_parse_from(["reflexa".into()].iter().chain(&arguments))?.command;
    args::ARGUMENTS.set(arguments);
    Ok(command.unwrap_or(Command::Edit { diagram: None, links: LinkArgs::default() }))
}

fn carry_out(command: Command) -> Result<(), Failure> {
    match command {
        Command::Edit { diagram, links } => open_window(diagram.as_deref(), &links, false),
        Command::Rehearse { diagram, links } => open_window(diagram.as_deref(), &links, true),
        Command::Run(args) => run::run(&args),
        Command::Film(args) => run::run(&args.into_run()),
        Command::Check { diagram, setup } => check(&diagram, &setup),
        Command::Describe { diagram } => describe::describe(&diagram),
        Command::Blocks { markdown: true, .. } => console::print(&reference::markdown()),
        Command::Blocks { name: None, .. } => console::print(&reference::overview()),
        Command::Blocks { name: Some(name), .. } => console::print(&reference::describe(&name)?),
        Command::Sweep(args) => study::sweep(&args),
        Command::Fit(args) => study::fit(&args),
        Command::Sensitivity(args) => study::sensitivity(&args),
        Command::Export { diagram, output, setup } => export::export(&diagram, &output, &setup),
        Command::Import { model, output, workspace, param } => {
            scaffold::import(&Import { model, workspaces: workspace, params: param }, output.as_deref())
        }
        Command::New { file } => scaffold::new(&file),
        Command::Copy { diagram, folder } => scaffold::copy(&diagram, folder.as_deref()),
        Command::Render { diagram, output } => scaffold::render(&diagram, &output),
        Command::Schema => console::print(&schema::schema()),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "reflexa", &mut script);
            console::print(&String::from_utf8_lossy(&script))
        }
        Command::Library => library(),
        Command::Microphones => microphones(),
        Command::Mapping => console::print(reflexa_links::DEFAULT_MAPPING),
    }
}

#[cfg(feature = "editor")]
fn open_window(diagram: Option<&Path>, links: &LinkArgs, rehearses: bool) -> Result<(), Failure> {
    links.check()?;
    let mut read = links.read();
    read.extend(diagram.map(|path| ("the diagram", path.to_owned())));
    reflexa_source::atomic_file::refuse_shared_files(&read, &links.written())?;
    let settings = links.settings(true, Default::default());
    Ok(reflexa_editor::run(diagram, links.wanted(), settings, rehearses)?)
}

#[cfg(not(feature = "editor"))]
fn open_window(_: Option<&Path>, _: &LinkArgs, _: bool) -> Result<(), Failure> {
    Err("this build has no editor; try: reflexa run lib:reflexive/audience".to_owned().into())
}

fn check(diagram: &Path, args: &SetupArgs) -> Result<(), Failure> {
    let model = args.setup(diagram).load()?;
    console::show_problems(model.warnings());
    let mut simulation = Simulation::new(&model)?;
    console::show_problems(&simulation.warnings());
    // A step shows whether the blocks can work with each member's params. A crowd's could take long.
    if !model.members_interact() {
        simulation.step()?;
    }
    let blocks = counted(model.blocks().len(), "block");
    let members = counted(model.members().len(), "member");
    console::print(&format!("{} is ready to run: {blocks}, {members}\n", diagram.display()))
}

fn library() -> Result<(), Failure> {
    let width = bundled_diagrams().map(|address| address.len()).max().unwrap_or(0);
    let mut text = String::new();
    for address in bundled_diagrams() {
        text += &format!("{address:width$}  {}\n", Setup::new(&address).load()?.title());
    }
    console::print(&text)
}

fn microphones() -> Result<(), Failure> {
    let all =
        reflexa_links::microphones().map_err(|cause| format!("cannot list the microphones: {cause}"))?;
    if all.is_empty() {
        console::note("no microphone is plugged in");
    }
    let mut text = String::new();
    for microphone in all {
        let mark = if microphone.is_default { ", the default" } else { "" };
        text += &format!("{} ({}{mark})\n", microphone.name, microphone.id);
    }
    console::print(&text)
}
