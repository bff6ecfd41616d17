//! Holds the engine, with all its shortcuts, to a plain interpreter of the same circuit.

use std::collections::HashMap;
use std::fmt::Write;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use reflexa_blocks::circuit::{Origin, Start, Work};
use reflexa_blocks::kernels::kernel::evaluate;
use reflexa_blocks::kernels::lanes::Vectors;
use reflexa_blocks::random::{self, Stream};

use super::*;
use crate::Setup;
use crate::compile::program::Program;

/// One member, one operation at a time, with nothing shared, skipped or overwritten.
struct Interpreter {
    numbers: Vec<f64>,
    delay_buffers: HashMap<(usize, i64), f64>,
}

impl Interpreter {
    fn new(program: &Program, member: MemberKeys) -> Self {
        let start = |origin: &Origin| match *origin {
            Origin::Fixed(number) => number,
            Origin::State(register) => match &program.circuit.registers[register] {
                register if register.start == Start::Stream => {
                    Stream::new(member.stream_key, random::key(0, &register.key.path), register.key.element)
                        .state()
                }
                register => {
                    if let Start::Fixed(number) = register.start {
                        number
                    } else {
                        f64::NAN
                    }
                }
            },
            _ => f64::NAN,
        };
        Self { numbers: program.circuit.origins.iter().map(start).collect(), delay_buffers: HashMap::new() }
    }

    /// Gives all values of the step, and the values of each action by its path.
    fn step(&mut self, program: &Program, step: u64) -> (Vec<f64>, Vec<(String, Vec<u64>)>) {
        let (circuit, mut actions) = (&program.circuit, Vec::new());
        self.numbers[program.step.index()] = step as f64;
        for op in program.order.iter().map(|&op| &circuit.ops[op]) {
            let inputs: Vec<f64> = op.inputs.iter().map(|input| self.numbers[input.index()]).collect();
            let results = match &op.work {
                Work::Kernel(kernel) => evaluate(&**kernel, &inputs, op.outputs.len()),
                Work::Recall(delay_line) => {
                    vec![self.delay_buffers.get(&(*delay_line, inputs[0] as i64)).copied().unwrap_or(0.0)]
                }
                Work::Store(delay_line) => {
                    Vec::from_iter(self.delay_buffers.insert((*delay_line, inputs[0] as i64), inputs[1]))
                }
                Work::Emit(action) => {
                    let values = inputs[1..].iter().map(|&value| bits(value)).collect();
                    actions.extend(
                        (inputs[0] > 0.0).then(|| (circuit.actions[*action].path.to_string(), values)),
                    );
                    Vec::new()
                }
            };
            op.outputs.iter().zip(results).for_each(|(output, result)| self.numbers[output.index()] = result);
        }
        let values = self.numbers.clone();
        circuit.registers.iter().for_each(|register| {
            self.numbers[register.now.index()] = values[register.next.unwrap_or(register.now).index()]
        });
        actions.sort();
        (values, actions)
    }
}

fn bits(value: f64) -> u64 {
    if value.is_nan() { f64::NAN } else { value }.to_bits()
}

/// `$` is anything earlier in the file, `@` anything at all, and `#` a parameter.
const BLOCKS: &[&str] = &[
    r##"type = "formula", expr = "if($, $ * 0.5, $ - 0.3)""##,
    r##"type = "formula", expr = "if(#, $, $)""##,
    r##"type = "formula", expr = "$ and ($ > 0.4 or not $)""##,
    r##"type = "sum", in = ["$", "$"], signs = "+-""##,
    r##"type = "sine", frequency = 1.3, phase = "#""##,
    r##"type = "sigmoid", in = "$", center = "$""##,
    r##"type = "delay", in = "@", initial = "$""##,
    r##"type = "delay", in = "@""##,
    r##"type = "delay", in = "@", time = "0.2 + 0.2 * #""##,
    r##"type = "integrator", in = "@", reset = "@ > 0.6", max = 2"##,
    r##"type = "leaky_integrator", in = "@", kick = "@ > 0", tau = "#", initial = "$""##,
    r##"type = "hold", in = "$", when = "$""##,
    r##"type = "hold", in = "$", when = "#""##,
    r##"type = "edge", in = "$", on = "both""##,
    r##"type = "derivative", in = "$""##,
    r##"type = "counter", in = "$", reset = "@ > 2""##,
    r##"type = "refractory", in = "$", period = "#""##,
    r##"type = "timer", start = "@", duration = "@""##,
    r##"type = "poisson", rate = "$""##,
    r##"type = "random", mean = "$", when = "$""##,
];
const SUBSYSTEMS: &[&str] = &[
    r##"use = "inner.toml", u = "$", enable = "#""##,
    r##"use = "inner.toml", u = "$", enable = { when = "$", off = "zero" }, p = "$ > 0""##,
    r##"use = "inner.toml", u = "$", every = "0.1 + 0.2 * #", enable = "$""##,
];

