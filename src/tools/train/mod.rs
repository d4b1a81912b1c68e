//! Training a network.

mod checkpoint;
mod dataset;
mod export;
mod head;
mod model;
mod optimiser;
mod samples;
mod shuffle;
mod slice;
mod targets;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use fastrand::Rng;
use fearless_simd::Level;

pub use checkpoint::checkpoint_path;
pub use dataset::public_format;
pub use export::Export;
pub use targets::Targets;

use super::progress;
use crate::nnue::{AnyNetwork, Network, RelationShape, Relations, Shape, logistic};
use crate::search::Searchable;
use dataset::DataBlock;
use model::Model;
use optimiser::Optimiser;
use samples::Samples;
use shuffle::Shuffle;

/// The held-out loss is measured on about this many positions at most.
const HELD_OUT_POSITIONS: usize = 100_000;
/// The learning rate falls in a straight line to this share of its first value.
const LAST_RATE: f32 = 0.005;

/// What training starts from.
#[derive(Debug)]
pub enum Start {
    /// Random weights.
    New(Shape),
    /// A network's file.
    Resume(PathBuf),
}

/// A run of `train`.
#[derive(Debug)]
pub struct Training {
    /// What it starts from.
    pub start: Start,
    /// The king buckets that the network is to have, if not its own.
    pub king_buckets: Option<Vec<u8>>,
    /// How many of its neurons to give relation inputs.
    pub relations: Option<usize>,
    /// How many times the data is gone through.
    pub epochs: usize,
    /// How many positions each step learns from.
    pub batch: usize,
    /// The first learning rate.
    pub rate: f32,
    /// How strongly weights are drawn to zero.
    pub decay: f32,
    /// What it learns of a position.
    pub targets: Targets,
    /// Seeds the first weights and the shuffling.
    pub seed: u64,
    /// Where the network is written after each epoch.
    pub out: PathBuf,
}

/// How one epoch went. A loss is the mean squared error of the winning chances.
#[derive(Clone, Copy, Debug)]
pub struct Epoch {
    /// Its number, from 1.
    pub number: usize,
    /// How many positions it learnt from.
    pub positions: usize,
    /// The loss on those.
    pub loss: f64,
    /// The loss of the network as the engine evaluates it, on the games held out.
    pub held_out_loss: f64,
}

impl Training {
    /// Trains on the files of `data`, calling `report` after each epoch.
    pub fn run<G: Searchable>(&self, data: &[PathBuf], mut report: impl FnMut(Epoch)) -> Result<()> {
        let blocks = dataset::index::<G>(data)?;
        let mut rng = Rng::with_seed(self.seed);
        let model = match &self.start {
            Start::New(shape) => Model::random::<G>(shape.clone(), &mut rng)?,
            Start::Resume(path) => checkpoint::load::<G>(path)?,
        };
        let shape = self.shape::<G>(model.shape.clone());
        let model = model.reshaped::<G>(shape)?;
        let held_out = self.held_out(&blocks)?;
        crate::memory::ensure_available((3 * self.batch * model.shape.width) as u64)?;
        // A resumed run must not go through the data in the order of the last.
        let mut rng = Rng::with_seed(rng.u64(..) ^ model.adam.steps as u64);
        let (shape, mut optimiser) = (model.shape.clone(), Optimiser::new(model, self.decay, self.targets.scale));
        for number in 1..=self.epochs {
            let shuffle = Shuffle::new(&blocks, &shape, self.batch, self.targets, rng.fork());
            let (positions, loss) = self.epoch(number, shuffle, &mut optimiser)?;
            ensure!(positions > 0, "there are too few games to hold some out: make several hundred");
            let network = Network::from_bytes::<G>(&checkpoint::save::<G>(&mut optimiser.model, &self.out)?)?;
            let held_out_loss = mean_loss(network, self.targets.scale, &held_out);
            report(Epoch { number, positions, loss: loss / positions as f64, held_out_loss });
        }
        Ok(())
    }

    fn shape<G: Searchable>(&self, own: Shape) -> Shape {
        let relations = self.relations.map(|width| RelationShape { name: G::Relations::NAME.to_owned(), width });
        let king_buckets = self.king_buckets.clone().unwrap_or(own.king_buckets);
        Shape { king_buckets, relations: relations.or(own.relations), ..own }
    }

    /// Positions with their targets, from all over the data.
    fn held_out<G: Searchable>(&self, blocks: &[DataBlock<'_, G>]) -> Result<Vec<(G, f32)>> {
        let (mut blocks, mut positions) = (Vec::from_iter(blocks), Vec::new());
        Rng::with_seed(0).shuffle(&mut blocks);
        while let Some(block) = blocks.pop().filter(|_| positions.len() < HELD_OUT_POSITIONS) {
            block.visit(&mut |hash, game| {
                if shuffle::is_held_out(hash) {
                    let targets = self.targets.of(game);
                    positions.extend(targets.into_iter().map(|(&position, target)| (position, target)));
                }
            })?;
        }
        ensure!(!positions.is_empty(), "there are too few games to hold some out: make several hundred");
        Ok(positions)
    }

    fn epoch<G: Searchable>(
        &self,
        number: usize,
        mut shuffle: Shuffle<'_, G>,
        optimiser: &mut Optimiser,
    ) -> Result<(usize, f64)> {
        let (bar, mut batch, mut loss) = (progress::bar(100, "percent"), Samples::default(), 0.0);
        let mut progress = 0.0;
        while shuffle.next_batch(&mut batch)? {
            let left = 1.0 - ((number - 1) as f32 + progress) / self.epochs as f32;
            loss += optimiser.step(&batch, self.rate * (LAST_RATE + (1.0 - LAST_RATE) * left));
            progress = shuffle.progress();
            bar.set_position((100.0 * progress) as u64);
        }
        Ok((shuffle.drawn, loss))
    }
}

fn mean_loss<G: Searchable>(network: Network, scale: u16, positions: &[(G, f32)]) -> f64 {
    let mut inference = AnyNetwork::<G>::inference(Arc::new(network), Level::new());
    let error =
        |(position, target): &(G, f32)| logistic(inference.evaluate(position).0 as f32 / f32::from(scale)) - target;
    positions.iter().map(error).map(|error| f64::from(error).powi(2)).sum::<f64>() / positions.len() as f64
}
