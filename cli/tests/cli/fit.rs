//! `reflexa fit`, to traces and targets.

use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;

use reflexa_runtime::Setup;
use reflexa_runtime::blocks::random::{Stream, key};
use reflexa_studies::fit::{Fit, FitRequest};
use reflexa_studies::{Conditions, Progress};

use crate::support::*;

const LAG: &str = "step = 0.02
params = { tau = { value = 1, min = 0.05, max = 5 }, gain = 1, extra = 1, idle = 0 }
inputs.u = 1
blocks.lag = { type = 'leaky_integrator', in = 'gain * extra * u', tau = 'tau' }
outputs = { y = 'lag', z = 'idle' }";

fn noise(seed: u64, sd: f64) -> impl FnMut() -> f64 {
    let mut stream = Stream::new(key(seed, "noise"), 0, 0);
    move || stream.normal(0.0, sd)
}

/// The lag's closed form, at times that are off the model's steps, with a gap.
fn lag_rows(person: &str, tau: f64, gain: f64, seed: u64) -> String {
    let mut noise = noise(seed, 0.05);
    let times =
        (0..300).filter(|sample| !(100..130).contains(sample)).map(|sample| f64::from(sample) * 0.033);
    times.map(|time| format!("{time},{person}{}\n", gain * (1.0 - (-time / tau).exp()) + noise())).collect()
}

fn lag_folder() -> tempfile::TempDir {
    folder_with(&[("d.toml", LAG), ("data.csv", &format!("time,y\n{}10,NA\n", lag_rows("", 0.7, 2.5, 1)))])
}

#[track_caller]
fn assert_within_5_percent(estimates: &str, truth: &[f64]) {
    let values = column(estimates, "value");
    let is_near = |(value, truth): (&f64, &f64)| (value / truth - 1.0).abs() < 0.05;
    assert!(values.len() == truth.len() && values.iter().zip(truth).all(is_near), "{estimates}");
}

/// Whether each interval covers the truth.
pub fn covers(estimates: &str, truth: &[f64]) -> Vec<bool> {
    let ends = column(estimates, "low").into_iter().zip(column(estimates, "high"));
    ends.zip(truth).map(|((low, high), truth)| (low..=high).contains(truth)).collect()
}

pub fn estimates(folder: &Path, flags: &str) -> String {
    printed(folder, &format!("fit {flags} --estimates -"))
}

#[test]
fn a_noisy_trace_gives_back_its_params_as_a_cast_with_errors_and_a_plot() {
    let folder = lag_folder();
    let folder = folder.path();
    let flags = "d.toml --free tau --free gain=0..4 --data data.csv -o fitted.toml --errors errors.csv \
        --plot fit.svg";
    let found = estimates(folder, &format!("{flags} --threads 1"));
    assert_within_5_percent(&found, &[0.7, 2.5]);
    assert_eq!(covers(&found, &[0.7, 2.5]), [true, true], "{found}");
    let errors = read(folder.join("errors.csv"));
    assert!((column(&errors, "held_out")[0] - 0.05).abs() < 0.01, "it is the noise: {errors}");
    assert!(read(folder.join("fit.svg")).contains("held out"));
    let last =
        *column(&printed(folder, "run d.toml --cast fitted.toml --duration 30 -o -"), "y").last().unwrap();
    assert!((last - column(&found, "value")[1]).abs() < 1e-9);
    assert_eq!(estimates(folder, &format!("{flags} --threads 3")), found);
}

#[test]
fn a_damped_swing_is_found_among_its_many_false_minima() {
    let swing = "step = 0.01\nsolver = 'rk4'\nparams = { omega = 1, damping = 0.1 }
        blocks.speed = { type = 'integrator', in = '-omega * omega * place - 2 * damping * speed' }
        blocks.place = { type = 'integrator', in = 'speed', initial = 1 }\noutputs.x = 'place'";
    let (omega, damping) = (7.3f64, 0.25f64);
    let turn = (omega * omega - damping * damping).sqrt();
    let place =
        |time: f64| (-damping * time).exp() * ((turn * time).cos() + damping / turn * (turn * time).sin());
    let mut noise = noise(2, 0.05);
    let rows: String = (0..500)
        .map(|sample| f64::from(sample) / 50.0)
        .map(|time| format!("{time},{}\n", place(time) + noise()))
        .collect();
    let folder = folder_with(&[("d.toml", swing), ("data.csv", &format!("time,x\n{rows}"))]);
    let found = estimates(folder.path(), "d.toml --free omega=0.5..30 --free damping=0..3 --data data.csv");
    assert_within_5_percent(&found, &[omega, damping]);
}

