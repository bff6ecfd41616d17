//! One block, input, output or note as a box with rows and ports.

use ecolor::Color32;
use emath::{Pos2, Rect, Vec2, vec2};
use reflexa_runtime::authoring::references;
use reflexa_runtime::blocks::{BlockType, Field, FieldKind};
use toml_edit::{Item, Value};

use crate::colours;
use crate::document::edit::{Entry, Target};
use crate::document::outline::{Key, Outline, Part};
use crate::document::references::signal_paths;
use crate::document::toml::{find, keys};
use crate::document::value;

pub const HEADER: f32 = 32.0;
pub const ROW: f32 = 16.0;
pub const NARROWEST: f32 = 88.0;
/// The mean width of a letter in a row.
pub const LETTER: f32 = 5.3;

/// A field as the canvas shows it.
pub struct Row {
    pub target: Target,
    pub text: String,
    /// The blocks and inputs that it names, each with the output.
    pub sources: Vec<(String, Option<String>)>,
    /// Words cannot be wired.
    pub has_port: bool,
    /// From the node's top.
    pub y: f32,
}

pub struct Node {
    pub key: Key,
    /// The block's type, or what else it is.
    pub kind: String,
    pub colour: Color32,
    pub is_subsystem: bool,
    /// Whether its outputs say which of its states, beliefs or plans hold.
    pub has_states: bool,
    pub rect: Rect,
    pub rows: Vec<Row>,
    /// Each with its height from the node's top.
    pub outputs: Vec<(String, f32)>,
    /// The runtime's name for each output.
    pub signals: Vec<String>,
    /// Where a wire goes that is dropped on the block itself.
    pub spare: Option<Target>,
}

impl Node {
    pub fn inlet(&self, row: usize) -> Pos2 {
        self.rect.left_top() + vec2(0.0, self.rows[row].y)
    }

    pub fn outlet(&self, output: usize) -> Pos2 {
        self.rect.right_top() + vec2(0.0, self.outputs[output].1)
    }

    /// How a formula names an output.
    pub fn reference(&self, output: usize) -> String {
        match self.outputs[output].0.as_str() {
            "out" if output == 0 => self.key.name.clone(),
            port => format!("{}.{port}", self.key.name),
        }
    }
}

fn sources(outline: &Outline, value: &Value, found: &mut Vec<(String, Option<String>)>) {
    value.as_array().into_iter().flatten().for_each(|item| sources(outline, item, found));
    for reference in references(value.as_str().unwrap_or("")) {
        let source = (reference.name, reference.port);
        if !outline.has(Part::Param, &source.0) && !found.contains(&source) {
            found.push(source);
        }
    }
}

fn row(outline: &Outline, target: Target, label: &str, given: Option<&Item>) -> Row {
    let mut found = Vec::new();
    given.and_then(Item::as_value).into_iter().for_each(|value| sources(outline, value, &mut found));
    let shown = given.map_or(String::new(), value::show);
    let is_plain_wire = found.len() == 1 && shown.chars().all(|c| c.is_alphanumeric() || "_.".contains(c));
    let text = match label {
        _ if is_plain_wire || given.is_none() || shown == label => label.to_owned(),
        "" | "+" | "-" => format!("{label} {shown}").trim().to_owned(),
        _ => format!("{label} = {shown}"),
    };
    Row { target, text, sources: found, has_port: true, y: 0.0 }
}

