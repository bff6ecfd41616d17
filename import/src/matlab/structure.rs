//! Structures, whose fields are variables with names such as `motor.mass`.

use super::tokens::{Kind, Token, split};
use super::{Matrix, Scope, evaluate_tokens};

/// To copy a field counts as so many numbers, since copies of copies double.
const FIELD_COST: usize = 100;

/// Each field with its leading dot, and its value.
pub type Fields = Vec<(String, Result<Matrix, String>)>;

/// `None` unless the tokens are the name of a structure, or a call of `struct`.
pub fn fields(tokens: &[Token], scope: &Scope) -> Option<Fields> {
    match tokens {
        [name] if name.kind == Kind::Name => {
            let fields = scope.fields(name.text);
            scope.spend(FIELD_COST * fields.len()).ok()?;
            let read = |field: &String| (field.clone(), scope.read(&format!("{}{field}", name.text)));
            (!fields.is_empty()).then(|| fields.iter().map(read).collect())
        }
        [call, opening, arguments @ .., closing]
            if call.text == "struct" && opening.is(&["("]) && closing.is(&[")"]) =>
        {
            let field = |pair: &[&[Token]]| match pair {
                [[name], value] if name.kind == Kind::Quoted => {
                    Some((format!(".{}", name.text.trim_matches(['\'', '"'])), evaluate_tokens(value, scope)))
                }
                _ => None,
            };
            split(arguments, &[","]).chunks(2).map(field).collect()
        }
        _ => None,
    }
}
