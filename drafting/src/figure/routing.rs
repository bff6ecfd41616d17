//! Leads wires at right angles around blocks, and beside other signals' wires.

use std::collections::HashMap;

use emath::{Pos2, Rangef, Rect, pos2, vec2};

use super::frame::Frame;
use super::{Figure, Port, Wire, stubs};

const CLEARANCE: f32 = 8.0;
/// The distance between wires that run side by side.
const PITCH: f32 = 6.0;
const STUB: f32 = 12.0;
/// The side of the squares by which blocks are looked up.
const CELL: f32 = 256.0;

/// The output that a wire comes from.
type Signal = Port;

/// A line that wires can run along, by its position in pitches.
#[derive(PartialEq, Eq, Hash)]
enum Lane {
    Upright(i32),
    Level(i32),
}

struct Route {
    cost: f32,
    points: Vec<Pos2>,
}

#[derive(Default)]
struct Router {
    blocks: HashMap<(i32, i32), Vec<Rect>>,
    /// The stretches that wires have taken.
    taken: HashMap<Lane, Vec<(Rangef, Signal)>>,
}

fn cells(rect: Rect) -> impl Iterator<Item = (i32, i32)> {
    // Blocks that are absurdly far apart are not worth walking all the way between.
    let range = |low: f32, high: f32| ((low / CELL).floor() as i32..=(high / CELL).floor() as i32).take(64);
    range(rect.left(), rect.right()).flat_map(move |x| range(rect.top(), rect.bottom()).map(move |y| (x, y)))
}

fn stretch(a: Pos2, b: Pos2) -> (Lane, Rangef) {
    if a.x == b.x {
        (Lane::Upright((a.x / PITCH).round() as i32), Rangef::new(a.y, b.y).as_positive())
    } else {
        (Lane::Level((a.y / PITCH).round() as i32), Rangef::new(a.x, b.x).as_positive())
    }
}

/// Routes the wires that `is_meant` picks; the others stay as they are.
pub fn route(figure: &mut Figure, is_meant: impl Fn(&Wire) -> bool) {
    for index in 0..figure.wires.len() {
        let (_, end) = figure.ends(&figure.wires[index]);
        figure.wires[index].is_stub = figure.wants_stub(&figure.wires[index]);
        if figure.wires[index].is_stub {
            figure.wires[index].points = vec![end - vec2(stubs::LENGTH, 0.0), end];
        }
    }
    figure.make_tags();
    let mut router = Router::default();
    let blocks = figure.nodes.iter().map(|node| node.rect.expand2(vec2(2.0, CLEARANCE - 2.0)));
    let words = figure.tags.iter().map(|tag| tag.rect).chain(figure.frames.iter().map(Frame::words_rect));
    for rect in blocks.chain(words) {
        for cell in cells(rect) {
            router.blocks.entry(cell).or_default().push(rect);
        }
    }
    let mut order = Vec::new();
    for (index, wire) in figure.wires.iter().enumerate() {
        if is_meant(wire) && !wire.is_stub {
            order.push(index);
        } else {
            router.take(&wire.points, wire.from);
        }
    }
    // Short wires first: they have the least choice.
    order.sort_by_key(|&index| {
        let (from, to) = figure.ends(&figure.wires[index]);
        from.distance(to) as u32
    });
    for index in order {
        let (from, to) = figure.ends(&figure.wires[index]);
        let wire = &mut figure.wires[index];
        wire.points = router.best(from, to, wire.from);
        router.take(&wire.points, wire.from);
    }
}

impl Router {
    fn blocks_in(&self, rect: Rect) -> impl Iterator<Item = &Rect> {
        cells(rect)
            .filter_map(|cell| self.blocks.get(&cell))
            .flatten()
            .filter(move |block| block.intersects(rect))
    }

    fn take(&mut self, points: &[Pos2], signal: Signal) {
        for (lane, range) in points.windows(2).map(|pair| stretch(pair[0], pair[1])) {
            self.taken.entry(lane).or_default().push((range, signal));
        }
    }

    /// Length, with much added for crossing a block or lying on another signal, and less for sharing one's
    /// own.
    fn cost(&self, a: Pos2, b: Pos2, signal: Signal) -> f32 {
        let (lane, range) = stretch(a, b);
        let mut shared = 0.0f32;
        let mut clashes = 0.0;
        for &(other, owner) in self.taken.get(&lane).into_iter().flatten() {
            let overlap = range.max.min(other.max) - range.min.max(other.min);
            if owner == signal {
                shared = shared.max(overlap);
            } else if overlap > -1.0 {
                clashes += 150.0 + 2.0 * overlap;
            }
        }
        range.span() - 0.6 * shared
            + clashes
            + 20_000.0 * self.blocks_in(Rect::from_two_pos(a, b)).count() as f32
    }

