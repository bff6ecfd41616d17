//! Pairs the blocks that publish with those that listen.

use indexmap::IndexMap;
use reflexa_blocks::circuit::Circuit;
use reflexa_blocks::circuit::channel::End;

use super::flat::Flat;
use reflexa_source::limits;
use reflexa_source::problem::Problems;

/// The places of a channel's blocks in the circuit's lists.
#[derive(Default)]
pub struct Channel {
    pub senders: Vec<usize>,
    pub receivers: Vec<usize>,
}

/// The channels that have both ends. `None` after an error.
pub fn connect(flat: &Flat, circuit: &Circuit, problems: &mut Problems) -> Option<Vec<Channel>> {
    let mut channels = IndexMap::<&str, Channel>::new();
    let location =
        |end: &End| flat.nodes.iter().find(|node| node.path == end.path).map(|node| &node.location);
    let errors = problems.errors();
    let mut check = |end: &End, first: &End, help: String| {
        if end.width != first.width {
            let message = format!(
                "block `{}` has width {}, but block `{}` publishes width {} on the channel `{}`",
                end.path, end.width, first.path, first.width, end.channel
            );
            problems.error(location(end), message).help(help);
        }
    };
    for (index, sender) in circuit.senders.iter().enumerate() {
        let senders = &mut channels.entry(&sender.end.channel).or_default().senders;
        senders.push(index);
        check(
            &sender.end,
            &circuit.senders[senders[0]].end,
            "a channel has one width; use another for this".to_owned(),
        );
    }
    let mut unheard = Vec::new();
    for (index, receiver) in circuit.receivers.iter().enumerate() {
        let Some(channel) = channels.get_mut(&*receiver.end.channel) else {
            unheard.push(&receiver.end);
            continue;
        };
        let first = &circuit.senders[channel.senders[0]].end;
        check(&receiver.end, first, format!("give it `width = {}`", first.width));
        channel.receivers.push(index);
    }
    for end in unheard.into_iter().take(limits::PROBLEMS) {
        let message = format!(
            "nobody publishes on the channel `{}`, so block `{}` hears nothing",
            end.channel, end.path
        );
        problems.warning(location(end), message).suggest(&end.channel, channels.keys());
    }
    if problems.errors() > errors {
        return None;
    }
    Some(channels.into_values().filter(|channel| !channel.receivers.is_empty()).collect())
}
