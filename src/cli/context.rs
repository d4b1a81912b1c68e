//! What every command starts from: the game asked for, and the options from all their sources.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Arguments, UsageError, config, djinn, logging, warn};
use crate::cluster::{Cluster, MATE_WORKER, MEMBER, MemberSpec};
use crate::engine::{Engine, GameKind};
use crate::files;
use crate::frontend::{self, Assignment, SettingSource, Settings, trust};
use crate::options::{OptionError, Options, Spec, Value};
use crate::protocol::csa::PASSWORD_VARIABLE;
use crate::record::ReadOptions;

/// Variables that start so set the option that the rest of their name spells.
const VARIABLE_PREFIX: &str = "MARID_";

/// The options whose values are commands.
const COMMANDS: [Spec; 2] = [MEMBER.spec, MATE_WORKER.spec];

#[derive(Debug)]
pub struct Context {
    /// The game that `--game` names.
    pub game: Option<GameKind>,
    pub settings: Settings,
    pub config_file: Option<PathBuf>,
    /// How records and suites are read.
    pub reading: ReadOptions,
}

impl Context {
    /// Gathers the options, weakest source first, and starts the log.
    pub(super) fn new(arguments: &Arguments) -> Result<Self> {
        let mut settings = Settings::default();
        let found = config::find().filter(|_| !arguments.no_config);
        if let Some(path) = &arguments.config {
            config::read(path, &mut settings).map_err(|error| UsageError(format!("{}: {error}", path.display())))?;
        } else if let Some((path, is_own)) = &found {
            if let Err(error) = config::read(path, &mut settings) {
                settings.notices.push(format!("{}: {error}", path.display()));
            }
            if !is_own {
                let specs: Vec<Spec> = all_options().into_iter().map(|(spec, _)| spec).collect();
                config::restrict(&mut settings, &specs, &COMMANDS);
            }
        }
        settings.assignments.extend(from_environment());
        let flag = |name: &str, value: &str| Assignment {
            name: name.to_owned(),
            value: value.to_owned(),
            game: None,
            origin: SettingSource::Flag,
        };
        settings.assignments.extend(arguments.set.iter().map(|(name, value)| flag(name, value)));
        for (spec, commands) in COMMANDS.into_iter().zip([&arguments.member, &arguments.mate_worker]) {
            settings.assignments.extend(commands.iter().map(|command| flag(spec.name, command)));
        }

        let is_engine = arguments.command.is_none();
        for (origin, error) in [unknown_names(&settings), bad_commands(&settings), logging::start(&settings)].concat() {
            if origin == SettingSource::Flag && !is_engine {
                return Err(UsageError(error.to_string()).into());
            }
            settings.notices.push(format!("{origin}: {error}"));
        }
        // The engine tells the GUI instead.
        settings.notices.iter().filter(|_| !is_engine).for_each(|notice| warn(notice));
        let config_file = arguments.config.clone().or(found.map(|(path, _)| path));
        let reading = ReadOptions { encoding: arguments.encoding, warn: |warning| warn(&warning.to_string()) };
        Ok(Self { game: arguments.game, settings, config_file, reading })
    }

    /// The engine's options that differ from their defaults, in words that are the same on every machine.
    pub fn describe_options(&self) -> Vec<String> {
        let mut words = BTreeSet::new();
        for (options, _) in GameKind::ALL.map(|game| self.settings.options(game, &game.options())) {
            for (spec, value) in options.iter().filter(|(spec, value)| *value != spec.kind.default()) {
                let value = match value {
                    Value::Path(Some(path)) => describe_file(path, trust::WRITTEN_PATHS.contains(&spec.name)),
                    value => value.to_string(),
                };
                words.insert(format!("{}={value}", spec.name));
            }
        }
        words.into_iter().collect()
    }

    /// This context, without what the config file and the environment say.
    pub fn flags_only(&self) -> Self {
        let assignments =
            self.settings.assignments.iter().filter(|assignment| assignment.origin == SettingSource::Flag).cloned();
        let settings = Settings { assignments: assignments.collect(), notices: Vec::new() };
        Self { settings, config_file: None, ..*self }
    }

    /// The engine's options, for a tool that searches by itself.
    pub fn options(&self, game: GameKind) -> Result<Options> {
        let (options, refusals) = self.settings.options(game, &game.options());
        check(refusals).map(|()| options)
    }

