//! The core blocks, one a file.

mod action;
mod and;
mod assert;
mod bearing;
mod body;
mod clamp;
mod clock;
mod constant;
mod counter;
mod delay;
mod derivative;
mod diagonal;
mod distance;
mod edge;
mod event_calculus;
mod filter;
mod formula;
mod fuzzy;
mod gain;
mod gap;
mod gather;
mod hold;
mod integrator;
mod leaky_integrator;
mod lookup;
mod lookup_2d;
mod matrix;
mod matrix_product;
mod max;
mod membership;
mod min;
mod nearest;
mod noise;
mod not;
mod or;
mod oscillator;
mod pid;
mod poisson;
mod product;
mod prop;
mod publish;
mod pulse;
mod random;
mod rate_limiter;
mod reduce;
mod refractory;
mod relay;
mod reshape;
mod select;
mod sigmoid;
mod sine;
mod spring;
mod state_machine;
mod state_space;
mod step;
mod stop;
mod sum;
mod switch;
pub mod terrain;
mod threshold;
mod timeline;
mod timer;
mod transfer_function;
mod transpose;
mod window;
mod winner;

use crate::{BlockType, Builder, Field, FieldKind, Value};

/// The blocks that every diagram can use, in the order of the reference.
pub fn core_blocks() -> Vec<BlockType> {
    let mut blocks = vec![
        constant::declare(),
        clock::declare(),
        step::declare(),
        pulse::declare(),
        sine::declare(),
        oscillator::declare(),
        timeline::declare(),
        formula::declare(),
        gain::declare(),
        sum::declare(),
        product::declare(),
        min::declare(),
        max::declare(),
        and::declare(),
        or::declare(),
        not::declare(),
        threshold::declare(),
        clamp::declare(),
        sigmoid::declare(),
        switch::declare(),
        lookup::declare(),
        lookup_2d::declare(),
        relay::declare(),
        stop::declare(),
        assert::declare(),
        gap::declare(),
        delay::declare(),
        derivative::declare(),
        integrator::declare(),
        leaky_integrator::declare(),
        hold::declare(),
        window::declare(),
        filter::declare(),
        spring::declare(),
        pid::declare(),
        transfer_function::declare(),
        state_space::declare(),
        rate_limiter::declare(),
        edge::declare(),
        counter::declare(),
        refractory::declare(),
        timer::declare(),
        poisson::declare(),
        random::declare(),
        noise::declare(),
        matrix::declare(),
        matrix_product::declare(),
        transpose::declare(),
        diagonal::declare(),
        reshape::declare(),
        reduce::declare(),
        select::declare(),
        winner::declare(),
        distance::declare(),
        bearing::declare(),
        membership::declare(),
        fuzzy::declare(),
        state_machine::declare(),
        event_calculus::declare(),
        publish::declare(),
        gather::declare(),
        nearest::declare(),
        action::declare(),
        body::declare(),
        prop::declare(),
        terrain::declare(),
    ];
    blocks.sort_by_key(|block| block.family as u8);
    blocks
}

/// The fields `min` and `max`, which must not cross.
fn limits(b: &mut Builder) -> [Value; 2] {
    let [low, high] = b.fields(["min", "max"]);
    if let (Some(low), Some(high)) = (b.fixed(low), b.fixed(high))
        && low > high
    {
        b.refuse("min", format!("{low} is above max, {high}"));
    }
    [low, high]
}

/// What a table gives outside its points.
fn beyond() -> Field {
    let doc = "Beyond the ends: their values, or the line through the last two points.";
    Field::new("beyond", FieldKind::Choice(&["hold", "extend"]), doc)
}

fn norm(b: &mut Builder, vector: &[Value]) -> Value {
    if let [x, y, z] = *vector {
        return b.map([x, y, z], |[x, y, z]| (x * x + y * y + z * z).sqrt());
    }
    let zero = b.number(0.0);
    let squares = vector.iter().fold(zero, |total, &x| b.map([total, x], |[total, x]| total + x * x));
    b.map([squares], |[squares]| squares.sqrt())
}

/// What an action can take along.
fn action_details() -> [Field; 2] {
    [
        Field::new("words", FieldKind::Words, "Fixed details, such as `{ part = \"head\" }`.").optional(),
        Field::new("values", FieldKind::Values, "Signals to send along, such as `{ amount = \"fear\" }`.")
            .optional(),
    ]
}

/// The blocks whose results have been corrected since, as recordings of format 1 need them.
pub fn blocks_as_in_format_1() -> [BlockType; 2] {
    [fuzzy::declare_as_in_format_1(), state_space::declare_as_in_format_1()]
}

/// Adds the fields that both ends of a channel have.
fn on_channel(block: BlockType, when: &'static str) -> BlockType {
    block
        .whole_vectors()
        .field(Field::new(
            "channel",
            FieldKind::Text,
            "The channel's name, which is the same in all diagrams of a run.",
        ))
        .field(Field::signal("place", "Where this member is.").unit("m").default_vector(&[0.0; 3]).late())
        .field(Field::signal("when", when).default(1.0).late())
}

/// Adds the fields of a block that listens to a channel.
fn listening(block: BlockType) -> BlockType {
    on_channel(block, "It hears nobody while this is false.")
        .field(
            Field::signal("radius", "How far it hears.")
                .unit("m")
                .at_least(0.0)
                .default(f64::INFINITY)
                .late(),
        )
        .field(
            Field::new("width", FieldKind::Count, "The numbers that each member publishes.")
                .within(1.0, 100.0)
                .default(1.0),
        )
}
