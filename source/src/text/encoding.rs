//! Text as editors and spreadsheets save it.

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::Error;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf8WithMark,
    Utf16 {
        big_endian: bool,
        mark: bool,
    },
    Windows1252,
}

/// The text of the file called `name`, and how it was encoded.
pub fn decode(name: &str, bytes: Vec<u8>) -> Result<(String, Encoding), Error> {
    let utf16 = |bytes: &[u8], big_endian, mark| {
        let encoding = if big_endian { UTF_16BE } else { UTF_16LE };
        let text = encoding.decode_without_bom_handling_and_without_replacement(bytes);
        text.map(|text| (text.into_owned(), Encoding::Utf16 { big_endian, mark }))
    };
    let decoded = match &bytes[..] {
        [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            let error = Error::new(format!("{name} is a workbook or an archive, not text"));
            return Err(error.with_help("save it from the spreadsheet as CSV".to_owned()));
        }
        [0xef, 0xbb, 0xbf, rest @ ..] => {
            String::from_utf8(rest.to_vec()).ok().map(|text| (text, Encoding::Utf8WithMark))
        }
        [0xff, 0xfe, rest @ ..] => utf16(rest, false, true),
        [0xfe, 0xff, rest @ ..] => utf16(rest, true, true),
        [1..=255, 0, ..] => utf16(&bytes, false, false),
        [0, 1..=255, ..] => utf16(&bytes, true, false),
        _ => Some(match String::from_utf8(bytes) {
            Ok(text) => (text, Encoding::Utf8),
            Err(other) => (
                WINDOWS_1252.decode_without_bom_handling(other.as_bytes()).0.into_owned(),
                Encoding::Windows1252,
            ),
        }),
    };
    let text = decoded.filter(|(text, _)| !text.contains('\0'));
    text.ok_or_else(|| Error::new(format!("{name} is not text in UTF-8, UTF-16 or Windows-1252")))
}

/// The reverse of [`decode`]. Text that Windows-1252 cannot hold becomes UTF-8.
pub fn encode(text: &str, encoding: Encoding) -> Vec<u8> {
    match encoding {
        Encoding::Utf8 => text.into(),
        Encoding::Utf8WithMark => format!("\u{feff}{text}").into(),
        Encoding::Utf16 { big_endian, mark } => {
            let units = mark.then_some(0xfeff).into_iter().chain(text.encode_utf16());
            units.flat_map(if big_endian { u16::to_be_bytes } else { u16::to_le_bytes }).collect()
        }
        Encoding::Windows1252 => match WINDOWS_1252.encode(text) {
            (bytes, _, false) => bytes.into_owned(),
            _ => text.into(),
        },
    }
}
