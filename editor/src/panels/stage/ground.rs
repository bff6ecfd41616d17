//! Draws the terrain, lit from the top left.

use egui::{Color32, Mesh, Painter, Rect, vec2};
use reflexa_runtime::blocks::hosting::hill;

use super::map::Map;
use crate::driver::scene::Scene;
use crate::theme::Colours;

const CELLS: u32 = 48;
const LOWLAND: Color32 = Color32::from_rgb(0x4f, 0x8f, 0x4a);
const HIGHLAND: Color32 = Color32::from_rgb(0xb9, 0xcf, 0x72);

/// The height and the two slopes.
fn ground(scene: &Scene, [x, y]: [f32; 2]) -> [f32; 3] {
    let parts = scene
        .hills
        .iter()
        .map(|&[top_x, top_y, height, radius]| hill([x.into(), y.into(), top_x, top_y, height, radius]));
    parts.fold([0.0; 3], |sum, part| std::array::from_fn(|index| sum[index] + part[index] as f32))
}

/// Without terrain, nobody counts as being in the air.
pub fn height_above(scene: &Scene, [x, y, z]: [f32; 3]) -> f32 {
    if scene.hills.is_empty() { 0.0 } else { (z - ground(scene, [x, y])[0]).clamp(0.0, 10.0) }
}

pub fn paint(painter: &Painter, map: &Map, scene: &Scene, colours: &Colours) {
    let Some(highest) = scene.hills.iter().map(|hill| hill[2].abs() as f32).reduce(f32::max) else { return };
    let area = scene.props.iter().find(|prop| prop.look.shape == "area");
    let rect = area
        .map_or(map.screen, |area| Rect::from_pos(map.to_screen(area.place)).expand(area.size * map.scale));
    let mut mesh = Mesh::default();
    for (row, column) in (0..=CELLS).flat_map(|row| (0..=CELLS).map(move |column| (row, column))) {
        let at = rect.lerp_inside(vec2(column as f32, row as f32) / CELLS as f32);
        let [height, east, north] = ground(scene, map.to_room(at));
        let grass = LOWLAND.lerp_to_gamma(HIGHLAND, (height / highest).clamp(0.0, 1.0));
        mesh.colored_vertex(
            at,
            colours.paper.lerp_to_gamma(grass, (0.5 + 0.45 * (east - north)).clamp(0.15, 0.85)),
        );
        if row > 0 && column > 0 {
            let corner = row * (CELLS + 1) + column;
            mesh.add_triangle(corner, corner - 1, corner - CELLS - 1);
            mesh.add_triangle(corner - 1, corner - CELLS - 1, corner - CELLS - 2);
        }
    }
    painter.add(mesh);
}
