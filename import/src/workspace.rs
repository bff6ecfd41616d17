//! Gathers the values of a model's variables.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::rc::Rc;

use reflexa_source::Error;
use reflexa_source::text::encoding::decode;
use reflexa_source::text::{has_ending, read_limited};

use crate::account::Account;
use crate::file::mat;
use crate::matlab::{Binding, Matrix, Scope, evaluate, script};
use crate::model::Model;

pub struct Workspace {
    pub scope: Rc<Scope>,
    /// For a variable that is set somewhere, why it has no value all the same.
    causes: HashMap<String, String>,
    /// The given params that no script reads.
    unread: Vec<String>,
}

impl Workspace {
    /// Once the model has been gone through, names the values that are lacking, and those that it has no use
    /// for.
    pub fn name_strays(&self, account: &mut Account) {
        for variable in self.scope.take_missing() {
            let cause = match self.causes.get(&variable) {
                Some(cause) => format!("no value, since it {cause}"),
                None => "no value; import again with a workspace or a param, or give one in the diagram"
                    .to_owned(),
            };
            account.left_to_do(&cause, Some(&variable));
        }
        for param in self.unread.iter().filter(|param| !self.scope.is_wanted(param)) {
            account
                .left_to_do("a value was given, but the model reads no variable of this name", Some(param));
        }
    }
}

fn bind_saved(variables: mat::Variables, scope: &mut Scope, kept: &[&str]) -> Result<(), String> {
    let roots: BTreeSet<&str> = variables.iter().filter_map(|(name, _)| name.split('.').next()).collect();
    for root in roots {
        scope.forget(root, kept);
    }
    for (name, numbers) in variables.into_iter().filter(|(name, _)| !kept.contains(&name.as_str())) {
        let Some(mat::Numbers { rows, columns, elements }) = numbers else {
            scope
                .bind(&name, Binding::Unreadable("is saved as something other than real numbers".to_owned()));
            continue;
        };
        scope.spend(elements.len())?;
        scope.bind(
            &name,
            Binding::Formula(Matrix::from_fn(rows, columns, |i, j| elements[j * rows + i].into())),
        );
    }
    Ok(())
}

fn read_code(name: &str, code: &str, scope: &mut Scope, kept: &[&str], account: &mut Account) {
    let lines = script::read(code, scope, kept);
    let mut shown: Vec<String> = lines.iter().take(12).map(usize::to_string).collect();
    shown.extend(lines.get(12).map(|_| "more".to_owned()));
    if !lines.is_empty() {
        let noun = if lines.len() == 1 { "line" } else { "lines" };
        account.approximate(
            &format!("only plain assignments are read, and not its {noun} {}", shown.join(", ")),
            Some(name),
        );
    }
}

/// Each source wins over those before it: the callbacks on loading, the files, `InitFcn`, the model's own
/// workspace, as in Simulink, and last the `params`. What a script works out from one of those follows it.
pub fn gather(
    model: &Model,
    saved: Option<&[u8]>,
    files: &[impl AsRef<Path>],
    params: &[(String, String)],
    account: &mut Account,
) -> Result<Workspace, Error> {
    let mut values = Scope::default();
    for (name, text) in params {
        let value = read_param(text)
            .map_err(|cause| Error::new(format!("cannot read the value of `{name}`: {cause}")))?;
        values.bind(name, Binding::Formula(value));
    }
    let kept: Vec<&str> = params.iter().map(|(name, _)| name.as_str()).collect();
    for callback in ["PreLoadFcn", "PostLoadFcn"] {
        read_code(callback, model.section.text(callback), &mut values, &kept, account);
    }
    for path in files.iter().map(AsRef::as_ref) {
        let name = path.display().to_string();
        let bytes = read_limited(path)?;
        if has_ending(path, "mat") {
            let read = mat::read(&bytes).and_then(|variables| bind_saved(variables, &mut values, &kept));
            read.map_err(|cause| Error::new(format!("cannot read {name}: {cause}")))?;
        } else {
            let file_name = path.file_name().unwrap_or_default().to_string_lossy();
            read_code(&file_name, &decode(&name, &bytes)?.0, &mut values, &kept, account);
        }
    }
    read_code("InitFcn", model.section.text("InitFcn"), &mut values, &kept, account);
    let own = saved.map_or(Ok(()), |bytes| bind_saved(mat::read(bytes)?, &mut values, &kept));
    if let Err(cause) = own {
        account.left_to_do(&format!("the model's own workspace cannot be read: {cause}"), None);
    }
    let settings = model.section.child("ModelWorkspace").unwrap_or(model.section);
    read_code("the model's workspace", settings.text("WSMATLABCode"), &mut values, &kept, account);
    if let Some(file) = settings.get("WSSourceFileName").or(model.section.get("DataDictionary"))
        && !file.is_empty()
        && files.is_empty()
    {
        account.approximate(&format!("the model takes variables from {file}, which was not read"), None);
    }
    let unread = kept.iter().filter(|name| !values.is_wanted(name)).map(|&name| name.to_owned()).collect();
    let (scope, causes) = as_variables(values);
    Ok(Workspace { scope: Rc::new(scope), causes, unread })
}

/// In MATLAB's notation, or with a list for each row as other commands take it.
fn read_param(text: &str) -> Result<Matrix, String> {
    let compact: String = text.split_whitespace().collect();
    let text = if compact.starts_with("[[") { &compact.replace("],[", "];[") } else { text };
    evaluate(text, &Scope::default())?
        .known()
        .ok_or_else(|| "it is not numbers and arithmetic alone".to_owned())
}

/// Also gives the causes for those that have no value.
fn as_variables(values: Scope) -> (Scope, HashMap<String, String>) {
    let mut variables = Scope::default();
    let mut causes = HashMap::new();
    for (name, binding) in values.bindings {
        // A `Simulink.Parameter` has its numbers in this field.
        let name = name.strip_suffix(".Value").unwrap_or(&name);
        match binding {
            Binding::Formula(matrix) if let Some(numbers) = matrix.known() => {
                variables.bind(name, Binding::Variable(numbers));
            }
            Binding::Unreadable(cause) => _ = causes.insert(name.to_owned(), cause),
            _ => {
                causes.insert(name.to_owned(), "is set from a variable that has none".to_owned());
            }
        }
    }
    (variables, causes)
}
