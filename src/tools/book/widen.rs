//! Checking a book's moves by search, and adding the good ones that it lacks.

use std::convert::Infallible;

use anyhow::Result;
use rayon::prelude::*;

use super::dump::{DumpNode, tree, walk, write_move};
use super::lines::NOTE;
use crate::book::{BookContents, Bookable, Mark, Stats};
use crate::eval::Evaluation;
use crate::game::{Line, Score};
use crate::options::Size;
use crate::record::Recorded;
use crate::search::{Control, Limits, Method, PvLine, Searchable, Searcher, SharedTables, Task};
use crate::tools::progress;

const TABLE: Size = Size::megabytes(4);

/// How a book is checked and widened.
#[derive(Debug)]
pub struct Widening<G> {
    /// What the search evaluates with.
    pub evaluation: Evaluation<G>,
    /// How it searches.
    pub method: Method,
    /// The nodes of each search.
    pub nodes: u64,
    /// A book move that is this many centipawns worse than the search's own is switched off.
    pub margin: i32,
}

impl<G: Bookable + Recorded + Searchable> Widening<G> {
    /// Lines to build together with the book: in each position the search's move if the book lacks it, and each book
    /// move that falls short of that by the margin, switched off. The search's move has no weight, so it waits in
    /// reserve until the book's own are given up.
    pub fn run(&self, contents: &BookContents<G>) -> Result<Vec<String>> {
        let tree = tree(contents);
        let bar = progress::bar(tree.len() as u64, "positions");
        let findings = tree.par_iter().map(|node| self.examine(node).inspect(|_| bar.inc(1)));
        let (mut findings, mut lines) = (findings.collect::<Result<Vec<_>>>()?, Vec::new());
        let Ok(()) = walk(&tree, |line, _| {
            let (mut index, mut words) = (Some(0), Vec::new());
            for &(position, branch) in line {
                for (mv, stats) in index.map(|index| std::mem::take(&mut findings[index])).unwrap_or_default() {
                    let word = write_move(position, mv);
                    lines.push([&words[..], std::slice::from_ref(&word)].concat().join(" "));
                    lines.push(format!("{NOTE} {} {word} {stats}", words.len() + 1));
                }
                words.push(write_move(position, branch.mv));
                index = branch.child;
            }
            Ok::<(), Infallible>(())
        });
        Ok(lines)
    }

    fn examine(&self, node: &DumpNode<G>) -> Result<Vec<(G::Move, Stats)>> {
        let (mut searcher, table) =
            (Searcher::new(self.evaluation.evaluator()), SharedTables::new(TABLE, self.method)?);
        let limits = Limits { nodes: Some(self.nodes), ..Limits::default() };
        let task = Task { method: self.method, ..Task::new(Line::new(node.position, G::Rules::default()), limits) };
        let mut search = |task: &Task<G>| -> Option<PvLine<G>> {
            searcher.search(task, &table, &Control::new(None), Some(&mut |_| {})).into_iter().next()
        };
        let listed = node.branches.iter().filter(|branch| branch.stats.is_some());
        let Some(best) = listed.clone().next().and_then(|_| search(&task)) else { return Ok(Vec::new()) };
        // The rivals are searched as deeply, where a depth is a measure of that.
        let depth = Some(best.depth).filter(|_| !self.method.is_best_first());
        let (own, limits) = (best.moves[0], Limits { depth, ..limits });
        let mut score_of =
            |mv| search(&Task { moves: vec![mv], limits, ..task.clone() }).map_or(Score::DRAW, |line| line.score);

        let is_open = |stats: Option<Stats>| stats.is_some_and(|stats| stats.is_playable());
        let rivals = listed.clone().filter(|branch| branch.mv != own && is_open(branch.stats));
        let poor = rivals.filter(|branch| best.score - score_of(branch.mv) > self.margin);
        let mut findings: Vec<_> =
            poor.map(|branch| (branch.mv, Stats { mark: Mark::Off, ..Stats::default() })).collect();
        findings.extend(listed.clone().all(|branch| branch.mv != own).then_some((own, Stats::default())));
        Ok(findings)
    }
}
