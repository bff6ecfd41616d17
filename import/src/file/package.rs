//! A model in parts: a `.slx`, which is a zip archive, or a newer `.mdl`, which is the same as text.

use std::collections::HashMap;
use std::io::{Cursor, Read};

use base64::prelude::{BASE64_STANDARD, Engine};
use reflexa_source::text::encoding::decode;
use zip::ZipArchive;

use super::node::{Node, TreeBuilder, check_nesting};
use super::{ModelFile, xml};
use crate::limits;

const MAIN: &str = "simulink/blockdiagram.xml";
const WORKSPACES: [&str; 2] = ["simulink/modelworkspace.mxarray", "simulink/modelworkspace.mat"];

#[derive(Default)]
pub struct Package {
    /// By their names in small letters. Each is taken out as it is read, so none can include itself.
    parts: HashMap<String, Vec<u8>>,
    tree: TreeBuilder,
}

fn part_name(name: &str) -> String {
    name.replace('\\', "/").trim_start_matches('/').to_lowercase()
}

fn is_wanted(name: &str) -> bool {
    name.starts_with("simulink/") && name.ends_with(".xml") || WORKSPACES.contains(&name)
}

impl Package {
    pub fn unzip(bytes: &[u8]) -> Result<Self, String> {
        let damaged = |cause: &dyn std::fmt::Display| format!("the archive is damaged: {cause}");
        let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(&error))?;
        let mut package = Self::default();
        let mut room = limits::BYTES;
        for index in 0..archive.len() {
            let entry = archive.by_index(index).map_err(|error| damaged(&error))?;
            let name = part_name(&String::from_utf8_lossy(entry.name_raw()));
            if !is_wanted(&name) {
                continue;
            }
            // The stated size makes the refusal quick, but only the count can be trusted.
            if entry.size() > room {
                return Err(limits::too_large());
            }
            let mut part = Vec::new();
            entry.take(room + 1).read_to_end(&mut part).map_err(|error| damaged(&error))?;
            room = room.checked_sub(part.len() as u64).ok_or_else(limits::too_large)?;
            package.parts.insert(name, part);
        }
        Ok(package)
    }

    /// `None` if the text is no package.
    pub fn of_text(text: &str) -> Option<Result<Self, String>> {
        let (_, contents) = text.split_once("\n__MWOPC_PACKAGE_BEGIN__")?;
        Some(Self::of_text_parts(contents))
    }

    fn of_text_parts(contents: &str) -> Result<Self, String> {
        let (contents, _) = contents.split_once("\n__MWOPC_PACKAGE_END__").ok_or("it is cut short")?;
        let mut package = Self::default();
        for part in contents.split("\n__MWOPC_PART_BEGIN__ ").skip(1) {
            let (heading, body) = part.split_once('\n').unwrap_or((part, ""));
            let encoded = heading.trim().strip_suffix(" BASE64");
            let name = part_name(encoded.unwrap_or(heading.trim()));
            if !is_wanted(&name) {
                continue;
            }
            let bytes = if encoded.is_some() {
                let letters: String = body.split_whitespace().collect();
                BASE64_STANDARD.decode(letters).map_err(|cause| format!("{name} is damaged: {cause}"))?
            } else {
                body.as_bytes().to_vec()
            };
            package.parts.insert(name, bytes);
        }
        Ok(package)
    }

    pub fn assemble(mut self) -> Result<ModelFile, String> {
        let main = self.take(MAIN)?.ok_or(format!("it has no {MAIN}, so it is not a Simulink model"))?;
        let mut root = Node { children: main.children, ..Node::default() };
        for name in ["simulink/bddefaults.xml", "simulink/stateflow.xml", "simulink/stateflow/machine.xml"] {
            root.children.extend(self.take(name)?);
        }
        if let Some(sets) = self.take("simulink/configsetinfo.xml")?
            && let Some(active) = sets.all("ConfigSet").find(|set| set.text("Active") == "true")
        {
            root.children.extend(self.take(&part_name(active.text("PartName")))?);
        }
        self.include(&mut root, 0)?;
        let workspace = WORKSPACES.iter().find_map(|name| self.parts.remove(*name));
        Ok(ModelFile { root, workspace })
    }

    /// The outermost element of a part.
    fn take(&mut self, name: &str) -> Result<Option<Node>, String> {
        let Some(bytes) = self.parts.remove(name) else { return Ok(None) };
        let (text, _) = decode(name, &bytes).map_err(|error| error.sentence())?;
        let document = xml::read(&text, &mut self.tree).map_err(|cause| format!("in {name}, {cause}"))?;
        Ok(document.children.into_iter().next())
    }

    /// Puts the systems and charts that have parts of their own in their places.
    fn include(&mut self, node: &mut Node, depth: usize) -> Result<(), String> {
        check_nesting(depth)?;
        let folder = match node.tag.as_str() {
            "System" => Some("systems"),
            "chart" => Some("stateflow"),
            _ => None,
        };
        if let Some((folder, part)) = folder.zip(node.get("Ref")) {
            let name = part_name(&format!("simulink/{folder}/{part}.xml"));
            *node = self.take(&name)?.ok_or(format!("its part {name} is missing, or is used twice"))?;
        }
        node.children.iter_mut().try_for_each(|child| self.include(child, depth + 1))
    }
}
