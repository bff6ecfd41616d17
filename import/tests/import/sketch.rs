//! Writes a model in each of Simulink's formats, from a sketch with a line for each block:
//!
//! ```text
//! total: Sum; Inputs=+- <- target, plant.2, enable=gate
//! ```
//!
//! What is indented under a block is its inside. `@Ramp` is a block from the library.

use std::io::{Cursor, Write};

use reflexa_source::text::xml::escape;

#[derive(Debug, Clone, Default)]
pub struct Section {
    pub tag: String,
    pub entries: Vec<(String, String)>,
    pub children: Vec<Section>,
}

pub fn section(tag: &str, entries: &str, children: Vec<Section>) -> Section {
    let entries = entries.split(";; ").filter_map(|entry| entry.split_once('='));
    let entries = entries.map(|(key, value)| (key.to_owned(), value.to_owned())).collect();
    Section { tag: tag.to_owned(), entries, children }
}

impl Section {
    fn get(&self, key: &str) -> &str {
        self.entries.iter().find(|(own, _)| own == key).map_or("", |(_, value)| value)
    }

    pub fn with(mut self, key: &str, value: &str) -> Self {
        self.entries.push((key.to_owned(), value.to_owned()));
        self
    }

    pub fn classic(&self) -> String {
        let mut text = format!("{} {{\n", self.tag);
        for (key, value) in &self.entries {
            let value = value.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
            text += &format!("  {key}\t\"{value}\"\n");
        }
        text + &self.children.iter().map(Self::classic).collect::<String>() + "}\n"
    }

    /// Each system goes to a part of its own, as from R2020a on.
    fn xml(&self, parts: &mut Vec<(String, String)>) -> String {
        let is_attribute = |key: &str| self.tag == "Block" && ["BlockType", "Name"].contains(&key);
        let mut start = self.tag.clone();
        let mut inside = String::new();
        for (key, value) in &self.entries {
            match key.strip_suffix("Block").filter(|side| ["Src", "Dst"].contains(side)) {
                Some(side) => {
                    let port = self.get(&format!("{side}Port"));
                    let kind = if port.parse::<u8>().is_err() {
                        ""
                    } else if side == "Src" {
                        "out:"
                    } else {
                        "in:"
                    };
                    inside += &format!("<P Name=\"{side}\">{}#{kind}{port}</P>", escape(value));
                }
                None if is_attribute(key) => start += &format!(" {key}=\"{}\"", escape(value)),
                None if key == "SrcPort" || key == "DstPort" => {}
                None => inside += &format!("<P Name=\"{key}\">{}</P>\n", escape(value)),
            }
        }
        if self.tag == "Block" {
            start += &format!(" SID=\"{}\"", escape(self.get("Name")));
        }
        if self.tag.contains('.') {
            start = format!("Object ClassName=\"{}\"", self.tag);
        }
        inside.extend(self.children.iter().map(|child| child.xml(parts)));
        let text = format!("<{start}>\n{inside}</{}>\n", start.split(' ').next().unwrap());
        if self.tag != "System" {
            return text;
        }
        parts.push((format!("simulink/systems/system_{}.xml", parts.len()), text));
        format!("<System Ref=\"system_{}\"/>", parts.len() - 1)
    }
}

fn system(lines: &[&str]) -> Section {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let mut system = section("System", "", Vec::new());
    for (index, line) in lines.iter().enumerate().filter(|(_, line)| indent(line) == indent(lines[0])) {
        let (definition, wires) = line.trim().split_once(" <- ").unwrap_or((line.trim(), ""));
        let (name, definition) = definition.split_once(": ").unwrap();
        let (kind, settings) = definition.split_once("; ").unwrap_or((definition, ""));
        let mut block = section("Block", &settings.replace("; ", ";; ").replace("\\n", "\n"), Vec::new());
        block = match kind.strip_prefix('@') {
            Some(kind) => {
                block.with("BlockType", "Reference").with("SourceBlock", &format!("simulink/Some/{kind}"))
            }
            None => block.with("BlockType", kind),
        };
        let left = 60 * index;
        block = block.with("Name", name).with("Position", &format!("[{left}, 0, {}, 30]", left + 30));
        let inside = lines[index + 1..].iter().take_while(|inner| indent(inner) > indent(line)).count();
        if inside > 0 {
            block.children.push(self::system(&lines[index + 1..][..inside]));
        }
        system.children.push(block);
        for (place, wire) in wires.split(", ").enumerate().filter(|(_, wire)| !["", "-"].contains(wire)) {
            let number = (place + 1).to_string();
            let (port, wire) = wire.split_once('=').unwrap_or((&number, wire));
            let (wire, signal) = wire.split_once(" as ").unwrap_or((wire, ""));
            let (source, output) = wire.split_once('.').unwrap_or((wire, "1"));
            let branch = section("Branch", "", Vec::new()).with("DstBlock", name).with("DstPort", port);
            let line = section("Line", "", vec![branch]).with("Name", signal);
            system.children.push(line.with("SrcBlock", source).with("SrcPort", output));
        }
    }
    system
}

#[derive(Debug, Clone)]
pub struct Sketch {
    pub model: Section,
    pub others: Vec<Section>,
}

impl Sketch {
    /// `solver` is as in `Solver=ode4; FixedStep=0.1`.
    pub fn new(solver: &str, blocks: &str) -> Self {
        let lines: Vec<&str> = blocks.lines().filter(|line| !line.trim().is_empty()).collect();
        let solver = section("Simulink.SolverCC", &solver.replace("; ", ";; "), Vec::new());
        let settings = section("Simulink.ConfigSet", "", vec![solver]);
        Self { model: section("Model", "", vec![settings, system(&lines)]), others: Vec::new() }
    }

    /// With steps of 1 s, from 0 to 7.
    pub fn discrete(blocks: &str) -> Self {
        Self::new("Solver=FixedStepDiscrete; FixedStep=1; StopTime=8", blocks)
    }

    pub fn top(&mut self) -> &mut Section {
        &mut self.model.children[1]
    }

    pub fn mdl(&self) -> String {
        [&self.model].into_iter().chain(&self.others).map(Section::classic).collect()
    }

    pub fn parts(&self) -> Vec<(String, String)> {
        let mut parts = Vec::new();
        let root =
            section("ModelInformation", "", [&self.model].into_iter().chain(&self.others).cloned().collect());
        let main = root.xml(&mut parts);
        parts.push(("simulink/blockdiagram.xml".to_owned(), main));
        parts
    }

    pub fn slx(&self) -> Vec<u8> {
        zipped(self.parts())
    }

    pub fn text_package(&self) -> String {
        let parts: String = self
            .parts()
            .iter()
            .map(|(name, text)| format!("__MWOPC_PART_BEGIN__ /{name}\n{text}\n"))
            .collect();
        format!(
            "# MathWorks OPC Text Package\nModel {{\n}}\n__MWOPC_PACKAGE_BEGIN__ R2024b\n\
             {parts}__MWOPC_PACKAGE_END__\n"
        )
    }
}

pub fn zipped(parts: impl IntoIterator<Item = (String, impl AsRef<[u8]>)>) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in parts {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes.as_ref()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
