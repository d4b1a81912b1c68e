//! `learn`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::flags::{self, with_jobs};
use super::{Context, say, warn};
use crate::engine::{GameKind, with_game};
use crate::eval::{ClassicSettings, Tapered, Weights};
use crate::files;
use crate::record::{Input, Recorded};
use crate::search::Searchable;
use crate::tools::learn::{Aim, Example, Learning, Marks};

#[derive(Debug, Args)]
pub struct Arguments {
    /// Records of one game, in any format
    #[arg(required = true, value_name = "FILE")]
    records: Vec<PathBuf>,
    /// The weights to write, after each epoch. `WeightFile` loads them
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// What to fit them to
    #[arg(long, value_enum, default_value_t = Aim::Moves)]
    fit: Aim,
    /// Start from material alone, and not from the present weights
    #[arg(long)]
    zero: bool,
    /// The depth of each search, before quiescence
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(i32).range(1..=8))]
    depth: i32,
    /// How many times the games are gone through
    #[arg(long, default_value = "4")]
    epochs: NonZeroUsize,
    /// How many threads work [default: one a core]
    #[arg(long, value_parser = flags::jobs)]
    jobs: Option<NonZeroUsize>,
    /// Seeds the shuffling, and so which games are held out
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

impl Arguments {
    pub fn run(&self, context: &Context) -> Result<()> {
        let first = Input::open(&self.records[0], context.reading)?;
        let game = context.game.or_else(|| GameKind::of_records(&first)).unwrap_or_default();
        with_jobs(self.jobs, || with_game!(game, G => self.learn::<G>(context, game, first)))
    }

    fn learn<G: Searchable + Recorded>(&self, context: &Context, game: GameKind, first: Input) -> Result<()> {
        let mut classic = ClassicSettings::<G>::new(&context.options(game)?)?;
        if self.zero {
            let mut weights = classic.with_weights(None).weights();
            weights.terms[1..].iter_mut().for_each(|(_, factor)| *factor = Tapered::default());
            classic = classic.with_weights(Some(weights));
        }
        let mut games = Vec::new();
        for input in
            [Ok(first)].into_iter().chain(self.records[1..].iter().map(|path| Input::open(path, context.reading)))
        {
            let records =
                input?.records::<G>().filter_map(|record| record.map_err(|fault| warn(&fault.to_string())).ok());
            games.extend(records.filter_map(|record| Example::new(&record, self.fit)));
        }
        let learning =
            Learning { classic, aim: self.fit, depth: self.depth, epochs: self.epochs.get(), seed: self.seed };
        learning.run(games, |epoch, weights, marks| self.report::<G>(epoch, weights, marks))
    }

    fn report<G: Searchable>(&self, epoch: usize, weights: &Weights, marks: Marks) -> Result<()> {
        if epoch > 0 {
            files::save(&self.out, |file| writeln!(file, "{}", weights.to_json::<G>()?))?;
        }
        let count = marks.positions.max(1) as f64;
        let (agreement, loss) = (100.0 * marks.agreements as f64 / count, marks.loss / count);
        // The weights matter more than the report, so learning goes on if nobody reads it.
        let _ = say(&format!(
            "epoch {epoch}: {} held-out positions, agreement {agreement:.2}%, loss {loss:.5}",
            marks.positions
        ));
        Ok(())
    }
}
