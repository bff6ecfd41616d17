//! Sends OSC messages to one receiver, in bundles.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};

use reflexa_runtime::Error;
use reflexa_source::text::describe;
use rosc::{OscMessage, OscPacket, OscType};

use super::packet::BUNDLE_AT_ONCE;
use crate::Monitor;
use crate::address::resolve;

/// What fits one frame of a usual network. A datagram in several is lost if any of them is.
const BUNDLE_BYTES: usize = 1400;

pub struct Sender {
    socket: UdpSocket,
    receiver: SocketAddr,
    /// What each bundle starts with.
    head: Vec<u8>,
    /// The elements that wait to be sent, and how many they are.
    elements: Vec<u8>,
    count: u64,
}

/// Appends a message as an element of a bundle.
fn encode(address: String, arguments: Vec<OscType>, bytes: &mut Vec<u8>) {
    let packet = OscPacket::Message(OscMessage { addr: address, args: arguments });
    // Writing to memory cannot fail.
    let message = rosc::encoder::encode(&packet).unwrap_or_default();
    bytes.extend((message.len() as u32).to_be_bytes());
    bytes.extend(message);
}

impl Sender {
    pub fn open(target: &str) -> Result<Self, Error> {
        let receiver = resolve(target)?;
        let own = match receiver.ip() {
            ip if ip.is_loopback() => ip,
            ip if ip.is_ipv4() => Ipv4Addr::UNSPECIFIED.into(),
            _ => Ipv6Addr::UNSPECIFIED.into(),
        };
        let socket = UdpSocket::bind((own, 0))
            .map_err(|cause| Error::new(format!("cannot send to {target}: {}", describe(&cause))))?;
        Ok(Self { socket, receiver, head: BUNDLE_AT_ONCE.to_vec(), elements: Vec::new(), count: 0 })
    }

    /// Has each bundle from now on start with this message, which is not counted.
    pub fn lead_with(&mut self, address: &str, arguments: Vec<OscType>) {
        self.head.truncate(BUNDLE_AT_ONCE.len());
        encode(address.to_owned(), arguments, &mut self.head);
    }

    /// The message goes out when its bundle is full, or at the next [`flush`](Self::flush).
    pub fn add(&mut self, address: String, arguments: Vec<OscType>, monitor: &Monitor) {
        let earlier = self.elements.len();
        encode(address, arguments, &mut self.elements);
        if self.head.len() + self.elements.len() > BUNDLE_BYTES {
            self.send(earlier, monitor);
        }
        self.count += 1;
    }

    pub fn flush(&mut self, monitor: &Monitor) {
        self.send(self.elements.len(), monitor);
    }

    /// Sends the elements that have been counted, which take so many bytes.
    fn send(&mut self, length: usize, monitor: &Monitor) {
        if length == 0 {
            return;
        }
        let bundle = [&self.head, self.elements.drain(..length).as_slice()].concat();
        let count = std::mem::take(&mut self.count);
        match self.socket.send_to(&bundle, self.receiver) {
            Ok(_) => monitor.pass(count),
            Err(cause) => {
                monitor.lose(count);
                monitor.warn(&format!("cannot send: {}", describe(&cause)));
            }
        }
    }
}
