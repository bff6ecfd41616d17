//! One member's face, eyes, head and spine for a VRM avatar, by the VMC protocol.

use std::sync::Arc;

use rosc::OscType;

use super::address::{Target, text};
use super::mapping::Mapping;
use super::outlet::{EXPRESSIONS, Frame, Outlet, Sink, Values, Wants};
use super::{Monitor, Settings};
use crate::{Error, Model};

const FRAME_SECONDS: f64 = 1.0 / 60.0;
/// In degrees: how far the eyes turn before the head must, and the head before the body must.
const EYE_REACH: f64 = 25.0;
const HEAD_REACH: f64 = 70.0;
const FULL_REACH: [f64; 2] = [150.0, 60.0];
/// The pitch and the roll of the spine: slumped back, and leaning each way.
const POSTURES: [[f64; 2]; 3] = [[-14.0, 0.0], [6.0, 10.0], [6.0, -10.0]];
const FLINCH_DEGREES: f64 = -25.0;
const FLINCH_SECONDS: f64 = 0.2;
/// The protocol has to give each bone's place on its parent. These suit an adult, in metres.
const BONES: [(&str, [f32; 3]); 8] = [
    ("Spine", [0.0, 0.06, 0.01]),
    ("Chest", [0.0, 0.11, 0.0]),
    ("Neck", [0.0, 0.13, -0.03]),
    ("Head", [0.0, 0.08, 0.01]),
    ("LeftEye", [-0.018, 0.06, 0.02]),
    ("RightEye", [0.018, 0.06, 0.02]),
    ("LeftUpperArm", [-0.08, -0.01, 0.0]),
    ("RightUpperArm", [0.08, -0.01, 0.0]),
];

pub fn open(
    target: &str,
    settings: &Settings,
    model: &Model,
    monitor: &Arc<Monitor>,
) -> Result<Outlet, Error> {
    let only = model.members().next().filter(|_| model.members().len() == 1);
    let (member, target) =
        (target.rsplit_once('=').or(only.map(|member| (member, target)))).ok_or_else(|| {
            Error::new(format!("`{target}` names no member"))
                .with_help("write it as ada=127.0.0.1:39539".to_owned())
        })?;
    let members = model.cast.roster.find(member)?;
    let role = model.cast.roster.tunings[members.start].role;
    if members.len() > 1 {
        return Err(Error::new(format!("`{member}` is a group, but a port shows one avatar"))
            .with_help(format!("name one member, such as {member}_1")));
    } else if !model.program.blocks.iter().any(|block| block.role == role && block.block_type.name == "body")
    {
        return Err(Error::new(format!("the diagram of `{member}` has no `body` block to show")));
    }
    let fields = [&["place", "heading", "gaze", "gaze_extent", "posture"][..], &EXPRESSIONS].concat();
    let wants =
        Wants { actions: true, values: Values::Body(Some(member.to_owned()), fields), every: FRAME_SECONDS };
    let (shapes, target) = (Mapping::open(settings.mapping.as_deref())?.shapes, Target::open(target)?);
    monitor.be_well("sending");
    Outlet::open(
        wants,
        Avatar {
            member: member.to_owned(),
            target,
            shapes,
            motion: Motion::default(),
            startled_at: f64::NEG_INFINITY,
        },
        settings,
        monitor,
    )
}

/// Follows a target without a jerk: two lags in a row.
#[derive(Clone, Copy, Default)]
struct Smooth([f64; 2]);

impl Smooth {
    fn follow(&mut self, target: f64, seconds: f64, lag: f64) -> f64 {
        let share = 1.0 - (-seconds / lag).exp();
        self.0[0] += share * (target - self.0[0]);
        self.0[1] += share * (self.0[0] - self.0[1]);
        self.0[1]
    }
}

/// Angles are in degrees, as Unity has them: yaw to the right, and pitch down.
#[derive(Default)]
struct Motion {
    time: f64,
    face: [Smooth; 6],
    /// The yaw and the pitch of each, against the hips.
    sight: [Smooth; 2],
    head: [Smooth; 2],
    chest: [Smooth; 2],
    lean: [Smooth; 2],
}

