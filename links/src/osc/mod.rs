//! Open Sound Control over UDP: changes come in, and signals and actions go out.

mod input;
mod output;
mod packet;
mod pattern;
mod sender;

pub use input::Listener;
pub use output::open_outlets;
use percent_encoding::{percent_decode_str, percent_encode_byte};
use rosc::OscType;
pub use sender::Sender;

/// A name as part of an address. What OSC gives a meaning to is written as in a URL.
fn escape(name: &str) -> String {
    let mut escaped = String::new();
    for character in name.chars() {
        if character.is_ascii_control() || " #*,/?[]{}%".contains(character) {
            escaped.push_str(percent_encode_byte(character as u8));
        } else {
            escaped.push(character);
        }
    }
    escaped
}

fn unescape(name: &str) -> String {
    percent_decode_str(name).decode_utf8_lossy().into_owned()
}

/// A text as an argument. A zero byte would end it.
pub fn text(text: &str) -> OscType {
    OscType::String(text.replace('\0', "\u{fffd}"))
}

/// A number as an argument, in the single precision that every receiver takes.
pub fn number(number: f64) -> OscType {
    OscType::Float(number as f32)
}