/// `used` is the diagram of a subsystem. The node is at the origin, and its signals are not named yet.
pub fn node(outline: &Outline, used: Option<&Outline>, block: Option<&BlockType>, key: Key) -> Node {
    let item = find(outline.root(), &key.path()).unwrap_or(&Item::None);
    let (kind, colour) = match block.filter(|_| key.part == Part::Block) {
        Some(block) => (block.name.to_owned(), colours::of_family(block.family)),
        None if key.part != Part::Block => (key.part.noun().to_owned(), colours::PORT),
        None if find(item, &["use"]).is_some() => ("subsystem".to_owned(), colours::SUBSYSTEM),
        None => ("unknown".to_owned(), colours::PORT),
    };
    let mut node = Node {
        key,
        kind,
        colour,
        is_subsystem: used.is_some(),
        has_states: block.is_some_and(|block| block.has_states),
        rect: Rect::ZERO,
        rows: Vec::new(),
        outputs: Vec::new(),
        signals: Vec::new(),
        spare: None,
    };
    let outputs = match (node.key.part, used) {
        (Part::Block, Some(used)) => subsystem_rows(outline, used, item, &mut node),
        (Part::Block, None) => block_rows(outline, block, item, &mut node),
        (Part::Output, _) => {
            node.rows.push(row(
                outline,
                Target::new(&node.key, "from"),
                "",
                node.key.field(outline.root(), "from"),
            ));
            node.rows[0].text =
                node.rows[0].text.trim_start_matches(|c| c == '0' && node.rows[0].text.len() == 1).to_owned();
            Vec::new()
        }
        (Part::Input, _) => vec!["out".to_owned()],
        _ => Vec::new(),
    };
    node.spare = node.spare.take().or_else(|| {
        let ports = || node.rows.iter().filter(|row| row.has_port);
        ports().find(|row| row.sources.is_empty()).or(ports().next()).map(|row| row.target.clone())
    });
    let size = match node
        .key
        .field(outline.root(), "text")
        .and_then(Item::as_str)
        .filter(|_| node.key.part == Part::Note)
    {
        Some(text) => {
            node.kind = text.to_owned();
            vec2(
                200.0,
                20.0 + 15.0
                    * text.lines().map(|line| 1 + line.chars().count() / 30).sum::<usize>().max(1) as f32,
            )
        }
        None => arrange(&mut node, outputs),
    };
    node.rect = Rect::from_min_size(Pos2::ZERO, size);
    node
}

/// Gives ports their heights, and the node its size. The main way through is level with the name.
fn arrange(node: &mut Node, outputs: Vec<String>) -> Vec2 {
    let height = |index: usize, has_main: bool| match (index, has_main) {
        (0, true) => HEADER / 2.0,
        _ => HEADER + (index - usize::from(has_main)) as f32 * ROW + ROW / 2.0,
    };
    let is_main = |row: &Row| {
        row.has_port
            && (row.text.is_empty()
                || row.text == row.target.field && ["in", "when", "start"].contains(&row.text.as_str()))
    };
    let main = node
        .rows
        .iter()
        .position(is_main)
        .filter(|&index| node.rows[index].target.entry == Entry::Whole && !node.is_subsystem);
    main.into_iter().for_each(|index| node.rows[..=index].rotate_right(1));
    node.rows.iter_mut().enumerate().for_each(|(index, row)| row.y = height(index, main.is_some()));
    let has_main_output = outputs.first().is_some_and(|first| first == "out");
    node.outputs =
        outputs.into_iter().enumerate().map(|(index, name)| (name, height(index, has_main_output))).collect();

    let letters = |text: &str| text.chars().count() as f32 * LETTER;
    let beside = |y: f32| {
        node.outputs.iter().find(|output| output.1 == y).map_or(0.0, |(name, _)| letters(name) + 12.0)
    };
    let rows =
        node.rows.iter().filter(|row| row.y > HEADER).map(|row| letters(&row.text) + beside(row.y) + 22.0);
    let title = (letters(&node.key.name) * 1.2).max(letters(&node.kind) * 0.9) + 48.0;
    let width = rows
        .chain(node.outputs.iter().map(|output| beside(output.1) + 12.0))
        .fold(title, f32::max)
        .clamp(NARROWEST, 216.0);
    let lowest = node
        .rows
        .iter()
        .map(|row| row.y)
        .chain(node.outputs.iter().map(|output| output.1))
        .fold(0.0, f32::max);
    vec2((width / 8.0).ceil() * 8.0, if lowest > HEADER { lowest + ROW / 2.0 + 4.0 } else { HEADER })
}

fn subsystem_rows(outline: &Outline, used: &Outline, item: &Item, node: &mut Node) -> Vec<String> {
    let of_field = |field: &str| row(outline, Target::new(&node.key, field), field, find(item, &[field]));
    let mut rows: Vec<Row> = used.names(Part::Input).iter().map(|input| of_field(input)).collect();
    // A param that only hands the parent's on would say nothing.
    let params = used
        .names(Part::Param)
        .into_iter()
        .filter(|param| find(item, &[param]).is_some_and(|given| given.as_str() != Some(param)));
    rows.extend(
        params.chain(find(item, &["every"]).map(|_| "every".to_owned())).map(|param| of_field(&param)),
    );
    rows.extend(find(item, &["enable"]).map(|enable| match find(enable, &["when"]) {
        Some(when) => row(
            outline,
            Target { entry: Entry::named("when"), ..Target::new(&node.key, "enable") },
            "enable",
            Some(when),
        ),
        None => of_field("enable"),
    }));
    node.rows = rows;
    used.names(Part::Output)
}

