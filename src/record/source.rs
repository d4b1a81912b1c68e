//! One file as a stream of decoded, numbered lines.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::sync::Arc;

use super::archive::{ArchiveMember, Stream};
use super::encoding;
use super::{FileLine, ReadError};
use crate::text::LineDecoder;

/// The longest line that is read.
pub const MAX_LINE_BYTES: usize = 8 << 20;
/// A line that goes on for this long may never end, so the file is given up.
const MAX_SKIPPED_BYTES: usize = 8 * MAX_LINE_BYTES;
/// How much is read ahead to tell what a file holds.
const HEAD_LINES: usize = 200;

/// A line without its ending, and without NULs and BOMs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceLine {
    /// Its number, from 1.
    pub number: usize,
    /// What it says.
    pub text: String,
}

/// The lines of a file, whether they end in LF, CRLF or CR. One that is too long is a fault, and the next follows it.
/// A file that is damaged ends with a fault.
pub struct Source {
    name: Arc<str>,
    /// None after a failure.
    reader: Option<BufReader<Stream>>,
    decoder: LineDecoder,
    bytes: Vec<u8>,
    count: usize,
    /// Whether a CR has just ended a line, so that an LF ends no other.
    is_after_return: bool,
    head: VecDeque<Result<SourceLine, ReadError>>,
}

impl Source {
    pub(super) fn open(member: ArchiveMember) -> Result<Self, ReadError> {
        let name: Arc<str> = member.name.into();
        let stream = (member.open)().and_then(encoding::narrowed);
        let stream = stream.map_err(|error| FileLine { file: Arc::clone(&name), line: 0 }.fault(error))?;
        let mut source = Self {
            name,
            reader: Some(BufReader::with_capacity(1 << 16, stream)),
            decoder: LineDecoder::default(),
            bytes: Vec::new(),
            count: 0,
            is_after_return: false,
            head: VecDeque::new(),
        };
        let mut size = 0;
        while size < MAX_LINE_BYTES && source.head.len() < HEAD_LINES {
            let Some(line) = source.read() else { break };
            size += line.as_ref().map_or(MAX_LINE_BYTES / 2, |line| line.text.len());
            source.head.push_back(line);
        }
        Ok(source)
    }

    /// A line of this file; 0 is the file as a whole.
    pub fn place(&self, line: usize) -> FileLine {
        FileLine { file: Arc::clone(&self.name), line }
    }

    /// The extension of its name in lower case, looking through `.gz` and `.zst`.
    pub fn extension(&self) -> String {
        extension(&self.name)
    }

    /// The first lines, which are still to be read.
    pub fn head(&self) -> impl Iterator<Item = &str> {
        self.head.iter().flatten().map(|line| line.text.as_str())
    }

    fn read(&mut self) -> Option<Result<SourceLine, ReadError>> {
        self.count += 1;
        let fault = match self.read_bytes() {
            Ok(None) => return None,
            Ok(Some(length)) if length <= MAX_LINE_BYTES => {
                let text = self.decoder.decode(&self.bytes);
                let text = if text.is_ascii() { text.into_owned() } else { text.replace('\u{feff}', "") };
                return Some(Ok(SourceLine { number: self.count, text }));
            }
            Ok(Some(_)) => too_long(),
            Err(error) => {
                self.reader = None;
                format!("the rest of the file cannot be read: {error}")
            }
        };
        Some(Err(self.place(self.count).fault(fault)))
    }

    /// Reads a line into `bytes`, as far as the limit, and returns its whole length.
    fn read_bytes(&mut self) -> io::Result<Option<usize>> {
        const END_OF_DOS_FILE: u8 = 0x1a;
        let Some(reader) = &mut self.reader else { return Ok(None) };
        self.bytes.clear();
        let mut length = 0;
        while length <= MAX_SKIPPED_BYTES {
            let buffer = reader.fill_buf()?;
            if buffer.is_empty() {
                self.reader = None;
                return Ok((length > 0).then_some(length));
            }
            let stop = buffer.iter().position(|&byte| byte < b' ');
            let (run, control) = stop.map_or((buffer, None), |at| (&buffer[..at], Some(buffer[at])));
            let is_after_return = std::mem::replace(&mut self.is_after_return, control == Some(b'\r'));
            let consumed = run.len() + usize::from(control.is_some());
            if length + run.len() <= MAX_LINE_BYTES {
                self.bytes.extend_from_slice(run);
                self.bytes.extend(control.filter(|byte| !matches!(*byte, 0 | b'\n' | b'\r' | END_OF_DOS_FILE)));
            }
            reader.consume(consumed);
            match control {
                Some(b'\n') if is_after_return && consumed == 1 => {}
                Some(b'\n' | b'\r') => return Ok(Some(length + consumed - 1)),
                _ => length += consumed,
            }
        }
        Err(io::Error::other(too_long()))
    }
}

impl Iterator for Source {
    type Item = Result<SourceLine, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.head.pop_front().or_else(|| self.read())
    }
}

fn too_long() -> String {
    format!("the line is longer than {} MiB", MAX_LINE_BYTES >> 20)
}

pub(super) fn extension(name: &str) -> String {
    let name = name.to_lowercase();
    let unpacked = [".gz", ".zst"].into_iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(&name);
    Path::new(unpacked).extension().map(|extension| extension.display().to_string()).unwrap_or_default()
}
