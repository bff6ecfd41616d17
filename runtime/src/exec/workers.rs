//! Threads that each step one section.
//!
//! A section is handed over and back through bounded channels, which allocate nothing;
//! a work-stealing pool allocates now and then.

use std::sync::Arc;

use crossbeam_channel::{Receiver, Sender, bounded};

use super::chunk::{Common, Section, StepRange};

struct Worker {
    jobs: Sender<(Section, Arc<Common>, StepRange)>,
    done: Receiver<Section>,
}

/// They end when this is dropped.
#[derive(Default)]
pub struct Workers(Vec<Worker>);

impl Workers {
    /// Starts workers until there are `count`, or the system allows no more.
    pub fn hire(&mut self, count: usize) {
        while self.0.len() < count {
            let ((jobs, job_queue), (results, done)) =
                (bounded::<(Section, Arc<Common>, StepRange)>(1), bounded(1));
            let work = move || {
                for (mut section, common, range) in job_queue {
                    section.advance(&common, range);
                    // The caller must be the only holder again by the time that it has the section back.
                    drop(common);
                    _ = results.send(section);
                }
            };
            if std::thread::Builder::new().name("reflexa-worker".to_owned()).spawn(work).is_err() {
                return;
            }
            self.0.push(Worker { jobs, done });
        }
    }

    /// The calling thread takes the sections that have no worker.
    pub fn advance(&self, sections: &mut [Section], common: &Arc<Common>, range: StepRange) {
        const LOST: &str = "a block's code panicked on a worker thread";
        let (lent, kept) = sections.split_at_mut(self.0.len().min(sections.len() - 1));
        for (worker, section) in self.0.iter().zip(&mut *lent) {
            worker.jobs.send((std::mem::take(section), common.clone(), range)).expect(LOST);
        }
        kept.iter_mut().for_each(|section| section.advance(common, range));
        for (worker, section) in self.0.iter().zip(lent) {
            *section = worker.done.recv().expect(LOST);
        }
    }
}
