//! The params that a mask gives to the inside of a subsystem.

use crate::file::{Node, TEXT};

#[derive(Default)]
pub struct Mask<'f> {
    pub params: Vec<MaskParam<'f>>,
    /// MATLAB code that makes more variables from them.
    pub initialisation: &'f str,
}

pub struct MaskParam<'f> {
    pub name: &'f str,
    pub prompt: &'f str,
    /// An expression in the variables around the subsystem.
    pub value: String,
}

impl<'f> MaskParam<'f> {
    /// A box to tick stands for 1 or 0, and a choice for its number.
    fn new(name: &'f str, prompt: &'f str, value: &str, choices: &[&str]) -> Self {
        let value = match choices.iter().position(|choice| *choice == value) {
            Some(index) => (index + 1).to_string(),
            None if value == "on" => "1".to_owned(),
            None if value == "off" => "0".to_owned(),
            None => value.to_owned(),
        };
        Self { name, prompt, value }
    }
}

/// An entry in some versions is an element in others.
fn text<'f>(node: &'f Node, key: &str) -> &'f str {
    node.get(key).or_else(|| node.child(key)?.get(TEXT)).unwrap_or_default()
}

impl<'f> Mask<'f> {
    pub(super) fn read(block: &'f Node) -> Self {
        let Some(mask) = block.child("Mask").or(block.child("Simulink.Mask")) else {
            return Self::read_lists(block);
        };
        let is_param = |node: &&Node| node.tag == "MaskParameter" || node.tag == "Simulink.MaskParameter";
        // A classic file names the class once, on the array of objects.
        let params =
            mask.walk().filter(is_param).flat_map(|node| [node].into_iter().chain(node.all("Object")));
        let params = params
            .filter(|param| !param.text("Name").is_empty() && param.text("Evaluate") != "off")
            .map(|param| {
                let mut choices = Vec::new();
                for node in param.walk() {
                    let is_choice = node.tag == "Option" || node.tag == "Cell";
                    let entries =
                        node.entries.iter().filter(|(key, _)| key == "Cell" || is_choice && key == TEXT);
                    choices.extend(entries.map(|(_, choice)| choice.as_str()));
                }
                MaskParam::new(param.text("Name"), text(param, "Prompt"), text(param, "Value"), &choices)
            });
        Self { params: params.collect(), initialisation: text(mask, "Initialization") }
    }

    /// Before R2012b, a mask is lists, and `gain=@1;` gives the first place in them a name.
    fn read_lists(block: &'f Node) -> Self {
        let values: Vec<&str> = block.text("MaskValueString").split('|').collect();
        let prompts: Vec<&str> = block.text("MaskPromptString").split('|').collect();
        let styles: Vec<&str> = reflexa_source::text::split_list(block.text("MaskStyleString")).collect();
        let params = block.text("MaskVariables").split(';').filter_map(|variable| {
            let (name, place) = variable.split_once("=@")?;
            let index = place.trim().parse::<usize>().ok()?.checked_sub(1)?;
            let choices = styles.get(index).and_then(|style| style.strip_prefix("popup(")?.strip_suffix(')'));
            let choices: Vec<&str> = choices.into_iter().flat_map(|choices| choices.split('|')).collect();
            Some(MaskParam::new(name.trim(), prompts.get(index).unwrap_or(&""), values.get(index)?, &choices))
        });
        Self { params: params.collect(), initialisation: block.text("MaskInitialization") }
    }
}
