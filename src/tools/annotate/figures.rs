//! Accuracy, mean loss and counts of errors.

use minijinja::{Value, context};

use super::{Review, Reviewable};
use crate::eval::Tapered;
use crate::game::{Ply, Score, Side};

/// The loss of expected score that divides a move's accuracy by e.
const ACCURACY_SCALE: f64 = 0.22;
/// No move counts as less accurate, or one blunder would bring the harmonic mean to nothing.
const LEAST_ACCURACY: f64 = 0.1;
/// For the mean loss, a lead counts only up to so many centipawns.
const MOST_LEAD: Score = Score(1000);

/// How well some moves were played.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Figures {
    pub moves: usize,
    /// The sums of the moves' accuracies, and of their inverses.
    accuracies: f64,
    inverses: f64,
    centipawns: i64,
    /// By [`Severity`](super::judgement::Severity).
    pub errors: [usize; 3],
}

impl Figures {
    /// Those of one player in one game.
    pub fn of<G: Reviewable>(review: &Review<G>, side: Side) -> Self {
        let mut figures = Self::default();
        plies_of(review, side).for_each(|ply| figures.add(review, ply));
        figures
    }

    pub fn add<G: Reviewable>(&mut self, review: &Review<G>, ply: Ply) {
        let accuracy = (-review.loss(ply) / ACCURACY_SCALE).exp().max(LEAST_ACCURACY);
        let [best, played] =
            [review.positions[ply].score, review.moves[ply].score].map(|it| it.clamp(-MOST_LEAD, MOST_LEAD));
        self.moves += 1;
        self.accuracies += accuracy;
        self.inverses += accuracy.recip();
        self.centipawns += i64::from((best - played).max(0));
        review.moves[ply].judgement.iter().for_each(|judgement| self.errors[judgement.severity as usize] += 1);
    }

    /// Halfway between the arithmetic and the harmonic mean, so that many easy moves do not hide a blunder.
    pub fn accuracy(&self) -> String {
        self.write(|moves| format!("{:.0}%", 50.0 * (self.accuracies / moves + moves / self.inverses)))
    }

    /// In centipawns a move.
    pub fn mean_loss(&self) -> String {
        self.write(|moves| format!("{:.0}", self.centipawns as f64 / moves))
    }

    /// What a page shows.
    pub fn context(&self) -> Value {
        context! { moves => self.moves, accuracy => self.accuracy(), mean_loss => self.mean_loss(), errors => self.errors.to_vec() }
    }

    fn write(&self, mean: impl Fn(f64) -> String) -> String {
        if self.moves == 0 { "–".to_owned() } else { mean(self.moves as f64) }
    }
}

/// The plies at which `side` moved.
pub(super) fn plies_of<G: Reviewable>(review: &Review<G>, side: Side) -> impl Iterator<Item = Ply> {
    (0..review.moves.len()).filter(move |&ply| review.positions[ply].position.mover() == side)
}

/// The phases of a game, as players speak of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum GamePhase {
    Opening,
    Middlegame,
    Endgame,
}

impl GamePhase {
    /// The phase of each position. A game never goes back to an earlier one.
    pub fn of_each<G: Reviewable>(review: &Review<G>) -> Vec<Self> {
        let phase = |position: &G| match Tapered(0, 100).at(position.phase()) >= G::ENDGAME_PHASE {
            true => Self::Endgame,
            false if position.plies_played() < G::OPENING_PLIES => Self::Opening,
            false => Self::Middlegame,
        };
        let advance = |reached: &mut Self, position| {
            *reached = phase(position).max(*reached);
            Some(*reached)
        };
        review.positions.iter().map(|analysis| &analysis.position).scan(Self::Opening, advance).collect()
    }

    /// Its key among the phrases.
    pub fn name(self) -> &'static str {
        ["opening", "middlegame", "endgame"][self as usize]
    }
}
