//! The XML parts of a package. Attributes and `<P Name="key">value</P>` alike become entries.

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::node::{Node, TreeBuilder};

/// The entry that has an element's own text.
pub const TEXT: &str = "#text";

pub fn read(text: &str, tree: &mut TreeBuilder) -> Result<Node, String> {
    // A reader of events does not recurse, so no nesting can exhaust the stack.
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    read_events(&mut reader, tree).map_err(|cause| {
        let before = &text.as_bytes()[..text.len().min(reader.buffer_position() as usize)];
        format!("line {}: {cause}", 1 + before.iter().filter(|&&byte| byte == b'\n').count())
    })?;
    tree.finish()
}

fn read_events(reader: &mut Reader<&[u8]>, tree: &mut TreeBuilder) -> Result<(), String> {
    let mut text = String::new();
    loop {
        match reader.read_event().map_err(|error| error.to_string())? {
            Event::Start(start) => {
                text.clear();
                open(&start, tree)?;
            }
            Event::Text(part) => text += &part.xml10_content(),
            Event::CData(part) => text += &part.xml10_content(),
            Event::GeneralRef(name) => {
                text += &unescape(&format!("&{};", &*name)).map_err(|error| error.to_string())?;
            }
            Event::End(_) => close(std::mem::take(&mut text), tree)?,
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

fn open(start: &BytesStart, tree: &mut TreeBuilder) -> Result<(), String> {
    tree.open(start.name().as_ref())?;
    for attribute in start.attributes().with_checks(false) {
        let attribute = attribute.map_err(|error| error.to_string())?;
        let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(|error| error.to_string())?;
        tree.add(attribute.key.as_ref(), value.into_owned())?;
    }
    Ok(())
}

fn close(text: String, tree: &mut TreeBuilder) -> Result<(), String> {
    let mut node = tree.close()?;
    let parent = tree.current();
    match node.tag.as_str() {
        "P" => parent.entries.push((node.text("Name").to_owned(), text)),
        // The settings of a block from a library.
        "InstanceData" => parent.entries.append(&mut node.entries),
        _ => {
            if !text.trim().is_empty() {
                node.entries.push((TEXT.to_owned(), text));
            }
            parent.children.push(node);
        }
    }
    Ok(())
}
