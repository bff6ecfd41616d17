//! `reflexa sensitivity`.

use reflexa_drafting::picture;
use reflexa_runtime::Simulation;
use reflexa_source::atomic_file::refuse_shared_files;
use reflexa_studies::sensitivity::{Indices, Sensitivity};

use crate::args::SensitivityArgs;
use crate::console::{self, Failure};
use crate::outputs::check_plot;

pub fn sensitivity(args: &SensitivityArgs) -> Result<(), Failure> {
    refuse_shared_files(&args.study.read(), &args.written())?;
    let study = Sensitivity::new(args.study.conditions()?, &args.free, &args.measures, args.draws)?;
    console::show_problems(study.model.warnings());
    let extras = &args.study.extras;
    if let Some(path) = &extras.plot {
        check_plot(path, study.measure_count(), "--measure")?;
    }
    let labels =
        extras.labels(&[&args.output], |labels| Ok(labels.about(&Simulation::new(&study.model)?)))?;
    let table = Indices::table(&args.output, &labels)?;
    let found =
        super::watch(Some(study.runs()), study.model.total_steps(), true, |progress| study.run(progress))?;
    let Some(indices) = found else {
        console::note("stopped; nothing was written, since the indices need every run");
        return Err(Failure::Interrupted);
    };
    indices.write(table)?;
    if let Some(path) = &extras.plot {
        picture::sensitivity::draw(study.model.title(), &indices, picture::USUAL_WIDTH).save(path)?;
    }
    for warning in &indices.warnings {
        console::warn(warning);
    }
    Ok(())
}
