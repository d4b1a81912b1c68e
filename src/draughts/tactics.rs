//! What the search needs to know about draughts moves.

use super::classic::{KING, MAN};
use super::{Bitboard, Direction, Draughts, Move, Rules, Square};
use crate::game::{Game, Key, Ply, Score};
use crate::search::mate::Mating;
use crate::search::{Parameters, Tactics};

/// With fewer plies than this left by the counting rules, TT scores are not trusted.
const NEAR_DRAW: Ply = 4;

impl Tactics for Draughts {
    type Attacks = ();

    const FROM_TO_COUNT: usize = 2 * Square::BITS * Square::BITS;
    const PIECE_TO_COUNT: usize = 2 * 3 * Square::BITS;
    const VICTIMS: usize = 4;
    // Mostly found by SPSA. Quiescence leaves out no capture, and `pv_history` would lose some 70 Elo.
    const PARAMETERS: Parameters = Parameters {
        aspiration_window: 10,
        rfp_margin: 30,
        iir_depth: 6,
        lmp_base: 9,
        futility_margin: 159,
        futility_per_depth: 85,
        history_pruning_margin: 9000,
        delta_margin: 95,
        quiescence_moves: 10,
        single_reply_depth: 1,
        lmr_base: 1171,
        lmr_growth: 544,
        lmr_tactical: 350,
        lmr_check: 1806,
        lmr_cut_node: 1021,
        lmr_not_improving: 1233,
        lmr_history_divisor: 19376,
        lmr_deeper_margin: 30,
        history_bonus: 378,
        check_bonus: 3602,
        moves_ahead: 30,
        score_swing: 10,
        rfp_depth: 8,
        rfp_quiet_tt_move: 0,
        razoring_margin: 2000,
        razoring_growth: 100,
        probcut_margin: 180,
        tt_probcut_margin: 140,
        capture_futility_margin: 1000,
        see_check_margin: 300,
        futility_depth: 8,
        singular_margin: 12,
        double_extension_margin: 16,
        triple_extension_margin: 60,
        lmr_no_tt_move: 500,
        lmr_pv_node: 500,
        pv_history: 0,
        history_malus: 470,
        history_malus_fading: 0,
        re_search_bonus: 0,
        fail_low_bonus: 562,
        eval_change_bonus: 52,
        delta_share: 0,
        rfp_growth: 2,
        lmr_cutoffs: 864,
        low_depth_singular_margin: 41,
        hindsight_margin: 65,
        tt_doubt_depth: 2,
        ..Parameters::DEFAULT
    };

    #[inline]
    fn from_to(&self, mv: Move) -> usize {
        (self.mover as usize * Square::BITS + mv.from().bit()) * Square::BITS + mv.to().bit()
    }

    /// A man from the left and a man from the right count as different pieces.
    #[inline]
    fn piece_to(&self, mv: Move) -> usize {
        let piece = if self.kings.contains(mv.from()) { 2 } else { (mv.from().bit() ^ mv.to().bit()) & 1 };
        (self.mover as usize * 3 + piece) * Square::BITS + mv.to().bit()
    }

    /// All the captures of a position take as many pieces, so it is where they start that tells them apart.
    #[inline]
    fn victim(&self, mv: Move) -> usize {
        usize::from(mv.from() < mv.to()) + 2 * usize::from((mv.captured() & self.kings).any())
    }

    #[inline]
    fn key_after(&self, mv: Move) -> Key {
        self.key_after_move(mv)
    }

    #[inline]
    fn is_recapture(&self, _: Move, _: usize) -> bool {
        false
    }

    #[inline]
    fn is_tactical(&self, mv: Move) -> bool {
        mv.is_capture() || self.promotes(mv)
    }

    /// A move that offers its piece forces the reply, as a check does. Every combination is a series of those.
    #[inline]
    fn check_test(&self) -> impl Fn(Move) -> bool {
        let (takers, empty) = (self.by_side(!self.mover), !self.occupied());
        move |mv| {
            let (piece, empty) = (Bitboard::of(mv.to()), empty | Bitboard::of(mv.from()));
            Direction::gather(|way| takers.step(way, piece).step(way, empty)).any()
        }
    }

    #[inline]
    fn gain(&self, mv: Move) -> i32 {
        let kings = (mv.captured() & self.kings).len() + usize::from(self.promotes(mv));
        MAN * mv.captured().len() as i32 + (KING - MAN) * kings as i32
    }

    /// Recaptures are compulsory and range over the board, so nothing can be said of them without searching.
    #[inline]
    fn see_at_least(&self, mv: Move, threshold: i32) -> bool {
        threshold <= 0 || self.gain(mv) >= threshold
    }

    /// Zugzwang is common.
    #[inline]
    fn null_move(&self) -> Option<Self> {
        None
    }

    #[inline]
    fn is_forced(&self) -> bool {
        self.must_capture()
    }

    /// Keeping more out of the TT, such as all of quiescence, is faster still but loses 50 to 80 Elo.
    #[inline]
    fn is_quick_to_resolve(&self) -> bool {
        self.must_capture()
    }

    #[inline]
    fn scale_by_rule50(&self, score: Score) -> Score {
        let left = self.plies_to_draw(Rules::default()) as i32;
        Score(score.0 * (left + 14) / 64)
    }

    #[inline]
    fn is_near_forced_draw(&self) -> bool {
        self.plies_to_draw(Rules::default()) < NEAR_DRAW
    }
}

/// To leave the other side without a move is the mate of draughts.
impl Mating for Draughts {
    fn mating_move(&self) -> Option<Move> {
        self.find_move(|mv| !self.play(mv).has_move())
    }
}
