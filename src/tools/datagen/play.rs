//! Playing one training game, and its variations.

use std::ops::{Range, RangeInclusive};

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
    /// The chance that a position starts a variation.
    pub variations: f32,
    /// The length of one.
    pub variation_plies: Ply,
}

/// Who makes one thread's moves.
pub struct Players<G: Searchable> {
    /// The one that searches.
    pub teacher: Box<dyn Teacher<G>>,
    /// The one that does not.
    pub quick: QuickPlayer<G>,
}

impl<G: Searchable> Players<G> {
    /// A game, and then its variations.
    pub(super) fn play(&mut self, opening: Line<G>, recipe: &Recipe, rng: &mut Rng) -> Result<Vec<ScoredGame<G>>> {
        let rules = *opening.rules();
        let ending = (rng.f32() < recipe.endings).then(|| random_ending(*opening.position(), rng)).flatten();
        let (line, random_plies) = match ending {
            Some(ending) => (Line::new(ending, rules), 0),
            None => (opening, rng.usize(recipe.opening_plies.clone())),
        };
        let mut games = vec![self.play_out(line, random_plies..MAX_PLIES, recipe, rng)?];
        let scored = games[0].replay().filter_map(|(position, _, score)| score.and(Some(position)));
        for root in scored.filter(|_| rng.f32() < recipe.variations).collect::<Vec<G>>() {
            games.push(self.play_variation(Line::new(root, rules), recipe, rng)?);
        }
        Ok(games)
    }

    /// A few quick moves from a position of a good game, as in the tree of a search.
    fn play_variation(&mut self, root: Line<G>, recipe: &Recipe, rng: &mut Rng) -> Result<ScoredGame<G>> {
        let quick = Recipe { quick_moves: 1.0, ..recipe.clone() };
        let mut variation = self.play_out(root, 0..recipe.variation_plies + 1, &quick, rng)?;
        // It is broken off. A last move without a score keeps training from believing its result.
        if let Some(last) = variation.turns.last_mut() {
            last.score = None;
        }
        Ok(variation)
    }

    /// Plays at random up to the start of `plies`, and calls the game a draw at their end.
    fn play_out(
        &mut self,
        mut line: Line<G>,
        plies: Range<Ply>,
        recipe: &Recipe,
        rng: &mut Rng,
    ) -> Result<ScoredGame<G>> {
        let (start, tolerance) = (*line.position(), QuickPlayer::<G>::random_tolerance(rng));
        let lead = if rng.u32(..PLAYED_OUT_ONE_IN) == 0 { Score::MAX_ESTIMATE } else { recipe.winning_lead };
        let mut turns: Vec<Turn> = Vec::new();
        let outcome = loop {
            if let Some(outcome) = line.ending().map(|end| end.outcome).or_else(|| adjudicate(&turns, lead, plies.end))
            {
                break outcome;
            }
            let expected = turns.last().and_then(|turn| turn.score).map(|score| -score);
            let (mv, score) = if turns.len() < plies.start || rng.f32() < recipe.random_moves {
                let moves = line.position().legal_moves();
                (moves[rng.usize(..moves.len())], None)
            } else if rng.f32() < recipe.quick_moves
                && let Some((mv, score)) = self.quick.choose(line.position(), expected, tolerance, rng)
            {
                (mv, Some(score))
            } else {
                let Some((mv, score)) = self.teacher.choose(&line)? else { break Outcome::Loss };
                (mv, score)
            };
            turns.push(Turn { code: G::encode(mv), score });
            line.play(mv);
        };
        Ok(ScoredGame { start, turns, outcome: outcome.relative_to(line.position().mover()) })
    }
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

fn adjudicate(turns: &[Turn], lead: Score, most_plies: Ply) -> Option<Outcome> {
    let called = adjudication::verdict(turns.iter().map(|turn| turn.score), lead);
    called.or((turns.len() >= most_plies).then_some(Outcome::Draw))
}
