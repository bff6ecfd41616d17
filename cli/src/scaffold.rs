//! The commands that make files: `new`, `copy`, `import` and `render`.

use std::path::Path;

use reflexa_drafting::document::workspace::Workspace;
use reflexa_drafting::picture;
use reflexa_import::Import;
use reflexa_runtime::Setup;
use reflexa_source::atomic_file::{refuse_shared_files, write_file};
use reflexa_source::document::Address;
use reflexa_source::text::counted;

use crate::console::{self, Failure};

pub fn new(path: &Path) -> Result<(), Failure> {
    let path = if path.extension().is_none() { path.with_extension("toml") } else { path.to_owned() };
    if path.extension().is_some_and(|ending| !ending.eq_ignore_ascii_case("toml")) {
        return Err(format!("cannot write {}: a diagram's name must end in .toml", path.display()).into());
    }
    if path.exists() {
        return Err(format!("{} is there already; give another name", path.display()).into());
    }
    write_file(&path, include_bytes!("starter.toml"))?;
    console::print(&format!("wrote {0}; try `reflexa edit {0}` or `reflexa run {0}`\n", path.display()))
}

/// A diagram with a problem is refused with the compiler's words.
fn open(diagram: &Path) -> Result<Workspace, Failure> {
    Setup::new(diagram).sound_reader(reflexa_links::sound_levels).load()?;
    Ok(Workspace::open(&Address::new(diagram))?)
}

pub fn copy(diagram: &Path, folder: Option<&Path>) -> Result<(), Failure> {
    let workspace = open(diagram)?;
    if !matches!(workspace.top, Address::Bundled(_)) {
        let advice = "`reflexa library` lists what can be copied";
        return Err(format!("{} is a file already; {advice}", diagram.display()).into());
    }
    let namesake = Path::new(diagram.file_stem().unwrap_or_default());
    let paths = workspace.copy_out(folder.unwrap_or(namesake))?;
    let others = counted(paths.len() - 1, "file");
    console::print(&format!("wrote {}, and {others} that it uses\n", paths[0].display()))
}

pub fn import(import: &Import, folder: Option<&Path>) -> Result<(), Failure> {
    let namesake = Path::new(import.model.file_stem().unwrap_or_default());
    let (top, account) = import.write(folder.unwrap_or(namesake))?;
    console::print(&format!("wrote {}\n{account}", top.display()))
}

pub fn render(diagram: &Path, output: &Path) -> Result<(), Failure> {
    refuse_shared_files(&[("the diagram", diagram.to_owned())], &[("-o", output.to_owned())])?;
    Ok(picture::diagram::draw(&open(diagram)?).save(output)?)
}
