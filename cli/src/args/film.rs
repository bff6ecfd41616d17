//! The flags of `reflexa film`.

use std::path::PathBuf;

use clap::Args;
use reflexa_stage::{Camera, Vec2};

use super::{RunArgs, not_negative};

#[derive(Args)]
#[command(mut_arg("output", |output| output.required(true).help(OUTPUT)))]
pub struct FilmArgs {
    #[command(flatten)]
    flags: FilmFlags,
    #[command(flatten)]
    run: RunArgs,
}

const OUTPUT: &str = "Where the film goes: a .mp4 file, or a .png file for a still or for numbered pictures";

#[derive(Args)]
pub struct FilmFlags {
    /// speaker, orbit, or follow:MEMBER [default: speaker in a hall, and else orbit]
    #[arg(long, value_name = "NAME", value_parser = camera, help_heading = "Film")]
    pub camera: Option<String>,
    /// Degrees by which the camera is turned to the right and up
    #[arg(long, value_name = "RIGHT,UP", value_parser = turn, default_value = "0,0", help_heading = "Film")]
    #[arg(allow_hyphen_values = true)]
    pub turn: Vec2,
    /// How many times closer it looks
    #[arg(long, value_name = "N", value_parser = zoom, default_value = "1", help_heading = "Film")]
    pub zoom: f32,
    /// In pixels
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = size, default_value = "1280x720")]
    #[arg(help_heading = "Film")]
    pub size: [u32; 2],
    /// Frames a second
    #[arg(long, value_name = "N", value_parser = not_negative, default_value = "25", help_heading = "Film")]
    pub fps: f64,
    /// Write one still, of this moment
    #[arg(long, value_name = "S", value_parser = not_negative, conflicts_with = "from")]
    #[arg(help_heading = "Film")]
    pub at: Option<f64>,
    /// Start the film at this moment of the run
    #[arg(long, value_name = "S", value_parser = not_negative, default_value = "0", help_heading = "Film")]
    pub from: f64,
    /// Leave out the names of members and props, and the fields of view
    #[arg(long, help_heading = "Film")]
    pub no_labels: bool,
}

/// What a run has more when it is filmed.
pub struct Filming {
    pub path: PathBuf,
    pub flags: FilmFlags,
}

impl FilmArgs {
    /// The film takes the place of the trace.
    pub fn into_run(self) -> RunArgs {
        let Self { flags, mut run } = self;
        run.filming = run.output.take().map(|path| Filming { path, flags });
        run
    }
}

fn camera(text: &str) -> Result<String, &'static str> {
    let is_known = ["speaker", "orbit"].contains(&text) || text.starts_with("follow:");
    is_known.then(|| text.to_owned()).ok_or("expected speaker, orbit, or follow:MEMBER such as follow:ada")
}

fn turn(text: &str) -> Result<Vec2, &'static str> {
    let degrees = |text: &str| text.trim().parse().ok().filter(|degrees: &f32| degrees.abs() <= 360.0);
    let both = text.split_once(',').and_then(|(right, up)| Some(Vec2::new(degrees(right)?, degrees(up)?)));
    both.ok_or("expected two angles from -360 to 360, such as 30,-10")
}

fn zoom(text: &str) -> Result<f32, String> {
    let (least, most) = Camera::ZOOMS.into_inner();
    let zoom = text.parse().ok().filter(|zoom| Camera::ZOOMS.contains(zoom));
    zoom.ok_or_else(|| format!("expected a number from {least} to {most}"))
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let sides = text.split_once(['x', 'X', '×']);
    let both =
        sides.and_then(|(width, height)| Some([width.trim().parse().ok()?, height.trim().parse().ok()?]));
    both.ok_or("expected a width and a height, such as 1920x1080")
}
