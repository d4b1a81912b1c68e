//! The flags of every command that has games played.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::Args;

use crate::cli::flags::{self, seconds};
use crate::cli::{Context, warn};
use crate::engine::GameKind;
use crate::game::{Ply, Score};
use crate::nnue::Nnue;
use crate::options::FromOptions;
use crate::record::{Input, Recorded};
use crate::tools::Interrupt;
use crate::tools::matches::{MatchSettings, Openings, RefereeRules};

const RANDOM_PLIES: u16 = 4;

#[derive(Debug, Args)]
pub struct MatchSettingsArguments {
    /// Start from these positions or games, shuffled: FEN or SFEN lines, or records of any format
    #[arg(long, value_name = "FILE")]
    pub openings: Option<PathBuf>,
    /// How much of each such game is played
    #[arg(long, default_value_t = 16, requires = "openings")]
    plies: Ply,
    /// Random moves to add to each opening [default: 4, or with --openings 0]
    #[arg(long, value_name = "PLIES")]
    random_plies: Option<u16>,
    /// Seeds the openings
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    /// How far a clock may run below zero
    #[arg(long, value_name = "SECONDS", default_value = "0.1", value_parser = margin)]
    margin: Duration,
    /// Call a game won when both engines see this lead, in centipawns [default: where Marid's network gives 97%]
    #[arg(long, value_name = "LEAD", value_parser = clap::value_parser!(i32).range(1..=30_000))]
    adjudicate: Option<i32>,
    /// Never call a game on its scores
    #[arg(long, conflicts_with = "adjudicate")]
    to_the_end: bool,
    /// How many games are played at once [default: one a core]
    #[arg(long, visible_alias = "boards", value_parser = flags::jobs)]
    jobs: Option<NonZeroUsize>,
    /// Note each result in this file, and go on from what it holds
    #[arg(long, value_name = "FILE")]
    pub journal: Option<PathBuf>,
}

fn margin(text: &str) -> Result<Duration, &'static str> {
    if text.parse() == Ok(0.0) { Ok(Duration::ZERO) } else { seconds(text) }
}

impl MatchSettingsArguments {
    pub fn game(&self, context: &Context) -> GameKind {
        let input = self
            .openings
            .as_deref()
            .filter(|path| path.is_file())
            .and_then(|path| Input::open(path, context.reading).ok());
        context.game.or_else(|| GameKind::of_records(&input?)).unwrap_or_default()
    }

    pub fn boards(&self) -> NonZeroUsize {
        self.jobs.unwrap_or_else(|| flags::jobs_that_fit(1))
    }

    /// The settings, and in words all that a journal's results depend on. The rules are those that flags set.
    pub fn build<G: Recorded + Nnue>(
        &self,
        context: &Context,
        game: GameKind,
    ) -> Result<(MatchSettings<G>, Vec<String>)> {
        let rules = G::Rules::from_options(&context.flags_only().options(game)?);
        let random_plies = self.random_plies.unwrap_or(if self.openings.is_some() { 0 } else { RANDOM_PLIES });
        let mut openings = Openings::new(rules, random_plies.into(), self.seed);
        if let Some(path) = &self.openings {
            openings = openings.read(path, context.reading, self.plies, |fault| warn(&fault.to_string()))?;
        }
        let lead = (!self.to_the_end).then(|| self.adjudicate.unwrap_or(G::WINNING_LEAD));
        let words = vec![
            format!("game {game}"),
            format!("openings {:016x} with {random_plies} random plies", openings.fingerprint()),
            format!("margin {} ms", self.margin.as_millis()),
            lead.map_or("to the end".to_owned(), |lead| format!("adjudicated at {lead}")),
        ];
        let terms = RefereeRules { margin: self.margin, winning_lead: lead.map(Score) };
        Ok((MatchSettings { openings, terms, interrupt: Interrupt::on_signal()? }, words))
    }
}
