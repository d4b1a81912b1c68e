//! Positions as PDN's FEN and as Hub's letters, and moves as Hub writes them.

use super::{Bitboard, Draughts, Move, Role, Square};
use crate::game::{PositionError, Side};
use crate::record::quote;

/// Hub's letters, by role and side.
const LETTERS: [[char; 2]; 2] = [['w', 'b'], ['W', 'B']];

/// A position that is being read, and may yet prove impossible.
#[derive(Default)]
struct Diagram {
    /// By role and side.
    pieces: [[Bitboard; 2]; 2],
    king_plies: u16,
    completed_moves: u16,
}

pub(super) fn read_position(text: &str) -> Result<Draughts, PositionError> {
    let text = text.trim().trim_matches('"').trim();
    let (mut diagram, mut letters) = (Diagram::default(), text.chars());
    let mover = letters.next().and_then(|letter| if letter == '?' { Some(Side::First) } else { read_side(letter) });
    let mover = mover.ok_or_else(|| PositionError::Unreadable("it does not begin with W or B".to_owned()))?;
    match letters.as_str().trim_start().strip_prefix(':') {
        Some(fields) => diagram.read_fields(fields),
        None => diagram.read_letters(letters.as_str()),
    }
    .map_err(PositionError::Unreadable)?;
    let mut position = Draughts::new(diagram.pieces[0], diagram.pieces[1], mover)?;
    position.plies = position.plies.saturating_add(diagram.completed_moves.saturating_mul(2));
    position.counts.king_plies = diagram.king_plies;
    Ok(position)
}

pub(super) fn is_board(word: &str) -> bool {
    let rest = word.strip_prefix(|letter| letter == '?' || read_side(letter).is_some()).unwrap_or_default();
    rest.starts_with(':') || (rest.len() == Square::COUNT && rest.chars().all(|c| c == 'e' || read_side(c).is_some()))
}

/// Dutch programs call Black `Z`.
fn read_side(letter: char) -> Option<Side> {
    match letter.to_ascii_uppercase() {
        'W' => Some(Side::First),
        'B' | 'Z' => Some(Side::Second),
        _ => None,
    }
}

impl Diagram {
    fn read_letters(&mut self, letters: &str) -> Result<(), String> {
        if letters.chars().count() != Square::COUNT {
            return Err("it is neither a FEN such as W:W31-50:B1-20, nor W or B and 50 letters".to_owned());
        }
        for (square, letter) in Bitboard::BOARD.into_iter().zip(letters.chars()).filter(|(_, letter)| *letter != 'e') {
            let side = read_side(letter).ok_or_else(|| format!("square {square} is not w, b, W, B or e"))?;
            self.pieces[usize::from(letter.is_ascii_uppercase())][side] |= Bitboard::of(square);
        }
        Ok(())
    }

    /// Reads a list for each side, and the `H` and `F` by which some programs give the counters.
    fn read_fields(&mut self, fields: &str) -> Result<(), String> {
        let mut sides = Vec::new();
        for field in fields.trim_end_matches('.').split(':').map(str::trim).filter(|field| !field.is_empty()) {
            let (head, rest) = field.split_at(field.ceil_char_boundary(1));
            match (head.chars().next().and_then(read_side), head, rest.parse::<u16>()) {
                (Some(side), ..) => self.read_list(side, rest).map(|()| sides.push(side))?,
                (_, "H", Ok(plies)) => self.king_plies = plies,
                (_, "F", Ok(number)) => self.completed_moves = number.saturating_sub(1),
                _ => return Err(format!("{} is not a list of White's or Black's pieces", quote(field))),
            }
        }
        if matches!(sides[..], [one, other] if one != other) {
            Ok(())
        } else {
            Err("it needs one list for White and one for Black".to_owned())
        }
    }

    fn read_list(&mut self, side: Side, list: &str) -> Result<(), String> {
        for item in list.split(',').map(str::trim).filter(|item| !item.is_empty()) {
            let kings = item.strip_prefix(['K', 'k']);
            self.pieces[usize::from(kings.is_some())][side] |= read_range(kings.unwrap_or(item))?;
        }
        Ok(())
    }
}

/// Reads `31` or `31-50`.
pub(super) fn read_range(text: &str) -> Result<Bitboard, String> {
    let (first, last) = text.split_once(['-', '–']).unwrap_or((text, text));
    let ends = read_square(first).zip(read_square(last)).filter(|(first, last)| first <= last);
    let (first, last) = ends.ok_or_else(|| format!("{} is no square or range within 1-50", quote(text)))?;
    Ok(Bitboard::numbered(first.number(), last.number(), 1))
}

pub(super) fn read_square(text: &str) -> Option<Square> {
    let digits = Some(text.trim()).filter(|text| text.bytes().all(|byte| byte.is_ascii_digit()))?;
    Square::numbered(digits.parse().ok()?)
}

pub(super) fn write_fen(position: &Draughts) -> String {
    let list = |side| {
        let piece = |square| format!("{}{square}", if position.kings.contains(square) { "K" } else { "" });
        position.by_side(side).into_iter().map(piece).collect::<Vec<_>>().join(",")
    };
    format!("{}:W{}:B{}", position.mover.pick('W', 'B'), list(Side::First), list(Side::Second))
}

pub(super) fn write_letters(position: &Draughts) -> String {
    let letter = |square| position.piece_at(square).map_or('e', |(side, role)| LETTERS[role as usize][side]);
    std::iter::once(LETTERS[Role::King as usize][position.mover])
        .chain(Bitboard::BOARD.into_iter().map(letter))
        .collect()
}

/// A capture is its origin, its target and each square that it captures.
pub(super) fn write_move(mv: Move) -> String {
    let mut text = format!("{}{}{}", mv.from(), if mv.is_capture() { 'x' } else { '-' }, mv.to());
    text.extend(mv.captured().into_iter().map(|square| format!("x{square}")));
    text
}
