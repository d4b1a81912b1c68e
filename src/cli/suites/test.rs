//! `test`.

use std::time::Duration;

use anyhow::{Context as _, Result};
use clap::Args;
use once_cell::sync::OnceCell;

use super::RunArguments;
use crate::cli::flags::{self, name_and_value, seconds};
use crate::cli::{Context, UsageError};
use crate::cluster::Remote;
use crate::engine::{Engine, GameKind, Limits, Request, THREADS};
use crate::frontend::{Assignment, SettingSource};
use crate::tools::suite::{Searching, Solver};

const DEFAULT_TIME: Duration = Duration::from_secs(1);
const WARM_UP_NODES: u64 = 20_000;
/// What sets a test apart from a game, for any engine that has these options. Only a flag overrides them.
const STUDY: [(&str, &str); 3] = [("OwnBook", "false"), ("UCI_AnalyseMode", "true"), ("Move Overhead", "0")];

#[derive(Debug, Args)]
pub struct Arguments {
    /// The seconds for each position [default: 1, unless --depth or --nodes is given]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// The depth for each position
    #[arg(long, value_parser = flags::depth())]
    depth: Option<i32>,
    /// The nodes for each position
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Test this UCI, USI or Hub engine in place of Marid
    #[arg(long, value_name = "COMMAND")]
    engine: Option<String>,
    /// Set one of that engine's options
    #[arg(long, value_name = "NAME=VALUE", value_parser = name_and_value, requires = "engine")]
    engine_option: Vec<(String, String)>,
    #[command(flatten)]
    run: RunArguments,
}

impl Arguments {
    pub fn run(mut self, context: &Context) -> Result<()> {
        let limits = flags::limits(self.time, self.depth, self.nodes, DEFAULT_TIME);
        let own = for_study(context);
        self.run.jobs.get_or_insert(flags::jobs_that_fit(self.threads(context)));

        let name = OnceCell::new();
        let new_solver = |game| {
            let engine: Box<dyn Engine> = match &self.engine {
                Some(command) => {
                    let remote = self.remote(command, game, context)?;
                    name.get_or_init(|| remote.name().to_owned());
                    Box::new(remote)
                }
                None if limits.move_time.is_some() => warmed(own.engine(game)?)?,
                None => own.engine(game)?,
            };
            Ok(Box::new(Searching { engine, limits }) as Box<dyn Solver>)
        };
        let name = || name.get().cloned().unwrap_or_else(|| format!("Marid {}", env!("CARGO_PKG_VERSION")));
        self.run.run(context, &name, flags::describe(&limits) + " a position", &new_solver)
    }

    /// How many threads each engine has.
    fn threads(&self, context: &Context) -> usize {
        let settings = if self.engine.is_some() { context.flags_only().settings } else { context.settings.clone() };
        let (mut options, _) = settings.options(context.game.unwrap_or_default(), &[THREADS.spec]);
        self.engine_option.iter().for_each(|(name, value)| drop(options.set(name, value)));
        options.get(&THREADS) as usize
    }

    /// The config file and the environment are Marid's own, so another engine is given only the flags.
    fn remote(&self, command: &str, game: GameKind, context: &Context) -> Result<Remote> {
        let mut remote = Remote::start(command, game).with_context(|| format!("cannot use {command}"))?;
        STUDY.into_iter().for_each(|(name, value)| drop(remote.set_option(name, value)));
        let specs = game.options();
        let flags = context.flags_only().settings.assignments.into_iter().map(|flag| (flag.name, flag.value));
        let flags = flags.filter(|(name, _)| specs.iter().any(|spec| spec.answers_to(name)));
        for (name, value) in flags.chain(self.engine_option.iter().cloned()) {
            remote.set_option(&name, &value).map_err(|error| UsageError(format!("{}: {error}", remote.name())))?;
        }
        Ok(remote)
    }
}

/// The same context with [`STUDY`] just before the flags.
fn for_study(context: &Context) -> Context {
    let mut settings = context.settings.clone();
    let flags = settings.assignments.iter().take_while(|assignment| assignment.origin != SettingSource::Flag).count();
    let assign = |(name, value): (&str, &str)| Assignment {
        name: name.into(),
        value: value.into(),
        game: None,
        origin: SettingSource::Flag,
    };
    settings.assignments.splice(flags..flags, STUDY.map(assign));
    Context { settings, config_file: context.config_file.clone(), ..*context }
}

/// A fresh table gets its memory page by page as it is used, which would cost the first position much of its time.
fn warmed(mut engine: Box<dyn Engine>) -> Result<Box<dyn Engine>> {
    engine
        .think(Request { limits: Limits { nodes: Some(WARM_UP_NODES), ..Limits::default() }, ..Request::default() })?;
    Ok(engine)
}
