//! Carries what members publish to those who listen, between two steps.
//!
//! Messages are always combined in the order of the cast, so neither threads nor the grid can change a bit.

use reflexa_blocks::Value;
use reflexa_blocks::circuit::channel::{Reading, Receiver};
use reflexa_blocks::kernels::lanes::Region;
use reflexa_blocks::kernels::rows::Row;
use reflexa_blocks::math::{is_true, max, min};

use super::chunk::{Chunk, Common, Section};
use super::grid::Grid;
use crate::compile::channels::Channel;

#[derive(Clone, Copy)]
struct Message {
    member: usize,
    place: [f64; 3],
    /// Where its values start.
    values: usize,
}

/// Room to work in. Nothing in it outlasts a step.
#[derive(Clone, Default)]
pub struct Exchange {
    messages: Vec<Message>,
    values: Vec<f64>,
    grid: Grid,
    found: Vec<(u32, f64)>,
    /// For a listener with no radius: the messages before each one combined, and those from it on.
    running: [Vec<f64>; 2],
    /// By member of one chunk.
    heard: Vec<f64>,
}

fn row<'a>(common: &Common, chunk: &'a Chunk, register: Value) -> Row<'a> {
    match common.plan.home(register) {
        slot if slot.region == Region::Own => chunk.own.get(slot.row as usize),
        slot => Row::Uniform(common.shared[slot.row as usize]),
    }
}

fn clear<T>(list: &mut Vec<T>, room: usize) {
    list.clear();
    list.reserve(room);
}

/// The start, and how to take in one more value.
fn combiner(reading: Reading) -> (f64, fn(f64, f64) -> f64) {
    match reading {
        Reading::Min => (f64::NAN, min),
        Reading::Max => (f64::NAN, max),
        _ => (0.0, |a, b| a + b),
    }
}

impl Exchange {
    pub fn run(&mut self, common: &Common, sections: &mut [Section], members: usize) {
        let program = &common.plan.program;
        for channel in &program.channels {
            self.collect(channel, common, sections, members);
            for receiver in channel.receivers.iter().map(|&receiver| &program.circuit.receivers[receiver]) {
                self.prepare(receiver, common, sections, members * channel.senders.len());
                for chunk in sections.iter_mut().flat_map(|section| &mut section.chunks) {
                    self.deliver(receiver, common, chunk);
                }
            }
        }
    }

    fn collect(&mut self, channel: &Channel, common: &Common, sections: &[Section], members: usize) {
        let senders = channel.senders.iter().map(|&sender| &common.plan.program.circuit.senders[sender]);
        clear(&mut self.messages, members * channel.senders.len());
        clear(&mut self.values, senders.clone().map(|sender| members * sender.end.width).sum());
        for (chunk, sender) in sections
            .iter()
            .flat_map(|section| &section.chunks)
            .flat_map(|chunk| senders.clone().map(move |sender| (chunk, sender)))
        {
            let (is_on, place) = (
                row(common, chunk, sender.end.is_on),
                sender.end.place.map(|register| row(common, chunk, register)),
            );
            for (lane, member) in
                chunk.members.clone().enumerate().filter(|&(lane, _)| is_true(is_on.lane(lane)))
            {
                self.messages.push(Message {
                    member,
                    place: place.map(|row| row.lane(lane)),
                    values: self.values.len(),
                });
                self.values
                    .extend(sender.message.iter().map(|&register| row(common, chunk, register).lane(lane)));
            }
        }
        self.messages.sort_unstable_by_key(|message| (message.member, message.values));
    }

    fn prepare(&mut self, receiver: &Receiver, common: &Common, sections: &[Section], most: usize) {
        let (mut total, mut bounded, mut has_unbounded) = (0.0, 0.0, false);
        for chunk in sections.iter().flat_map(|section| &section.chunks) {
            let [is_on, radius] =
                [receiver.end.is_on, receiver.radius].map(|register| row(common, chunk, register));
            for radius in (0..chunk.members.len())
                .filter(|&lane| is_true(is_on.lane(lane)))
                .map(|lane| radius.lane(lane))
            {
                (total, bounded) =
                    if radius.is_finite() { (total + radius, bounded + 1.0) } else { (total, bounded) };
                has_unbounded |= radius.is_infinite();
            }
        }
        let (width, count, is_nearest) =
            (receiver.end.width, self.messages.len(), matches!(receiver.reading, Reading::Nearest(_)));
        clear(&mut self.found, most);
        self.grid.reserve(most);
        if is_nearest || bounded > 0.0 {
            self.grid.fill(
                self.messages.iter().map(|message| message.place),
                (!is_nearest).then_some(total / bounded),
            );
        }
        self.running
            .iter_mut()
            .for_each(|running| clear(running, if is_nearest { 0 } else { (most + 1) * width }));
        if has_unbounded && !is_nearest {
            let ((start, combine), [before, after]) = (combiner(receiver.reading), &mut self.running);
            before.resize((count + 1) * width, start);
            after.resize((count + 1) * width, start);
            let value = |at: usize| self.values[self.messages[at / width].values + at % width];
            (0..count * width).for_each(|at| before[at + width] = combine(before[at], value(at)));
            (0..count * width).rev().for_each(|at| after[at] = combine(value(at), after[at + width]));
        }
    }

