//! Steering by OSC. Messages are decoded and checked off the run's thread.

use std::net::UdpSocket;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, bounded};
use rosc::{OscMessage, OscPacket, OscType};

use super::Monitor;
use super::address::{resolve, unescape};
use crate::{Change, Error, Model};
use reflexa_source::text::describe;

const QUEUED_PACKETS: usize = 4096;
/// The share of a step that applying messages may take. The rest wait for the next.
const SHARE_OF_STEP: f64 = 0.3;

pub struct Listener {
    /// A packet's changes act on the same step.
    packets: Receiver<Vec<Change>>,
    model: Arc<Mutex<Model>>,
    pub monitor: Arc<Monitor>,
}

impl Listener {
    pub fn open(target: &str, model: &Model, monitor: &Arc<Monitor>) -> Result<Self, Error> {
        let refused = |cause| Error::new(format!("cannot listen on {target}: {}", describe(&cause)));
        let socket = UdpSocket::bind(resolve(target)?).map_err(refused)?;
        socket.set_read_timeout(Some(Duration::from_millis(50))).map_err(refused)?;
        monitor.be_well(&format!("listening on {}", socket.local_addr().map_err(refused)?));
        let ((outbox, packets), model) = (bounded(QUEUED_PACKETS), Arc::new(Mutex::new(model.clone())));
        let shared = model.clone();
        monitor.work(move |monitor| {
            let mut bytes = vec![0; 1 << 16];
            while !monitor.is_closed() && Arc::strong_count(&shared) > 1 {
                let Ok(length) = socket.recv(&mut bytes) else { continue };
                let model = shared.lock().unwrap_or_else(PoisonError::into_inner).clone();
                let changes = read(&bytes[..length], &model, monitor);
                if !changes.is_empty()
                    && let Err(unsent) = outbox.try_send(changes)
                {
                    monitor.lose(unsent.into_inner().len() as u64);
                }
            }
        })?;
        Ok(Self { packets, model, monitor: monitor.clone() })
    }

    pub fn follow(&self, model: &Model) {
        *self.model.lock().unwrap_or_else(PoisonError::into_inner) = model.clone();
    }

    pub fn deliver(&self, h: f64, apply: &mut impl FnMut(Change, &Monitor)) {
        let start = Instant::now();
        for changes in self.packets.try_iter() {
            self.monitor.pass(changes.len() as u64);
            changes.into_iter().for_each(|change| apply(change, &self.monitor));
            if start.elapsed().as_secs_f64() > SHARE_OF_STEP * h {
                break;
            }
        }
    }
}

fn read(bytes: &[u8], model: &Model, monitor: &Monitor) -> Vec<Change> {
    let (mut open, mut changes) = (Vec::new(), Vec::new());
    match rosc::decoder::decode_udp(bytes) {
        Ok((_, packet)) => open.push(packet),
        Err(_) => monitor.refuse("a packet is not OSC"),
    }
    while let Some(packet) = open.pop() {
        match packet {
            OscPacket::Bundle(bundle) => open.extend(bundle.content.into_iter().rev()),
            OscPacket::Message(message) => {
                match change(&message).and_then(|change| model.resolve(&change).map(|_| change)) {
                    Ok(change) => changes.push(change),
                    Err(error) => monitor.refuse(&format!("{}: {}", message.addr, error.sentence())),
                }
            }
        }
    }
    changes
}

fn numbers(arguments: &[OscType]) -> Result<Vec<f64>, Error> {
    let mut all = Vec::new();
    for argument in arguments {
        match *argument {
            OscType::Int(number) => all.push(number.into()),
            OscType::Long(number) => all.push(number as f64),
            // The decimal that was meant, so that 0.1 is within a limit of 0.1.
            OscType::Float(number) => all.push(number.to_string().parse().unwrap_or(f64::NAN)),
            OscType::Double(number) => all.push(number),
            OscType::Bool(truth) => all.push(truth.into()),
            OscType::Array(ref array) => all.extend(numbers(&array.content)?),
            _ => return Err(Error::new("it takes numbers")),
        }
    }
    if all.iter().any(|number| number.is_nan()) { Err(Error::new("a value is NaN")) } else { Ok(all) }
}

