//! Text from outside: finding its encoding, bounding its lines, and keeping it from breaking ours.

mod encoding;
mod lines;

use std::io::{self, BufRead, BufReader};

pub use encoding::{Encoding, LineDecoder, ascii_compatible};
pub use lines::{LineError, LineSplitter};

/// The longest line that is read from a GUI or another engine: enough for a game of 200,000 plies.
pub const MAX_LINE_BYTES: usize = 1 << 20;

/// `text` with each control character made a space, so that it cannot start a new protocol line.
pub fn single_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// `text` with each control character but tabs and line ends made a space, so that it cannot steer a terminal.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', " ")
}

/// A whole text in whichever encoding it has, with an LF after each line.
pub fn decode(bytes: &[u8]) -> String {
    let split = |stream| LineSplitter::new(BufReader::new(stream), usize::MAX, usize::MAX).map_while(Result::ok);
    let (lines, mut decoder) = (|| ascii_compatible(bytes, None).into_iter().flat_map(split), LineDecoder::default());
    lines().for_each(|line| decoder.sample(&line));
    lines().fold(String::with_capacity(bytes.len() + 1), |text, line| text + &decoder.decode(line) + "\n")
}

/// The lines of a decoded text, with their numbers.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines())
}

/// The [`lines`] that say something, trimmed. A `#` starts a comment.
pub fn statements(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let uncommented = lines(text).map(|(number, line)| (number, line.split('#').next().unwrap_or(line).trim()));
    uncommented.filter(|(_, line)| !line.is_empty())
}

/// Splits a command into words at spaces that are not within quotes. Backslashes stay, for Windows paths.
pub fn split_command(command: &str) -> Vec<String> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    for c in command.chars() {
        match (c, quote) {
            ('"' | '\'', None) => quote = Some(c),
            (_, Some(open)) if c == open => quote = None,
            (_, None) if c.is_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(c),
        }
    }
    words.into_iter().chain(word).collect()
}

/// The decoded, trimmed lines of a stream. One over [`MAX_LINE_BYTES`] is skipped with an error of kind `InvalidData`.
pub struct LineReader<R> {
    splitter: LineSplitter<R>,
    decoder: LineDecoder,
}

impl<R: BufRead> LineReader<R> {
    /// Reads from `reader`.
    pub fn new(reader: R) -> Self {
        Self { splitter: LineSplitter::new(reader, MAX_LINE_BYTES, usize::MAX), decoder: LineDecoder::default() }
    }
}

impl<R> std::fmt::Debug for LineReader<R> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("LineReader").finish_non_exhaustive()
    }
}

impl<R: BufRead> Iterator for LineReader<R> {
    type Item = io::Result<String>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(match self.splitter.next()? {
            Ok(line) => {
                self.decoder.sample(&line);
                Ok(self.decoder.decode(line).trim_matches(|c: char| c.is_whitespace() || c.is_control()).to_owned())
            }
            Err(LineError::Io(error)) => Err(error),
            Err(_) => Err(io::Error::new(io::ErrorKind::InvalidData, format!("a line is over {MAX_LINE_BYTES} bytes"))),
        })
    }
}
