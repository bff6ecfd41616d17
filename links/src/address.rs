//! Network addresses as users write them.

use std::net::{SocketAddr, ToSocketAddrs};

use reflexa_runtime::Error;

/// A port alone is on this machine.
pub fn with_host(target: &str) -> Result<String, Error> {
    let (host, port) = target.rsplit_once(':').unwrap_or(("127.0.0.1", target));
    if host.is_empty() || port.parse::<u16>().is_err() {
        let help = "write it as 127.0.0.1:9000, with a port up to 65535";
        return Err(Error::new(format!("`{target}` is no address")).with_help(help.to_owned()));
    }
    Ok(format!("{host}:{port}"))
}

/// Of several, one of IPv4, which is what most receivers listen on.
pub fn resolve(target: &str) -> Result<SocketAddr, Error> {
    let found = with_host(target)?.to_socket_addrs().ok().and_then(|all| all.min_by_key(SocketAddr::is_ipv6));
    found.ok_or_else(|| Error::new(format!("cannot find the host of `{target}`")))
}
