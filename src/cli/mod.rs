//! The command line.

#[cfg_attr(not(feature = "tools"), path = "no_commands.rs")]
mod commands;
pub(crate) mod config;
mod context;
mod djinn;
mod flags;
mod gwd;
mod logging;
mod measure;
mod outputs;

#[cfg(feature = "tools")]
mod analysis;
#[cfg(feature = "tools")]
mod books;
#[cfg(feature = "tools")]
mod connect;
#[cfg(feature = "tools")]
mod console;
#[cfg(feature = "tools")]
mod endgames;
#[cfg(feature = "tools")]
mod learning;
#[cfg(feature = "tools")]
mod manual;
#[cfg(feature = "tools")]
mod matches;
#[cfg(feature = "tools")]
mod merge;
#[cfg(feature = "tools")]
mod openbench;
#[cfg(feature = "tools")]
mod records;
#[cfg(feature = "tools")]
mod shard;
#[cfg(feature = "tools")]
mod suites;
#[cfg(feature = "tools")]
mod training;
#[cfg(feature = "tools")]
mod tuning;
#[cfg(feature = "tools")]
mod wdl;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use flags::name_and_value;

use crate::engine::GameKind;
use crate::frontend::{self, Link};
use crate::protocol::Protocol;
use crate::text::{self, Encoding};
use context::Context;
use outputs::NamedFiles;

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
    Tool(Box<commands::Command>),
    #[command(flatten)]
    Measure(measure::Command),
    /// Speak Hub, for the draughts programs that start an engine so
    Hub,
}

/// A mistake on the command line.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct UsageError(String);

/// Runs the program. The status is 0 when done, 1 if a check failed or nothing was readable, and 2 for a wrong call.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let mut command = Arguments::command();
    let matches = command.try_get_matches_from_mut(commands::modernise(djinn::modernise(arguments)));
    let parsed = matches.and_then(|matches| Ok((Arguments::from_arg_matches(&matches)?, matches)));
    let (arguments, matches) = parsed.unwrap_or_else(|error| error.exit());
    let Err(error) = run(arguments, &NamedFiles::new(&command, &matches)) else { return ExitCode::SUCCESS };
    if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
        && error.chain().count() == 1
    {
        return ExitCode::SUCCESS;
    }
    warn(&format!("{error:#}"));
    ExitCode::from(if error.is::<UsageError>() { 2 } else { 1 })
}

fn run(mut arguments: Arguments, files: &NamedFiles) -> Result<()> {
    let hub = arguments.command.take_if(|command| matches!(command, Command::Hub)).map(|_| Protocol::Hub);
    let context = Context::new(&arguments)?;
    files.check(&context)?;
    // A command that cannot do without this asks again.
    #[cfg(feature = "tools")]
    let _ = crate::tools::Interrupt::watch_signals();
    match arguments.command.take() {
        None | Some(Command::Hub) => {
            let link = &mut Link::standard()?;
            let assumed = hub.or(arguments.xboard.then_some(Protocol::Xboard));
            let protocol = match assumed.or_else(|| frontend::opening_greeting(link)) {
                None => commands::serve_console(link, &arguments, &context)?,
                greeted => greeted,
            };
            frontend::serve(link, &context.settings, protocol)
        }
        Some(Command::Measure(command)) => command.run(&context),
        Some(Command::Tool(command)) => command.run(&arguments, &context),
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
