//! Chess as a [`Game`].

use fearless_simd::{Level, dispatch};
use shakmaty::{Bitboard, Role, Setup};

use super::movegen::MoveCounter;
use super::{Chess, Move, Rules, notation};
use crate::game::{Ending, Game, Key, MoveClass, MoveCode, Notation, Ply, PositionError, Reason, Repetition, Side};

impl Game for Chess {
    type Move = Move;
    type Rules = Rules;

    const NAME: &'static str = "chess";
    const REPETITION: Repetition = Repetition { occurrences: 3, perpetual_check_loses: false };

    fn start() -> Self {
        Self::from_setup(&Setup::initial())
    }

    fn read(text: &str, rules: &Rules) -> Result<Self, PositionError> {
        notation::read_fen(text, *rules)
    }

    fn write(&self, _: Notation) -> String {
        notation::write_fen(self)
    }

    fn read_move(&self, text: &str) -> Option<Move> {
        notation::read_move(self, text)
    }

    fn write_move(&self, mv: Move, notation: Notation, rules: &Rules) -> String {
        notation::write_move(mv, notation, *rules)
    }

    #[inline]
    fn encode(mv: Move) -> MoveCode {
        MoveCode(mv.0)
    }

    #[inline]
    fn decode(&self, code: MoveCode) -> Option<Move> {
        let (wanted, mut legal) = (Move(code.0), false);
        if code != MoveCode::NONE && self.by_side(self.mover).contains(wanted.from()) {
            self.moves(MoveClass::All, wanted.from().into(), wanted.to().into(), &mut |mv| legal |= mv == wanted);
        }
        legal.then_some(wanted)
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
        self.checkers.any()
    }

    #[inline]
    fn reversible_plies(&self) -> Ply {
        self.reversible_plies.into()
    }

    #[inline]
    fn generate(&self, class: MoveClass, mut visit: impl FnMut(Move)) {
        self.moves(class, Bitboard::FULL, Bitboard::FULL, &mut visit);
    }

    fn count_moves(&self) -> usize {
        let mut counter = MoveCounter(0);
        // Counting wants POPCNT, which a portable build may not assume.
        dispatch!(Level::new(), _ => self.moves(MoveClass::All, Bitboard::FULL, Bitboard::FULL, &mut counter));
        counter.0
    }

    #[inline]
    fn play(&self, mv: Move) -> Self {
        let mut next = *self;
        next.make(mv);
        next
    }

    #[inline]
    fn ending(&self, _: &Rules) -> Option<Ending> {
        if self.quiet_plies >= 100 && self.count_moves() > 0 {
            return Some(Ending::draw(Reason::FiftyMoves));
        }
        self.is_dead().then_some(Ending::draw(Reason::InsufficientMaterial))
    }

    fn ending_without_moves(&self) -> Ending {
        if self.in_check() { Ending::loss(Reason::Checkmate) } else { Ending::draw(Reason::Stalemate) }
    }
}

impl Chess {
    /// Whether no series of moves leads to mate: one minor piece at most, or only bishops on one colour.
    #[inline]
    fn is_dead(&self) -> bool {
        let pieces = self.occupied() & !self.all(Role::King);
        let bishops_on = |squares| pieces.is_subset(self.all(Role::Bishop) & squares);
        (self.all(Role::Pawn) | self.straight_sliders()).is_empty()
            && (!pieces.more_than_one() || bishops_on(Bitboard::LIGHT_SQUARES) || bishops_on(Bitboard::DARK_SQUARES))
    }
}
