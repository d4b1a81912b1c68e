//! Predicted against actual results, by bucket.

use std::collections::HashSet;
use std::fmt;

use crate::eval::Wdl;
use crate::game::Outcome;

/// Where the buckets begin and end, in points in 100 that the leading side is expected to score.
const EDGES: [u32; 7] = [50, 55, 60, 70, 80, 90, 100];

#[derive(Clone, Debug, Default)]
struct Bucket {
    games: HashSet<usize>,
    positions: usize,
    /// The sums of the leader's chances, and of the leader's results.
    predicted: [f64; 3],
    actual: [f64; 3],
}

/// How well predictions came true. It prints as a table.
#[derive(Clone, Debug, Default)]
pub struct Calibration([Bucket; EDGES.len() - 1]);

impl Calibration {
    /// Counts one side's chances in a position of `game`, and that side's result.
    pub(super) fn add(&mut self, game: usize, wdl: Wdl, outcome: Outcome) {
        let (wdl, outcome) = if wdl.expected_score() < 0.5 { (wdl.flipped(), !outcome) } else { (wdl, outcome) };
        let is_passed = |&edge: &u32| f64::from(edge) <= wdl.expected_score() * 100.0;
        let bucket = &mut self.0[EDGES[1..EDGES.len() - 1].partition_point(is_passed)];
        bucket.games.insert(game);
        bucket.positions += 1;
        for (sums, added) in [(&mut bucket.predicted, wdl), (&mut bucket.actual, Wdl::certain(outcome))] {
            sums.iter_mut().zip(added.0).for_each(|(sum, chance)| *sum += chance);
        }
    }
}

impl fmt::Display for Calibration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "expected  games  positions  predicted W/D/L  actual W/D/L  largest gap")?;
        for ([from, to], bucket) in EDGES.array_windows().zip(&self.0).filter(|(_, bucket)| bucket.positions > 0) {
            let [predicted, actual] =
                [bucket.predicted, bucket.actual].map(|sums| sums.map(|sum| 100.0 * sum / bucket.positions as f64));
            let gap = predicted.iter().zip(actual).map(|(one, other)| (one - other).abs()).fold(0.0, f64::max);
            let [predicted, actual] = [predicted, actual].map(|shares| shares.map(|it| format!("{it:3.0}")).join(" "));
            let (range, games, positions) = (format!("{from}-{to}%"), bucket.games.len(), bucket.positions);
            writeln!(f, "{range:8} {games:6} {positions:10} {predicted:>16} {actual:>13} {gap:12.1}")?;
        }
        Ok(())
    }
}
