//! The flags of `reflexa run`.

use std::path::PathBuf;

use clap::Args;
use reflexa_links::LinkKind;

use super::{ExtraArgs, Filming, LinkArgs, SetupArgs, flagged, not_negative};

#[derive(Args)]
pub struct RunArgs {
    /// A TOML file, or a bundled diagram such as lib:reflexive/audience
    #[arg(required_unless_present = "replay")]
    pub diagram: Option<PathBuf>,
    #[command(flatten)]
    pub setup: SetupArgs,
    /// Run a recording again, in place of a diagram
    #[arg(long, value_name = "FILE", conflicts_with = "record")]
    pub replay: Option<PathBuf>,
    /// Keep pace with the clock, and report overruns. OSC, SmartBody, VMC and a microphone imply it
    #[arg(long)]
    pub realtime: bool,
    /// Stop at the first NaN or infinity, and name the block. It is several times slower
    #[arg(long)]
    pub strict: bool,
    /// Where the trace goes: a .csv or .parquet file, or - for CSV on standard output
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    pub output: Option<PathBuf>,
    /// Where the actions go: a .csv or .parquet file, or else JSON Lines; - for standard output
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub events: Option<PathBuf>,
    /// A signal to trace in place of the outputs, or a pattern such as 'agent/slow/*'; repeatable
    #[arg(long = "trace", value_name = "SIGNAL", help_heading = "Output")]
    pub traces: Vec<String>,
    /// Seconds between the trace's rows; pulses are summed
    #[arg(long, value_name = "S", value_parser = not_negative, help_heading = "Output")]
    pub every: Option<f64>,
    /// A page for the speaker on how the audience took the talk: a .html file
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub report: Option<PathBuf>,
    #[command(flatten)]
    pub extras: ExtraArgs,
    #[command(flatten)]
    pub links: LinkArgs,
    #[arg(skip)]
    pub filming: Option<Filming>,
}

impl RunArgs {
    pub fn is_paced(&self) -> bool {
        self.realtime || self.wanted_links().iter().any(|(kind, target)| kind.needs_real_time(target))
    }

    /// A replay takes no inputs but its recording's.
    pub fn wanted_links(&self) -> Vec<(LinkKind, String)> {
        let mut wanted = self.links.wanted();
        if self.replay.is_some() {
            wanted.retain(|(kind, _)| !matches!(kind, LinkKind::OscIn | LinkKind::Sound | LinkKind::Voice));
        }
        wanted
    }

    /// The files that the run reads, each with its flag.
    pub fn read(&self) -> Vec<(&str, PathBuf)> {
        let own = flagged([
            ("the diagram", self.diagram.clone()),
            ("--cast", self.setup.cast.clone()),
            ("--inputs", self.setup.inputs.clone()),
            ("--replay", self.replay.clone()),
        ]);
        [own, self.links.read()].concat()
    }

    pub fn written(&self) -> Vec<(&str, PathBuf)> {
        let own = flagged([
            ("-o", self.output.clone()),
            ("-o", self.filming.as_ref().map(|filming| filming.path.clone())),
            ("--events", self.events.clone()),
            ("--plot", self.extras.plot.clone()),
            ("--report", self.report.clone()),
        ]);
        [own, self.links.written()].concat()
    }
}
