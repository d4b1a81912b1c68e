//! Turning bytes into text. `chardetng` guesses the encoding of what is not UTF-8, unless the user has named it.

use std::io::{self, Cursor, Read};
use std::str::FromStr;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;
use oem_cp::code_table::DECODING_TABLE_CP_MAP;
use oem_cp::code_table_type::TableType;

/// The detector is slow, and has made up its mind after this much.
const MOST_SAMPLE_BYTES: usize = 1 << 18;

/// An encoding that the user names.
#[derive(Clone, Copy, Debug)]
pub enum Encoding {
    /// One of the WHATWG Encoding Standard.
    Standard(&'static encoding_rs::Encoding),
    /// A DOS code page.
    Dos(&'static TableType),
}

impl FromStr for Encoding {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let name = name.to_lowercase().replace("latin-", "latin").replace("cp932", "sjis");
        let page = name.trim_start_matches(char::is_alphabetic).parse().ok();
        let standard = encoding_rs::Encoding::for_label_no_replacement(name.as_bytes()).map(Self::Standard);
        let dos = || DECODING_TABLE_CP_MAP.get(&page?).map(Self::Dos);
        standard.or_else(dos).ok_or("it must be a name such as windows-1251, shift_jis, utf-16le or cp850")
    }
}

/// The stream with UTF-16 turned into UTF-8, so that in any case a line ends with an ASCII byte.
pub fn ascii_compatible<R: Read>(mut stream: R, named: Option<Encoding>) -> io::Result<impl Read + use<R>> {
    let mut head = Vec::new();
    stream.by_ref().take(512).read_to_end(&mut head)?;
    let encoding = match named {
        Some(Encoding::Standard(encoding)) if !encoding.is_ascii_compatible() => Some(encoding),
        _ => unmarked_utf16(&head),
    };
    let mut builder = DecodeReaderBytesBuilder::new();
    Ok(builder.encoding(encoding).utf8_passthru(true).strip_bom(true).build(Cursor::new(head).chain(stream)))
}

/// `chardetng` does not know UTF-16. Without a BOM, it shows in the zeros that ASCII puts at every other byte.
fn unmarked_utf16(head: &[u8]) -> Option<&'static encoding_rs::Encoding> {
    let units = head.as_chunks::<2>().0;
    let ascii = |zero: usize| units.iter().filter(|unit| unit[zero] == 0 && unit[1 - zero] != 0).count();
    let prevails = |zero: usize| ascii(zero) > (units.len() / 10).max(units.len().min(6) / 2).max(2 * ascii(1 - zero));
    [UTF_16BE, UTF_16LE].into_iter().enumerate().find_map(|(zero, encoding)| prevails(zero).then_some(encoding))
}

/// Decodes the lines of one text. Files get joined, so lines of UTF-8 may stand among those of one other encoding.
#[derive(Default)]
pub struct LineDecoder {
    named: Option<Encoding>,
    /// The top-level domain of the country that the text is likely to come from.
    country: Option<&'static [u8]>,
    detector: Option<Box<EncodingDetector>>,
    sampled: usize,
    guess: Option<&'static encoding_rs::Encoding>,
}

impl LineDecoder {
    /// For text in the encoding `named`, or else in the one that it seems to have.
    pub fn new(named: Option<Encoding>, is_likely_japanese: bool) -> Self {
        Self { named, country: is_likely_japanese.then_some(b"jp"), ..Self::default() }
    }

    /// Shows the detector a line. The more it has seen before any is decoded, the better.
    pub fn sample(&mut self, line: &[u8]) {
        if self.named.is_none() && self.sampled < MOST_SAMPLE_BYTES && str::from_utf8(line).is_err() {
            let detector = self.detector.get_or_insert_with(|| EncodingDetector::new(Iso2022JpDetection::Deny).into());
            detector.feed(line, false);
            detector.feed(b"\n", false);
            self.sampled += line.len();
            self.guess = Some(detector.guess(self.country, Utf8Detection::Deny));
        }
    }

    /// The encoding that has been guessed, if there was need.
    pub fn guess(&self) -> Option<&'static encoding_rs::Encoding> {
        self.guess
    }

    /// A line's text, without the BOMs that joined files leave in it.
    pub fn decode(&self, line: Vec<u8>) -> String {
        let encoding = self.named.unwrap_or(Encoding::Standard(self.guess.unwrap_or(WINDOWS_1252)));
        let text = String::from_utf8(line).unwrap_or_else(|other| match encoding {
            Encoding::Standard(encoding) => encoding.decode_without_bom_handling(other.as_bytes()).0.into_owned(),
            Encoding::Dos(page) => page.decode_string_lossy(other.as_bytes()),
        });
        if text.is_ascii() { text } else { text.replace('\u{feff}', "") }
    }
}
