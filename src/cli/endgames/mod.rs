//! `tables` and `mate`.

mod mate;
mod tables;

use anyhow::Result;
use clap::Subcommand;

use super::Context;

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Make and read tables of the distance to mate
    #[command(subcommand)]
    Tables(tables::Command),
    /// Solve the mate problems of suites, and report as `test` does
    Mate(mate::Arguments),
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Tables(command) => command.run(context),
            Self::Mate(arguments) => arguments.run(context),
        }
    }
}
