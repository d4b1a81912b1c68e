//! Training a network on the games that `datagen` made.

mod model;
mod optimiser;
mod samples;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use rayon::prelude::*;

use super::corpus::Corpus;
use super::progress;
use crate::files;
use crate::network::Network;
use crate::search::Searchable;
use model::Model;
use optimiser::Optimiser;
use samples::Sample;

const BATCH: usize = 8192;
/// This many games are replayed and shuffled together, which bounds the memory that positions take.
const GAMES_AT_ONCE: usize = 8192;
/// One game in this many is held out, picked by its checksum so that it stays so as the data grows.
const HELD_OUT_ONE_IN: u32 = 64;
/// The learning rate falls along a cosine to this share of its first value.
const LAST_RATE: f32 = 0.01;

/// A run of `train`.
#[derive(Debug)]
pub struct Training {
    /// The network to go on from; otherwise a new one is made.
    pub resume: Option<PathBuf>,
    /// The hidden width of a new network.
    pub width: usize,
    /// How many times the data is gone through.
    pub epochs: usize,
    /// The first learning rate.
    pub rate: f32,
    /// How strongly weights are drawn to zero.
    pub decay: f32,
    /// How much the result of a game counts beside the teacher's score, from 0 to 1.
    pub result_weight: f32,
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
    /// The quantised network's loss on the games held out.
    pub held_out_loss: f64,
}

impl Training {
    /// Trains, calling `report` after each epoch.
    pub fn run<G: Searchable>(&self, corpora: &[Corpus], mut report: impl FnMut(Epoch)) -> Result<()> {
        let is_held_out = |body: &&[u8]| crc32fast::hash(body).is_multiple_of(HELD_OUT_ONE_IN);
        let (held_out, mut games): (Vec<_>, Vec<_>) = corpora.iter().flat_map(Corpus::games).partition(is_held_out);
        let held_out = self.samples::<G>(&held_out[..held_out.len().min(GAMES_AT_ONCE)], Vec::new());
        ensure!(
            !games.is_empty() && !held_out.is_empty(),
            "there are too few games to hold some out: make several hundred"
        );
        let mut rng = Rng::with_seed(self.seed);
        let mut optimiser = Optimiser::new(self.first_model::<G>(&mut rng)?, self.decay);
        for number in 1..=self.epochs {
            rng.shuffle(&mut games);
            let (positions, loss) = self.epoch(number, &games, &mut optimiser, &mut rng);
            let network = optimiser.model.to_network()?;
            files::save(&self.out, |file| file.write_all(&network.to_bytes::<G>()))?;
            let quantised = Model::from_network(&network);
            let held_out_loss: f64 = held_out.par_chunks(BATCH).map(|batch| quantised.loss(batch, None)).sum();
            report(Epoch {
                number,
                positions,
                loss: loss / positions as f64,
                held_out_loss: held_out_loss / held_out.len() as f64,
            });
        }
        Ok(())
    }

    fn first_model<G: Searchable>(&self, rng: &mut Rng) -> Result<Model<G>> {
        let Some(path) = &self.resume else { return Ok(Model::random(self.width, rng)) };
        Ok(Model::from_network(&Network::load::<G>(path).with_context(|| path.display().to_string())?))
    }

    fn epoch<G: Searchable>(
        &self,
        number: usize,
        games: &[&[u8]],
        optimiser: &mut Optimiser<G>,
        rng: &mut Rng,
    ) -> (usize, f64) {
        let bar = progress::bar(games.len() as u64, "games");
        let (parts, mut positions, mut loss) = (games.len().div_ceil(GAMES_AT_ONCE), 0, 0.0);
        let mut samples = Vec::new();
        for (part, games) in games.chunks(games.len().div_ceil(parts)).enumerate() {
            samples = self.samples(games, samples);
            rng.shuffle(&mut samples);
            let batches = samples.len().div_ceil(BATCH).max(1);
            for (index, batch) in samples.chunks(samples.len().div_ceil(batches).max(1)).enumerate() {
                let epochs_done = (number - 1) as f32 + (part as f32 + index as f32 / batches as f32) / parts as f32;
                loss += optimiser.step(batch, self.rate_after(epochs_done));
            }
            positions += samples.len();
            bar.inc(games.len() as u64);
        }
        (positions, loss)
    }

    fn rate_after(&self, epochs: f32) -> f32 {
        let left = f32::midpoint(1.0, (std::f32::consts::PI * epochs / self.epochs as f32).cos());
        self.rate * (LAST_RATE + (1.0 - LAST_RATE) * left)
    }

    /// Refills `samples`, whose memory is costly to get afresh.
    fn samples<G: Searchable>(&self, games: &[&[u8]], mut samples: Vec<Sample<G>>) -> Vec<Sample<G>> {
        samples.clear();
        for games in games.chunks(16 * rayon::current_num_threads()) {
            let replayed: Vec<_> = games.par_iter().map(|body| samples::of_game(body, self.result_weight)).collect();
            replayed.iter().for_each(|game| samples.extend_from_slice(game));
        }
        samples
    }
}
