//! Flipping and mirroring a position.

use crate::game::Side;
use crate::shogi::{Diagram, Role, Shogi, Square};
use crate::study::Reflect;

const CENTRE_FILE: i32 = 4;
/// The network sees the board mirrored so that the viewer's king is on one wing. A king on the centre file picks no
/// wing, so there the two images have different inputs, and agree only as far as training has made them.
const CENTRE_KING_TOLERANCE: i32 = 2400;

impl Shogi {
    fn rearranged(&self, place: impl Fn(Square, Side, Role) -> (Square, Side, Role)) -> Diagram {
        let mut diagram = Diagram { squares: [None; Square::COUNT], ..self.to_diagram() };
        for (square, side, role) in self.to_diagram().pieces().map(|(square, side, role)| place(square, side, role)) {
            diagram.squares[square.index()] = Some((side, role));
        }
        diagram
    }
}

impl Reflect for Shogi {
    fn flipped(&self) -> Self {
        let mut diagram = self.rearranged(|square, side, role| (square.seen_by(Side::Second), !side, role));
        diagram.hands.reverse();
        diagram.mover = !diagram.mover;
        Self::from_diagram(&diagram)
    }

    fn mirrored(&self) -> Self {
        Self::from_diagram(&self.rearranged(|square, side, role| (square.mirrored(), side, role)))
    }

    fn network_tolerance(&self) -> i32 {
        let picks_no_wing = |side| self.king(side).is_some_and(|king| king.file() == CENTRE_FILE);
        if Side::BOTH.into_iter().any(picks_no_wing) { CENTRE_KING_TOLERANCE } else { 0 }
    }
}
