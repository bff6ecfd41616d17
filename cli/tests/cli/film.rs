//! `reflexa film`. The tests that draw are left to `.ci/run`.

use std::path::Path;
use std::process::Command;

use crate::support::*;

const FACE: &str = "duration = 1\n[params]\nface = [0, 0, 0, 0, 0, 0, 0]\n[inputs]\namplitude = 0\n\
                    [blocks.body]\ntype = 'body'\nhappiness = 'face[0]'\nsadness = 'face[1]'\n\
                    surprise = 'face[2]'\nfear = 'face[3]'\nanger = 'face[4]'\ndisgust = 'face[5]'\n\
                    eyelids = 'face[6]'\n";

fn pixels(path: impl AsRef<Path>) -> ([u32; 2], Vec<u8>) {
    let file = std::io::Cursor::new(std::fs::read(path).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut bytes).unwrap();
    ([info.width, info.height], bytes)
}

fn names_in(folder: &Path) -> Vec<String> {
    let names = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name());
    let mut names: Vec<String> = names.map(|name| name.into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_film_that_cannot_be_made_is_refused_before_the_run_and_leaves_the_old_one() {
    let folder = folder_with(&[("d.toml", FACE), ("f.mp4", "old")]);
    for (flags, words) in [
        ("-o f.mp4", "needs the program ffmpeg"),
        ("-o f.png", "no graphics driver"),
        ("-o f.gif", "must end in .mp4"),
        ("-o f.mp4 --at 1", "must end in .png"),
        ("-o nowhere/f.png", "no folder nowhere"),
        ("-o f.mp4 --size 641x360", "even width"),
        ("-o f.png --size 99999x10", "from 16 to 4096"),
        ("-o f.png --size big", "such as 1920x1080"),
        ("-o f.png --fps 0", "frames a second"),
        ("-o f.png --camera side", "follow:MEMBER"),
        ("-o f.png --camera follow:sollo", "`solo`"),
        ("-o f.png --at 5 --duration 2", "ends at 2 s"),
        ("-o f.png --at inf", "ends at 1 s"),
        ("-o f.png --from 3", "ends at 1 s"),
        ("", "--output"),
    ] {
        let mut command = command(folder.path(), &format!("film d.toml {flags}"));
        let outcome = Outcome::from(command.env("PATH", "").env("WGPU_BACKEND", "none").output().unwrap());
        assert!(outcome.status != Some(0) && outcome.stderr.contains(words), "{flags}: {}", outcome.stderr);
    }
    assert_eq!(names_in(folder.path()), ["d.toml", "f.mp4"]);
    assert_eq!(read(folder.path().join("f.mp4")), "old");
}

#[test]
#[ignore = "needs a graphics driver; .ci/run includes it"]
fn a_still_is_the_same_as_that_frame_of_a_film_and_of_a_replay() {
    let folder = folder_with(&[]);
    let film = |flags: &str| printed(folder.path(), &format!("film {flags} --size 320x180"));
    film("lib:audience/hall --duration 3 --fps 2 --record r.jsonl --events e.csv -o f.png");
    film("lib:audience/hall --at 2.5 --threads 1 -o still.png");
    film("--replay r.jsonl --at 2.5 -o replayed.png");
    assert_eq!(names_in(folder.path()).iter().filter(|name| name.starts_with("f_")).count(), 6);
    let picture = |name| pixels(folder.path().join(name));
    assert_eq!(picture("still.png").0, [320, 180]);
    assert!(
        picture("still.png") == picture("f_00005.png") && picture("still.png") == picture("replayed.png")
    );
    assert!(picture("still.png") != picture("f_00004.png"));
    assert!(read(folder.path().join("e.csv")).contains("blink"));
    let shorter = run(folder.path(), "film --replay r.jsonl --fps 1 --size 32x32 -o f.png");
    assert!(shorter.stderr.contains("f_00003.png and those after it are left"));
}

#[test]
#[ignore = "needs a graphics driver; .ci/run includes it"]
fn close_up_each_expression_and_closed_eyes_differ_from_all_the_others() {
    let folder = folder_with(&[("d.toml", FACE)]);
    let mut seen: Vec<Vec<u8>> = Vec::new();
    for part in 0..8 {
        let face: Vec<u8> = (0..7).map(|index| u8::from(index == part)).collect();
        let flags = "--at 0 --camera follow:solo --size 240x240";
        printed(folder.path(), &format!("film d.toml --param 'face={face:?}' {flags} -o f.png"));
        let (_, picture) = pixels(folder.path().join("f.png"));
        for other in &seen {
            let changed = picture.iter().zip(other).filter(|(a, b)| a.abs_diff(**b) > 40).count();
            assert!(changed > 400, "{part}: {changed}");
        }
        seen.push(picture);
    }
}

#[test]
#[ignore = "needs a graphics driver; .ci/run includes it"]
fn a_still_neither_cuts_other_files_short_nor_hides_a_failed_assertion() {
    let text = "duration = 3\nparams.limit = 9\nblocks.t.type = 'clock'\n\
                blocks.a = { type = 'assert', in = 't < limit' }\n\
                blocks.late = { type = 'action', name = 'late', when = 't > 2.995' }";
    let folder = folder_with(&[("d.toml", text)]);
    printed(folder.path(), "film d.toml --at 1 --size 32x32 --events e.csv -o f.png");
    assert!(read(folder.path().join("e.csv")).contains("late"));
    let said = run(folder.path(), "film d.toml --param limit=1 --at 2 -o f.png").stderr;
    assert!(said.contains("ended before 2 s") && said.contains("`a`"), "{said}");
}

/// What ffprobe says of each stream.
fn streams(path: &Path) -> String {
    let arguments = ["-v", "error", "-show_entries", "stream=codec_type,duration", "-of", "csv=p=0"];
    Outcome::from(Command::new("ffprobe").args(arguments).arg(path).output().unwrap()).stdout
}

#[test]
#[ignore = "needs a graphics driver and ffmpeg; .ci/run includes it"]
fn an_mp4_has_its_sound_in_step_whatever_the_files_are_called() {
    let folder = folder_with(&[("d.toml", FACE)]);
    // A second of silence, and then one of a tone.
    let sound =
        crate::sound::wav(|time| if time < 1.0 { 0.0 } else { (3000.0 * time).sin() }, 2, (8000, 1, "s16"));
    std::fs::write(folder.path().join("-http:it's.wav"), sound).unwrap();
    let flags = "--duration 4 --from 0.5 --size 64x64 --fps 10";
    printed(folder.path(), &format!("film d.toml {flags} \"--sound=-http:it's.wav\" --output=-a:%d.mp4"));
    let film = folder.path().join("-a:%d.mp4");
    assert_eq!(streams(&film), "video,3.500000\naudio,3.500000\n");

    let samples = ["-f", "s8", "-ar", "8000", "-"];
    let samples = Command::new("ffmpeg").arg("-i").arg(&film).args(samples).output().unwrap().stdout;
    let is_loud = |sample: &u8| sample.cast_signed().unsigned_abs() > 60;
    let [first, last] =
        [samples.iter().position(is_loud), samples.iter().rposition(is_loud)].map(Option::unwrap);
    assert!(first.abs_diff(4000) < 80 && last.abs_diff(12_000) < 80, "{first} {last}");
}

#[test]
#[cfg(unix)]
#[ignore = "needs a graphics driver and ffmpeg; .ci/run includes it"]
fn a_film_that_is_stopped_plays_up_to_there() {
    let folder = folder_with(&[("d.toml", FACE)]);
    let mut running =
        Running::start(folder.path(), "film d.toml --duration inf --size 64x64 --record r.jsonl -o f.mp4");
    wait_until(|| {
        std::fs::read_to_string(folder.path().join("r.jsonl")).is_ok_and(|log| log.lines().count() > 2)
    });
    running.signal("INT");
    let (status, said) = running.finish();
    assert!(status == Some(130) && said.contains("whole up to there"), "{said}");
    assert!(streams(&folder.path().join("f.mp4")).starts_with("video,"));
}
