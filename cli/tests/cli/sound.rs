//! `--sound`, on made-up claps, rings and speech.

use std::f64::consts::TAU;
use std::io::Write;

use crate::support::*;

/// A clap at 1 s, and from 7 s a phone with two trilling tones.
fn room(time: f64) -> f64 {
    let noise = ((time * 1e7).sin() * 43758.5453).fract();
    match time {
        1.0..1.3 => 0.9 * noise * (-(time - 1.0) / 0.015).exp(),
        7.0..9.0 => 0.3 * (TAU * if (time * 20.0).fract() < 0.5 { 900.0 } else { 1200.0 } * time).sin(),
        _ => 0.003 * noise,
    }
}

/// Four syllables a second, with a breath every three.
fn speech(time: f64) -> f64 {
    0.5 * f64::from(time % 3.0 < 2.5) * (TAU * 4.0 * time).sin().max(0.0) * (TAU * 140.0 * time).sin()
}

/// Odd channels are in opposite phase, and all have an offset.
fn samples(sound: fn(f64) -> f64, seconds: u32, (rate, channels, format): (u32, u16, &str)) -> Vec<u8> {
    let sample = |value: f64| match format {
        "u8" => vec![(128.0 + 127.0 * value) as u8],
        "f32" => (value as f32).to_le_bytes().to_vec(),
        "f64" => value.to_le_bytes().to_vec(),
        signed => ((value * f64::from(i32::MAX)) as i32).to_le_bytes()
            [4 - signed[1..].parse::<usize>().unwrap() / 8..]
            .to_vec(),
    };
    let frame = |frame| {
        (0..channels).flat_map(move |channel| {
            sample(
                0.08 + sound(f64::from(frame) / f64::from(rate)) * f64::from(1 - 2 * i32::from(channel % 2)),
            )
        })
    };
    (0..seconds * rate).flat_map(frame).collect()
}

pub fn wav(
    sound: fn(f64) -> f64,
    seconds: u32,
    form @ (rate, channels, format): (u32, u16, &str),
) -> Vec<u8> {
    let data = samples(sound, seconds, form);
    let bits = format[1..].parse::<u16>().unwrap();
    let (tag, size, frame): (u16, _, _) =
        (if format.starts_with('f') { 3 } else { 1 }, data.len() as u32, channels * bits / 8);
    let rates = [rate, rate * u32::from(frame)].map(u32::to_le_bytes).concat();
    let spec =
        [[tag, channels].map(u16::to_le_bytes).concat(), rates, [frame, bits].map(u16::to_le_bytes).concat()]
            .concat();
    [
        &b"RIFF"[..],
        &(36 + size).to_le_bytes(),
        b"WAVEfmt \x10\0\0\0",
        &spec,
        b"data",
        &size.to_le_bytes(),
        &data,
    ]
    .concat()
}

const AGENT: &str = "run lib:reflexive/agent --duration 10 --set no_gaze --events e.jsonl";

