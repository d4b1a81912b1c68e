//! What the search needs to know about shogi moves.

use std::hint::select_unpredictable;

use super::material::{capture_value, value};
use super::{Bitboard, Move, Origin, Role, Shogi, Square, attacks};
use crate::game::{Game, Key};
use crate::search::{Parameters, Tactics, see};

const CHEAPEST_FIRST: [Role; Role::GAITS] = {
    use Role::{Bishop, Dragon, Gold, Horse, King, Knight, Lance, Pawn, Rook, Silver};
    [Pawn, Lance, Knight, Silver, Gold, Bishop, Rook, Horse, Dragon, King]
};

/// The squares that one side attacks.
#[derive(Clone, Copy, Debug, Default)]
pub struct Attacks {
    pawns: Bitboard,
    /// By pawns, or by any other piece that is less than a bishop.
    minors: Bitboard,
    all: Bitboard,
}

impl Tactics for Shogi {
    type Attacks = Attacks;

    const FROM_TO_COUNT: usize = 2 * Move::ORIGINS * Square::COUNT;
    const PIECE_TO_COUNT: usize = 2 * Role::GAITS * Square::COUNT;
    const VICTIMS: usize = Role::GAITS + 1;
    // A capture moves the score twice as far as in chess, and games last longer. Many were found by SPSA.
    const PARAMETERS: Parameters = Parameters {
        aspiration_window: 24,
        score_swing: 40,
        mate_in_one: 1,
        razoring_margin: 500,
        razoring_growth: 330,
        rfp_margin: 78,
        rfp_quiet_tt_move: 226,
        null_move_lead: 250,
        null_move_margin: 371,
        null_move_easing: 22,
        probcut_margin: 230,
        tt_probcut_margin: 450,
        hindsight_margin: 200,
        futility_margin: 157,
        futility_per_depth: 148,
        capture_futility_margin: 202,
        see_quiet_margin: 35,
        see_capture_margin: 231,
        see_check_margin: 282,
        delta_margin: 199,
        singular_margin: 20,
        low_depth_singular_margin: 60,
        double_extension_margin: 20,
        triple_extension_margin: 120,
        lmr_check: 1155,
        lmr_complexity: 5,
        lmr_deeper_margin: 60,
        lmr_shallower_margin: 8,
        surprise_margin: 100,
        tempo: 70,
        eval_change_bonus: 42,
        escape_weight: 19,
        mvv_weight: 8,
        correction_weight: 118,
        correction_rate: 100,
        moves_ahead: 32,
        lmp_base: 5,
        lmr_base: 1334,
        lmr_tactical: 502,
        lmr_history_divisor: 9276,
        check_bonus: 16029,
        check_bonus_margin: 316,
        history_bonus: 265,
        ..Parameters::DEFAULT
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
    fn is_recapture(&self, mv: Move, last: usize) -> bool {
        last < Self::PIECE_TO_COUNT && last % Square::COUNT == mv.to().index()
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
    fn enemy_attacks(&self) -> Attacks {
        let (them, occupied) = (!self.mover, self.occupied());
        let by = |role| {
            let pieces = self.pieces(them, role).into_iter();
            pieces.fold(Bitboard::EMPTY, |all, from| all | attacks::of(them, role, from, occupied))
        };
        let pawns = self.pieces(them, Role::Pawn).advanced(them);
        let minors = pawns | by(Role::Lance) | by(Role::Knight) | by(Role::Silver) | by(Role::Gold);
        let all = minors | by(Role::Bishop) | by(Role::Rook) | by(Role::Horse) | by(Role::Dragon) | by(Role::King);
        Attacks { pawns, minors, all }
    }

    #[inline]
    fn is_attacked(&self, Attacks { all, .. }: &Attacks, mv: Move) -> [bool; 2] {
        [mv.leaves(all), all.contains(mv.to())]
    }

    #[inline]
    fn escape(&self, attacks: &Attacks, mv: Move) -> i32 {
        let role = self.moved_role(mv);
        let is_major = matches!(role, Role::Bishop | Role::Rook | Role::Horse | Role::Dragon);
        let lesser = select_unpredictable(is_major, &attacks.minors, &attacks.pawns);
        let stake = value(role) * i32::from(role != Role::Pawn);
        stake * (i32::from(mv.leaves(lesser)) - i32::from(lesser.contains(mv.to())))
    }

    /// The pawns; the hands; the kings with the generals; and the major pieces.
    #[inline]
    fn correction_keys(&self) -> Option<[Key; 4]> {
        let key = |pieces: Bitboard| Key::nth(pieces.0 as u64 ^ Key::nth((pieces.0 >> 64) as u64).0);
        let castles = self.all(Role::King) | self.all(Role::Gold) | self.all(Role::Silver);
        let majors = self.all(Role::Bishop) | self.all(Role::Rook) | self.all(Role::Horse) | self.all(Role::Dragon);
        Some([key(self.all(Role::Pawn)), self.hand_key, key(castles), key(majors)])
    }
}
