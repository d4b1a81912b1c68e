//! From stored games to the positions and targets that a network learns.

use crate::game::{Outcome, Score};
use crate::network::logistic;
use crate::search::Searchable;
use crate::tools::corpus::ScoredGame;

/// A position, and the winning chances that the network should give its mover.
#[derive(Clone, Copy, Debug)]
pub struct Sample<G> {
    pub position: G,
    pub target: f32,
}

/// The quiet positions of a stored game. Their target is the teacher's score, blended with `result_weight` of the
/// result unless a later random move has made that meaningless.
pub fn of_game<G: Searchable>(body: &[u8], result_weight: f32) -> Vec<Sample<G>> {
    let Some(game) = ScoredGame::<G>::from_body(body) else { return Vec::new() };
    let last_random = game.turns.iter().rposition(|turn| turn.score.is_none());
    let sample = |(ply, (position, mv, score)): (usize, (G, G::Move, Option<Score>))| {
        let score = score.filter(|_| is_quiet(&position, mv))?;
        let weight = if Some(ply) > last_random { result_weight } else { 0.0 };
        Some(Sample { position, target: target::<G>(score, game.outcome.relative_to(position.mover()), weight) })
    };
    let mut samples = Vec::with_capacity(game.turns.len());
    samples.extend(game.replay().enumerate().filter_map(sample));
    samples
}

/// Quiescence search resolves checks and winning captures before it believes an evaluation.
fn is_quiet<G: Searchable>(position: &G, best: G::Move) -> bool {
    !(position.is_forced() || (position.is_tactical(best) && position.see_at_least(best, 1)))
}

fn target<G: Searchable>(score: Score, outcome: Outcome, result_weight: f32) -> f32 {
    logistic(score.0 as f32 / G::SCALE as f32) * (1.0 - result_weight) + outcome.points() * result_weight
}
