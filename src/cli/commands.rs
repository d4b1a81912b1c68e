//! The console and the tools: all that the feature `tools` adds to the command line.

use anyhow::Result;
use clap::Subcommand;

pub(super) use super::openbench::modernise;
use super::{
    Arguments, Context, books, connect, console, endgames, learning, manual, matches, merge, openbench, records,
    suites, training, tuning, wdl,
};
use crate::frontend::{self, Link};
use crate::protocol::Protocol;

#[derive(Debug, Subcommand)]
pub(super) enum Command {
    #[command(flatten)]
    Console(console::Command),
    #[command(flatten)]
    Training(training::Command),
    #[command(flatten)]
    Records(records::Command),
    #[command(flatten)]
    Suites(suites::Command),
    #[command(flatten)]
    Books(books::Command),
    #[command(flatten)]
    Endgames(endgames::Command),
    #[command(flatten)]
    OpenBench(openbench::Command),
    /// Play shogi on a CSA server, such as floodgate
    Connect(connect::Arguments),
    /// Join what the shards of a job have made
    Merge(merge::Arguments),
    /// Play engines against each other, and measure the difference in Elo
    Match(matches::Arguments),
    #[command(flatten)]
    Tuning(tuning::Command),
    /// Fit the classic evaluation to records of games
    Learn(learning::Arguments),
    /// Fit the chances of a win, a draw and a loss to real games, and show how well they come true
    FitWdl(wdl::Arguments),
    #[command(flatten)]
    Manual(manual::Command),
}

impl Command {
    pub fn run(self, arguments: &Arguments, context: &Context) -> Result<()> {
        let host = &console::host(arguments, context.reading);
        match self {
            Self::Console(command) => command.run(context, host),
            Self::Training(command) => command.run(context),
            Self::Records(command) => command.run(context),
            Self::Suites(command) => command.run(context),
            Self::Books(command) => command.run(context),
            Self::Endgames(command) => command.run(context),
            Self::OpenBench(command) => command.run(context),
            Self::Connect(arguments) => arguments.run(context),
            Self::Merge(arguments) => arguments.run(),
            Self::Match(arguments) => arguments.run(context),
            Self::Tuning(command) => command.run(context),
            Self::Learn(arguments) => arguments.run(context),
            Self::FitWdl(arguments) => arguments.run(context),
            Self::Manual(command) => command.run(),
        }
    }
}

/// Serves the console until it quits, or until a GUI greets it in the protocol that is returned.
pub(super) fn serve_console(link: &mut Link, arguments: &Arguments, context: &Context) -> Result<Option<Protocol>> {
    frontend::console::serve(link, &context.settings, &console::host(arguments, context.reading))
}