impl Motion {
    /// The face, and the yaw, pitch and roll of each of the bones.
    fn advance(&mut self, time: f64, body: [f64; 15], is_flinching: bool) -> ([f64; 6], [[f64; 3]; 8]) {
        let [x, y, z, heading, to_x, to_y, to_z, extent, posture, face @ ..] = body;
        let seconds = (time - std::mem::replace(&mut self.time, time)).abs();
        let (east, north) = (to_x - x, to_y - y);
        let (ahead, right) =
            (east * heading.cos() + north * heading.sin(), east * heading.sin() - north * heading.cos());
        let wanted = [right.atan2(ahead), (z - to_z).atan2(east.hypot(north))].map(f64::to_degrees);
        let leaning =
            (posture.round() as usize).checked_sub(1).map_or([0.0; 2], |posture| POSTURES[posture % 3]);
        let [pitch, roll] = [0, 1].map(|axis| {
            let flinch = if is_flinching && axis == 0 { FLINCH_DEGREES } else { 0.0 };
            self.lean[axis].follow(leaning[axis] + flinch, seconds, if is_flinching { 0.06 } else { 0.3 })
        });
        let beyond = |angle: f64, reach: f64, share: f64| {
            (angle.abs() * share.clamp(0.0, 1.0)).max(angle.abs() - reach).copysign(angle)
        };
        let [yaws, pitches] = [0, 1].map(|axis| {
            let wanted = wanted[axis].clamp(-FULL_REACH[axis], FULL_REACH[axis]);
            let of_head = beyond(wanted, EYE_REACH, 2.4 * extent);
            let sight = self.sight[axis].follow(wanted, seconds, 0.02);
            let head = self.head[axis].follow(of_head, seconds, 0.1);
            let chest =
                self.chest[axis].follow(beyond(of_head, HEAD_REACH, 0.9 * (extent - 0.33)), seconds, 0.2);
            [chest, head - chest, (sight - head).clamp(-EYE_REACH, EYE_REACH)]
        });
        // The neck makes up for the lean, so that the gaze stays on its point.
        let neck = [yaws[1] / 2.0, (pitches[1] - pitch) / 2.0, -roll / 3.0];
        let (chest, eye) = ([yaws[0] / 2.0, pitches[0] / 2.0, 0.0], [yaws[2], pitches[2], 0.0]);
        let bones = [
            [chest[0], chest[1] + pitch, roll],
            chest,
            neck,
            neck,
            eye,
            eye,
            [0.0, 0.0, 72.0],
            [0.0, 0.0, -72.0],
        ];
        (std::array::from_fn(|index| self.face[index].follow(face[index], seconds, 0.05)), bones)
    }
}

/// Roll, then pitch, then yaw, as Unity turns; in the order x, y, z, w.
fn quaternion(angles: [f64; 3]) -> [f64; 4] {
    let [(sy, cy), (sx, cx), (sz, cz)] = angles.map(|degrees| (degrees.to_radians() / 2.0).sin_cos());
    [
        cy * sx * cz + sy * cx * sz,
        sy * cx * cz - cy * sx * sz,
        cy * cx * sz - sy * sx * cz,
        cy * cx * cz + sy * sx * sz,
    ]
}

struct Avatar {
    member: String,
    target: Target,
    shapes: Vec<(String, Vec<usize>)>,
    motion: Motion,
    startled_at: f64,
}

impl Sink for Avatar {
    fn take(&mut self, frame: &Frame, monitor: &Monitor) {
        if frame.actions().any(|action| action.name() == "startle" && action.member() == self.member) {
            self.startled_at = frame.time;
        }
        let Some(&body) =
            frame.values.first_chunk().filter(|body| body.iter().all(|value| value.is_finite()))
        else {
            return;
        };
        let (face, bones) = self.motion.advance(
            frame.time,
            body,
            (0.0..FLINCH_SECONDS).contains(&(frame.time - self.startled_at)),
        );
        let mut send =
            |address: &str, arguments| self.target.send(format!("/VMC/Ext/{address}"), arguments, monitor);
        send("OK", vec![OscType::Int(1)]);
        send("T", vec![OscType::Float(frame.time as f32)]);
        for ((name, place), angles) in BONES.into_iter().zip(bones) {
            let numbers =
                place.into_iter().chain(quaternion(angles).map(|part| part as f32)).map(OscType::Float);
            send("Bone/Pos", [text(name)].into_iter().chain(numbers).collect());
        }
        for (shape, expressions) in &self.shapes {
            let amount = expressions.iter().map(|&index| face[index]).fold(0.0, f64::max);
            send("Blend/Val", vec![text(shape), OscType::Float(amount as f32)]);
        }
        send("Blend/Apply", Vec::new());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_joints_turn_smoothly_and_together_reach_a_point_on_the_right() {
        for extent in [0.0, 0.4, 1.0] {
            let (mut motion, mut body) = (Motion::default(), [0.0; 15]);
            (body[3], body[4], body[7]) = (std::f64::consts::FRAC_PI_2, 2.0, extent);
            let poses: Vec<_> =
                (0..200).map(|frame| motion.advance(f64::from(frame) / 60.0, body, false).1).collect();
            assert!((poses[199][..5].iter().map(|bone| bone[0]).sum::<f64>() - 90.0).abs() < 0.01);
            assert!(poses.windows(2).all(|pair| (pair[1][3][0] - pair[0][3][0]).abs() < 3.0));
            assert_eq!(poses[199][0][0] > 0.0, extent > 0.33);
        }
    }

    #[test]
    fn a_quaternion_is_what_unity_makes_of_the_same_angles() {
        let expected = [0.5, 0.5, -0.5, 0.5];
        assert!(
            quaternion([90.0, 90.0, 0.0])
                .iter()
                .zip(expected)
                .all(|(got, expected)| (got - expected).abs() < 1e-12)
        );
    }
}
