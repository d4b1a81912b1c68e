//! `export`.

use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;

use super::data::DataArguments;
use crate::cli::{UsageError, flags};
use crate::engine::with_game;
use crate::nnue::{MOST_ACTIVE, file};
use crate::search::Searchable;
use crate::tools::train::Export;

#[derive(Debug, Args)]
#[group(id = "export")]
pub struct Arguments {
    #[command(flatten)]
    learning: DataArguments,
    /// Number the inputs as this network does
    #[arg(long, value_name = "FILE")]
    network: PathBuf,
    /// The room in a sample for each side's inputs. A position that has more is left out
    #[arg(long, default_value_t = 127, value_parser = clap::value_parser!(u16).range(1..=MOST_ACTIVE as i64))]
    slots: u16,
    /// How many threads work [default: one a core]
    #[arg(long, value_parser = flags::jobs)]
    pub jobs: Option<NonZeroUsize>,
    /// Seeds the order
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

impl Arguments {
    pub fn run(&self) -> Result<()> {
        if io::stdout().is_terminal() {
            return Err(UsageError("samples are not text: send them to a pipe or a file".to_owned()).into());
        }
        with_game!(self.learning.game()?, G => self.export::<G>())
    }

    fn export<G: Searchable>(&self) -> Result<()> {
        let shape = file::load(&self.network).and_then(|bytes| Ok(file::read::<G>(&bytes)?.0));
        let shape = shape.with_context(|| self.network.display().to_string())?;
        Export { shape, slots: self.slots.into(), targets: self.learning.targets::<G>(), seed: self.seed }
            .run::<G>(&self.learning.data)
    }
}
