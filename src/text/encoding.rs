//! Decoding text whose encoding nobody stated, and which may change where files were joined.

use std::borrow::Cow;

use encoding_rs::{Encoding, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Decodes a whole text: as UTF-16, or else each line as UTF-8, Shift_JIS or Latin-1.
pub fn decode(bytes: &[u8]) -> String {
    if let Some(encoding) = wide_encoding(bytes) {
        return encoding.decode_with_bom_removal(bytes).0.into_owned();
    }
    let (narrow, mut decoder) = (bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes), LineDecoder::default());
    narrow.split_inclusive(|&byte| byte == b'\n').map(|line| decoder.decode(line)).collect()
}

/// Which UTF-16 a text is in, if any. Without a BOM, it shows in the zeros that ASCII letters put at every other byte.
pub fn wide_encoding(head: &[u8]) -> Option<&'static Encoding> {
    if let Some((encoding, _)) = Encoding::for_bom(head) {
        return Some(encoding).filter(|&encoding| encoding != UTF_8);
    }
    let units = head.as_chunks::<2>().0;
    let ascii = |zero: usize| units.iter().filter(|unit| unit[zero] == 0 && unit[1 - zero] != 0).count();
    let prevails = |zero: usize| ascii(zero) > (units.len() / 10).max(units.len().min(6) / 2).max(2 * ascii(1 - zero));
    [UTF_16BE, UTF_16LE].into_iter().enumerate().find_map(|(zero, encoding)| prevails(zero).then_some(encoding))
}

/// Decodes each line as UTF-8, Shift_JIS or Latin-1.
#[derive(Debug, Default)]
pub struct LineDecoder {
    /// Whether an earlier line was Shift_JIS beyond doubt, which settles the doubtful ones.
    is_japanese: bool,
}

impl LineDecoder {
    /// Decodes the next line.
    pub fn decode<'a>(&mut self, bytes: &'a [u8]) -> Cow<'a, str> {
        if let Ok(text) = str::from_utf8(bytes) {
            return Cow::Borrowed(text);
        }
        if let Some(text) = SHIFT_JIS.decode_without_bom_handling_and_without_replacement(bytes) {
            let signs = signs_of_japanese(bytes);
            self.is_japanese |= signs >= 3;
            if self.is_japanese || signs > 0 {
                return text;
            }
        }
        WINDOWS_1252.decode_without_bom_handling(bytes).0
    }
}

/// Counts the kana and common kanji of valid Shift_JIS, but not those that are also a curly quote, a dash or a letter
/// with a caron before an ASCII letter.
fn signs_of_japanese(mut bytes: &[u8]) -> usize {
    let mut signs = 0;
    while let [lead, trail, ..] = *bytes {
        let is_western = matches!(lead, 0x84 | 0x85 | 0x8a | 0x8e | 0x91..=0x97 | 0x9a | 0x9c | 0x9e) && trail < 0x80;
        signs += usize::from((0x81..0x99).contains(&lead) && !is_western);
        bytes = &bytes[if matches!(lead, 0x81..0xa0 | 0xe0..) { 2 } else { 1 }..];
    }
    signs
}
