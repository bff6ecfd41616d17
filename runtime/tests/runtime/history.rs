//! Going back in a run, recording it, and asking why.

use std::time::Duration;

use proptest::prelude::*;
use reflexa_runtime::authoring::{History, Playback, Recording, Revision};
use reflexa_runtime::links::{Link, LinkKind, Links, Settings};
use reflexa_runtime::{Batch, Change, Setup, Simulation};

use crate::support::*;

/// A run as the editor keeps one.
struct Past {
    simulation: Simulation,
    history: History,
}

impl Past {
    fn new(setup: Setup) -> Self {
        let simulation = start(&setup);
        Self { history: History::new(setup, &simulation), simulation }
    }

    fn step(&mut self) -> Vec<u64> {
        self.history.catch_up(&mut self.simulation).unwrap();
        let values = everything(&mut self.simulation, 1);
        self.history.stepped(&mut self.simulation).unwrap();
        values
    }

    /// The chain of the first action of this name, from a time on.
    fn why(setup: Setup, member: &str, name: &str, from: f64) -> Vec<String> {
        let mut past = Self::new(setup);
        let block = loop {
            past.step();
            let mut actions = past.simulation.actions();
            if let Some(action) = actions
                .find(|action| (action.member(), action.name()) == (member, name) && action.time() >= from)
            {
                break action.block().to_owned();
            }
        };
        let step = past.simulation.steps_taken() - 1;
        past.history
            .explain(&mut past.simulation, step, member, &block)
            .unwrap()
            .chain
            .into_iter()
            .map(|(path, _)| path)
            .collect()
    }
}

fn drifting(gain: u8) -> Setup {
    diagram(&format!(
        "params.p = 1\ninputs.u = 0\nsets.still.p = 0\nmembers = {{ a = {{}}, b = {{}} }}\noutputs.y = 'sum'\nblocks.noise.type = 'random'
        blocks.late = {{ type = 'delay', in = 'noise + u', time = 0.4 }}\nblocks.sum = {{ type = 'integrator', in = '{gain} * p * late' }}"
    ))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, ..seeded() })]

    #[test]
    fn after_any_steering_and_rewinding_the_past_and_the_recording_are_what_was_seen(
        script in prop::collection::vec((0..5u8, 0..200u8, 0..14usize), 1..10)
    ) {
        let (folder, mut past, mut seen) = (Folder::new(), Past::new(drifting(1)), Vec::new());
        let path = folder.file("run.jsonl", "older");
        let monitor = Link::monitor(LinkKind::Record, "");
        let link = Link::open(LinkKind::Record, path.to_str().unwrap(), &Settings::default(), past.simulation.model(), &monitor).unwrap();
        Links::default().add(link, &mut past.history.log, 0);
        seen.push(past.step());
        for (kind, number, steps) in script {
            let Past { simulation, history } = &mut past;
            if kind < 3 {
                history.fork(simulation).unwrap();
                seen.truncate(simulation.steps_taken() as usize);
            }
            match kind {
                0 => _ = history.log.apply(simulation, Change::for_members(["b"]).input("u", &[f64::from(number) / 7.0])).unwrap(),
                1 => _ = history.log.apply(simulation, Change::for_all().sets(["still"]).fade(f64::from(number) / 50.0)).unwrap(),
                2 => {
                    let revision = Revision { setup: drifting(number), renamed: Vec::new(), fade: 0.0 };
                    history.log.revise(simulation, &drifting(number).load().unwrap(), revision).unwrap();
                }
                _ => history.seek(simulation, u64::from(number) % history.present()).unwrap(),
            }
            for _ in 0..=steps {
                let (step, values) = (past.simulation.steps_taken() as usize, past.step());
                seen.extend((step == seen.len()).then(|| values.clone()));
                prop_assert_eq!(&seen[step], &values);
            }
        }
        prop_assert!(monitor.finish(Duration::MAX));
        let recording = Recording::read(&path, None).unwrap();
        prop_assert!(recording.is_whole && recording.steps == seen.len() as u64);
        let mut playback = Playback::new(recording.log, recording.steps, Vec::new()).unwrap();
        let (mut batch, mut replayed) = (Batch::of_rows(&playback.latest, 0.0), Vec::new());
        while !playback.is_finished() {
            playback.advance(u64::MAX, &mut batch).unwrap();
            replayed.extend((0..batch.times().len()).map(|row| Vec::from_iter(batch.values(row, 0).iter().map(|value| value.to_bits()))));
        }
        prop_assert_eq!(replayed, seen);
    }
}

#[test]
fn a_chain_goes_back_through_a_timer_and_a_delay_and_leaves_out_what_had_no_part() {
    let text = "[blocks]
        knock = { type = 'pulse', delay = 1, period = inf }
        bell = { type = 'pulse', delay = 50, period = inf }
        wave.type = 'sine'
        either = { type = 'or', in = ['knock', 'bell', 'wave > 2'] }
        echo = { type = 'delay', in = 'either', time = 0.5 }
        wait = { type = 'timer', start = 'echo', duration = 3 }
        answer = { type = 'action', name = 'answer', when = 'wait', values.x = 'wave' }";
    assert_eq!(
        Past::why(diagram(text), "solo", "answer", 0.0),
        ["knock", "either", "echo", "wait", "answer"]
    );
}

#[test]
fn a_startle_leads_back_to_the_door_and_a_turn_of_the_head_to_the_phone() {
    let has = |chain: &[String], part: &str| chain.iter().any(|path| path.contains(part));
    let startle = Past::why(Setup::new("lib:reflexive/audience"), "ada", "startle", 0.0);
    assert!(
        startle[0] == "sounds/slam"
            && has(&startle, "rapid/")
            && !has(&startle, "slow/")
            && !has(&startle, "phone"),
        "{startle:?}"
    );
    let turn =
        Past::why(Setup::new("lib:reflexive/audience").param("posture_effort", "0"), "ivo", "posture", 20.0);
    assert!(has(&turn, "sounds/phone") && has(&turn, "slow/") && !has(&turn, "adaptors/"), "{turn:?}");
}
