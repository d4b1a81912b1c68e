//! `datagen` and `train`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use clap::{Args, Subcommand};

use super::shard::Shard;
use super::{Context, check_output, name_and_value, say, with_jobs};
use crate::cluster::Remote;
use crate::engine::{Engine, GameKind, with_game};
use crate::eval::Evaluation;
use crate::files;
use crate::game::{Line, Ply, Score};
use crate::network::LANES;
use crate::options::{FromOptions, Options, Size};
use crate::protocol::Protocol;
use crate::search::{Limits, Method, Searchable, Searcher, Table};
use crate::tools::corpus::Corpus;
use crate::tools::datagen::{Datagen, Outsider, Recipe, SelfPlay, Teacher};
use crate::tools::train::{Epoch, Training};

const DEFAULT_DEPTH: i32 = 5;
/// Small enough to stay in the CPU's cache, and ample for a shallow search.
const SELF_PLAY_TABLE: Size = Size::megabytes(2);
const MAX_WIDTH: usize = 8192;
const MOST_OPENING_BYTES: u64 = 1 << 30;

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Play games for training, and add them to a file. It may be killed at any time, and resumes
    Datagen(DatagenArguments),
    /// Train a network on the files of `datagen`
    Train(TrainArguments),
}

#[derive(Debug, Args)]
pub struct DatagenArguments {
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
    #[arg(long, value_parser = clap::value_parser!(i32).range(1..))]
    depth: Option<i32>,
    /// The most nodes of each search
    #[arg(long)]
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
    #[arg(long)]
    jobs: Option<NonZeroUsize>,
    /// Seeds the random moves [default: random]
    #[arg(long)]
    seed: Option<u64>,
    /// Make only the Ith of N parts of the positions, with random moves of its own
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

#[derive(Debug, Args)]
pub struct TrainArguments {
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
    #[arg(long)]
    jobs: Option<NonZeroUsize>,
    /// Seeds the first weights and the shuffling
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

fn fraction(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|value| (0.0..=1.0).contains(value)).ok_or("it must be a number from 0 to 1")
}

fn width(text: &str) -> Result<usize, String> {
    let width =
        text.parse().ok().filter(|width: &usize| (1..=MAX_WIDTH).contains(width) && width.is_multiple_of(LANES));
    width.ok_or_else(|| format!("it must be a multiple of {LANES}, up to {MAX_WIDTH}"))
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Datagen(arguments) => {
                let game = context.game.unwrap_or_default();
                let options = context.options(game)?;
                let positions =
                    with_jobs(arguments.jobs, || with_game!(game, G => arguments.run::<G>(game, &options)))?;
                say(&format!("{positions} positions in {}", arguments.out.display()))
            }
            Self::Train(arguments) => with_jobs(arguments.jobs, || arguments.run()),
        }
    }
}

impl DatagenArguments {
    fn run<G: Searchable>(&self, game: GameKind, options: &Options) -> Result<u64> {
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
        Ok(match (&self.teacher, game.protocol()) {
            (Some(command), Protocol::Uci(dialect)) => {
                Box::new(Outsider::start(command, dialect, &self.teacher_option, limits)?)
            }
            (Some(command), _) => {
                let mut engine = Remote::start(command, game).with_context(|| format!("cannot start {command}"))?;
                self.teacher_option.iter().try_for_each(|(name, value)| engine.set_option(name, value))?;
                Box::new((engine, limits))
            }
            (None, _) => {
                let searcher = Searcher::new(Evaluation::<G>::new(options)?.evaluator());
                let method = Method::from_options(options);
                Box::new(SelfPlay { searcher, table: Table::for_method(SELF_PLAY_TABLE, method)?, limits, method })
            }
        })
    }
}

fn read_openings<G: Searchable>(path: &Path, rules: &G::Rules) -> Result<Vec<G>> {
    let text = files::read_text(path, MOST_OPENING_BYTES).with_context(|| path.display().to_string())?;
    let lines = text.lines().map(str::trim).zip(1..).filter(|(line, _)| !line.is_empty() && !line.starts_with('#'));
    let read = |(line, number): (&str, usize)| {
        G::read(line.trim_start_matches("sfen "), rules).with_context(|| format!("{}, line {number}", path.display()))
    };
    let mut openings = lines.map(read).collect::<Result<Vec<G>>>()?;
    openings.retain(|&position| Line::new(position, *rules).ending().is_none());
    ensure!(!openings.is_empty(), "{} has no position to play on from", path.display());
    Ok(openings)
}

impl TrainArguments {
    fn run(&self) -> Result<()> {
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
