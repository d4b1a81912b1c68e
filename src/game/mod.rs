//! What all games have in common: the [`Game`] trait, and the sides, scores, keys and endings it speaks of.

mod arbiter;
mod ending;
mod key;
mod key_history;
mod line;
mod perft;
mod score;
mod setup;
mod side;

use std::fmt::Debug;

use arrayvec::ArrayVec;

pub use arbiter::Arbiter;
pub use ending::{Ending, Outcome, Reason};
pub use key::Key;
pub use key_history::{KeyHistory, Repetition};
pub use line::Line;
pub use perft::{MAX_PERFT_DEPTH, perft};
pub use score::{Bound, Ply, Score};
pub use setup::{Setup, SetupError};
pub use side::Side;

use crate::options::FromOptions;

/// More than any position of any game has: shogi's record is 593.
pub const MAX_MOVES: usize = 600;

/// The moves of one position.
pub type MoveList<G> = ArrayVec<<G as Game>::Move, MAX_MOVES>;

/// A position of a two-player game, together with the rules that lead on from it.
///
/// Positions are small values: playing a move makes a new one, and nothing is ever unmade.
pub trait Game: Copy + Debug + Send + Sync + 'static {
    /// A move. It has a meaning only in a position where it is legal.
    type Move: Copy + Eq + Debug + Send + Sync + 'static;
    /// The rules that players agree on before a game.
    type Rules: FromOptions + Copy + Debug + Default + Send + Sync + 'static;

    /// The game's name, in lower case.
    const NAME: &'static str;
    /// How repeating a position ends the game.
    const REPETITION: Repetition;

    /// The position a normal game starts from.
    fn start() -> Self;
    /// Reads a position written in any [`Notation`].
    fn read(text: &str, rules: &Self::Rules) -> Result<Self, PositionError>;
    /// Writes the position so that [`Game::read`] gives it back.
    fn write(&self, notation: Notation) -> String;
    /// The legal move that `text` names in any [`Notation`].
    fn read_move(&self, text: &str) -> Option<Self::Move>;
    /// Writes a legal move.
    fn write_move(&self, mv: Self::Move, notation: Notation, rules: &Self::Rules) -> String;

    /// Packs a move for storing.
    fn encode(mv: Self::Move) -> MoveCode;
    /// The legal move with this code. Any code may be tried.
    fn decode(&self, code: MoveCode) -> Option<Self::Move>;

    /// Whose turn it is.
    fn mover(&self) -> Side;
    /// A hash that is equal for positions that count as repetitions of each other.
    fn key(&self) -> Key;
    /// Whether the mover's king is attacked.
    fn in_check(&self) -> bool;
    /// How many plies back the same position could last have stood.
    fn reversible_plies(&self) -> Ply;

    /// Visits the legal moves of one class.
    fn generate(&self, class: MoveClass, visit: impl FnMut(Self::Move));
    /// The position after a legal move.
    fn play(&self, mv: Self::Move) -> Self;

    /// The ending that this position shows by itself, apart from having no moves. It is asked at every node.
    fn ending(&self, rules: &Self::Rules) -> Option<Ending>;
    /// How the game ends if the mover has no legal move.
    fn ending_without_moves(&self) -> Ending;

    /// Whether a word has the shape of this game's board, legal or not: unless the game says otherwise, its ranks.
    fn is_board(word: &str) -> bool {
        word.matches('/').count() == Self::start().write(Notation::Native).matches('/').count()
    }

    /// Reads moves that follow one another, as far as they are legal. Each comes with the position it is played in.
    fn read_line(&self, texts: &[String]) -> impl Iterator<Item = (Self, Self::Move)> {
        texts.iter().scan(*self, |position, text| {
            let mv = position.read_move(text)?;
            Some((std::mem::replace(position, position.play(mv)), mv))
        })
    }

    /// Every legal move.
    fn legal_moves(&self) -> MoveList<Self> {
        let mut moves = MoveList::<Self>::new();
        self.generate(MoveClass::All, |mv| moves.push(mv));
        moves
    }

    /// How many legal moves there are.
    fn count_moves(&self) -> usize {
        let mut count = 0;
        self.generate(MoveClass::All, |_| count += 1);
        count
    }

    /// The first legal move that passes a test.
    #[inline]
    fn find_move(&self, test: impl Fn(Self::Move) -> bool) -> Option<Self::Move> {
        let mut found = None;
        self.generate(MoveClass::All, |mv| found = found.or_else(|| test(mv).then_some(mv)));
        found
    }
}

/// The stages in which moves are generated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveClass {
    /// Captures, and the promotions that matter as much.
    Tactical,
    /// The other moves worth searching.
    Quiet,
    /// Both, and any that are legal but never better than a twin, such as declining to promote a rook in shogi.
    All,
}

/// A move in 16 bits, as tables and files keep it. Zero is no move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MoveCode(pub u16);

impl MoveCode {
    /// Decodes to nothing in every position.
    pub const NONE: Self = Self(0);
}

/// A way of writing positions and moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notation {
    /// The game's FEN or SFEN, and the moves of its own protocol: UCI, USI or Hub.
    Native,
    /// That of the XBoard protocol.
    Xboard,
    /// That of the Hub protocol, which has a letter for each square.
    Hub,
}

/// Why a text is not a position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PositionError {
    /// The text does not follow the notation.
    #[error("unreadable position: {0}")]
    Unreadable(String),
    /// No game can go on from there.
    #[error("impossible position: {0}")]
    Impossible(String),
}
