//! What the searches say of a game's moves.

use crate::game::{Game, Score};
use crate::nnue::Nnue;
use crate::nnue::logistic;
use crate::record::{Action, Glyph, Record, Recorded, Step, Variation};

/// What a search found in a position.
#[derive(Clone, Debug)]
pub(super) struct PositionAnalysis<G: Game> {
    pub position: G,
    /// Its worth to the mover.
    pub score: Score,
    /// The best line. It is empty if the game is over.
    pub line: Vec<G::Move>,
}

impl<G: Game> PositionAnalysis<G> {
    /// Its worth to the first player.
    pub fn lead(&self) -> Score {
        self.position.mover().pick(self.score, -self.score)
    }
}

/// The share of a point that a player with this score can expect.
pub(super) fn chances<G: Nnue>(score: Score) -> f64 {
    logistic(score.0 as f32 / G::SCALE as f32).into()
}

/// How bad a move is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Judgement {
    /// It loses 5 points in 100 of the mover's chances.
    Inaccuracy,
    /// It loses 10.
    Mistake,
    /// It loses 15.
    Blunder,
}

impl Judgement {
    pub(super) const ALL: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    /// The verdict on a move worth `played` where `best` was to be had.
    pub(super) fn of<G: Nnue>(best: Score, played: Score) -> Option<Self> {
        let loss = chances::<G>(best) - chances::<G>(played);
        Self::ALL.into_iter().zip([0.05, 0.10, 0.15]).rfind(|&(_, least)| loss >= least).map(|(verdict, _)| verdict)
    }

    pub(super) fn glyph(self) -> Glyph {
        [Glyph::INACCURACY, Glyph::MISTAKE, Glyph::BLUNDER][self as usize]
    }
}

/// The analysis of a game's main line.
#[derive(Clone, Debug)]
pub struct Review<G: Game> {
    /// For the position before each move, and for the last.
    pub(super) findings: Vec<PositionAnalysis<G>>,
    /// For each move.
    pub(super) verdicts: Vec<Option<Judgement>>,
}

impl<G: Recorded> Review<G> {
    /// Adds scores, verdicts and better lines to the record, where it does not have them already.
    pub fn mark(&self, record: &mut Record<G>) {
        for (ply, (step, [before, after])) in
            record.main.steps.iter_mut().zip(self.findings.array_windows()).enumerate()
        {
            if !after.line.is_empty() && !step.all_comments().any(|comment| G::has_score(comment)) {
                step.comments.push(G::write_score(after.lead()));
            }
            if let Some(verdict) = self.verdicts[ply] {
                blame(step, verdict, before);
            }
        }
        if record.tags.get("Annotator").is_none() {
            record.tags.push("Annotator", "Marid");
        }
    }
}

fn blame<G: Recorded>(step: &mut Step<G>, verdict: Judgement, better: &PositionAnalysis<G>) {
    let Some(&best) = better.line.first() else { return };
    let remark = format!("{verdict:?}. {} was best.", better.position.write_human(best));
    if step.all_comments().any(|comment| comment.contains(&remark)) {
        return;
    }
    step.comments.push(remark);
    if step.glyphs.iter().all(|glyph| glyph.verdict().is_none()) {
        step.glyphs.insert(0, verdict.glyph());
    }
    let mut steps: Vec<_> = better.line.iter().map(|&mv| Step::new(Action::Move(mv))).collect();
    steps[0].comments.push(G::write_score(better.lead()));
    step.variations.push(Variation { steps, ..Variation::default() });
}
