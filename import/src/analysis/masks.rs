//! The variables of each system.

use std::collections::HashMap;
use std::rc::Rc;

use crate::matlab::{Binding, Matrix, Scope, evaluate, script};
use crate::model::{Mask, Model};

pub struct Masked {
    pub scope: Rc<Scope>,
    /// For each of the mask's own variables, its prompt and its formula in the variables around it.
    pub given: HashMap<String, (String, Matrix)>,
    /// Whether some of the mask's code is more than assignments.
    pub has_unread_code: bool,
}

pub fn scopes(model: &Model, workspace: &Rc<Scope>) -> Vec<Masked> {
    let mut all: Vec<Masked> = Vec::new();
    for system in &model.systems {
        let masked = match system.owner.map(|owner| &model.blocks[owner]) {
            Some(owner) => masked(&owner.mask(), &all[owner.system].scope),
            None => Masked { scope: workspace.clone(), given: HashMap::new(), has_unread_code: false },
        };
        all.push(masked);
    }
    // Much of what a mask reads only draws its icon.
    workspace.take_missing();
    all
}

fn masked(mask: &Mask, outer: &Rc<Scope>) -> Masked {
    let mut params = Scope::within(outer);
    let mut given = HashMap::new();
    for param in &mask.params {
        params.hide_formulas_with(param.name);
        let binding = match evaluate(&param.value, outer) {
            Ok(formula) => {
                let binding = formula.known().map_or(Binding::Unknown, Binding::Variable);
                given.insert(param.name.to_owned(), (param.prompt.to_owned(), formula));
                binding
            }
            Err(cause) => Binding::Unreadable(format!("is a param of a mask, and {cause}")),
        };
        params.bind(param.name, binding);
    }
    let mut scope = Scope::within(&Rc::new(params));
    let has_unread_code = !script::read(mask.initialisation, &mut scope, &[]).is_empty();
    Masked { scope: Rc::new(scope), given, has_unread_code }
}
