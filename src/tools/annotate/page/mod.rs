//! What a game's page is made of. The page knows no rules: it is given every position and move that it may show.

mod clocks;
mod data;

use minijinja::{Value, context};

pub(super) use data::data;

use super::{Review, Reviewable};
use crate::eval::Wdl;
use crate::game::Outcome;
use crate::study::PositionAnalysis;

/// Each module comes after those that it imports.
const MODULES: [&str; 7] = [
    include_str!("data.js"),
    include_str!("dom.js"),
    include_str!("tree.js"),
    include_str!("board.js"),
    include_str!("notation.js"),
    include_str!("retry.js"),
    include_str!("main.js"),
];

/// The modules as one, which then has nothing to import.
pub(super) fn script() -> String {
    MODULES.iter().flat_map(|module| module.split_inclusive('\n')).filter(|line| !line.starts_with("import ")).collect()
}

/// A point for each position, from 0 at the top if the first player wins to 100, with the error that led to it.
pub(super) fn graph<G: Reviewable>(review: &Review<G>) -> Vec<Value> {
    let severities = review.moves.iter().map(|it| it.judgement.map(|judgement| judgement.severity.name()));
    let point = |(analysis, severity)| {
        context! { y => (wdl(analysis).flipped().expected_score() * 1000.0).round() / 10.0, severity }
    };
    review.positions.iter().zip([None].into_iter().chain(severities)).map(point).collect()
}

/// The first player's chances.
fn wdl<G: Reviewable>(analysis: &PositionAnalysis<G>) -> Wdl {
    let wdl = if analysis.is_drawn { Wdl::certain(Outcome::Draw) } else { Wdl::of(&analysis.position, analysis.score) };
    analysis.position.mover().pick(wdl, wdl.flipped())
}
