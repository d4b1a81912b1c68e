//! Shogi as a [`Game`].

use super::{Declaration, Diagram, ENTERING_KING_RULE, Move, Shogi, notation};
use crate::endgame::Tabled;
use crate::game::{Ending, Game, Key, MoveClass, MoveCode, Notation, Ply, PositionError, Reason, Repetition, Side};
use crate::options::{FromOptions, Options, Setting, Spec};

/// The move limit.
pub const MAX_MOVES_TO_DRAW: Setting<i32> =
    Setting::number("MaxMovesToDraw", 0, [0, 100_000], "The game is drawn after this many plies; 0 is no limit.");

/// What differs between games of shogi.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rules {
    /// When an entered king wins.
    pub declaration: Declaration,
    /// The number of the last ply that may be played.
    pub move_limit: Option<u32>,
}

impl FromOptions for Rules {
    const OPTIONS: &'static [Spec] = &[ENTERING_KING_RULE.spec, MAX_MOVES_TO_DRAW.spec];

    fn from_options(options: &Options) -> Self {
        let move_limit = Some(options.get(&MAX_MOVES_TO_DRAW) as u32).filter(|&limit| limit > 0);
        Self { declaration: options.get(&ENTERING_KING_RULE), move_limit }
    }
}

/// Captured pieces come back, so shogi has no endgame tables.
impl Tabled for Shogi {}

impl Game for Shogi {
    type Move = Move;
    type Rules = Rules;

    const NAME: &'static str = "shogi";
    const REPETITION: Repetition = Repetition { occurrences: 4, perpetual_check_loses: true };

    fn start() -> Self {
        Self::from_diagram(&Diagram::initial())
    }

    fn read(text: &str, _: &Rules) -> Result<Self, PositionError> {
        notation::read_position(text)
    }

    fn write(&self, notation: Notation) -> String {
        notation::write_position(self, notation)
    }

    fn read_move(&self, text: &str) -> Option<Move> {
        notation::read_move(text).filter(|&mv| self.is_legal(mv))
    }

    fn write_move(&self, mv: Move, notation: Notation, _: &Rules) -> String {
        notation::write_move(mv, notation)
    }

    #[inline]
    fn encode(mv: Move) -> MoveCode {
        MoveCode(mv.0)
    }

    #[inline]
    fn decode(&self, code: MoveCode) -> Option<Move> {
        Move::from_bits(code.0).filter(|&mv| code != MoveCode::NONE && self.is_legal(mv))
    }

    #[inline]
    fn mover(&self) -> Side {
        self.mover
    }

    #[inline]
    fn key(&self) -> Key {
        self.full_key()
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
        self.moves(class, &mut visit);
    }

    #[inline]
    fn play(&self, mv: Move) -> Self {
        let mut next = *self;
        next.make(mv);
        next
    }

    #[inline]
    fn ending(&self, rules: &Rules) -> Option<Ending> {
        if rules.move_limit.is_some_and(|limit| self.move_number > limit) && self.count_moves() > 0 {
            return Some(Ending::draw(Reason::MoveLimit));
        }
        self.may_declare(rules.declaration).then_some(Ending::win(Reason::Declaration))
    }

    fn ending_without_moves(&self) -> Ending {
        Ending::loss(if self.in_check() { Reason::Checkmate } else { Reason::Stalemate })
    }
}
