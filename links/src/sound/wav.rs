//! Mends the lengths in a WAV header, which the decoder takes at their word.
//!
//! A recorder that was cut off, or that writes to a pipe, leaves them at 0. RF64 (EBU Tech 3306) keeps them
//! in a chunk of its own.

use std::io::{self, Cursor, Read};

/// To the decoder, a length that is not known.
const UNKNOWN: [u8; 4] = [0xff; 4];

/// The same sound as a plain WAV. What is too short to be mended is left for the decoder to refuse.
pub fn with_true_length<R: Read>(mut source: R) -> io::Result<impl Read + use<R>> {
    let mut header = Vec::new();
    let mut read_more = |header: &mut Vec<u8>, bytes: u64| (&mut source).take(bytes).read_to_end(header);
    if read_more(&mut header, 12)? == 12 {
        header[..4].copy_from_slice(b"RIFF");
        header[4..8].copy_from_slice(&UNKNOWN);
    }
    let mut long_length = None;
    let mut rest = u64::MAX;
    while read_more(&mut header, 8)? == 8 {
        let body = header.len();
        let length = number(&header[body - 4..]);
        if &header[body - 8..body - 4] != b"data" {
            read_more(&mut header, length.next_multiple_of(2))?;
            if &header[body - 8..body - 4] == b"ds64" {
                long_length = header.get(body + 8..body + 16).map(number);
            }
            continue;
        }
        let length = if header[body - 4..] == UNKNOWN { long_length.unwrap_or(0) } else { length };
        header[body - 4..].copy_from_slice(&UNKNOWN);
        if length > 0 {
            rest = length;
        } else {
            read_more(&mut header, 4)?;
            // A file that truly has no sound may go on with its tags.
            if matches!(&header[body..], b"LIST" | b"id3 " | b"ID3 ") {
                header.truncate(body);
                rest = 0;
            }
        }
        break;
    }
    Ok(Cursor::new(header).chain(source.take(rest)))
}

/// With the low byte first.
fn number(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}
