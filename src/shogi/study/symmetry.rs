//! Flipping and mirroring a position.

use crate::game::Side;
use crate::shogi::{Diagram, Role, Shogi, Square};
use crate::study::Reflect;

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
}
