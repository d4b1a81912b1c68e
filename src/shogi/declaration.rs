//! Winning by declaration, once a king has entered the enemy camp.

use super::{Bitboard, Role, Shogi};
use crate::game::Side;
use crate::options::{Setting, choices};

choices! {
    /// How many points a declaration needs.
    pub enum Declaration {
        /// Sente needs 28 and gote 27.
        Points27 = "27-point",
        /// Either side needs 31.
        Points24 = "24-point",
        /// As the 27-point rule, with the pieces that are out of the game counting for gote, who gave them.
        Handicap = "handicap",
        /// There is no declaring.
        None = "none",
    }
}

/// The rule on entering kings.
pub const ENTERING_KING_RULE: Setting<Declaration> = Setting::new(
    "EnteringKingRule",
    Declaration::KIND,
    "When an entered king may declare a win. `handicap` is the 27-point rule with the removed pieces counting for gote.",
);

const PIECES_NEEDED: usize = 10;
const POINTS_IN_A_SET: usize = 54;

impl Shogi {
    /// Whether the mover wins by declaring now.
    #[inline]
    pub fn may_declare(&self, rule: Declaration) -> bool {
        let entered = self.by_side(self.mover) & Bitboard::promotion_zone(self.mover);
        (entered & self.all(Role::King)).any()
            && self.checkers.is_empty()
            && entered.len() > PIECES_NEEDED
            && self.points_needed(rule).is_some_and(|needed| self.points(self.mover, entered) >= needed)
    }

    fn points_needed(&self, rule: Declaration) -> Option<usize> {
        let in_play = || Side::BOTH.into_iter().map(|side| self.points(side, self.by_side(side))).sum::<usize>();
        match (rule, self.mover) {
            (Declaration::None, _) => None,
            (Declaration::Points24, _) => Some(31),
            (_, Side::First) => Some(28),
            (Declaration::Points27, Side::Second) => Some(27),
            (Declaration::Handicap, Side::Second) => Some(27_usize.saturating_sub(POINTS_IN_A_SET - in_play())),
        }
    }

    /// The points of a side's hand and of its pieces on `squares`.
    pub(super) fn points(&self, side: Side, squares: Bitboard) -> usize {
        let worth = |role: Role| match role.unpromoted() {
            Role::King => 0,
            Role::Bishop | Role::Rook => 5,
            _ => 1,
        };
        let held = Role::IN_HAND.into_iter().map(|role| worth(role) * usize::from(self.in_hand(side, role)));
        squares.into_iter().filter_map(|square| self.role_at(square)).map(worth).chain(held).sum()
    }
}
