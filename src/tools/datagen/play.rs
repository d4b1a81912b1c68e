//! Playing one training game.

use std::ops::RangeInclusive;

use anyhow::Result;
use fastrand::Rng;

use super::Teacher;
use crate::game::{Game, Line, Outcome, Ply, Score};
use crate::tools::adjudication;
use crate::tools::corpus::{ScoredGame, Turn};

/// A game this long is called a draw.
const MAX_PLIES: Ply = 400;
/// One game in this many is not adjudicated as won, so that the network also sees how to finish.
const PLAYED_OUT_ONE_IN: u32 = 8;

/// What makes games differ, and when they are called.
#[derive(Clone, Debug)]
pub struct Recipe {
    /// How many random moves open a game.
    pub opening_plies: RangeInclusive<Ply>,
    /// The chance of a random move later on.
    pub random_moves: f32,
    /// A lead that counts as a win.
    pub winning_lead: Score,
}

pub(super) fn play_game<G: Game>(
    mut line: Line<G>,
    teacher: &mut dyn Teacher<G>,
    recipe: &Recipe,
    rng: &mut Rng,
) -> Result<ScoredGame<G>> {
    let start = *line.position();
    let opening_plies = rng.usize(recipe.opening_plies.clone());
    let lead = if rng.u32(..PLAYED_OUT_ONE_IN) == 0 { Score::MAX_ESTIMATE } else { recipe.winning_lead };
    let mut turns = Vec::new();
    let outcome = loop {
        if let Some(outcome) = line.ending().map(|ending| ending.outcome).or_else(|| adjudicate(&turns, lead)) {
            break outcome;
        }
        let (mv, score) = if turns.len() < opening_plies || rng.f32() < recipe.random_moves {
            let moves = line.position().legal_moves();
            (moves[rng.usize(..moves.len())], None)
        } else {
            let Some((mv, score)) = teacher.choose(&line)? else { break Outcome::Loss };
            (mv, score)
        };
        turns.push(Turn { code: G::encode(mv), score });
        line.play(mv);
    };
    Ok(ScoredGame { start, turns, outcome: outcome.relative_to(line.position().mover()) })
}

fn adjudicate(turns: &[Turn], lead: Score) -> Option<Outcome> {
    let called = adjudication::verdict(turns.iter().map(|turn| turn.score), lead);
    called.or((turns.len() >= MAX_PLIES).then_some(Outcome::Draw))
}
