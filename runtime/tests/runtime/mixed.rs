//! Casts whose members have diagrams of their own.

use reflexa_runtime::export::TraceWriter;
use reflexa_runtime::{Batch, Setup};

use crate::support::*;

const DOG: &str = "params.size = 2\n\
                   inputs.treat = 0\n\
                   sets.big.size = 9\n\
                   blocks.r.type = 'random'\n\
                   outputs = { x = 'size + treat', noise = 'r' }";
const OWNER: &str = "step = 0.1\nduration = 0.1\ninputs.treat = 0\noutputs = { x = 1, lead = 5 }\n";

fn pack(folder: &Folder, members: &str) -> Setup {
    folder.file("dog.toml", DOG);
    Setup::new(folder.file("owner.toml", format!("{OWNER}{members}")))
}

#[test]
fn the_trace_has_the_union_of_the_columns_and_is_empty_where_a_member_lacks_one() {
    let folder = Folder::new();
    let cast = folder.file("cast.csv", "name,diagram,set\nada,,\nrex,dog.toml,big\n");
    let mut simulation = start(&pack(&folder, "").cast(cast).duration(0.0));
    let mut batch = Batch::of_rows(simulation.model(), 0.0);
    let path = folder.file("trace.csv", "");
    let mut writer = TraceWriter::create(&path, &simulation).unwrap();
    simulation.advance(1, &mut batch).unwrap();
    writer.write(&batch).unwrap();
    writer.finish().unwrap();
    let noise = simulation.value("rex", "noise").unwrap();
    assert_eq!(
        std::fs::read_to_string(path).unwrap(),
        format!("time,member,x,lead,noise\n0,ada,1,5,\n0,rex,9,,{noise}\n")
    );
    assert_eq!(simulation.value("ada", "noise"), None);
}

#[test]
fn a_member_has_the_same_bits_as_with_its_diagram_alone() {
    let folder = Folder::new();
    let mixed = follow(
        &mut start(&pack(&folder, "members = { ada = {}, rex.diagram = 'dog.toml' }")),
        "rex",
        "noise",
        2,
    );
    assert_eq!(mixed, follow(&mut start(&diagram(&format!("{DOG}\nmembers.rex = {{}}"))), "rex", "noise", 2));
}

#[test]
fn inputs_params_and_cues_reach_every_diagram_that_has_the_name() {
    let folder = Folder::new();
    let setup = pack(
        &folder,
        "members = { ada = {}, rex.diagram = 'dog.toml' }\ncues = [{ at = 0.1, params.size = 30 }]",
    );
    let mut simulation = start(&setup.param("size", "20"));
    simulation.set_input("treat", &[0.5]).unwrap();
    assert_eq!(follow(&mut simulation, "rex", "x", 2), [20.5, 30.5]);
}

#[test]
fn a_missing_diagram_is_named_where_the_cast_asks_for_it() {
    let error = refusal(&pack(&Folder::new(), "members.rex.diagram = 'cat.toml'")).to_string();
    assert!(error.contains("cat.toml") && error.contains("owner.toml:5"), "{error}");
}
