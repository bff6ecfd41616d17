//! Going back in a run, recording it, and asking why.

use std::fs::File;
use std::sync::mpsc;

use proptest::prelude::*;
use reflexa_runtime::replay::{History, Playback, Recording, RecordingWriter, Revision, Tracing};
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
        "params.p = 1
        inputs.u = 0
        sets.still.p = 0
        members = {{ a = {{}}, b = {{}} }}
        outputs.y = 'sum'
        blocks.noise.type = 'random'
        blocks.late = {{ type = 'delay', in = 'noise + u', time = 0.4 }}
        blocks.sum = {{ type = 'integrator', in = '{gain} * p * late' }}"
    ))
}

#[derive(Clone, Copy, Debug)]
enum Deed {
    SetInput,
    SwapSets,
    Edit,
    GoBack,
}

impl Past {
    fn act(&mut self, deed: Deed, number: u8) {
        let Self { simulation, history } = self;
        if !matches!(deed, Deed::GoBack) {
            history.fork(simulation).unwrap();
        }
        match deed {
            Deed::SetInput => {
                let change = Change::for_members(["b"]).input("u", &[f64::from(number) / 7.0]);
                history.log_mut().apply(simulation, change).unwrap();
            }
            Deed::SwapSets => {
                let change = Change::for_all().sets(["still"]).fade(f64::from(number) / 50.0);
                history.log_mut().apply(simulation, change).unwrap();
            }
            Deed::Edit => {
                let model = drifting(number).load().unwrap();
                history.log_mut().revise(simulation, &model, Revision::new(drifting(number))).unwrap();
            }
            Deed::GoBack => history.seek(simulation, u64::from(number) % history.present()).unwrap(),
        }
    }
}

/// The bits of the first column, by step and member.
fn replay(recording: Recording) -> Vec<Vec<u64>> {
    let mut playback = Playback::new(recording.log, recording.steps, Vec::new()).unwrap();
    let mut batch = Batch::of_rows(playback.latest_model(), 0.0);
    let mut rows = Vec::new();
    while !playback.is_finished() {
        playback.advance(u64::MAX, &mut batch).unwrap();
        for row in 0..batch.times().len() {
            rows.push(bits(batch.values(row, 0)));
        }
    }
    rows
}

fn script() -> impl Strategy<Value = Vec<(Deed, u8, usize)>> {
    let deeds = vec![Deed::SetInput, Deed::SwapSets, Deed::Edit, Deed::GoBack, Deed::GoBack];
    prop::collection::vec((prop::sample::select(deeds), 0..200u8, 0..14usize), 1..10)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, ..seeded() })]

    #[test]
    fn after_any_steering_and_rewinding_the_past_and_the_recording_are_what_was_seen(script in script()) {
        let mut past = Past::new(drifting(1));
        let (listener, notes) = mpsc::channel();
        past.history.log_mut().add_listener(0, move |note| listener.send(note).unwrap());
        let mut seen = vec![past.step()];
        for (deed, number, steps) in script {
            past.act(deed, number);
            seen.truncate(past.history.present() as usize);
            for _ in 0..=steps {
                let step = past.simulation.steps_taken() as usize;
                let values = past.step();
                if step == seen.len() {
                    seen.push(values.clone());
                }
                prop_assert_eq!(&seen[step], &values);
            }
        }

        let folder = Folder::new();
        let path = folder.file("run.jsonl", "");
        let mut writer = RecordingWriter::new(File::create(&path).unwrap(), Tracing::default());
        for note in notes.try_iter() {
            writer.write(note).unwrap();
        }
        writer.finish(true).unwrap();
        let recording = Recording::read(&path, None).unwrap();
        prop_assert!(recording.is_whole && recording.steps == seen.len() as u64);
        prop_assert_eq!(replay(recording), seen);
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