#[test]
fn a_sine_is_found_from_any_seed() {
    let sine = "step = 0.05\nparams = { f = 1, a = 1 }\nblocks.t.type = 'clock'\noutputs.y = 'a * sin(2 * \
        pi * f * t)'";
    let mut noise = noise(3, 0.3);
    let wave = |time: f64| 2.0 * (std::f64::consts::TAU * 1.37 * time).sin();
    let times = (0..1200).map(|sample| f64::from(sample) / 20.0);
    let rows: String = times.map(|time| format!("{time},{}\n", wave(time) + noise())).collect();
    let folder = folder_with(&[("d.toml", sine), ("data.csv", &format!("time,y\n{rows}"))]);
    for seed in 0..8 {
        let flags = format!("d.toml --free f=0.05..5 --free a=0..5 --data data.csv --seed {seed}");
        assert_within_5_percent(&estimates(folder.path(), &flags), &[1.37, 2.0]);
    }
}

#[test]
fn little_data_or_people_who_differ_give_wide_intervals() {
    let two_people = lag_rows("Ada,", 1.0, 2.0, 1) + &lag_rows("Bo,", 1.0, 4.0, 2);
    let folder = folder_with(&[
        ("d.toml", LAG),
        ("rows.csv", "time,y\n00:01,1\n00:03,2"),
        ("people.csv", &format!("time,person,y\n{two_people}")),
        ("cast.csv", "name\nbo\nada"),
    ]);
    let found = estimates(folder.path(), "d.toml --free tau --free gain=0..9 --data rows.csv");
    assert_eq!((column(&found, "low"), column(&found, "high")), (vec![0.05, 0.0], vec![5.0, 9.0]));
    let found =
        estimates(folder.path(), "d.toml --free gain=0..9 --data people.csv --cast cast.csv --per-person");
    assert!(covers(&found, &[2.0])[0] && covers(&found, &[4.0])[0] && rows(&found)[2][0] == "ada", "{found}");
}

#[test]
fn a_param_on_its_limit_or_beyond_the_datas_reach_is_warned_of() {
    let folder = lag_folder();
    let warnings =
        |free: &str| run(folder.path(), &format!("fit d.toml --data data.csv --free tau {free}")).stderr;
    assert_eq!(warnings("--free gain=0..4"), "");
    assert!(warnings("--free gain=0..2").contains("`gain` ends on its upper limit"));
    let idle = warnings("--free gain=0..4 --free idle=0..1");
    assert!(idle.contains("`idle` cannot be pinned down") && !idle.contains("`gain`"), "{idle}");
    let product = warnings("--free gain=0.5..4 --free extra=0.5..4");
    assert!(product.contains("`extra` cannot be pinned down") && !product.contains("`tau`"), "{product}");
}

#[test]
fn each_person_gets_a_set_and_the_group_a_spread() {
    let people = [("ada", 0.5), ("\"Bo, jr\"", 1.0), ("cy", 2.0)];
    let rows: String = people
        .iter()
        .zip(1..)
        .map(|((name, tau), seed)| lag_rows(&format!("{name},"), *tau, 3.0, seed))
        .collect();
    let folder = folder_with(&[("d.toml", LAG), ("data.csv", &format!("time,member,y\n{rows}"))]);
    let folder = folder.path();
    let found =
        estimates(folder, "d.toml --free tau --param gain=3 --data data.csv --per-person -o fitted.toml");
    let taus = &column(&found, "value")[1..];
    assert!(taus.iter().zip(people).all(|(tau, (_, truth))| (tau / truth - 1.0).abs() < 0.05), "{found}");
    let at_one =
        column(&printed(folder, "sweep d.toml --cast fitted.toml --duration 1 --measure last:y"), "last_y");
    for (value, tau) in at_one.iter().zip(taus) {
        assert!((value - 3.0 * (1.0 - (-1.0 / tau).exp())).abs() < 1e-9, "{at_one:?}");
    }
    // The logarithms of 0.5, 1 and 2 have a mean of 0 and a standard deviation of ln 2.
    let cast = read(folder.join("fitted.toml"));
    let numbers = cast.split_once("tau = { lognormal = [").unwrap().1.split([',', ']']);
    let spread = |index: usize| numbers.clone().nth(index).unwrap().trim().parse::<f64>().unwrap();
    assert!(spread(0).abs() < 0.03 && (spread(1) - 2f64.ln()).abs() < 0.03, "{cast}");
}

#[test]
fn a_groups_cues_still_reach_its_members_once_each_has_a_set() {
    let diagram = "duration = 4\nparams = { k = 1, z = 0 }\noutputs.y = 'k + z'\nmembers.g.count = 2
        cues = [{ at = 2, members = 'g', params.z = 5 }]";
    let data = "time,member,y\n0,g_1,2\n1,g_1,2\n3,g_1,7\n0,g_2,3\n1,g_2,3\n3,g_2,8";
    let folder = folder_with(&[("d.toml", diagram), ("data.csv", data)]);
    printed(folder.path(), "fit d.toml --free k=0..9 --data data.csv --per-person -o fitted.toml");
    let last = column(&printed(folder.path(), "sweep d.toml --cast fitted.toml --measure last:y"), "last_y");
    assert!((last[0] - 7.0).abs() < 1e-3 && (last[1] - 8.0).abs() < 1e-3, "{last:?}");
}

