//! Positions as grids of pieces, for a terminal to show and for a person to change piece by piece.

use crate::game::{Game, PositionError, Side};

/// A kind of piece.
#[derive(Clone, Copy, Debug)]
pub struct PieceKind {
    /// What is typed for it, in capitals.
    pub letter: &'static str,
    /// How each side's is shown in ASCII.
    pub plain: [&'static str; 2],
    /// How each side's is shown in Unicode, three columns wide at most.
    pub glyphs: [&'static str; 2],
}

impl PieceKind {
    /// A kind that is typed as the first player's is shown.
    pub const fn new(plain: [&'static str; 2], glyphs: [&'static str; 2]) -> Self {
        Self { letter: plain[0], plain, glyphs }
    }
}

/// What a game's board and pieces look like, with the first player at the bottom.
#[derive(Clone, Copy, Debug)]
pub struct GridLayout {
    /// Each side's colour, in lower case.
    pub colours: [&'static str; 2],
    /// The labels from left to right. They are empty where the squares are numbered instead.
    pub columns: &'static [&'static str],
    /// The labels from the top down.
    pub rows: &'static [&'static str],
    /// The name of the square in a column and a row, if pieces may stand there.
    pub square_name: fn(usize, usize) -> Option<String>,
    /// Whether the squares are light and dark by turns.
    pub is_chequered: bool,
    /// Every kind of piece.
    pub kinds: &'static [PieceKind],
    /// How many of the first kinds can be held in hand.
    pub held_kinds: usize,
    /// How its players write a loss, a draw and a win of the first player.
    pub results: [&'static str; 3],
    /// Whether they read a score as a whole number, and not in pawns.
    pub has_whole_scores: bool,
}

impl GridLayout {
    /// The name of the square with this index in [`Grid::squares`].
    pub fn name_of(&self, square: usize) -> Option<String> {
        (self.square_name)(square % self.columns.len(), square / self.columns.len())
    }

    /// The index of the square with this name, in any case.
    pub fn square_named(&self, name: &str) -> Option<usize> {
        (0..self.columns.len() * self.rows.len())
            .find(|&square| self.name_of(square).is_some_and(|own| own.eq_ignore_ascii_case(name)))
    }
}

/// Pieces on squares and in hand, which need not make a possible position. A kind is an index in [`GridLayout::kinds`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    /// The owner and kind of what stands on each square, row by row from the top left.
    pub squares: Vec<Option<(Side, usize)>>,
    /// How many of each kind each side holds.
    pub hands: [Vec<u8>; 2],
    /// Whose turn it is.
    pub mover: Side,
}

/// A game that can be played in a terminal.
pub trait Gridded: Game {
    /// What it looks like.
    const LAYOUT: &'static GridLayout;

    /// The position's pieces.
    fn sketch(&self) -> Grid;
    /// The position with those pieces, with no past and every right that they bear out.
    fn from_sketch(sketch: &Grid) -> Result<Self, PositionError>;

    /// Reads a position in a form that only people type. It gives none for a text of any other shape.
    fn read_typed(_text: &str, _rules: &Self::Rules) -> Option<Result<Self, PositionError>> {
        None
    }

    /// A third way to type a legal move, beside those of books and of the protocol.
    fn other_spelling(&self, _mv: Self::Move) -> Option<String> {
        None
    }

    /// `text`, which books print for `mv`, as they shorten it after the move `last`, if they do.
    fn abbreviate(_text: &str, _mv: Self::Move, _last: Self::Move) -> Option<String> {
        None
    }

    /// `text`, with anything that refers to the `last` move spelled out.
    fn spell_out(text: &str, _last: Self::Move) -> String {
        text.to_owned()
    }
}