type Recipe = Vec<(usize, [usize; 4])>;

fn diagram(recipe: &Recipe, is_top: bool) -> String {
    let mut text = "step = 0.1\nparams = { p = 1, q = 0 }\ninputs.u = 0.5\n".to_owned();
    let name = |index: usize| {
        ["u", "p", "q"].get(index).map_or_else(|| format!("b{}", index - 3), |&name| name.to_owned())
    };
    let templates: Vec<&str> = BLOCKS.iter().chain(SUBSYSTEMS.iter().filter(|_| is_top)).copied().collect();
    for (index, (template, picks)) in recipe.iter().enumerate() {
        let mut picks = picks.iter().cycle();
        let mut pick = |from: usize, count: usize| name(from + picks.next().unwrap() % count);
        let fields = templates[template % templates.len()].chars().map(|c| match c {
            '$' => pick(0, 3 + index),
            '@' => pick(0, 3 + recipe.len()),
            // A wired `p` is a signal, which a delay's time cannot be.
            '#' => {
                if is_top {
                    pick(1, 2)
                } else {
                    "q".to_owned()
                }
            }
            _ => c.to_string(),
        });
        writeln!(text, "blocks.b{index} = {{ {} }}", fields.collect::<String>()).unwrap();
    }
    let last = recipe.len() - 1;
    let action = format!(
        r#"type = "action", name = "act", when = "b0 > 0.5", values = {{ v = "b{last} * b{}" }}"#,
        last / 2
    );
    text + &format!("blocks.act = {{ {action} }}\noutputs.y = \"b{last}\"\n")
}

fn recipe(most: usize) -> impl Strategy<Value = Recipe> {
    prop::collection::vec((0..1000usize, prop::array::uniform4(0..1000usize)), 1..most)
}

