//! What pieces, squares and numbers are called.

use crate::shogi::Role::{
    Bishop, Dragon, Gold, Horse, King, Knight, Lance, Pawn, PromotedKnight, PromotedLance, PromotedSilver, Rook,
    Silver, Tokin,
};
use crate::shogi::{Role, Square};

/// What stands before each side's moves.
pub(super) const MARKS: [char; 2] = ['▲', '△'];
pub(super) const WIDE_DIGITS: [char; 9] = ['１', '２', '３', '４', '５', '６', '７', '８', '９'];
pub(super) const NUMERALS: [char; 9] = ['一', '二', '三', '四', '五', '六', '七', '八', '九'];

/// Each piece in CSA, and in Japanese with the usual name first. They are in the order of [`Role`].
const PIECES: [(Role, &str, &[&str]); Role::COUNT] = [
    (Pawn, "FU", &["歩"]),
    (Lance, "KY", &["香"]),
    (Knight, "KE", &["桂"]),
    (Silver, "GI", &["銀"]),
    (Bishop, "KA", &["角"]),
    (Rook, "HI", &["飛"]),
    (Gold, "KI", &["金"]),
    (King, "OU", &["玉", "王"]),
    (Horse, "UM", &["馬"]),
    (Dragon, "RY", &["龍", "竜"]),
    (Tokin, "TO", &["と", "个"]),
    (PromotedLance, "NY", &["成香", "杏"]),
    (PromotedKnight, "NK", &["成桂", "圭"]),
    (PromotedSilver, "NG", &["成銀", "全"]),
];

pub(super) fn code(role: Role) -> &'static str {
    PIECES[role as usize].1
}

pub(super) fn role_of_code(code: &str) -> Option<Role> {
    PIECES.into_iter().find(|piece| piece.1.eq_ignore_ascii_case(code)).map(|piece| piece.0)
}

/// The names of a piece in Japanese, the usual one first.
pub(super) fn kanji(role: Role) -> &'static [&'static str] {
    PIECES[role as usize].2
}

/// Takes the Japanese name of a piece off the front of `text`.
pub(super) fn take_role(text: &mut &str) -> Option<Role> {
    PIECES.into_iter().find(|(_, _, names)| take(text, names)).map(|piece| piece.0)
}

/// Takes one of `words` off the front of `text`, and tells whether there was one.
pub(super) fn take(text: &mut &str, words: &[&str]) -> bool {
    words.iter().find_map(|word| text.strip_prefix(word)).inspect(|rest| *text = rest).is_some()
}

/// A digit from 1 to 9 in any script, less one.
pub(super) fn digit(c: char) -> Option<i32> {
    let ascii = c.to_digit(10).and_then(|digit| (digit as usize).checked_sub(1));
    let index = ascii.or_else(|| WIDE_DIGITS.iter().chain(&NUMERALS).position(|&own| own == c));
    index.map(|index| index as i32 % 9)
}

/// Takes a file and a rank off the front of `text`.
pub(super) fn take_square(text: &mut &str) -> Option<Square> {
    let mut chars = text.chars();
    let square = Square::at(digit(chars.next()?)?, digit(chars.next()?)?)?;
    *text = chars.as_str();
    Some(square)
}

/// A square as two digits.
pub(super) fn digits(square: Square) -> String {
    format!("{}{}", square.file() + 1, square.rank() + 1)
}
