//! `train`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};
use clap::Args;

use super::fraction;
use crate::cli::flags::{self, check_output};
use crate::cli::say;
use crate::engine::{GameKind, with_game};
use crate::network::LANES;
use crate::tools::corpus::Corpus;
use crate::tools::train::{Epoch, Training};

const MAX_WIDTH: usize = 8192;

#[derive(Debug, Args)]
pub struct Arguments {
    /// Files that `datagen` wrote, all of one game
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// The network to write, after each epoch
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Go on from this network
    #[arg(long, value_name = "FILE", conflicts_with = "width")]
    resume: Option<PathBuf>,
    /// The hidden width of a new network, a multiple of 64
    #[arg(long, default_value_t = 256, value_parser = width)]
    width: usize,
    /// How many times the data is gone through
    #[arg(long, default_value = "12")]
    epochs: NonZeroUsize,
    /// The first learning rate
    #[arg(long, default_value_t = 0.002, value_parser = fraction)]
    rate: f32,
    /// How strongly weights are drawn to zero
    #[arg(long, default_value_t = 0.05, value_parser = fraction)]
    decay: f32,
    /// How much a game's result counts beside the teacher's score
    #[arg(long, default_value_t = 0.1, value_name = "SHARE", value_parser = fraction)]
    result_weight: f32,
    /// How many threads work [default: one a core]
    #[arg(long, value_parser = flags::jobs)]
    pub jobs: Option<NonZeroUsize>,
    /// Seeds the first weights and the shuffling
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

fn width(text: &str) -> Result<usize, String> {
    let width =
        text.parse().ok().filter(|width: &usize| (1..=MAX_WIDTH).contains(width) && width.is_multiple_of(LANES));
    width.ok_or_else(|| format!("it must be a multiple of {LANES}, up to {MAX_WIDTH}"))
}

impl Arguments {
    pub fn run(&self) -> Result<()> {
        check_output(&self.out, &self.data)?;
        let corpora = self.data.iter().map(|path| Corpus::read(path)).collect::<Result<Vec<_>>>()?;
        let name = corpora[0].game();
        ensure!(corpora.iter().all(|corpus| corpus.game() == name), "the files are not all of one game");
        let game =
            GameKind::named(name).with_context(|| format!("the files hold games of {name}, which is unknown"))?;
        let &Self { width, rate, decay, result_weight, seed, .. } = self;
        let (resume, out, epochs) = (self.resume.clone(), self.out.clone(), self.epochs.get());
        let report = |Epoch { number, positions, loss, held_out_loss }| {
            // The network matters more than the report, so training goes on if nobody reads it.
            let _ = say(&format!(
                "epoch {number}: {positions} positions, loss {loss:.6}, held-out loss {held_out_loss:.6}"
            ));
        };
        with_game!(game, G => Training { resume, width, epochs, rate, decay, result_weight, seed, out }.run::<G>(&corpora, report))
    }
}
