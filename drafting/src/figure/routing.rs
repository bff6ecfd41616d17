//! Leads wires at right angles around blocks, and beside other signals' wires.

use std::collections::HashMap;

use emath::{Pos2, Rangef, Rect, pos2};

use super::{Figure, Wire};

const CLEARANCE: f32 = 8.0;
/// The distance between wires that run side by side.
const PITCH: f32 = 6.0;
const STUB: f32 = 12.0;
/// The side of the squares by which blocks are looked up.
const CELL: f32 = 256.0;

type Signal = (usize, usize);

#[derive(Default)]
struct Router {
    blocks: HashMap<(i32, i32), Vec<Rect>>,
    /// The stretches that are taken: by direction and by position across it, in pitches.
    taken: HashMap<(bool, i32), Vec<(Rangef, Signal)>>,
}

fn cells(rect: Rect) -> impl Iterator<Item = (i32, i32)> {
    // Blocks that are absurdly far apart are not worth walking all the way between.
    let range = |low: f32, high: f32| ((low / CELL).floor() as i32..=(high / CELL).floor() as i32).take(64);
    range(rect.left(), rect.right()).flat_map(move |x| range(rect.top(), rect.bottom()).map(move |y| (x, y)))
}

fn stretch(a: Pos2, b: Pos2) -> ((bool, i32), Rangef) {
    match a.x == b.x {
        true => ((true, (a.x / PITCH).round() as i32), Rangef::new(a.y, b.y).as_positive()),
        false => ((false, (a.y / PITCH).round() as i32), Rangef::new(a.x, b.x).as_positive()),
    }
}

/// Routes the wires that `is_meant` picks; the others stay as they are.
pub fn route(figure: &mut Figure, is_meant: impl Fn(&Wire) -> bool) {
    let mut router = Router::default();
    for rect in figure.nodes.iter().map(|node| node.rect.expand2(emath::vec2(2.0, CLEARANCE - 2.0))) {
        cells(rect).for_each(|cell| router.blocks.entry(cell).or_default().push(rect));
    }
    let ends = |figure: &Figure, wire: &Wire| {
        (figure.nodes[wire.from.0].outlet(wire.from.1), figure.nodes[wire.to.0].inlet(wire.to.1))
    };
    let (mut order, kept): (Vec<usize>, Vec<usize>) =
        (0..figure.wires.len()).partition(|&index| is_meant(&figure.wires[index]));
    kept.iter().for_each(|&index| router.take(&figure.wires[index].points, figure.wires[index].from));
    // Short wires first: they have the least choice.
    order.sort_by_key(|&index| {
        let (from, to) = ends(figure, &figure.wires[index]);
        from.distance(to) as u32
    });
    for index in order {
        let ((from, to), signal) = (ends(figure, &figure.wires[index]), figure.wires[index].from);
        figure.wires[index].points = router.best(from, to, signal);
        router.take(&figure.wires[index].points, signal);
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

    /// Length, with much added for crossing a block or lying on another signal, and less for sharing one's own.
    fn cost(&self, a: Pos2, b: Pos2, signal: Signal) -> f32 {
        let (lane, range) = stretch(a, b);
        let (mut shared, mut clashes) = (0.0f32, 0.0);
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
            self.cost(port + emath::vec2(3.0 * direction, 0.0), pos2(x, port.y), signal)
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
        let (start, end) = (from + emath::vec2(3.0, 0.0), to - emath::vec2(3.0, 0.0));
        let mut best = (f32::INFINITY, vec![from, pos2(from.x, to.y), to]);
        if to.x - from.x >= 2.0 * STUB {
            let lanes = (((to.x - from.x - 2.0 * STUB) / PITCH) as i32).min(8);
            let near = |x: f32, direction: f32| {
                (0..=lanes).map(move |lane| (x / PITCH).round() * PITCH + direction * lane as f32 * PITCH)
            };
            for x in near(from.x + STUB, 1.0).chain(near(to.x - STUB, -1.0)) {
                let corners = [pos2(x, from.y), pos2(x, to.y)];
                let cost = self.cost(start, corners[0], signal)
                    + self.cost(corners[0], corners[1], signal)
                    + self.cost(corners[1], end, signal);
                let cost = cost + 0.02 * (x - (from.x + to.x) / 2.0).abs();
                if cost < best.0 {
                    best = (cost, vec![from, corners[0], corners[1], to]);
                }
            }
        }
        let direct = (to - from).abs();
        if best.0 > direct.x + direct.y + 100.0 {
            // A detour along a free height: just above or below one of the blocks in the way.
            let around = Rect::from_two_pos(from, to).expand2(emath::vec2(STUB, 320.0));
            let edges = self.blocks_in(around).flat_map(|block| [(block.top(), -1.0), (block.bottom(), 1.0)]);
            let mut heights: Vec<i32> = edges
                .flat_map(|(y, side)| (1..4).map(move |lane| (y / PITCH + side * lane as f32).round() as i32))
                .collect();
            heights.sort_by_key(|&lane| ((lane as f32 * PITCH - (from.y + to.y) / 2.0).abs() as i32, lane));
            heights.dedup();
            for y in heights.into_iter().take(240).map(|lane| lane as f32 * PITCH) {
                let along = self.cost(pos2(from.x + 3.0 * STUB, y), pos2(to.x - 3.0 * STUB, y), signal);
                if along + (y - from.y).abs() * 0.4 + (y - to.y).abs() >= best.0 {
                    continue;
                }
                let ((out, leaving), (back, arriving)) =
                    (self.turn(from, 1.0, y, signal), self.turn(to, -1.0, y, signal));
                let cost = 40.0 + leaving + arriving + self.cost(pos2(out, y), pos2(back, y), signal);
                if cost < best.0 {
                    best = (
                        cost,
                        vec![from, pos2(out, from.y), pos2(out, y), pos2(back, y), pos2(back, to.y), to],
                    );
                }
            }
        }
        best.1.dedup();
        best.1
    }
}

/// A wire with its corners cut.
pub fn rounded(points: &[Pos2], radius: f32) -> Vec<Pos2> {
    // A straight wire has no corners to round.
    let turns = points.windows(3).filter(|three| three[0].x != three[2].x && three[0].y != three[2].y);
    let corners = turns.flat_map(|three| {
        let (before, corner, after) = (three[0] - three[1], three[1], three[2] - three[1]);
        let radius = radius.min(before.length() / 2.1).min(after.length() / 2.1);
        let (a, b) = (before.normalized() * radius, after.normalized() * radius);
        [corner + a, corner + (a + b) * 0.27, corner + b]
    });
    points.first().copied().into_iter().chain(corners).chain(points.last().copied()).collect()
}
