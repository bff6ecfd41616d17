//! A block's one declaration, from which checking, help and the reference page derive.

use std::any::Any;
use std::borrow::Cow;
use std::sync::Arc;

use crate::Builder;
use crate::declare::definer::Definer;

/// The kind of job that a block does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Family {
    /// Makes a signal from time alone.
    Source,
    /// Arithmetic without memory.
    Math,
    /// Decides between true and false.
    Logic,
    /// Remembers a quantity.
    Memory,
    /// Detects, blocks and times pulses.
    Event,
    /// Draws random numbers.
    Random,
    /// Works on a vector as a whole.
    Vector,
    /// Follows rules, plans and states that the diagram declares.
    Rules,
    /// Lets members perceive one another.
    Together,
    /// Says what a character does, and what is around it.
    Character,
}

impl Family {
    /// A heading for the family.
    pub fn title(self) -> &'static str {
        match self {
            Self::Source => "Sources",
            Self::Math => "Arithmetic",
            Self::Logic => "Logic",
            Self::Memory => "Memory",
            Self::Event => "Events",
            Self::Random => "Chance",
            Self::Vector => "Vectors",
            Self::Rules => "Rules",
            Self::Together => "Together",
            Self::Character => "Character and scene",
        }
    }
}

/// What a field holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FieldKind {
    /// A number, a parameter, a wire or a formula; an array of those is a vector.
    Signal,
    /// A list of signals.
    Operands,
    /// A list of signals, or one matrix that stands for its rows.
    Rows,
    /// A table of named signals.
    Values,
    /// One of these words. The first is the default.
    Choice(&'static [&'static str]),
    /// Any text.
    Text,
    /// A table of named texts.
    Words,
    /// Pairs `[x, y]` in order of `x`.
    Points,
    /// A whole number from 1 that is fixed in the file.
    Count,
    /// A list of texts, or one.
    #[doc(hidden)]
    Names,
    /// The path of a text file, from the diagram.
    #[doc(hidden)]
    File,
    /// Tables by name, each with the field's [`entries`](Field::entries).
    #[doc(hidden)]
    Records,
    /// A list of tables, each with the field's [`entries`](Field::entries).
    #[doc(hidden)]
    Sequence,
    /// True or false, fixed in the file. It is false if left out.
    #[doc(hidden)]
    Flag,
}

/// One key of a block's table.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Field {
    /// The key.
    pub name: &'static str,
    /// What it holds.
    pub kind: FieldKind,
    /// What it does, in a sentence.
    pub doc: &'static str,
    /// The unit, or nothing.
    pub unit: &'static str,
    /// The numbers that stand in when the field is left out.
    pub default: Option<Vec<f64>>,
    /// Whether leaving it out is an error.
    pub required: bool,
    /// The least value.
    pub min: f64,
    /// The greatest value.
    pub max: f64,
    /// Read only to update state, so that a feedback loop may pass through it.
    pub late: bool,
    /// Takes numbers and parameters, but no signals.
    pub steady: bool,
    /// Whether a table of signals may also be a list of them.
    #[doc(hidden)]
    pub may_be_list: bool,
    /// The keys of each table in it.
    #[doc(hidden)]
    pub entries: Vec<Field>,
    /// What a new block in the editor starts with, in TOML, so that it runs and shows how the field is filled
    /// in.
    #[doc(hidden)]
    pub example: Option<&'static str>,
}

impl Field {
    /// A required field of any kind.
    pub fn new(name: &'static str, kind: FieldKind, doc: &'static str) -> Self {
        Self {
            name,
            kind,
            doc,
            unit: "",
            default: None,
            required: !matches!(kind, FieldKind::Choice(_) | FieldKind::Flag),
            min: f64::NEG_INFINITY,
            max: f64::INFINITY,
            late: false,
            steady: false,
            may_be_list: false,
            entries: Vec::new(),
            example: None,
        }
    }

    /// A required numeric field.
    pub fn signal(name: &'static str, doc: &'static str) -> Self {
        Self::new(name, FieldKind::Signal, doc)
    }

    /// A required length of time.
    pub fn seconds(name: &'static str, doc: &'static str) -> Self {
        Self::signal(name, doc).unit("s").at_least(0.0)
    }

    /// Gives it a default.
    pub fn default(self, value: f64) -> Self {
        self.default_vector(&[value])
    }

    /// Gives it a default of several elements.
    pub fn default_vector(self, values: &[f64]) -> Self {
        Self { default: Some(values.to_vec()), ..self.optional() }
    }

    /// Lets it be left out; see [`Builder::has`].
    pub fn optional(self) -> Self {
        Self { required: false, ..self }
    }

    /// Names its unit.
    pub fn unit(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }

    /// Sets the least value. A fixed value below it is an error; a wired one is clamped.
    pub fn at_least(self, min: f64) -> Self {
        Self { min, ..self }
    }

    /// Sets both limits.
    pub fn within(self, min: f64, max: f64) -> Self {
        Self { min, max, ..self }
    }

