//! The root: iterative deepening, aspiration windows, MultiPV, and deciding when to stop.

use std::cmp::Reverse;

use super::node::{Node, NodeType, Window};
use super::state::{Scored, Search, Stopped};
use super::{Depth, MAX_DEPTH, Progress, PvLine, Report, Searchable};
use crate::game::{Bound, Game, Score};

/// Pruning can hide a mate, so a mate in `n` plies is looked for, or checked, to twice that depth and this much more.
const MATE_SLACK: Depth = 12;
/// On a clock, an only move gets just enough search to have a score and a move to ponder on, unless a depth is asked.
const ONLY_MOVE_DEPTH: Depth = 6;
/// The lead that brings half of the most optimism.
const OPTIMISM_LEAD: i32 = 25;

struct RootMove<G: Game> {
    variation: PvLine<G>,
    nodes: u64,
    /// A running mean of its scores, which is steadier than the last.
    average: Option<Score>,
}

struct Root<'a, 'r, G: Searchable> {
    search: Search<'a, G>,
    /// Best first.
    moves: Vec<RootMove<G>>,
    report: Option<Report<'r, G>>,
    /// For how many iterations the best move has stayed the same.
    stability: i32,
    /// The lines of the last iteration that was completed.
    completed: Vec<PvLine<G>>,
}

pub(super) fn run<G: Searchable>(search: Search<'_, G>, report: Option<Report<'_, G>>) -> Vec<PvLine<G>> {
    let mut moves: Vec<_> = search
        .task
        .moves
        .iter()
        .map(|&mv| RootMove { variation: PvLine::unsearched(mv), nodes: 0, average: None })
        .collect();
    let position = search.task.line.position();
    let tt_move = search.tables.tt.probe(position.key(), 0).and_then(|entry| position.decode(entry.best));
    moves.sort_by_key(|root| (Some(root.mv()) != tt_move, Reverse(position.gain(root.mv()))));
    let mut root = Root { search, moves, report, stability: 0, completed: Vec::new() };
    if !root.moves.is_empty() {
        if root.iterative_deepening().is_err() {
            root.settle_lines();
        }
        root.search.report_nodes();
    }
    root.variations()
}

fn is_legal_line<G: Game>(position: G, moves: &[G::Move]) -> bool {
    let play = |position: G, &mv: &G::Move| (position.decode(G::encode(mv)) == Some(mv)).then(|| position.play(mv));
    moves.iter().try_fold(position, play).is_some()
}

impl<G: Game> RootMove<G> {
    fn mv(&self) -> G::Move {
        self.variation.moves[0]
    }
}

