//! Puts files of sound and tables of inputs on the timeline.

use std::path::PathBuf;

use reflexa_drafting::document::cues::{CueEdit, written};
use reflexa_drafting::document::edit::Edit;
use reflexa_drafting::document::toml::{entries, find};
use reflexa_links::sound_levels;
use reflexa_runtime::transcript::{self, Cue};
use reflexa_source::document::diagram::USUAL_SOUND_INPUT;

use super::Editor;
use crate::panels::timeline::{check_points, run_past};

impl Editor {
    fn cue_count(&self) -> usize {
        let cues = self.workspace.outline(&self.workspace.top).and_then(|top| find(top.root(), &["cues"]));
        cues.map_or(0, |cues| entries(cues).len())
    }

    /// `at` is the time of a new cue.
    pub(super) fn cue_sound(&mut self, at: Option<f64>, path: PathBuf) -> Result<(), String> {
        let model = self.driver.model.clone().ok_or("Mend the diagram's problems first.")?;
        let levels = sound_levels(&path, model.step_size()).map_err(|error| error.sentence())?;
        let mut edits = Vec::new();
        let mut index = self.view.cue.unwrap_or_default();
        if let Some(at) = at {
            let mut cue = written(&Cue { at, ..Cue::default() }, None);
            if model.input(USUAL_SOUND_INPUT).is_err() {
                let first =
                    model.inputs().next().ok_or("The diagram has no input for a sound to go into.")?;
                cue.insert("into", first.name().into());
            }
            edits.push(Edit::Cues(CueEdit::Add(cue)));
            edits.extend(run_past(&model, at + levels.len() as f64 * model.step_size()));
            index = self.cue_count();
        }
        edits.push(Edit::Cues(CueEdit::Sound(index, path)));
        self.workspace.apply(&self.workspace.top.clone(), edits, false)?;
        self.view.select_cue(index);
        Ok(())
    }

    pub(super) fn load_inputs(&mut self, path: PathBuf) -> Result<(), String> {
        let model = self.workspace.setup().inputs(&path).load().map_err(|error| error.sentence())?;
        let cues = transcript::of_table(&model);
        let curves = || cues.iter().flat_map(|cue| cue.inputs.values());
        let end = curves().filter_map(|curve| Some(curve.points.last()?[0])).reduce(f64::max);
        let end = end.ok_or("The table has no value for any input.")?;
        check_points(curves().map(|curve| curve.points.len()).sum())?;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let mut edits: Vec<Edit> =
            cues.iter().map(|cue| Edit::Cues(CueEdit::Add(written(cue, Some(&name))))).collect();
        edits.extend(run_past(&model, end));
        let index = self.cue_count();
        self.workspace.apply(&self.workspace.top.clone(), edits, false)?;
        self.view.select_cue(index);
        self.driver.restart(None);
        _ = self.messenger.try_send("The table begins at 0 s, so the run starts again.".to_owned());
        Ok(())
    }
}