#[derive(Clone, Debug)]
enum Event {
    Set { name: &'static str, member: Option<usize>, value: f64 },
    Watch(String),
    TakeOver,
    Nothing,
}

fn event() -> impl Strategy<Value = Event> {
    let (name, value) =
        (prop::sample::select(&["u", "p", "q"][..]), prop::sample::select(&[0.0, 1.0, 0.25][..]));
    prop_oneof![
        3 => (name, prop::option::weighted(0.3, 0..21usize), value).prop_map(|(name, member, value)| Event::Set { name, member, value }),
        1 => prop::sample::select(&["*", "y", "b0"][..]).prop_map(|pattern| Event::Watch(pattern.to_owned())),
        1 => Just(Event::TakeOver),
        8 => Just(Event::Nothing),
    ]
}

fn machine() -> impl Strategy<Value = Machine> {
    (1..3usize, 1..4usize, any::<bool>()).prop_map(|(threads, chunk_groups, is_wide)| Machine {
        threads,
        chunk_groups,
        vectors: if is_wide { Vectors::widest() } else { Vectors::BASELINE },
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_lone_member_in_stretches_of_any_length_is_the_same_as_among_others_step_by_step(
        top in recipe(12),
        inner in recipe(6),
        stretches in prop::collection::vec((1..150u64, 0..3u8), 4),
        machine in machine(),
    ) {
        let setup = Setup::from_text(diagram(&top, true)).text("inner.toml", diagram(&inner, false)).duration(100.0);
        let [mut alone, mut among] = [1, 3].map(|count| Simulation::on(machine, &setup.clone().members(count).load().unwrap()).unwrap());
        let mut batch = Batch::of_rows(alone.model(), 0.0);
        for (most, value) in stretches {
            for simulation in [&mut alone, &mut among] {
                simulation.watch(["*"]).unwrap();
                simulation.apply(&Change::for_members(["m"]).param("q", &[f64::from(value) / 2.0])).unwrap();
            }
            among.apply(&Change::for_members(["m_2"]).input("u", &[9.0]).param("p", &[0.5])).unwrap();
            alone.advance(most, &mut batch).unwrap();
            for row in 0..batch.times().len() {
                among.step().unwrap();
                for (index, column) in among.columns().enumerate() {
                    prop_assert_eq!(bits(batch.values(row, index)[0]), bits(among.value("m_1", column).unwrap()), "{} in row {}", column, row);
                }
            }
        }
    }

    #[test]
    fn any_diagram_runs_as_the_interpreter_says_on_any_machine(
        top in recipe(12),
        inner in recipe(6),
        events in prop::collection::vec(event(), 30),
        machine in machine(),
    ) {
        let setup = Setup::from_text(diagram(&top, true)).text("inner.toml", diagram(&inner, false));
        let model = setup.members(21).load().unwrap();
        let (program, names) = (&*model.program, Vec::from_iter(model.members()));
        let mut simulation = Simulation::on(machine, &model).unwrap();
        let mut members: Vec<_> = simulation.run.identities.iter().map(|&member| Interpreter::new(program, member)).collect();
        for (value, &default) in program.param_values.iter().zip(&program.params.defaults) {
            members.iter_mut().for_each(|member| member.numbers[value.index()] = default);
        }
        for (step, event) in (0..).zip(events) {
            match event {
                Event::Set { name, member, value } => {
                    let change = member.map_or(Change::for_all(), |member| Change::for_members([names[member]]));
                    simulation.apply(&if name == "u" { change.input(name, &[value]) } else { change.param(name, &[value]) }).unwrap();
                    let aimed_at = member.map_or(0..members.len(), |member| member..member + 1);
                    members[aimed_at].iter_mut().for_each(|member| member.numbers[program.signals[name].signal.elements[0].index()] = value);
                }
                Event::Watch(pattern) => simulation.watch([pattern]).unwrap(),
                Event::TakeOver => simulation.take_over(&model, &[]).unwrap(),
                Event::Nothing => {}
            }
            simulation.step().unwrap();
            for (name, member) in names.iter().zip(&mut members) {
                let (values, actions) = member.step(program, step);
                for (column, (value, _)) in simulation.run.columns.iter() {
                    let (got, expected) = (simulation.value(name, column).unwrap(), values[value.index()]);
                    prop_assert_eq!(bits(got), bits(expected), "{} of {} in step {}: {} for {}", column, name, step, got, expected);
                }
                let own = simulation.actions().filter(|action| action.member() == *name);
                let got = own.map(|action| (action.block().to_owned(), action.values().map(|(_, value)| bits(value[0])).collect()));
                prop_assert_eq!(got.collect::<Vec<_>>(), actions);
            }
        }
    }
}

#[test]
fn the_audience_is_the_same_in_long_stretches_on_any_machine() {
    let model = Setup::new("lib:reflexive/audience").duration(25.0).load().unwrap();
    let rows = |machine: Machine, most: u64| {
        let (mut simulation, mut batch, mut rows) =
            (Simulation::on(machine, &model).unwrap(), Batch::of_rows(&model, 0.07), Vec::new());
        while !simulation.is_finished() {
            simulation.advance(most, &mut batch).unwrap();
            let columns = 0..simulation.columns().len();
            let cells =
                (0..batch.times().len()).flat_map(|row| columns.clone().map(move |column| (row, column)));
            rows.extend(
                cells.flat_map(|(row, column)| batch.values(row, column)).map(|value| value.to_bits()),
            );
        }
        rows
    };
    let lockstep = rows(Machine::default(), 1);
    assert_eq!(lockstep.len(), 358 * 10 * 24);
    assert!(lockstep == rows(Machine { threads: 3, chunk_groups: 1, vectors: Vectors::BASELINE }, 100));
}
