//! Links to other programs, against stand-ins on this machine.

use std::collections::{HashMap, VecDeque};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream, UdpSocket};
use std::time::Duration;

use reflexa_links::{Mapping, Staging};
use reflexa_runtime::{Setup, Simulation};
use reflexa_stage::{BONES, Pose};
use rosc::{OscMessage, OscPacket, OscType};

use crate::support::*;

const WAVER: &str = "inputs.knock = { default = 0, between = 'pulse' }\n\
                     params.size = { value = 1, max = 5 }\nsets.big.size = 4
outputs = { size = ['size', 7], knocks = { from = 'knock', pulse = true } }\n\
members = { 'a <b>' = {}, bo = {} }
blocks.wave = { type = 'action', name = 'wave', when = 'knock', words.hand = 'left', values.to = \
['size', 2] }";

struct Receiver {
    socket: UdpSocket,
    unread: VecDeque<OscMessage>,
}

impl Receiver {
    fn new() -> (Self, String) {
        let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
        socket.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        let address = socket.local_addr().unwrap().to_string();
        (Self { socket, unread: VecDeque::new() }, address)
    }

    fn bundle(&self) -> Vec<OscMessage> {
        let mut bytes = [0; 1400];
        let length = self.socket.recv(&mut bytes).unwrap();
        let OscPacket::Bundle(bundle) = rosc::decoder::decode_udp(&bytes[..length]).unwrap().1 else {
            panic!("a message came alone")
        };
        let message = |packet| match packet {
            OscPacket::Message(message) => message,
            OscPacket::Bundle(_) => panic!("bundles are nested"),
        };
        bundle.content.into_iter().map(message).collect()
    }

    fn next(&mut self) -> OscMessage {
        if self.unread.is_empty() {
            self.unread = self.bundle().into();
        }
        self.unread.pop_front().unwrap()
    }

    #[track_caller]
    fn wait_for(&mut self, is_meant: impl Fn(&OscMessage) -> bool) -> Vec<OscType> {
        (0..1_000_000).map(|_| self.next()).find(is_meant).expect("it never came").args
    }
}

#[test]
fn osc_steers_one_member_and_brings_back_its_signals_and_actions() {
    let folder = folder_with(&[("d.toml", WAVER)]);
    let (mut receiver, out) = Receiver::new();
    let mut run = Running::start(
        folder.path(),
        &format!("run d.toml --duration 60 --every 0.1 --osc-in 0 --osc-out {out}"),
    );
    let port = run.says("listening on ");
    send_osc(&port, "/reflexa/member/a%20<b>/set", vec!["big".into()]);
    receiver.wait_for(|message| {
        message.addr == "/reflexa/member/a%20<b>/signal/size" && message.args == [4f32.into(), 7f32.into()]
    });
    send_osc(&port, "/reflexa/member/bo/input/knock", vec![true.into()]);
    let fields = receiver.wait_for(|message| message.addr == "/reflexa/member/bo/action/wave");
    assert_eq!(
        fields,
        ["hand".into(), "left".into(), "to[0]".into(), 1f32.into(), "to[1]".into(), 2f32.into()]
    );
    send_osc(&port, "/reflexa/input/knock", vec![1.into()]);
    receiver
        .wait_for(|message| message.addr.ends_with("%20<b>/signal/knocks") && message.args == [1f32.into()]);
    send_osc(&port, "/reflexa/param/size", vec![9.into()]);
    assert!(run.says("/reflexa/param/size: ").contains('5'));
}

#[test]
fn each_bundle_has_its_time_and_the_cast_is_told_and_an_address_goes_in_ascii_and_as_it_is() {
    let text = "step = 0.25\nblocks.t.type = 'clock'\noutputs.t = 't'\nmembers = { 'zoë' = {}, bo = {} }";
    let folder = folder_with(&[("d.toml", text)]);
    let (receiver, out) = Receiver::new();
    printed(folder.path(), &format!("run d.toml --duration 0.25 --osc-out {out}"));
    let mut heard = Vec::new();
    while heard.len() < 8 {
        let bundle = receiver.bundle();
        assert_eq!(bundle[0].addr, "/reflexa/time");
        let time = bundle[0].args[0].clone().double().unwrap();
        heard.extend(bundle[1..].iter().map(|message| (time, message.addr.clone(), message.args.clone())));
    }
    let mut expected = Vec::new();
    for (name, index) in [("zoë", 0), ("bo", 1)] {
        expected.push((0.0, "/reflexa/cast".to_owned(), vec![name.into(), index.into(), 2.into()]));
    }
    for time in [0.0, 0.25] {
        for name in ["zo%C3%AB", "zoë", "bo"] {
            expected.push((time, format!("/reflexa/member/{name}/signal/t"), vec![(time as f32).into()]));
        }
    }
    assert_eq!(heard, expected);
}

