//! Cutting a stream into lines, for files and protocols alike.

use std::io::{self, BufRead};

const END_OF_DOS_FILE: u8 = 0x1a;

/// Why there is no line.
#[derive(Debug)]
pub enum LineError {
    /// It was over the limit, and has been skipped.
    TooLong,
    /// It goes on so far past the limit that it may never end.
    Endless,
    /// The stream failed.
    Io(io::Error),
}

/// The lines of a stream, whether they end in LF, CRLF or CR, without their endings and NULs.
#[derive(Debug)]
pub struct LineSplitter<R> {
    reader: R,
    /// The longest line that is read, and the longest that is skipped.
    limits: [usize; 2],
    /// Whether a CR has just ended a line, so that an LF ends no other.
    is_after_return: bool,
}

impl<R: BufRead> LineSplitter<R> {
    /// Reads lines of up to `most_read` bytes, and skips those of up to `most_skipped`.
    pub fn new(reader: R, most_read: usize, most_skipped: usize) -> Self {
        Self { reader, limits: [most_read, most_skipped], is_after_return: false }
    }

    /// The stream.
    pub fn reader(&self) -> &R {
        &self.reader
    }

    fn read(&mut self) -> Result<Option<Vec<u8>>, LineError> {
        let ([most_read, most_skipped], mut line, mut length) = (self.limits, Vec::new(), 0_usize);
        while length <= most_skipped {
            let buffer = match self.reader.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                buffer => buffer.map_err(LineError::Io)?,
            };
            let start = usize::from(std::mem::take(&mut self.is_after_return) && buffer.starts_with(b"\n"));
            let end = memchr::memchr2(b'\n', b'\r', &buffer[start..]).map(|end| start + end);
            let (part, size) = (&buffer[start..end.unwrap_or(buffer.len())], buffer.len());
            length = length.saturating_add(part.len());
            line.extend_from_slice(if length <= most_read { part } else { &[] });
            self.is_after_return = end.is_some_and(|end| buffer[end] == b'\r');
            self.reader.consume(end.map_or(size, |end| end + 1));
            if end.is_some() || size == 0 {
                if memchr::memchr2(0, END_OF_DOS_FILE, &line).is_some() {
                    line.retain(|&byte| byte != 0 && byte != END_OF_DOS_FILE);
                }
                let line = Some(line).filter(|_| end.is_some() || length > 0);
                return if length <= most_read { Ok(line) } else { Err(LineError::TooLong) };
            }
        }
        Err(LineError::Endless)
    }
}

impl<R: BufRead> Iterator for LineSplitter<R> {
    type Item = Result<Vec<u8>, LineError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}
