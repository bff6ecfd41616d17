use crate::math::{pick, steps};
use crate::{BlockType, Builder, Family, Field};

pub fn declare() -> BlockType {
    BlockType::new("step", Family::Source, build)
        .other_names("heaviside, switch on")
        .summary("Jumps from one value to another at a given time.")
        .icon("0,10 50,10 50,90 100,90")
        .equations("out = k >= steps(at) ? after : before")
        .field(Field::signal("at", "When it jumps.").unit("s").default(1.0))
        .field(Field::signal("before", "The value until then.").default(0.0))
        .field(Field::signal("after", "The value from then on.").default(1.0))
        .output("out", "The value.")
}

fn build(b: &mut Builder) {
    let [at, before, after] = b.fields(["at", "before", "after"]);
    let jump = b.map([at, b.dt()], |[at, h]| steps(at, h));
    let out =
        b.map([b.step(), jump, before, after], |[k, jump, before, after]| pick(k >= jump, after, before));
    b.output("out", out);
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::testing::Rig;

    #[test]
    fn lands_on_its_step() {
        assert_eq!(Rig::new(declare()).step_size(0.01).set("at", 0.07).run(8)[6..], [0.0, 1.0]);
    }
}
