//! A diagram as the editor lays it out, on white.

use ecolor::Color32;
use emath::{Rect, pos2, vec2};

use super::{Anchor, Picture, cut_short};
use crate::colours::LIGHT;
use crate::document::outline::Part;
use crate::document::workspace::Workspace;
use crate::figure::Figure;
use crate::figure::icons::{Icon, icon};
use crate::figure::node::{HEADER, LETTER, Node, Row, note_lines, wrapped};
use crate::figure::routing::rounded;

/// Of the top diagram; of a scene that is only a cast, its first member's.
pub fn draw(workspace: &Workspace) -> Picture {
    let mut figures = workspace
        .roles()
        .map(|(prefix, address)| (Figure::new(workspace, prefix, &mut Default::default()), address));
    let (figure, address) =
        figures.find(|(figure, _)| !figure.nodes.is_empty()).unwrap_or((Figure::default(), &workspace.top));
    let bounds = figure.bounds();
    let footnotes = footnotes(&figure);
    let below = if footnotes.is_empty() { 0.0 } else { 14.0 * footnotes.len() as f32 + 16.0 };
    let mut picture =
        Picture::new(bounds.with_max_y(bounds.bottom() + below).expand(16.0), &workspace.title(address));
    for (index, line) in footnotes.iter().enumerate() {
        picture.text(
            bounds.left_bottom() + vec2(0.0, 24.0 + 14.0 * index as f32),
            Anchor::Start,
            line,
            9.0,
            LIGHT.text,
        );
    }
    for frame in &figure.frames {
        let pale = |share| Color32::WHITE.lerp_to_gamma(frame.colour, share);
        picture.rect(frame.rect, 8.0, pale(0.06), Some(pale(0.45)));
        let title = cut_short(&frame.title, (frame.rect.width() / 8.2) as usize);
        let ink = frame.colour.lerp_to_gamma(LIGHT.text, 0.4);
        picture.text(frame.rect.min + vec2(10.0, 15.0), Anchor::Start, &title, 14.0, ink);
    }
    for (_, ends @ [_, end]) in figure.stub_starts() {
        picture.line(ends, 1.2, LIGHT.faint);
        picture.line([end + vec2(0.0, -4.0), end + vec2(6.0, 0.0), end + vec2(0.0, 4.0)], 0.0, LIGHT.faint);
    }
    for wire in &figure.wires {
        picture.line(rounded(&wire.points, 6.0), 1.2, LIGHT.faint);
    }
    for tag in &figure.tags {
        picture.rect(tag.rect, 7.0, LIGHT.panel, Some(LIGHT.line));
        let text = cut_short(&tag.text, (tag.rect.width() / LETTER) as usize - 1);
        picture.text(tag.rect.center(), Anchor::Middle, &text, 8.5, LIGHT.text);
    }
    for node in &figure.nodes {
        if node.key.part == Part::Note { note(&mut picture, node) } else { card(&mut picture, node) }
    }
    for tip in figure.wires.iter().filter_map(|wire| wire.points.last()) {
        picture.line([*tip, *tip + vec2(-7.0, -3.2), *tip + vec2(-7.0, 3.2)], 0.0, LIGHT.faint);
    }
    picture
}

/// As much of a row as its box has room for.
fn fitted(node: &Node, row: &Row) -> String {
    let taken =
        node.outputs.iter().find(|(_, y)| *y == row.y).map_or(0, |(port, _)| port.chars().count() + 2);
    cut_short(&row.text, (((node.rect.width() - 10.0) / (0.95 * LETTER)) as usize).saturating_sub(taken))
}

/// Paper has no tooltips, so the rows that are cut short stand whole below the figure.
fn footnotes(figure: &Figure) -> Vec<String> {
    let letters = (figure.bounds().width() / LETTER) as usize;
    let of_node = |node: &Node| -> Vec<String> {
        let cut = node.rows.iter().filter(|row| row.y > HEADER && fitted(node, row) != row.text);
        cut.flat_map(|row| wrapped(&format!("{}: {}", node.key.name, row.text), letters)).collect()
    };
    figure.nodes.iter().flat_map(of_node).collect()
}

fn note(picture: &mut Picture, node: &Node) {
    picture.rect(node.rect, 3.0, Color32::WHITE.lerp_to_gamma(LIGHT.positive, 0.12), None);
    for (index, line) in note_lines(&node.kind, node.rect.width()).iter().enumerate() {
        picture.text(
            node.rect.min + vec2(8.0, 15.0 + 15.0 * index as f32),
            Anchor::Start,
            line,
            10.5,
            LIGHT.text,
        );
    }
}

fn card(picture: &mut Picture, node: &Node) {
    let rect = node.rect;
    let is_block = node.key.part == Part::Block;
    let radius = if is_block { 6.0 } else { 16.0 };
    let tint = Color32::WHITE.lerp_to_gamma(node.colour, 0.2);
    if node.is_subsystem {
        picture.rect(rect.translate(vec2(4.0, 4.0)), radius, Color32::WHITE, Some(node.colour));
    }
    picture.rect(rect, radius, tint, Some(node.colour));
    if is_block && rect.height() > HEADER {
        picture.rect(rect.with_min_y(rect.top() + HEADER).shrink(0.6), radius - 1.0, Color32::WHITE, None);
    }
    let square = Rect::from_center_size(rect.min + vec2(19.0, HEADER / 2.0), vec2(16.0, 14.0));
    let ink = node.colour.lerp_to_gamma(LIGHT.text, 0.35);
    match icon(&node.kind) {
        Icon::Lines(strokes) => {
            for points in strokes {
                picture.line(points.iter().map(|&(x, y)| square.lerp_inside(vec2(x, 1.0 - y))), 1.3, ink);
            }
        }
        Icon::Sign(sign) => picture.text(square.center(), Anchor::Middle, sign, 9.0, ink),
    }
    let room = ((rect.width() - 36.0) / (1.1 * LETTER)) as usize;
    picture.text(
        rect.min + vec2(34.0, 11.0),
        Anchor::Start,
        &cut_short(&node.key.name, room),
        11.0,
        LIGHT.text,
    );
    picture.text(rect.min + vec2(34.0, 24.0), Anchor::Start, &node.kind, 8.0, LIGHT.faint);
    for (index, (port, y)) in node.outputs.iter().enumerate() {
        picture.dot(node.outlet(index), 2.5, LIGHT.faint);
        if *y > HEADER {
            picture.text(node.outlet(index) - vec2(7.0, 0.0), Anchor::End, port, 9.0, LIGHT.text);
        }
    }
    for row in node.rows.iter().filter(|row| row.y > HEADER) {
        picture.text(
            pos2(rect.left() + 7.0, rect.top() + row.y),
            Anchor::Start,
            &fitted(node, row),
            9.0,
            if row.has_port { LIGHT.text } else { ink },
        );
    }
}
