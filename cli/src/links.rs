//! Opens a run's links, and tells the user how they are doing.

use std::sync::Arc;
use std::time::Duration;

use reflexa_runtime::Model;
use reflexa_runtime::authoring::Log;
use reflexa_runtime::links::{Link, LinkKind, Links, Monitor, Settings};

use crate::console::{self, Failure};

/// How long a paced run's links get to send what is left.
const PATIENCE: Duration = Duration::from_secs(3);

struct Reported {
    kind: LinkKind,
    monitor: Arc<Monitor>,
    warnings: usize,
    was_well: bool,
}

pub struct Reporter {
    links: Vec<Reported>,
    is_paced: bool,
}

pub fn open(
    wanted: &[(LinkKind, String)],
    settings: &Settings,
    model: &Model,
    log: &mut Log,
) -> Result<(Links, Reporter), Failure> {
    let (mut links, mut reporter) =
        (Links::default(), Reporter { links: Vec::new(), is_paced: settings.is_paced });
    for (kind, target) in wanted {
        let monitor = Link::monitor(*kind, target);
        let link = Link::open(*kind, target, settings, model, &monitor)?;
        if let Some(length) =
            link.length().filter(|length| *length > model.total_steps() as f64 * model.step_size())
        {
            console::warn(&format!(
                "{target} lasts {length} s, which is longer than the run; --duration makes that longer"
            ));
        }
        links.add(link, log, 0);
        reporter.links.push(Reported { kind: *kind, monitor, warnings: 0, was_well: false });
    }
    reporter.report(|| {});
    Ok((links, reporter))
}

impl Reporter {
    /// Says what is new. `make_room` is called before each line.
    pub fn report(&mut self, mut make_room: impl FnMut()) {
        for link in &mut self.links {
            let status = link.monitor.status();
            for warning in &status.warnings[std::mem::replace(&mut link.warnings, status.warnings.len())..] {
                make_room();
                console::warn(&format!("{}: {warning}", link.monitor.name));
            }
            if !std::mem::replace(&mut link.was_well, status.is_well)
                && status.is_well
                && link.kind.needs_real_time()
            {
                make_room();
                console::note(&format!("{}: {}", link.monitor.name, status.state));
            }
        }
    }

    /// Waits for the links, and gives their counts.
    pub fn finish(mut self) -> Result<(), Failure> {
        self.links.iter().for_each(|link| link.monitor.close());
        for Reported { kind, monitor, .. } in &self.links {
            if !monitor.finish(if self.is_paced && *kind != LinkKind::Record {
                PATIENCE
            } else {
                Duration::MAX
            }) {
                console::warn(&format!(
                    "{}: the other end is not reading, so what was still waiting is dropped",
                    monitor.name
                ));
            }
        }
        self.report(|| {});
        for link in self.links.iter().filter(|link| !matches!(link.kind, LinkKind::Sound | LinkKind::Record))
        {
            console::note(&format!("{}: {}", link.monitor.name, link.monitor.status()));
        }
        let failed = self.links.iter().find(|link| link.monitor.has_failed());
        failed.map_or(Ok(()), |link| {
            Err(Failure::Message(format!("{}: {}", link.monitor.name, link.monitor.status().state)))
        })
    }
}
