//! Evaluating incrementally.
//!
//! For each side and view, the hidden sums of the last position evaluated are kept, and brought up to date from the
//! squares that differ. Positions that a search meets in turn are close, so this costs little more than following
//! the moves would; a king that changes the view finds its old sums again; and callers need not report their moves.

use std::sync::Arc;

use fearless_simd::{Level, dispatch, prelude::*};

use super::{Block, Change, Features, HIDDEN_ONE, Network, OUTPUT_ONE};
use crate::game::{Score, Side};

#[derive(Clone, Debug)]
struct Accumulator<G> {
    position: Option<G>,
    sums: Vec<Block>,
}

/// A network, with one thread's memory of its hidden layer.
#[derive(Clone, Debug)]
pub struct Accumulators<G> {
    network: Arc<Network>,
    by_view: Vec<[Accumulator<G>; 2]>,
    level: Level,
}

impl<G: Features> Accumulators<G> {
    /// Evaluates with `network`, using the best instructions this CPU has.
    pub fn new(network: Arc<Network>) -> Self {
        Self::with_level(network, Level::new())
    }

    /// Evaluates with `network`, using the given instructions.
    pub fn with_level(network: Arc<Network>, level: Level) -> Self {
        let blank = Accumulator { position: None, sums: network.hidden_biases().to_vec() };
        Self { by_view: vec![[blank.clone(), blank]; G::VIEWS], network, level }
    }

    /// The network's score for the mover.
    pub fn evaluate(&mut self, position: &G) -> Score {
        dispatch!(self.level, simd => self.forward(simd, position))
    }

    #[inline(always)]
    fn forward<S: Simd>(&mut self, simd: S, position: &G) -> Score {
        let (network, bucket) = (&*self.network, position.bucket());
        let mut twice_total = 0;
        for side in Side::BOTH {
            let (views, weights) = (position.views(side), network.output_weights(bucket, side == position.mover()));
            let views = &views[..=usize::from(views[0] != views[1])];
            for &view in views {
                let accumulator = &mut self.by_view[view][side];
                accumulator.catch_up(network, position, side, view);
                twice_total += activate(simd, &accumulator.sums, weights) * (3 - views.len() as i64);
            }
        }
        let output = twice_total / i64::from(2 * HIDDEN_ONE) + i64::from(network.output_biases[bucket]);
        Score::estimate((output * i64::from(G::SCALE) / i64::from(HIDDEN_ONE * OUTPUT_ONE)) as i32)
    }
}

impl<G: Features> Accumulator<G> {
    #[inline(always)]
    fn catch_up(&mut self, network: &Network, position: &G, side: Side, view: usize) {
        let since = self.position.as_ref();
        if let Ok(sums) = <&mut [Block; 2]>::try_from(self.sums.as_mut_slice()) {
            // A copy of so narrow a layer stays in registers from row to row.
            let mut copy = *sums;
            update(&mut copy, network, position, since, (side, view));
            *sums = copy;
        } else {
            update(&mut self.sums, network, position, since, (side, view));
        }
        self.position = Some(*position);
    }
}

#[inline(always)]
fn update<G: Features>(sums: &mut [Block], network: &Network, now: &G, since: Option<&G>, (side, view): (Side, usize)) {
    let blocks = sums.len();
    let row = |input: usize| &network.rows[input * blocks..][..blocks];
    now.changes(
        since,
        side,
        view,
        #[inline(always)]
        |input, change| match change {
            Change::Added => combine(sums, row(input), i16::wrapping_add),
            Change::Removed => combine(sums, row(input), i16::wrapping_sub),
        },
    );
}

#[inline(always)]
fn combine(sums: &mut [Block], row: &[Block], operation: impl Fn(i16, i16) -> i16) {
    for (sums, weights) in sums.iter_mut().zip(row) {
        let mut block = *sums;
        block.0.iter_mut().zip(weights.0).for_each(|(sum, weight)| *sum = operation(*sum, weight));
        *sums = block;
    }
}

/// The sum of `clamp(sum)² × weight`. Multiplying by the weight first keeps that product within 16 bits.
#[inline(always)]
fn activate<S: Simd>(simd: S, sums: &[Block], weights: &[Block]) -> i64 {
    let (zero, one) = (S::i16s::splat(simd, 0), S::i16s::splat(simd, HIDDEN_ONE as i16));
    let mut total = S::i32s::splat(simd, 0);
    for (sums, weights) in sums.iter().zip(weights) {
        for (sums, weights) in sums.0.chunks_exact(S::i16s::LEN).zip(weights.0.chunks_exact(S::i16s::LEN)) {
            let clamped = S::i16s::from_slice(simd, sums).max(zero).min(one);
            total += (clamped * S::i16s::from_slice(simd, weights)).pairwise_dot_product(clamped);
        }
    }
    total.reduce_sum().into()
}