fn change(message: &OscMessage) -> Result<Change, Error> {
    const LONGEST_ADDRESS: usize = 1000;
    let unknown = || {
        Error::new("there is no such address").with_help(
            "after /reflexa/ or /reflexa/member/MEMBER/ come input/NAME, param/NAME or set".to_owned(),
        )
    };
    let path = message
        .addr
        .strip_prefix("/reflexa/")
        .filter(|path| path.len() <= LONGEST_ADDRESS)
        .ok_or_else(unknown)?;
    let (change, path) = match path.strip_prefix("member/").and_then(|rest| rest.split_once('/')) {
        Some((member, rest)) => (Change::for_members([unescape(member)]), rest),
        None => (Change::for_all(), path),
    };
    match (path.split_once('/').unwrap_or((path, "")), &message.args[..]) {
        (("input" | "param", _), []) => Err(Error::new("it has no value")),
        (("input", name), arguments) => match numbers(arguments)? {
            values if values.iter().all(|value| value.is_finite()) => {
                Ok(change.input(unescape(name), &values))
            }
            _ => Err(Error::new("an input takes finite numbers")),
        },
        (("param", name), arguments) => Ok(change.param(unescape(name), &numbers(arguments)?)),
        (("set", ""), [OscType::String(set), fade @ ..])
            if fade.len() <= 1 && set.len() <= LONGEST_ADDRESS =>
        {
            match numbers(fade)?.first().copied().unwrap_or(0.0) {
                seconds if seconds.is_finite() => Ok(change.sets([set]).fade(seconds)),
                _ => Err(Error::new("a fade takes a finite time")),
            }
        }
        (("set", ""), _) => Err(Error::new("it takes a set's name, and perhaps a fade in seconds")),
        _ => Err(unknown()),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::{Setup, Simulation};

    fn model() -> Model {
        let text = "inputs.x = { default = [0, 0], max = 0.1 }\nparams.p = 1\nsets.calm.p = 0\nmembers = { 'a b/c' = {}, bo = {} }";
        Setup::from_text(text).load().unwrap()
    }

    fn message(addr: &str, args: Vec<OscType>) -> OscPacket {
        OscPacket::Message(OscMessage { addr: addr.to_owned(), args })
    }

    fn bundle(content: Vec<OscPacket>) -> Vec<u8> {
        rosc::encoder::encode(&OscPacket::Bundle(rosc::OscBundle { timetag: (0, 1).into(), content }))
            .unwrap()
    }

    fn good() -> Vec<OscPacket> {
        vec![
            message("/reflexa/input/x", vec![0.1f32.into(), false.into()]),
            message("/reflexa/member/a%20b%2Fc/param/p", vec![3.into()]),
            message("/reflexa/member/bo/set", vec!["calm".into(), 2.5f64.into()]),
        ]
    }

    #[test]
    fn a_bundle_gives_its_good_messages_in_order_and_the_others_are_refused() {
        let bad = [
            message("/reflexa/input/x", vec![0.2f32.into()]),
            message("/reflexa/input/x", vec![f32::NEG_INFINITY.into()]),
            message("/reflexa/param/p", vec![f32::NAN.into()]),
            message("/reflexa/param/q", vec![1.into()]),
            message("/reflexa/param/p", vec![]),
            message("/reflexa/member/al/set", vec!["calm".into()]),
            message("/reflexa/set", vec!["calm".into(), (-1).into()]),
            message("/other", vec![]),
        ];
        let monitor = Monitor::default();
        let expected = [
            Change::for_all().input("x", &[0.1, 0.0]),
            Change::for_members(["a b/c"]).param("p", &[3.0]),
            Change::for_members(["bo"]).sets(["calm"]).fade(2.5),
        ];
        assert_eq!(read(&bundle([&bad[..], &good()].concat()), &model(), &monitor), expected);
        assert_eq!(monitor.status().refused, 8);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn whatever_is_read_from_a_mangled_packet_can_be_applied(edits in prop::collection::vec((0..200usize, any::<u8>()), 1..4), cut in 0..400usize) {
            let (mut bytes, model) = (bundle(good()), model());
            edits.into_iter().for_each(|(at, byte)| bytes.get_mut(at).into_iter().for_each(|old| *old = byte));
            bytes.truncate(cut);
            let mut simulation = Simulation::new(&model).unwrap();
            prop_assert!(read(&bytes, &model, &Monitor::default()).iter().all(|change| simulation.apply(change).is_ok()));
        }
    }
}
