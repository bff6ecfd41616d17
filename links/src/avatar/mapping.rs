//! The file that says what actions and faces become on the stage, and for an avatar.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use indexmap::IndexMap;
use reflexa_runtime::{Action, Error};
use reflexa_source::document::diagram::entries;
use reflexa_source::document::diagram::parse_versioned;
use reflexa_source::document::{Address, Document};
use reflexa_source::formula::literal::read_number;
use reflexa_source::problem::{Location, Problems};
use reflexa_source::text::tree::{Node, NodeValue};
use reflexa_stage::Actor;

use super::showing::Showing;
use super::template::{Fields, Template};
use super::{Dialect, FACE, Face};

pub const DEFAULT_MAPPING: &str = include_str!("mapping.toml");

/// The action units of each part of the face.
type Units = [Vec<u64>; FACE.len()];
/// Each blend shape, with the index of each part of the face that moves it, and how far.
pub type BlendShapes = IndexMap<String, Vec<(usize, f64)>>;

/// An entry of `actions`.
struct Rule {
    action: String,
    character: Option<String>,
    words: Vec<(String, String)>,
    values: Vec<(String, f64)>,
    smartbody: Option<Template>,
    bml: Option<Template>,
    showing: Option<Showing>,
}

#[derive(Default)]
pub struct Mapping {
    scale: f64,
    characters: HashMap<String, String>,
    units: Units,
    pub(super) smartbody_units: Vec<u64>,
    pub(super) shapes: BlendShapes,
    rules: Vec<Rule>,
}

fn items(list: Option<&Node>) -> &[Node] {
    list.map_or(&[], Node::items)
}

fn read_names(table: Option<&Node>, what: &str, problems: &mut Problems) -> Vec<(String, String)> {
    let mut names = Vec::new();
    for entry in entries(table, what, problems) {
        if let Some(name) = entry.value.text("a name", problems) {
            names.push((entry.key.clone(), name.to_owned()));
        }
    }
    names
}

fn read_values(table: Option<&Node>, problems: &mut Problems) -> Vec<(String, f64)> {
    let mut values = Vec::new();
    for entry in entries(table, "`values`", problems) {
        if let Some(value) = read_number(&entry.value, "a value", problems) {
            values.push((entry.key.clone(), value));
        }
    }
    values
}

fn read_units(list: Option<&Node>, problems: &mut Problems) -> Vec<u64> {
    items(list).iter().filter_map(|unit| unit.whole_number("an action unit", 1, problems)).collect()
}

/// A list of shapes that move fully, or a table with the share of each.
fn read_weighted_shapes(node: &Node, problems: &mut Problems) -> Vec<(String, f64)> {
    if matches!(node.kind, NodeValue::Table(_)) {
        return read_values(Some(node), problems);
    }
    node.texts("a blend shape", problems).into_iter().map(|(shape, _)| (shape.to_owned(), 1.0)).collect()
}

/// The file lists the shapes under an expression or an action unit.
fn read_shapes(table: Option<&Node>, units: &Units, problems: &mut Problems) -> BlendShapes {
    let mut shapes = BlendShapes::new();
    for entry in entries(table, "`shapes`", problems) {
        let mut movers = Vec::new();
        if let Ok(unit) = entry.key.parse() {
            movers.extend((0..units.len()).filter(|&index| units[index].contains(&unit)));
        } else if let Some(index) = FACE.iter().position(|name| *name == entry.key) {
            movers.push(index);
        } else {
            let message = format!("`{}` is no expression, part of the face or action unit", entry.key);
            problems.error(&entry.location, message).suggest(&entry.key, FACE);
        }
        for (shape, weight) in read_weighted_shapes(&entry.value, problems) {
            shapes.entry(shape).or_default().extend(movers.iter().map(|&mover| (mover, weight)));
        }
    }
    shapes
}

impl Rule {
    fn read(node: &Node, problems: &mut Problems) -> Option<Self> {
        let keys = ["action", "character", "words", "values", "smartbody", "bml", "gesture", "seconds"];
        let [action, character, words, values, smartbody, bml, gesture, seconds] =
            node.keys("an entry of `actions`", keys, problems);
        let Some(action) = action else {
            problems.error(&node.location, "the entry has no `action`");
            return None;
        };
        Some(Self {
            action: action.text("`action`", problems)?.to_owned(),
            character: character.and_then(|name| name.text("`character`", problems)).map(str::to_owned),
            words: read_names(words, "`words`", problems),
            values: read_values(values, problems),
            smartbody: smartbody.and_then(|node| Template::read(node, Dialect::SmartBody, problems)),
            bml: bml.and_then(|node| Template::read(node, Dialect::Bml, problems)),
            showing: Showing::read(gesture, seconds, problems),
        })
    }

