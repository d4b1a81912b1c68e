//! Checking that an evaluation scores a position as it scores the position's reflections.

use crate::eval::{Evaluate, Evaluator, Tapered, Term};
use crate::game::{Game, Score, Side};

/// A game whose rules treat both sides alike, and perhaps both wings.
pub trait Reflect: Game {
    /// The reflections that it has.
    const REFLECTIONS: &'static [Reflection] = &Reflection::ALL;

    /// The position with the sides exchanged, and the board turned to suit.
    fn flipped(&self) -> Self;
    /// The position with left and right exchanged. It loses whatever only one wing can have, such as castling rights.
    fn mirrored(&self) -> Self {
        *self
    }
}

/// A way of changing a position that leaves its worth to the mover as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reflection {
    /// See [`Reflect::flipped`].
    Flipped,
    /// See [`Reflect::mirrored`].
    Mirrored,
    /// The one after the other.
    Both,
}

impl Reflection {
    /// All three.
    pub const ALL: [Self; 3] = [Self::Flipped, Self::Mirrored, Self::Both];

    /// The position to compare with, and its image.
    fn pair<G: Reflect>(self, position: &G) -> [G; 2] {
        // Mirroring twice leaves out just what mirroring once does.
        let mirrored = position.mirrored();
        match self {
            Self::Flipped => [*position, position.flipped()],
            Self::Mirrored => [mirrored.mirrored(), mirrored],
            Self::Both => [mirrored.mirrored(), mirrored.flipped()],
        }
    }
}

/// A reflection that changed the score.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Asymmetry {
    /// Which.
    pub reflection: Reflection,
    /// The score before and after it.
    pub scores: [Score; 2],
    /// The terms that changed, if the evaluation has terms.
    pub terms: Vec<Term>,
}

/// Scores a position and its reflections, and returns those that differ.
pub fn asymmetries<G: Reflect + Evaluate>(position: &G, evaluator: &mut Evaluator<G>) -> Vec<Asymmetry> {
    let check = |reflection: Reflection| {
        let pair = reflection.pair(position);
        let scores = pair.map(|position| evaluator.evaluate(&position));
        (scores[0] != scores[1]).then(|| Asymmetry { reflection, scores, terms: differing_terms(&pair, evaluator) })
    };
    G::REFLECTIONS.iter().copied().filter_map(check).collect()
}

/// The terms that differ between two positions, for the mover or for the other side.
pub fn differing_terms<G: Evaluate>(pair: &[G; 2], evaluator: &Evaluator<G>) -> Vec<Term> {
    let of_side = |position: &G, side: Side| match evaluator {
        Evaluator::Network(_) | Evaluator::Noisy(_) => Vec::new(),
        Evaluator::Classic(classic) => classic.terms(position, side),
        Evaluator::Simple => {
            vec![("material", position.material(side)), ("piece squares", position.piece_squares(side))]
        }
    };
    let [before, after] =
        pair.map(|position| [position.mover(), !position.mover()].map(|side| of_side(&position, side)));
    let total =
        |terms: &[(Term, _)], name| -> Tapered { terms.iter().filter(|term| term.0 == name).map(|term| term.1).sum() };
    let mut names: Vec<Term> = before.iter().chain(&after).flatten().map(|term| term.0).collect();
    names.sort_unstable();
    names.dedup();
    names.retain(|name| before.iter().zip(&after).any(|(before, after)| total(before, *name) != total(after, *name)));
    names
}
