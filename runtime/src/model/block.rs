//! The blocks of a model, and the actions that they can emit.

use reflexa_blocks::{BlockType, circuit};

use super::{Model, Variable};
use crate::compile::program::{Placed, Program};

/// One block of a model. A subsystem that is used twice has each of its blocks twice.
#[derive(Clone, Copy)]
pub struct BlockInstance<'a> {
    model: &'a Model,
    placed: &'a Placed,
}

/// Something that members can do: what one `action` block, or one rule or transition, emits.
#[derive(Clone, Copy)]
pub struct ActionType<'a> {
    program: &'a Program,
    declared: &'a circuit::ActionType,
}

impl Model {
    /// The path and the type of each block, those in subsystems included.
    pub fn blocks(&self) -> impl ExactSizeIterator<Item = (&str, &str)> {
        self.block_instances().map(|block| (block.path(), block.block_type().name))
    }

    /// The same blocks, with more to ask of each.
    pub fn block_instances(&self) -> impl ExactSizeIterator<Item = BlockInstance<'_>> {
        self.program.blocks.iter().map(|placed| BlockInstance { model: self, placed })
    }

    /// What the members can do. Several can have one name.
    pub fn actions(&self) -> impl ExactSizeIterator<Item = ActionType<'_>> {
        let told: Vec<_> = self.program.told_actions().collect();
        told.into_iter().map(|declared| ActionType { program: &self.program, declared })
    }
}

impl<'a> BlockInstance<'a> {
    /// Its path, such as `face/lift`.
    pub fn path(self) -> &'a str {
        &self.placed.path
    }

    /// Its type, with the outputs that its fields decide.
    pub fn block_type(self) -> &'a BlockType {
        &self.placed.block_type
    }

    /// The value of a field that is a text or a chosen word. It is empty for any other field.
    pub fn text(self, field: &str) -> &'a str {
        self.placed.text(field)
    }

    /// One of its outputs. It means something only for the members who [play it](Self::is_played_by).
    pub fn output(self, name: &str) -> Option<Variable> {
        let program = &self.model.program;
        let (index, name, named) = program.signals.get_full(&program.own_signal(self.placed, name))?;
        Some(Variable::of_signal(program, index, name, named))
    }

    /// Whether it is in the diagram of the member at this index. Only in a mixed cast is that not so for
    /// everyone.
    pub fn is_played_by(self, member: usize) -> bool {
        self.model.cast.roster.tunings.get(member).is_some_and(|tuning| tuning.role == self.placed.role)
    }
}

impl<'a> ActionType<'a> {
    /// Its name, such as `startle`.
    pub fn name(self) -> &'a str {
        &self.declared.name
    }

    /// The path of the block that emits it.
    pub fn block(self) -> &'a str {
        &self.declared.path
    }

    /// What the diagram says about that block, or an empty text.
    pub fn doc(self) -> &'a str {
        let block = self.program.blocks.iter().find(|block| block.path == self.declared.path);
        block.map_or("", |block| &block.doc)
    }

    /// Its fixed details, such as `("part", "head")`.
    pub fn words(self) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        self.declared.words.iter().map(|(name, word)| (name.as_str(), word.as_str()))
    }

    /// The name and the width of each signal that is sent along with it.
    pub fn values(self) -> impl Iterator<Item = (&'a str, usize)> + use<'a> {
        self.declared.values.iter().map(|(name, width)| (name.as_str(), *width))
    }
}
