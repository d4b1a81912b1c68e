//! What the search needs to know about chess moves.

use shakmaty::{Bitboard, Role, attacks};

use super::board::{color, piece_square};
use super::{Chess, Move, MoveKind};
use crate::game::{Game, Key, Score};
use crate::search::{Parameters, Tactics, see};

/// Of an empty square, and of each piece.
const VALUES: [i32; 7] = [0, 100, 320, 330, 500, 950, see::KING];

#[inline]
fn value(role: Role) -> i32 {
    VALUES[role as usize]
}

impl Chess {
    /// Its king and pawns apart.
    #[inline]
    fn movers_pieces(&self) -> Bitboard {
        self.by_side(self.mover) & !(self.all(Role::Pawn) | self.all(Role::King))
    }

    #[inline]
    fn captured(&self, mv: Move) -> Option<Role> {
        match mv.special() {
            MoveKind::Castle => None,
            MoveKind::EnPassant => Some(Role::Pawn),
            _ => self.role_at(mv.to()),
        }
    }

    #[inline]
    fn landed_role(&self, mv: Move) -> Role {
        if let MoveKind::Promotion(role) = mv.special() { role } else { self.moved_role(mv) }
    }
}

/// The squares that one side attacks. Each set includes those before it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Attacks {
    pawns: Bitboard,
    minors: Bitboard,
    rooks: Bitboard,
    all: Bitboard,
}

impl Tactics for Chess {
    type Attacks = Attacks;

    const FROM_TO_COUNT: usize = 2 * 64 * 64;
    const PIECE_TO_COUNT: usize = 2 * 6 * 64;
    const VICTIMS: usize = 6;
    // Found by SPSA in short searches. The margins of the singular search and the reductions on the PV were left out,
    // since they matter in long ones.
    const PARAMETERS: Parameters = Parameters {
        aspiration_window: 7,
        razoring_margin: 104,
        razoring_growth: 69,
        rfp_margin: 22,
        rfp_complexity: 654,
        rfp_quiet_tt_move: 31,
        null_move_margin: 81,
        null_move_easing: 6,
        null_move_lead: 85,
        tt_probcut_margin: 110,
        hindsight_margin: 37,
        futility_margin: 31,
        futility_per_depth: 30,
        futility_history_divisor: 8051,
        capture_futility_margin: 39,
        history_pruning_margin: 5578,
        see_quiet_margin: 17,
        see_capture_margin: 92,
        see_check_margin: 116,
        delta_margin: 80,
        delta_share: 1025,
        low_depth_singular_margin: 13,
        lmr_base: 858,
        lmr_growth: 493,
        lmr_tactical: 717,
        lmr_check: 596,
        lmr_cut_node: 1880,
        lmr_no_tt_move: 949,
        lmr_cutoffs: 1063,
        lmr_complexity: 17,
        lmr_not_improving: 638,
        lmr_tactical_tt_move: 1032,
        lmr_history_divisor: 11_943,
        lmr_shallower_margin: 5,
        history_bonus: 284,
        history_bonus_limit: 1904,
        history_malus: 405,
        history_malus_limit: 1668,
        history_malus_fading: 31,
        re_search_bonus: 1037,
        fail_low_bonus: 1034,
        surprise_margin: 23,
        eval_change_bonus: 589,
        tempo: 20,
        check_bonus: 14_245,
        escape_weight: 25,
        mvv_weight: 15,
        correction_weight: 50,
        correction_rate: 199,
        // These were tested together, and have not been tuned.
        eval_optimism: 7,
        improving_at_beta: 1,
        rfp_worsening: 7,
        null_move_tactical: 1,
        lmp_grading: 4,
        capture_history_margin: 100,
        pv_double_extension_margin: 66,
        lmr_killer: 600,
        history_surprise: 1,
        tt_cutoff_bonus: 768,
        refutation_malus: 600,
        ..Parameters::DEFAULT
    };
    const RATINGS: &'static [(i32, i32)] = &[(0, 500), (3, 950), (6, 1480), (10, 2030), (18, 2640), (22, 2850)];

    #[inline]
    fn from_to(&self, mv: Move) -> usize {
        (self.mover as usize) << 12 | usize::from(mv.0 & 0xfff)
    }

    #[inline]
    fn piece_to(&self, mv: Move) -> usize {
        piece_square(self.mover, self.moved_role(mv), mv.to())
    }

    #[inline]
    fn victim(&self, mv: Move) -> usize {
        self.role_at(mv.to()).map_or(0, |role| role as usize)
    }

