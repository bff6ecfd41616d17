//! From a file or a stream of any format to samples.

use std::fs::File;
use std::io::{self, Cursor, ErrorKind, Read, Seek};
use std::path::Path;

use reflexa_source::text::describe;
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::errors::Error as Unreadable;
use symphonia::core::formats::probe::{Probe, ProbeOptions};
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream, ReadOnlySource};

use super::samples::{Raw, Samples};
use super::wav;

pub const FORMATS: &str = "WAV, FLAC, MP3, Ogg Vorbis, M4A or AIFF";

/// Enough for every signature.
const START_BYTES: u64 = 36;
/// Enough for the first two frames of an MP3.
const FRAMES_BYTES: u64 = 8192;

/// Where a format has its signature, the signature, and the name that users know it by.
type Signature = (usize, &'static [u8], &'static str);

const DECODED: [Signature; 8] = [
    (0, b"RIFF", "WAV"),
    (0, b"RF64", "WAV"),
    (0, b"BW64", "WAV"),
    (0, b"fLaC", "FLAC"),
    (0, b"ID3", "MP3"),
    (0, b"OggS", "Ogg"),
    (4, b"ftyp", "M4A"),
    (0, b"FORM", "AIFF"),
];

/// On standard input, these would pass for samples with no header.
const REFUSED: [Signature; 9] = [
    (28, b"OpusHead", "Opus"),
    (0, b"\x1a\x45\xdf\xa3", "WebM or Matroska"),
    (0, b"\x30\x26\xb2\x75", "WMA"),
    (0, b"caff", "CAF"),
    (0, b".snd", "Sun AU"),
    (0, b"#!AMR", "AMR"),
    (0, b"wvpk", "WavPack"),
    (0, b"riff", "Wave64"),
    (0, b"RIFX", "big-endian WAV"),
];

/// The format's name, if it has a signature. An error for one that there is no decoder for.
fn format_of(start: &[u8]) -> Result<Option<&'static str>, String> {
    let is_there = |(at, mark, _): &Signature| start.get(*at..).is_some_and(|rest| rest.starts_with(mark));
    match REFUSED.into_iter().find(is_there) {
        Some((.., name)) => Err(format!("it is {name} sound, which Reflexa does not read")),
        None => Ok(DECODED.into_iter().find(is_there).map(|(.., name)| name)),
    }
}

/// Gives `take` the sound of a file, until that returns false. An error is the cause, in plain words.
pub fn read_file(path: &Path, take: impl FnMut(Samples) -> bool) -> Result<(), String> {
    let plainly = |cause: io::Error| describe(&cause);
    let mut file = File::open(path).map_err(plainly)?;
    let mut start = Vec::new();
    (&mut file).take(START_BYTES).read_to_end(&mut start).map_err(plainly)?;
    let format = format_of(&start)?;
    if format != Some("WAV") && file.rewind().is_ok() {
        return decode(Box::new(file), take).map_err(|cause| explain(format, cause));
    }
    decode_stream(format, Cursor::new(start).chain(file), take)
}

/// As [`read_file`]. What has no header is taken as `raw` says.
pub fn read_standard_input(raw: &Raw, take: impl FnMut(Samples) -> bool) -> Result<(), String> {
    let plainly = |cause: io::Error| describe(&cause);
    let mut start = Vec::new();
    io::stdin().take(START_BYTES).read_to_end(&mut start).map_err(plainly)?;
    let mut format = format_of(&start)?;
    // An MP3 may start with no more than a frame's sync bits, as a quiet sample may too.
    if format.is_none() && matches!(start[..], [0xff, 0xe0..=0xfe, ..]) {
        io::stdin().take(FRAMES_BYTES).read_to_end(&mut start).map_err(plainly)?;
        format = starts_with_frames(&start).then_some("MP3");
    }
    let source = Cursor::new(start).chain(io::stdin());
    if format.is_some() {
        decode_stream(format, source, take)
    } else {
        raw.read(source, take).map_err(plainly)
    }
}

