//! The chess board in SVG.

use std::fmt::Write;

use shakmaty::{File, Piece, Rank, Square};

use crate::chess::{Chess, Move, MoveKind};
use crate::study::{Draw, Point, Sprite};

fn centre(square: Square) -> Point {
    Point::of_cell(square.file() as i32, 7 - square.rank() as i32)
}

impl Draw for Chess {
    const VIEW_BOX: &'static str = "-36 -36 872 872";
    const BACKGROUND: &'static str = r##"<use href="#chess-board"/><use href="#chess-labels"/>"##;
    const PLAYERS: [&'static str; 2] = ["White", "Black"];

    fn shapes() -> String {
        let mut labels = String::new();
        for (file, rank) in File::ALL.into_iter().zip(Rank::ALL) {
            let Point { x, y } = centre(Square::from_coords(file, rank));
            let _ = write!(labels, r#"<text x="{x}" y="818">{file}</text><text x="-18" y="{y}">{rank}</text>"#);
        }
        format!(r#"{}<g id="chess-labels" class="labels">{labels}</g>"#, include_str!("shapes.svg"))
    }

    fn sprites(&self) -> Vec<Sprite> {
        let (y, colour) = self.mover.pick((782, "white"), (18, "black"));
        let turn = Sprite { at: Point { x: 818, y }, svg: format!(r#"<circle class="{colour}" r="11"/>"#) };
        let piece = |(square, Piece { color, role }): (Square, Piece)| Sprite {
            at: centre(square),
            svg: format!(r##"<use href="#chess-piece-{}" class="{color} upright"/>"##, role.char()),
        };
        self.to_setup().board.into_iter().map(piece).chain([turn]).collect()
    }

    fn arrow(&self, mv: Move) -> [Point; 2] {
        // A Chess960 king may castle without leaving its square; the arrow then points at the rook.
        let castled = (mv.special() == MoveKind::Castle).then(|| mv.castled_squares().0);
        [mv.from(), castled.filter(|&to| to != mv.from()).unwrap_or(mv.to())].map(centre)
    }
}
