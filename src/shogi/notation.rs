//! SFEN and USI moves, and XBoard's forms of both.
//!
//! XBoard letters the files from sente's left and numbers the ranks from sente's side, calls sente White, and puts
//! the hands in brackets after the board.

use std::fmt::Write;

use super::{Diagram, Move, Origin, Role, Shogi, Square};
use crate::game::{Notation, PositionError, Side};

pub(super) fn read_position(text: &str) -> Result<Shogi, PositionError> {
    read_diagram(text).map_err(|cause| PositionError::Unreadable(cause.to_owned()))?.validate()
}

fn read_diagram(text: &str) -> Result<Diagram, &'static str> {
    let fields: Vec<&str> = text.split_whitespace().collect();
    let [board, turn, ref rest @ ..] = fields[..] else { return Err("an SFEN needs a board and a side to move") };
    let mut diagram = Diagram::default();
    let (board, hands, turns) = match (board.strip_suffix(']').and_then(|board| board.split_once('[')), rest) {
        (Some((board, hands)), _) => (board, hands, ["w", "b"]),
        (None, []) => (board, "-", ["b", "w"]),
        (None, [hands]) => (board, *hands, ["b", "w"]),
        (None, [hands, number]) => {
            diagram.move_number = number.parse::<u32>().map_err(|_| "the move number is not a number")?.max(1);
            (board, *hands, ["b", "w"])
        }
        _ => return Err("an SFEN has four fields at most"),
    };
    diagram.mover = Side::BOTH.into_iter().find(|&side| turns[side] == turn).ok_or("the side to move is not b or w")?;
    read_board(board, &mut diagram).ok_or("the board is not nine ranks of nine squares with shogi pieces")?;
    read_hands(hands, &mut diagram).ok_or("the pieces in hand are unreadable")?;
    Ok(diagram)
}

fn read_piece(letter: char) -> Option<(Side, Role)> {
    Some((if letter.is_ascii_uppercase() { Side::First } else { Side::Second }, Role::from_letter(letter)?))
}

fn read_board(board: &str, diagram: &mut Diagram) -> Option<()> {
    let rows: [&str; 9] = board.split('/').collect::<Vec<_>>().try_into().ok()?;
    for (rank, row) in (0..).zip(rows) {
        let (mut letters, mut files_left) = (row.chars(), 9_u32);
        while let Some(letter) = letters.next() {
            files_left = files_left.checked_sub(letter.to_digit(10).unwrap_or(1))?;
            let piece = match letter {
                '1'..='9' => continue,
                '+' => read_piece(letters.next()?).and_then(|(side, role)| Some((side, role.promoted()?)))?,
                _ => read_piece(letter)?,
            };
            diagram.squares[Square::at(files_left as i32, rank)?.index()] = Some(piece);
        }
        (files_left == 0).then_some(())?;
    }
    Some(())
}

fn read_hands(hands: &str, diagram: &mut Diagram) -> Option<()> {
    for pile in hands.trim_start_matches('-').split_inclusive(|c: char| !c.is_ascii_digit()) {
        let mut count = pile.chars();
        let (side, role) = read_piece(count.next_back()?)?;
        let held = diagram.hands[side].get_mut(role as usize)?;
        *held = held.checked_add(if count.as_str().is_empty() { 1 } else { count.as_str().parse().ok()? })?;
    }
    Some(())
}

pub(super) fn write_position(position: &Shogi, notation: Notation) -> String {
    let board = (0..9).map(|rank| write_rank(position, rank)).collect::<Vec<_>>().join("/");
    let (hands, number) = (write_hands(position, notation), position.move_number);
    match notation {
        Notation::Native | Notation::Hub => format!("{board} {} {hands} {number}", position.mover.pick('b', 'w')),
        Notation::Xboard => format!("{board}[{hands}] {} 0 {}", position.mover.pick('w', 'b'), number.div_ceil(2)),
    }
}

fn letter(side: Side, role: Role) -> char {
    side.pick(role.letter(), role.letter().to_ascii_lowercase())
}

fn write_rank(position: &Shogi, rank: i32) -> String {
    let cells: Vec<_> = (0..9).rev().map(|file| position.piece_at(Square::at(file, rank)?)).collect();
    let write_run = |run: &[Option<(Side, Role)>]| match run[0] {
        None => run.len().to_string(),
        Some((side, role)) => format!("{}{}", if role == role.unpromoted() { "" } else { "+" }, letter(side, role)),
    };
    cells.chunk_by(|left, right| left.is_none() && right.is_none()).map(write_run).collect()
}

fn write_hands(position: &Shogi, notation: Notation) -> String {
    use Role::{Bishop, Gold, Knight, Lance, Pawn, Rook, Silver};
    let mut text = String::new();
    for side in Side::BOTH {
        for role in [Rook, Bishop, Gold, Silver, Knight, Lance, Pawn] {
            match (position.in_hand(side, role), notation) {
                (count @ 2.., Notation::Native) => drop(write!(text, "{count}{}", letter(side, role))),
                (count, _) => text.extend((0..count).map(|_| letter(side, role))),
            }
        }
    }
    if text.is_empty() { "-".to_owned() } else { text }
}

/// Reads a move without asking whether it is legal.
pub(super) fn read_move(text: &str) -> Option<Move> {
    let (&[a, b, c, d], suffix) = text.as_bytes().split_first_chunk()?;
    let origin = match b {
        b'*' | b'@' => Origin::Hand(Role::from_letter(a.into()).filter(|&role| role != Role::King)?),
        _ => Origin::Board(read_square(a, b)?),
    };
    matches!(suffix, b"" | b"+" | b"=").then_some(Move::new(origin, read_square(c, d)?, suffix == b"+"))
}

fn read_square(file: u8, rank: u8) -> Option<Square> {
    let offset = |from: u8, to: u8| i32::from(to) - i32::from(from);
    if file.is_ascii_digit() {
        Square::at(offset(b'1', file), offset(b'a', rank))
    } else {
        Square::at(offset(file, b'i'), offset(rank, b'9'))
    }
}

pub(super) fn write_move(mv: Move, notation: Notation) -> String {
    let square = |square: Square| {
        let (file, rank) = (square.file() as u8, square.rank() as u8);
        if notation == Notation::Native { [b'1' + file, b'a' + rank] } else { [b'i' - file, b'9' - rank] }
    };
    let origin = match mv.origin() {
        Origin::Board(from) => square(from),
        Origin::Hand(role) => [role.letter() as u8, if notation == Notation::Native { b'*' } else { b'@' }],
    };
    origin.into_iter().chain(square(mv.to())).chain(mv.promotes().then_some(b'+')).map(char::from).collect()
}
