//! Casts and input tables as other programs save them, and compressed files.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;

use crate::support::*;

const SMILER: &str = "step = 0.5\nduration = 0.5\ninputs.AU12_r = 0\noutputs.y = 'AU12_r'";
const SMILE: &str = "time,member,y\n0,solo,0.25\n0.5,solo,2\n";

fn play(diagram: &str, name: &str, table: impl AsRef<[u8]>) -> Outcome {
    let folder = folder_with(&[("d.toml", diagram)]);
    std::fs::write(folder.path().join(name), table).unwrap();
    run(folder.path(), &format!("run d.toml --inputs {name} -o -"))
}

fn packed(bytes: &[u8]) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::best());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

#[test]
fn a_cast_in_any_workbook_runs_and_so_does_its_recording() {
    let text = "duration = 0\nparams = { effort = 1, seat = [0, 0] }\nsets.calm.effort = 0
        outputs = { effort = 'effort', y = 'seat[1]' }";
    let folder = folder_with(&[("d.toml", text)]);
    let expected = "time,member,effort,y\n0,Zoë,0,2.5\n0,bo,1.25,-3\n";
    for name in ["cast.xlsx", "cast.xls", "cast.ods"] {
        std::fs::copy(repository("cli/tests/files").join(name), folder.path().join(name)).unwrap();
        assert_eq!(
            printed(folder.path(), &format!("run d.toml --cast {name} --record r.jsonl -o -")),
            expected
        );
        assert_eq!(printed(folder.path(), "run --replay r.jsonl -o -"), expected);
    }
}

#[test]
fn tables_of_numpy_and_gzip_read_as_the_clean_one_and_so_does_text_under_another_name() {
    let clean = b"time,AU12_r\n0,0.25\n0.5,2\n";
    for (name, table) in [
        ("i.csv.gz", packed(clean)),
        ("i.csv.gz", [packed(&clean[..14]), packed(&clean[14..])].concat()),
        ("i.csv.gz", clean.into()),
        ("i.xls", clean.into()),
        ("i.csv", b"# time,AU12_r\n0.0e+00,2.5e-01\n5.0e-01,2.0e+00\n".into()),
        ("i.txt", b"# Trial 3\n# time AU12_r\n0.0e+00 2.5e-01\n5.0e-01 2.0e+00\n".into()),
    ] {
        let outcome = play(SMILER, name, table);
        assert_eq!((outcome.stdout.as_str(), outcome.stderr.as_str()), (SMILE, ""), "{name}");
    }
    assert_eq!(play(SMILER, "i.csv.gz", &packed(clean)[..20]).status, Some(1));
}

#[test]
fn a_table_that_unpacks_past_the_limit_is_refused() {
    let outcome = play(SMILER, "i.csv.gz", packed(&[b'0'; 1 << 20]).repeat(1025));
    assert!(outcome.stderr.contains("over the limit of 1 GiB"), "{}", outcome.stderr);
}

#[test]
fn unused_columns_draw_one_warning_and_a_near_miss_is_an_error() {
    let table = "frame, timestamp, AU12_r, AU15_r, AU12_c\n1, 0, 0.25, 0, 0\n2, 0.5, 2, 0, 1\n";
    let outcome = play(SMILER, "face.csv", table);
    assert_eq!((outcome.stdout.as_str(), outcome.stderr.matches("warning").count()), (SMILE, 1));
    let outcome = play(SMILER, "face.csv", "frame,time,AU21_r\n1,0,1\n");
    assert!(outcome.status == Some(1) && outcome.stderr.contains("did you mean `AU12_r`"));
}

/// The frames' own numbers, with times rounded to the millisecond.
fn frames(rate: f64) -> String {
    let rows = (0..=600).map(|frame| format!("{:.3},{frame}\n", f64::from(frame) / rate));
    format!("time,frame\n{}", rows.collect::<String>())
}

fn frame_player(rate: f64) -> String {
    format!("step = '1/{rate}'\nduration = {}\ninputs.frame = 0\noutputs.y = 'frame'", 600.0 / rate)
}

#[test]
fn each_frame_of_a_video_has_its_own_step() {
    for rate in [24.0, 29.97, 30.0, 60.0, 90.0, 120.0] {
        let outcome = play(&frame_player(rate), "frames.csv", frames(rate));
        let shown: Vec<usize> =
            rows(&outcome.stdout)[1..].iter().map(|row| row[2].parse().unwrap()).collect();
        assert_eq!((shown, outcome.stderr), (Vec::from_iter(0..=600), String::new()), "{rate}");
    }
}

#[test]
fn lost_rows_are_told_of_where_a_table_has_about_the_rate_of_the_steps() {
    let is_warned =
        |rate| play(&frame_player(30.0), "frames.csv", frames(rate)).stderr.contains("rows are lost");
    assert_eq!([25.0, 31.0, 200.0].map(is_warned), [false, true, false]);
}

#[test]
fn every_output_that_is_named_gz_is_compressed() {
    let folder = folder_with(&[]);
    let scene = "lib:reflexive/audience --duration 9 --set restless";
    for (job, name) in [
        (format!("run {scene} -o"), "t.csv"),
        (format!("run {scene} --events"), "e.csv"),
        (format!("run {scene} --events"), "e.jsonl"),
        (format!("run {scene} --bml"), "b.bml"),
        (format!("sweep {scene} -o"), "s.csv"),
    ] {
        printed(folder.path(), &format!("{job} {name}"));
        printed(folder.path(), &format!("{job} {name}.gz"));
        let mut unpacked = String::new();
        let file = std::fs::File::open(folder.path().join(format!("{name}.gz"))).unwrap();
        GzDecoder::new(file).read_to_string(&mut unpacked).unwrap();
        assert!(!unpacked.is_empty() && unpacked == read(folder.path().join(name)), "{name}");
    }
    printed(folder.path(), &format!("run {scene} --record r.jsonl.gz"));
    assert_eq!(printed(folder.path(), "run --replay r.jsonl.gz -o -"), read(folder.path().join("t.csv")));
}

#[test]
fn a_label_that_is_a_number_has_no_apostrophe() {
    let folder = folder_with(&[("d.toml", "duration = 0\noutputs.y = 1")]);
    let trace = printed(folder.path(), "run d.toml --column dose=-1 --column a=-1+1 --column b=-inf -o -");
    assert_eq!(trace, "time,member,y,dose,a,b\n0,solo,1,-1,'-1+1,'-inf\n");
}
