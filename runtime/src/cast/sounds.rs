//! The files of sound that cues play.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use reflexa_source::document::Address;
use reflexa_source::problem::Problems;
use reflexa_source::text::tree::{Node, NodeValue};

use crate::Error;
use crate::compile::loader::{Loader, SoundReader};

pub fn no_reader(path: &Path, _: f64) -> Result<Vec<f64>, Error> {
    let error = Error::new(format!("this program cannot read {}, which a cue plays", path.display()));
    Err(error.with_help("give the setup a `sound_reader`, or use the `reflexa` command".to_owned()))
}

/// By what the cues call them: each file's path and levels.
pub type Sounds = HashMap<String, (PathBuf, Vec<f64>)>;

/// `from` is the file that has the cues. Their other mistakes are left for their reader to report.
pub fn read(
    cues: &Node,
    from: &Address,
    (reader, h): (SoundReader, f64),
    files: &mut Loader,
    problems: &mut Problems,
) -> Sounds {
    let mut sounds = Sounds::new();
    for sound in cues.items().iter().filter_map(|cue| cue.get("sound")) {
        if let NodeValue::Text(name) = &sound.kind
            && !sounds.contains_key(name)
        {
            let address = from.follow(name);
            if let Some(levels) = problems.check(&sound.location, files.levels(&address, reader, h)) {
                sounds.insert(name.clone(), (address.to_path(), levels));
            }
        }
    }
    sounds
}
