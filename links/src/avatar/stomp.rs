//! As much of STOMP as it takes to speak to SmartBody through ActiveMQ.

use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use crate::address::resolve;

const PATIENCE: Duration = Duration::from_secs(2);
const LONGEST_REPLY: u64 = 1 << 16;

pub struct Broker {
    stream: TcpStream,
    /// What each frame of speech starts with.
    head: String,
}

/// With a `content-length`, ActiveMQ would pass the body on as bytes, and SmartBody takes only text.
fn head_of_speech(scope: &str) -> String {
    let scope = scope.replace('\\', r"\\").replace('\r', r"\r").replace('\n', r"\n").replace(':', r"\c");
    format!("SEND\ndestination:/topic/{scope}\nELVISH_SCOPE:{scope}\nMESSAGE_PREFIX:vrSpeak\n\n")
}

impl Broker {
    pub fn connect(target: &str, scope: &str) -> io::Result<Self> {
        let address = resolve(target).map_err(|error| io::Error::other(error.sentence()))?;
        let stream = TcpStream::connect_timeout(&address, PATIENCE)?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(PATIENCE))?;
        stream.set_write_timeout(Some(PATIENCE))?;
        let mut broker = Self { stream, head: head_of_speech(scope) };
        broker.write("CONNECT\naccept-version:1.0,1.1,1.2\nhost:localhost\nheart-beat:0,0\n\n")?;
        let reply = broker.read()?;
        if reply.starts_with("CONNECTED") { Ok(broker) } else { Err(refusal(&reply)) }
    }

    fn write(&mut self, frame: &str) -> io::Result<()> {
        self.stream.write_all(&[frame.as_bytes(), b"\0"].concat()).map_err(plainly)
    }

    fn read(&mut self) -> io::Result<String> {
        let mut stream = (&self.stream).take(LONGEST_REPLY);
        let mut frame = Vec::new();
        let mut byte = [0];
        while stream.read(&mut byte).map_err(plainly)? == 1 && byte != [0] {
            frame.extend(byte);
        }
        Ok(String::from_utf8_lossy(&frame).trim_start().to_owned())
    }

    /// A broker says nothing unasked, but for an error or the end.
    pub fn check(&mut self) -> io::Result<()> {
        let mut bytes = [0; 1024];
        self.stream.set_nonblocking(true)?;
        let heard = self.stream.read(&mut bytes);
        self.stream.set_nonblocking(false)?;
        match heard {
            Err(cause) if cause.kind() == ErrorKind::WouldBlock => Ok(()),
            Ok(length @ 1..) if bytes[..length].trim_ascii().is_empty() => Ok(()),
            heard => Err(refusal(&String::from_utf8_lossy(&bytes[..heard?]))),
        }
    }

    pub fn speak(&mut self, character: &str, id: &str, behaviours: &str) -> io::Result<()> {
        // SmartBody splits the words before the XML at spaces.
        let character = character.replace(|c: char| c.is_whitespace() || c.is_control(), "_");
        let text =
            format!(r#"{character} ALL {id} <?xml version="1.0" ?><act><bml>{behaviours}</bml></act>"#);
        let encoded: String = form_urlencoded::byte_serialize(text.as_bytes()).collect();
        self.write(&format!("{}vrSpeak {encoded}", self.head))
    }

    /// The receipt says that all before it has arrived.
    pub fn disconnect(mut self) {
        _ = self.write("DISCONNECT\nreceipt:end\n\n").and_then(|()| self.read());
    }
}

fn plainly(cause: io::Error) -> io::Error {
    if matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) {
        io::Error::other("the broker does not answer")
    } else {
        cause
    }
}

fn refusal(reply: &str) -> io::Error {
    io::Error::other(match reply.lines().find_map(|line| line.strip_prefix("message:")) {
        Some(message) => format!("the broker says \"{message}\""),
        None if reply.is_empty() => "the broker has closed the connection".to_owned(),
        None => "what answers there does not speak STOMP, whose usual port is 61613".to_owned(),
    })
}
