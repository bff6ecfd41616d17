//! The blocks that compute a number from numbers.

use super::{Outcome, Part};
use crate::draft::Draft;
use crate::matlab::tokens::tokens;
use crate::matlab::{Binding, Matrix, Scope, evaluate_tokens, functions};
use crate::signal::{Shape, Signal};
use crate::term::Term;

/// A symbol for each input, from a text such as `|+-`, or from their number.
fn symbols(part: &mut Part, [usual, other]: [char; 2]) -> Outcome<String> {
    let mut symbols = part.text("Inputs", "2").to_owned();
    symbols.retain(|symbol| symbol != '|' && symbol != ' ');
    if !symbols.is_empty()
        && symbols.len() <= 1000
        && symbols.chars().all(|each| each == usual || each == other)
    {
        return Ok(symbols);
    }
    Ok(usual.to_string().repeat(part.count("Inputs", "2")?))
}

/// With one input, a block combines that signal's elements.
fn give_collapsed(part: &mut Part, collapse: impl Fn(&Signal) -> Term) -> Outcome {
    let signal = part.signal(0);
    if signal.shape.columns.is_some() {
        part.expect("CollapseMode", "All dimensions")?;
    } else if part.text("CollapseMode", "") == "Specified dimension" && signal.shape.width > 1 {
        let along = if signal.shape.is_row { 2 } else { 1 };
        if part.count("CollapseDim", "1")? != along {
            return Err("combining elements across a vector, and not along it, has no counterpart".to_owned());
        }
    }
    part.give_as(Draft::formula(&collapse(&signal)), Shape::default())
}

pub fn sum(part: &mut Part) -> Outcome {
    let signs = symbols(part, ['+', '-'])?;
    if signs.len() == 1 {
        let total = |signal: &Signal| signal.term().apply("sum");
        return give_collapsed(part, |signal| if signs == "-" { -&total(signal) } else { total(signal) });
    }
    let sum = Draft::new("sum").set("in", &part.first_inputs(signs.len()));
    part.give(if signs.contains('-') { sum.word("signs", signs) } else { sum })
}

pub fn gain(part: &mut Part) -> Outcome {
    let signal = part.signal(0);
    let mode = part.text("Multiplication", "Element-wise(K.*u)");
    let gain = part.setting("gain|Gain", "1")?;
    let is_one_number = gain.scalar().is_ok_and(|gain| gain.value.is_some() || signal.shape.width == 1);
    if mode.starts_with("Element") || is_one_number {
        return part.give(Draft::new("gain").set("in", &signal.term()).set("gain", &gain));
    }
    if signal.shape.columns.is_some() {
        return part.refuse("Multiplication");
    }
    let mut gain = if mode.contains("u*K") { gain.transposed() } else { gain };
    // A vector is a row or a column, as the signal needs it.
    if gain.is_vector() && gain.columns != signal.shape.width {
        if gain.len() == signal.shape.width && !mode.contains("u vector") {
            return Err("the product of a column and a row has no counterpart".to_owned());
        }
        gain = gain.transposed();
    }
    let shape = Shape {
        width: gain.rows,
        is_row: signal.shape.is_row,
        is_guess: gain.numbers().is_none(),
        ..Shape::default()
    };
    part.give_as(Draft::new("matrix").set("in", &signal.term()).set_rows("matrix", &gain), shape)
}

pub fn product(part: &mut Part) -> Outcome {
    let symbols = symbols(part, ['*', '/'])?;
    let factors: Vec<Signal> = (0..symbols.len()).map(|index| part.signal(index)).collect();
    let vectors = factors.iter().filter(|factor| factor.shape.width > 1).count();
    if part.text("Multiplication", "").starts_with("Matrix") && vectors > 0 {
        return match &factors[..] {
            [matrix, vector] if symbols == "**" && vector.shape.columns.is_none() && vectors == 2 => {
                let columns = matrix.shape.columns.ok_or("it is not known which of its vectors is a row")?;
                let shape = Shape { width: matrix.shape.width / columns, ..Shape::default() };
                part.give_as(
                    Draft::new("matrix").set("in", &vector.term()).set("matrix", &matrix.term()),
                    shape,
                )
            }
            [left, right] if symbols == "**" && vectors == 2 => {
                let rows = left.shape.width / left.shape.columns.unwrap_or(left.shape.width);
                let columns = right.shape.columns.unwrap_or(1);
                let shape = Shape {
                    width: rows * columns,
                    columns: (rows > 1).then_some(columns),
                    is_row: rows == 1 && left.shape.is_row,
                    ..Shape::default()
                };
                part.give_as(
                    Draft::new("matrix_product").set("left", &left.term()).set("right", &right.term()),
                    shape,
                )
            }
            _ => part.refuse("Multiplication"),
        };
    }
    if symbols.len() == 1 {
        return give_collapsed(part, |signal| {
            let product =
                signal.matrix().elements.iter().fold(Term::from(1.0), |product, each| product * each);
            if symbols == "/" { Term::from(1.0) / product } else { product }
        });
    }
    let factors: Vec<Term> = factors.iter().map(Signal::term).collect();
    if !symbols.contains('/') {
        return part.give(Draft::new("product").set("in", &factors));
    }
    let mut result = Term::from(1.0);
    for (symbol, factor) in symbols.chars().zip(factors) {
        result = if symbol == '*' { result * factor } else { result / factor };
    }
    part.give_formula(&result)
}

pub fn dot_product(part: &mut Part) -> Outcome {
    let products = part.input(0) * part.input(1);
    part.give_as(Draft::formula(&products.apply("sum")), Shape::default())
}

