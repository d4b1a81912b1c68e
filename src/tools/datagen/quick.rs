//! Sensible moves at a tenth of the cost of the shallowest search.

use fastrand::Rng;

use crate::eval::Evaluator;
use crate::game::{MoveClass, MoveList, Ply, Score};
use crate::search::Searchable;

/// How far exchanges and checks are followed.
const MOST_PLIES: Ply = 4;
/// After this many tries, a move that just keeps the score is good enough.
const EAGER_TRIES: i32 = 1;

/// Tries moves in random order, and plays the best so far as soon as it nearly keeps the position's score. So it
/// takes what hangs and saves what is attacked, and yet no two of its games are alike.
#[derive(Debug)]
pub struct QuickPlayer<G: Searchable>(pub Evaluator<G>);

impl<G: Searchable> QuickPlayer<G> {
    /// How much less a move may score with each try, in centipawns. Some games are careful and some careless.
    pub(super) fn random_tolerance(rng: &mut Rng) -> i32 {
        (rng.i32(4..=18) * G::SCALE / 250).max(1)
    }

    /// `expected` is the position's score, if the last move has told it.
    pub(super) fn choose(
        &mut self,
        position: &G,
        expected: Option<Score>,
        tolerance: i32,
        rng: &mut Rng,
    ) -> Option<(G::Move, Score)> {
        let (mut moves, mut best) = (MoveList::<G>::new(), None);
        position.generate(MoveClass::Tactical, |mv| moves.push(mv));
        // Captures are few among the moves, and games would seldom trade if they had to wait their turn.
        let mut captures = moves.len();
        position.generate(MoveClass::Quiet, |mv| moves.push(mv));
        let score = expected.unwrap_or_else(|| self.resolve(position, -Score::INFINITE, Score::INFINITE, MOST_PLIES));
        // The larger a lead, the less a few centipawns matter.
        let tolerance = tolerance + score.0.abs() / 32;
        let mut wanted = score + EAGER_TRIES * tolerance;
        for tried in 0..moves.len() {
            let pick = rng.usize(tried..if tried < captures { captures } else { moves.len() });
            moves.swap(tried, pick);
            captures = if rng.u8(..4) == 0 { 0 } else { captures };
            if !position.see_at_least(moves[tried], 0) {
                continue;
            }
            let alpha = best.map_or(-Score::INFINITE, |(_, score)| score);
            let score = -self.resolve(&position.play(moves[tried]), -Score::INFINITE, -alpha, MOST_PLIES);
            if score > alpha {
                best = Some((moves[tried], score));
            }
            if score.max(alpha) >= wanted {
                break;
            }
            wanted = wanted - tolerance;
        }
        best
    }

    /// A quiescence search that follows only the best winning capture.
    fn resolve(&mut self, position: &G, alpha: Score, beta: Score, plies: Ply) -> Score {
        let is_forced = position.is_forced() && plies > 0;
        let mut best = if is_forced { -Score::MAX_ESTIMATE } else { self.0.evaluate(position) };
        if best >= beta || plies == 0 {
            return best;
        }
        let mut moves = MoveList::<G>::new();
        if is_forced {
            position.generate(MoveClass::All, |mv| moves.push(mv));
        } else {
            position.generate(MoveClass::Tactical, |mv| moves.extend(position.see_at_least(mv, 1).then_some(mv)));
            let greatest = moves.drain(..).max_by_key(|&mv| position.gain(mv));
            moves.extend(greatest);
        }
        for &mv in &moves {
            best = best.max(-self.resolve(&position.play(mv), -beta, -alpha.max(best), plies - 1));
            if best >= beta {
                break;
            }
        }
        best
    }
}
