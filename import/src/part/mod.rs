//! What one Simulink block becomes: one block of ours, or several, which are then a subsystem.

mod arithmetic;
mod chart;
mod classes;
mod delays;
mod fuzzy;
mod integrators;
mod kinds;
mod linear;
mod logic;
mod pid;
mod routing;
mod settings;
mod sources;
mod tables;
pub mod triggers;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::rc::Rc;

use indexmap::IndexMap;
pub use kinds::translate;
use reflexa_source::limits::WIDTH;
pub use routing::pass;

use crate::draft::Draft;
use crate::matlab::{Matrix, Scope};
use crate::model::{Block, BlockId, Model, Port};
use crate::names::Names;
use crate::signal::{Rate, Shape, Signal};
use crate::term::Term;

/// Why a block cannot be carried over, as the end of a sentence about it.
pub type Outcome<T = ()> = Result<T, String>;

pub const LOOSE_END: &str = "an input has no line, and reads 0 as it does in Simulink";

/// Where a block stands.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub model: &'a Model<'a>,
    pub id: BlockId,
    pub scope: &'a Rc<Scope>,
    /// Of the model's file.
    pub folder: &'a Path,
    /// The start of the name of each file that is written.
    pub stem: &'a str,
    /// Whether the model's solver is Euler's, whose errors are then part of its meaning.
    pub is_euler: bool,
    pub is_triggered: bool,
    /// From a control signal or from what it feeds, in case its inputs have none.
    pub lent_rate: Rate,
}

/// What a block needs of time.
#[derive(Clone, Default)]
pub struct Timing {
    /// Its own.
    pub sample_time: Option<f64>,
    /// Whether its result depends on how often it runs.
    pub counts_steps: bool,
    /// Whether it keeps to a sample time if it inherits one, though it needs none.
    pub takes_rate: bool,
    /// Whether it never changes, so that its sample time only counts for what it feeds.
    pub is_steady: bool,
    /// Whether its entry `SampleTime`, if it has one, has been dealt with or means nothing.
    pub is_settled: bool,
    /// Whether it changes between steps, whatever its inputs do.
    pub is_continuous: bool,
    pub integrates: bool,
    /// Times that should be whole numbers of steps.
    pub moments: Vec<f64>,
    /// The shortest cycle that steps must resolve.
    pub cycle: Option<f64>,
}

pub struct Part<'a> {
    pub site: Site<'a>,
    pub block: &'a Block<'a>,
    pub inputs: BTreeMap<usize, Signal>,
    names: Names,
    pub blocks: IndexMap<String, Draft>,
    /// Each with its name, in case the part is a subsystem.
    pub outputs: BTreeMap<Port, (String, Signal)>,
    /// Of the widest input or setting so far.
    width: usize,
    /// Of a setting that is a matrix.
    columns: Option<usize>,
    pub timing: Timing,
    /// What is approximate.
    pub remarks: BTreeSet<String>,
    /// The params whose present values are built in.
    pub frozen: BTreeSet<String>,
    /// Files that it needs beside the diagram, with their texts.
    pub files: Vec<(String, String)>,
}

impl<'a> Part<'a> {
    pub fn new(site: Site<'a>, inputs: BTreeMap<usize, Signal>) -> Self {
        Self {
            site,
            block: &site.model.blocks[site.id],
            width: inputs.values().map(|input| input.shape.width).max().unwrap_or(1),
            columns: None,
            inputs,
            names: site.scope.taken_names(),
            blocks: IndexMap::new(),
            outputs: BTreeMap::new(),
            timing: Timing::default(),
            remarks: BTreeSet::new(),
            frozen: BTreeSet::new(),
            files: Vec::new(),
        }
    }

    /// As the inside of a subsystem, whose inputs have names of their own.
    pub fn enclosed(site: Site<'a>, inputs: &BTreeMap<usize, Signal>) -> Self {
        let mut part = Self::new(site, inputs.clone());
        let own_names = part.block.inner_ports("Inport");
        for (&index, input) in &mut part.inputs {
            let own_name = own_names.iter().find(|(_, own)| *own == index);
            let name = own_name.map_or_else(|| Port::Data(index).name("in"), |(name, _)| name.clone());
            *input = Signal::new(&part.names.claim(&name), input.shape.clone());
        }
        part
    }

    /// Whether it is one block, which needs no file of its own.
    pub fn is_single(&self) -> bool {
        self.blocks.len() == 1 && self.blocks.iter().all(|(name, draft)| !draft.reads.contains(name))
    }

    fn signal(&mut self, index: usize) -> Signal {
        self.inputs.get(&index).cloned().unwrap_or_else(|| {
            self.remark(LOOSE_END);
            Signal::default()
        })
    }

    fn input(&mut self, index: usize) -> Term {
        self.signal(index).term()
    }

    fn first_inputs(&mut self, count: usize) -> Vec<Term> {
        (0..count).map(|index| self.input(index)).collect()
    }

    pub fn remark(&mut self, remark: &str) {
        self.remarks.insert(remark.to_owned());
    }

    /// A name for a block that others must read before it is made.
    fn reserve(&mut self, name: &str) -> Term {
        Term::named(&self.names.claim(name), None)
    }

