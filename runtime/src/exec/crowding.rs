//! Finds listeners who are all in one place, and so all hear each other.

use std::collections::HashMap;

use reflexa_blocks::circuit::channel::{Reading, Receiver};
use reflexa_blocks::math::is_true;

use super::capture::CaptureMode;
use super::chunk::Section;
use super::exchange::row;
use super::{Memory, StepRange};

impl Memory {
    /// The receiver that has the most listeners in one place on this step, and how many they are. Only those
    /// count who listen by distance, to a channel on which someone speaks.
    ///
    /// The step is taken on a copy of one chunk at a time, and without the exchange, which is what a crowd
    /// makes slow.
    pub fn largest_crowd(&self, step: u64) -> Option<(&Receiver, usize)> {
        let program = &self.common.plan.program;
        let receivers: Vec<usize> =
            program.channels.iter().flat_map(|channel| channel.receivers.clone()).collect();
        if receivers.is_empty() {
            return None;
        }
        let range = StepRange { first: step, steps: 1, mode: CaptureMode::Nothing };
        let mut common = (*self.common).clone();
        common.advance(range);
        let mut section = Section { chunks: Vec::new(), scratch: self.sections[0].scratch.clone() };
        let mut crowds: HashMap<(usize, usize, [u64; 3]), usize> = HashMap::new();
        let mut is_spoken = vec![false; program.channels.len()];
        for chunk in self.chunks() {
            section.chunks = vec![chunk.clone()];
            section.advance(&common, range);
            let read = |register, lane| row(&common, &section.chunks[0], register).lane(lane);
            for (channel, is_spoken) in program.channels.iter().zip(&mut is_spoken) {
                for &sender in &channel.senders {
                    let is_on = program.circuit.senders[sender].end.is_on;
                    *is_spoken |= (0..chunk.members.len()).any(|lane| is_true(read(is_on, lane)));
                }
            }
            for &index in &receivers {
                let receiver = &program.circuit.receivers[index];
                for lane in 0..chunk.members.len() {
                    let goes_by_distance = matches!(receiver.reading, Reading::Nearest(_))
                        || read(receiver.radius, lane).is_finite();
                    if goes_by_distance && is_true(read(receiver.end.is_on, lane)) {
                        let place = receiver.end.place.map(|register| read(register, lane).to_bits());
                        let run = (chunk.members.start + lane) / self.members_of_a_run;
                        *crowds.entry((index, run, place)).or_default() += 1;
                    }
                }
            }
        }
        for (channel, _) in program.channels.iter().zip(is_spoken).filter(|(_, is_spoken)| !is_spoken) {
            crowds.retain(|(index, ..), _| !channel.receivers.contains(index));
        }
        let ((index, ..), count) = crowds.into_iter().max_by_key(|&((index, ..), count)| (count, index))?;
        Some((&program.circuit.receivers[index], count))
    }
}
