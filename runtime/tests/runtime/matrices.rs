//! Matrices as parameters, and the blocks that work on whole vectors.

use reflexa_runtime::Change;

use crate::support::*;

#[test]
fn a_set_swaps_a_matrix_through_a_product_and_a_transpose() {
    let text = "params.m = [[1, 2], [3, 4]]\nsets.other.m = [[0, 1], [5, 0]]\noutputs.y = 'p[0][1]'
        blocks.t = { type = 'transpose', in = 'm' }\n\
        blocks.p = { type = 'matrix_product', left = 't', right = 'm' }
        members = { a = {}, b.set = 'other' }";
    let mut simulation = start(&diagram(text));
    simulation.step().unwrap();
    assert_eq!(across(&simulation, "y"), [14.0, 0.0]);
}

#[test]
fn a_state_space_oscillator_is_exact_at_a_coarse_step_and_follows_its_matrix() {
    let text = "params.a = [[0, 4], [-4, 0]]\n\
                outputs.y = 's[0]'\n\
                blocks.s = { type = 'state_space', in = 0, a = 'a', b = [[0], [0]], initial = [1, 0] }";
    let mut simulation = start(&diagram(text));
    assert_close(
        &follow(&mut simulation, "solo", "y", 50),
        &Vec::from_iter((0..50).map(|step| (0.4 * f64::from(step)).cos())),
    );
    simulation.apply(&Change::for_all().param("a", &[0.0; 4])).unwrap();
    assert_close(&follow(&mut simulation, "solo", "y", 2), &[20f64.cos(); 2]);
}

#[test]
fn a_winner_stays_on_a_tie_and_changes_only_when_it_may() {
    let text = "inputs = { x = [0, 0, 0], free = 1 }\n\
                blocks.w = { type = 'winner', in = 'x', when = 'free' }
        outputs = { out = 'w', value = 'w.value', changed = 'w.changed', last = 'w.chosen[2]' }";
    let mut simulation = start(&diagram(text));
    for (rivals, free, expected) in [
        ([1.0, 2.0, 3.0], 1.0, [2.0, 3.0, 1.0, 1.0]),
        ([3.0, 3.0, 3.0], 1.0, [2.0, 3.0, 0.0, 1.0]),
        ([9.0, 9.0, 1.0], 0.0, [2.0, 1.0, 0.0, 1.0]),
        ([9.0, 9.0, 1.0], 1.0, [0.0, 9.0, 1.0, 0.0]),
    ] {
        simulation.set_input("x", &rivals).unwrap();
        simulation.set_input("free", &[free]).unwrap();
        simulation.step().unwrap();
        assert_eq!(
            ["out", "value", "changed", "last"].map(|column| across(&simulation, column)[0]),
            expected
        );
    }
}

#[test]
fn a_loop_can_pick_elements_of_its_own_vector() {
    let fibonacci = |second: usize| {
        let next = format!("['pair[{second}]', 'pair[0] + pair[1]']");
        diagram(&format!(
            "blocks.pair = {{ type = 'delay', in = {next}, initial = [0, 1] }}\noutputs.y = 'pair[0]'"
        ))
    };
    assert_eq!(follow(&mut start(&fibonacci(1)), "solo", "y", 7), [0.0, 1.0, 1.0, 2.0, 3.0, 5.0, 8.0]);
    assert_says(fibonacci(2).load(), "`pair` has width 2, so index 2 is past its end");
}
