//! The model's duration, solver and sample times.

use std::collections::BTreeSet;

use reflexa_runtime::Solver;

use super::Analysis;
use crate::account::{Account, seconds};
use crate::matlab::evaluate;
use crate::model::{Model, TOP};
use crate::part::Part;
use crate::signal::common_period;
use crate::term::Term;

const FIXED: [&str; 10] = [
    "ode1",
    "ode2",
    "ode3",
    "ode4",
    "ode5",
    "ode8",
    "ode14x",
    "ode1be",
    "FixedStepDiscrete",
    "FixedStepAuto",
];
/// With nothing else to go by, Simulink takes so many steps.
const USUAL_STEPS: f64 = 50.0;

pub struct Schedule {
    pub start: f64,
    pub duration: f64,
    pub solver: Solver,
    /// `None` if a step is still to be chosen.
    pub fixed_step: Option<f64>,
    pub longest_step: f64,
    /// The sample time of blocks that have none to inherit, if that is not the step.
    base: Option<f64>,
    pub sample_times: Vec<f64>,
    pub moments: Vec<f64>,
    pub shortest_cycle: f64,
    /// The params whose values are built into these settings.
    pub frozen: BTreeSet<String>,
}

pub fn solver_name<'a>(model: &Model<'a>) -> &'a str {
    model.setting("SolverName").or(model.setting("Solver")).unwrap_or("VariableStepAuto")
}

/// `None` for `auto`, and for what cannot be read.
fn number(
    analysis: &Analysis,
    key: &str,
    frozen: &mut BTreeSet<String>,
    account: &mut Account,
) -> Option<f64> {
    let text = analysis.model.setting(key).filter(|text| text.trim() != "auto")?;
    let term = evaluate(text, &analysis.scopes[TOP].scope).and_then(|matrix| matrix.scalar().cloned()).ok();
    let number = term.as_ref().and_then(|term| term.value);
    frozen.extend(term.iter().filter(|_| number.is_some()).flat_map(Term::names));
    if number.is_none() {
        account.left_to_do(
            &format!("the setting {key} = {text} has no value, so the usual one stands in"),
            None,
        );
    }
    number
}

impl Schedule {
    pub fn new(analysis: &Analysis, account: &mut Account) -> Self {
        let timings = || analysis.timings.iter();
        let name = solver_name(analysis.model);
        if analysis.model.setting("StopTime").is_none() {
            account.left_to_do("the solver's settings are not in the file, so the usual ones stand in", None);
        }
        let mut frozen = BTreeSet::new();
        let start = number(analysis, "StartTime", &mut frozen, account)
            .filter(|start| start.is_finite())
            .unwrap_or(0.0);
        let duration = (number(analysis, "StopTime", &mut frozen, account).unwrap_or(10.0) - start).max(0.0);
        let mut sample_times: Vec<f64> = timings().filter_map(|timing| timing.sample_time).collect();
        sample_times.sort_by(f64::total_cmp);
        sample_times.dedup();
        let moments: Vec<f64> = timings().flat_map(|timing| timing.moments.iter().copied()).collect();

        let is_fixed = FIXED.contains(&name);
        let given = number(analysis, if is_fixed { "FixedStep" } else { "MaxStep" }, &mut frozen, account);
        let given = given.filter(|step| *step > 0.0 && step.is_finite());
        let integrates = timings().any(|timing| timing.integrates);
        let usual = if duration > 0.0 && duration.is_finite() { duration / USUAL_STEPS } else { 0.2 };
        let fundamental = sample_times.iter().copied().reduce(common_period);
        // Where Simulink would integrate in 50 steps, nobody has chosen that.
        let fixed_step = given.or(fundamental).or((!integrates).then_some(usual)).filter(|_| is_fixed);
        let is_euler = fixed_step.is_some() && (name == "ode1" || !integrates);
        if fixed_step.is_some() && !is_euler && name != "ode4" {
            account.approximate(&format!("rk4 stands in for the solver {name}"), None);
        }
        Self {
            start,
            duration,
            solver: if is_euler { Solver::Euler } else { Solver::Rk4 },
            fixed_step,
            longest_step: given.unwrap_or(f64::INFINITY),
            base: (fixed_step.is_none() && !integrates).then(|| fundamental.or(given).unwrap_or(usual)),
            sample_times,
            moments,
            frozen,
            shortest_cycle: timings().filter_map(|timing| timing.cycle).fold(f64::INFINITY, f64::min),
        }
    }

    /// The `every` that a part needs, where `pace` is that of the subsystem around it.
    pub fn every(&self, part: &mut Part, pace: Option<f64>) -> Option<f64> {
        let timing = &part.timing;
        if part.site.is_triggered || timing.is_steady || timing.sample_time.is_none() && !timing.counts_steps
        {
            return None;
        }
        let inherited = part.inherited_rate().period().filter(|_| !timing.is_continuous);
        let said = timing.sample_time.or(inherited).or(pace);
        if said.is_none() && self.fixed_step.is_none() {
            let period =
                self.base.map_or("once a step".to_owned(), |base| format!("every {}", seconds(base)));
            part.remark(&format!(
                "it has no sample time, and acts {period} where Simulink follows its solver"
            ));
        }
        said.or(self.base).filter(|&period| self.needs_own_steps(period, pace))
    }

    pub fn needs_own_steps(&self, period: f64, pace: Option<f64>) -> bool {
        // Within a step of rk4, a sampled signal must not follow the stages.
        let usual = self.fixed_step.filter(|_| self.solver == Solver::Euler);
        Some(period) != pace.or(usual)
    }
}
