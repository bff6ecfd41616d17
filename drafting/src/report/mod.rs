//! The report that a speaker gets after a talk, for a page or for the editor to show. `fit` has a fit's.

mod delivery;
mod engagement;
pub mod fit;
mod html;
mod losses;

use std::path::Path;

use reflexa_source::atomic_file::{check_folder, write_file};
use reflexa_source::text::{counted, has_ending};
use reflexa_studies::{Reception, Sample, mean};

use crate::picture::Picture;
use crate::picture::talk::clock;

pub const CAVEAT: &str = "This is a model's reaction, not that of real people. The model has not been \
                          validated against audiences. It hears how you speak, and understands nothing of \
                          what you say.";

/// A headline number.
pub struct Figure {
    pub name: &'static str,
    pub value: String,
    pub remark: String,
}

pub struct Section {
    pub heading: &'static str,
    pub text: String,
    pub picture: Option<Picture>,
}

pub struct Report {
    /// Who listened, and for how long.
    pub occasion: String,
    pub figures: Vec<Figure>,
    pub sections: Vec<Section>,
}

/// The samples of one talk, of which there is at least one.
struct Talk<'a>(&'a [Sample]);

impl Talk<'_> {
    fn start(&self) -> f64 {
        self.0[0].time
    }

    /// The seconds from its start.
    fn at(&self, sample: &Sample) -> f64 {
        sample.time - self.start()
    }

    fn length(&self) -> f64 {
        self.at(&self.0[self.0.len() - 1])
    }
}

/// For finding out before a talk that its report could not be written.
pub fn check_path(path: &Path) -> Result<(), String> {
    if !has_ending(path, "html") && !has_ending(path, "htm") {
        return Err(format!("cannot write {}: a report's name must end in .html", path.display()));
    }
    check_folder(path)
}

impl Report {
    pub fn of(reception: &Reception) -> Result<Self, String> {
        let samples = reception.talk();
        if samples.is_empty() {
            return Err("there is nothing to report: `engagement` was never a number".to_owned());
        }
        let talk = Talk(samples);
        let listeners = counted(reception.listeners.len(), "listener");
        let mut report = Self {
            occasion: format!("{}: {listeners} for {} min", reception.title(), clock(talk.length())),
            figures: Vec::new(),
            sections: Vec::new(),
        };
        engagement::add(&mut report, &talk, reception);
        delivery::add(&mut report, &talk, reception);
        losses::add(&mut report, &talk, reception);
        Ok(report)
    }

    /// As one page that needs no other file.
    pub fn save(&self, path: &Path) -> Result<(), String> {
        check_path(path)?;
        write_file(path, html::page(self).as_bytes()).map_err(|error| error.to_string())
    }
}
