use std::collections::BTreeSet;

use emath::pos2;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use reflexa_runtime::{Setup, Simulation};
use reflexa_source::document::Address;

use super::cues::CueEdit;
use super::edit::{Edit, Entry, Target, Template};
use super::members::{Chosen, MemberEdit};
use super::outline::{CATALOG, Key, Part, all_keys};
use super::sets::SetEdit;
use super::states::StateEdit;
use super::workspace::Workspace;
use super::{copy, value};

/// Without chance, which a new name would change.
const CIRCUIT: &str = r#"# A comment at the top.
step = 0.1

[params]
level = 0.2 # Low, on purpose.
lag = { value = 0.3, min = 0 }

[inputs]
u = 0.5

# The source.
[blocks.wave]
type = "sine"
amplitude = ["u", 1]

[blocks]
late = { type = "delay", in = "wave[1] - total", time = "lag" }
gate = { type = "refractory", in = "late > level" }
total = { type = "integrator", in = "gate.active + wave[0]" }
ear = { use = "lib:reflexive/rapid", amplitude = "3 * gate", post_startle = "lag" }

[outputs]
y = { from = ["total", "gate", "ear.surprise"] }

[sets.keen]
level = -1
"ear/surprise_time" = 3

[members]
row = { count = 3, params = { lag = { grid = { columns = 3, first = 0.1, across = 0.2 } } } }
ada = { set = "keen" }

[[cues]]
at = 1
members = ["row"]
params = { level = 0.5 }
"#;

fn opened(text: &str) -> (tempfile::TempDir, Workspace) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("d.toml"), text).unwrap();
    let workspace = Workspace::open(&Address::File(folder.path().join("d.toml"))).unwrap();
    (folder, workspace)
}

fn text(workspace: &Workspace) -> String {
    workspace.text(&workspace.top).unwrap().to_owned()
}

fn apply(workspace: &mut Workspace, edit: Edit) {
    workspace.apply(&workspace.top.clone(), vec![edit], false).unwrap();
}

fn trace(setup: &Setup) -> Vec<f64> {
    let mut simulation = Simulation::new(&setup.load().unwrap()).unwrap();
    let mut values = Vec::new();
    for _ in 0..30 {
        simulation.step().unwrap();
        for member in simulation.model().members() {
            values.extend(simulation.columns().map(|column| simulation.value(member, column).unwrap()));
        }
    }
    values
}