impl<G: Searchable> Root<'_, '_, G> {
    fn iterative_deepening(&mut self) -> Result<(), Stopped> {
        let wanted = self.search.task.variations.clamp(1, self.moves.len());
        for depth in 1..=self.search.task.limits.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH) {
            let (last_move, last_score) = (self.moves[0].mv(), self.moves[0].variation.score);
            (self.search.iteration, self.search.selective_depth) = (depth, 0);
            for rank in 0..wanted {
                self.aspiration_search(rank)?;
                self.moves[..=rank].sort_by_key(|root| Reverse(root.variation.score));
            }
            self.moves[wanted..].sort_by_key(|root| Reverse(root.nodes));
            self.stability = if self.moves[0].mv() == last_move { self.stability + 1 } else { 0 };
            self.completed = self.moves[..wanted].iter().map(|root| root.variation.clone()).collect();
            if self.report.is_some() {
                self.report_lines(|lines| Progress::Iteration(lines));
                if self.has_answered_mate_question() || self.is_time_to_move(last_score) {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Leaves no bound as the last word of a stopped search. A move goes back to its last exact line, unless it has
    /// none or the bound is real news, when that is the best score there is.
    fn settle_lines(&mut self) {
        let margin = 4 * self.search.parameters().score_swing;
        for RootMove { variation: line, .. } in &mut self.moves {
            if !matches!(line.bound, Bound::Lower | Bound::Upper) {
                continue;
            }
            let is_new_win = line.bound == Bound::Lower && line.score.is_win();
            let still_holds = |exact: &&PvLine<G>| !is_new_win && (exact.score - line.score).abs() <= margin;
            let stops_short = line.score.mate_plies().is_some_and(|plies| plies.abs() != line.moves.len() as i32);
            match self.completed.iter().find(|exact| exact.moves[0] == line.moves[0]).filter(still_holds) {
                Some(exact) => line.clone_from(exact),
                None if stops_short => {}
                None => line.bound = Bound::Exact,
            }
        }
        // Stopped within its very first move, the search has only the static evaluation to show.
        let first = &mut self.moves[0].variation;
        if first.bound == Bound::None {
            (first.score, first.bound) =
                (self.search.evaluator.evaluate(self.search.task.line.position()), Bound::Exact);
        }
    }

    /// Finds the best of the moves from `rank` on, in an aspiration window round its average score that widens until
    /// it holds.
    fn aspiration_search(&mut self, rank: usize) -> Result<(), Stopped> {
        let (expected, iteration) = (self.moves[rank].average.unwrap_or(Score::DRAW), self.search.iteration);
        let (mut reach, mut window, mut depth) = (self.search.parameters().aspiration_window, Window::OPEN, iteration);
        if iteration >= self.search.parameters().aspiration_depth {
            window = Window { alpha: (expected - reach).max(window.alpha), beta: (expected + reach).min(window.beta) };
        }
        self.search.optimism = self.search.parameters().eval_optimism * expected.0 / (expected.0.abs() + OPTIMISM_LEAD);
        loop {
            let score = self.search_moves(rank, depth, window)?;
            reach += reach / 2 + score.0.abs() / 32;
            if score <= window.alpha {
                window = Window {
                    alpha: (score - reach).max(Window::OPEN.alpha),
                    beta: window.alpha + (window.beta - window.alpha + 1) / 2,
                };
                depth = iteration;
            } else if score >= window.beta {
                window.beta = (score + reach).min(Window::OPEN.beta);
                // A move that is better than expected need not be proved so at full depth.
                depth = if score.is_decisive() { iteration } else { (depth - 1).max(iteration - 3).max(1) };
            } else {
                return Ok(());
            }
            self.report_lines(|lines| Progress::OutsideWindow(lines));
        }
    }

    /// Searches the moves from `rank` on, and brings the best to that place.
    fn search_moves(&mut self, rank: usize, depth: Depth, window: Window) -> Scored {
        let mut node = Node::new(self.search.task.line.position(), 0, depth, window, NodeType::Pv);
        self.search.static_eval(&mut node);
        self.search.find_attacks(&node);
        (self.search.stack[1].cutoffs, self.search.stack[2].cutoffs) = (0, 0);
        debug_assert!(window.alpha < window.beta && depth > 0, "{window:?} at depth {depth}");
        let mut best = -Score::INFINITE;
        for place in rank..self.moves.len() {
            let (mv, nodes_before) = (self.moves[place].mv(), self.search.nodes);
            if let Some(report) = &mut self.report {
                report(Progress::Move { depth: self.search.iteration, mv, number: place + 1 });
            }
            let candidate = self.search.candidate(&node, mv, place - rank + 1, node.position.check_test()(mv));
            let score = self.search.search_move(&node, &candidate, 0)?;
            self.moves[place].nodes += self.search.nodes - nodes_before;
            if place == rank || score > node.window.alpha {
                self.record(place, score, node.window);
                self.moves[rank..=place].rotate_right(1);
            }
            (best, node.window.alpha) = (best.max(score), node.window.alpha.max(score));
            if score >= window.beta {
                break;
            }
        }
        if best > window.alpha && self.search.parameters().pv_history > 0 {
            self.search.reward_best_move(&node, self.moves[rank].mv(), &[]);
        }
        Ok(best)
    }

    fn record(&mut self, place: usize, score: Score, window: Window) {
        let (search, RootMove { variation, average, .. }) = (&self.search, &mut self.moves[place]);
        let earlier = average.filter(|earlier| !earlier.is_decisive() && !score.is_decisive());
        *average = Some(earlier.map_or(score, |earlier| Score(earlier.0.midpoint(score.0))));
        let bound = Bound::of(score, window.alpha, window.beta);
        // A move that failed low has no new line, and its old one is the best there is to show.
        if bound != Bound::Upper {
            variation.moves.splice(1.., search.stack[1].pv.iter().rev().copied());
        }
        debug_assert!(is_legal_line(*search.task.line.position(), &variation.moves));
        (variation.score, variation.bound) = (score, bound);
        (variation.depth, variation.selective_depth) = (search.iteration, search.selective_depth);
    }

    fn variations(&self) -> Vec<PvLine<G>> {
        let task = self.search.task;
        task.with_tablebase_scores(
            self.moves.iter().take(task.variations.max(1)).map(|root| root.variation.clone()).collect(),
        )
    }

    fn report_lines(&mut self, progress: for<'v> fn(&'v [PvLine<G>]) -> Progress<'v, G>) {
        let variations = self.variations();
        if let Some(report) = &mut self.report {
            self.search.report_nodes();
            report(progress(&variations));
        }
    }

    fn has_answered_mate_question(&self) -> bool {
        self.search.task.limits.mate.is_some_and(|moves| {
            let is_found = self.variations()[0].score.mate_moves().is_some_and(|found| (1..=moves).contains(&found));
            is_found || self.search.iteration >= moves.saturating_mul(4).saturating_add(MATE_SLACK)
        })
    }

    fn is_time_to_move(&self, last_score: Score) -> bool {
        let Some(budget) = self.search.control.budget().filter(|budget| budget.on_clock) else { return false };
        let (iteration, score) = (self.search.iteration, self.moves[0].variation.score);
        let is_mate_proved = score.mate_plies().is_some_and(|plies| iteration >= 2 * plies.abs() + MATE_SLACK)
            || self.search.task.is_tablebase_mate(self.moves[0].mv());
        let spent = self.search.control.elapsed().saturating_sub(budget.free);
        is_mate_proved
            || (self.moves.len() == 1 && iteration >= self.search.task.limits.depth.unwrap_or(ONLY_MOVE_DEPTH))
            || spent.as_secs_f32() > budget.target.as_secs_f32() * self.time_scale(last_score - score)
    }

    /// Time management: the factor on the soft limit. It grows when the best move is unstable, has had few of the nodes,
    /// or has a falling score.
    fn time_scale(&self, fall: i32) -> f32 {
        let share = self.moves[0].nodes as f32 / self.search.nodes.max(1) as f32;
        let instability = 1.35 - 0.07 * self.stability.min(7) as f32;
        let falling_eval = 1.0 + (0.1 * fall as f32 / self.search.parameters().score_swing as f32).clamp(-0.1, 0.5);
        (2.1 - 1.5 * share) * instability * falling_eval
    }
}
