//! Formats, damage, limits, and what is written.

use reflexa_import::Import;

use crate::sketch::{Sketch, section, zipped};
use crate::support::{Trace, import, load, plain};

fn small() -> Sketch {
    Sketch::discrete("Усилитель: Constant; Value=1234\ny: Outport <- Усилитель")
}

#[track_caller]
fn refused(bytes: impl AsRef<[u8]>, cause: &str) {
    let error = plain().convert(bytes.as_ref()).err().expect("a refusal").to_string();
    assert!(error.contains("cannot import nowhere/m.slx") && error.contains(cause), "{error}");
}

#[test]
fn a_model_reads_the_same_however_it_is_saved() {
    let expected = import(&small()).files;
    let declared = small().mdl().replacen("{\n", "{\n  SavedCharacterEncoding \"windows-1251\"\n", 1);
    let wide: Vec<u8> = format!("\u{feff}{declared}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [
        small().text_package().into_bytes(),
        small().text_package().replace('\n', "\r\n").into_bytes(),
        encoding_rs::WINDOWS_1251.encode(&declared).0.into_owned(),
        format!("\u{feff}{}", declared.replace('\n', "\r\n")).into_bytes(),
        declared.replace("1234", "12\"\n   \"34").into_bytes(),
        wide,
    ] {
        assert_eq!(plain().convert(&bytes).unwrap().files, expected);
    }
}

#[test]
fn the_file_s_own_defaults_come_before_the_usual_ones() {
    let mut sketch = Sketch::discrete("c: Constant\ny: Outport <- c");
    let defaults = vec![section("Block", "BlockType=Constant;; Value=8", Vec::new())];
    sketch.model.children.push(section("BlockParameterDefaults", "", defaults));
    Trace::of(&sketch).starts("y", &[8]);
}

#[test]
fn damage_is_refused_with_its_place() {
    let slx = small().slx();
    refused(&slx[..slx.len() / 2], "the archive is damaged");
    refused(&small().mdl()[..60], "line ");
    refused(small().mdl().trim_end().trim_end_matches('}'), "cut short");
    refused(small().text_package().replace("__MWOPC_PACKAGE_END__", ""), "cut short");
    refused("", "not a Simulink model");
    refused([0x89, 0, 0, 0xd8, 0xff], "not a Simulink model");
    refused(zipped([("word/document.xml".to_owned(), "")]), "not a Simulink model");
    let broken = small().parts().into_iter().map(|(name, text)| (name, text.replace("</Block>", "</Blick>")));
    refused(zipped(broken), "in simulink/systems/system_0.xml, line ");
    let circular = small()
        .parts()
        .into_iter()
        .map(|(name, text)| (name, text.replace("</Block>", "<System Ref=\"system_0\"/></Block>")));
    refused(zipped(circular), "is used twice");
}

#[test]
fn what_is_past_a_limit_is_refused() {
    let main = |text: Vec<u8>| zipped([("simulink/blockdiagram.xml".to_owned(), text)]);
    refused(main(vec![b' '; 129 << 20]), "limit of 128 MiB");
    refused(main("<a>".repeat(100_000).into_bytes()), "limit of 500 levels");
    refused("a {\n".repeat(100_000), "limit of 500 levels");
    let nested: String = (0..40).map(|depth| format!("{}s: SubSystem\n", " ".repeat(depth))).collect();
    refused(Sketch::discrete(&nested).slx(), "limit of 31 levels");
    for (value, limit) in [("1:1e12", "20,000,000 numbers"), (&"(".repeat(9999), "limit of 50")] {
        let account = import(&Sketch::discrete(&format!("c: Constant; Value={value}"))).account.to_string();
        assert!(account.contains(limit), "{account}");
    }
}

#[test]
fn nothing_is_written_outside_the_folder_or_over_a_file() {
    let root = tempfile::tempdir().unwrap();
    let sketch = Sketch::discrete("../../up: SubSystem\n  c: Constant\nUP: SubSystem\n  c: Constant");
    let import = Import { model: root.path().join("my model.slx"), ..Import::default() };
    std::fs::write(&import.model, sketch.slx()).unwrap();
    let folder = root.path().join("out");
    let listed = || {
        let mut names: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name()).collect();
        names.sort();
        names
    };
    let (top, _) = import.write(&folder).unwrap();
    assert_eq!(listed(), ["my model.toml", "my model_UP_2.toml", "my model_up.toml"]);
    assert_eq!(
        reflexa_runtime::Setup::new(&top).load().unwrap().blocks().len(),
        load(&import.convert(&sketch.slx()).unwrap()).unwrap().blocks().len()
    );

    std::fs::remove_file(&top).unwrap();
    assert!(import.write(&folder).unwrap_err().to_string().contains("is there already"));
    assert_eq!(listed().len(), 2);
}
