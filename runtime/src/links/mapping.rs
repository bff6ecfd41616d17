//! The file that says what actions and faces become for an avatar.

use std::collections::HashMap;
use std::path::Path;

use super::outlet::EXPRESSIONS;
use crate::{Action, Error};
use reflexa_source::document::diagram::parse_versioned;
use reflexa_source::document::{Address, Document};
use reflexa_source::formula::literal::read_number;
use reflexa_source::problem::{Location, Problems};
use reflexa_source::text::tree::{Entry, Node};
use reflexa_source::text::xml::escape;

pub const DEFAULT_MAPPING: &str = include_str!("mapping.toml");
pub const NAMESPACES: &str = concat!(
    r#"xmlns="http://www.bml-initiative.org/bml/bml-1.0" "#,
    r#"xmlns:ext="http://www.bml-initiative.org/bml/coreextensions-1.0" xmlns:reflexa="urn:reflexa""#
);

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    SmartBody,
    Bml,
}

struct Rule {
    action: String,
    character: Option<String>,
    words: Vec<(String, String)>,
    values: Vec<(String, f64)>,
    /// By dialect.
    templates: [Option<String>; 2],
}

#[derive(Default)]
pub struct Mapping {
    scale: f64,
    characters: HashMap<String, String>,
    /// By expression.
    units: [Vec<u64>; 6],
    pub smartbody_units: Vec<u64>,
    /// Each blend shape, with the expressions that move it.
    pub shapes: Vec<(String, Vec<usize>)>,
    rules: Vec<Rule>,
}

fn entries<'a>(table: Option<&'a Node>, what: &str, problems: &mut Problems) -> &'a [Entry] {
    table.map_or(&[], |table| table.entries(what, problems))
}

fn read_units(list: Option<&Node>, problems: &mut Problems) -> Vec<u64> {
    list.map_or(&[][..], Node::items)
        .iter()
        .filter_map(|unit| unit.whole_number("an action unit", 1, problems))
        .collect()
}

