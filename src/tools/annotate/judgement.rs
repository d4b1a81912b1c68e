//! How bad a move is: by the expected score that it loses, or by the mate that it misses or allows.

use super::{Language, Reviewable};
use crate::eval::{Handcrafted, Wdl};
use crate::game::Score;
use crate::record::Glyph;

/// The marks of errors, mildest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Severity {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Severity {
    /// The least expected score that each loses.
    const LOSSES: [(Self, f64); 3] = [(Self::Blunder, 0.15), (Self::Mistake, 0.10), (Self::Inaccuracy, 0.05)];
    /// For each, the longest mate, in moves, that it takes to miss or allow. The shorter a mate, the plainer.
    const MATES: [(Self, i32); 3] = [(Self::Blunder, 1), (Self::Mistake, 3), (Self::Inaccuracy, 5)];

    fn of_loss(loss: f64) -> Option<Self> {
        Self::LOSSES.into_iter().find(|&(_, least)| loss >= least).map(|(severity, _)| severity)
    }

    fn of_mate(mate: Score) -> Option<Self> {
        let moves = mate.mate_moves()?.abs();
        Self::MATES.into_iter().find(|&(_, longest)| moves <= longest).map(|(severity, _)| severity)
    }

    /// Its key among the phrases, and its class in a page.
    pub fn name(self) -> &'static str {
        ["inaccuracy", "mistake", "blunder"][self as usize]
    }

    pub fn glyph(self) -> Glyph {
        [Glyph::INACCURACY, Glyph::MISTAKE, Glyph::BLUNDER][self as usize]
    }
}

/// The verdict on an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Judgement {
    pub severity: Severity,
    /// The score of the mate that it misses or, if negative, allows.
    mate: Option<Score>,
}

impl Judgement {
    /// The verdict on a move worth `played`, where `best` was to be had.
    pub fn of<G: Handcrafted>(position: &G, best: Score, played: Score) -> Option<Self> {
        let is_mate = |score: &Score| score.mate_plies().is_some();
        let missed = Some(best).filter(|best| is_mate(best) && best.is_win() && !played.is_win());
        let allowed = Some(played).filter(|played| is_mate(played) && played.is_loss() && !best.is_loss());
        // A slower mate is as good as a quick one, unless the game could have ended at once.
        let delayed = Some(best).filter(|&best| best == Score::mate_in(1) && played < best);
        let severities = [
            Severity::of_loss(expected_loss(position, best, played)),
            missed.and_then(Severity::of_mate),
            allowed.and_then(Severity::of_mate),
            delayed.and(Some(Severity::Mistake)),
        ];
        Some(Self { severity: severities.into_iter().max()??, mate: missed.or(allowed).or(delayed) })
    }

    /// A sentence on the mate that the move misses or allows, if it does.
    pub fn cause<G: Reviewable>(self, language: Language) -> Option<String> {
        let length = G::mate_length(self.mate?)?;
        // The mate that a move allows is counted from the reply.
        let (key, length) =
            if length > 0 { ("missed", length) } else { ("allowed", -length - i32::from(G::COUNTS_PLIES)) };
        Some(language.say(&[key, if G::HAS_MATE { "Mate" } else { "Win" }].concat(), &[&length]))
    }
}

/// How much of a point the mover can expect less with `played` than with `best`.
pub(super) fn expected_loss<G: Handcrafted>(position: &G, best: Score, played: Score) -> f64 {
    (Wdl::of(position, best).expected_score() - Wdl::of(position, played).expected_score()).max(0.0)
}

#[cfg(test)]
mod tests {
    use super::Severity::{Blunder, Inaccuracy, Mistake};
    use super::*;
    use crate::chess::Chess;
    use crate::game::Game;

    #[test]
    fn mates_have_rules_of_their_own_however_large_the_lead() {
        let (mate, mated, won) =
            (|moves: usize| Score::mate_in(2 * moves - 1), |moves: usize| -Score::mate_in(2 * moves), Score(9000));
        for (best, played, severity) in [
            (mate(1), won, Some(Blunder)),
            (mate(1), mate(3), Some(Mistake)),
            (mate(1), mate(1), None),
            (mate(2), mate(6), None),
            (mate(3), won, Some(Mistake)),
            (mate(5), won, Some(Inaccuracy)),
            (mate(6), won, None),
            (mate(9), Score::DRAW, Some(Blunder)),
            (-won, mated(1), Some(Blunder)),
            (-won, mated(3), Some(Mistake)),
            (-won, mated(5), Some(Inaccuracy)),
            (mated(4), mated(1), None),
        ] {
            let judgement = Judgement::of(&Chess::start(), best, played);
            assert_eq!(judgement.map(|it| it.severity), severity, "{best:?} {played:?}");
        }
    }
}
