//! Cells of one type, packed.

use std::borrow::Cow;

/// What the cells of a column hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColumnType {
    /// Texts.
    Text,
    /// Floating-point numbers.
    Number,
    /// Whole numbers, such as counts and seeds.
    Whole,
}

/// One cell of a table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell<'a> {
    /// A gap, which any column can have. In Parquet it is a null.
    Empty,
    /// For a column of [`ColumnType::Text`].
    Text(&'a str),
    /// For a column of [`ColumnType::Number`].
    Number(f64),
    /// For a column of [`ColumnType::Whole`].
    Whole(i64),
}

impl<'a> Cell<'a> {
    /// Reads a text as a cell of this type. It is empty if the type wants a number and the text is none.
    pub fn parsed(text: &'a str, kind: ColumnType) -> Self {
        match kind {
            ColumnType::Text => Self::Text(text),
            ColumnType::Number => text.parse().map_or(Self::Empty, Self::Number),
            ColumnType::Whole => text.parse().map_or(Self::Empty, Self::Whole),
        }
    }

    /// Whether it can stand in a column of this type.
    pub fn fits(self, kind: ColumnType) -> bool {
        match self {
            Self::Empty => true,
            Self::Text(_) => kind == ColumnType::Text,
            Self::Number(_) => kind == ColumnType::Number,
            Self::Whole(_) => kind == ColumnType::Whole,
        }
    }

    /// A number gives the shortest digits that read back as itself.
    pub(super) fn to_text(self) -> Cow<'a, str> {
        match self {
            Self::Empty => "".into(),
            Self::Text(text) => text.into(),
            Self::Number(number) => number.to_string().into(),
            Self::Whole(number) => number.to_string().into(),
        }
    }
}

/// Texts end to end, so that a large table needs no allocation for each cell.
#[derive(Clone, Default)]
pub struct Texts {
    all: String,
    ends: Vec<usize>,
}

impl Texts {
    fn push(&mut self, text: &str) {
        self.all.push_str(text);
        self.ends.push(self.all.len());
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.ends.len()).map(|index| self.get(index))
    }

    fn get(&self, index: usize) -> &str {
        let start = if index == 0 { 0 } else { self.ends[index - 1] };
        &self.all[start..self.ends[index]]
    }
}

/// The cells of a column that are not empty.
#[derive(Clone)]
pub enum Values {
    Texts(Texts),
    Numbers(Vec<f64>),
    Wholes(Vec<i64>),
}

/// As in Parquet, the gaps are kept apart from the values. So a column is read from the top down.
#[derive(Clone)]
pub struct Column {
    is_present: Vec<bool>,
    values: Values,
}

impl Column {
    pub fn new(kind: ColumnType) -> Self {
        let values = match kind {
            ColumnType::Text => Values::Texts(Texts::default()),
            ColumnType::Number => Values::Numbers(Vec::new()),
            ColumnType::Whole => Values::Wholes(Vec::new()),
        };
        Self { is_present: Vec::new(), values }
    }

    /// The number of rows, gaps included.
    pub fn len(&self) -> usize {
        self.is_present.len()
    }

    pub fn is_empty(&self) -> bool {
        self.is_present.is_empty()
    }

    /// For each row, whether it has a value.
    pub fn is_present(&self) -> &[bool] {
        &self.is_present
    }

    pub fn values(&self) -> &Values {
        &self.values
    }

    /// The cell must [fit](Cell::fits).
    #[inline]
    pub fn push(&mut self, cell: Cell) {
        match (&mut self.values, cell) {
            (_, Cell::Empty) => {}
            (Values::Texts(texts), Cell::Text(text)) => texts.push(text),
            (Values::Numbers(numbers), Cell::Number(number)) => numbers.push(number),
            (Values::Wholes(wholes), Cell::Whole(number)) => wholes.push(number),
            _ => unreachable!("{cell:?} is not of its column's type"),
        }
        self.is_present.push(!matches!(cell, Cell::Empty));
    }

    pub fn clear(&mut self) {
        self.is_present.clear();
        match &mut self.values {
            Values::Texts(texts) => *texts = Texts::default(),
            Values::Numbers(numbers) => numbers.clear(),
            Values::Wholes(wholes) => wholes.clear(),
        }
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = Cell<'_>> {
        let mut taken = 0;
        self.is_present.iter().map(move |&is_present| {
            if !is_present {
                return Cell::Empty;
            }
            let cell = match &self.values {
                Values::Texts(texts) => Cell::Text(texts.get(taken)),
                Values::Numbers(numbers) => Cell::Number(numbers[taken]),
                Values::Wholes(wholes) => Cell::Whole(wholes[taken]),
            };
            taken += 1;
            cell
        })
    }

    /// Whether any of its texts has this ASCII character.
    pub(super) fn contains(&self, character: u8) -> bool {
        matches!(&self.values, Values::Texts(texts) if texts.all.as_bytes().contains(&character))
    }
}
