//! The messages in a packet.
//!
//! rosc gives up at the first element of a bundle that it cannot decode, so it is handed one at a time.

use rosc::{OscMessage, OscPacket};

/// A bundle's mark, and the time tag that means "now".
pub const BUNDLE_AT_ONCE: &[u8; 16] = b"#bundle\0\0\0\0\0\0\0\0\x01";

/// In the packet's order, with `None` for each element that is no message.
pub fn messages(packet: &[u8]) -> Vec<Option<OscMessage>> {
    let mut messages = Vec::new();
    let mut unread = vec![Some(packet)];
    while let Some(element) = unread.pop() {
        match element {
            Some(bundle) if bundle.starts_with(&BUNDLE_AT_ONCE[..8]) => {
                unread.extend(elements(bundle).into_iter().rev());
            }
            _ => messages.push(element.and_then(decode)),
        }
    }
    messages
}

/// The last is `None` if the bundle breaks off.
fn elements(bundle: &[u8]) -> Vec<Option<&[u8]>> {
    let Some(mut rest) = bundle.get(BUNDLE_AT_ONCE.len()..) else { return vec![None] };
    let mut elements = Vec::new();
    while !rest.is_empty() {
        let split = rest
            .split_first_chunk()
            .and_then(|(size, after)| after.split_at_checked(u32::from_be_bytes(*size) as usize));
        elements.push(split.map(|(element, _)| element));
        rest = split.map_or(&[], |(_, after)| after);
    }
    elements
}

fn decode(message: &[u8]) -> Option<OscMessage> {
    let tags_start = (message.iter().position(|&byte| byte == 0)? + 1).next_multiple_of(4);
    let mut message = message.to_vec();
    // Old senders leave out the type tags where there are no arguments.
    if message.len() == tags_start {
        message.extend(b",\0\0\0");
    }
    // rosc knows no symbols, which are laid out as strings are.
    for tag in message.iter_mut().skip(tags_start).take_while(|tag| **tag != 0) {
        if *tag == b'S' {
            *tag = b's';
        }
    }
    match rosc::decoder::decode_udp(&message).ok()?.1 {
        OscPacket::Message(message) => Some(message),
        OscPacket::Bundle(_) => None,
    }
}
