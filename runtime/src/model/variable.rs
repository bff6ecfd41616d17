//! The params, inputs and signals of a model: what they are, and handles to them.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use reflexa_blocks::Value;
use reflexa_source::document::feature::Feature;
use reflexa_source::document::ports::{Between, Setting, ValueNames};
use reflexa_source::document::role_path::{role_prefix, within_role};
use reflexa_source::formula::literal::Limits;

use crate::compile::program::{NamedSignal, Program};

/// What a [`Variable`] is to its diagram.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum VariableKind {
    /// It tunes the diagram, and members can differ in it.
    Param,
    /// It comes from outside while the diagram runs.
    Input,
    /// One of the diagram's outputs.
    Output,
    /// Any other signal, such as the output of a block.
    Internal,
}

/// A param, an input or a signal of a [`Model`](super::Model).
///
/// It describes itself, and it is the handle with which a [`Simulation`](crate::Simulation) of that model
/// reads or sets it. Look it up once and keep it.
#[derive(Clone)]
pub struct Variable {
    pub(crate) program: Arc<Program>,
    pub(crate) target: Target,
    kind: VariableKind,
    name: String,
    columns: Option<usize>,
    default: Vec<f64>,
    pub(crate) limits: Limits,
    unit: String,
    doc: String,
    labels: Vec<String>,
    row_labels: Vec<String>,
    value_names: Arc<ValueNames>,
    is_pulse: bool,
    hears: Option<Feature>,
}

#[derive(Clone)]
pub(crate) enum Target {
    /// For each role that has it, its elements among those of all params.
    Param(Vec<Option<Range<usize>>>),
    /// Its elements among those of all inputs.
    Input(Range<usize>),
    Signal(Vec<Value>),
}

impl Variable {
    /// `found` has its elements in each role that has it. They are all of one width, and the first describes
    /// it.
    pub(super) fn of_param(program: &Arc<Program>, name: &str, found: &[Range<usize>]) -> Self {
        let params = &program.params;
        let mut by_role = vec![None; params.roles.len()];
        for elements in found {
            let prefix = role_prefix(params.owner(elements.start).0);
            let role = params.roles.iter().position(|known| known == prefix).unwrap_or(0);
            by_role[role] = Some(elements.clone());
        }
        let (_, param) = params.owner(found[0].start);
        let whole = Self {
            program: program.clone(),
            target: Target::Param(by_role),
            kind: VariableKind::Param,
            name: name.to_owned(),
            columns: param.default.columns,
            default: params.defaults[found[0].clone()].to_vec(),
            limits: param.limits,
            unit: param.unit.clone(),
            doc: param.doc.clone(),
            labels: param.labels.clone(),
            row_labels: param.rows.clone(),
            value_names: Arc::new(param.value_names.clone()),
            is_pulse: false,
            hears: None,
        };
        if found[0] == param.elements() { whole } else { whole.without_shape() }
    }

    /// `first` is the place of the whole input's first element, and `elements` are all of it or a part.
    pub(super) fn of_input(
        program: &Arc<Program>,
        name: &str,
        input: &Setting,
        first: usize,
        elements: Range<usize>,
    ) -> Self {
        let defaults = input.default.as_ref().map_or(&[][..], |default| &default.elements);
        let whole = Self {
            program: program.clone(),
            kind: VariableKind::Input,
            name: name.to_owned(),
            columns: input.default.as_ref().and_then(|default| default.columns),
            default: defaults[elements.start - first..elements.end - first].to_vec(),
            limits: input.limits,
            unit: input.unit.clone(),
            doc: input.doc.clone(),
            labels: input.labels.clone(),
            row_labels: Vec::new(),
            value_names: Arc::new(input.value_names.clone()),
            is_pulse: input.between == Between::Pulse,
            hears: input.hears,
            target: Target::Input(elements),
        };
        if whole.width() == defaults.len() { whole } else { whole.without_shape() }
    }

    /// Whether a block or an output reads any element of it.
    #[doc(hidden)]
    pub fn is_used(&self) -> bool {
        let program = &self.program;
        let values: Vec<Value> = match &self.target {
            Target::Param(by_role) => by_role
                .iter()
                .flatten()
                .flat_map(|elements| &program.param_values[elements.clone()])
                .copied()
                .collect(),
            Target::Input(elements) => program.input_values[elements.clone()].to_vec(),
            Target::Signal(values) => values.clone(),
        };
        let outputs =
            program.signals.values().take(program.output_count).flat_map(|named| &named.signal.elements);
        let lengths = program.circuit.delay_lines.iter().map(|line| &line.length);
        let mut read = program.circuit.ops.iter().flat_map(|op| &op.inputs).chain(outputs).chain(lengths);
        read.any(|value| values.contains(value))
    }

    /// The signal at this place among the program's.
    pub(super) fn of_signal(program: &Arc<Program>, index: usize, name: &str, named: &NamedSignal) -> Self {
        Self {
            program: program.clone(),
            target: Target::Signal(named.signal.elements.clone()),
            kind: if index < program.output_count { VariableKind::Output } else { VariableKind::Internal },
            name: name.to_owned(),
            columns: named.signal.columns,
            default: Vec::new(),
            limits: Limits::NONE,
            unit: named.unit.clone(),
            doc: named.doc.clone(),
            labels: named.labels.clone().unwrap_or_default(),
            row_labels: Vec::new(),
            value_names: named.value_names.clone(),
            is_pulse: named.is_pulse,
            hears: None,
        }
    }

