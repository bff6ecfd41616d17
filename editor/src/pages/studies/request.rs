//! A plan as a job, and as the command that does the same.

use std::path::PathBuf;

use reflexa_studies::fit::{Fit, FitRequest};
use reflexa_studies::sensitivity::Sensitivity;
use reflexa_studies::{Conditions, Progress, Study, levels};

use super::plan::{Kind, Plan, Range};
use super::{Failure, Results, fit, sensitivity, sweep};
use crate::context::{Cx, View};
use crate::job::Job;

type StudyJob = Job<Box<dyn Results>>;

fn job(work: impl FnOnce(&Progress) -> Result<Box<dyn Results>, Failure> + Send + 'static) -> StudyJob {
    Job::start(|progress| work(progress).map_err(|Failure(cause)| cause))
}

fn as_levels(Range { ends: [low, high], count, .. }: &Range) -> String {
    format!("{low}..{high}:{count}")
}

impl Plan {
    /// `None` if it is not known beforehand, or there are more than can be counted.
    pub fn count(&self, view: &View) -> Option<u64> {
        if self.kind != Kind::Sweep || view.design.is_some() {
            return None;
        }
        let factors = self.ranges.iter().map(|range| range.count).chain([self.seeds]);
        factors.map(u64::from).try_fold(self.sets.len().max(1) as u64, u64::checked_mul)
    }

    fn free(&self) -> Vec<String> {
        self.ranges
            .iter()
            .map(|Range { name, ends: [low, high], .. }| format!("{name}={low}..{high}"))
            .collect()
    }

    fn fit_request(&self, data: Option<PathBuf>) -> Result<FitRequest, String> {
        let typed = self.matches.split(',').filter(|pair| data.is_some() && !pair.trim().is_empty());
        let matches = typed.map(|pair| match pair.split_once('=') {
            Some((theirs, ours)) => Ok((theirs.trim().to_owned(), ours.trim().to_owned())),
            None => Err(format!("Write \"{}\" as its name in the data = the model's name.", pair.trim())),
        });
        Ok(FitRequest {
            free: self.free(),
            targets: self.targets.texts(),
            matches: matches.collect::<Result<_, _>>()?,
            is_per_person: self.is_per_person && data.is_some(),
            duration: (self.is_data_timed || data.is_none()).then_some(self.duration),
            repeats: None,
            data,
        })
    }

    pub fn start(&self, cx: &Cx) -> Result<StudyJob, String> {
        // One core is left to the window and its own run.
        let threads =
            std::thread::available_parallelism().map_or(1, |cores| cores.get().saturating_sub(1).max(1));
        let setup = cx.workspace.setup().duration(self.duration);
        let conditions = Conditions { setup, talk: None, is_strict: false, threads };
        let measures = self.measures.texts();
        match self.kind {
            Kind::Sweep => {
                let grid =
                    self.ranges.iter().map(|range| Ok((range.name.clone(), levels(&as_levels(range))?)));
                let study = Study {
                    conditions,
                    casts: Vec::new(),
                    inputs: Vec::new(),
                    table: cx.view.design.clone(),
                    sets: self.sets.clone(),
                    grid: grid.collect::<Result<_, String>>()?,
                    drawn: Vec::new(),
                    draws: 0,
                    seeds: self.seed_levels(cx.view).map_or(Vec::new(), |count| (1..=count.into()).collect()),
                    measures,
                    shard: (1, 1),
                };
                Ok(job(move |progress| sweep::run(&study, progress)))
            }
            Kind::Fit => {
                let request = self.fit_request(cx.view.observations.clone())?;
                Ok(job(|progress| fit::run(&Fit::new(conditions, request)?, progress)))
            }
            Kind::Sensitivity => {
                let (free, draws) = (self.free(), self.draws.into());
                Ok(job(move |progress| {
                    sensitivity::run(&Sensitivity::new(conditions, &free, &measures, draws)?, progress)
                }))
            }
        }
    }

    /// With one seed, a table of settings can have a column of seeds.
    fn seed_levels(&self, view: &View) -> Option<u32> {
        (self.seeds > 1 || view.design.is_none()).then_some(self.seeds)
    }

    pub fn command(&self, cx: &Cx) -> Result<String, String> {
        let workspace = cx.workspace;
        let diagram = workspace.top.to_string();
        let is_bundled = reflexa_runtime::bundled_diagrams().any(|name| name == diagram);
        if workspace.has_unsaved_work()
            || workspace.is_recorded()
            || !(is_bundled || workspace.path().is_some())
        {
            return Err("Save the diagram first, since the command reads its file.".to_owned());
        }
        let mut words = Vec::new();
        let mut add = |flag: &str, values: &[String]| {
            words.extend(values.iter().flat_map(|value| [flag.to_owned(), value.clone()]));
        };
        let named =
            |file: &Option<PathBuf>| Vec::from_iter(file.iter().map(|path| path.display().to_string()));
        let duration = [self.duration.to_string()];
        let (command, output) = match self.kind {
            Kind::Sweep => {
                add(
                    "--vary",
                    &Vec::from_iter(
                        self.ranges.iter().map(|range| format!("{}={}", range.name, as_levels(range))),
                    ),
                );
                add("--sets", (!self.sets.is_empty()).then(|| self.sets.join(",")).as_slice());
                add("--design", &named(&cx.view.design));
                add("--seeds", self.seed_levels(cx.view).map(|count| format!("1..{count}")).as_slice());
                add("--duration", &duration);
                add("--measure", &self.measures.texts());
                ("sweep", "sweep.csv")
            }
            Kind::Fit => {
                let request = self.fit_request(cx.view.observations.clone())?;
                add("--free", &request.free);
                add("--data", &named(&request.data));
                add(
                    "--match",
                    &Vec::from_iter(request.matches.iter().map(|(theirs, ours)| format!("{theirs}={ours}"))),
                );
                add("--target", &request.targets);
                add("--duration", if request.duration.is_some() { &duration } else { &[] });
                words.extend(request.is_per_person.then(|| "--per-person".to_owned()));
                ("fit", "fitted.toml")
            }
            Kind::Sensitivity => {
                add("--free", &self.free());
                add("--draws", &[self.draws.to_string()]);
                add("--duration", &duration);
                add("--measure", &self.measures.texts());
                ("sensitivity", "indices.csv")
            }
        };
        let all = ["reflexa", command, &diagram].into_iter().chain(words.iter().map(String::as_str));
        shlex::try_join(all.chain(["-o", output])).map_err(|cause| cause.to_string())
    }
}