fn starts_with_frames(start: &[u8]) -> bool {
    let mut probe = Probe::new_with_options(&ProbeOptions { max_probe_depth: 4, ..ProbeOptions::default() });
    symphonia::default::register_enabled_formats(&mut probe);
    open(&probe, Box::new(ReadOnlySource::new(Cursor::new(start.to_vec())))).is_ok()
}

fn decode_stream(
    format: Option<&str>,
    mut stream: impl Read + Send + Sync + 'static,
    take: impl FnMut(Samples) -> bool,
) -> Result<(), String> {
    let plainly = |cause: io::Error| describe(&cause);
    let source: Box<dyn MediaSource> = match format {
        Some("WAV") => Box::new(ReadOnlySource::new(wav::with_true_length(stream).map_err(plainly)?)),
        // Its index is often at its end.
        Some("M4A") => {
            let mut whole = Vec::new();
            stream.read_to_end(&mut whole).map_err(plainly)?;
            Box::new(Cursor::new(whole))
        }
        _ => Box::new(ReadOnlySource::new(stream)),
    };
    decode(source, take).map_err(|cause| explain(format, cause))
}

fn explain(format: Option<&str>, cause: Unreadable) -> String {
    match (format, cause) {
        (_, Unreadable::IoError(cause)) if cause.kind() != ErrorKind::UnexpectedEof => describe(&cause),
        (None, _) => "it is no sound file that Reflexa knows".to_owned(),
        (Some(format), Unreadable::IoError(_)) => format!("it is {format}, but breaks off before its sound"),
        (Some(format), Unreadable::Unsupported(detail)) => {
            format!("it is {format} of a kind that Reflexa does not read ({detail})")
        }
        (Some(format), cause) => format!("it is {format}, but is damaged ({cause})"),
    }
}

fn open(probe: &Probe, source: Box<dyn MediaSource>) -> Result<Box<dyn FormatReader>, Unreadable> {
    let stream = MediaSourceStream::new(source, Default::default());
    probe.probe(&Default::default(), stream, Default::default(), Default::default())
}

/// The number of the track of sound, and its decoder.
fn decoder_for(reader: &dyn FormatReader) -> Result<(u32, Box<dyn AudioDecoder>), Unreadable> {
    let no_sound = || Unreadable::Unsupported("it has no track of sound");
    let track = reader.default_track(TrackType::Audio).ok_or_else(no_sound)?;
    let parameters = track.codec_params.as_ref().and_then(|codec| codec.audio()).ok_or_else(no_sound)?;
    Ok((track.id, symphonia::default::get_codecs().make_audio_decoder(parameters, &Default::default())?))
}

/// A file that is cut short counts as far as it goes.
fn decode(source: Box<dyn MediaSource>, mut take: impl FnMut(Samples) -> bool) -> Result<(), Unreadable> {
    let mut reader = open(symphonia::default::get_probe(), source)?;
    let (mut track, mut decoder) = decoder_for(&*reader)?;
    let mut interleaved = Vec::new();
    let mut first_layout = None;
    loop {
        let packet = match reader.next_packet() {
            Ok(Some(packet)) if packet.track_id == track => packet,
            Ok(Some(_)) => continue,
            Ok(None) => return Ok(()),
            Err(Unreadable::IoError(cause)) if cause.kind() == ErrorKind::UnexpectedEof => return Ok(()),
            // Ogg files can be joined end to end.
            Err(Unreadable::ResetRequired) => {
                (track, decoder) = decoder_for(&*reader)?;
                continue;
            }
            Err(cause) => return Err(cause),
        };
        let sound = decoder.decode(&packet)?;
        let rate = sound.spec().rate();
        let channels = sound.spec().channels().count().max(1);
        if rate < 1000 {
            return Err(Unreadable::Unsupported("it has under 1,000 samples a second"));
        }
        if *first_layout.get_or_insert((rate, channels)) != (rate, channels) {
            return Err(Unreadable::Unsupported("its rate or its channels change part way"));
        }
        sound.copy_to_vec_interleaved(&mut interleaved);
        if !take(Samples { interleaved: &interleaved, channels, rate }) {
            return Ok(());
        }
    }
}
