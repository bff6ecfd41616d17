//! Carries what members publish to those who listen, between two steps.
//!
//! Messages are always combined in the order of the cast, so neither threads nor the grid can change a bit.
//! Where runs go side by side, each has an exchange of its own.

use std::ops::Range;

use reflexa_blocks::Value;
use reflexa_blocks::circuit::channel::{Reading, Receiver, Sender};
use reflexa_blocks::kernels::lanes::Region;
use reflexa_blocks::kernels::rows::{GROUP, Group, Row};
use reflexa_blocks::math::{is_true, max, min};

use super::chunk::{Chunk, Common, Section};
use super::neighbours::{Link, Listener, Message, Neighbours, make_room};
use crate::compile::channels::Channel;

/// The messages that went into what a listener hears.
struct Tally {
    count: usize,
    weight: f64,
}

/// What is said on one channel.
#[derive(Clone, Default)]
struct Mail {
    messages: Vec<Message>,
    values: Vec<f64>,
    /// For a listener with no radius: the messages before each one, combined.
    before: Vec<f64>,
    /// Likewise the messages from each one on.
    after: Vec<f64>,
}

/// Room to work in. No result depends on what it holds from an earlier step.
#[derive(Clone, Default)]
pub struct Exchange {
    mail: Mail,
    listeners: Vec<Listener>,
    /// By run, and then by receiver.
    neighbours: Vec<Neighbours>,
    /// By member of one run.
    heard: Vec<f64>,
    /// One row of that, for one chunk.
    groups: Vec<Group>,
}

pub(super) fn row<'a>(common: &Common, chunk: &'a Chunk, register: Value) -> Row<'a> {
    let slot = common.plan.home(register);
    if slot.region == Region::Own {
        chunk.own.get(slot.row as usize)
    } else {
        Row::Uniform(common.shared[slot.row as usize])
    }
}

/// The lanes of a chunk that hold members of a run.
fn lanes_of(run: &Range<usize>, chunk: &Chunk) -> Range<usize> {
    let lane = |member: usize| member.clamp(chunk.members.start, chunk.members.end) - chunk.members.start;
    lane(run.start)..lane(run.end)
}

/// Those for which a row is true.
fn true_lanes(row: Row, lanes: Range<usize>) -> impl Iterator<Item = usize> {
    (if row.is_idle() { 0..0 } else { lanes }).filter(move |&lane| is_true(row.lane(lane)))
}

fn clear<T>(list: &mut Vec<T>, room: usize) {
    list.clear();
    make_room(list, room);
}

fn start_of(reading: Reading) -> f64 {
    if matches!(reading, Reading::Min | Reading::Max) { f64::NAN } else { 0.0 }
}

#[inline(always)]
fn combine(reading: Reading, a: f64, b: f64) -> f64 {
    match reading {
        Reading::Min => min(a, b),
        Reading::Max => max(a, b),
        _ => a + b,
    }
}

impl Exchange {
    pub fn run(&mut self, common: &Common, sections: &mut [Section], run: &Range<usize>) {
        let program = &common.plan.program;
        let receivers = &program.circuit.receivers;
        self.neighbours.resize_with(common.members / run.len() * receivers.len(), Neighbours::default);
        for channel in &program.channels {
            self.mail.collect(channel, common, sections, run);
            for &index in &channel.receivers {
                let receiver = &receivers[index];
                self.find_listeners(receiver, common, sections, run);
                let neighbours = run.start / run.len() * receivers.len() + index;
                self.listen(receiver, neighbours, run, channel.senders.len());
                for chunk in sections.iter_mut().flat_map(|section| &mut section.chunks) {
                    self.deliver(receiver, common, chunk, run);
                }
            }
        }
    }

