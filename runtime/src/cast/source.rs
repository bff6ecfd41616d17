//! Where a run's members come from, and which diagrams they play.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use reflexa_source::document::Address;
use reflexa_source::document::diagram::{Audience, parse_versioned};
use reflexa_source::problem::{Location, Problems};
use reflexa_source::table::Sheet;
use reflexa_source::text::has_ending;
use reflexa_source::text::tree::{Node, NodeValue};

use crate::compile::include::Included;
use crate::compile::loader::Loader;
use crate::compile::roles::Wanted;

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
    pub table: Option<Sheet>,
}

/// What members give as `diagram`, each text once; an empty one is the top diagram.
type Named = IndexMap<String, Option<Location>>;

fn open(path: &Path, files: &mut Loader, problems: &mut Problems) -> Option<CastFile> {
    if !has_ending(path, "toml") {
        let table = files.table(path, "name", problems);
        return Some(CastFile { audience: Audience::default(), table });
    }
    let address = Address::File(path.to_owned());
    let file = files.read(&address, &address.identity(), None, problems)?;
    let root = parse_versioned(&file, problems)?;
    let [_, _, _, sets, members, cues, _] =
        root.keys("a cast", ["format", "title", "doc", "sets", "members", "cues", "colours"], problems);
    let audience = Audience { sets: sets.cloned(), members: members.cloned(), cues: cues.cloned() };
    Some(CastFile { audience, table: None })
}

fn named_in(audience: &Audience) -> Named {
    let mut named = Named::new();
    let Some(members) = &audience.members else { return named };
    for member in members.entries("", &mut Problems::default()) {
        if let Some(diagram) = member.value.get("diagram")
            && let NodeValue::Text(text) = &diagram.kind
        {
            named.insert(text.clone(), Some(diagram.location.clone()));
        } else {
            named.insert(String::new(), None);
        }
    }
    named
}

impl CastFile {
    /// They take the place of the diagram's.
    pub fn cues(&self) -> Option<&Node> {
        self.audience.cues.as_ref().filter(|cues| !cues.items().is_empty())
    }

    fn named(&self) -> Named {
        let mut named = named_in(&self.audience);
        let Some(sheet) = &self.table else { return named };
        let Some(column) = sheet.column("diagram") else {
            named.insert(String::new(), None);
            return named;
        };
        sheet.for_each_row(&mut Problems::default(), |row, _| {
            let text = row.text(column);
            if !named.contains_key(&*text) {
                named.insert(text.into_owned(), Some(row.location(column)));
            }
        });
        named
    }
}

impl Casting {
    pub fn open(&self, files: &mut Loader, problems: &mut Problems) -> CastFile {
        self.file.as_deref().and_then(|path| open(path, files, problems)).unwrap_or_default()
    }

    /// From where the cast file's paths lead.
    pub fn address(&self) -> Address {
        Address::File(self.file.clone().unwrap_or_default())
    }

    /// The diagrams that members name. Mistakes are left for the reading of the members to report.
    pub fn wanted(&self, file: &CastFile, top: &Included) -> Vec<Wanted> {
        let of_diagram = named_in(&top.diagram.audience);
        let of_file = file.named();
        // A count replaces the file's members, and those replace the diagram's own.
        let file_plays = self.count.is_none() && !of_file.is_empty();
        let diagram_plays = self.count.is_none() && of_file.is_empty() && !of_diagram.is_empty();

        let has_default_members = !file_plays && !diagram_plays;
        let mut wanted =
            vec![Wanted { address: top.address.clone(), location: None, is_played: has_default_members }];
        let lists = [(of_diagram, top.address.clone(), diagram_plays), (of_file, self.address(), file_plays)];
        for (named, from, is_played) in lists {
            for (text, location) in named {
                let address = if text.is_empty() { top.address.clone() } else { from.follow(&text) };
                wanted.push(Wanted { address, location, is_played });
            }
        }
        wanted
    }
}
