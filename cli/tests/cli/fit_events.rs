//! `reflexa fit`, to coded events and rates.

use crate::fit::{covers, estimates};
use crate::support::*;

const TOUCHES: &str = "step = 0.1\nduration = 100\nparams = { rate = { value = 0.5, min = 0.01, max = 2 } }
blocks.urge = { type = 'poisson', rate = 'rate' }
blocks.touch = { type = 'action', name = 'touch', when = 'urge' }";

/// Two people, who touch their faces 20 and 40 times in 100 s.
fn lines(line: impl Fn(&str, f64) -> String) -> String {
    let of = |(person, count): (&'static str, u32)| {
        (0..count).map(move |index| (person, f64::from(index * 97 % 200) / 2.0))
    };
    [("ada", 20), ("bo", 40)].into_iter().flat_map(of).map(|(person, time)| line(person, time)).collect()
}

#[test]
fn every_export_of_the_same_events_gives_the_same_fit() {
    let clock = |time: f64| format!("00:{:02}:{:06.3}", (time / 60.0) as u32, time % 60.0);
    let exports = [
        ("own.csv", "time,member,action\n".to_owned() + &lines(|who, time| format!("{time},{who},touch\n"))),
        (
            "aggregated.tsv",
            "Observation id\tSubject\tBehavior\tBehavior type\tStart (s)\tStop (s)\tComment start\n"
                .to_owned()
                + &lines(|who, time| format!("hall\t{who}\tFace touch\tPOINT\t{time:.3}\t{time:.3}\t\n")),
        ),
        (
            "tabular.csv",
            "Observation id,hall\n,\nTime offset (s),0\n,\nTime,Media file path,Total \
             length,FPS,Subject,Behavior,Status\n"
                .to_owned()
                + &lines(|who, time| {
                    let row =
                        |time: f64, status| format!("{time:.3},a.mp4,100.000,25,{who},Face touch,{status}\n");
                    row(time, "START") + &row(time + 0.25, "STOP")
                }),
        ),
        (
            "elan.txt",
            lines(|who, time| {
                let end = time + 0.25;
                format!("hands\t{who}\t{}\t{time}\t{}\t{end}\tFace touch\n", clock(time), clock(end))
            }),
        ),
        (
            "tiers.txt",
            "\"Begin Time - msec\"\t\"End Time - msec\"\t\"ada\"\t\"bo\"\n".to_owned()
                + &lines(|who, time| {
                    let cells = if who == "ada" { "Face touch\t" } else { "\tFace touch" };
                    format!("{}\t{}\t{cells}\n", time * 1e3, time * 1e3 + 250.0)
                }),
        ),
    ];
    let folder = folder_with(&[("d.toml", TOUCHES)]);
    let mut all = Vec::new();
    for (name, text) in exports {
        std::fs::write(folder.path().join(name), text).unwrap();
        let flags = format!(
            "d.toml --free rate --data {name} --match 'face touch=touch' --duration 100 --per-person"
        );
        all.push(estimates(folder.path(), &flags));
        assert_eq!(all.last(), all.first(), "{name}");
    }
    // The likeliest rate is the count over the time.
    let values = column(&all[0], "value");
    assert!(
        values.len() == 3
            && values.iter().zip([0.3, 0.2, 0.4]).all(|(value, rate)| (value / rate - 1.0).abs() < 0.1),
        "{values:?}"
    );
}

#[test]
fn elans_files_are_observations_of_their_own_and_late_events_are_named() {
    let elan =
        lines(|who, time| format!("hands\t\t{time:.3}\t{:.3}\ttouch\t{who}.eaf\tC:/{who}.eaf\n", time + 0.2));
    let folder = folder_with(&[("d.toml", TOUCHES), ("elan.txt", &elan)]);
    let found = estimates(folder.path(), "d.toml --free rate --data elan.txt --duration 100");
    assert!((column(&found, "value")[0] / 0.3 - 1.0).abs() < 0.1, "{found}");
    assert!(
        run(folder.path(), "fit d.toml --free rate --data elan.txt --duration 50")
            .stderr
            .contains("are left out")
    );
}

#[test]
fn a_rates_intervals_cover_the_truth_about_as_often_as_they_claim() {
    let folder = folder_with(&[("d.toml", TOUCHES)]);
    let mut covered = 0;
    for seed in 0..40 {
        printed(folder.path(), &format!("run d.toml --seed {} --events data.csv", 100 + seed));
        let found = estimates(
            folder.path(),
            &format!("d.toml --free rate --data data.csv --duration 100 --seed {seed}"),
        );
        // With 50 events, a Poisson rate is known to 1.96 / √50 of itself on each side.
        let width = column(&found, "high")[0] - column(&found, "low")[0];
        assert!((0.18..0.45).contains(&width), "{found}");
        covered += usize::from(covers(&found, &[0.5])[0]);
    }
    // At 95%, fewer than 34 of 40 happen less than once in 100 times.
    assert!(covered >= 34, "{covered}");
}

#[test]
fn a_target_is_met_on_fresh_seeds_or_said_to_be_out_of_reach() {
    let folder = folder_with(&[("d.toml", TOUCHES)]);
    let found = estimates(folder.path(), "d.toml --free rate --target rate:touch=12/60");
    assert!((column(&found, "value")[0] / 0.2 - 1.0).abs() < 0.07, "{found}");
    let said = run(folder.path(), "fit d.toml --free rate --target rate:touch=5").stderr;
    assert!(said.contains("upper limit") && said.contains("not reach the target"), "{said}");
}
