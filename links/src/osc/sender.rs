//! Sends OSC messages to one receiver.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};

use reflexa_runtime::Error;
use reflexa_source::text::describe;
use rosc::{OscMessage, OscPacket, OscType};

use crate::Monitor;
use crate::address::resolve;

pub struct Sender {
    socket: UdpSocket,
    receiver: SocketAddr,
    bytes: Vec<u8>,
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
        Ok(Self { socket, receiver, bytes: Vec::new() })
    }

    pub fn send(&mut self, address: String, arguments: Vec<OscType>, monitor: &Monitor) {
        let packet = OscPacket::Message(OscMessage { addr: address, args: arguments });
        self.bytes.clear();
        // Writing to memory cannot fail.
        _ = rosc::encoder::encode_into(&packet, &mut self.bytes);
        match self.socket.send_to(&self.bytes, self.receiver) {
            Ok(_) => monitor.pass(1),
            Err(cause) => {
                monitor.lose(1);
                monitor.warn(&format!("cannot send: {}", describe(&cause)));
            }
        }
    }
}
