//! The classic `.mdl`: sections in braces, with an entry on each line.

use std::iter::Peekable;

use encoding_rs::Encoding;

use super::ModelFile;
use super::node::{Node, TreeBuilder};

/// The file names its encoding, but keeps that name if an editor saves it again as Unicode.
pub fn decode(bytes: &[u8]) -> Result<String, String> {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(1 << 16)]);
    let declared = start.lines().find_map(|line| line.trim().strip_prefix("SavedCharacterEncoding"));
    match declared.and_then(|label| Encoding::for_label(label.trim().trim_matches('"').as_bytes())) {
        Some(encoding) if str::from_utf8(bytes).is_err() => Ok(encoding.decode(bytes).0.into_owned()),
        _ => match reflexa_source::text::encoding::decode("it", bytes) {
            Ok((text, _)) => Ok(text),
            Err(_) => Err("it is neither an archive nor text, so it is not a Simulink model".to_owned()),
        },
    }
}

pub fn read(text: &str) -> Result<ModelFile, String> {
    let mut lines = text.lines().map(str::trim).zip(1..).peekable();
    let mut tree = TreeBuilder::default();
    while let Some((line, number)) = lines.next() {
        read_line(line, &mut lines, &mut tree).map_err(|cause| format!("line {number}: {cause}"))?;
    }
    let root = tree.finish()?;
    Ok(ModelFile { workspace: workspace(&root), root })
}

fn read_line<'a>(
    line: &str,
    rest: &mut Peekable<impl Iterator<Item = (&'a str, usize)>>,
    tree: &mut TreeBuilder,
) -> Result<(), String> {
    if line.is_empty() || line.starts_with('#') {
        return Ok(());
    }
    if line == "}" {
        let node = tree.close()?;
        tree.current().children.push(node);
        return Ok(());
    }
    let (key, value) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let key = key.trim_start_matches('$');
    let value = value.trim_start();
    if value == "{" {
        return tree.open(key);
    }
    if !value.starts_with('"') {
        return tree.add(key, value.to_owned());
    }
    // A long text goes on in the next lines.
    let mut escaped = unquoted(value)?.to_owned();
    while let Some((more, _)) = rest.next_if(|(line, _)| line.starts_with('"')) {
        escaped += unquoted(more)?;
    }
    tree.add(key, unescaped(&escaped))
}

fn unquoted(text: &str) -> Result<&str, String> {
    text[1..].strip_suffix('"').ok_or_else(|| "a text has no closing quote".to_owned())
}

fn unescaped(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut letters = text.chars();
    while let Some(letter) = letters.next() {
        if letter != '\\' {
            plain.push(letter);
            continue;
        }
        match letters.next() {
            Some('n') => plain.push('\n'),
            Some('t') => plain.push('\t'),
            other => plain.extend(other),
        }
    }
    plain
}

/// The bytes are stored as uuencode has them: six bits to a letter, counted from the space.
fn workspace(root: &Node) -> Option<Vec<u8>> {
    let tag = root.child("Model")?.get("WSMdlFileData")?;
    let record = root.child("MatData")?.all("DataRecord").find(|record| record.text("Tag") == tag)?;
    let mut bytes = Vec::new();
    for letters in record.text("Data").as_bytes().chunks(4) {
        let sixes = letters.iter().chain(b"   ").take(4).map(|letter| letter.wrapping_sub(b' ') & 63);
        let bits = sixes.fold(0, |bits, six| bits << 6 | u32::from(six));
        bytes.extend(&bits.to_be_bytes()[1..letters.len()]);
    }
    Some(bytes)
}
