//! `marid play`: a game that lives in a record file, and is saved at every move.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context as _, Result, ensure};

use super::clock::TimeControl;
use super::commands::side_named;
use super::game_record::GameRecord;
use super::reading::{self, Found};
use super::{Console, EngineRole, Host};
use crate::engine::{GameKind, Limits, with_game};
use crate::files;
use crate::frontend::{Link, NAME, Settings};
use crate::game::Side;
use crate::options::Options;
use crate::record::{Format, Recorded};

const CONTROL_TAG: &str = "TimeControl";
/// The ply at which the time control began, if that was not the first.
const SINCE_TAG: &str = "TimeControlPly";
const PACKED: [&str; 3] = ["gz", "zst", "zip"];

/// How to play the game in a file.
#[derive(Clone, Debug, Default)]
pub struct PlayOptions {
    /// The file. It is made if need be.
    pub path: PathBuf,
    /// The side that the engine plays, by any of its names.
    pub side: Option<String>,
    /// Whether to make one move and leave.
    pub is_batch: bool,
    /// Whether to leave the file as it is.
    pub is_read_only: bool,
    /// The first position of a new game.
    pub start: Option<String>,
    /// The depth, nodes and time for each move.
    pub limits: Limits,
    /// The time control, in place of the file's.
    pub control: Option<TimeControl>,
    /// The time that the engine has used so far, in place of what the file says.
    pub used: Option<Duration>,
    /// The game, if neither the file nor the position nor the host shows it.
    pub usual_game: GameKind,
}

/// What was asked for in a [`PlayOptions`] does not fit the game.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct PlayError(String);

#[derive(Debug)]
pub struct GameFile {
    pub path: PathBuf,
    format: &'static str,
}

/// Plays the game in a file.
pub fn play(link: &mut Link, settings: &Settings, host: &Host, play: &PlayOptions) -> Result<()> {
    let is_packed = files::has_extension(&play.path, &PACKED);
    ensure!(play.is_read_only || !is_packed, PlayError("moves cannot be added to a packed file".to_owned()));
    let Found { game_record, format, .. } = open(play, host.game, settings)?;
    let mut console = Console::new(link, settings, host, game_record.kind())?;
    console.session.engine.arbiter(&game_record.game().setup())?;
    console.game_record = game_record;
    console.game_record.follow(console.session.engine.options());
    let side = console.own_side(play)?;
    (console.role, console.bottom) = (EngineRole::Player(side), !side);
    console.set_clocks(play, side)?;
    console.file = (!play.is_read_only).then(|| GameFile { path: play.path.clone(), format });
    if format == "moves" && console.thinking_limits.control.is_some() && !play.is_read_only {
        console.screen.complain("This file has only moves, and cannot keep the clocks.");
    }
    if play.is_batch {
        console.screen.only_scripts = true;
        console.ensure_in_play()?;
        ensure!(side == console.mover(), "It is {}'s turn.", console.game_record.players()[!side]);
        return console.reply();
    }
    console.welcome();
    if console.game_record.verdict().is_some() {
        console.game_record.verdict().iter().for_each(|verdict| console.show_verdict(verdict));
    } else {
        console.sign(side, NAME);
        console.save_game()?;
        if side == console.mover() {
            console.reply()?;
        }
    }
    console.run(|_| None);
    Ok(())
}

/// The game in the file, or a new one.
fn open(play: &PlayOptions, asked: Option<GameKind>, settings: &Settings) -> Result<Found> {
    let wrong = |cause: String| anyhow::Error::from(PlayError(cause));
    let named = asked.or_else(|| reading::game_of_name(&play.path));
    let found = reading::only_record(&play.path, named.unwrap_or(play.usual_game))?;
    let game = found.as_ref().map(|found| found.game_record.kind()).or(named).unwrap_or(play.usual_game);
    let (options, _): (Options, _) = settings.options(game, &game.options());
    let start = play.start.as_ref().map(|text| reading::position(text, game, &options)).transpose();
    let start = start.map_err(|error| wrong(error.to_string()))?;
    let first = |game_record: &dyn GameRecord| game_record.game().setup().start;
    let found = match (found, start) {
        (Some(found), Some(start)) if first(found.game_record.as_ref()) != first(start.as_ref()) => {
            return Err(wrong(format!("the game in {} starts from another position", play.path.display())));
        }
        (Some(found), _) => found,
        (None, start) => {
            let game_record = start.unwrap_or_else(|| reading::start(game, &options));
            let format = format_for(&play.path, game_record.kind()).map_err(|error| wrong(error.to_string()))?;
            Found { game_record, format, has_more: false }
        }
    };
    match asked.filter(|&asked| asked != found.game_record.kind()) {
        Some(asked) => Err(wrong(format!("the game is {}, and not {asked}", found.game_record.kind()))),
        None => Ok(found),
    }
}

