//! TOML values as a person types and reads them: formulas need no quotes.

use reflexa_source::text::split_list;
use toml_edit::{Array, Item, Value};

/// A whole number is written without a point.
pub fn number(number: f64) -> Value {
    if number.fract() == 0.0 && number.abs() < 1e15 { (number as i64).into() } else { number.into() }
}

pub fn numbers(numbers: &[f64]) -> Value {
    match numbers {
        [only] => number(*only),
        _ => numbers.iter().copied().map(number).collect::<Array>().into(),
    }
}

pub fn as_number(item: &Item) -> Option<f64> {
    item.as_float().or(item.as_integer().map(|whole| whole as f64))
}

pub fn as_point(item: &Item) -> Option<emath::Pos2> {
    let coordinate =
        |index| Some(as_number(&item.as_array()?.get(index)?.into())? as f32).filter(|x| x.abs() < 1e7);
    Some(emath::pos2(coordinate(0)?, coordinate(1)?))
}

pub fn point(point: emath::Pos2) -> Value {
    numbers(&[point.x.round().into(), point.y.round().into()])
}

/// A place in metres, to the centimetre.
pub fn seat(place: [f32; 3]) -> Value {
    numbers(&place.map(|x| (f64::from(x) * 100.0).round() / 100.0))
}

pub fn parse(typed: &str) -> Value {
    parse_nested(typed.trim(), 0)
}

fn parse_nested(typed: &str, depth: usize) -> Value {
    const DEEPEST: usize = 8;
    if depth < DEEPEST
        && let Some(inner) = typed.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'))
    {
        let items = split_list(inner).filter(|item| !item.is_empty());
        return items.map(|item| parse_nested(item, depth + 1)).collect::<Array>().into();
    }
    match (typed.parse::<Value>(), typed.parse::<f64>()) {
        (Ok(value), _) if !value.is_datetime() => value,
        (_, Ok(plain)) if plain.is_finite() => number(plain),
        _ => typed.into(),
    }
}

pub fn show(item: &Item) -> String {
    item.clone().into_value().map_or(String::new(), |value| show_value(&value, false))
}

fn show_value(value: &Value, quoted: bool) -> String {
    match value {
        Value::String(text) if quoted => Value::from(text.value().as_str()).to_string(),
        Value::String(text) => text.value().clone(),
        Value::Integer(number) => number.value().to_string(),
        Value::Float(number) => format!("{:?}", number.value()).trim_end_matches(".0").to_lowercase(),
        Value::Boolean(truth) => truth.value().to_string(),
        Value::Datetime(date) => date.value().to_string(),
        Value::Array(items) => {
            format!("[{}]", items.iter().map(|item| show_value(item, quoted)).collect::<Vec<_>>().join(", "))
        }
        Value::InlineTable(table) => {
            let entry = |(key, value)| format!("{} = {}", toml_edit::Key::new(key), show_value(value, true));
            format!("{{ {} }}", table.iter().map(entry).collect::<Vec<_>>().join(", "))
        }
    }
}

/// Three or four digits, for reading at a glance.
pub fn brief(number: f64) -> String {
    let rounded: f64 = format!("{number:.2e}").parse().unwrap_or(number);
    match number.abs() {
        0.0 => "0".to_owned(),
        1e-3..100.0 => rounded.to_string(),
        100.0..1e6 => format!("{number:.0}"),
        _ => format!("{rounded:e}"),
    }
}

pub fn brief_all(numbers: &[f64]) -> String {
    const MOST: usize = 6;
    let mut texts: Vec<String> = numbers.iter().take(MOST).map(|&number| brief(number)).collect();
    if numbers.len() > MOST {
        texts.push("…".to_owned());
    }
    texts.join(", ")
}

/// To five digits, as they would be typed.
pub fn rounded(values: &[f64]) -> String {
    let rounded: Vec<f64> =
        values.iter().map(|value| format!("{value:.4e}").parse().unwrap_or(*value)).collect();
    show(&numbers(&rounded).into())
}

/// A list of pairs of plain numbers.
pub fn as_points(item: &Item) -> Option<Vec<[f64; 2]>> {
    let (numbers, Some(2)) = as_rows(item)? else { return None };
    Some(numbers.as_chunks().0.to_vec())
}

/// A matrix if it has `columns`.
pub fn rows(all: &[f64], columns: Option<usize>) -> Value {
    let row = |row: &[f64]| row.iter().copied().map(number).collect::<Array>();
    columns.map_or_else(|| numbers(all), |columns| all.chunks(columns).map(row).collect::<Array>().into())
}

/// The plain numbers of a vector, or of a matrix with its width.
pub fn as_rows(item: &Item) -> Option<(Vec<f64>, Option<usize>)> {
    let row = |row: &Array| row.iter().map(|number| as_number(&number.into())).collect::<Option<Vec<f64>>>();
    let items = item.as_array()?;
    let Some(rows) = items.iter().map(|item| row(item.as_array()?)).collect::<Option<Vec<_>>>() else {
        return Some((row(items)?, None));
    };
    let columns = rows.first()?.len();
    (columns > 0 && rows.iter().all(|row| row.len() == columns)).then(|| (rows.concat(), Some(columns)))
}
