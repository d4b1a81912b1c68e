//! Patterns as they are tested: a shift and a mask for each cell find every place where one stands, all at once.

use std::cmp::Ordering;

use crate::draughts::{Bitboard, Draughts, Role};
use crate::eval::{Patterns, Tapered};
use crate::game::Side;

/// Some of what a square can hold, a bit for each: White's man and king, Black's man and king, and nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellContents(pub u8);

impl CellContents {
    pub const ANYTHING: Self = Self(0b1_1111);
}

/// A square of a pattern.
#[derive(Clone, Copy, Debug)]
pub struct Cell {
    /// How many bits it lies after the pattern's anchor.
    pub offset: u32,
    pub allowed: CellContents,
}

/// A number of squares with some contents, or a plain number.
#[derive(Clone, Copy, Debug)]
pub enum Amount {
    Count(CellContents),
    Number(u8),
}

/// Two sums, and how the first may compare with the second.
#[derive(Clone, Debug)]
pub struct Condition {
    pub sums: [Vec<Amount>; 2],
    pub orderings: &'static [Ordering],
}

#[derive(Clone, Debug)]
pub struct Pattern {
    pub value: Tapered,
    /// The squares that its first cell may be on.
    pub anchors: Bitboard,
    pub cells: Vec<Cell>,
    pub conditions: Vec<Condition>,
}

/// The board turned so that one side is White: the squares that have each set of [`CellContents`].
struct BoardView([Bitboard; CellContents::ANYTHING.0 as usize + 1]);

impl BoardView {
    fn new(position: &Draughts, side: Side) -> Self {
        let pieces = [side, !side].map(|owner| Role::BOTH.map(|role| position.pieces(owner, role)));
        let empty = !position.occupied();
        let mut view = Self([Bitboard::EMPTY; _]);
        for (bit, squares) in pieces.as_flattened().iter().chain([&empty]).enumerate() {
            let squares = squares.seen_by(side);
            (0..1 << bit).for_each(|lower| view.0[1 << bit | lower] = view.0[lower] | squares);
        }
        view
    }

    fn squares(&self, contents: CellContents) -> Bitboard {
        self.0[usize::from(contents.0)]
    }

    fn holds(&self, condition: &Condition) -> bool {
        let amount = |amount: &Amount| match *amount {
            Amount::Count(contents) => self.squares(contents).len(),
            Amount::Number(number) => number.into(),
        };
        let [left, right] = condition.sums.each_ref().map(|sum| sum.iter().map(amount).sum::<usize>());
        condition.orderings.contains(&left.cmp(&right))
    }

    /// In how many places the pattern stands.
    fn count(&self, pattern: &Pattern) -> usize {
        let narrow = |anchors, cell: &Cell| anchors & Bitboard(self.squares(cell.allowed).0 >> cell.offset);
        let places = pattern.cells.iter().fold(pattern.anchors, narrow);
        if places.any() && pattern.conditions.iter().all(|condition| self.holds(condition)) { places.len() } else { 0 }
    }
}

impl Patterns<Draughts> for Vec<Pattern> {
    fn worth(&self, position: &Draughts, side: Side) -> Tapered {
        let view = BoardView::new(position, side);
        let total: Tapered = self.iter().map(|pattern| pattern.value * view.count(pattern) as i32).sum();
        // Whatever the file says, tapering this cannot overflow.
        let within_reason = |value: i32| value.clamp(-1 << 16, 1 << 16);
        Tapered(within_reason(total.0), within_reason(total.1))
    }
}
