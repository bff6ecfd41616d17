use std::collections::BTreeSet;

use emath::pos2;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use reflexa_runtime::{Setup, Simulation};
use reflexa_source::document::Address;

use super::edit::{Edit, Entry, Target, Template};
use super::members::{Chosen, MemberEdit};
use super::outline::{CATALOG, Key, Part, all_keys};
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

/// The first three kinds must not change what the diagram does.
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
        3 => Edit::Delete(vec![key]),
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
        edits in prop::collection::vec((0..8usize, any::<[Index; 2]>()), 1..10),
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
    fn renaming_grouping_moving_and_saving_change_no_result(
        edits in prop::collection::vec((0..3usize, any::<[Index; 2]>()), 1..6)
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
