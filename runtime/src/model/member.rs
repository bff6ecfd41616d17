//! The members of a model's audience, as they start.

use std::ops::Range;
use std::path::PathBuf;

use indexmap::IndexMap;
use reflexa_source::document::role_path::role_prefix;

use super::{Model, Variable};
use crate::Error;
use crate::cast::assignment::{Assignment, MemberKeys, Rule};
use crate::cast::tuning::Tuning;

/// One of the audience, as the cast gives it.
#[derive(Clone, Copy)]
pub struct Member<'a> {
    model: &'a Model,
    index: usize,
}

impl Model {
    /// The members' names, in the order of a trace. A member's index is its place in this list.
    pub fn members(&self) -> impl ExactSizeIterator<Item = &str> {
        self.cast.roster.names.iter().map(|name| &**name)
    }

    /// The member at an index.
    pub fn member(&self, index: usize) -> Option<Member<'_>> {
        (index < self.members().len()).then_some(Member { model: self, index })
    }

    /// The index of the member of this name.
    pub fn member_index(&self, name: &str) -> Option<usize> {
        self.cast.roster.names.get_index_of(name)
    }

    /// The indices of those that a member's or a group's name means.
    pub fn find_members(&self, name: &str) -> Result<Range<usize>, Error> {
        self.cast.roster.find(name)
    }

    /// Which of the cast's diagrams a member plays.
    pub(crate) fn role_of(&self, member: usize) -> usize {
        self.cast.roster.tunings[member].role
    }
}

impl<'a> Member<'a> {
    fn tuning(self) -> &'a Tuning {
        &self.model.cast.roster.tunings[self.index]
    }

    /// Its name.
    pub fn name(self) -> &'a str {
        &self.model.cast.roster.names[self.index]
    }

    /// The name of the group that it is in, and the indices of all in that group.
    pub fn group(self) -> Option<(&'a str, Range<usize>)> {
        self.model.cast.roster.group_of(self.index).map(|(name, members)| (name, members.clone()))
    }

    /// In a mixed cast, the diagram that it plays in place of the top one.
    pub fn diagram(self) -> Option<PathBuf> {
        let role = self.tuning().role;
        (role > 0).then(|| self.model.program.roles[role].address.to_path())
    }

    /// What starts the paths of the blocks and params in that diagram, such as `(cleaner)/`.
    /// It is empty for the top diagram.
    pub fn prefix(self) -> &'a str {
        &self.model.program.roles[self.tuning().role].prefix
    }

    /// The params of the diagram that it plays.
    pub fn params(self) -> impl Iterator<Item = Variable> + use<'a> {
        let program = &self.model.program;
        let own = program.params.by_path.iter().filter(move |(path, _)| role_prefix(path) == self.prefix());
        own.map(|(path, param)| Variable::of_param(program, path, &[param.elements()]))
    }

    /// The sets that it starts with. Later ones win.
    pub fn sets(self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.tuning().sets.iter().filter_map(|&set| self.model.set_name(set))
    }

    /// The values that the cast gives it over its sets: each param's name, and the value as in TOML.
    /// A draw stays a draw, and a seat in a grid becomes a fixed place.
    pub fn own_values(self) -> Vec<(String, String)> {
        let program = &self.model.program;
        let params = &self.model.program.params;
        let texts: IndexMap<usize, String> =
            self.tuning().own.iter().map(|own| (own.element, self.as_toml(own))).collect();
        let mut values = IndexMap::new();
        for (&element, text) in &texts {
            let (path, param) = params.owner(element);
            let name = Variable::of_param(program, path, &[param.elements()]).short_name().to_owned();
            let whole: Option<Vec<&str>> =
                param.elements().map(|element| texts.get(&element).map(String::as_str)).collect();
            let index = element - param.first;
            let (name, value) = match (whole.as_deref(), param.default.columns) {
                (Some([_]), _) => (name, text.clone()),
                (Some(all), _) => (name, format!("[{}]", all.join(", "))),
                (None, Some(columns)) => {
                    (format!("{name}[{}][{}]", index / columns, index % columns), text.clone())
                }
                (None, None) => (format!("{name}[{index}]"), text.clone()),
            };
            values.insert(name, value);
        }
        values.into_iter().collect()
    }

    fn as_toml(self, assignment: &Assignment) -> String {
        match assignment.rule {
            Rule::Normal { mean, sd } => format!("{{ normal = [{mean:?}, {sd:?}] }}"),
            Rule::Uniform { min, max } => format!("{{ uniform = [{min:?}, {max:?}] }}"),
            Rule::Lognormal { mean, sd } => format!("{{ lognormal = [{mean:?}, {sd:?}] }}"),
            Rule::Fixed(_) | Rule::Grid { .. } => {
                let place = self.group().map_or(0, |(_, group)| self.index - group.start) as u64;
                let keys = MemberKeys { stream_key: 0, cast_key: 0, place, role: self.tuning().role };
                // TOML spells `nan` in small letters.
                format!("{:?}", assignment.value(&self.model.program.params, keys)).to_lowercase()
            }
        }
    }
}
