//! `mate`.

use std::time::Duration;

use anyhow::Result;
use clap::Args;

use crate::cli::Context;
use crate::cli::flags::{self, seconds};
use crate::cli::suites::RunArguments;
use crate::engine::THREADS;
use crate::memory;
use crate::search::HASH;
use crate::search::mate::Effort;
use crate::tools::mate::Proving;
use crate::tools::suite::Solver;

const DEFAULT_TIME: Duration = Duration::from_secs(5);

#[derive(Debug, Args)]
pub struct Arguments {
    /// The seconds for each problem [default: 5, unless --nodes is given]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// The nodes for each problem
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Take the first mate that is proved, and do not shorten it
    #[arg(long)]
    first: bool,
    /// Leave out futile interpositions, report other solutions and pieces left in hand, and check a record's solution
    #[arg(long, conflicts_with = "first")]
    composer: bool,
    #[command(flatten)]
    run: RunArguments,
}

impl Arguments {
    pub fn run(mut self, context: &Context) -> Result<()> {
        let limits = flags::limits(self.time, None, self.nodes, DEFAULT_TIME);
        let threads = context.options(context.game.unwrap_or_default())?.get(&THREADS) as usize;
        self.run.jobs.get_or_insert(flags::jobs_that_fit(threads));
        self.run.terms.extend(self.first.then(|| "--first".to_owned()));
        self.run.terms.extend(self.composer.then(|| "--composer".to_owned()));
        let new_solver = |game| {
            let options = context.options(game)?;
            memory::ensure_available(options.get(&HASH).0)?;
            let effort = Effort {
                threads: options.get(&THREADS) as usize,
                nodes: self.nodes.unwrap_or(u64::MAX),
                shortening_nodes: if self.first { 0 } else { u64::MAX },
                ..Effort::new(options.get(&HASH))
            };
            Ok(Box::new(Proving { effort, time: limits.move_time, is_for_composer: self.composer }) as Box<dyn Solver>)
        };
        let limits = flags::describe(&limits) + " a problem";
        self.run.run(context, &|| format!("Marid {} mate solver", env!("CARGO_PKG_VERSION")), limits, &new_solver)
    }
}
