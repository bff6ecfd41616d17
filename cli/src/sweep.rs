//! `reflexa sweep`.

use std::io::IsTerminal;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use reflexa_drafting::picture;
use reflexa_studies::{Outcome, Sweep};

use crate::args::SweepArgs;
use crate::console::{self, Failure};
use crate::outputs::{check_plot, refuse_shared_files};
use crate::progress::Progress;

pub fn sweep(args: &SweepArgs) -> Result<(), Failure> {
    refuse_shared_files(&args.read(), &args.written())?;
    let sweep = Sweep::new(&args.study())?;
    console::show_problems(&sweep.warnings);
    if let Some(path) = &args.extras.plot {
        check_plot(path, sweep.measures().count(), "--measure")?;
    }
    let labels = args.extras.labels(&[&args.output], |labels| sweep.about(labels))?;
    let runs = sweep.runs.end - sweep.runs.start;
    let steps = sweep.model.total_steps();
    let shared = reflexa_studies::Progress::default();
    let rows_fill_the_terminal = args.output == Path::new("-") && std::io::stdout().is_terminal();
    let mut progress = Progress::new(runs.saturating_mul(steps), !rows_fill_the_terminal);
    console::catch_interrupts();
    let Outcome { points, done, non_finite } = std::thread::scope(|scope| {
        let job = scope.spawn(|| sweep.run::<Failure>(&args.output, &labels, args.setup.threads(), &shared));
        while !job.is_finished() {
            std::thread::sleep(Duration::from_millis(20));
            shared.should_stop.store(console::is_interrupted(), Relaxed);
            let done = shared.done.load(Relaxed);
            progress.show(done, || format!("{} of {runs} runs", done / steps));
        }
        job.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })?;
    progress.clear();
    if let Some(non_finite) = non_finite {
        console::warn(&non_finite);
    }
    if let Some(path) = &args.extras.plot {
        picture::sweep::draw(&sweep, &points).save(path)?;
    }
    if done < runs {
        console::note(&format!("stopped after {done} of {runs} runs; their rows are whole"));
        return Err(Failure::Interrupted);
    }
    Ok(())
}