#[test]
fn a_flood_of_malformed_packets_costs_no_row_and_draws_few_warnings() {
    let folder = folder_with(&[("d.toml", WAVER)]);
    let mut run = Running::start(folder.path(), "run d.toml --duration 2 --osc-in 0 -o t.csv");
    let port = run.says("listening on ");
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    let nested = (0..3000).fold(Vec::new(), |inner: Vec<u8>, _| {
        [&b"#bundle\0\0\0\0\0\0\0\0\x01"[..], &(inner.len() as u32).to_be_bytes(), &inner].concat()
    });
    let arrays = [&b"/reflexa/input/knock\0\0\0\0,"[..], &[b'['; 30_001], &[b']'; 30_001], b"\0"].concat();
    for packet in &[nested, arrays] {
        _ = socket.send_to(packet, &port);
    }
    for index in 0..5000u32 {
        _ = socket.send_to(&index.to_le_bytes().repeat(index as usize % 40), &port);
        send_osc(&port, &format!("/reflexa/member/\x1b{index}/set"), vec!["big".into()]);
    }
    let (status, said) = run.finish();
    assert!(
        status == Some(0)
            && said.matches("warning").count() == 11
            && !said.contains('\x1b')
            && !said.contains(" 0 refused"),
        "{said}"
    );
    assert_eq!(read(folder.path().join("t.csv")).lines().count(), 1 + 2 * 201);
}

