//! Where a film's frames go: one PNG, numbered ones, or a video.

use std::path::{Path, PathBuf};

use reflexa_source::atomic_file::{check_folder, write_file};
use reflexa_source::text::has_ending;
use reflexa_stage::Image;

use super::Take;
use super::video::Video;

pub enum Reel {
    Still(PathBuf),
    /// With how many have been written.
    Numbered(PathBuf, u64),
    Video(Video),
}

/// What to tell the user.
pub struct Written {
    pub names: String,
    pub warning: Option<String>,
}

/// `talk_00012.png` for `talk.png`.
fn numbered(path: &Path, frame: u64) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("_{frame:05}.png"));
    path.with_file_name(name)
}

pub fn write_png(path: &Path, [width, height]: [u32; 2], rgba: &[u8]) -> Result<(), String> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    let encoded = encoder.write_header().and_then(|mut writer| writer.write_image_data(rgba));
    encoded.map_err(|cause| format!("cannot write {}: {cause}", path.display()))?;
    write_file(path, &bytes).map_err(|error| error.to_string())
}

impl Reel {
    pub fn open(take: &Take) -> Result<Self, String> {
        let path = &take.path;
        let refusal = |cause: &str| Err(format!("cannot write {}: {cause}", path.display()));
        check_folder(path)?;
        match (take.until, has_ending(path, "png")) {
            (None, true) => Ok(Self::Still(path.clone())),
            (None, false) => refusal("a still's name must end in .png"),
            (Some(_), true) => Ok(Self::Numbered(path.clone(), 0)),
            (Some(_), false) if has_ending(path, "mp4") => Ok(Self::Video(Video::start(take)?)),
            (Some(_), false) => refusal("a film's name must end in .mp4, or in .png for numbered pictures"),
        }
    }

    pub fn add(&mut self, image: &Image) -> Result<(), String> {
        match self {
            Self::Still(path) => write_png(path, image.size, &image.pixels),
            Self::Numbered(path, count) => {
                *count += 1;
                write_png(&numbered(path, *count - 1), image.size, &image.pixels)
            }
            Self::Video(video) => video.add(image),
        }
    }

    pub fn close(self, take: &Take, frames: u64) -> Result<Written, String> {
        let mut written = Written { names: take.path.display().to_string(), warning: None };
        match self {
            Self::Still(_) => {}
            Self::Numbered(path, _) => {
                let [first, last, next] = [0, frames - 1, frames].map(|frame| numbered(&path, frame));
                written.names = format!("{} to {}", first.display(), last.display());
                let warning =
                    || format!("{} and those after it are left from an earlier film", next.display());
                written.warning = next.exists().then(warning);
            }
            Self::Video(video) => video.finish(take, frames as f64 / take.rate)?,
        }
        Ok(written)
    }
}
