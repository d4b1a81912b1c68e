//! `match`.

mod engines;
mod settings;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::Args;
use parking_lot::Mutex;

use super::{Context, say};
use crate::engine::{GameKind, with_game};
use crate::files;
use crate::nnue::Nnue;
use crate::record::{Format, Output, Recorded};
use crate::tools::journal::Journal;
use crate::tools::matches::{GamePair, Match, MatchResults, Openings, Sprt};
use crate::tools::progress;
use engines::{EngineArguments, EngineConfig};
pub use settings::MatchSettingsArguments;

const DEFAULT_GAMES: usize = 100;
/// A sequential test nearly always ends long before this.
const SPRT_GAMES: usize = 1_000_000;
/// How often the records are written while the match goes on.
const SAVES_APART: Duration = Duration::from_mins(1);

#[derive(Debug, Args)]
pub struct Arguments {
    #[command(flatten)]
    configs: EngineArguments,
    /// How many games each opponent plays, rounded up to whole pairs [default: 100, or as many as --sprt needs]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    games: Option<u32>,
    /// Play until the first engine's lead is shown to be nearer one of these, in Elo. The status is 1 unless the higher
    #[arg(long, value_name = "LOW,HIGH", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    #[command(flatten)]
    settings: MatchSettingsArguments,
    /// Save the games, in the format of the file's extension
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print JSON in place of text
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub fn run(&self, context: &Context) -> Result<()> {
        let (game, configs) = (self.settings.game(context), self.configs.configs(context)?);
        with_game!(game, G => self.play(&self.matchup::<G>(context, game, &configs)?, game, &configs))
    }

    fn matchup<G: Recorded + Nnue>(
        &self,
        context: &Context,
        game: GameKind,
        configs: &[EngineConfig],
    ) -> Result<Match<G>> {
        let (settings, mut terms) = self.settings.build(context, game)?;
        terms.extend(configs.iter().map(EngineConfig::describe));
        let mut results = MatchResults::new(&engines::names(configs, game)?, self.sprt);
        let (journal, earlier) =
            Journal::open(self.settings.journal.as_deref(), "match", terms, context.describe_options())?;
        earlier.into_iter().for_each(|pair| results.add(pair));
        let games = self.games.map_or(self.sprt.map_or(DEFAULT_GAMES, |_| SPRT_GAMES), |games| games as usize);
        Ok(Match { settings, rounds: games.div_ceil(2), results: Mutex::new(results), journal: Mutex::new(journal) })
    }

    fn play<G: Recorded>(&self, matchup: &Match<G>, game: GameKind, configs: &[EngineConfig]) -> Result<()> {
        let bar = progress::bar((2 * matchup.rounds * (configs.len() - 1)) as u64, "games");
        let saved = Mutex::new(Instant::now());
        let report = |results: &MatchResults, pair: &GamePair| {
            bar.set_position(results.games() as u64);
            bar.set_message(results.standings[pair.opponent].summary());
            let mut saved = saved.lock();
            if saved.elapsed() >= SAVES_APART {
                self.save(results, &matchup.settings.openings)?;
                *saved = Instant::now();
            }
            Ok(())
        };
        let start_engines = || configs.iter().map(|config| Ok(config.start(game)?.0)).collect();
        let played = matchup.run(self.settings.boards(), &start_engines, &report);
        drop(bar);

        let results = matchup.results.lock();
        let saved = self.save(&results, &matchup.settings.openings);
        self.print(&results).and(saved).and(played)?;
        ensure!(!matchup.settings.interrupt.is_raised(), "interrupted after {} games", results.games());
        let has_passed = results.standings.iter().all(|standing| standing.verdict() == Some(true));
        ensure!(self.sprt.is_none() || has_passed, "the test was not passed");
        Ok(())
    }

    fn print(&self, results: &MatchResults) -> Result<()> {
        if self.json {
            return say(&serde_json::json!({ "games": results.games(), "results": results.standings }).to_string());
        }
        results.standings.iter().try_for_each(|standing| say(&standing.to_string()))
    }

    fn save<G: Recorded>(&self, results: &MatchResults, openings: &Openings<G>) -> Result<()> {
        let Some(out) = self.out.as_deref().filter(|_| results.games() > 0) else { return Ok(()) };
        let extension = Path::extension(out).and_then(|extension| extension.to_str()).unwrap_or_default();
        let writer = &Format::<G>::with_extension(extension).unwrap_or(&G::FORMATS[0]).writer;
        files::save(out, |file| {
            let mut output = Output::new(file, extension);
            results.records(openings).try_for_each(|record| output.push(writer, &(writer.write)(&record)))
        })
    }
}
