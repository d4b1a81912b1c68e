//! The chess board in SVG.

use std::fmt::Write;

use shakmaty::{File, Rank, Square};

use crate::chess::{Chess, Move, MoveKind};
use crate::study::{Draw, Point};

fn centre(square: Square) -> Point {
    Point::of_cell(square.file() as i32, 7 - square.rank() as i32)
}

impl Draw for Chess {
    const VIEW_BOX: &'static str = "-36 -36 872 872";
    const PLAYERS: [&'static str; 2] = ["White", "Black"];

    fn shapes() -> String {
        let mut labels = String::new();
        for (file, rank) in File::ALL.into_iter().zip(Rank::ALL) {
            let Point { x, y } = centre(Square::from_coords(file, rank));
            let _ = write!(labels, r#"<text x="{x}" y="818">{file}</text><text x="-18" y="{y}">{rank}</text>"#);
        }
        format!(r#"{}<g id="chess-labels" class="labels">{labels}</g>"#, include_str!("shapes.svg"))
    }

    fn draw(&self) -> String {
        let mut svg = r##"<use href="#chess-board"/><use href="#chess-labels"/>"##.to_owned();
        let (turn, colour) = self.mover.pick((782, "white"), (18, "black"));
        let _ = write!(svg, r#"<circle class="{colour}" cx="818" cy="{turn}" r="11"/>"#);
        for (square, piece) in &self.to_setup().board {
            let (Point { x, y }, role, colour) = (centre(square), piece.role.char(), piece.color);
            let _ = write!(svg, r##"<use href="#chess-piece-{role}" class="{colour}" x="{x}" y="{y}"/>"##);
        }
        svg
    }

    fn arrow(&self, mv: Move) -> [Point; 2] {
        // A Chess960 king may castle without leaving its square; the arrow then points at the rook.
        let castled = (mv.special() == MoveKind::Castle).then(|| mv.castled_squares().0);
        [mv.from(), castled.filter(|&to| to != mv.from()).unwrap_or(mv.to())].map(centre)
    }
}
