//! Casts and input tables mean the same from arrays, CSV and Parquet.

use std::fs::File;
use std::path::PathBuf;

use reflexa_runtime::export::{Cell, ColumnType, Labels, TableWriter};
use reflexa_runtime::replay::{Log, Recording, RecordingWriter, Tracing};
use reflexa_runtime::{Setup, Table};

use crate::support::*;

fn scaling() -> Setup {
    diagram(
        "params = { gain = { value = 1, max = 100 }, seat = [0, 0] }
        sets.loud.gain = 10
        inputs.u = { default = 0, between = 'linear' }
        outputs = { y = 'gain * u', seat = 'seat' }",
    )
}

const CAST: &str = "name,set,gain,seat,seat[1]\nada,loud,,\"[1, 2]\",\nbo,,0.1,,7\n";
const INPUTS: &str = "time,member,u\n0,,0\n0.4,ada,1.25\n0.4,bo,-3\n";

fn cast() -> Table {
    Table::new()
        .texts("name", ["ada", "bo"])
        .texts("set", ["loud", ""])
        .numbers("gain", [f64::NAN, 0.1])
        .texts("seat", ["[1, 2]", ""])
        .numbers("seat[1]", [f64::NAN, 7.0])
}

fn inputs() -> Table {
    Table::new()
        .numbers("time", [0.0, 0.4, 0.4])
        .texts("member", ["", "ada", "bo"])
        .numbers("u", [0.0, 1.25, -3.0])
}

fn inputs_in_parquet(folder: &Folder, last: f64) -> PathBuf {
    let path = folder.file("inputs.parquet", "");
    let columns = [("time", ColumnType::Number), ("member", ColumnType::Text), ("u", ColumnType::Number)];
    let mut writer = TableWriter::create(&path, &columns, &Labels::default()).unwrap();
    writer.row(&[Cell::Number(0.0), Cell::Empty, Cell::Number(0.0)]).unwrap();
    writer.row(&[Cell::Number(0.4), Cell::Text("ada"), Cell::Number(1.25)]).unwrap();
    writer.row(&[Cell::Number(last), Cell::Text("bo"), Cell::Number(-3.0)]).unwrap();
    assert!(writer.row(&[Cell::Text("late")]).is_err());
    writer.finish().unwrap();
    path
}

#[test]
fn arrays_give_what_their_numbers_say() {
    let mut simulation = start(&scaling().cast_table(cast()).input_table(inputs()));
    assert_close(&follow(&mut simulation, "ada", "y", 5), &[0.0, 3.125, 6.25, 9.375, 12.5]);
    assert_close(&across(&simulation, "y"), &[12.5, -0.3]);
    assert_eq!([across(&simulation, "seat[0]"), across(&simulation, "seat[1]")], [[1.0, 0.0], [2.0, 7.0]]);
}

#[test]
fn every_source_gives_the_same_bits_and_so_does_its_recording() {
    let folder = Folder::new();
    let from_csv = scaling().cast(folder.file("cast.csv", CAST)).inputs(folder.file("inputs.csv", INPUTS));
    let expected = everything(&mut start(&from_csv), 8);
    let from_arrays = scaling().cast_table(cast()).input_table(inputs());
    let from_parquet = scaling().cast_table(cast()).inputs(inputs_in_parquet(&folder, 0.4));
    for setup in [from_arrays, from_parquet] {
        assert_eq!(everything(&mut start(&setup), 8), expected);

        let path = folder.file("run.jsonl", "");
        let mut writer = RecordingWriter::new(File::create(&path).unwrap(), Tracing::default());
        let (listener, notes) = std::sync::mpsc::channel();
        Log::new(setup).add_listener(0, move |note| listener.send(note).unwrap());
        writer.write(notes.recv().unwrap()).unwrap();
        writer.finish(true).unwrap();
        let recording = Recording::read(&path, None).unwrap();
        assert_eq!(everything(&mut start(recording.log.latest()), 8), expected);
    }
}

#[test]
fn an_error_in_a_typed_table_names_its_row_and_column() {
    let with_cast = |table| scaling().cast_table(table).load();
    let names = || Table::new().texts("name", ["ada", "bo"]);
    assert_says(with_cast(names().numbers("gain", [1.0, 101.0])), "<cast>, row 2, column `gain`");
    assert_says(with_cast(names().numbers("gain", [1.0])), "column `gain` has length 1");
    assert_says(with_cast(names().numbers("gian", [1.0, 2.0])), "did you mean `gain`");
    assert_says(with_cast(Table::new()), "no column `name`");
    assert_says(with_cast(Table::new().texts("name", [""; 0])), "no members");

    let folder = Folder::new();
    let backwards = Table::new().numbers("time", [1.0, 0.0]).numbers("u", [0.0; 2]);
    assert_says(scaling().input_table(backwards).load(), "<inputs>, row 2, column `time`: time goes back");
    let endless = scaling().cast_table(cast()).inputs(inputs_in_parquet(&folder, f64::INFINITY));
    assert_says(endless.load(), "inputs.parquet, row 3, column `time`");
}