    fn deliver(&mut self, receiver: &Receiver, common: &Common, chunk: &mut Chunk) {
        let (mut heard, size) = (std::mem::take(&mut self.heard), receiver.heard.len());
        heard.clear();
        heard.resize(chunk.members.len() * size, 0.0);
        let [is_on, radius] =
            [receiver.end.is_on, receiver.radius].map(|register| row(common, chunk, register));
        let place = receiver.end.place.map(|register| row(common, chunk, register));
        for (lane, own) in heard.chunks_mut(size).enumerate().filter(|&(lane, _)| is_true(is_on.lane(lane))) {
            let (member, place, radius) =
                (chunk.members.start + lane, place.map(|row| row.lane(lane)), radius.lane(lane));
            match receiver.reading {
                _ if radius.is_nan() => {}
                Reading::Nearest(count) => self.nearest(member, place, radius, own.chunks_mut(size / count)),
                reading => self.combine(reading, member, place, radius, own),
            }
        }
        for (index, &register) in receiver.heard.iter().enumerate() {
            let row = common.plan.home(register).row as usize;
            chunk.own.set(row, Row::Uniform(heard[index]));
            heard[index..]
                .iter()
                .step_by(size)
                .enumerate()
                .for_each(|(lane, &value)| chunk.own.set_lane(row, lane, value));
        }
        self.heard = heard;
    }

    /// As [`Grid::within`], without the member's own messages.
    fn find_others(&mut self, member: usize, place: [f64; 3], radius: f64) -> bool {
        let has_seen_all = self.grid.within(place, radius, &mut self.found);
        self.found.retain(|&(index, _)| self.messages[index as usize].member != member);
        has_seen_all
    }

    fn nearest(&mut self, member: usize, place: [f64; 3], radius: f64, heard: std::slice::ChunksMut<f64>) {
        let mut reach = self.grid.cell_size.min(radius);
        loop {
            let has_seen_all = self.find_others(member, place, reach);
            if self.found.len() >= heard.len() || reach >= radius {
                break;
            }
            reach = if has_seen_all { radius } else { (2.0 * reach).min(radius) };
        }
        self.found.sort_unstable_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)));
        for (own, &(index, square)) in heard.zip(&self.found) {
            let (Message { place: [x, y, z], values, .. }, width) =
                (self.messages[index as usize], own.len() - 5);
            own[..width].copy_from_slice(&self.values[values..][..width]);
            own[width..].copy_from_slice(&[x, y, z, square.sqrt(), 1.0]);
        }
    }

    fn combine(&mut self, reading: Reading, member: usize, place: [f64; 3], radius: f64, heard: &mut [f64]) {
        let ((start, combine), width) = (combiner(reading), heard.len() - 1);
        let (count, weight) = if radius.is_infinite() {
            let [from, to] = [member, member + 1]
                .map(|member| self.messages.partition_point(|message| message.member < member));
            let [before, after] = &self.running;
            (0..width).for_each(|element| {
                heard[element] = combine(before[from * width + element], after[to * width + element])
            });
            let count = self.messages.len() - (to - from);
            (count, count as f64)
        } else {
            self.find_others(member, place, radius);
            self.found.sort_unstable_by_key(|&(index, _)| index);
            heard[..width].fill(start);
            let mut total = 0.0;
            for &(index, square) in &self.found {
                let weight =
                    if reading == Reading::Weighted { max(0.0, 1.0 - square.sqrt() / radius) } else { 1.0 };
                let values = &self.values[self.messages[index as usize].values..];
                heard[..width]
                    .iter_mut()
                    .zip(values)
                    .for_each(|(heard, value)| *heard = combine(*heard, weight * value));
                total += weight;
            }
            (self.found.len(), total)
        };
        let divisor = if matches!(reading, Reading::Mean | Reading::Weighted) { weight } else { 1.0 };
        heard[..width]
            .iter_mut()
            .for_each(|heard| *heard = if weight > 0.0 { *heard / divisor } else { 0.0 });
        heard[width] = count as f64;
    }
}
