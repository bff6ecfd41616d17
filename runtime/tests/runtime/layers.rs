//! Imports run one way: a module names only those that `lib.rs` declares before it.

use std::fs;
use std::path::{Path, PathBuf};

fn source_files(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(source_files(&path));
        } else if path.extension().is_some_and(|ending| ending == "rs") {
            files.push(path);
        }
    }
    files
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// Each layer's name, followed by the items that the crate's root takes from it.
fn layers(root: &str) -> Vec<Vec<&str>> {
    let declared = root.lines().filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod "));
    let mut layers: Vec<Vec<&str>> = declared.map(|name| words(name).collect()).collect();
    for export in root.split("\npub use ").skip(1) {
        let mut names = words(export.split(';').next().unwrap());
        let from = names.next().unwrap();
        if let Some(layer) = layers.iter_mut().find(|layer| layer[0] == from) {
            layer.extend(names);
        }
    }
    layers
}

/// What follows each `crate::` outside comments.
fn imports(code: &str) -> Vec<String> {
    let lines: Vec<&str> = code.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let mut names = Vec::new();
    for rest in lines.join("\n").split("crate::").skip(1) {
        match rest.strip_prefix('{') {
            Some(list) => names.extend(words(list.split('}').next().unwrap()).map(str::to_owned)),
            None => names.extend(words(rest).next().map(str::to_owned)),
        }
    }
    names
}

#[test]
fn no_layer_imports_from_a_later_one() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let root = fs::read_to_string(source.join("lib.rs")).unwrap();
    let layers = layers(&root);
    assert!(layers.len() >= 10, "{layers:?}");
    for (index, layer) in layers.iter().enumerate() {
        let later = layers[index + 1..].concat();
        for file in source_files(&source.join(layer[0])) {
            for name in imports(&fs::read_to_string(&file).unwrap()) {
                assert!(!later.contains(&name.as_str()), "{} imports `{name}`", file.display());
            }
        }
    }
}
