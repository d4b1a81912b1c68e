//! `datagen`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use clap::Args;

use super::fraction;
use crate::cli::flags::{self, name_and_value, with_jobs};
use crate::cli::shard::Shard;
use crate::cli::{Context, say};
use crate::cluster::Remote;
use crate::engine::{Engine, GameKind, with_game};
use crate::eval::Evaluation;
use crate::files;
use crate::game::{Line, Ply, Score};
use crate::options::{FromOptions, Options, Size};
use crate::protocol::{Protocol, uci::Dialect};
use crate::search::{Limits, Method, Searchable, Searcher, SharedTables};
use crate::text::statements;
use crate::tools::datagen::{Datagen, Outsider, Recipe, SelfPlay, Teacher};

const DEFAULT_DEPTH: i32 = 5;

/// Small enough to stay in the CPU's cache, and ample for a shallow search.
const SELF_PLAY_TABLE: Size = Size::megabytes(2);

const MOST_OPENING_BYTES: u64 = 1 << 30;

#[derive(Debug, Args)]
pub struct Arguments {
    /// The file to add to
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Stop when the file holds this many scored positions
    #[arg(long, default_value_t = 10_000_000)]
    positions: u64,
    /// A UCI, USI or Hub engine to choose and score the moves, in place of Marid
    #[arg(long, value_name = "COMMAND")]
    teacher: Option<String>,
    /// Set one of that engine's options
    #[arg(long, value_name = "NAME=VALUE", value_parser = name_and_value, requires = "teacher")]
    teacher_option: Vec<(String, String)>,
    /// A program whose scores are stored in place of those of the search: it answers each FEN with a number
    #[arg(long, value_name = "COMMAND")]
    judge: Option<String>,
    /// The depth of each search [default: 5, unless --nodes is given]
    #[arg(long, value_parser = flags::depth())]
    depth: Option<i32>,
    /// The most nodes of each search
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Start from these positions, one FEN or SFEN a line
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Each game opens with up to this many random moves, and at least a quarter as many
    #[arg(long, default_value_t = 10, value_name = "PLIES")]
    random_plies: Ply,
    /// The chance that a later move is random
    #[arg(long, default_value_t = 0.015, value_name = "CHANCE", value_parser = fraction)]
    random_moves: f32,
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
            winning_lead: Score(self.adjudicate.unwrap_or(G::WINNING_LEAD)),
        };
        let seed = self.seed.unwrap_or_else(|| fastrand::u64(..));
        let (part, seed) = self.shard.map_or((0..self.positions, seed), |s| (s.of(self.positions), s.seed(seed)));
        let teachers = (0..rayon::current_num_threads()).map(|_| self.teacher(game, options)).collect::<Result<_>>()?;
        let (judge, positions) = (self.judge.clone(), part.end - part.start);
        Datagen { openings, rules, recipe, judge, positions, seed }.run(&self.out, teachers)
    }

    fn teacher<G: Searchable>(&self, game: GameKind, options: &Options) -> Result<Box<dyn Teacher<G>>> {
        let depth = self.depth.or(self.nodes.is_none().then_some(DEFAULT_DEPTH));
        let limits = Limits { depth, nodes: self.nodes, ..Limits::default() };
        if let Some(command) = &self.teacher {
            let mut engine = Remote::start(command, game).with_context(|| format!("cannot start {command}"))?;
            self.teacher_option
                .iter()
                .try_for_each(|(name, value)| engine.set_option(name, value))
                .context("the teacher")?;
            let may_resign = game.protocol() == Protocol::Uci(Dialect::Usi);
            return Ok(Box::new(Outsider { engine, limits, may_resign }));
        }
        let (searcher, method) =
            (Searcher::new(Evaluation::<G>::new(options)?.evaluator()), Method::from_options(options));
        Ok(Box::new(SelfPlay { searcher, table: SharedTables::new(SELF_PLAY_TABLE, method)?, limits, method }))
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
