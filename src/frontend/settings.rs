//! Option values from the config file, the environment and flags, kept as text until there is an engine to take them.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::engine::GameKind;
use crate::options::{Kind, OptionError, Options, Spec, Value};

/// In a config file or the console a bare size of this or more is in bytes, as in Djinn's.
const LEAST_BYTE_COUNT: u64 = 524_288;

/// Where a value was given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SettingSource {
    /// On a line of a config file.
    File(PathBuf, usize),
    /// In an environment variable.
    Environment(String),
    /// On the command line.
    Flag,
}

impl fmt::Display for SettingSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path, line) => write!(f, "{}, line {line}", path.display()),
            Self::Environment(variable) => f.write_str(variable),
            Self::Flag => f.write_str("the command line"),
        }
    }
}

/// A value for an option.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assignment {
    /// The option, under any of its names.
    pub name: String,
    /// The value as it was written.
    pub value: String,
    /// The only game it is for, if there is one.
    pub game: Option<GameKind>,
    /// Where it was written.
    pub origin: SettingSource,
}

impl Assignment {
    /// The value as it would be given in a protocol.
    pub fn resolved(&self, spec: Spec) -> String {
        let SettingSource::File(file, _) = &self.origin else { return self.value.clone() };
        match spec.kind.parse(&self.value) {
            Some(Value::Path(Some(path))) => resolve_list(&path, file),
            _ => with_unit(spec, &self.value),
        }
    }
}

/// A value from a config file or the console, with the unit that a large bare size has there.
pub(super) fn with_unit(spec: Spec, value: &str) -> String {
    let is_bytes = matches!(spec.kind, Kind::Size { .. }) && value.parse().is_ok_and(|n: u64| n >= LEAST_BYTE_COUNT);
    format!("{value}{}", if is_bytes { "b" } else { "" })
}

/// Resolves each of the paths that semicolons part, unless a semicolon is part of a name.
fn resolve_list(list: &Path, file: &Path) -> String {
    let (whole, text) = (resolve(list, file), list.to_string_lossy());
    if whole.exists() {
        return whole.display().to_string();
    }
    let parts = text.split(';').map(str::trim).filter(|part| !part.is_empty());
    parts.map(|part| resolve(Path::new(part), file).display().to_string()).collect::<Vec<_>>().join(";")
}

/// A path in a config file is relative to that file, and `~` is the home directory.
fn resolve(path: &Path, file: &Path) -> PathBuf {
    match path.strip_prefix("~").ok().zip(std::env::home_dir()) {
        Some((rest, home)) => home.join(rest),
        None => file.parent().unwrap_or(file).join(path),
    }
}

/// All that was configured before any protocol began.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// A later value beats an earlier one.
    pub assignments: Vec<Assignment>,
    /// What the user should be told: which file was read, and what was wrong in it.
    pub notices: Vec<String>,
}

impl Settings {
    /// Calls `set` with each value for one of `specs` in `game`, and returns a message for each that it refuses.
    pub fn apply(
        &self,
        game: GameKind,
        specs: &[Spec],
        mut set: impl FnMut(&str, &str) -> Result<(), OptionError>,
    ) -> Vec<(SettingSource, OptionError)> {
        let relevant = self.assignments.iter().filter(|assignment| assignment.game.is_none_or(|only| only == game));
        let refusal = |assignment: &Assignment| {
            let spec = *specs.iter().find(|spec| spec.answers_to(&assignment.name))?;
            Some((
                assignment.origin.clone(),
                set(spec.name, spec.translate(&assignment.name, &assignment.resolved(spec))).err()?,
            ))
        };
        relevant.filter_map(refusal).collect()
    }

    /// The rank of the strongest source that sets an option: the config file, the environment, or a flag.
    pub(super) fn strongest(&self, game: GameKind, spec: Spec) -> Option<u8> {
        let sets = |assignment: &&Assignment| {
            assignment.game.is_none_or(|only| only == game) && spec.answers_to(&assignment.name)
        };
        let rank = |assignment: &Assignment| match assignment.origin {
            SettingSource::File(..) => 0,
            SettingSource::Environment(_) => 1,
            SettingSource::Flag => 2,
        };
        self.assignments.iter().filter(sets).map(rank).max()
    }

    /// The values of `specs` in `game`, and what was refused.
    pub fn options(&self, game: GameKind, specs: &[Spec]) -> (Options, Vec<(SettingSource, OptionError)>) {
        let mut options = Options::new(specs.iter().copied());
        let refusals = self.apply(game, specs, |name, value| options.set(name, value).map(drop));
        (options, refusals)
    }
}
