//! Steering by OSC. Messages are decoded and checked off the run's thread.

use std::net::UdpSocket;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, bounded};
use reflexa_runtime::{Change, Error, Model};
use reflexa_source::text::describe;
use rosc::{OscMessage, OscType};

use super::pattern::{self, Aim};
use super::{packet, unescape};
use crate::Monitor;
use crate::address::resolve;

const LONGEST_NAME: usize = 1000;
const LONGEST_ADDRESS: usize = "/reflexa/".len() + LONGEST_NAME;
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
        let (outbox, packets) = bounded(QUEUED_PACKETS);
        let model = Arc::new(Mutex::new(model.clone()));
        let shared = model.clone();
        monitor.work(move |monitor| {
            let mut bytes = vec![0; 1 << 16];
            // The thread also ends once the listener is dropped.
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

    pub fn deliver(&self, step_size: f64, apply: &mut impl FnMut(Change, &Monitor)) {
        let start = Instant::now();
        for changes in self.packets.try_iter() {
            self.monitor.pass(changes.len() as u64);
            for change in changes {
                apply(change, &self.monitor);
            }
            if start.elapsed().as_secs_f64() > SHARE_OF_STEP * step_size {
                break;
            }
        }
    }
}

/// The changes in a packet, in its order. What makes no sense is refused, and the rest stands.
fn read(bytes: &[u8], model: &Model, monitor: &Monitor) -> Vec<Change> {
    let mut changes = Vec::new();
    for message in packet::messages(bytes) {
        let Some(message) = message else {
            monitor.refuse("a packet, or a part of one, is not OSC");
            continue;
        };
        for change in changes_of(&message, model) {
            match change {
                Ok(change) => changes.push(change),
                Err(error) => monitor.refuse(&format!("{}: {}", message.addr, error.sentence())),
            }
        }
    }
    changes
}

/// An address is a pattern only if it means nothing as it stands, since `source[0]` is an element.
fn changes_of(message: &OscMessage, model: &Model) -> Vec<Result<Change, Error>> {
    if message.addr.len() > LONGEST_ADDRESS {
        return vec![Err(no_such_address())];
    }
    let aim = pattern::literal(&message.addr).ok_or_else(no_such_address);
    let literal = aim.and_then(|aim| checked_change(aim, &message.args, model));
    let aims = if literal.is_ok() { Vec::new() } else { pattern::matches(&message.addr, model) };
    if aims.is_empty() {
        return vec![literal];
    }
    aims.into_iter().map(|aim| checked_change(aim, &message.args, model)).collect()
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

fn checked_change(aim: Aim, arguments: &[OscType], model: &Model) -> Result<Change, Error> {
    let change = aim.members.map_or_else(Change::for_all, Change::for_members);
    let change = match aim.method.split_once('/').unwrap_or((&aim.method, "")) {
        // A trigger, as a button sends it. rosc calls a bang `Inf`.
        ("input", name) if matches!(arguments, [] | [OscType::Inf]) => change.input(unescape(name), &[1.0]),
        ("param", _) if arguments.is_empty() => return Err(Error::new("it has no value")),
        ("input", name) => {
            let values = numbers(arguments)?;
            if !values.iter().all(|value| value.is_finite()) {
                return Err(Error::new("an input takes finite numbers"));
            }
            change.input(unescape(name), &values)
        }
        ("param", name) => change.param(unescape(name), &numbers(arguments)?),
        ("set", "") => with_set(change, arguments)?,
        _ => return Err(no_such_address()),
    };
    change.check(model)?;
    Ok(change)
}

fn with_set(change: Change, arguments: &[OscType]) -> Result<Change, Error> {
    let (set, fade) = match arguments {
        [OscType::String(set), fade @ ..] if fade.len() <= 1 && set.len() <= LONGEST_NAME => (set, fade),
        _ => return Err(Error::new("it takes a set's name, and perhaps a fade in seconds")),
    };
    let seconds = numbers(fade)?.first().copied().unwrap_or(0.0);
    if !seconds.is_finite() {
        return Err(Error::new("a fade takes a finite time"));
    }
    Ok(change.sets([set]).fade(seconds))
}

fn no_such_address() -> Error {
    let help = "after /reflexa/ or /reflexa/member/MEMBER/ come input/NAME, param/NAME or set";
    Error::new("there is no such address").with_help(help.to_owned())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use reflexa_runtime::{Setup, Simulation};
    use rosc::OscPacket;

    use super::*;

    fn model() -> Model {
        let text = "
            inputs.x = { default = [0, 0], max = 0.1 }
            inputs.knock = 0
            params.p = 1
            sets.calm.p = 0
            members = { 'a b/c' = {}, bo = {}, 'zoë' = {} }";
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

    fn bundle_of_bytes(elements: &[&[u8]]) -> Vec<u8> {
        let mut bytes = bundle(Vec::new());
        for element in elements {
            bytes.extend((element.len() as u32).to_be_bytes());
            bytes.extend(*element);
        }
        bytes
    }

    #[test]
    fn an_odd_element_is_counted_and_the_later_ones_stand() {
        let unknown_tag = b"/reflexa/input/knock\0\0\0\0,Q\0\0";
        let no_tags = b"/reflexa/input/knock\0\0\0\0";
        let bang = b"/reflexa/input/knock\0\0\0\0,I\0\0";
        let symbol = b"/reflexa/set\0\0\0\0,S\0\0calm\0\0\0\0";
        let inner = bundle_of_bytes(&[b"\xff\xff\xff\xff", bang]);
        let mut bytes = bundle_of_bytes(&[unknown_tag, no_tags, b"", &inner, symbol]);
        bytes.extend([0, 0, 9]);

        let monitor = Monitor::default();
        let knock = Change::for_all().input("knock", &[1.0]);
        assert_eq!(
            read(&bytes, &model(), &monitor),
            [knock.clone(), knock, Change::for_all().sets(["calm"])]
        );
        assert_eq!(monitor.status().refused, 4);
    }

    #[test]
    fn a_pattern_reaches_all_that_it_matches() {
        let changes =
            |address| read(&bundle(vec![message(address, vec![0.into()])]), &model(), &Monitor::default());
        let everyone = ["a b/c", "bo", "zoë"];
        for (address, members) in [
            ("/reflexa/member/*/param/p", &everyone[..]),
            ("/reflexa/member/?o/param/p", &["bo"]),
            ("/reflexa/member/[a-b]*/p*/?", &everyone[..2]),
            ("/*/member/{bo,zoë}/param/p", &everyone[1..]),
            ("/reflexa/member/zo%C3%AB/param/p", &["zoë"]),
        ] {
            assert_eq!(
                changes(address),
                [Change::for_members(members.to_vec()).param("p", &[0.0])],
                "{address}"
            );
        }
        let zero = |name| Change::for_all().input(name, &[0.0]);
        assert_eq!(changes("/reflexa/input/*"), [zero("x"), zero("knock")]);
        assert_eq!(changes("/reflexa/input/x[1]"), [zero("x[1]")]);
        assert_eq!(
            changes("/reflexa/member/b*/input/x[1]"),
            [Change::for_members(["bo"]).input("x[1]", &[0.0])]
        );
        assert_eq!(changes("/reflexa/member/q*/param/p"), []);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 2000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn whatever_is_read_from_a_mangled_packet_can_be_applied(
            edits in prop::collection::vec((0..200usize, any::<u8>()), 1..4),
            length in 0..400usize,
        ) {
            let mut bytes = bundle(good());
            for (index, byte) in edits {
                if let Some(old) = bytes.get_mut(index) {
                    *old = byte;
                }
            }
            bytes.truncate(length);
            let model = model();
            let mut simulation = Simulation::new(&model).unwrap();
            for change in read(&bytes, &model, &Monitor::default()) {
                prop_assert!(simulation.apply(&change).is_ok());
            }
        }
    }
}
