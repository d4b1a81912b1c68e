//! The flags that say who scores training games.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use clap::Args;

use crate::cli::flags::{self, name_and_value};
use crate::cluster::Remote;
use crate::endgame::{TABLEBASE_PATH, Tablebases};
use crate::engine::{Engine, GameKind};
use crate::eval::{Evaluation, LoadedNetwork};
use crate::options::{FromOptions, Options, Size};
use crate::protocol::{Protocol, uci::Dialect};
use crate::search::{Limits, Method, Searchable, Searcher, SharedTables};
use crate::tools::datagen::{ExternalTeacher, Judge, JudgeProgram, Labeller, SelfPlay, Teacher};

const DEFAULT_DEPTH: i32 = 5;

/// Small enough to stay in the CPU's cache, and ample for a shallow search.
const SELF_PLAY_TABLE: Size = Size::megabytes(2);

#[derive(Debug, Args)]
pub struct TeacherArguments {
    /// A UCI, USI or Hub engine to choose and score the moves, in place of Marid
    #[arg(long, value_name = "COMMAND")]
    teacher: Option<String>,
    /// Set one of that engine's options
    #[arg(long, value_name = "NAME=VALUE", value_parser = name_and_value, requires = "teacher")]
    teacher_option: Vec<(String, String)>,
    /// A program whose scores are stored in place of those of the search: it answers each FEN with a number
    #[arg(long, value_name = "COMMAND", group = "judges")]
    judge: Option<String>,
    /// A network whose static evaluation is stored likewise: any that `EvalFile` takes
    #[arg(long, value_name = "FILE", group = "judges")]
    pub judge_network: Option<PathBuf>,
    /// The depth of each search [default: 5, unless --nodes is given]
    #[arg(long, value_parser = flags::depth())]
    depth: Option<i32>,
    /// The most nodes of each search
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
}

impl TeacherArguments {
    /// One for each thread.
    pub fn labellers<G: Searchable>(&self, options: &Options) -> Result<Vec<Labeller<G>>> {
        let load = |path: &PathBuf| LoadedNetwork::<G>::load(path, options).with_context(|| path.display().to_string());
        let network = self.judge_network.as_ref().map(load).transpose()?;
        let tables = Arc::new(Tablebases::open(options, TABLEBASE_PATH.spec)?);
        let labeller = |_| {
            let judge: Option<Box<dyn Judge<G>>> = match (&network, &self.judge) {
                (Some(network), _) => Some(Box::new(network.evaluator())),
                (None, Some(command)) => Some(Box::new(JudgeProgram::start(command)?)),
                (None, None) => None,
            };
            Ok(Labeller { judge, tables: Arc::clone(&tables) })
        };
        (0..rayon::current_num_threads()).map(labeller).collect()
    }

    pub fn teacher<G: Searchable>(
        &self,
        game: GameKind,
        options: &Options,
        evaluation: &Evaluation<G>,
    ) -> Result<Box<dyn Teacher<G>>> {
        let depth = self.depth.or(self.nodes.is_none().then_some(DEFAULT_DEPTH));
        let limits = Limits { depth, nodes: self.nodes, ..Limits::default() };
        if let Some(command) = &self.teacher {
            let mut engine = Remote::start(command, game).with_context(|| format!("cannot start {command}"))?;
            self.teacher_option
                .iter()
                .try_for_each(|(name, value)| engine.set_option(name, value))
                .context("the teacher")?;
            let may_resign = game.protocol() == Protocol::Uci(Dialect::Usi);
            return Ok(Box::new(ExternalTeacher { engine, limits, may_resign }));
        }
        let (searcher, method) = (Searcher::new(evaluation.evaluator()), Method::from_options(options));
        Ok(Box::new(SelfPlay { searcher, table: SharedTables::new(SELF_PLAY_TABLE, method)?, limits, method }))
    }
}
