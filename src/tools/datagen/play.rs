//! Playing one training game.

use std::ops::RangeInclusive;

use anyhow::Result;
use fastrand::Rng;

use super::{QuickPlayer, Teacher};
use crate::game::{Line, MoveClass, MoveList, Outcome, Ply, Score};
use crate::search::Searchable;
use crate::tools::adjudication;
use crate::tools::corpus::{ScoredGame, Turn};

/// A game this long is called a draw.
const MAX_PLIES: Ply = 400;
/// One game in this many is not adjudicated as won, so that the network also sees how to finish.
const PLAYED_OUT_ONE_IN: u32 = 8;
/// How many men a random ending has.
const ENDING_MEN: RangeInclusive<usize> = 4..=14;

/// What makes games differ, and when they are called.
#[derive(Clone, Debug)]
pub struct Recipe {
    /// How many random moves open a game.
    pub opening_plies: RangeInclusive<Ply>,
    /// The chance of a random move later on.
    pub random_moves: f32,
    /// The chance that any other is a [`QuickPlayer`]'s.
    pub quick_moves: f32,
    /// The chance that a game starts from a random ending.
    pub endings: f32,
    /// A lead that counts as a win.
    pub winning_lead: Score,
}

/// Who makes one thread's moves.
pub struct Players<G: Searchable> {
    /// The one that searches.
    pub teacher: Box<dyn Teacher<G>>,
    /// The one that does not.
    pub quick: QuickPlayer<G>,
}

pub(super) fn play_game<G: Searchable>(
    mut line: Line<G>,
    players: &mut Players<G>,
    recipe: &Recipe,
    rng: &mut Rng,
) -> Result<ScoredGame<G>> {
    let mut opening_plies = rng.usize(recipe.opening_plies.clone());
    if rng.f32() < recipe.endings
        && let Some(ending) = random_ending(*line.position(), rng)
    {
        (line, opening_plies) = (Line::new(ending, *line.rules()), 0);
    }
    let (start, tolerance) = (*line.position(), QuickPlayer::<G>::random_tolerance(rng));
    let lead = if rng.u32(..PLAYED_OUT_ONE_IN) == 0 { Score::MAX_ESTIMATE } else { recipe.winning_lead };
    let mut turns = Vec::new();
    let outcome = loop {
        if let Some(outcome) = line.ending().map(|ending| ending.outcome).or_else(|| adjudicate(&turns, lead)) {
            break outcome;
        }
        let (mv, score) = if turns.len() < opening_plies || rng.f32() < recipe.random_moves {
            let moves = line.position().legal_moves();
            (moves[rng.usize(..moves.len())], None)
        } else if rng.f32() < recipe.quick_moves
            && let Some((mv, score)) = players.quick.choose(line.position(), tolerance, rng)
        {
            (mv, Some(score))
        } else {
            let Some((mv, score)) = players.teacher.choose(&line)? else { break Outcome::Loss };
            (mv, score)
        };
        turns.push(Turn { code: G::encode(mv), score });
        line.play(mv);
    };
    Ok(ScoredGame { start, turns, outcome: outcome.relative_to(line.position().mover()) })
}

/// Plays at random, with many captures, until few men are left. Games seldom get there while they are still open.
fn random_ending<G: Searchable>(mut position: G, rng: &mut Rng) -> Option<G> {
    let men = rng.usize(ENDING_MEN);
    for _ in 0..MAX_PLIES {
        if position.men() <= men {
            return Some(position);
        }
        let mut moves = MoveList::<G>::new();
        if rng.bool() {
            position.generate(MoveClass::Tactical, |mv| moves.push(mv));
        }
        position = position.play(rng.choice(moves).or_else(|| rng.choice(position.legal_moves()))?);
    }
    None
}

fn adjudicate(turns: &[Turn], lead: Score) -> Option<Outcome> {
    let called = adjudication::verdict(turns.iter().map(|turn| turn.score), lead);
    called.or((turns.len() >= MAX_PLIES).then_some(Outcome::Draw))
}
