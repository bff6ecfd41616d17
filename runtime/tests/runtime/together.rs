//! Channels between members.

use proptest::prelude::*;
use reflexa_runtime::Change;

use crate::support::*;

const CROWD: &str = "
params = { place = [0, 0, 0], value = 0, reach = 1, on = 1 }
blocks.say = { type = 'publish', channel = 'c', in = 'value', place = 'place', when = 'on' }
blocks.near = { type = 'nearest', channel = 'c', place = 'place', radius = 'reach', count = 2 }
";

fn gatherers() -> String {
    ["mean", "weighted", "sum", "min", "max"]
        .map(|with| {
            format!(
                "blocks.{with}_of = {{ type = 'gather', channel = 'c', place = 'place', \
                 radius = 'reach', with = '{with}' }}\n"
            )
        })
        .concat()
}

#[derive(Clone, Debug)]
struct Person {
    place: [i32; 3],
    value: i32,
    reach: f64,
    is_on: bool,
}

fn person() -> impl Strategy<Value = Person> {
    let reach = prop::sample::select(vec![0.5, 2.5, 7.5, 1e6, 1e6, f64::INFINITY]);
    let place = prop_oneof![3 => [-9..9i32, -9..9, 0..2], 1 => Just([0; 3])];
    (place, -50..50i32, reach, prop::bool::weighted(0.8)).prop_map(|(place, value, reach, is_on)| Person {
        place,
        value,
        reach,
        is_on,
    })
}

/// What one of them should gather, found by looking at everyone.
fn gathered(people: &[Person], listener: usize) -> [f64; 7] {
    let Person { place, reach, .. } = people[listener];
    let mut heard = Vec::new();
    for (index, other) in people.iter().enumerate() {
        let square: i32 = (0..3).map(|axis| (other.place[axis] - place[axis]).pow(2)).sum();
        let distance = f64::from(square).sqrt();
        if index != listener && other.is_on && distance <= reach {
            heard.push((distance, f64::from(other.value)));
        }
    }
    heard.sort_by(|a, b| a.0.total_cmp(&b.0));
    let values = || heard.iter().map(|(_, value)| *value);
    let weighted =
        |of: fn(f64) -> f64| heard.iter().map(|(far, value)| (1.0 - far / reach) * of(*value)).sum::<f64>();
    let nth = |nth: usize| heard.get(nth).map_or(0.0, |(_, value)| *value);
    [
        values().sum::<f64>() / heard.len().max(1) as f64,
        weighted(|value| value) / weighted(|_| 1.0).max(1e-9),
        values().sum(),
        values().reduce(f64::min).unwrap_or(0.0),
        values().reduce(f64::max).unwrap_or(0.0),
        nth(0),
        nth(1),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, ..seeded() })]

    #[test]
    fn the_grid_finds_what_looking_at_everyone_finds(
        mut people in prop::collection::vec(person(), 1..250),
        changes in prop::collection::vec((any::<prop::sample::Index>(), person()), 4),
    ) {
        let mut text = format!("{CROWD}{}", gatherers());
        for (index, Person { place, value, reach, is_on }) in people.iter().enumerate() {
            let params = format!("place = {place:?}, value = {value}, reach = {reach}, on = {is_on}");
            text += &format!("members.m{index}.params = {{ {params} }}\n");
        }
        let mut simulation = start(&diagram(&text));
        simulation.watch(["*_of", "near"]).unwrap();
        let columns = ["mean_of", "weighted_of", "sum_of", "min_of", "max_of", "near[0]", "near[1]"];
        // Each change is of one kind, so that no other hides it from what is remembered.
        for (kind, (who, new)) in changes.into_iter().enumerate() {
            let who = who.index(people.len());
            let person = &mut people[who];
            let change = Change::for_members([format!("m{who}")]);
            let change = match kind {
                0 => change.param("place", &set(&mut person.place, new.place).map(f64::from)),
                1 => change.param("reach", &[set(&mut person.reach, new.reach)]),
                2 => change.param("on", &[set(&mut person.is_on, new.is_on).into()]),
                _ => change.param("value", &[set(&mut person.value, new.value).into()]),
            };
            for step in 0..4 {
                if step == 2 {
                    simulation.apply(&change).unwrap();
                }
                simulation.step().unwrap();
            }
            for index in 0..people.len() {
                let got = columns.map(|column| simulation.value(&format!("m{index}"), column).expect(column));
                assert_close(&got, &gathered(&people, index));
            }
        }
    }
}

fn set<T: Copy>(field: &mut T, value: T) -> T {
    *field = value;
    value
}

#[test]
fn a_message_arrives_one_step_later_and_never_from_oneself() {
    let text = "params.k = 1\noutputs.y = 'heard'\nblocks.t.type = 'clock'\n\
                blocks.say = { type = 'publish', channel = 'c', in = 'k + 10 * t' }
        blocks.heard = { type = 'gather', channel = 'c' }\nmembers = { a = {}, b.params.k = 100 }";
    assert_close(&follow(&mut start(&diagram(text)), "a", "y", 3), &[0.0, 100.0, 101.0]);
}

#[test]
fn threads_and_a_snapshot_change_no_bit_of_a_hall() {
    let folder = Folder::new();
    let cast =
        "[members.g]\ncount = 1100\nparams = { seat.grid.columns = 40, initial_mood.uniform = [-1, 1] }";
    let setup = reflexa_runtime::Setup::new("lib:audience/hall").cast(folder.file("cast.toml", cast));
    let [mut one, mut three] = [1, 3].map(|threads| {
        let mut simulation = start(&setup);
        simulation.set_threads(threads);
        simulation
    });
    assert!(everything(&mut one, 15) == everything(&mut three, 15));
    let snapshot = three.snapshot();
    everything(&mut three, 3);
    three.restore(&snapshot);
    assert!(everything(&mut one, 10) == everything(&mut three, 10));
}

#[test]
fn a_misspelt_channel_is_a_warning_and_a_wrong_width_an_error() {
    let text = |listener| {
        format!(
            "blocks.a = {{ type = 'publish', channel = 'mood', in = [1, 2] }}\n\
             blocks.b = {{ type = 'gather', {listener} }}"
        )
    };
    let model = diagram(&text("channel = 'moood'")).load().unwrap();
    assert!(model.warnings()[0].to_string().contains("did you mean `mood`"));
    assert!(refusal(&diagram(&text("channel = 'mood'"))).to_string().contains("width = 2"));
}

#[test]
fn many_who_listen_by_distance_from_one_place_are_warned_of() {
    let warnings = |cast: &str| {
        let simulation = start(&diagram(&format!("{CROWD}outputs.y = 'near'\nmembers.g = {{ {cast} }}")));
        simulation.warnings().iter().map(ToString::to_string).collect::<String>()
    };
    assert!(warnings("count = 700").contains("700 members share one place, so in block `near`"));
    assert_eq!(warnings("count = 3"), "");
    assert_eq!(warnings("count = 700, params.on = 0"), "");
    assert_eq!(warnings("count = 700, params.place.grid.columns = 20"), "");
}
