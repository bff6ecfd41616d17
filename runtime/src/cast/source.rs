//! Where a run's members come from, and which diagrams they play.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use crate::compile::include::Included;
use crate::compile::loader::Loader;
use crate::compile::roles::Wanted;
use reflexa_source::document::Address;
use reflexa_source::document::diagram::{Audience, parse_versioned};
use reflexa_source::problem::{Location, Problems};
use reflexa_source::table::Table;
use reflexa_source::text::tree::NodeValue;

/// How a run's audience differs from the diagram's own.
#[derive(Clone, Debug, Default)]
pub struct Casting {
    pub file: Option<PathBuf>,
    pub count: Option<usize>,
    /// Of the draws of parameters, if not the run's.
    pub seed: Option<u64>,
    pub sets: Vec<String>,
    /// Names, with values as in TOML.
    pub params: Vec<(String, String)>,
}

/// A cast file: one of the two is empty.
#[derive(Default)]
pub struct CastFile {
    pub audience: Audience,
    pub table: Option<Table>,
}

/// What members give as `diagram`, each text once; an empty one is the top diagram.
type Named = IndexMap<String, Option<Location>>;

fn open(path: &Path, files: &Loader, problems: &mut Problems) -> Option<CastFile> {
    if !path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml")) {
        return Some(CastFile {
            table: problems.check(None, files.table(path, "name")),
            ..CastFile::default()
        });
    }
    let address = Address::File(path.to_owned());
    let root = parse_versioned(&files.read(&address, &address.identity(), None, problems)?, problems)?;
    let [_, _, _, sets, members, cues] =
        root.keys("a cast", ["format", "title", "doc", "sets", "members", "cues"], problems);
    Some(CastFile {
        audience: Audience { sets: sets.cloned(), members: members.cloned(), cues: cues.cloned() },
        table: None,
    })
}

fn named_in(audience: &Audience) -> Named {
    let members = audience.members.iter().flat_map(|members| members.entries("", &mut Problems::default()));
    let named =
        members.map(|member| match member.value.get("diagram").map(|node| (&node.kind, &node.location)) {
            Some((NodeValue::Text(text), location)) => (text.clone(), Some(location.clone())),
            _ => (String::new(), None),
        });
    named.collect()
}

impl Casting {
    pub fn open(&self, files: &Loader, problems: &mut Problems) -> CastFile {
        self.file.as_deref().and_then(|path| open(path, files, problems)).unwrap_or_default()
    }

    /// From where the cast file's paths lead.
    pub fn address(&self) -> Address {
        Address::File(self.file.clone().unwrap_or_default())
    }

    /// Mistakes are left for the reading of the members to report.
    pub fn wanted(&self, file: &CastFile, top: &Included) -> Vec<Wanted> {
        let mut of_file = named_in(&file.audience);
        if let Some(table) = &file.table {
            match table.column("diagram") {
                Some(column) => table.for_each_row(&mut Problems::default(), |row, _| {
                    if !of_file.contains_key(row.text(column)) {
                        of_file.insert(row.text(column).to_owned(), Some(row.location(column)));
                    }
                }),
                None => _ = of_file.insert(String::new(), None),
            }
        }
        let lists = [(named_in(&top.diagram.audience), top.address.clone()), (of_file, self.address())];
        let in_use = lists.iter().rposition(|(named, _)| !named.is_empty()).filter(|_| self.count.is_none());
        let mut wanted =
            vec![Wanted { address: top.address.clone(), location: None, is_played: in_use.is_none() }];
        for (list, (named, from)) in lists.into_iter().enumerate() {
            wanted.extend(named.into_iter().map(|(text, location)| {
                let address = if text.is_empty() { top.address.clone() } else { from.follow(&text) };
                Wanted { address, location, is_played: in_use == Some(list) }
            }));
        }
        wanted
    }
}