    #[inline]
    fn key_after(&self, mv: Move) -> Key {
        self.key_after_plain_move(mv)
    }

    #[inline]
    fn is_recapture(&self, mv: Move, last: usize) -> bool {
        last < Self::PIECE_TO_COUNT && last % 64 == mv.to() as usize
    }

    #[inline]
    fn is_tactical(&self, mv: Move) -> bool {
        if mv.is_plain() {
            return self.role_at(mv.to()).is_some();
        }
        if let MoveKind::Promotion(role) = mv.special() { role == Role::Queen } else { self.captured(mv).is_some() }
    }

    #[inline]
    fn check_test(&self) -> impl Fn(Move) -> bool {
        let (king, occupied) = (self.king(!self.mover), self.occupied());
        let (diagonal, straight) = (attacks::bishop_attacks(king, occupied), attacks::rook_attacks(king, occupied));
        let (pawn, knight) = (attacks::pawn_attacks(color(!self.mover), king), attacks::knight_attacks(king));
        let by_role = [pawn, knight, diagonal, straight, diagonal | straight, Bitboard::EMPTY];
        move |mv| by_role[self.moved_role(mv) as usize - 1].contains(mv.to())
    }

    #[inline]
    fn gain(&self, mv: Move) -> i32 {
        if mv.is_plain() {
            return VALUES[self.victim(mv)];
        }
        let promotion = if let MoveKind::Promotion(role) = mv.special() { value(role) - value(Role::Pawn) } else { 0 };
        self.captured(mv).map_or(0, value) + promotion
    }

    fn see_at_least(&self, mv: Move, threshold: i32) -> bool {
        let mut occupied = self.occupied().without(mv.from());
        match mv.special() {
            MoveKind::Castle => return threshold <= 0,
            MoveKind::EnPassant => occupied.discard(mv.passed_pawn()),
            _ => {}
        }
        see::holds(self.gain(mv) - threshold, value(self.landed_role(mv)), self.mover, |side| {
            let attackers = Some(self.attackers(mv.to(), side, occupied) & occupied).filter(|found| found.any())?;
            let role = Role::ALL.into_iter().find(|&role| attackers.intersects(self.all(role)))?;
            occupied ^= (attackers & self.all(role)).isolate_first();
            Some(value(role))
        })
    }

    /// With only pawns, zugzwang is too common for a null move to prove anything.
    #[inline]
    fn null_move(&self) -> Option<Self> {
        (!self.has_only_pawns() && !self.in_check()).then(|| self.after_null_move())
    }

    #[inline]
    fn enemy_attacks(&self) -> Attacks {
        let by = |role| self.attacks_of(!self.mover, role);
        let pawns = by(Role::Pawn);
        let minors = pawns | by(Role::Knight) | by(Role::Bishop);
        let rooks = minors | by(Role::Rook);
        Attacks { pawns, minors, rooks, all: rooks | by(Role::Queen) | by(Role::King) }
    }

    #[inline]
    fn is_attacked(&self, attacks: &Attacks, mv: Move) -> [bool; 2] {
        [mv.from(), mv.to()].map(|square| attacks.all.contains(square))
    }

    #[inline]
    fn escape(&self, &Attacks { pawns, minors, rooks, .. }: &Attacks, mv: Move) -> i32 {
        let role = self.moved_role(mv);
        let lesser = [Bitboard::EMPTY, pawns, pawns, minors, rooks, Bitboard::EMPTY][role as usize - 1];
        value(role) * (i32::from(lesser.contains(mv.from())) - i32::from(lesser.contains(mv.to())))
    }

    #[inline]
    fn risks_zugzwang(&self) -> bool {
        !self.movers_pieces().more_than_one()
    }

    #[inline]
    fn has_only_pawns(&self) -> bool {
        self.movers_pieces().is_empty()
    }

    #[inline]
    fn correction_keys(&self) -> Option<[Key; 4]> {
        let minors = Key::nth((self.all(Role::Knight) | self.all(Role::Bishop) | self.all(Role::King)).0);
        Some([self.pawn_key, self.non_pawn_keys[0], self.non_pawn_keys[1], minors])
    }

    #[inline]
    fn scale_by_rule50(&self, score: Score) -> Score {
        Score(score.0 * (200 - i32::from(self.quiet_plies.min(100))) / 200)
    }

    #[inline]
    fn is_near_forced_draw(&self) -> bool {
        self.quiet_plies >= 90
    }
}
