//! A game's loop: a block of its own, an input each frame, and the actions that come back.

use reflexa_runtime::blocks::{BlockType, Builder, Family, Field};
use reflexa_runtime::{Error, Setup, Simulation};

const DIAGRAM: &str = r#"
inputs.noise = { default = 0, unit = "dB" }
blocks.ear = { type = "from_decibels", in = "noise - 80" }
blocks.guard = { use = "lib:reflexive/agent", amplitude = "ear" }
members.guard.count = 2
"#;

fn from_decibels(b: &mut Builder) {
    let level = b.field("in");
    let amplitude = b.map([level], |[level]| reflexa_runtime::blocks::math::pow(10.0, level / 20.0));
    b.output("out", amplitude);
}

fn main() -> Result<(), Error> {
    let block = BlockType::new("from_decibels", Family::Math, from_decibels)
        .field(Field::signal("in", "A level in decibels."))
        .output("out", "The amplitude.");
    let model = Setup::from_text(DIAGRAM).block(block).load()?;
    let noise = model.input("noise")?;
    let mut simulation = Simulation::new(&model)?;
    for frame in 0..300 {
        simulation.set(&noise, &[if frame == 100 { 90.0 } else { 30.0 }])?;
        simulation.step()?;
        for action in simulation.actions() {
            println!("{:.2} s  {}: {}", action.time(), action.member(), action.name());
        }
    }
    Ok(())
}
