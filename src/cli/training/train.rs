//! `train`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::data::DataArguments;
use super::fraction;
use crate::cli::UsageError;
use crate::cli::flags;
use crate::cli::say;
use crate::engine::with_game;
use crate::files;
use crate::nnue::{LANES, MAX_WIDTH, Shape};
use crate::search::Searchable;
use crate::tools::train::{Epoch, Start, Training, checkpoint_path};

#[derive(Debug, Args)]
pub struct Arguments {
    #[command(flatten)]
    learning: DataArguments,
    /// The network to write after each epoch, with FILE.checkpoint beside it
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Go on from this network, and from its checkpoint if it has one
    #[arg(long, value_name = "FILE", conflicts_with_all = ["width", "head"])]
    resume: Option<PathBuf>,
    /// The hidden width of a new network, a multiple of 64
    #[arg(long, default_value_t = 256, value_parser = width)]
    width: usize,
    /// Its king buckets: 1, 4 or 8 in chess, and 1 or 5 in shogi. A resumed network may get more [default: 1]
    #[arg(long, value_name = "COUNT")]
    king_buckets: Option<usize>,
    /// Give so many of its neurons relation inputs: threats in chess, and formations in draughts. A resumed network may get them too
    #[arg(long, value_name = "WIDTH", value_parser = width)]
    relations: Option<usize>,
    /// The sizes of its further hidden layers, such as 15,32
    #[arg(long, value_name = "SIZES", value_delimiter = ',')]
    head: Vec<usize>,
    /// How many positions each step learns from
    #[arg(long, default_value_t = 8192, value_parser = clap::value_parser!(u32).range(1..=1 << 20))]
    batch: u32,
    /// How many times the data is gone through
    #[arg(long, default_value = "12")]
    epochs: NonZeroUsize,
    /// The first learning rate
    #[arg(long, default_value_t = 0.002, value_parser = fraction)]
    rate: f32,
    /// How strongly weights are drawn to zero
    #[arg(long, default_value_t = 0.05, value_parser = fraction)]
    decay: f32,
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
        let checkpoint = checkpoint_path(&self.out);
        if self.learning.data.iter().any(|data| files::are_same(data, &checkpoint)) {
            return Err(UsageError(format!("{} is one of the inputs", checkpoint.display())).into());
        }
        with_game!(self.learning.game()?, G => self.train::<G>())
    }

    fn train<G: Searchable>(&self) -> Result<()> {
        let start =
            self.resume.clone().map_or_else(|| self.shape::<G>().map(Start::New), |path| Ok(Start::Resume(path)))?;
        let king_buckets = self.king_buckets.map(king_buckets::<G>).transpose()?;
        let &Self { relations, rate, decay, seed, .. } = self;
        let targets = self.learning.targets::<G>();
        let (out, epochs, batch) = (self.out.clone(), self.epochs.get(), self.batch as usize);
        let report = |Epoch { number, positions, loss, held_out_loss }| {
            // The network matters more than the report, so training goes on if nobody reads it.
            let _ = say(&format!(
                "epoch {number}: {positions} positions, loss {loss:.6}, held-out loss {held_out_loss:.6}"
            ));
        };
        Training { start, king_buckets, relations, epochs, batch, rate, decay, targets, seed, out }
            .run::<G>(&self.learning.data, report)
    }

    fn shape<G: Searchable>(&self) -> Result<Shape> {
        let shape = Shape { head: self.head.clone(), ..Shape::plain::<G>(self.width) };
        Ok(shape.check::<G>().map(|()| shape)?)
    }
}

/// The bucket of each king square, where there are `count` buckets.
fn king_buckets<G: Searchable>(count: usize) -> Result<Vec<u8>, UsageError> {
    let plain = Shape::plain::<G>(LANES);
    let bucketed = G::KING_BUCKETS.iter().map(|buckets| Shape { king_buckets: buckets.to_vec(), ..plain.clone() });
    let shapes: Vec<Shape> = [plain.clone()].into_iter().chain(bucketed).collect();
    let counts: Vec<String> = shapes.iter().map(|shape| shape.king_bucket_count().to_string()).collect();
    let found = shapes.into_iter().find(|shape| shape.king_bucket_count() == count).map(|shape| shape.king_buckets);
    found.ok_or_else(|| UsageError(format!("--king-buckets must be {} in {}", counts.join(" or "), G::NAME)))
}
