//! A position, and playing a move in it.

use super::draw_counters::DrawCounters;
use super::{Bitboard, Direction, Move, Rules, Square};
use crate::game::{Key, Ply, PositionError, Side};

/// A kind of piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It moves one step forward.
    Man,
    /// It moves any distance, either way.
    King,
}

impl Role {
    /// Both.
    pub const BOTH: [Self; 2] = [Self::Man, Self::King];
}

/// A position of international draughts. White is [`Side::First`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Draughts {
    by_side: [Bitboard; 2],
    pub(super) kings: Bitboard,
    pub(super) key: Key,
    pub(super) counts: DrawCounters,
    /// Twice the moves that White has completed, and one more if Black is to move.
    pub(super) plies: u16,
    pub(super) mover: Side,
    must_capture: bool,
}

impl Draughts {
    /// The position with these men and kings, each by [`Side`], in which no count toward a draw has begun.
    pub fn new(men: [Bitboard; 2], kings: [Bitboard; 2], mover: Side) -> Result<Self, PositionError> {
        let mut free = Bitboard::BOARD;
        for pieces in men.into_iter().chain(kings) {
            if let Some(square) = Bitboard(pieces.0 & !free.0).first() {
                return Err(PositionError::Impossible(format!("two pieces stand on {square}")));
            }
            free ^= pieces;
        }
        let crowned = Side::BOTH.into_iter().find_map(|side| (men[side] & Bitboard::promotion_row(side)).first());
        match crowned {
            Some(square) => Err(PositionError::Impossible(format!("the man on {square} would be a king"))),
            None => Ok(Self::arranged([men[0] | kings[0], men[1] | kings[1]], kings[0] | kings[1], mover)),
        }
    }

    /// Each side's pieces, and which of them all are kings. The caller sees to it that they make a position.
    #[inline]
    pub(super) fn arranged(by_side: [Bitboard; 2], kings: Bitboard, mover: Side) -> Self {
        let (key, counts) = (Key::default(), DrawCounters::default());
        Self { by_side, kings, key, counts, plies: mover as u16, mover, must_capture: false }.settled(false)
    }

    /// Works out what follows from the pieces and the mover.
    #[inline(always)]
    fn settled(mut self, was_reversible: bool) -> Self {
        self.key = self.hash();
        self.must_capture = self.can_capture(self.mover);
        self.counts = self.counts.next(self.by_side, self.kings, was_reversible);
        self
    }

    /// Three sets of squares are as quick to hash afresh as a Zobrist key is to update.
    #[inline(always)]
    fn hash(&self) -> Key {
        let [Bitboard(white), Bitboard(black)] = self.by_side;
        Key::nth(white | (self.mover as u64) << 61) ^ Key::nth(black | 1 << 62) ^ Key::nth(!self.kings.0)
    }

    /// The position after a legal move.
    #[inline(always)]
    pub(super) fn after_move(&self, mv: Move) -> Self {
        debug_assert!(self.by_side(self.mover).contains(mv.from()));
        debug_assert!((mv.captured() & !self.by_side(!self.mover)).is_empty());
        debug_assert_eq!(mv.is_capture(), self.must_capture, "capturing is compulsory");
        let next = self.moved(mv).settled(self.kings.contains(mv.from()) && !mv.is_capture());
        next.assert_valid();
        next
    }

    /// What holds after any move.
    #[inline]
    fn assert_valid(&self) {
        let is_promoted = |side| (self.pieces(side, Role::Man) & Bitboard::promotion_row(side)).is_empty();
        debug_assert!((self.by_side[0] & self.by_side[1]).is_empty());
        debug_assert!((self.kings & !self.occupied()).is_empty());
        debug_assert_eq!(self.occupied().0 & !Bitboard::BOARD.0, 0, "a piece is off the board");
        debug_assert!(Side::BOTH.into_iter().all(is_promoted));
    }

    #[inline(always)]
    pub(super) fn key_after_move(&self, mv: Move) -> Key {
        self.moved(mv).hash()
    }

    /// Only the pieces and the turn are brought up to date.
    #[inline(always)]
    fn moved(&self, mv: Move) -> Self {
        let (to, is_king) = (Bitboard::of(mv.to()), self.kings.contains(mv.from()));
        let (path, mut next) = (Bitboard::of(mv.from()) ^ to, self.turned());
        let [ours, theirs] = [self.by_side(self.mover) ^ path, self.by_side(!self.mover) ^ mv.captured()];
        next.by_side = self.mover.pick([ours, theirs], [theirs, ours]);
        next.kings = self.kings & !mv.captured();
        next.kings ^= if is_king { path } else { to & Bitboard::promotion_row(self.mover) };
        next
    }

    /// The position with the other side to move.
    pub(super) fn after_null_move(&self) -> Self {
        self.turned().settled(false)
    }

    #[inline(always)]
    fn turned(&self) -> Self {
        Self { mover: !self.mover, plies: self.plies.saturating_add(1), ..*self }
    }

    /// All of a side's pieces.
    #[inline]
    pub fn by_side(&self, side: Side) -> Bitboard {
        self.by_side[side]
    }

    /// A side's men, or its kings.
    #[inline]
    pub fn pieces(&self, side: Side, role: Role) -> Bitboard {
        self.by_side[side] & if role == Role::King { self.kings } else { !self.kings }
    }

    /// The squares that have a piece.
    #[inline]
    pub fn occupied(&self) -> Bitboard {
        self.by_side[0] | self.by_side[1]
    }

    /// The piece on a square.
    #[inline]
    pub fn piece_at(&self, square: Square) -> Option<(Side, Role)> {
        let side = Side::BOTH.into_iter().find(|&side| self.by_side[side].contains(square))?;
        Some((side, self.role_at(square)))
    }

    /// The kind of the piece that stands on a square.
    #[inline]
    pub(super) fn role_at(&self, square: Square) -> Role {
        if self.kings.contains(square) { Role::King } else { Role::Man }
    }

    /// Whether the mover's moves are captures.
    #[inline]
    pub fn must_capture(&self) -> bool {
        self.must_capture
    }

    /// Whether a legal move makes a king.
    #[inline]
    pub fn promotes(&self, mv: Move) -> bool {
        Bitboard::promotion_row(self.mover).contains(mv.to()) && !self.kings.contains(mv.from())
    }

    /// The plies that may still be played before one of the counting rules draws the game.
    #[inline]
    pub fn plies_to_draw(&self, rules: Rules) -> Ply {
        self.counts.nearest(rules).0
    }

    /// Whether a side could capture, were it to move.
    #[inline(always)]
    pub(super) fn can_capture(&self, side: Side) -> bool {
        let (kings, empty) = (self.pieces(side, Role::King), !self.occupied());
        let landings = |takers: Bitboard, way| takers.step(way, self.by_side[!side]).step(way, empty);
        Direction::gather(|way| landings(self.by_side[side], way)).any()
            || (kings.any() && Direction::gather(|way| landings(kings.slide(way, empty), way)).any())
    }
}
