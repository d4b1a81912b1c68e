//! Text from outside: finding its encoding, bounding its lines, and keeping it from breaking ours.

mod encoding;

use std::io::{self, BufRead, Read};

pub use encoding::{LineDecoder, decode, wide_encoding};

/// The longest line that is read from a GUI or another engine: enough for a game of 200,000 plies.
pub const MAX_LINE_BYTES: usize = 1 << 20;

/// `text` with each control character made a space, so that it cannot start a new protocol line.
pub fn single_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// The lines of a text with their numbers, whether they end in LF, CRLF or CR.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().flat_map(|line| line.strip_suffix('\r').unwrap_or(line).split('\r')))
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
#[derive(Debug)]
pub struct LineReader<R> {
    reader: R,
    buffer: Vec<u8>,
}

impl<R: BufRead> LineReader<R> {
    /// Reads from `reader`.
    pub fn new(reader: R) -> Self {
        Self { reader, buffer: Vec::new() }
    }

    fn read(&mut self) -> io::Result<Option<String>> {
        self.buffer.clear();
        let length = self.reader.by_ref().take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut self.buffer)?;
        if length > MAX_LINE_BYTES && !self.buffer.ends_with(b"\n") {
            self.reader.skip_until(b'\n')?;
            return Err(io::Error::new(io::ErrorKind::InvalidData, format!("a line is over {MAX_LINE_BYTES} bytes")));
        }
        let is_padding = |c: char| c.is_whitespace() || c.is_control() || c == '\u{feff}';
        Ok((length > 0).then(|| decode(&self.buffer).trim_matches(is_padding).to_owned()))
    }
}

impl<R: BufRead> Iterator for LineReader<R> {
    type Item = io::Result<String>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}
