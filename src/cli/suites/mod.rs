//! `test`, `eval-test` and `perft`.

mod perft;
mod run;
mod symmetry;
mod test;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Subcommand;

pub use run::RunArguments;

use super::{Context, warn};
use crate::engine::GameKind;
use crate::record::ReadError;
use crate::tools::suite::{SuiteEntry, SuiteReader};

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Search the positions of test suites, and report which were solved
    Test(test::Arguments),
    /// Check that the evaluation scores each position as it scores its reflections
    EvalTest(symmetry::Arguments),
    /// Count the legal lines of a given length, or check a file of such counts
    Perft(perft::Arguments),
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Test(arguments) => arguments.run(context),
            Self::EvalTest(arguments) => arguments.run(context),
            Self::Perft(arguments) => arguments.run(context),
        }
    }
}

pub fn reader(context: &Context) -> SuiteReader {
    let options = |game: GameKind| (game, context.settings.options(game, &game.options()).0);
    let games = GameKind::ALL.into_iter().filter(|&game| context.game.is_none_or(|only| only == game));
    SuiteReader { games: games.map(options).collect(), reading: context.reading }
}

/// Streams each record of the suites through `prepare` to `visit`. Warns of those that are lost, and returns them.
///
/// A suite with nothing to visit is an error.
pub(super) fn read_suites<T>(
    context: &Context,
    paths: &[PathBuf],
    prepare: impl Fn(SuiteEntry) -> Result<T, ReadError>,
    mut visit: impl FnMut(T) -> Result<()>,
) -> Result<Vec<ReadError>> {
    let (reader, mut faults) = (reader(context), Vec::new());
    for path in paths {
        let mut is_empty = true;
        for item in reader.open(path)?.map(|entry| prepare(entry?)) {
            match item {
                Ok(item) => {
                    is_empty = false;
                    visit(item)?;
                }
                Err(fault) => {
                    warn(&fault.to_string());
                    faults.push(fault);
                }
            }
        }
        ensure!(!is_empty, "{} has no position that can be read", path.display());
    }
    Ok(faults)
}
