//! What can take the canvas's place in the middle of the window.

pub mod chart;
pub mod gallery;
mod help;
pub mod rules;
mod sets;
mod studies;

/// What the pages keep from frame to frame.
#[derive(Default)]
pub struct Pages {
    pub chart: chart::ChartPage,
    pub gallery: gallery::Gallery,
    pub help: help::Help,
    pub rules: rules::RulesPage,
    pub sets: sets::SetsPage,
    pub studies: studies::StudiesPage,
}

impl Pages {
    pub fn forget_diagram(&mut self) {
        *self = Self { gallery: std::mem::take(&mut self.gallery), ..Self::default() };
    }
}

/// The stem with the first number that makes it new.
fn free_name<'a>(stem: &str, taken: impl Iterator<Item = &'a String> + Clone) -> String {
    let mut names = (1..).map(|number| format!("{stem}{number}"));
    names.find(|name| taken.clone().all(|taken| taken != name)).unwrap_or_default()
}