    fn fits(&self, action: Action, character: &str) -> bool {
        let has_word = |name: &str, word: &str| action.words().any(|own| own == (name, word));
        let has_value = |name: &str, value: f64| action.values().any(|own| own == (name, &[value]));
        (self.action == "*" || self.action == action.name())
            && self.character.as_deref().is_none_or(|name| name == character)
            && self.words.iter().all(|(name, word)| has_word(name, word))
            && self.values.iter().all(|(name, value)| has_value(name, *value))
    }

    fn template(&self, dialect: Dialect) -> Option<&Template> {
        match dialect {
            Dialect::SmartBody => self.smartbody.as_ref(),
            Dialect::Bml => self.bml.as_ref(),
        }
    }
}

impl Mapping {
    /// Each blend shape, with how far these parts of the face move it.
    pub fn blend_shapes<'a>(&'a self, face: &'a [f32; FACE.len()]) -> impl Iterator<Item = (&'a str, f64)> {
        self.shapes.iter().map(|(shape, movers)| {
            let amounts = movers.iter().map(|&(index, weight)| weight * f64::from(face[index]));
            (shape.as_str(), amounts.fold(0.0, f64::max))
        })
    }

    /// With no path, the bundled one.
    pub fn open(path: Option<&Path>) -> Result<Self, Error> {
        let file = match path {
            Some(path) => {
                let document = Document::open(&Address::File(path.to_owned()))?;
                Location::whole(path.display().to_string(), document.text)
            }
            None => Location::whole("the bundled mapping", DEFAULT_MAPPING),
        };
        let mut problems = Problems::default();
        let mapping = parse_versioned(&file, &mut problems).map(|root| Self::read(&root, &mut problems));
        problems.finish()?;
        let mut mapping = mapping.unwrap_or_default();
        if path.is_some() {
            // The bundled gestures stay, after the file's own.
            let gestures = Self::open(None)?.rules.into_iter();
            mapping.rules.extend(gestures.map(|rule| Rule { smartbody: None, bml: None, ..rule }));
        }
        Ok(mapping)
    }

    fn read(root: &Node, problems: &mut Problems) -> Self {
        let [_, scale, characters, face, actions] =
            root.keys("a mapping", ["format", "scale", "characters", "face", "actions"], problems);
        let [smartbody_units, units, shapes] = match face {
            Some(face) => face.keys("`face`", ["smartbody_units", "units", "shapes"], problems),
            None => [None; 3],
        };
        let units = match units {
            Some(table) => table.keys("`units`", FACE, problems).map(|list| read_units(list, problems)),
            None => Units::default(),
        };
        Self {
            shapes: read_shapes(shapes, &units, problems),
            scale: scale.and_then(|scale| read_number(scale, "`scale`", problems)).unwrap_or(1.0),
            characters: read_names(characters, "`characters`", problems).into_iter().collect(),
            units,
            smartbody_units: read_units(smartbody_units, problems),
            rules: items(actions).iter().filter_map(|rule| Rule::read(rule, problems)).collect(),
        }
    }

    pub(super) fn character<'a>(&'a self, member: &'a str) -> &'a str {
        self.characters.get(member).map_or(member, String::as_str)
    }

    /// Each action unit, as strong as the strongest expression that has it.
    pub(super) fn action_units(&self, face: &Face) -> BTreeMap<u64, f64> {
        let mut strongest = BTreeMap::new();
        for (units, &amount) in self.units.iter().zip(face) {
            for &unit in units {
                let so_far = strongest.entry(unit).or_insert(amount);
                *so_far = amount.max(*so_far);
            }
        }
        strongest
    }

    /// Has an actor show an action, by the first rule that fits and says how.
    pub(crate) fn perform(&self, action: Action, actor: &mut Actor, has_body: bool) {
        let character = self.character(action.member());
        let mut fitting = self.rules.iter().filter(|rule| rule.fits(action, character));
        fitting.find_map(|rule| rule.showing).unwrap_or(Showing::Caption).perform(action, actor, has_body);
    }

    /// The behaviours for an action by the first rule that fits, or why there are none.
    pub(super) fn behaviours(
        &self,
        action: Action,
        dialect: Dialect,
        held_reach: usize,
    ) -> Result<String, String> {
        let character = self.character(action.member());
        let mut fitting = self.rules.iter().filter(|rule| rule.fits(action, character));
        match fitting.find_map(|rule| rule.template(dialect)) {
            Some(template) => template.fill(&Fields { action, character, scale: self.scale, held_reach }),
            None => Err(format!("the mapping has nothing for the action `{}`", action.name())),
        }
    }
}
