//! Words and titled areas on a system's canvas.

use quick_xml::escape::unescape;

use super::block::bounds_of;
use crate::file::Node;

#[derive(Clone)]
pub struct Annotation {
    pub text: String,
    pub bounds: [f64; 4],
    pub is_area: bool,
}

impl Annotation {
    pub(super) fn read(node: &Node) -> Option<Self> {
        let written = node.get("Text").or(node.get("Name")).unwrap_or_default();
        let is_area = node.text("AnnotationType") == "area_annotation";
        let text = if node.text("AnnotationType") == "image_annotation" {
            "(a picture)".to_owned()
        } else if node.text("Interpreter") == "rich" {
            words_of(written)
        } else {
            written.trim().to_owned()
        };
        (is_area || !text.is_empty()).then(|| Self { text, bounds: bounds_of(node), is_area })
    }
}

/// Rich text is HTML, with a `<p>` for each line.
fn words_of(html: &str) -> String {
    let body = html.find("<body").map_or(html, |start| &html[start..]);
    let mut text = String::new();
    for piece in body.split('<') {
        let (tag, words) = piece.split_once('>').unwrap_or(("", piece));
        if tag == "/p" || tag.starts_with("br") {
            text.push('\n');
        }
        let words = words.replace("&nbsp;", " ").replace(['\r', '\n'], "");
        text += &unescape(&words).unwrap_or(words.as_str().into());
    }
    text.trim().to_owned()
}
