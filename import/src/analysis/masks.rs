//! The variables of each system, and of each masked block.

use std::collections::HashMap;
use std::rc::Rc;

use crate::matlab::structure::{self, Fields};
use crate::matlab::tokens::tokens;
use crate::matlab::{Binding, Matrix, Scope, evaluate, script};
use crate::model::{BlockId, Mask, Model};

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
            Some(owner) => masked(&owner.mask(), &all[owner.system].scope, as_param),
            None => Masked { scope: workspace.clone(), given: HashMap::new(), has_unread_code: false },
        };
        all.push(masked);
    }
    all
}

/// For the masks on blocks that are no subsystems. A block from a library has its settings in their place.
pub fn of_blocks(model: &Model, systems: &[Masked]) -> HashMap<BlockId, Masked> {
    let mut all = HashMap::new();
    for (id, block) in model.blocks.iter().enumerate() {
        let mask = block.mask();
        let is_empty = mask.params.is_empty() && mask.initialisation.trim().is_empty();
        if !is_empty && block.inside.is_none() && block.node.text("BlockType") != "Reference" {
            all.insert(id, masked(&mask, &systems[block.system].scope, Binding::Formula));
        }
    }
    all
}

fn as_param(formula: Matrix) -> Binding {
    formula.known().map_or(Binding::Unknown, Binding::Variable)
}

/// The fields of a structure, or one value with no field's name.
fn values(expression: Option<&str>, outer: &Scope) -> Fields {
    let Some(text) = expression else { return vec![(String::new(), Err("it is text".to_owned()))] };
    structure::fields(&tokens(text.trim()), outer)
        .unwrap_or_else(|| vec![(String::new(), evaluate(text, outer))])
}

fn masked(mask: &Mask, outer: &Rc<Scope>, bound: fn(Matrix) -> Binding) -> Masked {
    let mut params = Scope::within(outer);
    let mut given = HashMap::new();
    for param in &mask.params {
        params.forget(param.name, &[]);
        for (field, value) in values(param.value.as_deref(), outer) {
            let name = format!("{}{field}", param.name);
            let binding = match value {
                Ok(formula) => {
                    given.insert(name.clone(), (param.prompt.to_owned(), formula.clone()));
                    bound(formula)
                }
                Err(cause) => Binding::Unreadable(format!("is a param of a mask, and {cause}")),
            };
            if !matches!(binding, Binding::Formula(_)) {
                params.hide_formulas_with(&name);
            }
            params.bind(&name, binding);
        }
    }
    let mut scope = Scope::within(&Rc::new(params));
    let has_unread_code = !script::read(mask.initialisation, &mut scope, &[]).is_empty();
    Masked { scope: Rc::new(scope), given, has_unread_code }
}
