//! The results of a sweep's finished runs, kept beside its output until it is whole.
//!
//! The first line tells which study it is of. Each further line is a run: every member's measures, as the
//! bits of a number in hexadecimal, or `-` for none, and then a semicolon.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Lines, Write};
use std::path::{Path, PathBuf};

use reflexa_runtime::Error;
use reflexa_source::atomic_file::cannot_write;
use reflexa_source::text::describe;

/// Of one run, by member and then measure.
pub type Results = Vec<Option<f64>>;

pub struct Journal {
    path: PathBuf,
    heading: String,
    /// While runs are being taken from it.
    unread: Option<Lines<BufReader<File>>>,
    /// The bytes of the lines that were taken. A kill may have left half a line after them.
    taken: u64,
    /// It is opened for the first new run, so that an older journal lasts until then.
    file: Option<File>,
}

fn parse(line: &str) -> Option<Results> {
    let result = |word: &str| match word {
        "-" => Some(None),
        bits => Some(Some(f64::from_bits(u64::from_str_radix(bits, 16).ok()?))),
    };
    line.strip_suffix(';')?.split_whitespace().map(result).collect()
}

impl Journal {
    pub fn path_for(output: &Path) -> PathBuf {
        output.with_added_extension("resume")
    }

    pub fn new(output: &Path, fingerprint: u64) -> Self {
        let heading = format!("Reflexa sweep {fingerprint:016x}");
        Self { path: Self::path_for(output), heading, unread: None, taken: 0, file: None }
    }

    /// Has [`take`](Self::take) give the runs that are there, if any.
    pub fn resume(&mut self) -> Result<(), Error> {
        let name = self.path.display();
        let mut lines = match File::open(&self.path) {
            Ok(file) => BufReader::new(file).lines(),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(()),
            Err(cause) => return Err(Error::new(format!("cannot read {name}: {}", describe(&cause)))),
        };
        let Some(heading) = lines.next() else { return Ok(()) };
        if heading.ok().as_ref() != Some(&self.heading) {
            let help = "the diagram, its tables, the flags and the version of Reflexa must be as they were; \
                        without --resume, the sweep starts anew";
            return Err(Error::new(format!("{name} is of another study")).with_help(help.to_owned()));
        }
        self.taken = self.heading.len() as u64 + 1;
        self.unread = Some(lines);
        Ok(())
    }

    /// The next run that was finished before, which has so many results.
    pub fn take(&mut self, count: usize) -> Option<Results> {
        let mut lines = self.unread.take()?;
        let line = lines.next()?.ok()?;
        let results = parse(&line).filter(|results| results.len() == count)?;
        self.taken += line.len() as u64 + 1;
        self.unread = Some(lines);
        Some(results)
    }

    pub fn add(&mut self, runs: &[Results]) -> Result<(), Error> {
        self.append(runs).map_err(|cause| cannot_write(&self.path)(cause).into())
    }

    fn append(&mut self, runs: &[Results]) -> io::Result<()> {
        let mut text = Vec::new();
        let file = match &mut self.file {
            Some(file) => file,
            None => {
                let file = File::options().create(true).append(true).open(&self.path)?;
                // Without the last line's end, which a kill may have cut off.
                file.set_len(self.taken.saturating_sub(1))?;
                writeln!(text, "{}", if self.taken == 0 { &self.heading } else { "" })?;
                self.file.insert(file)
            }
        };
        for results in runs {
            for result in results {
                match result {
                    Some(number) => write!(text, "{:x} ", number.to_bits())?,
                    None => write!(text, "- ")?,
                }
            }
            writeln!(text, ";")?;
        }
        file.write_all(&text)
    }

    pub fn remove(self) {
        let Self { path, file, unread, .. } = self;
        drop((file, unread));
        // One that stays behind does no harm.
        _ = fs::remove_file(path);
    }
}
