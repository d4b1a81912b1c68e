//! What every command starts from: the game asked for, and the options from all their sources.

use anyhow::Result;

use super::{Arguments, config, djinn, logging, manual, warn};
use crate::engine::{Engine, GameKind};
use crate::frontend::{Assignment, Origin, Settings};
use crate::options::{OptionError, Options};

/// Variables that start so set the option that the rest of their name spells.
const VARIABLE_PREFIX: &str = "MARID_";

/// A mistake on the command line.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct WrongCall(pub String);

#[derive(Debug)]
pub struct Context {
    /// The game that `--game` names.
    pub game: Option<GameKind>,
    pub settings: Settings,
}

impl Context {
    /// Gathers the options, weakest source first, and starts the log.
    pub(super) fn new(arguments: &Arguments) -> Result<Self> {
        let mut settings = Settings::default();
        if let Some(path) = &arguments.config {
            config::read(path, &mut settings).map_err(|error| WrongCall(format!("{}: {error}", path.display())))?;
        } else if let Some(path) = config::find().filter(|_| !arguments.no_config)
            && let Err(error) = config::read(&path, &mut settings)
        {
            settings.notices.push(format!("{}: {error}", path.display()));
        }
        settings.assignments.extend(from_environment());
        let flag = |(name, value): &(String, String)| Assignment {
            name: name.clone(),
            value: value.clone(),
            game: None,
            origin: Origin::Flag,
        };
        settings.assignments.extend(arguments.set.iter().map(flag));

        let is_engine = arguments.command.is_none();
        for (origin, error) in [unknown_names(&settings), logging::start(&settings)].concat() {
            if origin == Origin::Flag && !is_engine {
                return Err(WrongCall(error.to_string()).into());
            }
            settings.notices.push(format!("{origin}: {error}"));
        }
        // The engine tells the GUI instead.
        settings.notices.iter().filter(|_| !is_engine).for_each(|notice| warn(notice));
        Ok(Self { game: arguments.game, settings })
    }

    /// The same, without what the config file and the environment say.
    pub fn flags_only(&self) -> Self {
        let assignments =
            self.settings.assignments.iter().filter(|assignment| assignment.origin == Origin::Flag).cloned();
        Self { game: self.game, settings: Settings { assignments: assignments.collect(), notices: Vec::new() } }
    }

    /// The engine's options, for a tool that searches by itself.
    pub fn options(&self, game: GameKind) -> Result<Options> {
        let (options, refusals) = self.settings.options(game, &game.options());
        check(refusals).map(|()| options)
    }

    /// An engine with its options set.
    pub fn engine(&self, game: GameKind) -> Result<Box<dyn Engine>> {
        let mut engine = game.engine()?;
        check(self.settings.apply(game, &game.options(), |name, value| engine.set_option(name, value))).map(|()| engine)
    }
}

/// A bad flag stops a tool, whose results would not be what was asked for. Any other bad value gets a warning.
fn check(refusals: Vec<(Origin, OptionError)>) -> Result<()> {
    for (origin, error) in refusals {
        if origin == Origin::Flag {
            return Err(WrongCall(error.to_string()).into());
        }
        warn(&format!("{origin}: {error}"));
    }
    Ok(())
}

fn from_environment() -> Vec<Assignment> {
    let assignment = |(variable, value): (String, String)| {
        let own =
            variable.strip_prefix(VARIABLE_PREFIX).filter(|_| !config::PATH_VARIABLES.contains(&variable.as_str()));
        let name = own.or_else(|| djinn::option_of_variable(&variable))?.to_owned();
        Some(Assignment { name, value, game: None, origin: Origin::Environment(variable) })
    };
    let mut variables: Vec<_> =
        std::env::vars_os().map(|(name, value)| (name.display().to_string(), value.display().to_string())).collect();
    // In this order Marid's own variables beat Djinn's.
    variables.sort();
    variables.into_iter().filter_map(assignment).collect()
}

fn unknown_names(settings: &Settings) -> Vec<(Origin, OptionError)> {
    let is_known = |assignment: &Assignment| {
        let applies = |games: &[GameKind]| assignment.game.is_none_or(|game| games.contains(&game));
        manual::all_options().iter().any(|(spec, games)| spec.answers_to(&assignment.name) && applies(games))
    };
    let unknown = settings.assignments.iter().filter(|assignment| !is_known(assignment));
    unknown.map(|assignment| (assignment.origin.clone(), OptionError::Unknown(assignment.name.clone()))).collect()
}
