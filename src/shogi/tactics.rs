//! What the search needs to know about shogi moves.

use super::material::{capture_value, value};
use super::{Bitboard, Move, Origin, Role, Shogi, Square, attacks};
use crate::game::{Game, Key};
use crate::search::{Parameters, Tactics, see};

const CHEAPEST_FIRST: [Role; Role::GAITS] = {
    use Role::{Bishop, Dragon, Gold, Horse, King, Knight, Lance, Pawn, Rook, Silver};
    [Pawn, Lance, Knight, Silver, Gold, Bishop, Rook, Horse, Dragon, King]
};

impl Tactics for Shogi {
    const FROM_TO_COUNT: usize = 2 * Move::ORIGINS * Square::COUNT;
    const PIECE_TO_COUNT: usize = 2 * Role::GAITS * Square::COUNT;
    const VICTIMS: usize = Role::GAITS + 1;
    // A capture moves the score twice as far as in chess, and games last longer.
    const PARAMETERS: Parameters = Parameters {
        aspiration_window: 40,
        rfp_margin: 150,
        null_move_lead: 400,
        probcut_margin: 350,
        futility_margin: 220,
        futility_per_depth: 190,
        see_quiet_margin: 40,
        see_capture_margin: 190,
        delta_margin: 280,
        singular_margin: 32,
        double_extension_margin: 40,
        lmr_deeper_margin: 90,
        mvv_weight: 8,
        correction_weight: 120,
        moves_ahead: 32,
        ..Parameters::PLAIN
    };

    #[inline]
    fn from_to(&self, mv: Move) -> usize {
        (self.mover as usize * Move::ORIGINS + mv.origin_index()) * Square::COUNT + mv.to().index()
    }

    #[inline]
    fn piece_to(&self, mv: Move) -> usize {
        (self.mover as usize * Role::GAITS + self.moved_role(mv).gait() as usize) * Square::COUNT + mv.to().index()
    }

    #[inline]
    fn victim(&self, mv: Move) -> usize {
        self.role_at(mv.to()).map_or(Role::GAITS, |role| role.gait() as usize)
    }

    #[inline]
    fn key_after(&self, mv: Move) -> Key {
        self.full_key_after(mv)
    }

    #[inline]
    fn is_tactical(&self, mv: Move) -> bool {
        self.role_at(mv.to()).is_some() || (mv.promotes() && self.moved_role(mv) == Role::Pawn)
    }

    #[inline]
    fn check_test(&self) -> impl Fn(Move) -> bool {
        let mut by_gait = [Bitboard::EMPTY; Role::GAITS];
        if let Some(king) = self.king(!self.mover) {
            for role in CHEAPEST_FIRST {
                by_gait[role as usize] = attacks::of(!self.mover, role, king, self.occupied());
            }
        }
        move |mv| by_gait[self.landed_role(mv).gait() as usize].contains(mv.to())
    }

    #[inline]
    fn gain(&self, mv: Move) -> i32 {
        let promotion = if mv.promotes() { value(self.landed_role(mv)) - value(self.moved_role(mv)) } else { 0 };
        self.role_at(mv.to()).map_or(0, capture_value) + promotion
    }

    fn see_at_least(&self, mv: Move, threshold: i32) -> bool {
        let stake = |role| if role == Role::King { see::KING } else { capture_value(role) };
        let mut occupied = match mv.origin() {
            Origin::Board(from) => self.occupied() ^ Bitboard::of(from),
            Origin::Hand(_) => self.occupied(),
        };
        see::holds(self.gain(mv) - threshold, stake(self.landed_role(mv)), self.mover, |side| {
            let attackers = Some(self.attackers(mv.to(), side, occupied) & occupied).filter(|found| found.any())?;
            let cheapest = CHEAPEST_FIRST.into_iter().find_map(|role| (attackers & self.all(role)).first())?;
            occupied ^= Bitboard::of(cheapest);
            self.role_at(cheapest).map(stake)
        })
    }

    #[inline]
    fn null_move(&self) -> Option<Self> {
        (!self.in_check()).then(|| self.after_null_move())
    }

    #[inline]
    fn correction_keys(&self) -> Option<[Key; 3]> {
        Some([self.hand_key, self.side_keys[0], self.side_keys[1]])
    }
}