pub fn function(part: &mut Part, default: &'static str) -> Outcome {
    let name = part.text("Operator", default);
    let u = part.input(0);
    let result = match name {
        "negate" => -&u,
        "10^u" => Term::from(10.0).power(u),
        "2^u" => Term::from(2.0).power(u),
        "square" | "magnitude^2" => u.power(2.0),
        "reciprocal" => Term::from(1.0) / u,
        "rSqrt" | "1/sqrt" => Term::from(1.0) / u.apply("sqrt"),
        "signedSqrt" => u.apply("sign") * u.apply("abs").apply("sqrt"),
        "sqrt" if part.block.kind == "Math" => u.apply("sign") * u.apply("abs").apply("sqrt"),
        "pow" if part.block.is_on("SignedPower") => u.apply("sign") * u.apply("abs").power(part.input(1)),
        "transpose" | "hermitian" if part.shape().columns.is_none() => {
            let shape = Shape { is_row: !part.shape().is_row, ..part.shape() };
            return part.give_as(Draft::formula(&u), shape);
        }
        "sincos" if part.width == 1 => {
            let both = Draft::formula(&vec![u.apply("sin"), u.apply("cos")]);
            return part.give_slices(both, vec![(0, Shape::default()), (1, Shape::default())]);
        }
        _ => match functions::of_one(name, &u).or_else(|| functions::of_two(name, &u, &part.input(1))) {
            Some(result) => result,
            None => return part.refuse("Operator"),
        },
    };
    part.give_formula(&result)
}

/// In a Fcn block, `u(2)` is an element, and `u` alone is the first.
pub fn expression(part: &mut Part) -> Outcome {
    const FIRST: &str = "u(1)";
    let mut signal = part.signal(0);
    if signal.shape.is_guess {
        signal.shape.width = signal.shape.width.max(100);
    }
    let mut scope = Scope::within(part.site.scope);
    scope.bind("u", Binding::Formula(signal.matrix()));
    scope.bind(FIRST, Binding::Formula(signal.element(0).into()));
    let mut words = tokens(part.text("Expr", "sin(u[1])").trim_end_matches(';'));
    for index in 0..words.len() {
        if words[index].text == "u" && !words.get(index + 1).is_some_and(|next| next.is(&["(", "["])) {
            words[index].text = FIRST;
        }
    }
    let result = evaluate_tokens(&words, &scope).map_err(|cause| part.unreadable("Expr", &cause))?;
    let first = result.elements.first().ok_or_else(|| part.unreadable("Expr", "it is empty"))?;
    part.give_as(Draft::formula(first), Shape::default())
}

pub fn polynomial(part: &mut Part) -> Outcome {
    let u = part.input(0);
    let coefficients = part.matrix("coefs|Coefs", "[1 2]")?;
    let horner =
        coefficients.elements.iter().cloned().reduce(|so_far, coefficient| so_far * &u + coefficient);
    part.give_formula(&horner.unwrap_or(0.0.into()))
}

pub fn bias(part: &mut Part) -> Outcome {
    let result = part.input(0) + part.operand("Bias", "0")?;
    part.give_formula(&result)
}

pub fn extreme(part: &mut Part) -> Outcome {
    let which = if part.text("Function", "min") == "max" { "max" } else { "min" };
    match part.count("Inputs", "1")? {
        1 => give_collapsed(part, |signal| signal.term().apply(which)),
        count => {
            let operands = part.first_inputs(count);
            part.give(Draft::new(which).set("in", &operands))
        }
    }
}

pub fn saturation(part: &mut Part) -> Outcome {
    let [high, u, low]: [Matrix; 3] = if part.block.kind == "Saturate" {
        [part.setting("UpperLimit", "0.5")?, part.input(0).into(), part.setting("LowerLimit", "-0.5")?]
    } else {
        [0, 1, 2].map(|index| part.input(index).into())
    };
    part.give(Draft::new("clamp").set("in", &u).set("min", &low).set("max", &high))
}

pub fn dead_zone(part: &mut Part) -> Outcome {
    let u = part.input(0);
    let inside = u.clamp(&part.operand("LowerValue", "-0.5")?, &part.operand("UpperValue", "0.5")?);
    part.give_formula(&(u - inside))
}

pub fn quantiser(part: &mut Part) -> Outcome {
    let interval = part.operand("QuantizationInterval", "0.5")?;
    let steps = (part.input(0) / &interval).apply("round");
    part.give_formula(&(interval * steps))
}

pub fn conversion(part: &mut Part) -> Outcome {
    let u = part.input(0);
    let data_type = part.text("DataType|OutDataTypeMode|OutDataTypeStr", "Inherit");
    let Some([low, high]) = functions::integer_range(data_type) else {
        match data_type {
            "double" => {}
            "boolean" => return part.give_formula(&u.truth()),
            _ if ["Inherit", "single", "auto"].iter().any(|start| data_type.starts_with(start)) => {
                part.remark("the number stays a double, whatever type Simulink gives it");
            }
            _ => return part.refuse("OutDataTypeStr"),
        }
        return part.give_formula(&u);
    };
    let whole = match part.text("RndMeth", "Zero") {
        "Floor" | "Simplest" => u.apply("floor"),
        "Ceiling" => u.apply("ceil"),
        "Round" => u.apply("round"),
        "Nearest" => (u + 0.5).apply("floor"),
        "Zero" => u.apply("sign") * u.apply("abs").apply("floor"),
        _ => return part.refuse("RndMeth"),
    };
    if part.text("SaturateOnIntegerOverflow", "on") == "on" || high > 1e18 {
        return part.give_formula(&whole.clamp(&low.into(), &high.into()));
    }
    part.give_formula(&(Term::call("mod", &[&(whole - low), &(high - low + 1.0).into()]) + low))
}
