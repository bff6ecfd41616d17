//! Draws the terrain, lit from the top left.

use egui::{Color32, Mesh, Painter, Rect, vec2};
use reflexa_stage::{Scene, Shape};

use super::from_above;
use super::projection::Map;
use crate::theme::Colours;

const CELLS: u32 = 48;
const LOWLAND: Color32 = Color32::from_rgb(0x4f, 0x8f, 0x4a);
const HIGHLAND: Color32 = Color32::from_rgb(0xb9, 0xcf, 0x72);

pub fn paint(painter: &Painter, map: &Map, scene: &Scene, colours: &Colours) {
    let Some(highest) = scene.hills.iter().map(|hill| hill[2].abs() as f32).reduce(f32::max) else { return };
    let area = scene.props.iter().find(|prop| prop.kind.shape == Shape::Area);
    let rect = area.map_or(map.screen, |area| {
        Rect::from_pos(map.to_screen(from_above(area.place))).expand(area.size * map.scale)
    });
    let mut mesh = Mesh::default();
    for (row, column) in (0..=CELLS).flat_map(|row| (0..=CELLS).map(move |column| (row, column))) {
        let at = rect.lerp_inside(vec2(column as f32, row as f32) / CELLS as f32);
        let (height, slope) = scene.ground(map.to_room(at).into());
        let grass = LOWLAND.lerp_to_gamma(HIGHLAND, (height / highest).clamp(0.0, 1.0));
        mesh.colored_vertex(
            at,
            colours.paper.lerp_to_gamma(grass, (0.5 + 0.45 * (slope.x - slope.y)).clamp(0.15, 0.85)),
        );
        if row > 0 && column > 0 {
            let corner = row * (CELLS + 1) + column;
            mesh.add_triangle(corner, corner - 1, corner - CELLS - 1);
            mesh.add_triangle(corner - 1, corner - CELLS - 1, corner - CELLS - 2);
        }
    }
    painter.add(mesh);
}
