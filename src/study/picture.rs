//! Drawing a position in SVG.

use serde::Serialize;

use crate::game::Game;

/// The side of a square, in the picture's units.
pub const CELL: i32 = 100;

/// A place in a picture. The board's top left corner is the origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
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

/// A piece or a mark on a board.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Sprite {
    /// Its place.
    pub at: Point,
    /// Its SVG, round the origin. What has the class `upright` stays so when the board is turned.
    pub svg: String,
}

/// A game that can be drawn, with the first player at the bottom.
pub trait Draw: Game {
    /// The picture's `viewBox`.
    const VIEW_BOX: &'static str;
    /// The SVG of the empty board.
    const BACKGROUND: &'static str;
    /// What the players are called, by [`Side`](crate::game::Side).
    const PLAYERS: [&'static str; 2];

    /// The SVG definitions that the background and the sprites refer to. A page needs them once, however many boards it has.
    fn shapes() -> String;
    /// What stands on and beside the board.
    fn sprites(&self) -> Vec<Sprite>;
    /// Where an arrow for a legal move starts and ends.
    fn arrow(&self, mv: Self::Move) -> [Point; 2];
}
