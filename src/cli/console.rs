//! `console` and `play`, and what the console needs to know of the program that runs it.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::{Args, Subcommand};

use super::flags::{self, seconds};
use super::{Arguments, Context, UsageError};
use crate::clock::{TimeControl, duration};
use crate::engine::{GameKind, Limits};
use crate::files;
use crate::frontend::console::{self, Host, PlayError, PlayOptions};
use crate::frontend::{Link, Settings};
use crate::record::ReadOptions;

const STARTUP_NAMES: [&str; 2] = ["marid.startup", "zzstartup"];
const HISTORY_NAME: &str = ".marid-history";

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Play a game that lives in a record file, where each move is saved as it is played
    Play(Box<PlayArguments>),
    /// Run files of console commands
    Run {
        #[arg(required = true, value_name = "SCRIPT")]
        scripts: Vec<PathBuf>,
    },
}

#[derive(Debug, Args)]
pub struct PlayArguments {
    /// The game so far, as PGN, CSA, KIF or PDN. It is made if need be
    #[arg(value_name = "GAMEFILE")]
    file: PathBuf,
    /// The side that Marid plays: white, black, sente or gote [default: as the file says, or the side not to move]
    #[arg(long)]
    side: Option<String>,
    /// Add one move and exit; the status is 1 if the game is over already
    #[arg(long)]
    batch: bool,
    /// Leave the file untouched
    #[arg(long)]
    no_append: bool,
    /// The first position of a new game
    #[arg(long, visible_alias = "start")]
    position: Option<String>,
    /// The most seconds for a move [default: 2, if nothing else limits it]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// The greatest depth for a move
    #[arg(long, value_parser = flags::depth())]
    depth: Option<i32>,
    /// The most nodes for a move
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// The time control: 5m+3, 10mb30 (byoyomi), or 60/90m:40/1h (two periods) [default: the file's]
    #[arg(long, value_name = "CONTROL")]
    clock: Option<TimeControl>,
    /// The minutes that Marid has used so far, in place of what the file says
    #[arg(long, value_name = "MINUTES", value_parser = minutes)]
    time_used: Option<Duration>,
    /// The game, if nothing else shows it
    #[arg(long, hide = true)]
    usual_game: Option<GameKind>,
    /// The time control, if neither the file nor --clock has one
    #[arg(long, hide = true)]
    usual_clock: Option<TimeControl>,
}

fn minutes(text: &str) -> Result<Duration, &'static str> {
    duration(&format!("{text}m")).ok_or("it must be a number of minutes")
}

impl Command {
    pub fn run(self, context: &Context, host: &Host) -> Result<()> {
        // The notices have been given as warnings.
        let (link, settings) = (&mut Link::standard()?, &Settings { notices: Vec::new(), ..context.settings.clone() });
        match self {
            Self::Run { scripts } => console::run_scripts(link, settings, host, &scripts),
            Self::Play(arguments) => console::play(link, settings, host, &(*arguments).into())
                .map_err(|error| if error.is::<PlayError>() { UsageError(error.to_string()).into() } else { error }),
        }
    }
}

impl From<PlayArguments> for PlayOptions {
    fn from(arguments: PlayArguments) -> Self {
        let TimeControl { periods, limits } = arguments.clock.unwrap_or_default();
        let (depth, nodes) = (arguments.depth.or(limits.depth), arguments.nodes.or(limits.nodes));
        let limits = Limits { depth, nodes, move_time: arguments.time.or(limits.move_time), ..limits };
        Self {
            path: arguments.file,
            side: arguments.side,
            is_batch: arguments.batch,
            is_read_only: arguments.no_append,
            start: arguments.position,
            control: TimeControl { periods, limits },
            usual_periods: arguments.usual_clock.and_then(|control| control.periods),
            used: arguments.time_used,
            usual_game: arguments.usual_game.unwrap_or_default(),
        }
    }
}

/// Under `--no-config` there is neither a start-up script nor a history.
pub(super) fn host(arguments: &Arguments, reading: ReadOptions) -> Host {
    let config = arguments.config.iter().flat_map(|path| ["--config".into(), path.into()]);
    let sets = arguments.set.iter().map(|(name, value)| format!("--set={name}={value}").into());
    let flags = config.chain(arguments.no_config.then(|| OsString::from("--no-config"))).chain(sets);
    Host {
        game: arguments.game,
        reading,
        tools: env::current_exe()
            .map(|program| [program.into()].into_iter().chain(flags).collect())
            .unwrap_or_default(),
        startup: if arguments.no_config { None } else { startup_script() },
        history: env::home_dir().filter(|_| !arguments.no_config).map(|home| home.join(HISTORY_NAME)),
    }
}

/// The first in the working directory, beside the program, or at home. Only the last two are surely the user's own.
fn startup_script() -> Option<(PathBuf, bool)> {
    let own = super::config::own_places();
    env::current_dir().into_iter().chain(own.clone()).find_map(|place| {
        let script = STARTUP_NAMES.map(|name| place.join(name)).into_iter().find(|path| path.is_file())?;
        Some((script, own.iter().any(|own| files::are_same(own, &place))))
    })
}
