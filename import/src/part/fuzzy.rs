//! The Fuzzy Logic Controller, whose rules are in a file beside the model.

use std::path::PathBuf;

use reflexa_runtime::blocks::fuzzy::{Options, Spikes, port_name, read};
use reflexa_source::text::encoding::decode;
use reflexa_source::text::{has_ending, read_limited};

use super::{Outcome, Part};
use crate::draft::Draft;
use crate::names::identifier;
use crate::signal::Shape;
use crate::term::Term;

/// The setting is a file's name in quotes, a call of `readfis`, or a variable, which most name as they do the
/// file. Only the model's own folder is looked in.
fn find_rules(part: &mut Part) -> Outcome<PathBuf> {
    let setting = part.text("fis|FIS", "");
    let quoted = setting.split(['\'', '"']).nth(1);
    let name = quoted.unwrap_or(setting).rsplit(['/', '\\']).next().unwrap_or_default();
    let name = if has_ending(name.as_ref(), "fis") { name.to_owned() } else { format!("{name}.fis") };
    let entries = std::fs::read_dir(part.site.folder).into_iter().flatten().flatten();
    let mut files =
        entries.filter(|entry| entry.file_name().eq_ignore_ascii_case(&name) && entry.path().is_file());
    let file = files.next().ok_or(format!("its rules are not in a file {name} beside the model"))?;
    if quoted.is_none() {
        part.remark(&format!("the variable `{setting}` is taken to have the rules of {name}"));
    }
    Ok(file.path())
}

pub fn controller(part: &mut Part) -> Outcome {
    let path = find_rules(part)?;
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let text = read_limited(&path).and_then(|bytes| decode(&format!("{stem}.fis"), &bytes));
    let (text, _) = text.map_err(|error| error.sentence())?;
    let options = Options { block: "", dialect: None, resolution: None, spikes: Spikes::Kept };
    let rules = read(&text, options).map_err(|mistakes| format!("in {stem}.fis, {}", mistakes[0].cause))?;

    let file = format!("{}_{}.fis", part.site.stem, identifier(&stem));
    let signal = part.signal(0);
    let inputs: Vec<Term> = (0..rules.inputs().len()).map(|index| signal.element(index)).collect();
    let mut block = Draft::new("fuzzy").word("file", &file).set("in", &inputs);
    if part.text("OutputSampleNumber", "101") != "101" {
        block = block.word("resolution", part.count("OutputSampleNumber", "101")? as i64);
    }
    part.files.push((file, text));
    if rules.outputs().len() == 1 {
        return part.give_as(block, Shape::default());
    }
    let block = part.add("rules", block);
    let outputs = rules
        .outputs()
        .iter()
        .map(|output| Term::named(&format!("{block}.{}", port_name(&output.name)), None));
    let outputs: Vec<Term> = outputs.collect();
    part.give_as(Draft::formula(&outputs), Shape { width: outputs.len(), ..Shape::default() })
}
