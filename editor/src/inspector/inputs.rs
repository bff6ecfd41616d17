//! Sliders and buttons for the top diagram's inputs. They steer the run, and leave the file as it is.

use std::ops::RangeInclusive;

use egui::{Id, Slider, SliderClamping, Ui};
use reflexa_runtime::Change;
use reflexa_runtime::authoring::{self, Between, member_name};

use super::form::line;
use crate::context::Cx;
use crate::driver::Order;
use crate::widgets::hint;

const MOST_ELEMENTS: usize = 12;
const PRESS_SECONDS: f64 = 0.15;

pub fn show(ui: &mut Ui, cx: &mut Cx) {
    let Some(model) = cx.model() else { return };
    if authoring::inputs(model).next().is_none() {
        return hint(ui, "The diagram has no inputs. Add one from the blocks on the left.");
    }
    let id = Id::unique("inputs are aimed");
    let mut is_aimed = ui.data(|data| data.get_temp(id)).unwrap_or(false);
    ui.checkbox(&mut is_aimed, "Only for the chosen members");
    ui.data_mut(|data| data.insert_temp(id, is_aimed));
    let change = |cx: &Cx, name: &str, value: f64| match is_aimed {
        true => Change::for_members(cx.chosen.iter().map(|&member| member_name(model, member)))
            .input(name, &[value]),
        false => Change::for_all().input(name, &[value]),
    };
    for input in authoring::inputs(model) {
        let defaults = input.default.as_ref().map_or(&[][..], |default| &default.elements);
        let present =
            cx.live.wires.get(&format!("{}.out", input.name)).map_or(defaults, |reading| &reading.values);
        for (element, (&default, &now)) in defaults.iter().zip(present).enumerate().take(MOST_ELEMENTS) {
            let name =
                if defaults.len() == 1 { input.name.clone() } else { format!("{}[{element}]", input.name) };
            let (min, max, reach) = (
                input.limits.min,
                input.limits.max,
                if input.unit == "m" { 10.0 } else { (2.0 * default.abs()).max(1.0) },
            );
            let low = if min.is_finite() {
                min
            } else if default < 0.0 || input.unit == "m" {
                -reach
            } else {
                0.0
            };
            let high = if max.is_finite() { max } else { reach.max(low + 1.0) };
            line(ui, &name, &input.unit, &input.doc, |ui, _| {
                if input.between == Between::Pulse {
                    let sent =
                        pulse(ui, &name, low..=high).map(|size| change(cx, &name, size.clamp(min, max)));
                    return sent.into_iter().for_each(|change| cx.run(Order::Apply(change)));
                } else if defaults.len() == 1
                    && ui
                        .button("!")
                        .accessible_name(format!("Press {name}"))
                        .on_hover_text("A brief 1")
                        .clicked()
                {
                    let (press, release) =
                        (change(cx, &name, 1f64.clamp(min, max)), change(cx, &name, default));
                    cx.run(Order::Press(press, release, PRESS_SECONDS));
                }
                // The run shows a new value only with its next step.
                let sent = Id::unique(("sent", &name));
                let mut value = ui
                    .data(|data| data.get_temp::<(u64, f64)>(sent))
                    .filter(|(step, _)| *step == cx.live.step)
                    .map_or(now, |(_, value)| value);
                ui.spacing_mut().slider_width = (ui.available_width() - 56.0).max(30.0);
                let slider =
                    Slider::new(&mut value, low..=high).clamping(SliderClamping::Never).max_decimals(2);
                if ui.add(slider).accessible_name(format!("Input {name}")).changed() {
                    ui.data_mut(|data| data.insert_temp(sent, (cx.live.step, value)));
                    cx.run(Order::Apply(change(cx, &name, value.clamp(min, max))));
                }
            });
        }
    }
}

/// A button, and a slider for the size that it sends. Gives that size on a click.
fn pulse(ui: &mut Ui, name: &str, sizes: RangeInclusive<f64>) -> Option<f64> {
    let id = Id::unique(("size of a pulse", name));
    let mut size = ui.data(|data| data.get_temp(id)).unwrap_or(1f64.min(*sizes.end()));
    let button =
        ui.button("!").accessible_name(format!("Press {name}")).on_hover_text("One pulse of this size");
    ui.spacing_mut().slider_width = (ui.available_width() - 56.0).max(30.0);
    ui.add(Slider::new(&mut size, sizes).clamping(SliderClamping::Never).max_decimals(2))
        .accessible_name(format!("Size of {name}"));
    ui.data_mut(|data| data.insert_temp(id, size));
    button.clicked().then_some(size)
}