/// Of the signals in a block's inner tables, those that are wired. Each is named after its table.
fn inner_rows(outline: &Outline, item: &Item, field: &Field, key: &Key) -> impl Iterator<Item = Row> {
    let of_path = move |path: Vec<String>| {
        let keys: Vec<&str> = path.iter().map(String::as_str).collect();
        let (last, table) = (keys[keys.len() - 1], find(item, &keys[..keys.len() - 1]));
        let label =
            match ["to", "happens"].map(|naming| table.and_then(|table| find(table, &[naming])?.as_str())) {
                [Some(to), _] => format!("to {to}"),
                [_, Some(action)] => format!("{action} {last}"),
                _ => format!("{} {last}", keys[1]),
            };
        row(
            outline,
            Target { entry: Entry::Within(path[1..].to_vec()), ..Target::new(key, field.name) },
            &label,
            find(item, &keys),
        )
    };
    signal_paths(item, field).into_iter().map(of_path).filter(|row| !row.sources.is_empty())
}

fn block_rows(outline: &Outline, block: Option<&BlockType>, item: &Item, node: &mut Node) -> Vec<String> {
    let Some(block) = block else { return vec!["out".to_owned()] };
    for field in &block.fields {
        let (given, whole) = (find(item, &[field.name]), Target::new(&node.key, field.name));
        let entry = |entry| Target { entry, ..whole.clone() };
        match (field.kind, given) {
            (FieldKind::Operands, Some(given)) => {
                let operands: Vec<Item> = given
                    .as_array()
                    .map_or(vec![given.clone()], |items| items.iter().map(Item::from).collect());
                let signs = find(item, &["signs"]).and_then(Item::as_str).unwrap_or("");
                for (index, operand) in operands.iter().enumerate() {
                    let sign = signs.get(index..=index).unwrap_or(if block.name == "sum" { "+" } else { "" });
                    let mut row = row(outline, entry(Entry::Item(index)), sign, Some(operand));
                    row.text = format!("{sign} {}", value::show(operand)).trim().to_owned();
                    node.rows.push(row);
                }
                let unused = operands.iter().position(|operand| operand.as_integer() == Some(0));
                node.spare = Some(entry(Entry::Item(unused.unwrap_or(operands.len()))));
            }
            (FieldKind::Records | FieldKind::Sequence, _) => {
                node.rows.extend(inner_rows(outline, item, field, &node.key.clone()))
            }
            (FieldKind::Values, Some(given)) => {
                // A name that is an output too needs no second row, unless it is wired.
                let is_output = |name: &String| {
                    block.outputs.iter().any(|output| !output.repeats_field && output.name == *name)
                };
                let named = keys(given, &[]).into_iter().filter(|name| {
                    !is_output(name)
                        || !row(outline, whole.clone(), "", find(given, &[name])).sources.is_empty()
                });
                node.rows.extend(
                    named.map(|name| row(outline, entry(Entry::named(&name)), &name, find(given, &[&name]))),
                );
            }
            (FieldKind::Signal | FieldKind::Rows | FieldKind::Operands, _)
                if given.is_some() || field.required =>
            {
                node.rows.push(row(
                    outline,
                    whole,
                    if block.fields.len() == 1 && field.name != "rate" { "" } else { field.name },
                    given,
                ));
            }
            (_, Some(given)) if field.name != "signs" => {
                let words = given.as_table_like().map(|words| {
                    words.iter().map(|(_, word)| value::show(word)).collect::<Vec<_>>().join(" ")
                });
                let text = words.unwrap_or_else(|| {
                    if given.is_integer() {
                        format!("{} {}", field.name, value::show(given))
                    } else {
                        value::show(given)
                    }
                });
                node.rows.push(Row { target: whole, text, sources: Vec::new(), has_port: false, y: 0.0 });
            }
            _ => {}
        }
    }
    block
        .outputs
        .iter()
        .filter(|output| !output.repeats_field)
        .map(|output| output.name.to_string())
        .collect()
}
