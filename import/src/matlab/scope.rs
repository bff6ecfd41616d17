//! What names stand for in one place of a model: its masks' params, then the workspace.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use indexmap::IndexMap;
use reflexa_source::formula::references;
use reflexa_source::limits::grouped;

use super::Matrix;
use crate::limits;
use crate::names::Names;
use crate::term::Term;

#[derive(Clone)]
pub enum Binding {
    /// It becomes a param with these values.
    Variable(Matrix),
    /// It is written out wherever it is used.
    Formula(Matrix),
    /// A variable with no value.
    Unknown,
    /// It has one, but for this reason that is of no use.
    Unreadable(String),
}

/// What all scopes of a model have in common.
#[derive(Default)]
struct Shared {
    names: RefCell<Names>,
    /// The param that each variable in use has become.
    params: RefCell<IndexMap<String, String>>,
    /// The variables that something has asked for.
    wanted: RefCell<BTreeSet<String>>,
    missing: RefCell<BTreeSet<String>>,
    work: Cell<usize>,
}

#[derive(Default)]
pub struct Scope {
    outer: Option<Rc<Scope>>,
    pub bindings: BTreeMap<String, Binding>,
    /// Whether `2i` is 2 times the binding of `i`.
    pub takes_complex: bool,
    shared: Rc<Shared>,
}

impl Scope {
    pub fn within(outer: &Rc<Self>) -> Self {
        Self { outer: Some(outer.clone()), shared: outer.shared.clone(), ..Self::default() }
    }

    pub fn bind(&mut self, name: &str, binding: Binding) {
        self.bindings.insert(name.to_owned(), binding);
    }

    pub fn binding(&self, name: &str) -> Option<&Binding> {
        self.bindings.get(name).or_else(|| self.outer.as_ref()?.binding(name))
    }

    /// Those of a structure, each with its leading dot.
    pub fn fields(&self, name: &str) -> BTreeSet<String> {
        let mut fields = self.outer.as_ref().map(|outer| outer.fields(name)).unwrap_or_default();
        // In the order of letters, `/` follows `.`.
        let own = self.bindings.range(format!("{name}.")..format!("{name}/"));
        fields.extend(own.map(|(field, _)| field[name.len()..].to_owned()));
        fields
    }

    /// Takes the value from a variable and from its fields, but for those that are `kept`.
    pub fn forget(&mut self, name: &str, kept: &[&str]) {
        for field in self.fields(name).into_iter().chain([String::new()]) {
            let path = format!("{name}{field}");
            if kept.contains(&path.as_str()) {
                continue;
            }
            self.bindings.remove(&path);
            if self.binding(&path).is_some() {
                self.bind(&path, Binding::Unreadable(format!("is hidden by a mask's own `{name}`")));
            }
        }
    }

    /// A name that is not bound is taken for one number, and noted as missing.
    pub(super) fn read(&self, name: &str) -> Result<Matrix, String> {
        self.shared.wanted.borrow_mut().insert(name.to_owned());
        match self.binding(name) {
            Some(Binding::Formula(matrix)) => Ok(matrix.clone()),
            Some(Binding::Variable(values)) => {
                self.spend(values.len())?;
                Ok(values.named(&self.param(name)))
            }
            Some(Binding::Unreadable(cause)) => Err(format!("`{name}` {cause}")),
            Some(Binding::Unknown) => Ok(Term::named(&self.param(name), None).into()),
            None => {
                self.note_missing(name);
                Ok(Term::named(&self.param(name), None).into())
            }
        }
    }

    /// The values of a variable, whatever formula has since taken its name.
    pub fn value_of(&self, variable: &str) -> Option<&Matrix> {
        match self.bindings.get(variable) {
            Some(Binding::Variable(values)) => Some(values),
            Some(Binding::Unknown) => None,
            _ => self.outer.as_ref()?.value_of(variable),
        }
    }

    /// A formula from further out would mean something else where a variable in it is given another value.
    pub fn hide_formulas_with(&mut self, variable: &str) {
        let Some(param) = self.shared.params.borrow().get(variable).cloned() else { return };
        let has_it =
            |term: &Term| references(&term.to_string()).iter().any(|reference| reference.name == param);
        for scope in std::iter::successors(self.outer.clone(), |scope| scope.outer.clone()) {
            for (name, binding) in &scope.bindings {
                if matches!(binding, Binding::Formula(formula) if formula.elements.iter().any(has_it)) {
                    let cause = format!("is made from a `{variable}` that an inner mask hides");
                    self.bindings.entry(name.clone()).or_insert(Binding::Unreadable(cause));
                }
            }
        }
    }

    fn param(&self, variable: &str) -> String {
        let mut params = self.shared.params.borrow_mut();
        let claim = || self.shared.names.borrow_mut().claim(variable);
        params.entry(variable.to_owned()).or_insert_with(claim).clone()
    }

    /// The variable that a param stands for.
    pub fn variable(&self, param: &str) -> Option<String> {
        let params = self.shared.params.borrow();
        params.iter().find(|(_, own)| *own == param).map(|(variable, _)| variable.clone())
    }

    /// Those of the params so far, which nothing else may take.
    pub fn taken_names(&self) -> Names {
        self.shared.names.borrow().clone()
    }

    pub fn is_wanted(&self, variable: &str) -> bool {
        self.shared.wanted.borrow().contains(variable)
    }

    pub fn note_missing(&self, variable: &str) {
        self.shared.missing.borrow_mut().insert(variable.to_owned());
    }

    /// The variables that were found missing since it was last asked.
    pub fn take_missing(&self) -> BTreeSet<String> {
        self.shared.missing.take()
    }

    /// Comes before the work, so that `zeros(1e9)` is refused at once.
    pub fn spend(&self, numbers: usize) -> Result<(), String> {
        let total = self.shared.work.get().saturating_add(numbers);
        if total > limits::NUMBERS {
            return Err(format!("it takes over the limit of {} numbers", grouped(limits::NUMBERS as u64)));
        }
        self.shared.work.set(total);
        Ok(())
    }
}