    fn find_listeners(
        &mut self,
        receiver: &Receiver,
        common: &Common,
        sections: &[Section],
        run: &Range<usize>,
    ) {
        clear(&mut self.listeners, run.len());
        // Many channels are silent most of the time.
        if self.mail.messages.is_empty() {
            return;
        }
        for chunk in sections.iter().flat_map(|section| &section.chunks) {
            let radius = row(common, chunk, receiver.radius);
            let place = receiver.end.place.map(|register| row(common, chunk, register));
            for lane in true_lanes(row(common, chunk, receiver.end.is_on), lanes_of(run, chunk)) {
                let (member, radius) = (chunk.members.start + lane, radius.lane(lane));
                if !radius.is_nan() {
                    self.listeners.push(Listener { member, place: place.map(|row| row.lane(lane)), radius });
                }
            }
        }
    }

    /// Fills `heard`. Each member has so many `senders` on the channel.
    fn listen(&mut self, receiver: &Receiver, neighbours: usize, run: &Range<usize>, senders: usize) {
        let most = run.len() * senders;
        let Self { mail, listeners, heard, .. } = self;
        let (reading, width, size) = (receiver.reading, receiver.end.width, receiver.heard.len());
        let neighbours = &mut self.neighbours[neighbours];
        neighbours.reserve(reading, run.len(), senders);
        clear(&mut mail.before, (most + 1) * width);
        clear(&mut mail.after, (most + 1) * width);
        clear(heard, run.len() * size);
        if listeners.is_empty() {
            return;
        }
        if listeners.iter().any(|listener| listener.hears_everyone(reading)) {
            mail.combine_from_both_ends(reading, width);
        }
        heard.resize(run.len() * size, 0.0);
        neighbours.visit(&mail.messages, listeners, reading, |listener, links| {
            let own = &mut heard[(listener.member - run.start) * size..][..size];
            match reading {
                Reading::Nearest(count) => mail.hear_nearest(links, count, own),
                _ => mail.hear_combined(listener, links, reading, own),
            }
        });
    }

    fn deliver(&mut self, receiver: &Receiver, common: &Common, chunk: &mut Chunk, run: &Range<usize>) {
        let lanes = lanes_of(run, chunk);
        let (first, size) = (chunk.members.start, receiver.heard.len());
        clear(&mut self.groups, chunk.groups());
        let is_whole_chunk = lanes.len() == chunk.members.len();
        for (index, &register) in receiver.heard.iter().enumerate() {
            let row = common.plan.home(register).row as usize;
            // It is empty if nobody has heard anything.
            let heard = |lane: usize| {
                self.heard.get((first + lane - run.start) * size + index).map_or(0.0, |value| *value)
            };
            if is_whole_chunk
                && (self.heard.is_empty()
                    || lanes.clone().all(|lane| heard(lane).to_bits() == heard(0).to_bits()))
            {
                chunk.own.set(row, Row::Uniform(heard(0)));
            } else if is_whole_chunk {
                let group =
                    |start: usize| Group(std::array::from_fn(|at| heard((start + at).min(lanes.end - 1))));
                self.groups.clear();
                self.groups.extend(lanes.clone().step_by(GROUP).map(group));
                chunk.own.set(row, Row::Varying(&self.groups));
            } else {
                for lane in lanes.clone() {
                    chunk.own.set_lane(row, lane, heard(lane));
                }
            }
        }
    }
}

impl Mail {
    fn collect(&mut self, channel: &Channel, common: &Common, sections: &[Section], run: &Range<usize>) {
        let senders = channel.senders.iter().map(|&sender| &common.plan.program.circuit.senders[sender]);
        clear(&mut self.messages, run.len() * channel.senders.len());
        clear(&mut self.values, senders.clone().map(|sender| run.len() * sender.end.width).sum());
        for chunk in sections.iter().flat_map(|section| &section.chunks) {
            for sender in senders.clone() {
                self.collect_from(sender, common, chunk, lanes_of(run, chunk));
            }
        }
        if channel.senders.len() > 1 {
            self.messages.sort_unstable_by_key(|message| (message.member, message.values));
        }
    }

