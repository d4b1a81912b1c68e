//! The format of the Computer Shogi Association, versions 1 to 3.

mod position;
mod read;
mod write;

pub use write::action;

use super::names::{role_of_code, take, take_square};
use crate::game::Side;
use crate::record::{End, Format, MoveError, Splitter, Writer};
use crate::shogi::{Move, Origin, Role, Shogi};

pub const FORMAT: Format<Shogi> = Format {
    name: "csa",
    extensions: &["csa"],
    recognises: |line| is_version(line) || position::is_part(line),
    splitter: |_| Box::<CsaSplitter>::default(),
    read: read::record,
    writer: Writer { write: write::record, separator: "/\n", has_comments: true, shift_jis_extension: None },
};

const SIGNS: [&str; 2] = ["+", "-"];

/// The ends that name no side, by what follows the `%`.
const ENDS: [(&str, End); 12] = [
    ("TORYO", End::Resignation),
    ("TSUMI", End::Mate),
    ("TIME_UP", End::Timeout),
    ("ILLEGAL_MOVE", End::OwnFoul),
    ("KACHI", End::Declaration),
    ("SENNICHITE", End::Repetition),
    ("JISHOGI", End::Impasse),
    ("MAX_MOVES", End::MoveLimit),
    ("HIKIWAKE", End::Draw),
    ("FUZUMI", End::NoMate),
    ("CHUDAN", End::Interruption),
    ("ERROR", End::Interruption),
];

fn is_version(line: &str) -> bool {
    matches!(line.as_bytes(), [b'V', b'1'..=b'9'] | [b'V', b'1'..=b'9', b'.', b'0'..=b'9'])
}

/// Whether a line is the remark that names the file's encoding.
fn is_encoding(line: &str) -> bool {
    line.starts_with("'CSA encoding=") || line.starts_with("'encoding=")
}

fn take_side(text: &mut &str) -> Option<Side> {
    Side::BOTH.into_iter().find(|&side| take(text, &[SIGNS[side]]))
}

/// Reads `+7776FU`, with or without its sign. It gives none for a text of another shape.
pub(super) fn read_move(position: &Shogi, mut text: &str) -> Option<Result<Move, MoveError>> {
    let side = take_side(&mut text).unwrap_or(position.mover);
    let from = if take(&mut text, &["00"]) { None } else { Some(take_square(&mut text)?) };
    let (to, role) = (take_square(&mut text)?, role_of_code(text)?);
    let mv = match from {
        Some(from) => Some(Move::new(Origin::Board(from), to, position.role_at(from) != Some(role))),
        None => Role::IN_HAND.contains(&role).then(|| Move::new(Origin::Hand(role), to, false)),
    };
    let is_right = |&mv: &Move| side == position.mover && position.is_legal(mv) && position.landed_role(mv) == role;
    Some(mv.filter(is_right).ok_or(MoveError::Illegal))
}

/// A game begins with `/` or, where files were simply joined, with a heading that follows play.
#[derive(Default)]
struct CsaSplitter {
    has_lines: bool,
    has_play: bool,
}

impl Splitter for CsaSplitter {
    fn cut(&mut self, line: &str) -> Option<usize> {
        let line = line.trim();
        let is_heading =
            || is_version(line) || position::is_part(line) || ["N+", "N-"].iter().any(|s| line.starts_with(s));
        if self.has_lines && line == "/" || self.has_play && is_heading() {
            *self = Self::default();
            return Some(0);
        }
        self.has_lines = true;
        self.has_play |= matches!(line.as_bytes(), [b'+' | b'-'] | [b'+' | b'-', b'0'..=b'9' | b',', ..]);
        None
    }
}
