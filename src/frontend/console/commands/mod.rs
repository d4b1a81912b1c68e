//! The commands. Their tables drive the dispatch, `help`, completion and suggestions alike.
#![allow(clippy::unnecessary_wraps, reason = "all commands have one type, whether or not they can fail")]

mod evaluation;
mod general;
mod play;
mod position;
mod settings;
mod study;
mod time;
mod tools;

use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context as _, Result, anyhow};

pub use position::{Bookmark, go_on_editing};

use super::{Console, style};
use crate::options::same_name;
use crate::record::quote;

type Handler = fn(&mut Console<'_>, &[&str]) -> Result<()>;

pub struct ConsoleCommand {
    /// Its name, and then its other spellings.
    pub names: &'static [&'static str],
    /// What may follow the name. Capitals stand for a value, and ` | ` parts whole forms.
    pub usage: &'static str,
    pub help: &'static str,
    run: Handler,
}

const fn command(
    names: &'static [&'static str],
    usage: &'static str,
    run: Handler,
    help: &'static str,
) -> ConsoleCommand {
    ConsoleCommand { names, usage, help, run }
}

const GROUPS: [(&str, &[ConsoleCommand]); 7] = [
    ("Playing", play::COMMANDS),
    ("Time", time::COMMANDS),
    ("Positions", position::COMMANDS),
    ("Studying", study::COMMANDS),
    ("Settings", settings::COMMANDS),
    ("Tools", tools::COMMANDS),
    ("General", general::COMMANDS),
];

/// The arguments do not have the shape that the command's usage gives.
#[derive(Debug, thiserror::Error)]
#[error("wrong arguments")]
struct Usage;

impl ConsoleCommand {
    pub fn obey(&self, console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
        let outcome = if self.usage.is_empty() && !arguments.is_empty() {
            Err(Usage.into())
        } else {
            (self.run)(console, arguments)
        };
        outcome
            .map_err(|error| if error.is::<Usage>() { anyhow!("Usage: {}", self.forms().join(", or ")) } else { error })
    }

    fn forms(&self) -> Vec<String> {
        self.usage.split(" | ").map(|form| format!("{} {form}", self.names[0]).trim_end().to_owned()).collect()
    }
}

pub fn all() -> impl Iterator<Item = &'static ConsoleCommand> {
    GROUPS.into_iter().flat_map(|(_, commands)| commands)
}

/// A single letter must be in lower case, as `Q` is the beginning of a move.
pub fn find(name: &str) -> Option<&'static ConsoleCommand> {
    let is_named = |own: &&str| if own.len() == 1 { *own == name } else { same_name(own, name) };
    all().find(|command| command.names.iter().any(is_named))
}

pub fn unknown(name: &str) -> String {
    let suggestions =
        style::nearest(name, all().flat_map(|command| command.names).copied().filter(|own| own.len() > 1));
    let advice = if suggestions.is_empty() { " `help` lists them.".to_owned() } else { style::suggest(&suggestions) };
    format!("Unknown command {}.{advice}", quote(name))
}

/// A whole number within `range`.
fn number<T: FromStr + PartialOrd + std::fmt::Display>(text: &str, range: std::ops::RangeInclusive<T>) -> Result<T> {
    let number = text.parse().ok().filter(|number| range.contains(number));
    number.with_context(|| format!("{} is not a whole number from {} to {}.", quote(text), range.start(), range.end()))
}

/// A path as it is typed, in which `~` is the home directory.
pub fn path(text: &str) -> PathBuf {
    let at_home = Path::new(text).strip_prefix("~").ok().zip(std::env::home_dir());
    at_home.map_or_else(|| text.into(), |(rest, home)| home.join(rest))
}
