//! Where datagrams go, and names in OSC addresses.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};

use percent_encoding::{percent_decode_str, percent_encode_byte};
use rosc::{OscMessage, OscPacket, OscType};

use super::Monitor;
use crate::Error;
use reflexa_source::text::describe;

/// A port alone is on this machine.
pub fn with_host(target: &str) -> Result<String, Error> {
    match target.rsplit_once(':').unwrap_or(("127.0.0.1", target)) {
        (host, port) if !host.is_empty() && port.parse::<u16>().is_ok() => Ok(format!("{host}:{port}")),
        _ => Err(Error::new(format!("`{target}` is no address"))
            .with_help("write it as 127.0.0.1:9000, with a port up to 65535".to_owned())),
    }
}

/// Of several, one of IPv4, which is what most receivers listen on.
pub fn resolve(target: &str) -> Result<SocketAddr, Error> {
    let found = with_host(target)?.to_socket_addrs().ok().and_then(|all| all.min_by_key(SocketAddr::is_ipv6));
    found.ok_or_else(|| Error::new(format!("cannot find the host of `{target}`")))
}

/// What OSC gives a meaning to is written as in a URL.
pub fn escape(name: &str) -> String {
    let is_special = |c: char| c.is_ascii_control() || " #*,/?[]{}%".contains(c);
    name.chars()
        .map(|c| if is_special(c) { percent_encode_byte(c as u8).to_owned() } else { c.to_string() })
        .collect()
}

pub fn unescape(name: &str) -> String {
    percent_decode_str(name).decode_utf8_lossy().into_owned()
}

pub struct Target {
    socket: UdpSocket,
    address: SocketAddr,
    bytes: Vec<u8>,
}

impl Target {
    pub fn open(target: &str) -> Result<Self, Error> {
        let address = resolve(target)?;
        let own = match address.ip() {
            ip if ip.is_loopback() => ip,
            ip if ip.is_ipv4() => Ipv4Addr::UNSPECIFIED.into(),
            _ => Ipv6Addr::UNSPECIFIED.into(),
        };
        let socket = UdpSocket::bind((own, 0))
            .map_err(|cause| Error::new(format!("cannot send to {target}: {}", describe(&cause))))?;
        Ok(Self { socket, address, bytes: Vec::new() })
    }

    pub fn send(&mut self, addr: String, args: Vec<OscType>, monitor: &Monitor) {
        self.bytes.clear();
        _ = rosc::encoder::encode_into(&OscPacket::Message(OscMessage { addr, args }), &mut self.bytes);
        match self.socket.send_to(&self.bytes, self.address) {
            Ok(_) => monitor.pass(1),
            Err(cause) => {
                monitor.lose(1);
                monitor.warn(&format!("cannot send: {}", describe(&cause)));
            }
        }
    }
}

/// A zero byte would end the text.
pub fn text(text: &str) -> OscType {
    OscType::String(text.replace('\0', "\u{fffd}"))
}