/// The first four kinds must not change what the diagram does.
fn edit(workspace: &Workspace, kind: usize, [a, b]: [Index; 2]) -> Option<Edit> {
    let keys = all_keys(workspace.outline(&workspace.top)?.root());
    let blocks: Vec<String> =
        keys.iter().filter(|key| key.part == Part::Block).map(|key| key.name.clone()).collect();
    let key = a.get(keys.get(..).filter(|_| !blocks.is_empty())?).clone();
    let other = b.get(&keys).clone();
    Some(match kind {
        0 => Edit::Rename(key, (*b.get(&["größe", "a", "wave", "in", "not", "x y"])).to_owned()),
        1 => Edit::Group(
            BTreeSet::from([a.get(&blocks).clone(), b.get(&blocks).clone()]).into_iter().collect(),
        ),
        2 => Edit::Place(
            vec![(key, pos2(8.0, b.index(100) as f32))]
                .into_iter()
                .filter(|(key, _)| key.part != Part::Param)
                .collect(),
        ),
        3 => Edit::Ungroup((*b.get(&["ear", "group", "group2"])).to_owned()),
        7 => Edit::Delete(vec![key]),
        4 => Edit::Add {
            template: Template::Block(b.get(&CATALOG).name),
            at: pos2(0.0, 0.0),
            wired: Some(key.name),
            feeds: None,
        },
        5 => Edit::Set(
            Target { entry: b.get(&[Entry::Whole, Entry::Item(1)]).clone(), ..Target::new(&key, "in") },
            Some(other.name.into()),
        ),
        6 => Edit::Paste(
            copy(&text(workspace), &workspace.top, &[(key, pos2(0.0, 0.0)), (other, pos2(9.0, 9.0))]).ok()?,
            pos2(0.0, 0.0),
        ),
        _ => Edit::Members(MemberEdit::Sets(
            Chosen::new(&workspace.setup().load().ok()?, &[a.index(4)].into()),
            vec!["keen".to_owned()],
        )),
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn undoing_all_gives_the_first_bytes_and_redoing_all_the_last(
        edits in prop::collection::vec((0..9usize, any::<[Index; 2]>()), 1..10),
        has_crlf: bool,
    ) {
        let original = if has_crlf { CIRCUIT.replace('\n', "\r\n") } else { CIRCUIT.to_owned() };
        let (_folder, mut workspace) = opened(&original);
        for (kind, picks) in edits {
            let edits = Vec::from_iter(edit(&workspace, kind, picks));
            _ = workspace.apply(&workspace.top.clone(), edits, false);
            prop_assert!(text(&workspace).parse::<toml_edit::DocumentMut>().is_ok(), "{}", text(&workspace));
        }
        let last = text(&workspace);
        prop_assert!(last.starts_with("# A comment at the top.") && last.contains("\r\n") == has_crlf);
        for _ in 0..10 {
            workspace.undo();
        }
        prop_assert_eq!(text(&workspace), original);
        for _ in 0..10 {
            workspace.redo();
        }
        prop_assert_eq!(text(&workspace), last);
    }

    #[test]
    fn renaming_grouping_ungrouping_moving_and_saving_change_no_result(
        edits in prop::collection::vec((0..4usize, any::<[Index; 2]>()), 1..6)
    ) {
        let (folder, mut workspace) = opened(CIRCUIT);
        let expected = trace(&workspace.setup());
        for (kind, picks) in edits {
            let edits = Vec::from_iter(edit(&workspace, kind, picks));
            _ = workspace.apply(&workspace.top.clone(), edits, false);
        }
        prop_assert_eq!(&trace(&workspace.setup()), &expected);
        std::fs::create_dir(folder.path().join("elsewhere")).unwrap();
        workspace.save(&folder.path().join("elsewhere/e.toml")).unwrap();
        prop_assert!(!workspace.has_unsaved_work());
        prop_assert_eq!(&trace(&Setup::new(folder.path().join("elsewhere/e.toml"))), &expected);
    }
}

#[test]
fn a_rename_keeps_comments_and_order() {
    let (_folder, mut workspace) = opened(CIRCUIT);
    apply(&mut workspace, Edit::Rename(Key::new(Part::Param, "level"), "height".to_owned()));
    apply(&mut workspace, Edit::Rename(Key::new(Part::Block, "wave"), "swell".to_owned()));
    assert_eq!(text(&workspace), CIRCUIT.replace("level", "height").replace("wave", "swell"));
}

#[test]
fn pasting_a_wired_to_b_gives_a2_wired_to_b2() {
    let (_folder, mut workspace) =
        opened("[blocks.a]\ntype = \"clock\"\n\n[blocks.b]\ntype = \"gain\"\nin = \"a\"\n");
    let copied = copy(
        &text(&workspace),
        &workspace.top,
        &["a", "b"].map(|name| (Key::new(Part::Block, name), pos2(0.0, 0.0))),
    )
    .unwrap();
    apply(&mut workspace, Edit::Paste(copied, pos2(0.0, 80.0)));
    let source = |name: &str| {
        value::show(
            Key::new(Part::Block, name)
                .field(workspace.outline(&workspace.top).unwrap().root(), "in")
                .unwrap(),
        )
    };
    assert_eq!([source("b"), source("b2")], ["a", "a2"]);
}

#[test]
fn singling_out_a_member_of_a_group_changes_nobody() {
    let (_folder, mut workspace) = opened(CIRCUIT);
    let model = workspace.setup().load().unwrap();
    let expected = trace(&workspace.setup());
    apply(&mut workspace, Edit::Members(MemberEdit::Sets(Chosen::new(&model, &[1].into()), Vec::new())));
    assert!(text(&workspace).contains("row_2 = {"));
    assert_eq!(trace(&workspace.setup()), expected);
}

#[test]
fn a_changed_bundled_subsystem_is_saved_as_a_copy_and_its_users_follow() {
    let folder = tempfile::tempdir().unwrap();
    let mut workspace = Workspace::open(&Address::new("lib:reflexive/audience".as_ref())).unwrap();
    let slow = workspace.at("agent/slow/").unwrap().clone();
    let renames = [
        (Part::Output, "interest", "curious"),
        (Part::Param, "affect", "show"),
        (Part::Input, "valence", "mood"),
    ];
    let expected = trace(&workspace.setup());
    workspace
        .apply(
            &slow,
            renames.map(|(part, from, to)| Edit::Rename(Key::new(part, from), to.to_owned())).into(),
            false,
        )
        .unwrap();
    workspace.save(&folder.path().join("mine.toml")).unwrap();
    let files: BTreeSet<_> = folder
        .path()
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    assert_eq!(Vec::from_iter(files), ["agent.toml", "mine.toml", "slow.toml"]);
    assert_eq!(trace(&Setup::new(folder.path().join("mine.toml"))), expected);
    workspace.undo();
    assert!(text(&workspace).contains("use = \"agent.toml\"") && text(&workspace).contains("affect = 1.5"));
}

#[test]
fn typed_values_need_no_quotes_and_show_as_typed() {
    for typed in
        ["2", "-0.5", "inf", "true", "a.b * max(c, 2)", "[1, x[0], [min(a, b), 2]]", "{ normal = [5, 1] }"]
    {
        assert_eq!(value::show(&value::parse(typed).into()), typed);
    }
    assert_eq!(value::parse("[.5, a]").to_string(), "[0.5, \"a\"]");
}

#[test]
fn thousands_of_blocks_are_pasted_with_their_wires_and_deleted() {
    let chain: String = (1..3000)
        .map(|index| format!("g{index} = {{ type = \"gain\", in = \"g{}\" }}\n", index - 1))
        .collect();
    let original = format!("[blocks]\ng0 = {{ type = \"clock\" }}\n{chain}");
    let (_folder, mut workspace) = opened(&original);
    let added =
        workspace.apply(&workspace.top.clone(), vec![Edit::Paste(original.clone(), pos2(0.0, 0.0))], false);
    assert!(text(&workspace).contains("g5999 = { type = \"gain\", in = \"g5998\" }"));
    apply(&mut workspace, Edit::Delete(added.unwrap().unwrap()));
    assert!(text(&workspace).starts_with(&original) && !text(&workspace).contains("g3000"));
}

#[test]
fn an_ungrouped_subsystem_of_the_library_does_what_it_did() {
    let (_folder, mut workspace) = opened(CIRCUIT);
    let expected = trace(&workspace.setup());
    apply(&mut workspace, Edit::Ungroup("ear".to_owned()));
    assert!(!text(&workspace).contains("ear/") && !text(&workspace).contains("lib:reflexive/rapid"));
    assert_eq!(trace(&workspace.setup()), expected);
}

#[test]
fn a_set_is_renamed_in_the_subsystems_and_the_shares_that_have_it() {
    let mut workspace = Workspace::open(&Address::new("lib:reflexive/audience".as_ref())).unwrap();
    let expected = trace(&workspace.setup());
    let sets: Vec<String> = workspace.setup().load().unwrap().sets().map(str::to_owned).collect();
    for set in &sets {
        apply(&mut workspace, Edit::Sets(SetEdit::Rename(set.clone(), format!("{set}_too"))));
    }
    assert_eq!(
        workspace.setup().load().unwrap().sets().filter(|set| set.ends_with("_too")).count(),
        sets.len()
    );
    assert_eq!(trace(&workspace.setup()), expected);

    let (_folder, mut workspace) =
        opened("sets = { a = {}, b = {} }\nmembers.row = { count = 4, set = [{ a = 0.5, b = 0.5 }] }\n");
    apply(&mut workspace, Edit::Sets(SetEdit::Rename("a".to_owned(), "c".to_owned())));
    apply(&mut workspace, Edit::Sets(SetEdit::Delete("b".to_owned())));
    assert!(text(&workspace).contains("set = [{ c = 0.5 }]"), "{}", text(&workspace));
}

#[test]
fn ungrouping_keeps_the_limits_the_widths_and_the_ears_of_ports() {
    let outer = "params.big = 9\nblocks.c = { type = \"clock\" }\n\
                 blocks.s = { use = \"in.toml\", u = \"100 * c\", k = \"big\", own = 4 }\n\
                 outputs = { y = \"s.y\", z = \"s.z\" }\nmembers.ada.params.own = 6\nmembers.bo = {}\n";
    let inner = "inputs = { u = { default = 0, max = 2 }, f = { hears = \"pitch\" } }\n\
                 params = { k = { value = [1, 1], max = 2 }, own = 0 }\n\
                 outputs = { y = \"u + f + own\", z = \"k\" }\n";
    let (folder, mut workspace) = opened(outer);
    std::fs::write(folder.path().join("in.toml"), inner).unwrap();
    workspace.reload();
    let expected = trace(&workspace.setup());
    apply(&mut workspace, Edit::Ungroup("s".to_owned()));
    assert_eq!(trace(&workspace.setup()), expected);
    assert_eq!(workspace.setup().load().unwrap().input("f").unwrap().hears(), Some("pitch"));
}

#[test]
fn every_subsystem_of_a_bundled_diagram_is_ungrouped_soundly_or_refused() {
    for name in reflexa_runtime::bundled_diagrams() {
        let mut workspace = Workspace::open(&Address::new(name.as_ref())).unwrap();
        let outline = workspace.outline(&workspace.top).unwrap().clone();
        for block in outline.names(Part::Block).into_iter().filter(|block| outline.used_by(block).is_some()) {
            match workspace.apply(&workspace.top.clone(), vec![Edit::Ungroup(block.clone())], false) {
                Ok(_) => {
                    _ = workspace.setup().load().unwrap_or_else(|error| panic!("{block} of {name}: {error}"))
                }
                Err(refusal) => assert!(refusal.contains("only a subsystem can have"), "{refusal}"),
            }
            workspace.undo();
        }
    }
}

#[test]
fn a_nested_state_is_made_the_first_of_its_own_parent_alone() {
    let states =
        "states.a = {}\nstates.a1 = { within = \"a\" }\nstates.a2 = { within = \"a\" }\nstates.b = {}\n";
    let (_folder, mut workspace) = opened(&format!("[blocks.m]\ntype = \"state_machine\"\n{states}"));
    apply(&mut workspace, Edit::State("m".to_owned(), StateEdit::MakeFirst("a2".to_owned())));
    let root = workspace.outline(&workspace.top).unwrap().root();
    assert_eq!(super::toml::keys(root, &["blocks", "m", "states"]), ["a", "a2", "b", "a1"]);
}

#[test]
fn cues_stay_sound_however_they_are_written() {
    let start = "inputs = { u = 0, v = 0 }\noutputs.y = \"v\"\n";
    for cues in [
        "[cues]\nat = 1\ninputs.u = 1",
        "cues = { at = 1, inputs.u = 1 }",
        "[[cues]]\nat = 1\n[cues.inputs]\nu = 1",
    ] {
        let (_folder, mut workspace) = opened(&format!("{start}{cues}\n"));
        let cue = value::parse("{ at = 0.1, inputs = { v = 3 } }").as_inline_table().unwrap().clone();
        apply(&mut workspace, Edit::Cues(CueEdit::Add(cue)));
        apply(&mut workspace, Edit::Delete(vec![Key::new(Part::Input, "u")]));
        assert_eq!(trace(&workspace.setup())[9..11], [0.0, 3.0], "{}", text(&workspace));
    }
}
