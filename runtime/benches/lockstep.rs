//! Times the bundled models on one thread, with all members taking each step together as a paced run does.

use std::error::Error;
use std::time::Instant;

use reflexa_runtime::{Setup, Simulation};

const MEMBERS: usize = 10_000;
const SECONDS: f64 = 60.0;

/// A cast in which everyone has a seat of their own, and each quarter another set.
fn cast(sets: [&str; 4]) -> String {
    let group = |(index, set): (usize, &str)| {
        let first = format!("[{}, {}, 1.2]", -10 + 10 * (index as i32 % 2), 3 + 5 * (index / 2));
        let seats = format!(
            "{{ grid = {{ columns = 50, first = {first}, across = [0.2, 0, 0], back = [0, 0.1, 0] }} }}"
        );
        format!("[members.g{index}]\ncount = {}\nset = [{set}]\nparams = {{ seat = {seats} }}\n", MEMBERS / 4)
    };
    sets.into_iter().enumerate().map(group).collect()
}

fn time(
    name: &str,
    setup: Setup,
    mut before_step: impl FnMut(&mut Simulation) -> Result<(), reflexa_runtime::Error>,
) -> Result<(), Box<dyn Error>> {
    let mut simulation = Simulation::new(&setup.duration(SECONDS).load()?)?;
    let start = Instant::now();
    let mut actions = 0;
    while !simulation.is_finished() {
        before_step(&mut simulation)?;
        simulation.step()?;
        actions += simulation.actions().len();
    }
    let elapsed = start.elapsed().as_secs_f64();
    let each = elapsed * 1e9 / (simulation.model().members().len() as u64 * simulation.steps_taken()) as f64;
    println!(
        "{name}: {each:.0} ns a member and step, {:.1} times real time ({actions} actions)",
        SECONDS / elapsed
    );
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("cast.toml");

    std::fs::write(&path, cast([""; 4]))?;
    time("agent, one sound", Setup::new("lib:reflexive/agent").cast(&path), |simulation| {
        let is_loud = simulation.time() % 10.0 > 5.0;
        simulation.set_input("amplitude", &[if is_loud { 1.5 } else { 0.0 }])
    })?;

    std::fs::write(&path, cast(["'attentive'", "'restless'", "'bored'", "'jumpy'"]))?;
    time("audience, four sounds", Setup::new("lib:reflexive/audience").cast(&path), |_| Ok(()))?;

    for (members, columns) in [(1000, 32), (10_000, 100)] {
        let place = format!("{{ grid = {{ columns = {columns} }} }}");
        let cast = format!(
            "[members.m]\ncount = {members}\nparams = {{ seat = {place}, initial_mood.uniform = [-1, 1] }}"
        );
        let blocks = "params.seat = [0, 0, 0]\n\
            blocks.it = { use = 'lib:emotion/appraisal', place = 'seat', contagion_radius = 2.2 }";
        time(&format!("contagion among {members}"), Setup::from_text(format!("{blocks}\n{cast}")), |_| {
            Ok(())
        })?;
    }
    time("hall of 2,000", Setup::new("lib:audience/hall").members(2000), |simulation| {
        simulation.set_input("talk_quality", &[if simulation.time() < 40.0 { -1.0 } else { 1.0 }])
    })?;
    for scene in ["emotion/firefighters", "ebdi/scare", "attention/sergeant", "synthesis/meadow"] {
        time(scene, Setup::new(format!("lib:{scene}")), |_| Ok(()))?;
    }
    Ok(())
}
