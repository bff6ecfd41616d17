//! Times Mamdani rule bases beside fuzzylite, on the same inputs and at the same resolution.
//!
//! It needs Debian's `fuzzylite` and its examples.

use std::error::Error;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use reflexa_runtime::{Setup, Simulation};

const EXAMPLES: &str = "/usr/share/doc/fuzzylite/examples/mamdani";
const ROWS: usize = 4096;
const RUNS: usize = 10;

type Outcome<T> = Result<T, Box<dyn Error>>;

fn fuzzylite(args: &[&str]) -> Outcome<String> {
    let output =
        Command::new("fuzzylite").args(args).output().map_err(|error| format!("fuzzylite: {error}"))?;
    Ok(String::from_utf8(output.stdout)?)
}

/// Seconds an evaluation, and the first output for each row.
fn run_block(simulation: &mut Simulation, names: &[&str], rows: &[Vec<f64>]) -> Outcome<(f64, Vec<f64>)> {
    let start = Instant::now();
    let mut answers = Vec::with_capacity(RUNS * rows.len());
    for row in std::iter::repeat_n(rows, RUNS).flatten() {
        for (name, &value) in names.iter().zip(row) {
            simulation.set_input(name, &[value])?;
        }
        simulation.step()?;
        answers.extend(simulation.value("solo", "y"));
    }
    Ok((start.elapsed().as_secs_f64() / answers.len() as f64, answers))
}

fn compare(case: &str, folder: &Path) -> Outcome<()> {
    let engine = format!("{EXAMPLES}/{case}.fll");
    let table = folder.join("rows.fld").display().to_string();
    let description = std::fs::read_to_string(&engine)?;
    let entries =
        |key: &'static str| description.lines().filter_map(move |line| line.trim().strip_prefix(key));
    let inputs: Vec<&str> = entries("InputVariable: ").collect();
    let output = entries("OutputVariable: ").next().ok_or("no output")?;
    let resolution = entries("defuzzifier: Centroid ").next().ok_or("no centroid")?;

    let count = ROWS.to_string();
    let text = fuzzylite(&[
        "-i",
        &engine,
        "-of",
        "fld",
        "-scope",
        "AllVariables",
        "-values",
        &count,
        "-decimals",
        "12",
    ])?;
    std::fs::write(&table, &text)?;
    let numbers = |line: &str| line.split_whitespace().map(str::parse).collect::<Result<Vec<f64>, _>>().ok();
    let rows: Vec<Vec<f64>> = text.lines().filter_map(numbers).collect();
    let report = fuzzylite(&["benchmark", &engine, &table, &RUNS.to_string()])?;
    let mut lines = report.lines().filter(|line| line.contains('\t')).map(|line| line.split('\t'));
    let mut cells = lines.next().ok_or("no report")?.zip(lines.next().ok_or("no report")?);
    let nanoseconds: f64 = cells.find(|(name, _)| *name == "mean(t)").ok_or("no mean time")?.1.parse()?;
    let theirs = nanoseconds * 1e-9 / rows.len() as f64;

    let wiring: String =
        inputs.iter().map(|name| format!("inputs.{name} = 0\nblocks.f.in.{name} = '{name}'\n")).collect();
    let block = format!(
        "blocks.f.type = 'fuzzy'\nblocks.f.file = '{EXAMPLES}/{case}.fcl'\nblocks.f.resolution = {resolution}"
    );
    let mut simulation =
        Simulation::new(&Setup::from_text(format!("outputs.y = 'f.{output}'\n{wiring}{block}")).load()?)?;
    let (ours, answers) = run_block(&mut simulation, &inputs, &rows)?;
    let (unchanged, _) = run_block(&mut simulation, &inputs, &vec![rows[rows.len() / 2].clone(); ROWS])?;
    let difference =
        rows.iter().zip(answers).map(|(row, answer)| (row[inputs.len()] - answer).abs()).fold(0.0, f64::max);
    println!(
        "{case}: {:.0} ns against fuzzylite's {:.0}, {:.1} times as fast; {:.0} ns unchanged; \
         answers within {difference:.0e}",
        ours * 1e9,
        theirs * 1e9,
        theirs / ours,
        unchanged * 1e9
    );
    Ok(())
}

fn main() -> Outcome<()> {
    let folder = tempfile::tempdir()?;
    ["SimpleDimmer", "ObstacleAvoidance", "octave/investment_portfolio", "octave/mamdani_tip_calculator"]
        .into_iter()
        .try_for_each(|case| compare(case, folder.path()))
}
