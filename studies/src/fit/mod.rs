//! Fits a model's params to what people did.

mod comparison;
mod descent;
mod evidence;
mod intervals;
mod judgement;
mod outcome;
mod recorder;
mod scale;
mod search;
mod slopes;
mod summary;
mod trials;

use std::path::PathBuf;

use indexmap::IndexSet;
use reflexa_runtime::{Error, Model, Table};
use reflexa_source::suggest::listed;

use self::comparison::Comparison;
use self::descent::{Descent, Findings};
use self::evidence::{Record, Target};
pub use self::judgement::{Curve, CurvePoint, Errors, Reached};
pub use self::outcome::{Estimate, FITTED, Fitted, Group, SPREAD};
use self::search::Point;
use self::trials::{Halt, Trials};
use crate::free::Free;
use crate::runner::{Conditions, Progress, check_model};

/// What a user asks for.
#[derive(Clone, Default)]
pub struct FitRequest {
    /// Such as `tau=0.1..5`.
    pub free: Vec<String>,
    pub data: Option<PathBuf>,
    /// Such as `rate:blink=0.3`.
    pub targets: Vec<String>,
    /// Names in the data, each with the model's name for it.
    pub matches: Vec<(String, String)>,
    /// How long people were observed, if the user says.
    pub duration: Option<f64>,
    /// The seeds for each candidate of a random model, if the user says. At least 2.
    pub repeats: Option<u64>,
    pub is_per_person: bool,
}

pub struct Fit {
    conditions: Conditions,
    /// With a member for each person, if it had no cast of its own.
    pub model: Model,
    pub is_cast_from_data: bool,
    free: Vec<Free>,
    records: Vec<Record>,
    targets: Vec<Target>,
    request: FitRequest,
    pub warnings: Vec<String>,
}

fn people(records: &[Record]) -> IndexSet<&str> {
    records.iter().map(|record| record.person.as_str()).collect()
}

fn with_people(conditions: &Conditions, people: &[&str]) -> Result<Model, Error> {
    conditions.setup.clone().cast_table(Table::new().texts("name", people)).load()
}

impl Fit {
    pub fn new(mut conditions: Conditions, request: FitRequest) -> Result<Self, Error> {
        if request.data.is_none() && request.targets.is_empty() {
            return Err(
                Error::new("there is nothing to fit to").with_help("give --data or --target".to_owned())
            );
        }
        // A table of inputs may name the people, who are no members yet.
        let bare = conditions.setup.clone().input_table(Table::new().numbers("time", [])).load()?;
        let mut warnings = Vec::new();
        let mut records = Vec::new();
        if let Some(path) = &request.data {
            records = evidence::read(path, &bare, &request.matches, request.duration, &mut warnings)?;
            let end = records.iter().map(|record| record.end).fold(0.0, f64::max);
            conditions.setup = conditions.setup.duration(request.duration.unwrap_or(end));
        }
        let people = Vec::from_iter(people(&records));
        let is_cast_from_data = bare.members().eq(["solo"])
            && people.iter().all(|person| !["", "solo"].contains(person))
            && !people.is_empty();
        let model =
            if is_cast_from_data { with_people(&conditions, &people)? } else { conditions.setup.load()? };
        check_model(&conditions, &model)?;
        if request.is_per_person && (people.is_empty() || people.contains(&"")) {
            return Err(Error::new(
                "the data does not name each person, so they cannot be fitted one by one",
            ));
        }
        let free = Free::all(&request.free, &model)?;
        if let Some(input) = free.iter().find(|free| free.is_input) {
            return Err(Error::new(format!("`{}` is an input, and only params can be fitted", input.name)));
        }
        let targets: Vec<Target> =
            request.targets.iter().map(|text| Target::parse(text)).collect::<Result<_, _>>()?;
        if Comparison::new(records.clone(), &targets, &model)?.has_strangers() {
            let strangers =
                listed(people.iter().copied().filter(|person| model.member_index(person).is_none()));
            warnings.push(format!(
                "the cast has no {strangers}, so its members stand in for the data's people in turn"
            ));
        }
        warnings.extend(model.warnings().iter().map(|warning| warning.message().to_owned()));
        Ok(Self { conditions, model, is_cast_from_data, free, records, targets, request, warnings })
    }

    /// If it is stopped, it gives what it has by then. `None` if that is nothing.
    pub fn run(&self, progress: &Progress) -> Result<Option<Fitted>, Error> {
        let (everyone, mut is_whole) =
            self.find(&self.model, self.records.clone(), &self.targets, &[], progress)?;
        let Some(guess) = everyone.best.clone() else { return Ok(None) };
        let mut groups = vec![Group::new("", &self.free, everyone)];
        for person in people(&self.records).into_iter().filter(|_| self.request.is_per_person) {
            if !is_whole {
                break;
            }
            // The others need not run, unless a table of inputs names them.
            let alone =
                self.is_cast_from_data.then(|| with_people(&self.conditions, &[person]).ok()).flatten();
            let records = self.records.iter().filter(|record| record.person == person).cloned().collect();
            let own;
            (own, is_whole) = self.find(
                alone.as_ref().unwrap_or(&self.model),
                records,
                &[],
                std::slice::from_ref(&guess),
                progress,
            )?;
            groups.extend(own.best.is_some().then(|| Group::new(person, &self.free, own)));
        }
        Ok(Some(Fitted::new(&self.free, groups, is_whole)))
    }

    /// Also says whether it got to its end.
    fn find(
        &self,
        model: &Model,
        records: Vec<Record>,
        targets: &[Target],
        guesses: &[Point],
        progress: &Progress,
    ) -> Result<(Findings, bool), Error> {
        let comparison = Comparison::new(records, targets, model)?;
        let mut trials = Trials::new(&self.conditions, model, progress, &self.free, comparison);
        let mut findings = Findings::default();
        match Descent::new(&mut trials, &mut findings, self.request.repeats).run(guesses) {
            Ok(()) => Ok((findings, true)),
            Err(Halt::Stopped) => Ok((findings, false)),
            Err(Halt::Failed(error)) => Err(error),
        }
    }
}
