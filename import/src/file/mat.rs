//! The numbers in a MAT-file of level 5, and in a model's workspace, which is one with a shorter heading.
//!
//! The `matfile` crate reads no structures, and a workspace is one.

use std::io::Read;

use flate2::read::ZlibDecoder;

use crate::limits;

const ARRAY: u32 = 14;
const COMPRESSED: u32 = 15;
const STRUCTURE: u8 = 2;
const LETTERS: u8 = 4;
const DAMAGED: &str = "its variables are damaged";

pub struct Numbers {
    pub rows: usize,
    pub columns: usize,
    /// Column after column.
    pub elements: Vec<f64>,
}

enum Array {
    Numbers(Numbers),
    Text(String),
    /// The fields of each element, one element after another.
    Structure(Vec<(String, Array)>),
    Other,
}

/// A field of a structure is named as in `motor.mass`. `None` stands for anything but a real matrix.
pub type Variables = Vec<(String, Option<Numbers>)>;

pub fn read(bytes: &[u8]) -> Result<Variables, String> {
    let body = match (bytes.get(..4), bytes.get(124..128)) {
        (Some(b"\0\x01IM"), _) => bytes.get(8..).ok_or(DAMAGED)?,
        (_, Some(b"\0\x01IM")) => &bytes[128..],
        _ => return Err("its variables are not in a MAT-file of version 6 or 7; save with -v7".to_owned()),
    };
    let mut variables = Vec::new();
    let mut elements = Elements(body);
    let mut room = limits::BYTES;
    while elements.0.len() >= 8 {
        let (kind, mut data) = elements.take().ok_or(DAMAGED)?;
        let mut unpacked = Vec::new();
        if kind == COMPRESSED {
            ZlibDecoder::new(data).take(room + 1).read_to_end(&mut unpacked).map_err(|_| DAMAGED)?;
            room = room.checked_sub(unpacked.len() as u64).ok_or_else(limits::too_large)?;
            (_, data) = Elements(&unpacked).take().ok_or(DAMAGED)?;
        } else if kind != ARRAY {
            continue;
        }
        let (name, array) = read_array(data, 0).ok_or(DAMAGED)?;
        collect(&name, array, &mut variables);
    }
    Ok(variables)
}

fn collect(name: &str, array: Array, variables: &mut Variables) {
    match array {
        Array::Structure(fields) if name.is_empty() => collect_workspace(fields, variables),
        Array::Structure(fields) => {
            for (field, array) in fields {
                collect(&format!("{name}.{field}"), array, variables);
            }
        }
        _ if name.is_empty() => {}
        Array::Numbers(numbers) => variables.push((name.to_owned(), Some(numbers))),
        Array::Text(_) | Array::Other => variables.push((name.to_owned(), None)),
    }
}

/// Each field is a variable, except in a classic `.mdl`, which lists a `Name` and a `Value` for each.
fn collect_workspace(fields: Vec<(String, Array)>, variables: &mut Variables) {
    let mut listed_name = None;
    for (field, array) in fields {
        match array {
            Array::Text(name) if field == "Name" => listed_name = Some(name),
            array => collect(&listed_name.take().unwrap_or(field), array, variables),
        }
    }
}

struct Elements<'a>(&'a [u8]);

impl<'a> Elements<'a> {
    /// The next element's type and data.
    fn take(&mut self) -> Option<(u32, &'a [u8])> {
        let bytes = self.0;
        let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
        let first = word(0)?;
        let is_small = first >> 16 != 0;
        let (kind, start, length) =
            if is_small { (first & 0xffff, 4, first >> 16) } else { (first, 8, word(4)?) };
        let end = start + length as usize;
        let padded = if kind == COMPRESSED { end } else { end.next_multiple_of(8) };
        self.0 = bytes.get(padded..).unwrap_or_default();
        Some((kind, bytes.get(start..end)?))
    }

    /// Numbers are stored in the smallest type that holds them.
    fn take_numbers(&mut self) -> Option<Vec<f64>> {
        fn each<const N: usize>(data: &[u8], read: fn([u8; N]) -> f64) -> Option<Vec<f64>> {
            let (numbers, _) = data.as_chunks();
            (numbers.len() <= limits::NUMBERS).then(|| numbers.iter().copied().map(read).collect())
        }
        let (kind, data) = self.take()?;
        match kind {
            1 => each(data, |bytes| i8::from_le_bytes(bytes).into()),
            2 | 16 => each(data, |bytes| u8::from_le_bytes(bytes).into()),
            3 => each(data, |bytes| i16::from_le_bytes(bytes).into()),
            4 | 17 => each(data, |bytes| u16::from_le_bytes(bytes).into()),
            5 => each(data, |bytes| i32::from_le_bytes(bytes).into()),
            6 | 18 => each(data, |bytes| u32::from_le_bytes(bytes).into()),
            7 => each(data, |bytes| f32::from_le_bytes(bytes).into()),
            9 => each(data, f64::from_le_bytes),
            12 => each(data, |bytes| i64::from_le_bytes(bytes) as f64),
            13 => each(data, |bytes| u64::from_le_bytes(bytes) as f64),
            _ => None,
        }
    }
}

/// MATLAB's names have at most 63 letters, but for its newest versions.
fn name_in(bytes: &[u8]) -> String {
    bytes.iter().take(128).take_while(|&&byte| byte != 0).map(|&byte| char::from(byte)).collect()
}

fn read_array(data: &[u8], depth: usize) -> Option<(String, Array)> {
    const OBJECT: u8 = 17;
    const IS_COMPLEX: u8 = 8;
    const DEEPEST: usize = 8;
    if data.is_empty() {
        return Some((String::new(), Array::Other));
    }
    let mut elements = Elements(data);
    let &[class, flags] = elements.take()?.1.first_chunk()?;
    let sizes = if class == OBJECT { Vec::new() } else { elements.take_numbers()? };
    let name = name_in(elements.take()?.1);
    let array = match (class, &sizes[..]) {
        (STRUCTURE, [1.0, 1.0]) if depth < DEEPEST => read_structure(elements, depth)?,
        (STRUCTURE, _) if depth == 0 && name.is_empty() => read_structure(elements, depth)?,
        (LETTERS, _) => Array::Text(
            elements.take_numbers()?.iter().filter_map(|&code| char::from_u32(code as u32)).collect(),
        ),
        (6..=15, &[rows, columns]) if flags & IS_COMPLEX == 0 => {
            let elements = elements.take_numbers()?;
            if rows < 0.0 || rows * columns != elements.len() as f64 {
                return None;
            }
            Array::Numbers(Numbers { rows: rows as usize, columns: columns as usize, elements })
        }
        _ => Array::Other,
    };
    Some((name, array))
}

fn read_structure(mut elements: Elements, depth: usize) -> Option<Array> {
    let length = *elements.take_numbers()?.first()? as usize;
    let (_, names) = elements.take()?;
    let mut fields = Vec::new();
    for name in names.chunks(length.max(1)).cycle().take(limits::ENTRIES) {
        if elements.0.is_empty() {
            break;
        }
        let (_, array) = read_array(elements.take()?.1, depth + 1)?;
        fields.push((name_in(name), array));
    }
    Some(Array::Structure(fields))
}