/// The whole seconds in which the listener startled, and turned to a sound.
fn reactions(folder: &std::path::Path) -> [Vec<u64>; 2] {
    let events = read(folder.join("e.jsonl"));
    let time = |line: &str| {
        serde_json::from_str::<serde_json::Value>(line).unwrap()["time"].as_f64().unwrap() as u64
    };
    [r#""action":"startle""#, r#""target":"sound""#]
        .map(|kind| events.lines().filter(|line| line.contains(kind)).map(time).collect())
}

#[test]
fn a_clap_startles_and_a_phone_draws_interest_at_any_rate_depth_and_number_of_channels() {
    let folder = folder_with(&[]);
    for form in [
        (8000, 1, "u8"),
        (44_100, 2, "s16"),
        (48_000, 1, "s24"),
        (22_050, 6, "s32"),
        (96_000, 1, "f32"),
        (16_000, 2, "f64"),
    ] {
        std::fs::write(folder.path().join("room.wav"), wav(room, 10, form)).unwrap();
        printed(folder.path(), &format!("{AGENT} --sound room.wav"));
        assert_eq!(reactions(folder.path()), [[1], [7]], "{form:?}");
    }
}

#[test]
fn standard_input_takes_bare_samples_or_a_wav_stream_of_unknown_length() {
    let folder = folder_with(&[]);
    let form = (16_000, 2, "s24");
    let mut stream = wav(room, 10, form);
    for length in [4, 40] {
        stream[length..length + 4].fill(0xff);
    }
    for (bytes, flags) in
        [(samples(room, 10, form), "--sound-rate 16000 --sound-channels 2 --sound-format s24"), (stream, "")]
    {
        let mut run = Running::start(folder.path(), &format!("{AGENT} --sound - {flags}"));
        _ = run.child.stdin.take().unwrap().write_all(&bytes);
        assert_eq!((run.finish(), reactions(folder.path())), ((Some(0), String::new()), [vec![1], vec![7]]));
    }
}

#[test]
fn speech_goes_to_the_voice_of_the_hall_and_holds_it_without_freezing_it() {
    let folder = folder_with(&[("text.wav", "no sound")]);
    std::fs::write(folder.path().join("talk.wav"), wav(speech, 20, (8000, 1, "s16"))).unwrap();
    let flags = "--duration 50 --every 20 --trace engagement --trace reflexes.inhibited -o - --events \
                 e.jsonl --record r.jsonl";
    let trace = printed(folder.path(), &format!("run lib:audience/hall --sound voice=talk.wav {flags}"));
    let mean = |time: &str, column: usize| {
        rows(&trace)
            .iter()
            .filter(|row| row[0] == time)
            .map(|row| row[column].parse::<f64>().unwrap())
            .sum::<f64>()
            / 40.0
    };
    assert!(
        mean("20", 2) > 0.85
            && mean("20", 3) == 0.0
            && mean("40", 2) < 0.7
            && reactions(folder.path()).iter().all(Vec::is_empty)
    );
    assert_eq!(printed(folder.path(), "run --replay r.jsonl -o -"), trace);
    assert!(
        run(folder.path(), "run lib:audience/hall --sound text.wav").stderr.contains("it is no sound file")
    );
    assert!(
        run(folder.path(), "run lib:audience/hall --sound vioce=talk.wav")
            .stderr
            .contains("did you mean `voice`")
    );
}

const METER: &str = "step = 0.1\nduration = 1.6\ninputs.amplitude = 0\noutputs.y = 'amplitude'";

/// What comes of these bytes as a file, and on standard input.
fn play(bytes: &[u8]) -> [Outcome; 2] {
    let folder = folder_with(&[("d.toml", METER)]);
    std::fs::write(folder.path().join("sound"), bytes).unwrap();
    let file = std::fs::File::open(folder.path().join("sound")).unwrap();
    let piped = command(folder.path(), "run d.toml --sound - -o -").stdin(file).output().unwrap();
    [run(folder.path(), "run d.toml --sound sound -o -"), piped.into()]
}

fn levels(outcome: &Outcome) -> Vec<f64> {
    assert_eq!((outcome.status, outcome.stderr.as_str()), (Some(0), ""));
    rows(&outcome.stdout)[1..].iter().map(|row| row[2].parse().unwrap()).collect()
}

fn file(name: &str) -> Vec<u8> {
    std::fs::read(repository("cli/tests/files").join(name)).unwrap()
}

#[test]
fn a_tone_has_its_time_and_level_in_every_format_from_a_file_or_standard_input() {
    for name in ["tone.mp3", "untagged.mp3", "tone.ogg", "tone.m4a", "tone.aiff", "tone.flac", "rf64.wav"] {
        for outcome in play(&file(name)) {
            let levels = levels(&outcome);
            // An encoder may put a tenth of a second before the sound.
            let is_right = levels[2] < 0.02 && (levels[7] - 0.5).abs() < 0.1 && levels[12] < 0.1;
            assert!(is_right, "{name}: {levels:?}");
        }
    }
}

#[test]
fn a_sound_that_cannot_be_read_is_named() {
    for (bytes, words) in
        [(file("tone.opus"), "it is Opus sound"), (file("tone.m4a")[..99].into(), "it is M4A")]
    {
        for outcome in play(&bytes) {
            assert!(outcome.status == Some(1) && outcome.stderr.contains(words), "{}", outcome.stderr);
        }
    }
}

#[test]
fn a_wav_whose_lengths_were_left_at_0_plays_whole() {
    let whole = wav(speech, 1, (8000, 1, "s16"));
    let mut unfinished = whole.clone();
    unfinished[4..8].fill(0);
    unfinished[40..44].fill(0);
    let expected = levels(&play(&whole)[0]);
    assert!(expected[9] > 0.1);
    for outcome in play(&unfinished) {
        assert_eq!(levels(&outcome), expected);
    }
}

#[test]
fn a_bang_at_the_very_start_startles_and_an_offset_does_not() {
    let folder = folder_with(&[]);
    let bang: fn(f64) -> f64 = |time| if time < 0.02 { room(time + 1.0) } else { 0.0 };
    for (sound, startles) in [(bang, vec![0]), (|_| 0.7, vec![])] {
        std::fs::write(folder.path().join("start.wav"), wav(sound, 1, (16_000, 1, "s16"))).unwrap();
        printed(folder.path(), &format!("{AGENT} --sound start.wav"));
        assert_eq!(reactions(folder.path())[0], startles);
    }
}

#[test]
fn a_cue_plays_a_file_as_the_flag_does_and_a_recording_needs_no_file() {
    let diagram = "duration = 3\ninputs.amplitude = 0\noutputs.y = \"amplitude\"\n";
    let cast = "[[cues]]\nat = 0\nsound = \"room.wav\"\n";
    let folder = folder_with(&[("d.toml", diagram)]);
    let folder = folder.path();
    std::fs::create_dir(folder.join("scene")).unwrap();
    std::fs::write(folder.join("scene/cast.toml"), cast).unwrap();
    std::fs::write(folder.join("scene/room.wav"), wav(room, 2, (16_000, 1, "s16"))).unwrap();
    let expected = printed(folder, "run d.toml --sound scene/room.wav -o -");
    assert_eq!(printed(folder, "run d.toml --cast scene/cast.toml --record run.jsonl -o -"), expected);
    std::fs::remove_file(folder.join("scene/room.wav")).unwrap();
    assert_eq!(printed(folder, "run --replay run.jsonl -o -"), expected);
    assert!(run(folder, "run d.toml --cast scene/cast.toml").stderr.contains("cannot read scene/room.wav"));
}