    /// The cheapest way out of a port to the height `y`, or into one from there: its turning point and cost.
    fn turn(&self, port: Pos2, direction: f32, y: f32, signal: Signal) -> (f32, f32) {
        let cost = |x: f32| {
            self.cost(port + vec2(3.0 * direction, 0.0), pos2(x, port.y), signal)
                + self.cost(pos2(x, port.y), pos2(x, y), signal)
        };
        let first = ((port.x + direction * STUB) / PITCH).round() * PITCH;
        // Beside the port, or else beyond a wider block that is in the way.
        let in_the_way = self.blocks_in(Rect::from_two_pos(pos2(first, port.y), pos2(first, y)));
        let beyond = in_the_way
            .map(|block| (direction * block.left()).max(direction * block.right()))
            .reduce(f32::max);
        let starts =
            [first].into_iter().chain(beyond.map(|edge| direction * (edge / PITCH + 1.0).ceil() * PITCH));
        let choices = starts
            .flat_map(|start| (0..8).map(move |lane| start + direction * lane as f32 * PITCH))
            .map(|x| (x, cost(x)));
        choices.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((first, 0.0))
    }

    fn best(&self, from: Pos2, to: Pos2, signal: Signal) -> Vec<Pos2> {
        let mut best = Route { cost: f32::INFINITY, points: vec![from, pos2(from.x, to.y), to] };
        if to.x - from.x >= 2.0 * STUB {
            self.try_one_step(from, to, signal, &mut best);
        }
        let direct = (to - from).abs();
        if best.cost > direct.x + direct.y + 100.0 {
            self.try_detours(from, to, signal, &mut best);
        }
        best.points.dedup();
        best.points
    }

    /// Level, then upright near one of the ends, then level again.
    fn try_one_step(&self, from: Pos2, to: Pos2, signal: Signal, best: &mut Route) {
        let start = from + vec2(3.0, 0.0);
        let end = to - vec2(3.0, 0.0);
        let lanes = (((to.x - from.x - 2.0 * STUB) / PITCH) as i32).min(8);
        let near = |x: f32, direction: f32| {
            (0..=lanes).map(move |lane| (x / PITCH).round() * PITCH + direction * lane as f32 * PITCH)
        };
        for x in near(from.x + STUB, 1.0).chain(near(to.x - STUB, -1.0)) {
            let first = pos2(x, from.y);
            let second = pos2(x, to.y);
            let off_centre = (x - (from.x + to.x) / 2.0).abs();
            let cost = self.cost(start, first, signal)
                + self.cost(first, second, signal)
                + self.cost(second, end, signal)
                + 0.02 * off_centre;
            if cost < best.cost {
                *best = Route { cost, points: vec![from, first, second, to] };
            }
        }
    }

    /// The heights just above and below the blocks in the way, the nearest first.
    fn detour_heights(&self, from: Pos2, to: Pos2) -> Vec<f32> {
        let mut lanes = Vec::new();
        for block in self.blocks_in(Rect::from_two_pos(from, to).expand2(vec2(STUB, 320.0))) {
            for apart in [1.0, 2.0, 3.0] {
                lanes.push((block.top() / PITCH - apart).round() as i32);
                lanes.push((block.bottom() / PITCH + apart).round() as i32);
            }
        }
        lanes.sort_by_key(|&lane| ((lane as f32 * PITCH - (from.y + to.y) / 2.0).abs() as i32, lane));
        lanes.dedup();
        lanes.into_iter().take(240).map(|lane| lane as f32 * PITCH).collect()
    }

    fn try_detours(&self, from: Pos2, to: Pos2, signal: Signal, best: &mut Route) {
        for y in self.detour_heights(from, to) {
            let along = self.cost(pos2(from.x + 3.0 * STUB, y), pos2(to.x - 3.0 * STUB, y), signal);
            let least_cost = along + (y - from.y).abs() * 0.4 + (y - to.y).abs();
            if least_cost >= best.cost {
                continue;
            }
            let (out, leaving) = self.turn(from, 1.0, y, signal);
            let (back, arriving) = self.turn(to, -1.0, y, signal);
            let cost = 40.0 + leaving + arriving + self.cost(pos2(out, y), pos2(back, y), signal);
            if cost < best.cost {
                let points = vec![from, pos2(out, from.y), pos2(out, y), pos2(back, y), pos2(back, to.y), to];
                *best = Route { cost, points };
            }
        }
    }
}

/// A wire with its corners cut.
pub fn rounded(points: &[Pos2], radius: f32) -> Vec<Pos2> {
    let mut cut = Vec::from_iter(points.first().copied());
    for &[previous, corner, next] in points.array_windows() {
        let is_straight = previous.x == next.x || previous.y == next.y;
        if is_straight {
            continue;
        }
        let before = previous - corner;
        let after = next - corner;
        let radius = radius.min(before.length() / 2.1).min(after.length() / 2.1);
        let back = before.normalized() * radius;
        let onward = after.normalized() * radius;
        cut.extend([corner + back, corner + (back + onward) * 0.27, corner + onward]);
    }
    cut.extend(points.last());
    cut
}