#[test]
fn a_reader_that_stalls_does_not_hold_up_the_run_and_missing_rows_are_reported() {
    let text = "step = 1e-5\n\
                blocks.t.type = 'clock'\n\
                outputs.t = 't'\n\
                blocks.end = { type = 'action', name = 'end', when = 't > 0.999995' }";
    let folder = folder_with(&[("d.toml", text)]);
    let mut run = Running::start(folder.path(), "run d.toml --duration 1 --realtime -o - --bml b.bml");
    // The pipe is not read until the run has come to its end.
    let ended = || {
        std::fs::read_dir(folder.path())
            .unwrap()
            .any(|file| read(file.unwrap().path()).contains(r#"time="1""#))
    };
    wait_until(ended);
    let mut trace = String::new();
    run.child.stdout.take().unwrap().read_to_string(&mut trace).unwrap();
    let (status, said) = run.finish();
    let missing = format!("lacks the rows and events of {} steps", 100_001 - (trace.lines().count() - 1));
    assert!(status == Some(1) && said.contains(&missing), "{said}");
}

fn frame(stream: &mut BufReader<TcpStream>) -> String {
    let mut bytes = Vec::new();
    stream.read_until(0, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn a_broker_that_hangs_up_is_called_again_and_gets_what_smartbody_reads() {
    let text = "members.'a b' = {}\nblocks.p = { type = 'pulse', period = 0.1 }
        blocks.look = { type = 'action', name = 'gaze', when = 'p', words.target = 'sound', values = { \
        at = [1, 2, 3], extent = 0.6 } }";
    let folder = folder_with(&[("d.toml", text)]);
    let broker = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut run = Running::start(
        folder.path(),
        &format!("run d.toml --duration 60 --smartbody {}", broker.local_addr().unwrap()),
    );
    let mut ids = Vec::new();
    for _ in 0..2 {
        let mut stream = BufReader::new(broker.accept().unwrap().0);
        assert!(frame(&mut stream).starts_with("CONNECT\n"));
        stream.get_mut().write_all(b"CONNECTED\nversion:1.2\n\n\0\n").unwrap();
        let sent = frame(&mut stream);
        let head = "SEND\n\
                    destination:/topic/DEFAULT_SCOPE\n\
                    ELVISH_SCOPE:DEFAULT_SCOPE\n\
                    MESSAGE_PREFIX:vrSpeak\n\
                    \n\
                    vrSpeak ";
        let body = form_urlencoded::parse(sent.strip_prefix(head).unwrap().trim_end_matches('\0').as_bytes())
            .next()
            .unwrap()
            .0;
        let (id, xml) = body.strip_prefix("a_b ALL ").unwrap().split_once(' ').unwrap();
        assert_eq!(
            xml,
            concat!(
                r#"<?xml version="1.0" ?><act><bml>"#,
                r#"<gaze id="b0" sbm:target-pos="1 3 -2" sbm:joint-range="EYES NECK CHEST"/></bml></act>"#
            )
        );
        ids.push(id.to_owned());
    }
    assert!(ids[0] != ids[1] && run.says("not connected").ends_with("trying again"));
}

#[test]
fn smartbody_is_reached_in_its_scope_and_a_later_look_frees_the_joints_of_an_earlier_one() {
    let text = "step = 0.1\nblocks.t.type = 'clock'
        blocks.look = { type = 'action', name = 'gaze', when = 1, words.target = 'sound', values = { \
        at = [1, 2, 3], extent = '1 - 10 * t' } }";
    let folder = folder_with(&[("d.toml", text)]);
    let broker = TcpListener::bind("127.0.0.1:0").unwrap();
    let arguments = format!("run d.toml --duration 60 --smartbody {}", broker.local_addr().unwrap());
    let _run = Running::of(command(folder.path(), &arguments).env("VHMSG_SCOPE", "lab:2\nx"));
    let mut stream = BufReader::new(broker.accept().unwrap().0);
    frame(&mut stream);
    stream.get_mut().write_all(b"CONNECTED\nversion:1.2\n\n\0\n").unwrap();
    for _ in 0..3 {
        let sent = frame(&mut stream);
        assert!(
            sent.starts_with("SEND\ndestination:/topic/lab\\c2\\nx\nELVISH_SCOPE:lab\\c2\\nx\n"),
            "{sent}"
        );
        assert!(sent.contains("EYES+NECK+CHEST+BACK"), "{sent}");
    }
}

#[test]
fn what_an_absent_broker_missed_is_counted() {
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let folder = folder_with(&[("d.toml", "blocks.a = { type = 'action', name = 'startle', when = 1 }")]);
    let outcome = run(folder.path(), &format!("run d.toml --duration 0.2 --smartbody {port}"));
    assert!(
        outcome.status == Some(0) && outcome.stderr.contains("0 passed, 21 dropped"),
        "{}",
        outcome.stderr
    );
}

#[test]
fn each_line_of_bml_is_a_block_with_ids_and_a_held_face_is_sent_again() {
    let folder = folder_with(&[("cast.csv", "name\n\"<b>&\"\"\"\n")]);
    let outcome =
        run(folder.path(), "run lib:reflexive/audience --cast cast.csv --set restless --bml out.bml");
    assert!(outcome.stderr.contains("0 dropped, 0 refused"), "{}", outcome.stderr);
    let text = read(folder.path().join("out.bml"));
    let mut names = std::collections::BTreeSet::new();
    let mut smiles = Vec::new();
    for line in text.lines() {
        let document = roxmltree::Document::parse(line).unwrap();
        let block = document.root_element();
        assert!(
            block.has_tag_name(("http://www.bml-initiative.org/bml/bml-1.0", "bml"))
                && block.attribute("characterId") == Some("<b>&\"")
        );
        assert!(
            block
                .children()
                .chain([block])
                .all(|node| node.attribute("id").unwrap().starts_with(char::is_alphabetic))
        );
        names.extend(block.children().map(|node| node.tag_name().name().to_owned()));
        let smile = block.children().find(|node| node.attribute("au") == Some("12"));
        smiles
            .extend(smile.map(|_| block.attribute(("urn:reflexa", "time")).unwrap().parse::<f64>().unwrap()));
    }
    assert_eq!(Vec::from_iter(names), ["faceFacs", "faceLexeme", "gazeShift", "gesture", "postureShift"]);
    assert!(smiles[..4].windows(2).all(|pair| pair[1] - pair[0] < 1.0));
}

#[test]
fn a_mapping_of_ones_own_is_used_and_a_broken_one_is_refused_at_its_line() {
    let own = "characters.bo = 'Brad'\n\
               [[actions]]\n\
               action = 'wave'\n\
               character = 'Brad'\n\
               bml = '<gesture mode=\"{hand}\" x=\"{to}\"/>'";
    let folder = folder_with(&[
        ("d.toml", WAVER),
        ("i.csv", "time,knock\n1,1"),
        ("own.toml", own),
        ("bad.toml", &own.replace("/>", ">")),
    ]);
    let outcome = run(folder.path(), "run d.toml --inputs i.csv --bml - --mapping own.toml");
    assert!(
        outcome.stdout.contains(r#"characterId="Brad""#)
            && outcome.stdout.contains(r#"<gesture id="b0" mode="left" x="1 2"/>"#)
    );
    assert!(outcome.stderr.contains("1 passed, 0 dropped, 1 refused"));
    assert!(run(folder.path(), "run d.toml --bml - --mapping bad.toml").stderr.contains("bad.toml:5"));
    assert!(printed(folder.path(), "mapping").contains("[[actions]]"));
}

#[test]
fn vmc_moves_the_face_and_the_head_of_one_member() {
    let text = "members = { a = {}, b = {} }\n\
                blocks.body = { type = 'body', gaze = [1, -1, 0], gaze_extent = 0.3, happiness = 0.5 }";
    let folder = folder_with(&[("d.toml", text)]);
    let (mut receiver, out) = Receiver::new();
    let _run = Running::start(folder.path(), &format!("run d.toml --duration 60 --vmc b={out}"));
    let number = |message: &OscMessage, index: usize| message.args[index].clone().float().unwrap();
    for shape in ["Joy", "MouthSmileLeft"] {
        receiver.wait_for(|message| {
            message.addr == "/VMC/Ext/Blend/Val"
                && message.args[0] == shape.into()
                && number(message, 1) > 0.49
        });
    }
    // Neck and head share 32.4 of the 45 degrees to the right.
    let half_turn = 8.1f32.to_radians().sin();
    receiver.wait_for(|message| {
        message.args.first() == Some(&"Head".into()) && (number(message, 5) - half_turn).abs() < 1e-4
    });
    receiver.wait_for(|message| message.addr == "/VMC/Ext/Blend/Apply");
    assert!(
        run(folder.path(), &format!("run d.toml --vmc c={out}")).stderr.contains("no member or group `c`")
    );
}

#[test]
fn vmc_gives_a_root_a_whole_skeleton_and_fear_in_the_presets_of_a_plain_avatar() {
    let folder = folder_with(&[("d.toml", "blocks.body = { type = 'body', fear = 1, standing = 1 }")]);
    let (mut receiver, out) = Receiver::new();
    let _run = Running::start(folder.path(), &format!("run d.toml --duration 60 --vmc solo={out}"));
    let is_afraid = |message: &OscMessage| {
        matches!(&message.args[..], [OscType::String(shape), OscType::Float(amount)]
            if shape == "Sorrow" && *amount > 0.5)
    };
    receiver.wait_for(is_afraid);
    receiver.wait_for(|message| message.addr == "/VMC/Ext/Root/Pos");
    let mut heights = HashMap::new();
    let mut message = receiver.next();
    while message.addr == "/VMC/Ext/Bone/Pos" {
        heights.insert(message.args[0].clone().string().unwrap(), message.args[2].clone().float().unwrap());
        message = receiver.next();
    }
    // As many as Unity's `HumanBodyBones` has.
    assert_eq!(heights.len(), 55);
    let height_of = |chain: &str| chain.split(' ').map(|bone| heights[bone]).sum::<f32>();
    assert!((0.0..0.1).contains(&height_of("Hips LeftUpperLeg LeftLowerLeg LeftFoot LeftToes")));
    assert!((1.45..1.75).contains(&height_of("Hips Spine Chest UpperChest Neck Head RightEye")));
}

#[test]
fn vmc_sends_the_pose_that_the_stage_has_at_that_moment() {
    let folder = folder_with(&[]);
    let (mut receiver, out) = Receiver::new();
    let flags = "--set jumpy --param door_at=0.3";
    let _run = Running::start(folder.path(), &format!("run lib:reflexive/audience {flags} --vmc cy={out}"));
    let time = loop {
        let message = receiver.next();
        if let ("/VMC/Ext/T", [OscType::Float(time @ 0.5..)]) = (message.addr.as_str(), &message.args[..]) {
            break *time;
        }
    };

    let setup = Setup::new("lib:reflexive/audience").set("jumpy").param("door_at", "0.3");
    let mut simulation = Simulation::new(&setup.load().unwrap()).unwrap();
    let mut staging = Staging::new(Mapping::open(None).unwrap().into());
    while (simulation.time() as f32) < time {
        staging.prepare(&mut simulation).unwrap();
        simulation.step().unwrap();
        staging.observe(&simulation, simulation.actions()).unwrap();
    }
    let pose = Pose::of(&staging.actors()[2]);
    receiver.wait_for(|message| message.addr == "/VMC/Ext/Root/Pos");
    for (index, bone) in BONES.iter().enumerate() {
        let sent = receiver.next().args;
        assert_eq!(sent[0], bone.name.as_str().into());
        let (place, turn) = pose.local(index);
        for (sent, shown) in sent[1..].iter().zip(place.to_array().into_iter().chain(turn.to_array())) {
            assert!((sent.clone().float().unwrap() - shown).abs() < 1e-5, "{}", bone.name);
        }
    }
}