    fn without_shape(self) -> Self {
        Self { columns: None, labels: Vec::new(), row_labels: Vec::new(), ..self }
    }

    /// Some of its elements, under a name of their own.
    pub(super) fn part(&self, name: String, part: Range<usize>) -> Self {
        let within = |whole: &Range<usize>| whole.start + part.start..whole.start + part.end;
        Self {
            program: self.program.clone(),
            target: match &self.target {
                Target::Param(by_role) => {
                    Target::Param(by_role.iter().map(|elements| elements.as_ref().map(within)).collect())
                }
                Target::Input(elements) => Target::Input(within(elements)),
                Target::Signal(values) => Target::Signal(values[part.clone()].to_vec()),
            },
            name,
            columns: None,
            default: self.default.get(part).unwrap_or_default().to_vec(),
            unit: self.unit.clone(),
            doc: self.doc.clone(),
            labels: Vec::new(),
            row_labels: Vec::new(),
            value_names: self.value_names.clone(),
            ..*self
        }
    }

    /// The numbers that it is for the members of one role. `None` if their diagram lacks the param.
    pub(crate) fn values(&self, role: usize) -> Option<&[Value]> {
        match &self.target {
            Target::Param(by_role) => Some(&self.program.param_values[by_role.get(role)?.clone()?]),
            Target::Input(elements) => Some(&self.program.input_values[elements.clone()]),
            Target::Signal(values) => Some(values),
        }
    }

    /// Its numbers in all roles.
    pub(crate) fn all_values(&self) -> impl Iterator<Item = Value> {
        let roles = if let Target::Param(by_role) = &self.target { by_role.len() } else { 1 };
        (0..roles).filter_map(|role| self.values(role)).flatten().copied()
    }

    /// Whether it is a param, an input, an output or another signal.
    pub fn kind(&self) -> VariableKind {
        self.kind
    }

    /// Its name, such as `recovery`, `face/speed` or `seat[0]`. In a mixed cast, what belongs to another
    /// diagram than the top one is listed with that diagram's [prefix](super::Member::prefix).
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The shortest name that means it in its own diagram: `speed` for `face/speed`, unless another param has
    /// that name.
    pub fn short_name(&self) -> &str {
        let path = within_role(&self.name);
        let bare = path.rsplit('/').next().unwrap_or(path);
        let find = |name| self.program.params.find(role_prefix(&self.name), name).ok();
        if self.kind == VariableKind::Param && find(bare) == find(path) { bare } else { path }
    }

    /// How many numbers it has for each member.
    pub fn width(&self) -> usize {
        match &self.target {
            Target::Signal(values) => values.len(),
            Target::Param(_) | Target::Input(_) => self.default.len(),
        }
    }

    /// For a matrix, the numbers in a row. It lies row after row.
    pub fn matrix_columns(&self) -> Option<usize> {
        self.columns
    }

    /// The value of a param or an input that nothing sets. It is empty for other signals.
    pub fn default(&self) -> &[f64] {
        &self.default
    }

    /// The least that it can be set to, which may be minus infinity.
    pub fn min(&self) -> f64 {
        self.limits.min
    }

    /// The most that it can be set to, which may be infinity.
    pub fn max(&self) -> f64 {
        self.limits.max
    }

    /// Its unit, or an empty text.
    pub fn unit(&self) -> &str {
        &self.unit
    }

    /// What the diagram says about it, or an empty text.
    pub fn doc(&self) -> &str {
        &self.doc
    }

    /// The names of its elements, or of a matrix's columns, if it has any.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// The names of a matrix's rows, if it has any.
    pub fn row_labels(&self) -> &[String] {
        &self.row_labels
    }

    /// What its values stand for, such as `(2.0, "phone")`, in rising order. Most variables have none.
    pub fn value_names(&self) -> &[(f64, String)] {
        &self.value_names
    }

    /// Whether it is true for single steps. Such an input goes back to its default after each step.
    pub fn is_pulse(&self) -> bool {
        self.is_pulse
    }

    /// For an input that a voice feeds, the feature that it asks for, such as `pitch`.
    pub fn hears(&self) -> Option<&str> {
        self.hears.map(Feature::name)
    }

    /// Each of its numbers as a variable of its own. Those of a signal are named as the columns of a trace.
    pub fn elements(&self) -> impl ExactSizeIterator<Item = Self> {
        // Only signals can be looked up by their labels.
        let labels = if let Target::Signal(_) = self.target { &self.labels[..] } else { &[] };
        (0..self.width()).map(move |index| {
            let name = super::columns::column_name(&self.name, labels, self.columns, self.width(), index);
            self.part(name, index..index + 1)
        })
    }

    /// Whether both are the very same numbers, as a wire and its source are.
    pub fn is_same_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.program, &other.program) && self.all_values().eq(other.all_values())
    }
}

impl fmt::Debug for Variable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:?} `{}` of width {}", self.kind, self.name, self.width())
    }
}
