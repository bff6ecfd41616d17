//! One member's pose for a VRM avatar, by the VMC protocol.

use std::sync::Arc;

use reflexa_runtime::{Error, Model};
use reflexa_stage::{Actor, BONES, Body, Pose, Tick};
use rosc::OscType;

use super::mapping::Mapping;
use crate::osc::{Sender, number, text};
use crate::outlet::{Frame, Outlet, Sink, Subscription};
use crate::probe::{Selection, body_of};
use crate::staging::TICK_SECONDS;
use crate::{Monitor, Settings};

const FRAME_SECONDS: f64 = 1.0 / 60.0;

/// `target` is a member's name, `=` and an address. With one member, the address is enough.
pub fn to_vmc(
    target: &str,
    settings: &Settings,
    model: &Model,
    monitor: &Arc<Monitor>,
) -> Result<Outlet, Error> {
    let (member, address) = match (target.rsplit_once('='), model.member(0)) {
        (Some(parts), _) => parts,
        (None, Some(only)) if model.members().len() == 1 => (only.name(), target),
        (None, _) => {
            let help = "write it as ada=127.0.0.1:39539";
            return Err(Error::new(format!("`{target}` names no member")).with_help(help.to_owned()));
        }
    };
    let members = model.find_members(member)?;
    if members.len() > 1 {
        let error = Error::new(format!("`{member}` is a group, but a port shows one avatar"));
        return Err(error.with_help(format!("name one member, such as {member}_1")));
    }
    if body_of(model, members.start).is_none() {
        return Err(Error::new(format!("the diagram of `{member}` has no `body` block to show")));
    }
    let avatar = Avatar {
        actor: Actor::new(model.member(members.start).map_or(member, |own| own.name())),
        mapping: Mapping::open(settings.mapping.as_deref())?,
        sender: Sender::open(address)?,
        ticked_at: 0.0,
        sent_at: f64::NEG_INFINITY,
    };
    let body = Selection::Body { member: Some(member.to_owned()), outputs: Body::outputs() };
    monitor.be_well("sending");
    Outlet::open(
        Subscription { actions: true, signals: Some(body), every: TICK_SECONDS },
        avatar,
        settings,
        monitor,
    )
}

/// A name, a place, and a turn as a quaternion.
fn placement(name: &str, place: [f32; 3], turn: [f32; 4]) -> Vec<OscType> {
    let mut arguments = vec![text(name)];
    arguments.extend(place.into_iter().chain(turn).map(OscType::Float));
    arguments
}

struct Avatar {
    actor: Actor,
    mapping: Mapping,
    sender: Sender,
    /// In the run's seconds.
    ticked_at: f64,
    sent_at: f64,
}

impl Avatar {
    fn send(&mut self, time: f64, monitor: &Monitor) {
        let pose = Pose::of(&self.actor);
        let mut send =
            |address: &str, arguments| self.sender.add(format!("/VMC/Ext/{address}"), arguments, monitor);
        send("OK", vec![OscType::Int(1)]);
        send("T", vec![number(time)]);
        send("Root/Pos", placement("root", [0.0; 3], [0.0, 0.0, 0.0, 1.0]));
        // A receiver takes a bone that it is not sent as one of no length.
        for (index, bone) in BONES.iter().enumerate() {
            let (place, turn) = pose.local(index);
            send("Bone/Pos", placement(&bone.name, place.into(), turn.into()));
        }
        for (shape, amount) in self.mapping.blend_shapes(&pose.face) {
            send("Blend/Val", vec![text(shape), number(amount)]);
        }
        send("Blend/Apply", Vec::new());
        self.sender.flush(monitor);
    }
}

impl Sink for Avatar {
    fn take(&mut self, frame: &Frame, monitor: &Monitor) {
        // The editor has gone back in time.
        if frame.time < self.ticked_at {
            self.actor = Actor::new(&self.actor.name);
        }
        for action in frame.actions() {
            if action.member() == &*self.actor.name {
                self.mapping.perform(action, &mut self.actor, true);
            }
        }
        let Some(body) = Body::read(&frame.values) else { return };
        self.actor.advance(&body, &Tick::new(frame.time, frame.time - self.ticked_at));
        self.ticked_at = frame.time;
        if (frame.time - self.sent_at).abs() > FRAME_SECONDS - 1e-9 {
            self.sent_at = frame.time;
            self.send(frame.time, monitor);
        }
    }
}
