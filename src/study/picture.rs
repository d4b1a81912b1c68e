//! Drawing a position in SVG.

use crate::game::Game;

/// The side of a square, in the picture's units.
pub const CELL: i32 = 100;

/// A place in a picture. The board's top left corner is the origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Point {
    /// To the right.
    pub x: i32,
    /// Downward.
    pub y: i32,
}

impl Point {
    /// The centre of the square that is so many columns from the left and rows from the top.
    pub const fn of_cell(column: i32, row: i32) -> Self {
        Self { x: column * CELL + CELL / 2, y: row * CELL + CELL / 2 }
    }
}

/// A game that can be drawn, with the first player at the bottom.
pub trait Draw: Game {
    /// The picture's `viewBox`.
    const VIEW_BOX: &'static str;
    /// What the players are called, by [`Side`](crate::game::Side).
    const PLAYERS: [&'static str; 2];

    /// The SVG definitions that [`Draw::draw`] refers to. A page needs them once, however many boards it has.
    fn shapes() -> String;
    /// The SVG elements that show the position.
    fn draw(&self) -> String;
    /// Where an arrow for a legal move starts and ends.
    fn arrow(&self, mv: Self::Move) -> [Point; 2];
}