    fn define(&mut self, name: &Term, draft: Draft) {
        self.blocks.insert(name.to_string(), draft);
    }

    fn add(&mut self, name: &str, draft: Draft) -> Term {
        let name = self.reserve(name);
        self.define(&name, draft);
        name
    }

    fn add_formula(&mut self, name: &str, formula: &Term) -> Term {
        let name = self.add(name, Draft::formula(formula));
        if formula.is_flag { name.flag() } else { name }
    }

    /// The value of the step before.
    fn previous(&mut self, name: &str, signal: &Term, initial: &Matrix) -> Term {
        self.add(name, Draft::new("delay").set("in", signal).set_unless("initial", initial, 0.0))
    }

    fn first_step(&mut self) -> Term {
        self.previous("first_step", &0.0.into(), &Term::from(1.0).into()).flag()
    }

    /// A matrix as one name, since a formula can have no list in it.
    fn whole(&mut self, name: &str, matrix: &Matrix) -> Term {
        match (&matrix.whole, &*matrix.elements) {
            (Some(only), _) | (None, [only]) => only.clone(),
            _ => self.add(name, Draft::new("constant").set("value", matrix)),
        }
    }

    /// One number for each element. In a feedback loop, only a start of full width shows how wide a signal
    /// is.
    fn widened(&self, matrix: &Matrix) -> Matrix {
        match &*matrix.elements {
            [only] if self.shape().columns.is_none() => {
                Matrix::row(vec![only.clone(); self.width.min(WIDTH)])
            }
            _ => matrix.clone(),
        }
    }

    /// Of a result that has an element for each of the inputs' and settings'.
    fn shape(&self) -> Shape {
        let widest = self.inputs.values().find(|input| input.shape.width == self.width);
        Shape {
            width: self.width,
            columns: widest.and_then(|input| input.shape.columns).or(self.columns),
            is_row: widest.is_some_and(|input| input.shape.is_row),
            ..Shape::default()
        }
    }

    /// Of a result that is one of the inputs, at another time or by choice.
    fn shape_like(&self, index: usize) -> Shape {
        let input = self.inputs.get(&index).filter(|input| input.shape.width == self.width);
        input.map_or_else(
            || self.shape(),
            |input| Shape { is_flag: false, first: None, ..input.shape.clone() },
        )
    }

    fn output(&mut self, port: Port, name: &str, source: &Term, shape: Shape) {
        self.outputs.insert(port, (name.to_owned(), Signal::new(&source.to_string(), shape)));
    }

    fn give_as(&mut self, draft: Draft, shape: Shape) -> Outcome {
        let result = self.add("result", draft);
        self.output(Port::Data(0), "out", &result, shape);
        Ok(())
    }

    fn give(&mut self, draft: Draft) -> Outcome {
        self.give_as(draft, self.shape())
    }

    fn give_formula(&mut self, formula: &Term) -> Outcome {
        self.give_as(Draft::formula(formula), Shape { is_flag: formula.is_flag, ..self.shape() })
    }

    /// One block, whose signal the outputs are slices of.
    fn give_slices(&mut self, draft: Draft, slices: Vec<(usize, Shape)>) -> Outcome {
        let whole = Signal::new(&self.add("result", draft).to_string(), Shape::default());
        for (index, (start, shape)) in slices.into_iter().enumerate() {
            let port = Port::Data(index);
            self.outputs.insert(port, (port.name("out"), whole.slice(start, shape)));
        }
        Ok(())
    }

    /// The time, for a source.
    fn clock(&mut self) -> Term {
        self.timing.is_continuous = true;
        self.add("clock", Draft::new("clock"))
    }

    pub fn inherited_rate(&self) -> Rate {
        match self.inputs.values().fold(Rate::Open, |rate, input| rate.join(input.shape.rate)) {
            Rate::Open => self.site.lent_rate,
            rate => rate,
        }
    }

    /// For a block that takes `dt` for the seconds since it last ran, which in a triggered subsystem it is
    /// not.
    fn measure_time(&self) -> Outcome {
        if self.site.is_triggered {
            return Err("working with the time between triggers has no counterpart".to_owned());
        }
        Ok(())
    }

    /// Gives the outputs what follows from the inputs and the timing.
    fn conclude(&mut self) -> Outcome {
        let rate = match self.timing.sample_time {
            Some(period) => Rate::Every(period),
            None if self.timing.is_continuous => Rate::Continuous,
            None => self.inherited_rate(),
        };
        let is_guess = self.inputs.values().any(|input| input.shape.is_guess);
        for (_, signal) in self.outputs.values_mut() {
            if !(1..=WIDTH).contains(&signal.shape.width) {
                return Err(format!("its signal has {} elements, not 1 to {WIDTH}", signal.shape.width));
            }
            signal.shape.rate = rate;
            signal.shape.is_guess |= is_guess;
        }
        match self.block.outputs.keys().find(|port| !self.outputs.contains_key(port)) {
            Some(port) => Err(format!("its output `{}` has no counterpart", port.name("out"))),
            None => Ok(()),
        }
    }
}
