//! Fitting the WDL model to the results of real games.

mod calibration;

use std::collections::HashSet;

use anyhow::Result;
use rayon::prelude::*;

pub use calibration::Calibration;

use super::{EnginePool, progress};
use crate::engine::{Limits, Request};
use crate::eval::{Handcrafted, WdlInput, WdlModel};
use crate::game::{Game, Line, Outcome};
use crate::record::{Record, Recorded};

/// Each game is predicted by a model fitted without it, and without one in so many of the others.
pub const FOLDS: usize = 5;
/// A shorter game was most likely forfeited or arranged.
const FEWEST_PLIES: usize = 20;
/// How many of the moves that led to a position its search is told of, so that it sees repetitions.
const HISTORY_PLIES: usize = 16;
/// The steps of the fit, and the gain in the mean log loss below which it takes the next.
const FACTORS: [f64; 4] = [2.0, 1.4, 1.15, 1.04];
const LEAST_GAIN: f64 = 2e-5;

/// The main line of a game, and the first player's result.
#[derive(Clone, Debug)]
pub struct FinishedGame<G: Game> {
    start: G,
    rules: G::Rules,
    moves: Vec<G::Move>,
    result: Outcome,
}

impl<G: Recorded> FinishedGame<G> {
    /// The games that were played out to a result, each once.
    pub fn collect(records: impl Iterator<Item = Record<G>>) -> Vec<Self> {
        let mut seen = HashSet::new();
        let finished = |record: Record<G>| {
            let (moves, result) = (record.moves().map(|(_, mv)| mv).collect::<Vec<_>>(), record.result?);
            let is_telling = moves.len() >= FEWEST_PLIES && seen.insert(record.last_position().key());
            is_telling.then_some(Self { start: record.start, rules: record.rules, moves, result })
        };
        records.filter_map(finished).collect()
    }
}

/// A scored position, and what became of its mover.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    game: usize,
    input: WdlInput,
    outcome: Outcome,
}

/// Searches no more than about `wanted` positions, evenly spread over the games.
pub fn sample<G: Handcrafted>(
    games: &[FinishedGame<G>],
    wanted: usize,
    engines: &EnginePool,
    limits: Limits,
) -> Result<Vec<Sample>> {
    let stride = games.iter().map(|game| game.moves.len()).sum::<usize>().div_ceil(wanted).max(1);
    let bar = progress::bar(games.len() as u64, "games");
    let sample_game = |(number, game): (usize, &FinishedGame<G>)| {
        let (mut engine, mut line, mut samples) = (engines.fresh(), Line::new(game.start, game.rules), Vec::new());
        for (ply, &mv) in game.moves.iter().enumerate() {
            if (number + ply).is_multiple_of(stride) {
                let answer = engine.think(Request { setup: line.tail(HISTORY_PLIES), limits, ..Request::default() })?;
                let (position, outcome) = (line.position(), game.result.relative_to(line.position().mover()));
                let input = answer.info.map(|info| WdlInput::new(position, info.score));
                samples.extend(input.map(|input| Sample { game: number, input, outcome }));
            }
            line.play(mv);
        }
        bar.inc(1);
        Ok(samples)
    };
    Ok(games.par_iter().enumerate().map(sample_game).collect::<Result<Vec<_>>>()?.concat())
}

/// The model under which the results are likeliest, by a compass search that scales one number at a time.
pub fn fit(samples: &[Sample]) -> WdlModel {
    let loss = |model: &WdlModel| samples.iter().map(|it| log_loss(model, it)).sum::<f64>() / samples.len() as f64;
    let mut best = (loss(&WdlModel::default()), WdlModel::default());
    for factor in FACTORS {
        let mut before = f64::INFINITY;
        while best.0 < before - LEAST_GAIN {
            before = best.0;
            for (index, factor) in (0..4).flat_map(|index| [(index, factor), (index, factor.recip())]) {
                let model = scaled(best.1, index, factor);
                best = Some((loss(&model), model)).filter(|tried| tried.0 < best.0).unwrap_or(best);
            }
        }
    }
    best.1
}

/// A result that the model rules out, such as a loss on time in a drawn ending, costs only so much.
fn log_loss(model: &WdlModel, sample: &Sample) -> f64 {
    -(model.predict(sample.input).0[!sample.outcome as usize] + 1e-4).ln()
}

/// The model with one of its numbers multiplied, and rounded so that it reads well.
fn scaled(model: WdlModel, index: usize, factor: f64) -> WdlModel {
    let mut numbers = [model.drawishness, model.spread];
    let number = &mut numbers.as_flattened_mut()[index];
    *number = (*number * factor * 100.0).round().max(1.0) / 100.0;
    WdlModel { drawishness: numbers[0], spread: numbers[1] }
}

/// Compares the result of every game with what a model that has not seen it predicts.
pub fn cross_validate(samples: &[Sample]) -> Calibration {
    let fit_without = |fold| fit(&samples.iter().copied().filter(|it| it.game % FOLDS != fold).collect::<Vec<_>>());
    let models: Vec<_> = (0..FOLDS).into_par_iter().map(fit_without).collect();
    let mut calibration = Calibration::default();
    for sample in samples {
        calibration.add(sample.game, models[sample.game % FOLDS].predict(sample.input), sample.outcome);
    }
    calibration
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Chess;
    use crate::game::Score;

    #[test]
    fn the_model_that_made_the_results_is_found_again() {
        let (truth, mut rng) =
            (WdlModel { drawishness: [0.8, 2.5], spread: [150.0, 70.0] }, fastrand::Rng::with_seed(1));
        let positions = [Chess::start(), Chess::read("4k3/p7/8/8/8/8/P7/4K3 w - - 0 1", &<_>::default()).unwrap()];
        let sample = |game: usize| {
            let input = WdlInput::new(&positions[game % 2], Score(rng.i32(-500..500)));
            let (chance, [win, draw, _]) = (rng.f64(), truth.predict(input).0);
            let outcomes = [Outcome::Win, Outcome::Draw, Outcome::Loss];
            Sample { game, input, outcome: outcomes[usize::from(chance >= win) + usize::from(chance >= win + draw)] }
        };
        let samples: Vec<_> = (0..10_000).map(sample).collect();
        let found = fit(&samples);
        let [found_numbers, numbers] = [found, truth].map(|model| [model.drawishness, model.spread].concat());
        assert!(found_numbers.iter().zip(numbers).all(|(one, other)| (one / other - 1.0).abs() < 0.1), "{found:?}");
    }
}
