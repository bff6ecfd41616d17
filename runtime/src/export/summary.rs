//! A run in a few lines, for a person.

use std::collections::BTreeMap;
use std::fmt;

use reflexa_source::limits::grouped;
use reflexa_source::text::counted;
use reflexa_source::time;
use unicode_width::UnicodeWidthStr;

use crate::exec::capture::Statistics;
use crate::{Batch, Model, Simulation};

/// Each column's range and mean, and the counts of actions. Print it to see them.
pub struct Summary {
    model: Model,
    columns: Vec<(String, Statistics)>,
    counts: BTreeMap<String, u64>,
    steps: u64,
}

impl Summary {
    /// An empty summary of what the simulation watches.
    pub fn new(simulation: &Simulation) -> Self {
        let model = simulation.model().clone();
        let columns = simulation.columns().map(|name| (name.to_owned(), Statistics::EMPTY)).collect();
        let counts = model.program.told_actions().map(|action| (action.name.clone(), 0)).collect();
        Self { columns, counts, model, steps: 0 }
    }

    /// Adds a batch. Of one with rows, only those count.
    pub fn add(&mut self, batch: &Batch) {
        for ((_, total), part) in self.columns.iter_mut().zip(&batch.statistics) {
            total.add(*part);
        }
        for (column, (_, total)) in self.columns.iter_mut().enumerate() {
            for &value in (0..batch.steps.len()).flat_map(|row| batch.values(row, column)) {
                if value.is_finite() {
                    total.add(Statistics { min: value, max: value, sum: value, count: 1 });
                }
            }
        }
        let declared = &batch.model.program.circuit.actions;
        let mut counts = vec![0; declared.len()];
        for event in &batch.events.list {
            counts[event.action as usize] += 1;
        }
        for (action, count) in declared.iter().zip(counts).filter(|(_, count)| *count > 0) {
            *self.counts.entry(action.name.clone()).or_default() += count;
        }
        self.steps = batch.steps_taken();
    }
}

/// About four significant digits.
fn rounded(number: f64) -> String {
    let short: f64 = format!("{number:.3e}").parse().unwrap_or(number);
    match number.abs() {
        0.0 => "0".to_owned(),
        1e-4..1e3 => short.to_string(),
        1e3..1e9 => format!("{number:.0}"),
        _ => format!("{short:e}"),
    }
}

/// The first cell of each row to the left, the others to the right.
fn write_table<const N: usize>(
    f: &mut fmt::Formatter,
    header: [&str; N],
    rows: Vec<[String; N]>,
) -> fmt::Result {
    if rows.is_empty() {
        return Ok(());
    }
    let rows: Vec<[String; N]> = [header.map(str::to_owned)].into_iter().chain(rows).collect();
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
    writeln!(f)?;
    for row in &rows {
        for (column, (cell, width)) in row.iter().zip(widths).enumerate() {
            let padding = " ".repeat(width - cell.width());
            if column == 0 {
                write!(f, "  {cell}{padding}")?;
            } else {
                write!(f, "   {padding}{cell}")?;
            }
        }
        writeln!(f)?;
    }
    Ok(())
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let members = self.model.members().len();
        let h = self.model.step_size();
        let seconds = time::seconds(self.steps.saturating_sub(1), h);
        let who = counted(members, "member");
        writeln!(
            f,
            "{}\n{who} for {seconds} s, in steps of {} s, with seed {}",
            self.model.title(),
            rounded(h),
            self.model.seed()
        )?;

        let signal = |(name, of): &(String, Statistics)| {
            let shown = |number: f64| if of.count == 0 { "-".to_owned() } else { rounded(number) };
            [name.clone(), shown(of.min), shown(of.sum / of.count as f64), shown(of.max)]
        };
        write_table(f, ["signal", "min", "mean", "max"], self.columns.iter().map(signal).collect())?;

        let action = |(name, &count): (&String, &u64)| {
            [name.to_owned(), grouped(count), rounded(count as f64 / members as f64)]
        };
        write_table(f, ["action", "count", "per member"], self.counts.iter().map(action).collect())
    }
}
