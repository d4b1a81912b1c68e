//! The draughts board in a terminal.

use crate::draughts::{Bitboard, Draughts, Role, Square};
use crate::game::{PositionError, Side};
use crate::study::{Grid, GridLayout, Gridded, PieceKind};

const SIZE: usize = 10;

/// Each square of the board, light or dark.
fn squares() -> impl Iterator<Item = Option<Square>> {
    (0..SIZE * SIZE).map(|index| Square::at((index % SIZE) as i32, (index / SIZE) as i32))
}

impl Gridded for Draughts {
    const LAYOUT: &'static GridLayout = &GridLayout {
        colours: ["white", "black"],
        columns: &[""; SIZE],
        rows: &[""; SIZE],
        square_name: |column, row| Square::at(column as i32, row as i32).map(|square| square.to_string()),
        is_chequered: true,
        kinds: &[
            PieceKind { letter: "M", plain: ["w", "b"], glyphs: ["○", "●"] },
            PieceKind { letter: "K", plain: ["W", "B"], glyphs: ["♔", "♚"] },
        ],
        held_kinds: 0,
        results: ["0-2", "1-1", "2-0"],
        has_whole_scores: false,
    };

    fn sketch(&self) -> Grid {
        let piece = |square: Option<Square>| self.piece_at(square?).map(|(side, role)| (side, role as usize));
        Grid { squares: squares().map(piece).collect(), hands: Default::default(), mover: self.mover }
    }

    fn from_sketch(sketch: &Grid) -> Result<Self, PositionError> {
        let pieces = |side, role: Role| -> Bitboard {
            let own = squares().zip(&sketch.squares).filter(|(_, piece)| **piece == Some((side, role as usize)));
            own.filter_map(|(square, _)| square).collect()
        };
        let [men, kings] = Role::BOTH.map(|role| Side::BOTH.map(|side| pieces(side, role)));
        Self::new(men, kings, sketch.mover)
    }
}
