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
    /// An expression in the variables around the subsystem. `None` if the mask takes it as text.
    pub value: Option<String>,
}

impl MaskParam<'_> {
    /// A box to tick stands for 1 or 0, and a choice for its number. What can be typed stands for itself.
    fn evaluated(style: &str, value: &str, choices: &[&str]) -> String {
        match choices.iter().position(|choice| *choice == value) {
            _ if ["edit", "combobox"].contains(&style) => value.to_owned(),
            Some(index) => (index + 1).to_string(),
            None if value == "on" => "1".to_owned(),
            None if value == "off" => "0".to_owned(),
            None => value.to_owned(),
        }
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
        let params = params.filter(|param| !param.text("Name").is_empty()).map(|param| {
            let mut choices = Vec::new();
            for node in param.walk() {
                let is_choice = node.tag == "Option" || node.tag == "Cell";
                let entries =
                    node.entries.iter().filter(|(key, _)| key == "Cell" || is_choice && key == TEXT);
                choices.extend(entries.map(|(_, choice)| choice.as_str()));
            }
            let value = (param.text("Evaluate") != "off")
                .then(|| MaskParam::evaluated(param.text("Type"), text(param, "Value"), &choices));
            MaskParam { name: param.text("Name"), prompt: text(param, "Prompt"), value }
        });
        Self { params: params.collect(), initialisation: text(mask, "Initialization") }
    }

    /// Before R2012b, a mask is lists, and `gain=@1;` gives the first place in them a name. With `&` for
    /// `@`, it is text.
    fn read_lists(block: &'f Node) -> Self {
        let values: Vec<&str> = block.text("MaskValueString").split('|').collect();
        let prompts: Vec<&str> = block.text("MaskPromptString").split('|').collect();
        let styles: Vec<&str> = reflexa_source::text::split_list(block.text("MaskStyleString")).collect();
        let params = block.text("MaskVariables").split(';').filter_map(|variable| {
            let (name, place) = variable.split_once('=')?;
            let index =
                place.trim().strip_prefix(['@', '&'])?.trim().parse::<usize>().ok()?.checked_sub(1)?;
            let style = styles.get(index).map_or("", |style| style.trim());
            let choices = style.strip_prefix("popup(").and_then(|choices| choices.strip_suffix(')'));
            let choices: Vec<&str> = choices.into_iter().flat_map(|choices| choices.split('|')).collect();
            let written = values.get(index)?;
            let value = place.contains('@').then(|| MaskParam::evaluated(style, written, &choices));
            Some(MaskParam { name: name.trim(), prompt: prompts.get(index).unwrap_or(&""), value })
        });
        Self { params: params.collect(), initialisation: block.text("MaskInitialization") }
    }
}
