//! Draughts as a [`Game`].

use super::{Bitboard, Draughts, Move, Rules, notation};
use crate::game::{Ending, Game, Key, MoveClass, MoveCode, Notation, Ply, PositionError, Reason, Repetition, Side};

impl Game for Draughts {
    type Move = Move;
    type Rules = Rules;

    const NAME: &'static str = "draughts";
    const REPETITION: Repetition = Repetition { occurrences: 3, perpetual_check_loses: false };

    fn start() -> Self {
        Self::arranged([Bitboard::numbered(31, 50, 1), Bitboard::numbered(1, 20, 1)], Bitboard::EMPTY, Side::First)
    }

    fn read(text: &str, _: &Rules) -> Result<Self, PositionError> {
        notation::read_position(text)
    }

    fn write(&self, notation: Notation) -> String {
        if notation == Notation::Hub { notation::write_letters(self) } else { notation::write_fen(self) }
    }

    fn is_board(word: &str) -> bool {
        notation::is_board(word)
    }

    fn read_move(&self, text: &str) -> Option<Move> {
        self.read_loosely(text).ok()
    }

    fn write_move(&self, mv: Move, _: Notation, _: &Rules) -> String {
        notation::write_move(mv)
    }

    #[inline]
    fn encode(mv: Move) -> MoveCode {
        mv.code()
    }

    #[inline]
    fn decode(&self, code: MoveCode) -> Option<Move> {
        self.move_with_code(code)
    }

    #[inline]
    fn mover(&self) -> Side {
        self.mover
    }

    #[inline]
    fn key(&self) -> Key {
        self.key
    }

    #[inline]
    fn in_check(&self) -> bool {
        false
    }

    #[inline]
    fn reversible_plies(&self) -> Ply {
        self.counts.king_plies.into()
    }

    #[inline]
    fn generate(&self, class: MoveClass, visit: impl FnMut(Move)) {
        self.moves(class, visit);
    }

    #[inline(always)]
    fn play(&self, mv: Move) -> Self {
        self.after_move(mv)
    }

    /// Having no move is told here too, since nothing like a check warns the search of it. It outranks the counts.
    #[inline]
    fn ending(&self, rules: &Rules) -> Option<Ending> {
        if !self.has_move() {
            return Some(self.ending_without_moves());
        }
        let (plies_left, reason) = self.counts.nearest(*rules);
        (plies_left == 0).then_some(Ending::draw(reason))
    }

    fn ending_without_moves(&self) -> Ending {
        Ending::loss(Reason::NoMove)
    }
}
