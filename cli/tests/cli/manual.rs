//! The manual's commands run, its diagrams compile, and its links lead somewhere.

use std::path::PathBuf;

use crate::support::*;

fn pages() -> Vec<(PathBuf, String)> {
    let docs = std::fs::read_dir(repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    let paths = docs
        .filter(|path| path.extension().is_some_and(|ending| ending == "md"))
        .chain([repository("README.md")]);
    paths.map(|path| (path.clone(), read(path))).collect()
}

fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

/// Runs are cut short, and a port to listen on is any that is free. Whatever sends, or needs a window, a
/// graphics driver or a microphone, is only parsed.
fn try_line(folder: &std::path::Path, line: &str) {
    let line =
        line.trim().replace("cargo run --release --", "reflexa").replace("--osc-in 9000", "--osc-in 0");
    let Some(arguments) = line.rsplit("| ").next().and_then(|last| last.strip_prefix("reflexa ")) else {
        return;
    };
    let arguments = arguments.split(['>', '#']).next().unwrap();
    let is_long = ["run ", "sweep ", "sensitivity "].iter().any(|command| arguments.starts_with(command))
        && !arguments.contains("--duration");
    let is_live = ["edit", "rehearse", "film"].iter().any(|command| arguments.starts_with(command))
        || ["--osc-out", "--vmc", "--smartbody", "--voice mic"].iter().any(|flag| arguments.contains(flag));
    printed(
        folder,
        &format!(
            "{arguments}{}",
            if is_live {
                " --help"
            } else if is_long {
                " --duration 1"
            } else {
                ""
            }
        ),
    );
}

#[test]
fn every_command_in_the_manual_and_in_the_help_runs() {
    let help = [
        "",
        "run",
        "rehearse",
        "film",
        "sweep",
        "fit",
        "sensitivity",
        "import",
        "copy",
        "render",
        "completions",
    ]
    .map(|command| printed(&repository(""), &format!("{command} --help")));
    let examples: String = help.iter().map(|text| text.split_once("Example").unwrap().1).collect();
    let scripts =
        pages().into_iter().map(|(_, page)| blocks(&page, "sh").collect::<String>().replace("\\\n", ""));
    for script in scripts.chain([examples]) {
        let folder = folder_with(&[]);
        for name in ["talk.wav", "door.wav"] {
            std::fs::write(folder.path().join(name), crate::sound::wav(f64::sin, 1, (8000, 1, "s16")))
                .unwrap();
        }
        for name in ["servo.mdl", "setup.m"] {
            std::fs::copy(repository("examples").join(name), folder.path().join(name)).unwrap();
        }
        for line in script.lines() {
            try_line(folder.path(), line);
        }
    }
}

#[test]
fn every_diagram_cast_and_table_in_the_manual_is_sound() {
    for (path, page) in pages() {
        for text in blocks(&page, "toml").chain(blocks(&page, "csv")) {
            if text.starts_with("[[actions") {
                let folder = folder_with(&[("m.toml", text)]);
                printed(folder.path(), "run lib:reflexive/agent --duration 0 --bml - --mapping m.toml");
                continue;
            }
            let (name, arguments) = match text {
                _ if text.starts_with("time,") => ("i.csv", "lib:reflexive/agent --inputs i.csv"),
                _ if text.starts_with("name,") => ("c.csv", "lib:reflexive/agent --cast c.csv"),
                _ if text.starts_with("[sets") => ("c.toml", "lib:reflexive/agent --cast c.toml"),
                _ => ("d.toml", "d.toml"),
            };
            let outcome = run(folder_with(&[(name, text)]).path(), &format!("check {arguments}"));
            assert_eq!((outcome.status, outcome.stderr.as_str()), (Some(0), ""), "{}", path.display());
        }
    }
}

#[test]
fn every_path_in_the_map_of_the_code_is_there() {
    let page = read(repository("docs/architecture.md"));
    let quoted = page.split('`').skip(1).step_by(2);
    let starts_at_a_crate = |path: &&str| {
        path.split_once('/').is_some_and(|(first, _)| repository(first).join("Cargo.toml").exists())
    };
    let paths: Vec<&str> = quoted.filter(starts_at_a_crate).collect();
    assert!(paths.len() > 20);
    for path in paths {
        assert!(repository(path).exists(), "{path}");
    }
}

#[test]
fn every_link_in_the_manual_leads_to_a_file_and_a_heading() {
    for (path, page) in pages() {
        for link in page
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split(')').next())
            .filter(|link| !link.starts_with("http"))
        {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let is_it = |line: &str| {
                line.starts_with('#')
                    && line.trim_start_matches(['#', ' ']).to_lowercase().replace(',', "").replace(' ', "-")
                        == anchor
            };
            assert!(
                target.exists() && (anchor.is_empty() || read(&target).lines().any(is_it)),
                "{link} in {}",
                path.display()
            );
        }
    }
}
