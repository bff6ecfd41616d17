//! Threads that each step one section.
//!
//! A section is handed over and back through bounded channels, which allocate only for a thread's first wait.
//! A work-stealing pool allocates now and then.

use std::sync::Arc;

use crossbeam_channel::{Receiver, Sender, bounded};

use super::StepRange;
use super::chunk::{Common, Section};

struct Job {
    section: Section,
    common: Arc<Common>,
    range: StepRange,
}

struct Worker {
    jobs: Sender<Job>,
    done: Receiver<Section>,
}

impl Worker {
    fn start() -> std::io::Result<Self> {
        let (jobs, job_queue) = bounded(1);
        let (results, done) = bounded(1);
        let work = move || {
            for Job { mut section, common, range } in job_queue {
                section.advance(&common, range);
                // The caller must be the only holder again by the time that it has the section back.
                drop(common);
                _ = results.send(section);
            }
        };
        std::thread::Builder::new().name("reflexa-worker".to_owned()).spawn(work)?;
        Ok(Self { jobs, done })
    }
}

/// They end when this is dropped.
#[derive(Default)]
pub struct Workers(Vec<Worker>);

impl Workers {
    /// Starts workers until there are `count`, or the system allows no more.
    pub fn hire(&mut self, count: usize) {
        while self.0.len() < count {
            let Ok(worker) = Worker::start() else { return };
            self.0.push(worker);
        }
    }

    /// The calling thread takes the sections that have no worker.
    pub fn advance(&self, sections: &mut [Section], common: &Arc<Common>, range: StepRange) {
        const LOST: &str = "a block's code panicked on a worker thread";
        let (lent, kept) = sections.split_at_mut(self.0.len().min(sections.len() - 1));
        for (worker, section) in self.0.iter().zip(&mut *lent) {
            let job = Job { section: std::mem::take(section), common: common.clone(), range };
            worker.jobs.send(job).expect(LOST);
        }
        for section in kept {
            section.advance(common, range);
        }
        for (worker, section) in self.0.iter().zip(lent) {
            *section = worker.done.recv().expect(LOST);
        }
    }
}
