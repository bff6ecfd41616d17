//! The landmarks of a diagram that has no props.

use reflexa_runtime::Model;

use crate::context::Cx;
use crate::lookup::seat_param;

/// The top diagram's params and inputs that are three numbers in metres.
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
