//! `test`.

use std::time::Duration;

use anyhow::Result;
use clap::Args;
use once_cell::sync::OnceCell;

use super::RunArguments;
use crate::cli::Context;
use crate::cli::analysis::{EngineFlags, for_analysis};
use crate::cli::flags::{self, seconds};
use crate::engine::{Engine, Limits, Request};
use crate::tools::suite::{Searching, Solver};

const DEFAULT_TIME: Duration = Duration::from_secs(1);
const WARM_UP_NODES: u64 = 20_000;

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
    #[command(flatten)]
    engine: EngineFlags,
    #[command(flatten)]
    run: RunArguments,
}

impl Arguments {
    pub fn run(mut self, context: &Context) -> Result<()> {
        let limits = flags::limits(self.time, self.depth, self.nodes, DEFAULT_TIME);
        let own = for_analysis(context);
        self.run.jobs.get_or_insert(self.engine.jobs(context));
        self.run.terms.extend(self.engine.describe_options());

        let name = OnceCell::new();
        let new_solver = |game| {
            let engine: Box<dyn Engine> = match self.engine.remote(game, context)? {
                Some(remote) => {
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
}

/// A fresh table gets its memory page by page as it is used, which would cost the first position much of its time.
fn warmed(mut engine: Box<dyn Engine>) -> Result<Box<dyn Engine>> {
    engine
        .think(Request { limits: Limits { nodes: Some(WARM_UP_NODES), ..Limits::default() }, ..Request::default() })?;
    Ok(engine)
}
