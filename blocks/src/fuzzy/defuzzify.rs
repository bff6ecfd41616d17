//! From the rules' conclusions to one number for an output.

use super::infer::Work;
use super::operator::Norm;
use super::term::{Curve, Term};
use super::{Conclusion, Method, RuleBase, Spikes, Variable};

impl RuleBase {
    pub(super) fn spare_size(&self) -> usize {
        let values = |conclusion: &Conclusion| match &self.terms[conclusion.term].curve {
            Curve::Singletons(points) => 2 * points.len(),
            _ => 2,
        };
        let weighed = self.outputs().iter().map(|output| output.conclusions.iter().map(values).sum());
        weighed.fold(2 * self.resolution, usize::max)
    }

    /// Where a cell, or a share of one, lies.
    fn position(&self, [low, high]: [f64; 2], cell: f64) -> f64 {
        if self.dialect.samples_both_ends {
            // Divided last, so that a sample meets an upright edge at a round number, such as the end.
            let last = (self.resolution - 1).max(1) as f64;
            return if cell == last { high } else { low + cell * (high - low) / last };
        }
        low + (cell + self.dialect.sample_offset) * ((high - low) / self.resolution as f64)
    }

    /// A term's degree in each cell.
    fn sample(&self, term: &Term, extent: [f64; 2], variables: &[f64], degrees: &mut [f64]) {
        for (cell, degree) in degrees.iter_mut().enumerate() {
            *degree = term.degree(self.position(extent, cell as f64), variables);
        }
        let [low, high] = extent;
        if self.spikes == Spikes::Kept
            && degrees.iter().all(|&degree| degree == 0.0)
            && let Some([place, height]) = term.summit(variables)
            && (low..=high).contains(&place)
        {
            let cell = (place - low) / (high - low) * self.resolution as f64 - self.dialect.sample_offset;
            degrees[(cell.round() as usize).min(self.resolution - 1)] = height.max(0.0);
        }
    }

    pub(super) fn sample_outputs(&mut self) {
        for output in self.input_count..self.variables.len() {
            let output = &self.variables[output];
            let is_fixed = |term: usize| self.terms[term].variables().is_empty();
            if output.method.weighs_values() || !output.terms.clone().all(is_fixed) {
                continue;
            }
            let extent = self.extent(output, &[]);
            for term in output.terms.clone() {
                let mut degrees = vec![0.0; self.resolution];
                self.sample(&self.terms[term], extent, &[], &mut degrees);
                let first = degrees.iter().position(|&degree| degree > 0.0).unwrap_or(0);
                let end = degrees.iter().rposition(|&degree| degree > 0.0).map_or(0, |last| last + 1);
                self.terms[term].samples = Some((first, degrees[first..end].into()));
            }
        }
    }

    /// `None` if no rule fires.
    pub(super) fn defuzzify(&self, output: &Variable, work: &mut Work) -> Option<f64> {
        match output.method {
            _ if output.is_disabled => None,
            method if method.weighs_values() => self.weigh(output, work),
            method => {
                let extent = self.extent(output, work.variables);
                let (first, heights) = self.accumulate(output, extent, work)?;
                let cell = match method {
                    Method::Centroid => centroid(heights),
                    Method::Bisector => bisector(heights),
                    Method::SampledBisector => sampled_bisector(heights),
                    _ => self.peak(method, heights, |cell| self.position(extent, (first + cell) as f64)),
                };
                Some(self.position(extent, first as f64 + cell?))
            }
        }
    }

    fn weigh(&self, output: &Variable, work: &mut Work) -> Option<f64> {
        let weighed = work.spare.as_chunks_mut::<2>().0;
        let mut count = 0;
        let variables = &*work.variables;
        for conclusion in &output.conclusions {
            let strength = self.strength(conclusion, work.firing, variables);
            let mut add = |value: f64, weight: f64| {
                if self.dialect.merges_singletons
                    && let Some([_, total]) = weighed[..count].iter_mut().find(|[known, _]| *known == value)
                {
                    *total = conclusion.accumulation.apply(*total, weight);
                } else {
                    weighed[count] = [value, weight];
                    count += 1;
                }
            };
            match &self.terms[conclusion.term].curve {
                _ if strength <= 0.0 => {}
                Curve::Complement(..) => {}
                Curve::Function(expression) => add(expression.value(variables, strength), strength),
                Curve::Shape { shape, numbers, .. } => {
                    let value = shape.inverse(numbers.map(|number| number.value(variables)), strength);
                    add(value.unwrap_or(f64::NAN), strength);
                }
                Curve::Singletons(points) | Curve::Line(points) => {
                    for [x, y] in points {
                        add(x.value(variables), conclusion.activation.apply(strength, y.value(variables)));
                    }
                }
            }
        }
        let [sum, weight] = weighed[..count]
            .iter()
            .fold([0.0; 2], |[sum, total], [value, weight]| [sum + value * weight, total + weight]);
        (weight > 0.0).then(|| if output.method == Method::WeightedSum { sum } else { sum / weight })
    }

