//! Files as editors and spreadsheets save them.

use proptest::prelude::*;
use reflexa_runtime::Setup;
use reflexa_source::document::Document;

use crate::support::*;

const DIAGRAM: &str = "params = { effort = 1, seat = [0, 0] }\n\
                       sets.calm.effort = 0\n\
                       outputs = { effort = \"effort\", y = \"seat[1]\" }";
const CLEAN: &str = "name,set,effort,seat[1]\nZoë,calm,,2.5\nbo,,1.25,-3\n";

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn windows_1252(text: &str) -> Vec<u8> {
    text.chars().map(|c| c as u8).collect()
}

#[test]
fn every_usual_form_of_a_cast_reads_as_the_clean_one() {
    let semicolons = CLEAN.replace(',', ";").replace('.', ",");
    let forms: Vec<Vec<u8>> = vec![
        CLEAN.into(),
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")).into(),
        CLEAN.replace('\n', "\r").into(),
        utf16(&CLEAN.replace(',', "\t")),
        windows_1252(&semicolons),
        format!("sep=;\n{semicolons}").into(),
        CLEAN.replace("2.5", "\"2,5\"").replace("1.25", "\"1,25\"").into(),
        CLEAN.replace("name,set,effort,seat[1]", " Name ,SET, Effort,Seat [1]").into(),
        format!("Audience of study 2,,,\n\n{}\n,,,\n", CLEAN.replace("\nbo", "\n,,,\nbo")).into(),
        ",name,set,effort,seat[1],\n0,Zoë,calm,,2.5,\n1,bo,,1.25,−3,\n".into(),
        "name,set,effort,seat\nZoë,calm,,\"[0, 2.5]\"\nbo,,1.25,-3".into(),
    ];
    for form in forms {
        let folder = Folder::new();
        let mut simulation = start(&diagram(DIAGRAM).cast(folder.file("cast.csv", &form)));
        assert_eq!(Vec::from_iter(simulation.model().members()), ["Zoë", "bo"]);
        assert_eq!(
            everything(&mut simulation, 1),
            [0.0, 2.5, 1.25, -3.0].map(f64::to_bits),
            "{}",
            String::from_utf8_lossy(&form)
        );
    }
}

#[test]
fn what_is_ambiguous_or_torn_is_named() {
    for (text, words) in [
        ("name,effort\nada,\"1,250\"\n", "decimal mark or a thousands separator"),
        ("name,effort\nada,1,5\n", "in no column"),
        ("name,effort\n\"ada,1\nbo,2\n", "closing quote"),
        ("name,effort,Effort\nada,1,2\n", "are both"),
        ("nme,effort\nada,1\n", "call it `name`"),
        ("name,effort\n", "no members"),
        ("name,seat\nada,\"1,2\"\n", "in brackets"),
        (",name\nfront,ada\n", "in no column"),
        ("PK\u{3}\u{4}", "it is damaged"),
    ] {
        let folder = Folder::new();
        let message = refusal(&diagram(DIAGRAM).cast(folder.file("cast.csv", text))).to_string();
        assert!(message.contains(words), "{message}");
    }
}

/// The text in each encoding, with each kind of line end.
fn encodings(text: &str) -> Vec<Vec<u8>> {
    let forms =
        |text: String| [format!("\u{feff}{text}").into(), utf16(&text), windows_1252(&text), text.into()];
    [text.to_owned(), text.replace('\n', "\r\n")].into_iter().flat_map(forms).collect()
}

#[test]
fn a_diagram_its_rules_and_a_cast_run_in_any_encoding() {
    let diagram = "# Größe\n\
                   params.\"größe\" = 0\n\
                   blocks.f = { type = 'fuzzy', file = 'r.fcl', in.x = 'größe' }\n\
                   outputs.y = 'f.y'\n";
    let rules = "// Größe\nFUNCTION_BLOCK b\nVAR_INPUT x : REAL; END_VAR\nVAR_OUTPUT y : REAL; END_VAR\n\
                 FUZZIFY x TERM élevé := (0, 0) (1, 1); END_FUZZIFY
        DEFUZZIFY y TERM one := 8; METHOD : COGSS; END_DEFUZZIFY\nRULEBLOCK r\n\
        RULE 1 : IF x IS élevé THEN y IS one;\nEND_RULEBLOCK\nEND_FUNCTION_BLOCK\n";
    let cast = "[members.\"Zoë\"]\nparams.\"größe\" = 0.25\n";
    for ((diagram, rules), cast) in encodings(diagram).into_iter().zip(encodings(rules)).zip(encodings(cast))
    {
        let folder = Folder::new();
        folder.file("r.fcl", rules);
        assert_eq!(
            follow(
                &mut start(&Setup::new(folder.file("d.toml", diagram)).cast(folder.file("c.toml", cast))),
                "Zoë",
                "y",
                1
            ),
            [2.0]
        );
    }
}

#[test]
fn every_usual_form_of_a_table_of_inputs_reads_as_the_clean_one() {
    let clean = "time,member,lärm\n0,Zoë,0.5\n0.1,,1.25\n";
    let layouts = [
        clean.to_owned(),
        clean.replace(',', ";").replace('.', ","),
        clean.replace(',', "\t"),
        clean.replace(',', "\t").replace('.', ","),
        clean.replace("time,member,lärm", " Time , MEMBER,Lärm "),
        format!("Trial 3,,\n\n{}\n,,\n", clean.replace("\n0.1", "\n,,\n0.1")),
        ",time,member,lärm\n0,0,Zoë,0.5\n1,0.1,,1.25\n".to_owned(),
    ];
    for form in layouts.iter().flat_map(|text| encodings(text)) {
        let folder = Folder::new();
        let setup = diagram("inputs.'lärm' = 0\noutputs.y = 'lärm'\nmembers.'Zoë' = {}")
            .inputs(folder.file("i.csv", &form));
        assert_eq!(
            follow(&mut start(&setup), "Zoë", "y", 2),
            [0.5, 1.25],
            "{}",
            String::from_utf8_lossy(&form)
        );
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_document_gives_back_its_bytes(text in "#[ -~é-ÿ\r\n\t]{1,40}") {
        let marked = format!("\u{feff}{text}").into();
        let unmarked_utf16 = utf16(&text)[2..].into();
        for bytes in [text.clone().into(), marked, utf16(&text), unmarked_utf16, windows_1252(&text)] {
            prop_assert_eq!(Document::from_bytes("d.toml", bytes.clone()).unwrap().to_bytes(), bytes);
        }
    }
}
