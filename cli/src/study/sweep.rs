//! `reflexa sweep`.

use std::io::IsTerminal;

use reflexa_drafting::picture;
use reflexa_source::atomic_file::{is_standard_output, is_stream, refuse_shared_files};
use reflexa_studies::{Outcome, Output, Sweep};

use crate::args::SweepArgs;
use crate::console::{self, Failure};
use crate::outputs::check_plot;

pub fn sweep(args: &SweepArgs) -> Result<(), Failure> {
    refuse_shared_files(&args.read(), &args.written())?;
    let sweep = Sweep::new(&args.study()?)?;
    console::show_problems(&sweep.warnings);
    if let Some(path) = &args.study.extras.plot {
        check_plot(path, sweep.measures().count(), "--measure")?;
    }
    let labels = args.study.extras.labels(&[&args.output], |labels| sweep.about(labels))?;
    let output = Output {
        path: &args.output,
        labels,
        resumes: args.resume,
        is_plotted: args.study.extras.plot.is_some(),
    };
    if let Some(journal) = output.journal()
        && !args.resume
    {
        let name = journal.display();
        console::warn(&format!(
            "{name} has an unfinished sweep, which this one replaces; --resume goes on with it"
        ));
    }
    let runs = sweep.runs.end - sweep.runs.start;
    let rows_fill_the_terminal = is_standard_output(&args.output) && std::io::stdout().is_terminal();
    let Outcome { points, done, resumed, is_written, non_finite } =
        super::watch(Some(runs), sweep.model.total_steps(), !rows_fill_the_terminal, |progress| {
            sweep.run::<Failure>(&output, progress)
        })?;
    if let Some(non_finite) = non_finite {
        console::warn(&non_finite);
    }
    if args.resume {
        console::note(&format!("{resumed} of {runs} runs were finished before"));
    }
    if let Some(path) = &args.study.extras.plot {
        if done == runs || (is_written && !path.exists()) {
            picture::sweep::draw(&sweep, &points, picture::USUAL_WIDTH).save(path)?;
        } else {
            console::warn(&format!("{} was not written", path.display()));
        }
    }
    if done == runs {
        return Ok(());
    }
    let rows = if is_written || is_stream(&args.output) {
        "their rows are whole".to_owned()
    } else {
        format!("{} was not written", args.output.display())
    };
    let advice = if done > 0 && !is_stream(&args.output) { "; --resume goes on from there" } else { "" };
    console::note(&format!("stopped after {done} of {runs} runs; {rows}{advice}"));
    Err(Failure::Interrupted)
}
