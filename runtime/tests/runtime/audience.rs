//! Members, drawn values, cues and recorded inputs.

use reflexa_runtime::{Batch, Setup};

use crate::support::*;

const PARAMS: &str = r#"
params = { x = { value = 1, min = 0, max = 100 }, seat = [0, 0, 1] }
outputs = { x = "x", seat = "seat" }
sets = { high.x = 9, low.x = 2 }
"#;

fn with(tables: &str) -> Setup {
    diagram(&format!("{PARAMS}{tables}"))
}

fn first_step(setup: &Setup, column: &str) -> Vec<f64> {
    let mut simulation = start(setup);
    simulation.step().unwrap();
    across(&simulation, column)
}

#[test]
fn draws_have_their_distribution_within_the_limits() {
    let drawn = |rule: &str| {
        first_step(&with(&format!("members.g = {{ count = 4000, params.x = {{ {rule} }} }}")), "x")
    };
    let (mean, variance) = mean_and_variance(&drawn("normal = [50, 2]"));
    assert!((mean - 50.0).abs() < 0.13 && (variance - 4.0).abs() < 0.36, "{mean}, {variance}");
    let clamped = drawn("uniform = [-10, 10]");
    let zeros = clamped.iter().filter(|&&x| x == 0.0).count();
    assert!((1870..2130).contains(&zeros) && clamped.iter().all(|x| (0.0..10.0).contains(x)));
}

#[test]
fn a_members_draw_depends_on_its_name_and_the_seed_alone() {
    let setup = |count| with("").members(count).param("x", "{ uniform = [0, 9] }");
    assert_eq!(first_step(&setup(2), "x"), first_step(&setup(30), "x")[..2]);
    assert_ne!(first_step(&setup(2), "x"), first_step(&setup(2).seed(5), "x"));
}

#[test]
fn a_grid_seats_a_group_in_rows() {
    let setup = with(
        "members = { ada = {}, g = { count = 5, params.seat.grid = { columns = 2, first = [-1, \
         3, 1], back = [0, 2, 0] } } }",
    );
    assert_eq!(first_step(&setup, "seat[0]"), [0.0, -1.0, 0.0, -1.0, 0.0, -1.0]);
    assert_eq!(first_step(&setup, "seat[1]"), [0.0, 3.0, 3.0, 5.0, 5.0, 7.0]);
}

#[test]
fn an_own_value_outlives_a_swap_with_a_warning_until_it_is_cleared() {
    let setup = with(
        "members.ada.params.x = 5\ncues = [{ at = 0.1, set = \"high\" }, { at = 0.2, clear = [\"x\"] }]",
    );
    let model = setup.load().unwrap();
    assert_eq!(
        Vec::from_iter(model.warnings().iter().map(|warning| warning.message())),
        ["the new set's `x` has no effect on `ada`"]
    );
    assert_eq!(follow(&mut start(&setup), "ada", "x", 3), [5.0, 5.0, 9.0]);
}

#[test]
fn a_fade_that_is_cut_short_goes_on_from_where_it_was() {
    let setup =
        with("cues = [{ at = 0, set = \"high\", fade = 0.4 }, { at = 0.2, set = \"low\", fade = 0.3 }]");
    assert_close(&follow(&mut start(&setup), "solo", "x", 7), &[1.0, 3.0, 5.0, 4.0, 3.0, 2.0, 2.0]);
}

#[test]
fn a_cast_file_replaces_members_adds_to_sets_and_drops_orphaned_cues() {
    let folder = Folder::new();
    let cast = folder.file("cast.toml", "sets.high.seat = 7\nmembers = { bo.set = \"high\", cy = {} }");
    let setup = with(
        "members = { ada = {}, bo = {} }\ncues = [{ at = 0, members = [\"ada\", \"bo\"], params.x = 4 }]",
    )
    .cast(cast);
    assert!(setup.load().unwrap().warnings()[0].message().contains("`ada` is dropped"));
    assert_eq!((first_step(&setup, "x"), first_step(&setup, "seat[2]")), (vec![4.0, 1.0], vec![7.0, 1.0]));
}

#[test]
fn a_cue_can_lengthen_a_delay_for_one_member_alone() {
    let text = "params.lag = 0.1\nblocks.t.type = \"clock\"\n\
                blocks.d = { type = \"delay\", in = \"t\", time = \"lag\" }\noutputs.d = \"d\"\n\
                cues = [{ at = 1, members = \"ada\", params.lag = 0.5 }]\nmembers.ada = {}\n";
    let alone = follow(&mut start(&diagram(text)), "ada", "d", 20);
    assert_close(&alone[14..17], &[0.9, 1.0, 1.1]);
    assert_eq!(
        alone,
        follow(&mut start(&diagram(&format!("{text}members.bo.params.lag = 9"))), "ada", "d", 20)
    );
}

#[test]
fn recorded_rows_reach_a_group_a_member_and_everyone() {
    let folder = Folder::new();
    let table = folder.file("inputs.csv", "time,member,u\n0,,0\n0.2,g,2\n0.4,g_2,10\n0.6,,6\n");
    let setup =
        diagram("inputs.u.between = \"linear\"\noutputs.u = \"u\"\nmembers = { ada = {}, g.count = 2 }")
            .inputs(table);
    let of = |member| follow(&mut start(&setup), member, "u", 8);
    assert_close(&of("ada"), &[0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 6.0]);
    assert_close(&of("g_2"), &[0.0, 1.0, 2.0, 6.0, 10.0, 8.0, 6.0, 6.0]);
}

#[test]
fn a_footer_in_a_cast_and_inputs_past_the_end_get_warnings() {
    let folder = Folder::new();
    let setup = diagram("inputs.u = 0").cast(folder.file("cast.csv", "name\nada\nTotal\n"));
    let model = setup.inputs(folder.file("inputs.csv", "time,u\n2000,1\n")).load().unwrap();
    let messages = Vec::from_iter(model.warnings().iter().map(|warning| warning.message()));
    assert_eq!(
        messages,
        ["this row becomes a member", "the inputs go on to 2000 s, but the run ends at 10 s"]
    );
}

#[test]
fn thinned_rows_sum_pulses_and_sample_the_rest() {
    let mut simulation =
        start(&diagram("duration = 0.6\noutputs = { held = 1, counted = { from = 1, pulse = true } }"));
    let mut batch = Batch::of_rows(simulation.model(), 0.3);
    simulation.advance(u64::MAX, &mut batch).unwrap();
    assert_eq!(
        [0, 1, 2].map(|row| [0, 1].map(|column| batch.values(row, column)[0])),
        [[1.0, 1.0], [1.0, 3.0], [1.0, 3.0]]
    );
}

#[test]
fn the_crowd_table_is_for_members_who_are_only_counted() {
    let setup =
        diagram("params.x = 7\noutputs.y = 'x'\ncrowd.x = { grid = { columns = 9, first = 1, across = 2 } }");
    for (setup, expected) in [(setup.clone(), vec![7.0]), (setup.members(3), vec![1.0, 3.0, 5.0])] {
        let mut simulation = start(&setup);
        simulation.step().unwrap();
        assert_eq!(across(&simulation, "y"), expected);
    }
}
