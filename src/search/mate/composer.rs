//! What a problem's composer wants to know of it, beyond its solution.

use super::cooks::Cook;
use super::intended::IntendedResult;
use super::{Mating, positions};
use crate::game::Ply;
use crate::options::Setting;

/// Whether USI's `go mate` examines a problem.
pub const MATE_COMPOSER: Setting<bool> = Setting::switch(
    "MateComposer",
    false,
    "In `go mate`, leave out futile interpositions, and report other solutions and pieces left in hand.",
);

/// The findings on a problem.
#[derive(Clone, Debug)]
pub struct ComposerReport<G: Mating> {
    /// Whether it has been proved that there is no shorter mate.
    pub is_shortest: bool,
    /// What the attacker still holds at the mate, as an SFEN has it.
    pub left_in_hand: String,
    /// The other solutions.
    pub cooks: Vec<Cook<G::Move>>,
    /// How many of the attacker's other moves were neither proved nor disproved.
    pub unsettled_moves: usize,
    /// What was found of the author's solution, if there is one.
    pub intended: Option<IntendedResult<G::Move>>,
}

impl<G: Mating> ComposerReport<G> {
    /// Each finding in a sentence, for the solution `line`, if there is one, and the author's line.
    pub fn remarks(
        &self,
        start: &G,
        line: Option<&[G::Move]>,
        intended: &[G::Move],
        write_move: impl Fn(&G, G::Move) -> String,
    ) -> Vec<String> {
        let write = |position: &G, moves: &[G::Move]| {
            let words = positions(position, moves).into_iter().zip(moves);
            words.map(|(position, &mv)| write_move(&position, mv)).collect::<Vec<_>>().join(" ")
        };
        let mut remarks = Vec::new();
        if let Some(line) = line {
            let proved = if self.is_shortest { "proved" } else { "not proved" };
            remarks.push(format!("mate in {}, {proved} the shortest", count(line.len(), "ply", "plies")));
            remarks.extend((!self.left_in_hand.is_empty()).then(|| format!("left in hand: {}", self.left_in_hand)));
            let along = positions(start, line);
            remarks.extend(self.cooks.iter().map(|Cook { ply, kind, moves }| {
                format!("{} at ply {}: {}", kind.name(), ply + 1, write(&along[*ply], moves))
            }));
            if self.unsettled_moves > 0 {
                remarks.push(format!("{} left unsettled", count(self.unsettled_moves, "other move", "other moves")));
            } else if self.cooks.is_empty() {
                remarks.push("no other solution".to_owned());
            }
        }
        let along = positions(start, intended);
        let (at, own) = (|ply: Ply, mv| write(&along[ply], &[mv]), |ply: Ply| write(&along[ply], &intended[ply..=ply]));
        remarks.extend(self.intended.map(|result| {
            let wrong = |ply: Ply, cause: String| format!("is wrong at ply {}: {} {cause}", ply + 1, own(ply));
            "the given solution ".to_owned()
                + &match result {
                    IntendedResult::Correct => "is correct".to_owned(),
                    IntendedResult::Unsettled => "could not be checked within the limits".to_owned(),
                    IntendedResult::Unfinished => "stops before the mate".to_owned(),
                    IntendedResult::NotACheck(ply) => wrong(ply, "is not a check".to_owned()),
                    IntendedResult::Refuted(ply, None) => wrong(ply, "stalemates".to_owned()),
                    IntendedResult::Refuted(ply, Some(mv)) => wrong(ply, format!("is refuted by {}", at(ply + 1, mv))),
                    IntendedResult::LongerDefence(ply, mv) => {
                        wrong(ply, format!("is mated sooner than {}", at(ply, mv)))
                    }
                    IntendedResult::QuickerMate(ply, mv) => wrong(ply, format!("mates later than {}", at(ply, mv))),
                    IntendedResult::FutileInterposition(ply) => wrong(ply, "is a futile interposition".to_owned()),
                }
        }));
        remarks
    }
}

fn count(number: usize, one: &str, many: &str) -> String {
    format!("{number} {}", if number == 1 { one } else { many })
}
