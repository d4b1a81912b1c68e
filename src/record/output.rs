//! Writing records one after another.

use std::io::{self, Write};

use encoding_rs::SHIFT_JIS;

use super::Writer;
use crate::game::Game;

/// A stream that takes the texts of records.
pub struct Output<'a> {
    stream: &'a mut dyn Write,
    extension: String,
    /// How many records have been written.
    pub count: usize,
    /// How many of them had characters that Shift_JIS lacks, which were written as `&#233;`.
    pub unencodable: usize,
}

impl<'a> Output<'a> {
    /// Writes UTF-8, unless files with this extension are expected in Shift_JIS.
    pub fn new(stream: &'a mut dyn Write, extension: &str) -> Self {
        Self { stream, extension: extension.to_lowercase(), count: 0, unencodable: 0 }
    }

    /// Adds the text that `writer` gave for a record.
    pub fn push<G: Game>(&mut self, writer: &Writer<G>, text: &str) -> io::Result<()> {
        if self.count > 0 {
            self.stream.write_all(writer.separator.as_bytes())?;
        }
        self.count += 1;
        if writer.shift_jis_extension != Some(&self.extension) {
            return self.stream.write_all(text.as_bytes());
        }
        let (bytes, _, has_unencodable) = SHIFT_JIS.encode(text);
        self.unencodable += usize::from(has_unencodable);
        self.stream.write_all(&bytes)
    }

    /// Passes on what has been written so far.
    pub fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}