    /// Promises that no output depends on it within a step.
    pub fn late(self) -> Self {
        Self { late: true, ..self }
    }

    /// Adds a key to each table in it.
    pub(crate) fn entry(mut self, entry: Self) -> Self {
        self.entries.push(entry);
        self
    }

    pub(crate) fn or_list(self) -> Self {
        Self { may_be_list: true, ..self }
    }

    pub(crate) fn example(self, example: &'static str) -> Self {
        Self { example: Some(example), ..self }
    }

    /// Refuses values that change from step to step.
    pub fn steady(self) -> Self {
        Self { steady: true, ..self }
    }
}

/// One output of a block.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// The name after the dot. The block's bare name means its first output.
    pub name: Cow<'static, str>,
    /// What it carries.
    pub doc: &'static str,
    /// Whether it marks events, which a thinned trace sums.
    pub pulse: bool,
    /// Whether it only repeats a field, so that a picture of the block can leave it out.
    #[doc(hidden)]
    pub repeats_field: bool,
    /// The names of its values, in rising order, where they stand for something.
    #[doc(hidden)]
    pub value_names: Vec<(f64, String)>,
}

impl Output {
    pub(crate) fn new(name: impl Into<Cow<'static, str>>, doc: &'static str) -> Self {
        Self { name: name.into(), doc, pulse: false, repeats_field: false, value_names: Vec::new() }
    }
}

/// Everything about one type of block.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BlockType {
    /// The word after `type =`.
    pub name: &'static str,
    /// The kind of job it does.
    pub family: Family,
    /// What it does, in a sentence.
    pub summary: &'static str,
    /// Its equations, one a line.
    pub equations: &'static str,
    /// Its fields.
    pub fields: Vec<Field>,
    /// Its outputs.
    pub outputs: Vec<Output>,
    /// Whether it works on each element of its fields apart.
    pub elementwise: bool,
    /// For a type whose outputs depend on its fields: what they are, in a sentence.
    #[doc(hidden)]
    pub further_outputs: &'static str,
    /// Lines through points `x,y` from 0 to 100 with y up, parted by `;`. Any other text is shown as it is.
    #[doc(hidden)]
    pub icon: &'static str,
    /// What else people look for it by, between commas: synonyms, and Simulink's names.
    #[doc(hidden)]
    pub other_names: &'static str,
    /// Whether its further outputs are states that hold for a while, which the editor lights up.
    #[doc(hidden)]
    pub has_states: bool,
    pub(crate) build: fn(&mut Builder),
    pub(crate) define: Option<fn(&mut Definer)>,
    /// What `define` made of one block's fields.
    pub(crate) definition: Option<Arc<dyn Any + Send + Sync>>,
}

impl BlockType {
    /// Starts a declaration. `build` is called once for each element of the block's signals.
    pub fn new(name: &'static str, family: Family, build: fn(&mut Builder)) -> Self {
        let fields = Vec::new();
        let outputs = Vec::new();
        Self {
            name,
            family,
            summary: "",
            equations: "",
            fields,
            outputs,
            elementwise: true,
            further_outputs: "",
            icon: "",
            other_names: "",
            has_states: false,
            build,
            define: None,
            definition: None,
        }
    }

    /// Says what it does.
    pub fn summary(self, summary: &'static str) -> Self {
        Self { summary, ..self }
    }

    pub(crate) fn icon(self, icon: &'static str) -> Self {
        Self { icon, ..self }
    }

    pub(crate) fn other_names(self, other_names: &'static str) -> Self {
        Self { other_names, ..self }
    }

    pub(crate) fn with_states(self) -> Self {
        Self { has_states: true, ..self }
    }

    /// Gives its equations.
    pub fn equations(self, equations: &'static str) -> Self {
        Self { equations, ..self }
    }

    /// Adds a field.
    pub fn field(mut self, field: Field) -> Self {
        self.fields.push(field);
        self
    }

    /// Adds an output.
    pub fn output(mut self, name: &'static str, doc: &'static str) -> Self {
        self.outputs.push(Output::new(name, doc));
        self
    }

    /// Adds an output that marks events.
    pub fn pulse_output(mut self, name: &'static str, doc: &'static str) -> Self {
        self.outputs.push(Output { pulse: true, ..Output::new(name, doc) });
        self
    }

    /// Adds a field, and an output that shows it.
    pub(crate) fn shown_field(mut self, field: Field) -> Self {
        self.outputs.push(Output { repeats_field: true, ..Output::new(field.name, "As the field.") });
        self.field(field)
    }

    /// Has `define` look at each block's fields before it is built, to check them and add outputs.
    pub(crate) fn defined_by(self, define: fn(&mut Definer), further_outputs: &'static str) -> Self {
        Self { define: Some(define), further_outputs, ..self }
    }

    /// Has `build` called once, to read whole vectors and give outputs of any width.
    pub fn whole_vectors(self) -> Self {
        Self { elementwise: false, ..self }
    }
}
