//! Moves as people write them: by their ends, and where those are not enough, by the squares that they land on.

use crate::draughts::notation::read_square;
use crate::draughts::{Bitboard, Direction, Draughts, Move, Role, Square};
use crate::game::Game;
use crate::record::MoveError;

/// No move lands on more squares, or captures more pieces.
const MOST_SQUARES: usize = Square::COUNT;

pub fn is_separator(c: char) -> bool {
    matches!(c, '-' | 'x' | 'X' | ':' | '×' | '–' | '—' | '−')
}

/// The squares of a text that has the shape of a move.
pub fn squares(text: &str) -> Option<Vec<Square>> {
    let text = text.trim().trim_end_matches(['!', '?', '+', '*']);
    let squares = text.split(is_separator).take(MOST_SQUARES + 1).map(read_square).collect::<Option<Vec<_>>>()?;
    (2..=MOST_SQUARES).contains(&squares.len()).then_some(squares)
}

impl Draughts {
    /// Reads `32-28`, `28x19`, PDN's `39x28x17` with squares that it lands on, or Hub's `39x17x22x33` with those that
    /// it captures. The last square tells these two apart. People mix up `-` and `x`, so those count for nothing.
    pub(in crate::draughts) fn read_loosely(&self, text: &str) -> Result<Move, MoveError> {
        let squares = squares(text).ok_or(MoveError::Unreadable)?;
        let [from, ref via @ .., last] = squares[..] else { return Err(MoveError::Unreadable) };
        let fits = |mv: Move| match via {
            [] => mv.to() == last,
            [to, ..] if self.by_side(!self.mover).contains(last) => {
                mv.to() == *to && mv.captured() == squares[2..].iter().copied().collect()
            }
            _ => mv.to() == last && self.route(mv, via).is_some(),
        };
        let mut moves = self.legal_moves();
        moves.retain(|mv| mv.from() == from && fits(*mv));
        MoveError::only(&moves)
    }

    pub(super) fn write_shortly(&self, mv: Move) -> String {
        let ends = |mv: Move| [mv.from(), mv.to()];
        let has_twin = self.legal_moves().iter().any(|&other| other != mv && ends(other) == ends(mv));
        let squares = has_twin.then(|| self.route(mv, &[])).flatten().unwrap_or(ends(mv).to_vec());
        squares.iter().map(Square::to_string).collect::<Vec<_>>().join(if mv.is_capture() { "x" } else { "-" })
    }

    /// The origin and the landing squares of a capture, on a route that has those of `via` in their order.
    fn route(&self, mv: Move, via: &[Square]) -> Option<Vec<Square>> {
        let empty = !self.occupied() | Bitboard::of(mv.from());
        let mut finder = RouteFinder { empty, role: self.role_at(mv.from()), to: mv.to(), route: vec![mv.from()] };
        finder.trace(mv.from(), mv.captured(), via).then_some(finder.route)
    }
}

struct RouteFinder {
    empty: Bitboard,
    role: Role,
    to: Square,
    route: Vec<Square>,
}

impl RouteFinder {
    /// Completes the route, if it can. Nearer landing squares are tried first, as PDN asks.
    fn trace(&mut self, at: Square, to_capture: Bitboard, via: &[Square]) -> bool {
        if to_capture.is_empty() {
            return at == self.to && via.is_empty();
        }
        let (here, range) = (Bitboard::of(at), if self.role == Role::King { self.empty } else { Bitboard::EMPTY });
        for direction in Direction::ALL {
            let victim = (here | here.slide(direction, range)).step(direction, to_capture);
            let mut landing = victim.step(direction, self.empty);
            while let Some(square) = landing.first() {
                self.route.push(square);
                if self.trace(square, to_capture ^ victim, via.strip_prefix(&[square]).unwrap_or(via)) {
                    return true;
                }
                self.route.pop();
                landing = landing.step(direction, range);
            }
        }
        false
    }
}
