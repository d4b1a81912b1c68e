//! Calling a game whose scores leave no doubt.

use crate::game::{Outcome, Ply, Score};

/// A game is called when its scores have agreed for this many plies.
const DECIDED_PLIES: usize = 4;
const DRAWN_PLIES: usize = 16;
const DRAWN_WITHIN: i32 = 8;
const DRAWN_NOT_BEFORE: Ply = 70;

/// The result for the side that moves next, if there is no doubt. Each of `scores` is that of the side that moved.
pub fn verdict(scores: impl DoubleEndedIterator<Item = Option<Score>> + Clone, lead: Score) -> Option<Outcome> {
    let agree = |plies: usize, holds: &dyn Fn(Score) -> bool| {
        let recent = scores.clone().rev().take(plies).map_while(|score| score).enumerate();
        recent.filter(|&(age, score)| holds(if age % 2 == 0 { -score } else { score })).count() == plies
    };
    if agree(DECIDED_PLIES, &|score| score >= lead) {
        Some(Outcome::Win)
    } else if agree(DECIDED_PLIES, &|score| score <= -lead) {
        Some(Outcome::Loss)
    } else {
        let is_level = agree(DRAWN_PLIES, &|score| score.0.abs() <= DRAWN_WITHIN);
        (is_level && scores.count() >= DRAWN_NOT_BEFORE).then_some(Outcome::Draw)
    }
}