    fn collect_from(&mut self, sender: &Sender, common: &Common, chunk: &Chunk, lanes: Range<usize>) {
        let (first, start, width) = (self.messages.len(), self.values.len(), sender.message.len());
        let place = sender.end.place.map(|register| row(common, chunk, register));
        for (index, lane) in true_lanes(row(common, chunk, sender.end.is_on), lanes).enumerate() {
            let place = place.map(|row| row.lane(lane));
            self.messages.push(Message {
                member: chunk.members.start + lane,
                place,
                values: start + index * width,
            });
        }
        self.values.resize(start + (self.messages.len() - first) * width, 0.0);
        for (element, &register) in sender.message.iter().enumerate() {
            let row = row(common, chunk, register);
            for message in &self.messages[first..] {
                self.values[message.values + element] = row.lane(message.member - chunk.members.start);
            }
        }
    }

    /// Fills `before` and `after`.
    fn combine_from_both_ends(&mut self, reading: Reading, width: usize) {
        let elements = self.messages.len() * width;
        self.before.resize(elements + width, start_of(reading));
        self.after.resize(elements + width, start_of(reading));
        let value = |at: usize| self.values[self.messages[at / width].values + at % width];
        for at in 0..elements {
            self.before[at + width] = combine(reading, self.before[at], value(at));
        }
        for at in (0..elements).rev() {
            self.after[at] = combine(reading, value(at), self.after[at + width]);
        }
    }

    /// Gives, for each of the `count` nearest, its message, its place, its distance and a 1.
    fn hear_nearest(&self, links: &[Link], count: usize, heard: &mut [f64]) {
        const AFTER_MESSAGE: usize = 5;
        let size = heard.len() / count;
        let width = size - AFTER_MESSAGE;
        for (entry, link) in heard.chunks_mut(size).zip(links) {
            let Message { place: [x, y, z], values, .. } = self.messages[link.message];
            entry[..width].copy_from_slice(&self.values[values..][..width]);
            entry[width..].copy_from_slice(&[x, y, z, link.number, 1.0]);
        }
    }

    /// Gives one message, and then how many went into it.
    fn hear_combined(&self, listener: &Listener, links: &[Link], reading: Reading, heard: &mut [f64]) {
        let width = heard.len() - 1;
        let message = &mut heard[..width];
        let Tally { count, weight } = if listener.hears_everyone(reading) {
            self.combine_all_others(listener.member, reading, message)
        } else if links.is_empty() {
            return;
        } else {
            self.combine_links(links, reading, message)
        };
        let divisor = if matches!(reading, Reading::Mean | Reading::Weighted) { weight } else { 1.0 };
        for element in message {
            *element = if weight > 0.0 { *element / divisor } else { 0.0 };
        }
        heard[width] = count as f64;
    }

    fn combine_all_others(&self, member: usize, reading: Reading, combined: &mut [f64]) -> Tally {
        let width = combined.len();
        let own_start = self.messages.partition_point(|message| message.member < member);
        let own_end = self.messages.partition_point(|message| message.member <= member);
        for (index, element) in combined.iter_mut().enumerate() {
            *element =
                combine(reading, self.before[own_start * width + index], self.after[own_end * width + index]);
        }
        let count = self.messages.len() - (own_end - own_start);
        Tally { count, weight: count as f64 }
    }

    fn combine_links(&self, links: &[Link], reading: Reading, combined: &mut [f64]) -> Tally {
        for (index, element) in combined.iter_mut().enumerate() {
            let values = links
                .iter()
                .map(|link| link.number * self.values[self.messages[link.message].values + index]);
            *element = values.fold(start_of(reading), |all, value| combine(reading, all, value));
        }
        Tally { count: links.len(), weight: links.iter().fold(0.0, |all, link| all + link.number) }
    }
}
