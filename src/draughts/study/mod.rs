//! Draughts for study: its picture, its idiom in a review, and its one symmetry.

mod grid;

use std::fmt::Write;

use super::{Bitboard, Draughts, Move, Role, Square};
use crate::game::{Ply, Side};
use crate::study::{Draw, Point, Reflect, Reflection, Reviewed, Sprite};

fn centre(square: Square) -> Point {
    Point::of_cell(square.column(), square.row())
}

impl Draw for Draughts {
    const VIEW_BOX: &'static str = "-36 -36 1072 1072";
    const BACKGROUND: &'static str = r##"<use href="#draughts-board"/><use href="#draughts-labels"/>"##;
    const PLAYERS: [&'static str; 2] = ["White", "Black"];

    fn shapes() -> String {
        let mut labels = String::new();
        for square in Bitboard::BOARD {
            let Point { x, y } = centre(square);
            let _ = write!(labels, r#"<text x="{}" y="{}">{square}</text>"#, x - 37, y - 39);
        }
        format!(r#"{}<g id="draughts-labels" class="labels numbers">{labels}</g>"#, include_str!("shapes.svg"))
    }

    fn sprites(&self) -> Vec<Sprite> {
        let colour = |side: Side| side.pick("light", "dark");
        let at = Point { x: 1018, y: self.mover.pick(982, 18) };
        let turn = Sprite { at, svg: format!(r#"<circle class="{}" r="11"/>"#, colour(self.mover)) };
        let piece = |square| {
            let (side, role) = self.piece_at(square)?;
            let shape = if role == Role::King { "king" } else { "man" };
            let svg = format!(r##"<use href="#draughts-{shape}" class="{} upright"/>"##, colour(side));
            Some(Sprite { at: centre(square), svg })
        };
        Bitboard::BOARD.into_iter().filter_map(piece).chain([turn]).collect()
    }

    fn arrow(&self, mv: Move) -> [Point; 2] {
        // A capture may end where it began; the arrow then points at a piece that it takes.
        [mv.from(), mv.captured().first().filter(|_| mv.to() == mv.from()).unwrap_or(mv.to())].map(centre)
    }
}

impl Reviewed for Draughts {
    const OPENING_PLIES: Ply = 30;
    const ENDGAME_PHASE: i32 = 80;
    const HAS_MATE: bool = false;
}

/// A mirror would put the pieces on the light squares.
impl Reflect for Draughts {
    const REFLECTIONS: &'static [Reflection] = &[Reflection::Flipped];

    fn flipped(&self) -> Self {
        let turned = |squares: Bitboard| squares.seen_by(Side::Second);
        Self::arranged(Side::BOTH.map(|side| turned(self.by_side(!side))), turned(self.kings), !self.mover)
    }
}
