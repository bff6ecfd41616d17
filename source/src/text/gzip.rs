//! Files that may be compressed.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;

use crate::limits;

const SIGNATURE: &[u8] = b"\x1f\x8b";

/// Whether what is written there is to be compressed.
pub fn is_named_so(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("gz"))
}

/// Reading goes by the signature, since a pipe has no name, and a plain file may be called `.gz`.
fn unpack(path: &Path, most_unpacked: u64) -> io::Result<(Box<dyn BufRead>, bool)> {
    let mut file = BufReader::new(File::open(path)?);
    if file.fill_buf()?.starts_with(SIGNATURE) {
        Ok((Box::new(BufReader::new(MultiGzDecoder::new(file).take(most_unpacked))), true))
    } else {
        Ok((Box::new(file), false))
    }
}

/// A file of any length, to be read as it comes.
pub fn open(path: &Path) -> io::Result<Box<dyn BufRead>> {
    Ok(unpack(path, u64::MAX)?.0)
}

/// At most so many bytes of a file.
pub(super) fn read(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    let (file, is_packed) = unpack(path, limits::UNPACKED_BYTES + 1)?;
    let mut bytes = Vec::new();
    file.take(most).read_to_end(&mut bytes)?;
    if is_packed {
        limits::check_unpacked(bytes.len() as u64).map_err(io::Error::other)?;
    }
    Ok(bytes)
}
