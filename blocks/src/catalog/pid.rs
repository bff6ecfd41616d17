use crate::math::{clamp, exp, flush, min, pick};
use crate::{BlockType, Builder, Family, Field, FieldKind, Value};

const TRACKING: f64 = 1.0;

pub fn declare() -> BlockType {
    let windup = FieldKind::Choice(&["clamping", "back_calculation", "none"]);
    BlockType::new("pid", Family::Memory, build)
        .other_names("pid controller, feedback")
        .summary("A controller that answers an error, its integral and its rate of change.")
        .icon("PID")
        .equations(
            "wanted = kp in + integral + (kd filter s / (s + filter)) in\n\
             out = clamp(wanted, min, max)\n\
             d(integral)/dt = ki in\n\
             clamping: but 0 while that would take wanted further past a limit\n\
             back_calculation: plus tracking (out - wanted)",
        )
        .field(Field::signal("in", "The error: the target less what is measured."))
        .field(Field::signal("kp", "The proportional gain.").default(1.0))
        .field(Field::signal("ki", "The integral gain.").unit("1/s").default(0.0))
        .field(Field::signal("kd", "The derivative gain.").unit("s").default(0.0))
        .field(
            Field::signal("filter", "The derivative is smoothed over 1 / `filter` seconds.")
                .unit("1/s")
                .at_least(0.0)
                .default(100.0),
        )
        .field(Field::signal("min", "The least output.").default(f64::NEG_INFINITY))
        .field(Field::signal("max", "The greatest output.").default(f64::INFINITY))
        .field(Field::new("anti_windup", windup, "What keeps the integral from growing at a limit."))
        .field(
            Field::signal("tracking", "For `back_calculation`: how fast the excess is taken back.")
                .unit("1/s")
                .at_least(0.0)
                .default(TRACKING),
        )
        .field(Field::signal("reset", "While true, the next step starts from `initial`.").default(0.0).late())
        .field(Field::signal("initial", "Where the integral starts.").default(0.0))
        .output("out", "The control signal.")
}

fn derivative_term(b: &mut Builder) -> Value {
    let [error, kd, filter, reset] = b.fields(["in", "kd", "filter", "reset"]);
    if b.fixed(kd) == Some(0.0) {
        return kd;
    }
    let speed = if b.has_stages() {
        // A faster filter would make the solver unstable.
        b.map([filter, b.dt()], |[filter, h]| min(filter, 2.0 / h))
    } else {
        // This gives the exact mean over a step in which the error is held.
        b.map([filter, b.dt()], |[filter, h]| (1.0 - exp(-filter * h)) / h)
    };
    let smoothed = b.state("smoothed", 0.0);
    let rate = b.map([error, smoothed.now, speed], |[error, smoothed, speed]| speed * (error - smoothed));
    let next = b.integrate(smoothed.now, rate);
    let next = b.map([next], |[next]| flush(next));
    let zero = b.number(0.0);
    let next = b.choose(reset, zero, next);
    b.update(smoothed, next);
    b.map([kd, rate], |[kd, rate]| kd * rate)
}

fn build(b: &mut Builder) {
    let [error, kp, ki, tracking] = b.fields(["in", "kp", "ki", "tracking"]);
    let [reset, initial] = b.fields(["reset", "initial"]);
    let [low, high] = super::limits(b);
    let integral = b.state_from("integral", initial);
    let derivative = derivative_term(b);
    let [out, excess] = b.map_many(
        [error, kp, integral.now, derivative, low, high],
        |[error, kp, integral, derivative, low, high]| {
            let wanted = kp * error + integral + derivative;
            let out = clamp(wanted, low, high);
            [out, wanted - out]
        },
    );
    let rate = b.map([ki, error], |[ki, error]| ki * error);
    if b.text("anti_windup") != "back_calculation" && b.fixed(tracking) != Some(TRACKING) {
        let help = "write `anti_windup = \"back_calculation\"`, or remove it";
        b.warn("tracking", "it does nothing for this way against windup", help);
    }
    let rate = match b.text("anti_windup") {
        "clamping" => b.map([rate, excess], |[rate, excess]| pick(rate * excess > 0.0, 0.0, rate)),
        "back_calculation" => {
            b.map([rate, excess, tracking], |[rate, excess, tracking]| rate - tracking * excess)
        }
        _ => rate,
    };
    let next = b.integrate(integral.now, rate);
    let next = b.choose(reset, initial, next);
    b.update(integral, next);
    b.output("out", out);
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::testing::{Rig, assert_close};

    #[test]
    fn a_step_gives_a_ramp_and_a_kick_whose_area_is_kd() {
        let rig = || Rig::new(declare()).set("in", 1.0);
        assert_close(&rig().set("kp", 2.0).set("ki", 5.0).run(3), &[2.0, 2.5, 3.0]);
        for filter in [3.0, 1e9] {
            let kick = rig().set("kp", 0.0).set("kd", 0.7).set("filter", filter).run(5);
            assert_close(&[kick.iter().sum::<f64>() * 0.1], &[0.7 * (1.0 - (-filter * 0.5).exp())]);
        }
    }

    #[test]
    fn anti_windup_lets_it_leave_a_limit_when_the_error_turns() {
        let after_turn = |way| {
            let rig =
                Rig::new(declare()).wire("in", &[1.0, 1.0, 1.0, 1.0, 1.0, -1.0]).text("anti_windup", way);
            rig.set("ki", 10.0).set("max", 1.5).set("tracking", 10.0).run(6)[5]
        };
        assert_close(&["none", "clamping", "back_calculation"].map(after_turn), &[1.5, 0.0, 0.5]);
    }
}
