//! Takes steps: one, many at a time, or one that is only looked at.

use reflexa_blocks::circuit::Effect;

use super::run::{Run, Values};
use super::{Batch, Simulation};
use crate::Error;
use crate::cast::curves::Curve;
use crate::exec::StepRange;
use crate::exec::capture::CaptureMode;
use crate::plan::PlanRequest;

impl Simulation {
    /// Takes one step for everyone. After the first, it allocates only when parameters change.
    ///
    /// It fails where an `assert` does, or a block cannot work with a member's params. The step is then
    /// taken, and can be read. It also fails if a change would take the state past the limit on memory.
    pub fn step(&mut self) -> Result<(), Error> {
        self.skip(1)
    }

    /// As `step`, for up to `most` steps of the past.
    pub(crate) fn retrace(&mut self, most: u64) -> Result<(), Error> {
        let was_replaying = std::mem::replace(&mut self.is_replaying, true);
        let outcome = self.skip(most);
        self.is_replaying = was_replaying;
        outcome
    }

    /// Takes from one step up to `most`, and captures no rows.
    fn skip(&mut self, most: u64) -> Result<(), Error> {
        let range = self.prepare(most, CaptureMode::Nothing)?;
        self.run.memory.advance(range, &mut self.workers, &mut self.events);
        let heeded = self.run.heed(&mut self.events);
        self.conclude(range, heeded)
    }

    /// Takes from one step up to `most`, as many as is quickest, and puts what they give in `batch`.
    /// It does not run past the end of the duration, unless that is over already.
    pub fn advance(&mut self, most: u64, batch: &mut Batch) -> Result<(), Error> {
        let left = self.run.model.total_steps().saturating_sub(self.run.steps_taken);
        let most = if left > 0 { most.min(left) } else { most };
        let range = self.prepare(most, batch.capture_mode(self.run.model.step_size()))?;
        self.run.memory.advance(range, &mut self.workers, &mut batch.events);
        batch.fill(&self.run, range);
        self.events.list.clear();
        let heeded = self.run.heed(&mut batch.events);
        self.conclude(range, heeded)
    }

    /// Computes the signals of the coming step from the inputs as they are now, and leaves the state where it
    /// is.
    ///
    /// [`read`](Self::read) and [`value`](Self::value) then give those values, until the next step or
    /// preview. Co-simulation needs this: set the inputs, preview, read the outputs, perhaps set other
    /// inputs, and step. A preview emits no action and changes no later result. After the first, it allocates
    /// only where a step would.
    pub fn preview(&mut self) -> Result<(), Error> {
        // A cue acts after all the changes that come before its step, so for now it may act only on a copy.
        let cue = self.run.model.cast.scenario.cues.get(self.run.next_cue);
        let has_due_cue = cue.is_some_and(|cue| cue.step <= self.run.steps_taken)
            || self
                .run
                .model
                .cast
                .scenario
                .curves
                .iter()
                .any(|curve| curve.value(self.run.steps_taken, self.run.model.step_size()).is_some());
        let untouched = (has_due_cue || !self.run.fades.is_empty()).then(|| self.run.clone());

        let prepared = self.prepare(1, CaptureMode::Nothing);
        let mut readings = std::mem::take(&mut self.run.readings);
        if let Ok(step) = prepared {
            self.run.memory.preview(step, &mut self.workers, &mut self.preview_room, &mut readings);
        }
        if let Some(untouched) = untouched {
            self.run = untouched;
        }
        self.run.readings = readings;
        prepared?;
        self.run.values = Values::InReadings;
        Ok(())
    }

    /// Acts on the cues and fades that are due, and finds how many steps can be taken in one go.
    fn prepare(&mut self, most: u64, mode: CaptureMode) -> Result<StepRange, Error> {
        let cast = self.run.model.cast.clone();
        let first = self.run.steps_taken;
        self.kept.follow(&self.run.model);
        self.keep_checked_signals();
        self.run.advance_fades();
        while let Some(cue) = cast.scenario.cues.get(self.run.next_cue).filter(|cue| cue.step <= first) {
            self.run.retune(std::slice::from_ref(&cue.retune), self.machine)?;
            self.run.next_cue += 1;
        }
        self.follow_curves(&cast.scenario.curves)?;
        self.run.memory.settle()?;
        if !self.run.memory.fits_plan() || !self.kept.values.iter().eq(&self.run.memory.plan().request.kept) {
            let kept = self.kept.values.iter().copied().collect();
            self.run.replan(PlanRequest { kept, ..self.run.memory.request() }, self.machine)?;
        }

        let can_end = self.model().program.effects().any(Effect::stops);
        let undisturbed = if !self.run.fades.is_empty() || self.checked.is_some() || can_end {
            1
        } else {
            let cue = cast.scenario.cues.get(self.run.next_cue).map(|cue| cue.step);
            let curves = cast.scenario.curves.iter().filter_map(|curve| curve.next_step(first));
            curves.chain(cue).min().map_or(u64::MAX, |next| next - first)
        };
        let steps = most.min(undisturbed).clamp(1, self.run.memory.most_steps(mode) as u64);
        Ok(StepRange { first, steps: steps as usize, mode })
    }

    /// Gives the inputs what the cues have for the coming step. Of two, the later cue wins. An input that is
    /// held at a constant stays so.
    fn follow_curves(&mut self, curves: &[Curve]) -> Result<(), Error> {
        for curve in curves {
            let Some(value) = curve.value(self.run.steps_taken, self.run.model.step_size()) else { continue };
            for element in curve.elements.clone() {
                let register = self.run.model.program.input_values[element];
                if curve.members.is_none() && !self.run.model.input_table.holds(element, None) {
                    let slot = self.run.memory.plan().home(register);
                    self.run.memory.write_all(slot, value);
                    continue;
                }
                self.run.let_vary([register].into_iter(), self.machine)?;
                let Run { model, memory, .. } = &mut self.run;
                let slot = memory.plan().home(register);
                let everyone = [model.cast.everyone()];
                for member in curve.members.as_deref().unwrap_or(&everyone).iter().cloned().flatten() {
                    if !model.input_table.holds(element, Some(member)) {
                        memory.write(slot, member, value);
                    }
                }
            }
        }
        Ok(())
    }

    fn conclude(&mut self, range: StepRange, heeded: Result<(), Error>) -> Result<(), Error> {
        self.run.steps_taken = range.first + range.steps as u64;
        self.run.values = Values::InMemory;
        if !self.is_replaying {
            heeded?;
        }
        self.check_for_non_finite()
    }
}