    /// An engine with its options set. A tool may run many, so only flags make it a cluster.
    pub fn engine(&self, game: GameKind) -> Result<Box<dyn Engine>> {
        let mut engine = game.engine()?;
        self.flags_only().settings.make_cluster(game, &mut engine)?;
        let specs: Vec<Spec> = engine.options().iter().map(|(spec, _)| *spec).collect();
        check(self.settings.apply(game, &specs, |name, value| engine.set_option(name, value))).map(|()| engine)
    }
}

/// Every option, with the games that have it.
pub fn all_options() -> Vec<(Spec, Vec<GameKind>)> {
    let mut all: Vec<(Spec, Vec<GameKind>)> = Vec::new();
    for game in GameKind::ALL {
        for spec in [game.options(), frontend::options(), cluster_options(), logging::OPTIONS.to_vec()].concat() {
            match all.iter_mut().find(|(known, _)| *known == spec) {
                Some((_, games)) => games.push(game),
                None => all.push((spec, vec![game])),
            }
        }
    }
    all
}

/// A file by its length and the checksum of its beginning. One that changes, and a directory, go by their names.
fn describe_file(path: &Path, is_written: bool) -> String {
    let contents = || {
        let (file, mut head) = (File::open(Some(path).filter(|path| path.is_file() && !is_written)?).ok()?, Vec::new());
        (&file).take(files::MOST_TEXT_BYTES).read_to_end(&mut head).ok()?;
        Some(format!("a file of {} bytes with checksum {:08x}", file.metadata().ok()?.len(), crc32fast::hash(&head)))
    };
    contents().unwrap_or_else(|| path.file_name().unwrap_or_default().display().to_string())
}

/// The options that make a cluster, and those that it has.
fn cluster_options() -> Vec<Spec> {
    [&COMMANDS[..], &Cluster::OPTIONS].concat()
}

pub(super) fn command_option(assignment: &Assignment) -> Option<Spec> {
    COMMANDS.into_iter().find(|spec| spec.answers_to(&assignment.name))
}

fn bad_commands(settings: &Settings) -> Vec<(SettingSource, OptionError)> {
    let refusal = |assignment: &Assignment| {
        let (name, cause) = (command_option(assignment)?.name, MemberSpec::parse(&assignment.value).err()?);
        Some((assignment.origin.clone(), OptionError::Refused { name, cause }))
    };
    settings.assignments.iter().filter_map(refusal).collect()
}

/// A bad flag stops a tool, whose results would not be what was asked for. Any other bad value gets a warning.
fn check(refusals: Vec<(SettingSource, OptionError)>) -> Result<()> {
    for (origin, error) in refusals {
        if origin == SettingSource::Flag {
            return Err(UsageError(error.to_string()).into());
        }
        warn(&format!("{origin}: {error}"));
    }
    Ok(())
}

fn from_environment() -> Vec<Assignment> {
    let assignment = |(variable, value): (String, String)| {
        let is_option = !config::PATH_VARIABLES.contains(&variable.as_str()) && variable != PASSWORD_VARIABLE;
        let own = variable.strip_prefix(VARIABLE_PREFIX).filter(|_| is_option);
        let name = own.or_else(|| djinn::option_of_variable(&variable))?.to_owned();
        Some(Assignment { name, value, game: None, origin: SettingSource::Environment(variable) })
    };
    let mut variables: Vec<_> =
        std::env::vars_os().map(|(name, value)| (name.display().to_string(), value.display().to_string())).collect();
    // In this order Marid's own variables beat Djinn's.
    variables.sort();
    variables.into_iter().filter_map(assignment).collect()
}

fn unknown_names(settings: &Settings) -> Vec<(SettingSource, OptionError)> {
    let is_known = |assignment: &Assignment| {
        let applies = |games: &[GameKind]| assignment.game.is_none_or(|game| games.contains(&game));
        all_options().iter().any(|(spec, games)| spec.answers_to(&assignment.name) && applies(games))
    };
    let unknown = settings.assignments.iter().filter(|assignment| !is_known(assignment));
    unknown.map(|assignment| (assignment.origin.clone(), OptionError::Unknown(assignment.name.clone()))).collect()
}
