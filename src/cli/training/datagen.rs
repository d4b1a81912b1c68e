//! `datagen`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use clap::Args;

use super::fraction;
use super::teacher::TeacherArguments;
use crate::cli::flags::{self, with_jobs};
use crate::cli::shard::Shard;
use crate::cli::{Context, say};
use crate::engine::{GameKind, with_game};
use crate::eval::Evaluation;
use crate::files;
use crate::game::{Line, Ply, Score};
use crate::options::{FromOptions, Options};
use crate::search::Searchable;
use crate::text::statements;
use crate::tools::datagen::{Datagen, Players, QuickPlayer, Recipe};

const MOST_OPENING_BYTES: u64 = 1 << 30;

#[derive(Debug, Args)]
pub struct Arguments {
    /// The file to add to
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Stop when the file holds this many scored positions
    #[arg(long, default_value_t = 10_000_000)]
    positions: u64,
    #[command(flatten)]
    teaching: TeacherArguments,
    /// Start from these positions, one FEN or SFEN a line
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Each game opens with up to this many random moves, and at least a quarter as many
    #[arg(long, default_value_t = 10, value_name = "PLIES")]
    random_plies: Ply,
    /// The chance that a later move is random
    #[arg(long, default_value_t = 0.015, value_name = "CHANCE", value_parser = fraction)]
    random_moves: f32,
    /// The chance that a move is chosen without a search, which leaves its score to a judge
    #[arg(long, default_value_t = 0.0, value_name = "CHANCE", value_parser = fraction, requires = "judges")]
    quick_moves: f32,
    /// The chance that a position of a game also starts a variation of such moves
    #[arg(long, default_value_t = 0.0, value_name = "CHANCE", value_parser = fraction, requires = "judges")]
    variations: f32,
    /// The length of a variation
    #[arg(long, default_value_t = 32, value_name = "PLIES", value_parser = clap::value_parser!(u8).range(1..))]
    variation_plies: u8,
    /// The chance that a game of chess or draughts starts from a random ending
    #[arg(long, default_value_t = 0.0, value_name = "CHANCE", value_parser = fraction)]
    endings: f32,
    /// Call a game won at this lead, in centipawns [default: where the network gives 97%]
    #[arg(long, value_name = "LEAD", value_parser = clap::value_parser!(i32).range(1..=30_000))]
    adjudicate: Option<i32>,
    /// How many games are played at once [default: one a core]
    #[arg(long, value_parser = flags::jobs)]
    jobs: Option<NonZeroUsize>,
    /// Seeds the random moves [default: random]
    #[arg(long)]
    seed: Option<u64>,
    /// Make only the Ith of N parts of the positions, with random moves of its own
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

impl Arguments {
    pub fn run(&self, context: &Context) -> Result<()> {
        let game = context.game.unwrap_or_default();
        let options = context.options(game)?;
        let positions = with_jobs(self.jobs, || with_game!(game, G => self.fill::<G>(game, &options)))?;
        say(&format!("{positions} positions in {}", self.out.display()))
    }

    fn fill<G: Searchable>(&self, game: GameKind, options: &Options) -> Result<u64> {
        let rules = G::Rules::from_options(options);
        let openings = self.openings.as_deref().map_or(Ok(vec![G::start()]), |path| read_openings(path, &rules))?;
        let recipe = Recipe {
            opening_plies: self.random_plies / 4..=self.random_plies,
            random_moves: self.random_moves,
            quick_moves: self.quick_moves,
            endings: self.endings,
            winning_lead: Score(self.adjudicate.unwrap_or(G::WINNING_LEAD)),
            variations: self.variations,
            variation_plies: self.variation_plies.into(),
        };
        let seed = self.seed.unwrap_or_else(|| fastrand::u64(..));
        let (part, seed) = self.shard.map_or((0..self.positions, seed), |s| (s.of(self.positions), s.seed(seed)));
        let evaluation = Evaluation::<G>::new(options)?;
        let worker = |labeller| {
            let teacher = self.teaching.teacher(game, options, &evaluation)?;
            Ok((Players { teacher, quick: QuickPlayer(evaluation.evaluator()) }, labeller))
        };
        let workers = self.teaching.labellers(options)?.into_iter().map(worker).collect::<Result<_>>()?;
        Datagen { openings, rules, recipe, positions: part.end - part.start, seed }.run(&self.out, workers)
    }
}

fn read_openings<G: Searchable>(path: &Path, rules: &G::Rules) -> Result<Vec<G>> {
    let text = files::read_text(path, MOST_OPENING_BYTES).with_context(|| path.display().to_string())?;

    let read = |(number, line): (usize, &str)| {
        G::read(line.trim_start_matches("sfen "), rules).with_context(|| format!("{}, line {number}", path.display()))
    };
    let mut openings = statements(&text).map(read).collect::<Result<Vec<G>>>()?;
    openings.retain(|&position| Line::new(position, *rules).ending().is_none());
    ensure!(!openings.is_empty(), "{} has no position to play on from", path.display());
    Ok(openings)
}
