//! Turning a stream of UTF-16 into one that can be cut into lines.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::Decoder;

use super::archive::{Stream, peek};
use crate::text::wide_encoding;

/// The stream with UTF-16 turned into UTF-8, so that in any case a line ends with an ASCII byte.
pub(super) fn narrowed(stream: Stream) -> io::Result<Stream> {
    let (head, stream) = peek(stream, 512)?;
    Ok(match wide_encoding(&head) {
        Some(encoding) => Box::new(Narrowed { wide: BufReader::new(stream), decoder: Some(encoding.new_decoder()) }),
        None => stream,
    })
}

struct Narrowed {
    wide: BufReader<Stream>,
    /// None once the stream has ended.
    decoder: Option<Decoder>,
}

impl Read for Narrowed {
    /// The buffer must have room for a character, as that of a `BufReader` has.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(decoder) = &mut self.decoder {
            let wide = self.wide.fill_buf()?;
            let is_last = wide.is_empty();
            let (_, read, written, _) = decoder.decode_to_utf8(wide, buffer, is_last);
            self.wide.consume(read);
            if is_last {
                self.decoder = None;
            }
            if written > 0 || read == 0 {
                return Ok(written);
            }
        }
        Ok(0)
    }
}
