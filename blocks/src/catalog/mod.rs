//! The core blocks, one a file.

mod action;
mod and;
mod body;
mod clamp;
mod clock;
mod constant;
mod counter;
mod delay;
mod derivative;
mod distance;
mod edge;
mod formula;
mod gain;
mod hold;
mod integrator;
mod leaky_integrator;
mod lookup;
mod matrix;
mod max;
mod min;
mod not;
mod or;
mod poisson;
mod product;
mod pulse;
mod random;
mod rate_limiter;
mod reduce;
mod refractory;
mod relay;
mod select;
mod sigmoid;
mod sine;
mod step;
mod sum;
mod switch;
mod threshold;
mod timeline;
mod timer;

use crate::{BlockType, Builder, Value};

/// The blocks that every diagram can use, in the order of the reference.
pub fn core_blocks() -> Vec<BlockType> {
    let mut blocks = vec![
        constant::declare(),
        clock::declare(),
        step::declare(),
        pulse::declare(),
        sine::declare(),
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
        relay::declare(),
        delay::declare(),
        derivative::declare(),
        integrator::declare(),
        leaky_integrator::declare(),
        hold::declare(),
        rate_limiter::declare(),
        edge::declare(),
        counter::declare(),
        refractory::declare(),
        timer::declare(),
        poisson::declare(),
        random::declare(),
        matrix::declare(),
        reduce::declare(),
        select::declare(),
        distance::declare(),
        action::declare(),
        body::declare(),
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

fn norm(b: &mut Builder, vector: &[Value]) -> Value {
    if let [x, y, z] = *vector {
        return b.map([x, y, z], |[x, y, z]| (x * x + y * y + z * z).sqrt());
    }
    let zero = b.number(0.0);
    let squares = vector.iter().fold(zero, |total, &x| b.map([total, x], |[total, x]| total + x * x));
    b.map([squares], |[squares]| squares.sqrt())
}
