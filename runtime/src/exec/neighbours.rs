//! Finds whose messages each listener hears, and remembers that for as long as nobody moves.

use reflexa_blocks::circuit::channel::Reading;
use reflexa_blocks::math::max;

use super::grid::{Grid, Neighbour};

/// The links that are remembered, for each member. A denser crowd is searched anew on every step.
const MOST_LINKS: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub struct Message {
    pub member: usize,
    pub place: [f64; 3],
    /// Where its values start.
    pub values: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Listener {
    pub member: usize,
    pub place: [f64; 3],
    pub radius: f64,
}

impl Listener {
    /// If so, it needs no links.
    pub fn hears_everyone(&self, reading: Reading) -> bool {
        self.radius.is_infinite() && !matches!(reading, Reading::Nearest(_))
    }
}

/// A message that a listener hears.
#[derive(Clone, Copy)]
pub struct Link {
    pub message: usize,
    /// Its distance for one who listens to the nearest, and else its weight.
    pub number: f64,
}

/// Of one receiver in one run.
#[derive(Clone, Default)]
pub struct Neighbours {
    messages: Vec<Message>,
    listeners: Vec<Listener>,
    /// Those of each listener in turn, in the order in which they count.
    links: Vec<Link>,
    /// Where each listener's links end.
    ends: Vec<usize>,
    most_links: usize,
    /// The most messages of one member.
    senders: usize,
    grid: Grid,
    found: Vec<Neighbour>,
}

pub fn make_room<T>(list: &mut Vec<T>, room: usize) {
    list.reserve(room.saturating_sub(list.len()));
}

impl Neighbours {
    pub fn reserve(&mut self, reading: Reading, members: usize, senders: usize) {
        let messages = members * senders;
        self.senders = senders;
        let each = if let Reading::Nearest(count) = reading { count } else { MOST_LINKS };
        self.most_links = members * messages.min(each);
        make_room(&mut self.messages, messages);
        make_room(&mut self.listeners, members);
        make_room(&mut self.links, self.most_links + messages);
        make_room(&mut self.ends, members);
        make_room(&mut self.found, messages);
        self.grid.reserve(messages);
    }

    /// Hands each listener to `hear`, with its links.
    pub fn visit(
        &mut self,
        messages: &[Message],
        listeners: &[Listener],
        reading: Reading,
        mut hear: impl FnMut(&Listener, &[Link]),
    ) {
        if self.messages != messages || self.listeners != listeners {
            self.forget(messages, listeners, reading);
        }
        let mut start = 0;
        for (listener, &end) in listeners.iter().zip(&self.ends) {
            hear(listener, &self.links[start..end]);
            start = end;
        }
        // Those who stand in one place share a search.
        let mut searched = None;
        for (index, listener) in listeners.iter().enumerate().skip(self.ends.len()) {
            if !listener.hears_everyone(reading) {
                let from = Some((listener.place, listener.radius));
                if std::mem::replace(&mut searched, from) != from {
                    self.find(listener, reading);
                }
                self.link(listener, reading);
            }
            hear(listener, &self.links[start..]);
            if index == self.ends.len() && self.links.len() <= self.most_links {
                start = self.links.len();
                self.ends.push(start);
            }
            self.links.truncate(start);
        }
    }

    fn forget(&mut self, messages: &[Message], listeners: &[Listener], reading: Reading) {
        messages.clone_into(&mut self.messages);
        listeners.clone_into(&mut self.listeners);
        self.links.clear();
        self.ends.clear();
        let places = messages.iter().map(|message| message.place);
        let radii = || listeners.iter().map(|listener| listener.radius).filter(|radius| radius.is_finite());
        if matches!(reading, Reading::Nearest(_)) {
            self.grid.fill(places, None);
        } else if radii().next().is_some() {
            self.grid.fill(places, Some(radii().sum::<f64>() / radii().count() as f64));
        }
    }

    /// Leaves in `found` the messages that a listener may hear, in the order in which they count.
    fn find(&mut self, listener: &Listener, reading: Reading) {
        if let Reading::Nearest(count) = reading {
            return self.find_nearest(listener, count);
        }
        self.grid.within(listener.place, listener.radius, &mut self.found);
        self.found.sort_unstable_by_key(|found| found.index);
    }

    /// With enough to spare for the listener's own.
    fn find_nearest(&mut self, listener: &Listener, count: usize) {
        let (radius, wanted) = (listener.radius, count + self.senders);
        let mut reach = self.grid.cell_size.min(radius);
        loop {
            let has_seen_all = self.grid.within(listener.place, reach, &mut self.found);
            if self.found.len() >= wanted || reach >= radius {
                break;
            }
            reach = if has_seen_all { radius } else { (2.0 * reach).min(radius) };
        }
        let order = |a: &Neighbour, b: &Neighbour| {
            a.distance_squared.total_cmp(&b.distance_squared).then(a.index.cmp(&b.index))
        };
        if self.found.len() > wanted {
            self.found.select_nth_unstable_by(wanted, order);
            self.found.truncate(wanted);
        }
        self.found.sort_unstable_by(order);
    }

    fn link(&mut self, listener: &Listener, reading: Reading) {
        let others =
            self.found.iter().filter(|found| self.messages[found.index as usize].member != listener.member);
        let link = |found: &Neighbour| {
            let distance = found.distance_squared.sqrt();
            let number = match reading {
                Reading::Nearest(_) => distance,
                Reading::Weighted => max(0.0, 1.0 - distance / listener.radius),
                _ => 1.0,
            };
            Link { message: found.index as usize, number }
        };
        let most = if let Reading::Nearest(count) = reading { count } else { usize::MAX };
        self.links.extend(others.take(most).map(link));
    }
}
