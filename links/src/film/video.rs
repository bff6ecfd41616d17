//! Makes an MP4 file through ffmpeg: first the pictures, and then the sound, once its length is known.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use reflexa_source::atomic_file::{Destination, cannot_write};
use reflexa_source::text::describe;
use reflexa_stage::Image;
use tempfile::TempDir;

use super::Take;

const PICTURES: &str = "pictures.mp4";
const WITH_SOUND: &str = "with_sound.mp4";
const COMPLAINTS: &str = "complaints.txt";

/// A file of sound, and the seconds of the run in which it plays.
#[derive(Clone)]
pub struct Track {
    pub path: PathBuf,
    pub start: f64,
    pub end: f64,
}

impl Track {
    /// Those that cues play. A recording has their levels, but not the files.
    pub fn of_cues(model: &reflexa_runtime::Model) -> Vec<Self> {
        let files = model.sounds().iter().filter(|(path, _)| path.is_file());
        files.map(|(path, times)| Self { path: path.clone(), start: times.start, end: times.end }).collect()
    }
}

/// One run of ffmpeg. Dropping it calls that off.
struct Ffmpeg {
    process: Child,
    complaints: PathBuf,
}

impl Ffmpeg {
    /// It works in `folder`, where it writes `output`.
    fn start(folder: &Path, arguments: Vec<OsString>, output: &str) -> Result<Self, String> {
        let complaints = folder.join(COMPLAINTS);
        let mut command = Command::new("ffmpeg");
        command.current_dir(folder).args(["-loglevel", "error", "-nostdin"]).args(arguments);
        command.args(["-movflags", "+faststart", output]).stdin(Stdio::piped()).stdout(Stdio::null());
        // Ctrl-C must not reach it, so that a film that is cut short can still be finished.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        match File::create(&complaints).and_then(|file| command.stderr(file).spawn()) {
            Ok(process) => Ok(Self { process, complaints }),
            Err(cause) if cause.kind() == ErrorKind::NotFound => {
                Err("an MP4 file needs the program ffmpeg, which was not found; install it, \
                 or end the name in .png for numbered pictures"
                    .to_owned())
            }
            Err(cause) => Err(format!("cannot start ffmpeg: {}", describe(&cause))),
        }
    }

    fn wait(&mut self) -> Result<(), String> {
        let status = self.process.wait().map_err(|cause| format!("ffmpeg failed: {}", describe(&cause)))?;
        if status.success() {
            return Ok(());
        }
        let said = std::fs::read(&self.complaints).unwrap_or_default();
        Err(format!("ffmpeg failed ({status}): {}", String::from_utf8_lossy(&said).trim()))
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

fn words(text: &str) -> Vec<OsString> {
    text.split_whitespace().map(OsString::from).collect()
}

pub struct Video {
    encoder: Ffmpeg,
    folder: TempDir,
    destination: Destination,
}

impl Video {
    pub fn start(take: &Take) -> Result<Self, String> {
        let [width, height] = take.size;
        if width % 2 + height % 2 > 0 {
            return Err(format!("an MP4 file needs an even width and height, and not {width}x{height}"));
        }
        let unwritable = |cause| cannot_write(&take.path)(cause).to_string();
        let destination = Destination::create(&take.path).map_err(unwritable)?;
        let folder = tempfile::tempdir().map_err(unwritable)?;
        let arguments = format!(
            "-f rawvideo -pixel_format rgba -video_size {width}x{height} -framerate {} -i pipe:0 \
             -vf scale=out_color_matrix=bt709 -pix_fmt yuv420p -colorspace bt709 -color_primaries bt709 \
             -color_trc iec61966-2-1 -crf 18",
            take.rate
        );
        Ok(Self { encoder: Ffmpeg::start(folder.path(), words(&arguments), PICTURES)?, folder, destination })
    }

    pub fn add(&mut self, image: &Image) -> Result<(), String> {
        match self.encoder.process.stdin.as_mut().map(|pipe| pipe.write_all(&image.pixels)) {
            Some(Ok(())) => Ok(()),
            _ => self.encoder.wait().and(Err("ffmpeg ended before the film did".to_owned())),
        }
    }

    /// The film lasts so many seconds.
    pub fn finish(mut self, take: &Take, seconds: f64) -> Result<(), String> {
        self.encoder.wait()?;
        let folder = self.folder.path();
        let mixed = (!take.soundtrack.is_empty())
            .then(|| Ffmpeg::start(folder, mixing(take, seconds), WITH_SOUND)?.wait());
        // The pictures took long to draw, and are worth having even if the sound fails.
        let made = folder.join(if let Some(Ok(())) = mixed { WITH_SOUND } else { PICTURES });
        File::open(made)
            .and_then(|mut made| io::copy(&mut made, &mut self.destination))
            .and_then(|_| self.destination.commit())
            .map_err(|cause| cannot_write(&take.path)(cause).to_string())?;
        mixed
            .unwrap_or(Ok(()))
            .map_err(|cause| format!("{} has no sound, since {cause}", take.path.display()))
    }
}

fn mixing(take: &Take, seconds: f64) -> Vec<OsString> {
    let mut arguments = words(&format!("-i {PICTURES}"));
    let mut filters = String::new();
    let mut outputs = String::new();
    for (input, Track { path, start, end }) in (1..).zip(&take.soundtrack) {
        // With its protocol named, no file's name can pass for an address or an option.
        let mut file = OsString::from("file:");
        file.push(std::path::absolute(path).unwrap_or_else(|_| path.clone()));
        arguments.extend(["-i".into(), file]);
        let length = (end.min(take.from + seconds) - start).max(0.001);
        filters +=
            &format!("[{input}:a]atrim=end={length},adelay={}:all=1[t{input}];", (1e3 * start).round());
        outputs += &format!("[t{input}]");
    }
    filters += &format!(
        "{outputs}amix=inputs={}:normalize=0,apad,\
         atrim=start={}:duration={seconds},asetpts=PTS-STARTPTS[all]",
        take.soundtrack.len(),
        take.from
    );
    arguments.extend(words(&format!("-filter_complex {filters} -map 0:v -map [all] -c:v copy -ar 48000")));
    arguments
}
