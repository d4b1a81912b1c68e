//! `bench`.

use anyhow::Result;
use clap::Subcommand;

use super::flags::{self};
use super::{Context, say};
use crate::engine::bench;

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Search a fixed workload, and print its nodes and speed. The config file is not used
    Bench {
        /// How deep each position is searched
        #[arg(long, default_value_t = 13, value_parser = flags::depth())]
        depth: i32,
    },
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        let Self::Bench { depth } = self;
        let workload = bench::run(context.flags_only().engine(context.game.unwrap_or_default())?.as_mut(), depth)?;
        say(&format!("{} nodes {:.0} nps", workload.nodes, workload.nodes as f64 / workload.time.as_secs_f64()))
    }
}
