//! A matrix of formulas.

use std::rc::Rc;

use super::Class;
use crate::term::Term;

#[derive(Clone, Debug)]
pub struct Matrix {
    pub rows: usize,
    pub columns: usize,
    /// Row after row.
    pub elements: Rc<[Term]>,
    /// Set if it is the whole of a param or a signal.
    pub whole: Option<Term>,
    pub class: Class,
}

impl From<Term> for Matrix {
    fn from(term: Term) -> Self {
        Self::row(vec![term])
    }
}

impl Matrix {
    pub fn row(elements: Vec<Term>) -> Self {
        Self {
            rows: 1,
            columns: elements.len(),
            elements: elements.into(),
            whole: None,
            class: Class::Double,
        }
    }

    pub fn from_fn(rows: usize, columns: usize, element: impl Fn(usize, usize) -> Term) -> Self {
        let elements = (0..rows * columns).map(|index| element(index / columns, index % columns)).collect();
        Self { rows, columns, elements, whole: None, class: Class::Double }
    }

    pub fn of_class(self, class: Class) -> Self {
        Self { class, ..self }
    }

    /// The result of arithmetic on a class, which for integers is rounded and saturates.
    pub fn rounded_to(self, class: Class) -> Self {
        let Class::Integer([low, high]) = class else { return self.of_class(Class::Double) };
        self.map(|each| each.apply("round").clamp(&low.into(), &high.into())).of_class(class)
    }

    /// The same values, as the elements of a param.
    pub fn named(&self, name: &str) -> Self {
        let element = |row: usize, column: usize| {
            let text = match self.len() {
                1 => name.to_owned(),
                _ if self.is_vector() => format!("{name}[{}]", row + column),
                _ => format!("{name}[{row}][{column}]"),
            };
            Term::named(&text, self.at(row, column).value)
        };
        let whole = (self.len() > 1).then(|| Term::named(name, None));
        Self { whole, class: self.class, ..Self::from_fn(self.rows, self.columns, element) }
    }

    /// Its values as plain numbers, if all are known.
    pub fn known(&self) -> Option<Self> {
        let elements = self.numbers()?.into_iter().map(Term::from).collect();
        Some(Self { elements, whole: None, ..*self })
    }

    pub fn numbers(&self) -> Option<Vec<f64>> {
        self.elements.iter().map(|element| element.value).collect()
    }

    pub fn len(&self) -> usize {
        self.elements.len()
    }

    pub fn is_vector(&self) -> bool {
        self.rows == 1 || self.columns == 1
    }

    pub fn at(&self, row: usize, column: usize) -> &Term {
        &self.elements[row * self.columns + column]
    }

    pub fn each_row(&self) -> impl Iterator<Item = &[Term]> {
        self.elements.chunks(self.columns.max(1))
    }

    pub fn scalar(&self) -> Result<&Term, String> {
        match &*self.elements {
            [only] => Ok(only),
            _ => Err(format!("it has {} elements where one is needed", self.len())),
        }
    }

    pub fn map(&self, change: impl Fn(&Term) -> Term) -> Self {
        Self { elements: self.elements.iter().map(change).collect(), whole: None, ..*self }
    }

    /// Element by element. A single number goes with every element.
    pub fn zip(&self, other: &Self, combine: impl Fn(&Term, &Term) -> Term) -> Result<Self, String> {
        if let [only] = &*other.elements {
            Ok(self.map(|element| combine(element, only)))
        } else if let [only] = &*self.elements {
            Ok(other.map(|element| combine(only, element)))
        } else if (self.rows, self.columns) == (other.rows, other.columns) {
            Ok(Self::from_fn(self.rows, self.columns, |i, j| combine(self.at(i, j), other.at(i, j))))
        } else {
            Err(self.mismatch(other))
        }
    }

    fn mismatch(&self, other: &Self) -> String {
        format!(
            "sizes of {} by {} and {} by {} do not fit",
            self.rows, self.columns, other.rows, other.columns
        )
    }

    pub fn transposed(&self) -> Self {
        let whole = self.whole.clone().filter(|_| self.is_vector());
        Self {
            whole,
            class: self.class,
            ..Self::from_fn(self.columns, self.rows, |row, column| self.at(column, row).clone())
        }
    }

    pub fn product(&self, other: &Self) -> Result<Self, String> {
        if self.len() == 1 || other.len() == 1 {
            return self.zip(other, |a, b| a * b);
        }
        if self.columns != other.rows {
            return Err(self.mismatch(other));
        }
        let element = |i, j| Term::dot((0..self.columns).map(|k| (self.at(i, k), other.at(k, j))));
        Ok(Self::from_fn(self.rows, other.columns, element))
    }

    /// One above the other.
    pub fn stacked(mut parts: Vec<Self>) -> Result<Self, String> {
        parts.retain(|part| part.len() > 0);
        match &parts[..] {
            [] => Ok(Self::row(Vec::new())),
            [only] => Ok(only.clone()),
            [first, rest @ ..] => {
                if let Some(odd) = rest.iter().find(|part| part.columns != first.columns) {
                    return Err(first.mismatch(odd));
                }
                let elements: Rc<[Term]> =
                    parts.iter().flat_map(|part| part.elements.iter().cloned()).collect();
                Ok(Self {
                    rows: elements.len() / first.columns,
                    columns: first.columns,
                    elements,
                    whole: None,
                    class: Class::common(parts.iter().map(|part| part.class)),
                })
            }
        }
    }

    pub fn side_by_side(parts: &[Self]) -> Result<Self, String> {
        let turned = Self::stacked(parts.iter().map(Self::transposed).collect());
        Ok(turned.map_err(|_| "what stands side by side differs in its number of rows")?.transposed())
    }
}
