use crate::{BlockType, Builder, Family};

pub fn declare() -> BlockType {
    BlockType::new("clock", Family::Source, build)
        .other_names("time, digital clock, ramp")
        .summary("The time since the run began.")
        .icon("50,100 85,85 100,50 85,15 50,0 15,15 0,50 15,85 50,100; 50,80 50,50 72,40")
        .equations("out = k h")
        .output("out", "The time in seconds.")
}

fn build(b: &mut Builder) {
    b.output("out", b.time());
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::testing::Rig;

    #[test]
    fn counts_seconds() {
        assert_eq!(Rig::new(declare()).step_size(0.5).run(3), [0.0, 0.5, 1.0]);
    }
}
