//! Draughts for study: its picture, and its one symmetry.

mod grid;

use std::fmt::Write;

use super::{Bitboard, Draughts, Move, Role, Square};
use crate::game::Side;
use crate::study::{Draw, Point, Reflect, Reflection};

fn centre(square: Square) -> Point {
    Point::of_cell(square.column(), square.row())
}

impl Draw for Draughts {
    const VIEW_BOX: &'static str = "-36 -36 1072 1072";
    const PLAYERS: [&'static str; 2] = ["White", "Black"];

    fn shapes() -> String {
        let mut labels = String::new();
        for square in Bitboard::BOARD {
            let Point { x, y } = centre(square);
            let _ = write!(labels, r#"<text x="{}" y="{}">{square}</text>"#, x - 37, y - 39);
        }
        format!(r#"{}<g id="draughts-labels" class="labels numbers">{labels}</g>"#, include_str!("shapes.svg"))
    }

    fn draw(&self) -> String {
        let mut svg = r##"<use href="#draughts-board"/><use href="#draughts-labels"/>"##.to_owned();
        let colour = |side: Side| side.pick("light", "dark");
        let turn = self.mover.pick(982, 18);
        let _ = write!(svg, r#"<circle class="{}" cx="1018" cy="{turn}" r="11"/>"#, colour(self.mover));
        for (square, (side, role)) in Bitboard::BOARD.into_iter().filter_map(|at| Some((at, self.piece_at(at)?))) {
            let (Point { x, y }, shape) = (centre(square), if role == Role::King { "king" } else { "man" });
            let _ = write!(svg, r##"<use href="#draughts-{shape}" class="{}" x="{x}" y="{y}"/>"##, colour(side));
        }
        svg
    }

    fn arrow(&self, mv: Move) -> [Point; 2] {
        // A capture may end where it began; the arrow then points at a piece that it takes.
        [mv.from(), mv.captured().first().filter(|_| mv.to() == mv.from()).unwrap_or(mv.to())].map(centre)
    }
}

/// A mirror would put the pieces on the light squares.
impl Reflect for Draughts {
    const REFLECTIONS: &'static [Reflection] = &[Reflection::Flipped];

    fn flipped(&self) -> Self {
        let turned = |squares: Bitboard| squares.seen_by(Side::Second);
        Self::arranged(Side::BOTH.map(|side| turned(self.by_side(!side))), turned(self.kings), !self.mover)
    }
}