    /// The first cell that a firing rule reaches, and the heights from there to the last.
    fn accumulate<'w>(
        &self,
        output: &Variable,
        extent: [f64; 2],
        work: &'w mut Work,
    ) -> Option<(usize, &'w [f64])> {
        let (heights, moving) = work.spare.split_at_mut(self.resolution);
        let mut filled: Option<(usize, usize)> = None;
        // Under MAX, only the strongest of the rules that name a term can show.
        let can_merge = |a: &Conclusion, b: &Conclusion| {
            a.term == b.term
                && a.activation == b.activation
                && a.accumulation == Norm::Max
                && b.accumulation == Norm::Max
        };
        for merged in output.conclusions.chunk_by(can_merge) {
            let strengths =
                merged.iter().map(|conclusion| self.strength(conclusion, work.firing, work.variables));
            let strength = strengths.fold(0.0, |a, b| Norm::Max.apply(a, b));
            let term = &self.terms[merged[0].term];
            let (first, degrees) = match &term.samples {
                _ if strength <= 0.0 => continue,
                Some((first, degrees)) => (*first, &**degrees),
                None => {
                    self.sample(term, extent, work.variables, &mut moving[..self.resolution]);
                    (0, &moving[..self.resolution])
                }
            };
            let (low, high) = filled.unwrap_or((first, first));
            let from = low.min(first);
            let to = high.max(first + degrees.len());
            heights[from..low].fill(0.0);
            heights[high..to].fill(0.0);
            filled = Some((from, to));
            let cells = &mut heights[first..];
            // The usual pairs are spelt out, so that their loops vectorise.
            match (merged[0].activation, merged[0].accumulation) {
                (Norm::Min, Norm::Max) => add_term(cells, degrees, strength, Norm::Min, Norm::Max),
                (Norm::Product, Norm::Max) => add_term(cells, degrees, strength, Norm::Product, Norm::Max),
                (Norm::Min, Norm::Sum) => add_term(cells, degrees, strength, Norm::Min, Norm::Sum),
                (Norm::Min, Norm::AlgebraicSum) => {
                    add_term(cells, degrees, strength, Norm::Min, Norm::AlgebraicSum);
                }
                (activation, accumulation) => add_term(cells, degrees, strength, activation, accumulation),
            }
        }
        filled.map(|(from, to)| (from, &heights[from..to]))
    }

    fn peak(&self, method: Method, heights: &[f64], place: impl Fn(usize) -> f64) -> Option<f64> {
        let highest = heights.iter().copied().reduce(f64::max).filter(|&highest| highest > 0.0)?;
        let is_peak =
            |cell: &usize| heights[*cell] > 0.0 && heights[*cell] >= highest - self.dialect.tolerance;
        let mut peaks = (0..heights.len()).filter(is_peak);
        let mean = |cells: &mut dyn Iterator<Item = usize>| {
            let (sum, count) = cells.fold((0, 0), |(sum, count), cell| (sum + cell, count + 1));
            sum as f64 / f64::from(count)
        };
        let by_size = |&a: &usize, &b: &usize| place(a).abs().total_cmp(&place(b).abs());
        Some(match method {
            Method::SmallestPeak => peaks.min_by(by_size)? as f64,
            Method::LargestPeak => peaks.rev().max_by(by_size)? as f64,
            Method::LeftmostPeak => peaks.next()? as f64,
            Method::RightmostPeak => peaks.next_back()? as f64,
            _ if self.dialect.takes_first_peak_only => {
                mean(&mut (peaks.next()?..heights.len()).take_while(is_peak))
            }
            _ => mean(&mut peaks),
        })
    }
}

#[inline(always)]
fn add_term(heights: &mut [f64], degrees: &[f64], strength: f64, activation: Norm, accumulation: Norm) {
    for (height, &degree) in heights.iter_mut().zip(degrees) {
        *height = accumulation.apply(*height, activation.apply(strength, degree));
    }
}

/// Several sums side by side, in an order that is the same on every processor.
fn centroid(heights: &[f64]) -> Option<f64> {
    const SUMS: usize = 4;
    let (whole, rest) = heights.as_chunks::<SUMS>();
    let mut areas = [0.0; SUMS];
    let mut moments = [0.0; SUMS];
    let mut cells = [0.0, 1.0, 2.0, 3.0];
    for heights in whole.iter().chain([&std::array::from_fn(|i| rest.get(i).copied().unwrap_or(0.0))]) {
        for i in 0..SUMS {
            areas[i] += heights[i];
            moments[i] += heights[i] * cells[i];
            cells[i] += SUMS as f64;
        }
    }
    let area: f64 = areas.iter().sum();
    (area > 0.0).then(|| moments.iter().sum::<f64>() / area)
}

/// Between two humps of one area, the middle of the gap.
fn bisector(heights: &[f64]) -> Option<f64> {
    let half = heights.iter().sum::<f64>() / 2.0;
    let reach = |heights: &mut dyn Iterator<Item = &f64>| {
        let mut left = half;
        heights.zip(0..).find_map(|(&height, cell)| {
            left -= height;
            (height > 0.0 && left <= 1e-9 * half).then(|| f64::from(cell) + 0.5 + left / height)
        })
    };
    Some((reach(&mut heights.iter())? + (heights.len() - 1) as f64 - reach(&mut heights.iter().rev())?) / 2.0)
}

fn sampled_bisector(heights: &[f64]) -> Option<f64> {
    let half = heights.iter().sum::<f64>() / 2.0;
    let mut area = 0.0;
    let reaches_half = |height: &f64| {
        area += height;
        area >= half && area > 0.0
    };
    heights.iter().position(reaches_half).map(|cell| cell as f64)
}
