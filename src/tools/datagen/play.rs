//! Playing one training game.

use std::ops::RangeInclusive;

use anyhow::Result;
use fastrand::Rng;

use super::Teacher;
use crate::game::{Game, Line, Outcome, Ply, Score};
use crate::tools::corpus::{ScoredGame, Turn};

/// A game this long is called a draw.
const MAX_PLIES: Ply = 400;
/// A game is adjudicated when its scores have agreed for this many plies.
const DECIDED_PLIES: usize = 4;
const DRAWN_PLIES: usize = 16;
const DRAWN_WITHIN: i32 = 8;
const DRAWN_NOT_BEFORE: Ply = 70;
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

/// The result for the side that moves next, if the scores leave no doubt.
fn adjudicate(turns: &[Turn], lead: Score) -> Option<Outcome> {
    let agree = |plies: usize, holds: &dyn Fn(Score) -> bool| {
        let mut recent = turns.iter().rev().take(plies).enumerate();
        turns.len() >= plies
            && recent.all(|(age, turn)| turn.score.is_some_and(|s| holds(if age % 2 == 0 { -s } else { s })))
    };
    if agree(DECIDED_PLIES, &|score| score >= lead) {
        Some(Outcome::Win)
    } else if agree(DECIDED_PLIES, &|score| score <= -lead) {
        Some(Outcome::Loss)
    } else {
        let level = turns.len() >= DRAWN_NOT_BEFORE && agree(DRAWN_PLIES, &|score| score.0.abs() <= DRAWN_WITHIN);
        (level || turns.len() >= MAX_PLIES).then_some(Outcome::Draw)
    }
}
