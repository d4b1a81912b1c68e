//! `connect`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context as _, Result};
use clap::Args;

use super::flags::seconds;
use super::{Context, UsageError, say, warn};
use crate::engine::GameKind;
use crate::files;
use crate::frontend::csa::{self, Account, ClientEvent};
use crate::game::Outcome;
use crate::protocol::csa::{PASSWORD_VARIABLE, PORT};

const MOST_PASSWORD_BYTES: u64 = 4096;

#[derive(Debug, Args)]
pub struct Arguments {
    /// The server, with its port after a colon if wanted
    host: String,
    /// The server's port [default: 4081]
    #[arg(long)]
    port: Option<u16>,
    /// The name to log in under
    #[arg(long, alias = "user")]
    name: String,
    #[allow(clippy::doc_markdown, reason = "this is the text of --help")]
    /// The file that holds the password [default: the variable MARID_PASSWORD]
    #[arg(long, value_name = "FILE")]
    password_file: Option<PathBuf>,
    /// Log out after this many games [default: never]
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    games: Option<u64>,
    /// Where the games are saved
    #[arg(long, value_name = "DIR", default_value = ".")]
    dir: PathBuf,
    /// Send the score and the line with each move [default: if the password starts with `floodgate`]
    #[arg(long, value_name = "on|off", num_args = 0..=1, require_equals = true, default_missing_value = "on")]
    #[arg(value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)]
    scores: Option<bool>,
    /// Send an empty line after this long without a word; servers allow no less than 30
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    keep_alive: Duration,
    /// Log in again when the server is this late with a line that it owes
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    patience: Duration,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Result<()> {
        let account = self.account(context).map_err(UsageError)?;
        // Bad flags are found out now, and so is a directory that takes no files.
        context.options(GameKind::Shogi)?;
        let directory = &account.directory;
        let probe = std::fs::create_dir_all(directory).and_then(|()| tempfile::tempfile_in(directory));
        probe.with_context(|| format!("cannot save games in {}", directory.display()))?;
        csa::connect(&account, &context.settings, &mut tell).with_context(|| format!("cannot log in as {account:?}"))
    }

    fn account(self, context: &Context) -> Result<Account, String> {
        if context.game.is_some_and(|game| game != GameKind::Shogi) {
            return Err("CSA servers play only shogi".to_owned());
        }
        let ((host, port), password) = (self.address()?, self.password()?);
        for (what, word) in [("name", &self.name), ("password", &password)] {
            if word.is_empty() || word.contains(|c: char| c.is_whitespace() || c.is_control()) {
                return Err(format!("the {what} must be one word"));
            }
        }
        let Self { name, games, dir: directory, keep_alive, patience, .. } = self;
        let tells_scores = self.scores.unwrap_or(password.starts_with("floodgate"));
        Ok(Account { host, port, name, password, games, directory, tells_scores, keep_alive, patience })
    }

    /// The colons of an IPv6 address are not that of a port, unless it is in brackets.
    fn address(&self) -> Result<(String, u16), String> {
        let split = self.host.rsplit_once(':').filter(|(host, _)| !host.contains(':') || host.ends_with(']'));
        let port = split.map(|(_, port)| port.parse().map_err(|_| format!("\"{port}\" is not a port"))).transpose()?;
        let host = split.map_or(self.host.as_str(), |(host, _)| host).trim_matches(['[', ']']);
        match (port, self.port) {
            _ if host.is_empty() => Err("there is no host".to_owned()),
            (Some(one), Some(other)) if one != other => Err(format!("the port is both {one} and {other}")),
            _ => Ok((host.to_owned(), port.or(self.port).unwrap_or(PORT))),
        }
    }

    fn password(&self) -> Result<String, String> {
        let Some(path) = &self.password_file else {
            let missing = |_| format!("the password must be in {PASSWORD_VARIABLE}, or in the file of --password-file");
            return std::env::var(PASSWORD_VARIABLE).map(|password| password.trim().to_owned()).map_err(missing);
        };
        let text =
            files::read_text(path, MOST_PASSWORD_BYTES).map_err(|error| format!("{}: {error}", path.display()))?;
        Ok(text.trim().to_owned())
    }
}

fn tell(news: ClientEvent) {
    match news {
        ClientEvent::Notice(notice) => warn(&notice),
        ClientEvent::Game { id, result, reason, file } => {
            let result = match result {
                Some(Outcome::Win) => "win",
                Some(Outcome::Draw) => "draw",
                Some(Outcome::Loss) => "loss",
                None => "interrupted",
            };
            let file = file.map(|file| file.display().to_string()).unwrap_or_default();
            // The games go on though nobody reads of them.
            let _ = say(&[result, &reason.to_lowercase(), &id, &file].join("\t"));
        }
    }
}
