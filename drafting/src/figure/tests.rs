use emath::Rect;
use reflexa_source::document::Address;

use super::Figure;
use super::layout::Cache;
use crate::document::workspace::Workspace;

#[test]
fn in_every_bundled_diagram_nothing_covers_a_block() {
    for name in reflexa_runtime::bundled_diagrams() {
        let workspace = Workspace::open(&Address::new(name.as_ref())).unwrap();
        let figure = Figure::new(&workspace, "", &mut Cache::default());
        // This scene is only a cast.
        assert!(!figure.wires.is_empty() || name == "lib:ebdi/scare", "{name}");
        for frame in &figure.frames {
            for (key, rect) in figure.boxes().filter(|(key, _)| **key != frame.key) {
                let is_inside = frame.rect.with_min_y(frame.title_rect().bottom()).contains_rect(rect);
                let is_clear = rect.contains_rect(frame.rect) || !rect.intersects(frame.rect.shrink(1.0));
                assert!(is_inside || is_clear, "{name}: {key:?} is across the edge of {:?}", frame.key);
            }
        }
        for (index, node) in figure.nodes.iter().enumerate() {
            assert!(
                figure.nodes[..index].iter().all(|other| !other.rect.intersects(node.rect)),
                "{name}: {:?}",
                node.key
            );
            assert!(figure.tags.iter().all(|tag| !tag.rect.intersects(node.rect)), "{name}: {:?}", node.key);
            let mut stretches = figure.wires.iter().flat_map(|wire| wire.points.windows(2));
            assert!(
                stretches.all(|ends| !Rect::from_two_pos(ends[0], ends[1]).intersects(node.rect.shrink(1.0))),
                "{name}: a wire over {:?}",
                node.key
            );
        }
    }
}
