//! What the editor remembers between runs.

use std::path::{Path, PathBuf};

use egui::ThemePreference;
use reflexa_drafting::document::toml::{Toml, names};
use reflexa_source::atomic_file::write_file;

const MOST_RECENT: usize = 10;
const THEMES: [(ThemePreference, &str); 3] =
    [(ThemePreference::System, "system"), (ThemePreference::Light, "light"), (ThemePreference::Dark, "dark")];

pub const PANELS: [&str; 3] = ["left", "bottom", "right"];

#[derive(Clone, Default, PartialEq)]
pub struct Settings {
    pub theme: ThemePreference,
    pub recent: Vec<PathBuf>,
    /// Whether the stage is the map, and not in 3D.
    pub shows_map: bool,
    /// For each of the panels, whether it is folded away.
    pub folded: [bool; 3],
}

impl Settings {
    pub fn read(folder: &Path) -> Self {
        let text = std::fs::read_to_string(folder.join("settings.toml")).unwrap_or_default();
        let Ok(toml) = Toml::parse(&text) else { return Self::default() };
        let theme = THEMES
            .into_iter()
            .find(|(_, name)| toml.get(&["theme"]).and_then(|theme| theme.as_str()) == Some(name));
        let recent = toml.get(&["recent"]).and_then(|recent| recent.as_array()).into_iter().flatten();
        Self {
            theme: theme.map(|(theme, _)| theme).unwrap_or_default(),
            recent: recent.filter_map(|path| path.as_str().map(PathBuf::from)).collect(),
            shows_map: toml.get(&["shows_map"]).and_then(|shows| shows.as_bool()).unwrap_or_default(),
            folded: PANELS.map(|panel| toml.get(&["folded"]).is_some_and(|all| names(all).contains(&panel))),
        }
    }

    pub fn write(&self, folder: &Path) -> Result<(), String> {
        let mut toml = Toml::parse("")?;
        if let Some((_, name)) = THEMES.into_iter().find(|(theme, _)| *theme == self.theme) {
            toml.set(&["theme"], name);
        }
        toml.set(
            &["recent"],
            self.recent.iter().filter_map(|path| path.to_str()).collect::<toml_edit::Array>(),
        );
        toml.set(&["shows_map"], self.shows_map);
        let folded = PANELS.into_iter().zip(self.folded).filter(|(_, is_folded)| *is_folded);
        toml.set(&["folded"], folded.map(|(panel, _)| panel).collect::<toml_edit::Array>());
        std::fs::create_dir_all(folder)
            .map_err(|cause| format!("cannot make {}: {cause}", folder.display()))?;
        write_file(&folder.join("settings.toml"), toml.text().as_bytes()).map_err(|error| error.to_string())
    }

    pub fn remember(&mut self, path: &Path) {
        self.recent.retain(|known| known != path);
        self.recent.insert(0, path.to_owned());
        self.recent.truncate(MOST_RECENT);
    }
}
