//! What the searches say of a game, and writing that into its record.

use thin_vec::ThinVec;

use super::judgement::{Judgement, expected_loss};
use super::{BookExit, Language, Reviewable};
use crate::game::{Game, Ply, Score, Side};
use crate::record::{Action, Format, Record, Step, Variation};
use crate::study::PositionAnalysis;

/// A move that could have been played.
#[derive(Clone, Copy, Debug)]
pub(super) struct Attempt<G: Game> {
    pub mv: G::Move,
    /// Its worth to the mover.
    pub score: Score,
    /// The best answer to it.
    pub reply: Option<G::Move>,
}

/// What is thought of a move that was played.
#[derive(Clone, Debug)]
pub(super) struct MoveReview<G: Game> {
    /// Its worth to the mover.
    pub score: Score,
    pub judgement: Option<Judgement>,
    /// For an error, if they were asked for: the best move, the played one, and then all others.
    pub attempts: Vec<Attempt<G>>,
}

/// The analysis of a game's main line.
#[derive(Clone, Debug)]
pub struct Review<G: Game> {
    /// The position before each move, and the last.
    pub(super) positions: Vec<PositionAnalysis<G>>,
    pub(super) moves: Vec<MoveReview<G>>,
    pub(super) annotator: String,
}

/// A game with all that is known of it, for pages and summaries.
#[derive(Clone, Copy)]
pub struct ReviewedGame<'a, G: Game> {
    /// Its place in the output, from 1.
    pub number: usize,
    /// The record, as it was read.
    pub record: &'a Record<G>,
    /// Its analysis.
    pub review: &'a Review<G>,
    /// Where it left the book, if there is one.
    pub book_exit: Option<&'a BookExit>,
}

impl<G: Reviewable> ReviewedGame<'_, G> {
    /// A player's name, or else the side's.
    pub(super) fn player(&self, side: Side, language: Language) -> String {
        let name = self.record.player(side).filter(|name| is_known(name));
        name.map_or_else(|| language.say(G::PLAYERS[side], &[]), String::from)
    }
}

/// Whether a tag's value is more than a placeholder.
pub(super) fn is_known(value: &str) -> bool {
    !value.chars().all(|c| matches!(c, '?' | '.' | '-'))
}

impl<G: Reviewable> Review<G> {
    /// The expected score that a move loses.
    pub(super) fn loss(&self, ply: Ply) -> f64 {
        expected_loss(&self.positions[ply].position, self.positions[ply].score, self.moves[ply].score)
    }

    /// Adds scores, verdicts and better lines to a record that is to be written in `format`, where it lacks them.
    pub fn mark(&self, record: &mut Record<G>, format: &Format<G>, language: Language) {
        add_analysis(&mut record.main.comments, &self.positions[0], format);
        let reviews = self.positions.array_windows().zip(&self.moves);
        for (step, ([before, after], review)) in record.main.steps.iter_mut().zip(reviews) {
            if !after.line.is_empty() && !step.all_comments().any(|comment| G::has_score(comment)) {
                step.comments.push(G::write_score(after.lead()));
            }
            add_analysis(&mut step.comments, after, format);
            if let Some(judgement) = review.judgement {
                add_verdict(step, judgement, before, language);
            }
        }
        if record.tags.get("Annotator").is_none() {
            record.tags.push("Annotator", &self.annotator);
        }
    }
}

/// Adds the comments that GUIs read. Another program's analysis stays beside them, but the same is not given twice.
fn add_analysis<G: Reviewable>(comments: &mut ThinVec<String>, analysis: &PositionAnalysis<G>, format: &Format<G>) {
    for comment in if analysis.line.is_empty() { Vec::new() } else { G::analysis_comments(analysis, format) } {
        if !comments.iter().any(|own| own.contains(&comment)) {
            comments.push(comment);
        }
    }
}

fn add_verdict<G: Reviewable>(
    step: &mut Step<G>,
    judgement: Judgement,
    better: &PositionAnalysis<G>,
    language: Language,
) {
    let Some(&best) = better.line.first() else { return };
    let (severity, best) =
        (language.say(judgement.severity.name(), &[]), better.position.write_reply(best, better.last));
    let remark = language.say("remark", &[&severity, &best]);
    if step.all_comments().any(|comment| comment.contains(&remark)) {
        return;
    }
    step.comments.extend([remark].into_iter().chain(judgement.cause::<G>(language)));
    if step.glyphs.iter().all(|glyph| glyph.verdict().is_none()) {
        step.glyphs.insert(0, judgement.severity.glyph());
    }
    let mut steps: Vec<_> = better.line.iter().map(|&mv| Step::new(Action::Move(mv))).collect();
    steps[0].comments.push(G::write_score(better.lead()));
    step.variations.push(Variation { steps, ..Variation::default() });
}