/// Checks the XML, and gives each behaviour in it an id.
fn read_template(node: &Node, dialect: Dialect, problems: &mut Problems) -> Option<String> {
    let mut template = node.text("the XML", problems)?.replace(['\n', '\r'], " ");
    let start = format!("<bml {}>", if dialect == Dialect::Bml { NAMESPACES } else { r#"xmlns:sbm="sbm""# });
    let wrapped = format!("{start}{template}</bml>");
    let document = roxmltree::Document::parse(&wrapped).map_err(|cause| {
        let cause = cause.to_string();
        Error::new(format!(
            "this is not XML: {}",
            cause.rsplit_once(" at ").map_or(&*cause, |(cause, _)| cause)
        ))
    });
    let document = problems.check(&node.location, document)?;
    for behaviour in document
        .root_element()
        .children()
        .rev()
        .filter(|child| child.is_element() && !child.has_attribute("id"))
    {
        let at = behaviour.range().start - start.len();
        let name = template[at..].find([' ', '\t', '/', '>']).unwrap_or(0);
        template.insert_str(at + name, &format!(r#" id="b{at}""#));
    }
    Some(template)
}

fn read_rule(node: &Node, problems: &mut Problems) -> Option<Rule> {
    let keys = ["action", "character", "words", "values", "smartbody", "bml"];
    let [action, character, words, values, smartbody, bml] =
        node.keys("an entry of `actions`", keys, problems);
    let action =
        problems.check(&node.location, action.ok_or_else(|| Error::new("the entry has no `action`")))?;
    Some(Rule {
        action: action.text("`action`", problems)?.to_owned(),
        character: character.and_then(|name| name.text("`character`", problems)).map(str::to_owned),
        words: texts(words, "`words`", problems).collect(),
        values: (entries(values, "`values`", problems).iter())
            .filter_map(|entry| Some((entry.key.clone(), read_number(&entry.value, "a value", problems)?)))
            .collect(),
        templates: [(smartbody, Dialect::SmartBody), (bml, Dialect::Bml)]
            .map(|(node, dialect)| read_template(node?, dialect, problems)),
    })
}

fn texts(
    table: Option<&Node>,
    what: &str,
    problems: &mut Problems,
) -> impl Iterator<Item = (String, String)> {
    entries(table, what, problems)
        .iter()
        .filter_map(|entry| Some((entry.key.clone(), entry.value.text("a name", problems)?.to_owned())))
}

impl Mapping {
    pub fn open(path: Option<&Path>) -> Result<Self, Error> {
        let file = match path {
            Some(path) => Location::whole(
                path.display().to_string(),
                Document::open(&Address::File(path.to_owned()))?.text,
            ),
            None => Location::whole("the bundled mapping", DEFAULT_MAPPING),
        };
        let mut problems = Problems::default();
        let mapping = parse_versioned(&file, &mut problems).map(|root| Self::read(&root, &mut problems));
        problems.finish().map(|_| mapping.unwrap_or_default())
    }

    fn read(root: &Node, problems: &mut Problems) -> Self {
        let [_, scale, characters, face, actions] =
            root.keys("a mapping", ["format", "scale", "characters", "face", "actions"], problems);
        let [smartbody_units, units, shapes] = face
            .map_or([None; 3], |face| face.keys("`face`", ["smartbody_units", "units", "shapes"], problems));
        let units = units
            .map_or([None; 6], |units| units.keys("`units`", EXPRESSIONS, problems))
            .map(|list| read_units(list, problems));
        let mut moved = indexmap::IndexMap::<String, Vec<usize>>::new();
        for entry in entries(shapes, "`shapes`", problems) {
            let unit = entry.key.parse::<u64>().ok();
            if unit.is_none() && !EXPRESSIONS.contains(&entry.key.as_str()) {
                problems
                    .error(&entry.location, format!("`{}` is no expression or action unit", entry.key))
                    .suggest(&entry.key, EXPRESSIONS);
            }
            let movers = (0..6).filter(|&index| {
                EXPRESSIONS[index] == entry.key || unit.is_some_and(|unit| units[index].contains(&unit))
            });
            for (shape, _) in entry.value.texts("a blend shape", problems) {
                moved.entry(shape.to_owned()).or_default().extend(movers.clone());
            }
        }
        Self {
            scale: scale.and_then(|scale| read_number(scale, "`scale`", problems)).unwrap_or(1.0),
            characters: texts(characters, "`characters`", problems).collect(),
            units,
            smartbody_units: read_units(smartbody_units, problems),
            shapes: moved.into_iter().collect(),
            rules: actions
                .map_or(&[][..], Node::items)
                .iter()
                .filter_map(|rule| read_rule(rule, problems))
                .collect(),
        }
    }

    pub fn character<'a>(&'a self, member: &'a str) -> &'a str {
        self.characters.get(member).map_or(member, String::as_str)
    }

    /// Each action unit, as strong as the strongest expression that has it.
    pub fn action_units(&self, face: &[f64; 6]) -> std::collections::BTreeMap<u64, f64> {
        let mut all = std::collections::BTreeMap::<u64, f64>::new();
        for (&unit, &amount) in self
            .units
            .iter()
            .zip(face)
            .flat_map(|(units, amount)| units.iter().map(move |unit| (unit, amount)))
        {
            all.entry(unit).and_modify(|most| *most = most.max(amount)).or_insert(amount);
        }
        all
    }

    /// The behaviours for an action, or why there are none.
    pub fn behaviours(&self, action: Action, dialect: Dialect) -> Result<String, String> {
        let fits = |rule: &&Rule| {
            [action.name(), "*"].contains(&rule.action.as_str())
                && rule.character.as_deref().is_none_or(|name| name == self.character(action.member()))
                && rule
                    .words
                    .iter()
                    .all(|(name, word)| action.words().any(|own| own == (name.as_str(), word.as_str())))
                && rule.values.iter().all(|(name, value)| {
                    action.values().any(|(own, values)| own == name && values == [*value])
                })
        };
        let template =
            self.rules.iter().filter(fits).find_map(|rule| rule.templates[dialect as usize].as_deref());
        let mut rest =
            template.ok_or_else(|| format!("the mapping has nothing for the action `{}`", action.name()))?;
        let mut xml = String::new();
        while let Some((before, (name, after))) =
            rest.split_once('{').and_then(|(before, tail)| Some((before, tail.split_once('}')?)))
        {
            let text = self
                .field(action, name)
                .ok_or_else(|| format!("the action `{}` has nothing for {{{name}}}", action.name()))?;
            xml.extend([before, &escape(&text)]);
            rest = after;
        }
        Ok(xml + rest)
    }

    fn field(&self, action: Action, name: &str) -> Option<String> {
        let value = |name: &str| {
            action
                .values()
                .find(|(own, values)| *own == name && values.iter().all(|x| x.is_finite()))
                .map(|(_, values)| values)
        };
        let joined =
            |numbers: &[f64]| numbers.iter().map(|&number| brief(number)).collect::<Vec<_>>().join(" ");
        let reach = value("extent").map_or(1, |extent| (3.0 * extent[0]).round().clamp(0.0, 3.0) as usize);
        let offset = value("offset").and_then(|offset| <[f64; 2]>::try_from(offset).ok());
        let polar = offset.map(|[right, up]| right.atan2(up).to_degrees().rem_euclid(360.0));
        let own = action
            .words()
            .find(|(own, _)| *own == name)
            .map(|(_, word)| word.to_owned())
            .or_else(|| value(name).map(joined));
        own.or_else(|| {
            Some(match name {
                "member" => action.member().to_owned(),
                "character" => self.character(action.member()).to_owned(),
                "action" => action.name().to_owned(),
                "position" => {
                    let [x, y, z] = value("at")?.try_into().ok()?;
                    joined(&[x, z, -y].map(|metres: f64| metres * self.scale))
                }
                "joints" => ["EYES", "NECK", "CHEST", "BACK"][..=reach].join(" "),
                "influence" => ["EYES", "HEAD", "SHOULDER", "WAIST"][reach].to_owned(),
                "angle" => brief(offset?[0].hypot(offset?[1])),
                "polar" => brief(polar?),
                "direction" => {
                    let directions =
                        ["UP", "UPRIGHT", "RIGHT", "DOWNRIGHT", "DOWN", "DOWNLEFT", "LEFT", "UPLEFT"];
                    directions[(polar? / 45.0).round() as usize % 8].to_owned()
                }
                _ => return None,
            })
        })
    }
}

pub fn brief(number: f64) -> String {
    ((number * 1e3).round() / 1e3 + 0.0).to_string()
}
