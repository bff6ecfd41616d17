//! One member's face, eyes, head and spine for a VRM avatar, by the VMC protocol.

use std::sync::Arc;

use reflexa_runtime::{Error, Model};
use rosc::OscType;

use super::mapping::{BlendShapes, Mapping};
use super::motion::{Body, Motion, Pose, Turn};
use super::skeleton::{Bone, bones};
use crate::osc::{Sender, number, text};
use crate::outlet::{Frame, Outlet, Sink, Subscription};
use crate::probe::{Selection, body_of};
use crate::{Monitor, Settings};

const FRAME_SECONDS: f64 = 1.0 / 60.0;
const FLINCH_SECONDS: f64 = 0.2;
/// An avatar's arms stick out until they are lowered by this many degrees.
const ARM_ROLL: f64 = 72.0;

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
        member: member.to_owned(),
        bones: bones(),
        shapes: Mapping::open(settings.mapping.as_deref())?.shapes,
        sender: Sender::open(address)?,
        motion: Motion::default(),
        startled_at: f64::NEG_INFINITY,
    };
    let body = Selection::Body { member: Some(member.to_owned()), outputs: Body::outputs() };
    monitor.be_well("sending");
    Outlet::open(
        Subscription { actions: true, signals: Some(body), every: FRAME_SECONDS },
        avatar,
        settings,
        monitor,
    )
}

fn turn_of(bone: &str, pose: &Pose) -> Turn {
    match bone {
        "Spine" => pose.spine,
        "Chest" => pose.chest,
        "Neck" | "Head" => pose.neck,
        "LeftEye" | "RightEye" => pose.eyes,
        "LeftUpperArm" => Turn { roll: ARM_ROLL, ..Turn::default() },
        "RightUpperArm" => Turn { roll: -ARM_ROLL, ..Turn::default() },
        _ => Turn::default(),
    }
}

fn placement(name: &str, place: [f32; 3], turn: Turn) -> Vec<OscType> {
    let mut arguments = vec![text(name)];
    arguments.extend(place.map(OscType::Float));
    arguments.extend(quaternion(turn).map(number));
    arguments
}

/// Roll, then pitch, then yaw, as Unity turns; in the order x, y, z, w.
fn quaternion(turn: Turn) -> [f64; 4] {
    let half = |degrees: f64| (degrees.to_radians() / 2.0).sin_cos();
    let (sy, cy) = half(turn.yaw);
    let (sx, cx) = half(turn.pitch);
    let (sz, cz) = half(turn.roll);
    [
        cy * sx * cz + sy * cx * sz,
        sy * cx * cz - cy * sx * sz,
        cy * cx * sz - sy * sx * cz,
        cy * cx * cz + sy * sx * sz,
    ]
}

struct Avatar {
    member: String,
    sender: Sender,
    /// A receiver takes a bone that it is not sent as one of no length.
    bones: Vec<Bone>,
    shapes: BlendShapes,
    motion: Motion,
    startled_at: f64,
}

impl Avatar {
    fn send(&mut self, time: f64, pose: &Pose, monitor: &Monitor) {
        let mut send =
            |address: &str, arguments| self.sender.add(format!("/VMC/Ext/{address}"), arguments, monitor);
        send("OK", vec![OscType::Int(1)]);
        send("T", vec![number(time)]);
        send("Root/Pos", placement("root", [0.0; 3], Turn::default()));
        for (name, place) in &self.bones {
            send("Bone/Pos", placement(name, *place, turn_of(name, pose)));
        }
        for (shape, movers) in &self.shapes {
            let amount = movers.iter().map(|&(index, weight)| weight * pose.face[index]).fold(0.0, f64::max);
            send("Blend/Val", vec![text(shape), number(amount)]);
        }
        send("Blend/Apply", Vec::new());
        self.sender.flush(monitor);
    }
}

impl Sink for Avatar {
    fn take(&mut self, frame: &Frame, monitor: &Monitor) {
        if frame.actions().any(|action| action.name() == "startle" && action.member() == self.member) {
            self.startled_at = frame.time;
        }
        if let Some(body) = Body::read(&frame.values) {
            let is_flinching = (0.0..FLINCH_SECONDS).contains(&(frame.time - self.startled_at));
            let pose = self.motion.advance(frame.time, &body, is_flinching);
            self.send(frame.time, &pose, monitor);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quaternion_is_what_unity_makes_of_the_same_angles() {
        let made = quaternion(Turn { yaw: 90.0, pitch: 90.0, roll: 0.0 });
        for (part, expected) in made.into_iter().zip([0.5, 0.5, -0.5, 0.5]) {
            assert!((part - expected).abs() < 1e-12);
        }
    }
}
