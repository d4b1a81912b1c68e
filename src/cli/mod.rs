//! The command line.

mod analysis;
mod books;
pub(crate) mod config;
mod connect;
mod console;
mod context;
mod djinn;
mod endgames;
mod flags;
mod gwd;
mod matches;

mod learning;
mod logging;
mod manual;
mod measure;
mod merge;
mod openbench;
mod records;
mod shard;
mod suites;
mod training;
mod tuning;
mod wdl;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};
use flags::name_and_value;

use crate::engine::GameKind;
use crate::frontend::{self, Link};
use crate::protocol::Protocol;
use crate::text::{self, Encoding};
use context::{Context, UsageError};

/// An engine for chess, shogi and draughts. With no command, it speaks UCI, XBoard, USI or Hub on its standard input.
#[derive(Debug, Parser)]
#[command(name = "marid", version, after_help = djinn::HELP, args_override_self = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// The game, where a file or position does not show it [default: chess]
    #[arg(long, global = true)]
    game: Option<GameKind>,
    /// Set an option; `marid options` lists them
    #[arg(long, global = true, value_name = "NAME=VALUE", value_parser = name_and_value)]
    set: Vec<(String, String)>,
    /// Think on the engine that this command starts, such as `ssh host marid`; give it once for each
    #[arg(long, global = true, value_name = "COMMAND")]
    member: Vec<String>,
    /// Have the engine that this command starts look for mates
    #[arg(long, global = true, value_name = "COMMAND")]
    mate_worker: Vec<String>,
    /// The encoding of records and suites that are not UTF-8, such as windows-1251 or cp850 [default: detect it]
    #[arg(long, global = true, value_name = "NAME")]
    encoding: Option<Encoding>,
    /// Read this config file, and look for no other
    #[arg(long, global = true, value_name = "FILE", conflicts_with = "no_config")]
    config: Option<PathBuf>,
    /// Read no config file
    #[arg(long, global = true)]
    no_config: bool,
    /// Speak XBoard without waiting to be greeted
    #[arg(long)]
    xboard: bool,
}

#[derive(Debug, Subcommand)]
enum Command {
    #[command(flatten)]
    Console(console::Command),
    #[command(flatten)]
    Measure(measure::Command),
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
    /// Speak Hub, for the draughts programs that start an engine so
    Hub,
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

/// Runs the program. The status is 0 when done, 1 if a check failed or nothing was readable, and 2 for a wrong call.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let Err(error) = run(Arguments::parse_from(openbench::modernise(djinn::modernise(arguments)))) else {
        return ExitCode::SUCCESS;
    };
    if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
        && error.chain().count() == 1
    {
        return ExitCode::SUCCESS;
    }
    warn(&format!("{error:#}"));
    ExitCode::from(if error.is::<UsageError>() { 2 } else { 1 })
}

fn run(mut arguments: Arguments) -> Result<()> {
    let hub = arguments.command.take_if(|command| matches!(command, Command::Hub)).map(|_| Protocol::Hub);
    let context = Context::new(&arguments)?;
    let host = console::host(&arguments, context.reading);
    match arguments.command {
        None | Some(Command::Hub) => frontend::serve(
            &mut Link::standard()?,
            &context.settings,
            &host,
            hub.or(arguments.xboard.then_some(Protocol::Xboard)),
        ),
        Some(Command::Console(command)) => command.run(&context, &host),
        Some(Command::Measure(command)) => command.run(&context),
        Some(Command::Training(command)) => command.run(&context),
        Some(Command::Records(command)) => command.run(&context),
        Some(Command::Suites(command)) => command.run(&context),
        Some(Command::Books(command)) => command.run(&context),
        Some(Command::Endgames(command)) => command.run(&context),
        Some(Command::OpenBench(command)) => command.run(&context),
        Some(Command::Connect(arguments)) => arguments.run(&context),
        Some(Command::Merge(arguments)) => arguments.run(),
        Some(Command::Match(arguments)) => arguments.run(&context),
        Some(Command::Tuning(command)) => command.run(&context),
        Some(Command::Learn(arguments)) => arguments.run(&context),
        Some(Command::FitWdl(arguments)) => arguments.run(&context),
        Some(Command::Manual(command)) => command.run(),
    }
}

/// Prints a result.
fn say(line: &str) -> Result<()> {
    Ok(writeln!(io::stdout(), "{}", text::printable(line))?)
}

/// Prints a warning or an error, if anyone is there to read it.
fn warn(message: &str) {
    let _ = writeln!(io::stderr(), "marid: {}", text::printable(message));
}
