//! Going through a game with a shallow search, and finding how the weights should change.

use super::model::Vector;
use super::{Aim, Example, Marks};
use crate::eval::{Classic, Evaluator};
use crate::game::{Line, Outcome, Score};
use crate::nnue::logistic;
use crate::search::{Control, Depth, Limits, Searchable, Searcher, SharedTables, Task};

/// A move that scores this fraction of the game's `SCALE` below the one played counts as a quarter of a rival.
const RIVALRY: f32 = 1.0 / 8.0;
/// A slope below this is not worth following.
const NEGLIGIBLE: f32 = 1e-3;

/// One thread's search.
pub struct Learner<G: Searchable> {
    pub searcher: Searcher<G>,
    pub table: SharedTables,
    /// The evaluation without weights.
    pub plain: Classic<G>,
    pub depth: Depth,
}

/// The position whose evaluation gave a search its score.
struct Leaf<G> {
    position: G,
    score: Score,
}

impl<G: Searchable> Learner<G> {
    /// Starts afresh with another evaluation.
    pub fn reset(&mut self, evaluator: Evaluator<G>) {
        self.searcher.evaluator = evaluator;
        self.searcher.clear();
        self.table.clear();
    }

    /// Marks each position of a game that offers a choice, and adds the gradient of the loss if there is one.
    pub fn study(&mut self, game: &Example<G>, aim: Aim, mut gradient: Option<&mut Vector>) -> Marks {
        let limits = Limits { depth: Some(self.depth), ..Limits::default() };
        let (mut task, mut marks) = (Task::new(Line::new(game.start, game.rules), limits), Marks::default());
        for &mv in &game.moves {
            let (position, moves) = (*task.line.position(), task.line.position().legal_moves());
            let mut slopes = Vec::new();
            if moves.len() > 1 {
                marks = marks.and(match (aim, game.result) {
                    (Aim::Results, Some(result)) => {
                        task.moves = moves.to_vec();
                        self.predict(&task, mv, result.relative_to(position.mover()), &mut slopes)
                    }
                    _ => self.compare(&mut task, mv, &moves, &mut slopes),
                });
            }
            if let Some(gradient) = &mut gradient {
                slopes.retain(|(leaf, slope): &(Leaf<G>, f32)| slope.abs() > NEGLIGIBLE && !leaf.score.is_decisive());
                for (leaf, slope) in slopes {
                    gradient.add_gradient(&self.plain, &leaf.position, position.mover(), slope);
                }
            }
            task.line.play(mv);
        }
        marks
    }

    fn search(&mut self, task: &Task<G>) -> Option<(G::Move, Leaf<G>)> {
        let line = self.searcher.search(task, &self.table, &Control::new(None), None).into_iter().next()?;
        let position = line.moves.iter().fold(*task.line.position(), |position, &mv| position.play(mv));
        Some((line.moves[0], Leaf { position, score: line.score }))
    }

    /// Bonanza's loss: a smooth count of the moves that the search prefers to the one played.
    fn compare(
        &mut self,
        task: &mut Task<G>,
        played: G::Move,
        moves: &[G::Move],
        slopes: &mut Vec<(Leaf<G>, f32)>,
    ) -> Marks {
        let mut leaf_of = |mv| {
            task.moves = vec![mv];
            self.search(task).map(|(_, leaf)| leaf)
        };
        let Some(own) = leaf_of(played) else { return Marks::default() };
        let (mut loss, mut is_best, mut own_slope) = (0.0, true, 0.0);
        for rival in moves.iter().filter(|&&mv| mv != played).filter_map(|&mv| leaf_of(mv)) {
            let rivalry = logistic((rival.score - own.score) as f32 / (RIVALRY * G::SCALE as f32));
            (loss, is_best) = (loss + rivalry, is_best && rival.score < own.score);
            own_slope -= rivalry * (1.0 - rivalry);
            slopes.push((rival, rivalry * (1.0 - rivalry)));
        }
        slopes.push((own, own_slope));
        Marks { positions: 1, agreements: is_best.into(), loss: loss.into() }
    }

    /// The squared error of the winning chances.
    fn predict(&mut self, task: &Task<G>, played: G::Move, result: Outcome, slopes: &mut Vec<(Leaf<G>, f32)>) -> Marks {
        let Some((best, leaf)) = self.search(task) else { return Marks::default() };
        let chances = logistic(leaf.score.0 as f32 / G::SCALE as f32);
        let error = chances - result.points();
        slopes.push((leaf, error * chances * (1.0 - chances)));
        Marks { positions: 1, agreements: (best == played).into(), loss: error.powi(2).into() }
    }
}
