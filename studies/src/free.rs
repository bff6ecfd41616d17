//! The params that a fit or a sensitivity analysis may move, and their ranges.

use reflexa_runtime::{Error, Model, Variable, Variant};

const MOST: usize = 100;

/// One number.
#[derive(Clone)]
pub struct Free {
    pub name: String,
    pub low: f64,
    pub high: f64,
    pub default: f64,
    pub is_input: bool,
}

fn range(text: &str) -> Option<[f64; 2]> {
    let end = |text: &str| text.trim().parse().or_else(|_| reflexa_runtime::evaluate(text)).ok();
    let (low, high) = text.split_once("..")?;
    Some([end(low)?, end(high)?]).filter(|[low, high]| low < high && (high - low).is_finite())
}

impl Free {
    /// From texts such as `tau=0.1..5`, or `tau` for its own limits. Each element of a vector is free.
    pub fn all(texts: &[String], model: &Model) -> Result<Vec<Self>, Error> {
        let mut all: Vec<Self> = Vec::new();
        let mut variables: Vec<Variable> = Vec::new();
        for text in texts {
            let (name, written) =
                text.split_once('=').map_or((text.trim(), None), |(name, range)| (name.trim(), Some(range)));
            let param = model.param(name);
            let is_input = param.is_err();
            let variable = param.or_else(|error| model.input(name).map_err(|_| error))?;
            let [low, high] = Self::ends(name, written, &variable)?;
            for (element, &default) in variable.elements().zip(variable.default()) {
                if variables.iter().any(|known| known.is_same_as(&element)) {
                    return Err(Error::new(format!("`{name}` is free twice")));
                }
                let index = all.iter().filter(|known| known.name.starts_with(&format!("{name}["))).count();
                let name = match (variable.width(), variable.matrix_columns()) {
                    (1, _) => name.to_owned(),
                    (_, Some(columns)) => format!("{name}[{}][{}]", index / columns, index % columns),
                    _ => format!("{name}[{index}]"),
                };
                all.push(Self { name, low, high, default, is_input });
                variables.push(element);
                if all.len() > MOST {
                    return Err(Error::new(format!("more than the limit of {MOST} numbers are free")));
                }
            }
        }
        if all.is_empty() {
            return Err(Error::new("nothing is free").with_help("name a param with --free".to_owned()));
        }
        Ok(all)
    }

    fn ends(name: &str, written: Option<&str>, variable: &Variable) -> Result<[f64; 2], Error> {
        let [min, max] = [variable.min(), variable.max()];
        let help = format!("write the least and the greatest value, as in {name}=0..5");
        match written.map(range) {
            None if (max - min).is_finite() && min < max => Ok([min, max]),
            None => Err(Error::new(format!("`{name}` needs a range, since it lacks a `min` or a `max`"))
                .with_help(help)),
            Some(None) => Err(Error::new(format!("`{}` is no range", written.unwrap_or(""))).with_help(help)),
            Some(Some([low, high])) if low < min || high > max => Err(Error::new(format!(
                "the range of `{name}` goes past its limits, which are {min} and {max}"
            ))),
            Some(Some(ends)) => Ok(ends),
        }
    }

    /// At a share of the way from the least value to the greatest.
    pub fn at(&self, share: f64) -> f64 {
        (self.low + share * (self.high - self.low)).clamp(self.low, self.high)
    }
}

/// The run that has these values.
pub fn variant(name: String, free: &[Free], values: impl IntoIterator<Item = f64>) -> Variant {
    let mut variant = Variant::new(name);
    for (free, value) in free.iter().zip(values) {
        let value = format!("{value:?}");
        variant =
            if free.is_input { variant.input(&free.name, value) } else { variant.param(&free.name, value) };
    }
    variant
}
