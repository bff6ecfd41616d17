//! The `reflexa` command.

mod args;
mod console;
mod links;
mod outputs;
mod progress;
mod run;
mod scaffold;
mod sweep;

use std::path::Path;
use std::process::ExitCode;

use args::{Cli, Command, SetupArgs};
use clap::{CommandFactory, Parser};
use console::Failure;
#[cfg(feature = "editor")]
use reflexa_editor::run as edit;
use reflexa_runtime::{Setup, Simulation, bundled_diagrams, reference};

fn main() -> ExitCode {
    let outcome =
        match Cli::parse().command.unwrap_or(Command::Edit { diagram: None, links: Default::default() }) {
            Command::Edit { diagram, links } => {
                edit(diagram.as_deref(), links.wanted(), links.settings(true, Default::default()))
                    .map_err(Failure::Message)
            }
            Command::Run(args) => run::run(&args),
            Command::Check { diagram, setup } => check(&diagram, &setup),
            Command::Blocks { markdown: true, .. } => console::print(&reference::markdown()),
            Command::Blocks { name: None, .. } => console::print(&reference::overview()),
            Command::Blocks { name: Some(name), .. } => {
                reference::describe(&name).map_err(Failure::from).and_then(|text| console::print(&text))
            }
            Command::Sweep(args) => sweep::sweep(&args),
            Command::New { file } => scaffold::new(&file),
            Command::Copy { diagram, folder } => scaffold::copy(&diagram, folder.as_deref()),
            Command::Render { diagram, output } => scaffold::render(&diagram, &output),
            Command::Schema => console::print(&reflexa_runtime::schema::schema()),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "reflexa", &mut script);
                console::print(&String::from_utf8_lossy(&script))
            }
            Command::Library => library(),
            Command::Mapping => console::print(reflexa_runtime::links::DEFAULT_MAPPING),
        };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

#[cfg(not(feature = "editor"))]
fn edit<L, S>(_: Option<&Path>, _: L, _: S) -> Result<(), String> {
    Err("this build has no editor; try: reflexa run lib:reflexive/audience".to_owned())
}

fn check(diagram: &Path, args: &SetupArgs) -> Result<(), Failure> {
    let model = args.setup(diagram).load()?;
    console::show_problems(model.warnings());
    Simulation::new(&model)?;
    let (blocks, members) =
        (console::counted(model.blocks().len(), "block"), console::counted(model.members().len(), "member"));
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
