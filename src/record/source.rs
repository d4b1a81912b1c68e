//! One file as a stream of decoded, numbered lines.

use std::collections::VecDeque;
use std::io::BufReader;
use std::path::Path;
use std::sync::Arc;

use encoding_rs::{SHIFT_JIS, WINDOWS_1252};

use super::archive::{ArchiveMember, Stream};
use super::{FileLine, ReadError};
use crate::text::{self, Encoding, LineDecoder, LineError, LineSplitter};

/// The longest line that is read.
pub const MAX_LINE_BYTES: usize = 8 << 20;
/// A line that goes on for this long may never end, so the file is given up.
const MAX_SKIPPED_BYTES: usize = 8 * MAX_LINE_BYTES;
/// How many lines tell what a file holds.
const HEAD_LINES: usize = 200;
/// How many more are read ahead, if they are at hand, to tell its encoding.
const MOST_LINES_AHEAD: usize = 20_000;
/// Files with these extensions are usually Japanese, and in Shift_JIS.
const JAPANESE_EXTENSIONS: [&str; 3] = ["csa", "kif", "ki2"];

/// How files are read.
#[derive(Clone, Copy, Debug)]
pub struct ReadOptions {
    /// The encoding of text that is not UTF-8, if the user has named it.
    pub encoding: Option<Encoding>,
    /// Hears of what is doubtful, or is left out of a record that is read all the same.
    pub warn: fn(&ReadError),
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self { encoding: None, warn: |_| {} }
    }
}

/// A line without its ending, and without NULs and BOMs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceLine {
    /// Its number, from 1.
    pub number: usize,
    /// What it says.
    pub text: String,
}

/// The lines of a file. One that is too long is an error, and the next follows it. A damaged file ends with an error.
pub struct Source {
    name: Arc<str>,
    pub(super) options: ReadOptions,
    /// None at the end, and after a failure.
    splitter: Option<LineSplitter<BufReader<Stream>>>,
    decoder: LineDecoder,
    /// The encoding that is guessed without a warning: the format's usual one, or the last that was warned of.
    expected_guess: &'static encoding_rs::Encoding,
    count: usize,
    ahead: VecDeque<Result<SourceLine, ReadError>>,
}

impl Source {
    pub(super) fn open(member: ArchiveMember, options: ReadOptions) -> Result<Self, ReadError> {
        let name: Arc<str> = member.name.into();
        let stream = (member.open)().and_then(|stream| text::ascii_compatible(stream, options.encoding));
        let stream = stream.map_err(|error| FileLine { file: Arc::clone(&name), line: 0 }.fault(error))?;
        let reader = BufReader::with_capacity(1 << 18, Box::new(stream) as Stream);
        let mut source = Self {
            options,
            splitter: Some(LineSplitter::new(reader, MAX_LINE_BYTES, MAX_SKIPPED_BYTES)),
            decoder: LineDecoder::new(options.encoding, JAPANESE_EXTENSIONS.contains(&extension(&name).as_str())),
            expected_guess: WINDOWS_1252,
            name,
            count: 0,
            ahead: VecDeque::new(),
        };
        source.read_ahead(HEAD_LINES);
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
        self.ahead.iter().take(HEAD_LINES).flatten().map(|line| line.text.as_str())
    }

    /// Notes that Shift_JIS is usual for what the file holds.
    pub(super) fn expect_shift_jis(&mut self) {
        self.expected_guess = SHIFT_JIS;
    }

    /// Reads so many lines, and then those that need no waiting for a pipe.
    fn read_ahead(&mut self, least: usize) {
        let (mut lines, mut size) = (Vec::new(), 0);
        while let Some(splitter) = &mut self.splitter
            && size < MAX_LINE_BYTES
            && (lines.len() < least || lines.len() < MOST_LINES_AHEAD && splitter.reader().buffer().len() > 1)
        {
            let line = splitter.next();
            self.splitter.take_if(|_| !matches!(line, Some(Ok(_) | Err(LineError::TooLong))));
            size += line.as_ref().map_or(0, |line| line.as_ref().map_or(MAX_LINE_BYTES / 2, Vec::len));
            lines.extend(line);
        }
        lines.iter().flatten().for_each(|line| self.decoder.sample(line));
        for line in lines {
            self.count += 1;
            let line = line.map(|line| SourceLine { number: self.count, text: self.decoder.decode(line) });
            self.ahead.push_back(line.map_err(|error| fault(&self.place(self.count), &error)));
        }
    }
}

impl Iterator for Source {
    type Item = Result<SourceLine, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ahead.is_empty() {
            self.read_ahead(1);
        }
        if let Some(guess) = self.decoder.guess().filter(|&guess| guess != self.expected_guess) {
            let doubt = format!("its text is taken to be {}; if that is wrong, give --encoding", guess.name());
            (self.options.warn)(&self.place(0).fault(doubt));
            self.expected_guess = guess;
        }
        self.ahead.pop_front()
    }
}

fn fault(place: &FileLine, error: &LineError) -> ReadError {
    let too_long = format!("the line is longer than {} MiB", MAX_LINE_BYTES >> 20);
    let cause = match error {
        LineError::TooLong => return place.fault(too_long),
        LineError::Endless => too_long,
        LineError::Io(error) => error.to_string(),
    };
    ReadError { ends_file: true, ..place.fault(format!("the rest of the file cannot be read: {cause}")) }
}

pub(super) fn extension(name: &str) -> String {
    let name = name.to_lowercase();
    let unpacked = [".gz", ".zst"].into_iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(&name);
    Path::new(unpacked).extension().map(|extension| extension.display().to_string()).unwrap_or_default()
}
