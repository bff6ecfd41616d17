//! Where members and landmarks are, also for diagrams that say little about that.

use reflexa_runtime::Model;

use crate::context::Cx;
use crate::driver::scene::Body;
use crate::lookup::seat_param;

/// Without a `body` block, members sit in rows and look ahead.
fn stand_ins(count: usize) -> Vec<Body> {
    let columns = (1.5 * count as f32).sqrt().ceil().max(6.0) as usize;
    let body = |member: usize| {
        let x = (member % columns) as f32;
        let y = 1.3 * (member / columns) as f32;
        Body {
            place: [x, y, 0.0],
            heading: -std::f32::consts::FRAC_PI_2,
            gaze: [x, y - 1.0, 0.0],
            size: 1.0,
            ..Body::default()
        }
    };
    (0..count).map(body).collect()
}

pub fn seated_bodies(cx: &Cx, model: &Model) -> Vec<Body> {
    let mut bodies = cx.live.present.scene.bodies.clone();
    if bodies.len() != model.members().len() {
        return stand_ins(model.members().len());
    }
    // A seat that is moved during a pause reaches its body only with the next step.
    if let Some(seat) = seat_param(model, cx.focus)
        && let Some(state) = cx.state(cx.focus)
        && let &[x, y, z] = state.value(&seat)
    {
        bodies[cx.focus].place = [x, y, z].map(|coordinate| coordinate as f32);
    }
    bodies
}

/// For a diagram with no props: the top diagram's params and inputs that are three numbers in metres.
pub fn landmarks(cx: &Cx, model: &Model) -> Vec<(String, [f32; 2])> {
    let mut landmarks = Vec::new();
    let mut add = |name: &str, values: &[f64]| {
        if let &[x, y, _] = values {
            landmarks.push((name.to_owned(), [x as f32, y as f32]));
        }
    };
    let seat = seat_param(model, cx.focus);
    for param in model.params().filter(|param| param.unit() == "m" && !param.name().contains('/')) {
        let is_the_seat = seat.as_ref().is_some_and(|seat| seat.name() == param.name());
        if !is_the_seat && let Some(state) = cx.state(cx.focus) {
            let own = state.value(&param);
            // A member who plays another diagram has no value of its own.
            add(param.name(), if own.is_empty() { param.default() } else { own });
        }
    }
    // Where the user's own sound is shows only while it sounds.
    for input in model.inputs().filter(|input| input.unit() == "m" && input.name() != "source") {
        if let Some(reading) = cx.live.wires.get(&format!("{}.out", input.name())) {
            add(input.name(), &reading.values);
        }
    }
    landmarks
}
