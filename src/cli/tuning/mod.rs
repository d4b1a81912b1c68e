//! What `tune` and `try` share: the options to be tuned.

mod spsa;
mod trials;

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use clap::{Args, Subcommand};

use super::flags::with_jobs;
use super::{Context, UsageError};
use crate::clock::TimeControl;
use crate::engine::{Engine, GameKind, with_game};
use crate::files;
use crate::search::Tactics;
use crate::tools::tune::Tunable;

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Tune numeric options by games, with SPSA
    Tune(spsa::Arguments),
    /// Score sets of option values on problem suites, and propose better sets
    Try(trials::Arguments),
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Tune(arguments) => {
                let game = arguments.settings.game(context);
                with_game!(game, G => arguments.run::<G>(context, game))
            }
            Self::Try(arguments) => with_jobs(arguments.jobs, || arguments.run(context)),
        }
    }
}

#[derive(Debug, Args)]
struct TuningTarget {
    /// The options to tune, one a line: `name, int, value, min, max, c_end, r_end` [default: every search parameter]
    #[arg(long, value_name = "FILE")]
    parameters: Option<PathBuf>,
    /// How much the engine may think, as in `match`
    #[arg(long, default_value = "nodes=10000")]
    limit: String,
}

impl TuningTarget {
    fn tunables(&self, game: GameKind) -> Result<Vec<Tunable>> {
        let constants = with_game!(game, G => G::PARAMETERS.specs());
        let tunables = match &self.parameters {
            Some(path) => read(path, Tunable::read_all)?,
            None => Tunable::of_search(&constants),
        };
        let is_constant = |tunable: &Tunable| constants.iter().any(|spec| spec.answers_to(&tunable.name));
        if !cfg!(feature = "tune") && tunables.iter().any(is_constant) {
            let cause = "search constants need a build with `--features tune`; --parameters can name other options";
            return Err(UsageError(cause.to_owned()).into());
        }
        Ok(tunables)
    }

    fn time_control(&self) -> Result<TimeControl, UsageError> {
        self.limit.parse().map_err(|cause| UsageError(format!("--limit cannot be \"{}\": {cause}", self.limit)))
    }

    /// All that results depend on, in words.
    fn terms(&self, context: &Context, tunables: &[Tunable]) -> Vec<String> {
        let options = context.settings.assignments.iter().map(|set| format!("{}={}", set.name, set.value));
        options.chain(tunables.iter().map(Tunable::to_string)).chain([format!("limit {}", self.limit)]).collect()
    }
}

fn read<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    files::read_text(path, files::MOST_TEXT_BYTES)
        .map_err(Into::into)
        .and_then(|text| parse(&text))
        .with_context(|| path.display().to_string())
}

/// An engine whose moves come from its search alone.
fn bookless(context: &Context, game: GameKind) -> Result<Box<dyn Engine>> {
    let mut engine = context.engine(game)?;
    engine.set_option("OwnBook", "false")?;
    Ok(engine)
}
