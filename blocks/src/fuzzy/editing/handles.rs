//! The points by which a term is dragged.

use super::RuleFile;
use crate::fuzzy::shape::{SPELLINGS, Shape};
use crate::fuzzy::term::Curve;

/// The numbers of a term that one point stands for, by their places.
#[derive(Clone, Copy)]
enum Handle {
    Place(usize),
    /// A distance from the number before it.
    Width(usize),
    /// A place, then a degree.
    Point(usize),
}

impl RuleFile<'_> {
    fn written_number(self, term: usize, place: usize) -> Option<f64> {
        let span = self.base.terms[term].written.numbers.get(place)?.clone()?;
        self.text[span].replace(' ', "").parse().ok().filter(|number: &f64| number.is_finite())
    }

    fn handles_of(self, term: usize) -> Vec<Handle> {
        let own = &self.base.terms[term];
        let mut handles = match &own.curve {
            _ if !own.variables().is_empty() => Vec::new(),
            Curve::Line(points) | Curve::Singletons(points) if own.written.numbers.len() > 1 => {
                (0..points.len()).map(|point| Handle::Point(2 * point)).collect()
            }
            Curve::Shape { shape, .. } => {
                let spelling = SPELLINGS.iter().find(|known| known.shape == *shape && !known.is_short);
                let meanings = spelling.into_iter().flat_map(|spelling| spelling.numbers.split(','));
                let handle = |(place, meaning): (usize, &str)| match meaning.rsplit(' ').next() {
                    Some("slope" | "direction") => None,
                    Some("sd" | "width") => Some(Handle::Width(place)),
                    _ => Some(Handle::Place(place)),
                };
                meanings.enumerate().filter_map(handle).collect()
            }
            _ if own.written.numbers.len() == 1 && !own.is_curve() => vec![Handle::Place(0)],
            _ => Vec::new(),
        };
        handles.retain(|&handle| self.point_of(term, handle).is_some());
        handles
    }

    fn point_of(self, term: usize, handle: Handle) -> Option<[f64; 2]> {
        let own = &self.base.terms[term];
        let number = |place| self.written_number(term, place);
        let on_curve = |x: f64| [x, if own.is_curve() { own.degree(x, &[]) } else { 1.0 }];
        Some(match (handle, &own.curve) {
            (Handle::Point(place), _) => [number(place)?, number(place + 1)?],
            (Handle::Width(place), _) => on_curve(number(place - 1)? + number(place)?),
            // A foot is on the axis, even under an upright side.
            (Handle::Place(place @ (0 | 2)), Curve::Shape { shape: Shape::Triangle, .. })
            | (Handle::Place(place @ (0 | 3)), Curve::Shape { shape: Shape::Trapezoid, .. }) => {
                [number(place)?, 0.0]
            }
            (Handle::Place(place), _) => on_curve(number(place)?),
        })
    }

    /// Each as a place and a degree.
    pub fn handles(self, term: usize) -> Vec<[f64; 2]> {
        self.handles_of(term).into_iter().filter_map(|handle| self.point_of(term, handle)).collect()
    }

    /// A handle stops at its neighbours, where they must stay in order.
    pub fn with_handle_at(self, term: usize, index: usize, [x, degree]: [f64; 2]) -> Option<String> {
        let own = &self.base.terms[term];
        let points = self.handles(term);
        let is_ordered = match own.curve {
            Curve::Shape { shape, .. } => shape.is_tangled([3.0, 2.0, 1.0, 0.0]),
            _ => true,
        };
        let neighbour = |index: Option<usize>| Some(points.get(index?).filter(|_| is_ordered)?[0]);
        let x = x.max(neighbour(index.checked_sub(1)).unwrap_or(x));
        let x = x.min(neighbour(Some(index + 1)).unwrap_or(x));
        let numbers = match *self.handles_of(term).get(index)? {
            Handle::Place(place) => vec![(place, x)],
            Handle::Point(place) => vec![(place, x), (place + 1, degree.clamp(0.0, 1.0))],
            Handle::Width(place) => {
                let width = (x - self.written_number(term, place - 1)?).abs();
                vec![(place, format!("{width:.3e}").parse().ok().filter(|width| *width > 0.0)?)]
            }
        };
        let splice =
            |(place, number): (usize, f64)| Some((own.written.numbers[place].clone()?, number.to_string()));
        Some(self.spliced(numbers.into_iter().filter_map(splice).collect()))
    }
}