#[test]
fn the_fitted_cast_keeps_the_given_one_and_hides_no_fitted_value() {
    let cast = "sets.keen.extra = 2\nmembers.g = { count = 2, set = 'keen', params = { gain = 9, idle = 4 \
        } }";
    let folder = folder_with(&[("d.toml", LAG), ("cast.toml", cast)]);
    printed(
        folder.path(),
        "fit d.toml --cast cast.toml --duration 30 --free gain=0..4 --target last:y=5 -o fitted.toml",
    );
    let rows = printed(
        folder.path(),
        "sweep d.toml --cast fitted.toml --duration 30 --measure last:y --measure last:z",
    );
    assert_eq!(column(&rows, "last_z"), [4.0, 4.0]);
    assert!(column(&rows, "last_y").iter().all(|y| (y - 5.0).abs() < 1e-3), "{rows}");
}

#[test]
fn a_random_traces_intervals_cover_the_truth_about_as_often_as_they_claim() {
    let drift = "step = 0.1\nduration = 100\nparams = { tau = 1, size = 2 }
        blocks.kick = { type = 'random' }
        blocks.lag = { type = 'leaky_integrator', in = 'size * (kick - 0.5)', tau = 'tau' }
        outputs.y = 'lag'";
    let folder = folder_with(&[("d.toml", drift)]);
    let mut covered = Vec::new();
    for seed in 0..15 {
        printed(folder.path(), &format!("run d.toml --seed {} -o data.csv", 100 + seed));
        let found = estimates(
            folder.path(),
            &format!("d.toml --free tau=0.2..5 --free size=0.5..8 --data data.csv --seed {seed}"),
        );
        assert!(column(&found, "high")[0] < 3.0 * column(&found, "low")[0], "{found}");
        covered.extend(covers(&found, &[1.0, 2.0]));
    }
    // At 95%, fewer than 25 of 30 happen less than once in 100 times.
    assert!(covered.iter().filter(|is_covered| **is_covered).count() >= 25, "{covered:?}");
}

#[test]
fn a_stopped_fit_keeps_the_best_so_far() {
    let folder = lag_folder();
    let setup = Setup::new(folder.path().join("d.toml")).step(0.001);
    let free = vec!["tau".to_owned(), "gain=0..4".to_owned()];
    let request = FitRequest { free, data: Some(folder.path().join("data.csv")), ..FitRequest::default() };
    let fit = Fit::new(Conditions { setup, talk: None, is_strict: false, threads: 1 }, request).unwrap();
    let progress = Progress::default();
    let fitted = std::thread::scope(|scope| {
        let job = scope.spawn(|| fit.run(&progress));
        wait_until(|| progress.done.load(Relaxed) > 600 * fit.model.total_steps());
        progress.should_stop.store(true, Relaxed);
        job.join().unwrap().unwrap().unwrap()
    });
    assert!((fitted.groups[0].estimates[1].value - 2.5).abs() < 0.3);
    assert_eq!(fitted.is_whole, fitted.warnings().is_empty());
}

#[test]
fn a_mistake_is_named_before_any_run() {
    let folder = lag_folder();
    std::fs::write(folder.path().join("other.csv"), "time,height\n0,1").unwrap();
    std::fs::write(folder.path().join("bad.csv"), "time,y\n0,1\n1,tall").unwrap();
    std::fs::write(folder.path().join("dated.csv"), "time,y\n1700000000,1").unwrap();
    for (flags, words) in [
        ("--free tau --data dated.csv", "not from a date"),
        ("--free tau", "nothing to fit to"),
        ("--free gain --data data.csv", "`gain` needs a range"),
        ("--free tau=0..9 --data data.csv", "past its limits"),
        ("--free gain=4..1 --data data.csv", "`4..1` is no range"),
        ("--free tua --data data.csv", "`tau`"),
        ("--free tau --free tau=1..2 --data data.csv", "free twice"),
        ("--free u=0..1 --data data.csv", "is an input"),
        ("--free tau --data other.csv", "the data has `height`"),
        ("--free tau --data bad.csv", "bad.csv:3"),
        ("--free tau --data data.csv --match height=x", "no action or signal `x`"),
        ("--free tau --data data.csv --per-person", "does not name each person"),
        ("--free tau --target last:y", "is no target"),
        ("--free tau --data data.csv -o fitted.csv", "must end in .toml"),
        ("--free tau --data data.csv -o d.toml", "both d.toml"),
    ] {
        let said = refusal(folder.path(), &format!("fit d.toml {flags}"));
        assert!(said.contains(words), "{flags}: {said}");
    }
}
