//! Text as editors and spreadsheets save it.

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::Error;

type Charset = &'static encoding_rs::Encoding;

/// What it takes to save a text as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding {
    charset: Charset,
    has_byte_order_mark: bool,
}

impl Default for Encoding {
    fn default() -> Self {
        Self { charset: UTF_8, has_byte_order_mark: false }
    }
}

/// Whether a file starts as `.xlsx` and `.ods` files do, or as `.xls` files do.
pub(crate) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0")
}

/// The text of the file called `name`, and how it was encoded.
pub fn decode(name: &str, bytes: &[u8]) -> Result<(String, Encoding), Error> {
    if is_workbook(bytes) {
        return Err(Error::new(format!("{name} is a workbook or an archive, not text")));
    }
    // A byte-order mark overrules the charset that is asked for.
    let (text, charset, is_malformed) = charset_if_unmarked(bytes).decode(bytes);
    if is_malformed || text.contains('\0') {
        return Err(Error::new(format!("{name} is not text in UTF-8, UTF-16 or Windows-1252")));
    }
    let has_byte_order_mark = encoding_rs::Encoding::for_bom(bytes).is_some();
    Ok((text.into_owned(), Encoding { charset, has_byte_order_mark }))
}

/// A fixed rule, because old files must go on reading the same. chardetng takes a short cast with `Loïc` in
/// it for ISO-8859-4, and misses UTF-16. A wrong guess would rename members, and so change their random
/// streams.
fn charset_if_unmarked(bytes: &[u8]) -> Charset {
    match bytes {
        [_, 0, ..] => UTF_16LE,
        [0, _, ..] => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    }
}

/// The reverse of [`decode`]. Text that Windows-1252 cannot hold becomes UTF-8.
pub fn encode(text: &str, encoding: Encoding) -> Vec<u8> {
    let text = if encoding.has_byte_order_mark { format!("\u{feff}{text}") } else { text.to_owned() };
    // The library does not write UTF-16.
    if encoding.charset == UTF_16LE {
        return text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    }
    if encoding.charset == UTF_16BE {
        return text.encode_utf16().flat_map(u16::to_be_bytes).collect();
    }
    let (bytes, _, is_lossy) = encoding.charset.encode(&text);
    if is_lossy { text.into_bytes() } else { bytes.into_owned() }
}