/// The format that the extension of `path` names, or the game's usual one if it names none of any game's.
pub fn format_for(path: &Path, game: GameKind) -> Result<&'static str> {
    let (own, usual) = with_game!(game, G => {
        (Format::<G>::with_extension(reading::extension(path)).map(|format| format.name), G::FORMATS[0].name)
    });
    let format = own.or(reading::game_of_name(path).is_none().then_some(usual));
    format.with_context(|| format!("{} is not the name of a {game} record; try .{usual}", path.display()))
}

impl Console<'_> {
    /// The side that is asked for, or the one that the record gives to Marid, or else the one that is to wait.
    fn own_side(&self, play: &PlayOptions) -> Result<Side> {
        let is_own = |side: Side| {
            self.game_record
                .tags()
                .get(self.game_record.player_tags()[side])
                .is_some_and(|name| name.starts_with("Marid"))
        };
        Ok(match &play.side {
            Some(name) => side_named(self.game_record.as_ref(), name).map_err(|error| PlayError(error.to_string()))?,
            None if play.is_batch || is_own(self.mover()) && !is_own(!self.mover()) => self.mover(),
            None => !self.mover(),
        })
    }

    fn set_clocks(&mut self, play: &PlayOptions, side: Side) -> Result<()> {
        let (tags, thinking_limits, timings) =
            (self.game_record.tags(), &mut self.thinking_limits, self.game_record.timings());
        (thinking_limits.depth, thinking_limits.nodes, thinking_limits.per_move) =
            (play.limits.depth, play.limits.nodes, play.limits.move_time);
        let recorded: Option<TimeControl> = tags.get(CONTROL_TAG).and_then(|text| text.parse().ok());
        thinking_limits.control = play.control.clone().or(recorded.clone());
        thinking_limits.since = match recorded {
            Some(_) if recorded != thinking_limits.control => timings.len(),
            _ => tags.get(SINCE_TAG).and_then(|ply| ply.parse().ok()).unwrap_or(0),
        };
        thinking_limits.recount(&timings);
        if let Some(used) = play.used {
            ensure!(
                thinking_limits.control.is_some(),
                PlayError("time already used needs a time control, such as --clock 40/120m".to_owned())
            );
            let mut unspent = thinking_limits.clone();
            unspent.recount(
                &timings.iter().map(|&(side, _)| (side, super::clock::MoveTimes::default())).collect::<Vec<_>>(),
            );
            thinking_limits.left[side] = unspent.left[side].saturating_sub(used);
        }
        Ok(())
    }

    /// Saves the game in its file, if it lives in one.
    pub(super) fn save_game(&mut self) -> Result<()> {
        let Some(GameFile { path, format }) = &self.file else { return Ok(()) };
        self.write_game(&path.clone(), format)
    }

    /// Gives a side's player a name in the record, unless it has one.
    pub(super) fn sign(&mut self, side: Side, name: &str) {
        let tag = self.game_record.player_tags()[side];
        if self.game_record.tags().get(tag).is_none_or(|name| name == "?") {
            self.game_record.set_tag(tag, Some(name));
        }
    }

    /// Writes the game, with its time control.
    pub(super) fn write_game(&mut self, path: &Path, format: &str) -> Result<()> {
        if let Some(control) = &self.thinking_limits.control {
            self.game_record.set_tag(CONTROL_TAG, Some(&control.to_string()));
            self.game_record.set_tag(
                SINCE_TAG,
                (self.thinking_limits.since > 0).then(|| self.thinking_limits.since.to_string()).as_deref(),
            );
        }
        let bytes = self.game_record.write(format, reading::extension(path)).unwrap_or_default();
        files::replace(path, |file| file.write_all(&bytes)).with_context(|| format!("Cannot save {}", path.display()))
    }

    /// Takes the time control out of the record, when the game goes on without one.
    pub(super) fn drop_control_tags(&mut self) {
        [CONTROL_TAG, SINCE_TAG].into_iter().for_each(|tag| self.game_record.set_tag(tag, None));
    }
}
