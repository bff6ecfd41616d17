//! Variables as params. Each diagram declares those that it reads, and gets them from the one around it.

use super::Writer;
use crate::draft::Draft;
use crate::model::{SystemId, one_line};
use crate::sheet::Sheet;
use crate::term::Term;

impl Writer<'_> {
    /// Gives the params, each with its variable. One with no value is an error at the top, where the user is
    /// to give it one. Further in it is an input, which needs no value of its own.
    pub(super) fn declare_params(
        &self,
        sheet: &mut Sheet,
        system: SystemId,
        is_top: bool,
    ) -> Vec<(String, String)> {
        let masked = &self.analysis.scopes[system];
        let mut declared = Vec::new();
        for name in sheet.free_names() {
            let Some(variable) = masked.scope.variable(&name) else { continue };
            match masked.scope.value_of(&variable) {
                Some(value) => {
                    let mut param = Draft::default().set("value", value);
                    if let Some((prompt, _)) =
                        masked.given.get(&variable).filter(|(prompt, _)| !prompt.is_empty())
                    {
                        param = param.word("doc", one_line(prompt));
                    }
                    sheet.params.insert(name.clone(), param);
                }
                None if is_top => {
                    masked.scope.note_missing(&variable);
                    let doc = "The model uses this variable, but gives it no value.";
                    sheet.params.insert(name.clone(), Draft::default().word("doc", doc));
                }
                None => sheet.declare_input(&name, 1),
            }
            declared.push((name, variable));
        }
        declared
    }

    /// `inner` stands in `system`, or with `is_whole` is all of it, so that its mask counts.
    pub(super) fn pass_params(
        &self,
        mut used: Draft,
        inner: &mut Sheet,
        system: SystemId,
        is_whole: bool,
    ) -> Draft {
        for (name, variable) in self.declare_params(inner, system, false) {
            used = match self.analysis.scopes[system].given.get(&variable).filter(|_| is_whole) {
                Some((_, formula)) => used.set(&name, formula),
                None => used.set(&name, &Term::named(&name, None)),
            };
        }
        used
    }
}
