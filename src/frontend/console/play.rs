//! `marid play`: a game that lives in a record file, and is saved at every move.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::clock_comments::MoveTimes;
use super::entry::side_named;
use super::game_file::{GameFile, format_for};
use super::game_record::GameRecord;
use super::reading::{self, Found};
use super::{Console, EngineRole, Host};
use crate::clock::{Periods, TimeControl};
use crate::engine::GameKind;
use crate::files;
use crate::frontend::{Link, NAME, Settings};
use crate::game::Side;
use crate::options::Options;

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
    /// The limits of each move, and the periods that take the place of the file's.
    pub control: TimeControl,
    /// The periods, if neither `control` nor the file has any.
    pub usual_periods: Option<Periods>,
    /// The time that the engine has used so far, in place of what the file says.
    pub used: Option<Duration>,
    /// The game, if neither the file nor the position nor the host shows it.
    pub usual_game: GameKind,
}

/// What was asked for in a [`PlayOptions`] does not fit the game.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct PlayError(String);

/// Plays the game in a file.
pub fn play(link: &mut Link, settings: &Settings, host: &Host, play: &PlayOptions) -> Result<()> {
    let is_packed = files::has_extension(&play.path, &PACKED);
    ensure!(play.is_read_only || !is_packed, PlayError("moves cannot be added to a packed file".to_owned()));
    let (found, is_new) = open(play, host, settings)?;
    let held = (!is_new).then(|| found.record.kind());
    let file = (!play.is_read_only).then(|| GameFile::open(&play.path, found.format, held, host.reading));
    let Found { record, format, .. } = found;
    let mut console = Console::new(link, settings, host, record.kind())?;
    console.session.engine.arbiter(&record.game().setup())?;
    console.record = record;
    console.record.follow(console.session.engine.options());
    let side = console.own_side(play)?;
    (console.player.role, console.bottom) = (EngineRole::Player(side), !side);
    console.set_clocks(play, side)?;
    console.file = file.transpose()?;
    if format == "moves" && console.limits.clocks.is_some() && !play.is_read_only {
        console.screen.complain("This file has only moves, and cannot keep the clocks.");
    }
    if play.is_batch {
        console.screen.only_scripts = true;
        console.ensure_in_play()?;
        ensure!(side == console.mover(), "It is {}'s turn.", console.record.players()[!side]);
        return console.reply();
    }
    console.welcome();
    if console.record.result().is_some() {
        console.record.result().iter().for_each(|verdict| console.show_result(verdict));
    } else {
        console.sign(side, NAME);
        if is_new {
            console.save_game()?;
        }
        if side == console.mover() {
            console.reply()?;
        }
    }
    console.run(|_| None);
    Ok(())
}

/// The game in the file or a new one, and whether it is new.
fn open(play: &PlayOptions, host: &Host, settings: &Settings) -> Result<(Found, bool)> {
    let wrong = |cause: String| anyhow::Error::from(PlayError(cause));
    let named = host.game.or_else(|| reading::game_of_name(&play.path));
    let found = reading::only_record(&play.path, named.unwrap_or(play.usual_game), host.reading)?;
    let game = found.as_ref().map(|found| found.record.kind()).or(named).unwrap_or(play.usual_game);
    let (options, _): (Options, _) = settings.options(game, &game.options());
    let start = play.start.as_ref().map(|text| reading::position(text, game, &options)).transpose();
    let start = start.map_err(|error| wrong(error.to_string()))?;
    let first = |record: &dyn GameRecord| record.game().setup().start;
    let is_new = found.is_none();
    let found = match (found, start) {
        (Some(found), Some(start)) if first(found.record.as_ref()) != first(start.as_ref()) => {
            return Err(wrong(format!("the game in {} starts from another position", play.path.display())));
        }
        (Some(found), _) => found,
        (None, start) => {
            let record = start.unwrap_or_else(|| reading::start(game, &options));
            let format = format_for(&play.path, record.kind()).map_err(|error| wrong(error.to_string()))?;
            Found { record, format, has_more: false }
        }
    };
    match host.game.filter(|&asked| asked != found.record.kind()) {
        Some(asked) => Err(wrong(format!("the game is {}, and not {asked}", found.record.kind()))),
        None => Ok((found, is_new)),
    }
}

impl Console<'_> {
    /// The side that is asked for, or the one that the record gives to Marid, or else the one that is to wait.
    fn own_side(&self, play: &PlayOptions) -> Result<Side> {
        let is_own = |side: Side| {
            self.record.tags().get(self.record.player_tags()[side]).is_some_and(|name| name.starts_with("Marid"))
        };
        Ok(match &play.side {
            Some(name) => side_named(self.record.as_ref(), name).map_err(|error| PlayError(error.to_string()))?,
            None if play.is_batch || is_own(self.mover()) && !is_own(!self.mover()) => self.mover(),
            None => !self.mover(),
        })
    }

    fn set_clocks(&mut self, play: &PlayOptions, side: Side) -> Result<()> {
        let (tags, timings) = (self.record.tags(), self.record.timings());
        let recorded = tags.get(CONTROL_TAG).and_then(|text| text.parse::<TimeControl>().ok()?.periods);
        let periods = play.control.periods.clone().or(recorded.clone()).or(play.usual_periods.clone());
        let since = match recorded {
            Some(_) if recorded != periods => timings.len(),
            _ => tags.get(SINCE_TAG).and_then(|ply| ply.parse().ok()).unwrap_or(0),
        };
        self.limits.fixed = play.control.limits;
        self.limits.start_clocks(periods, since);
        self.limits.recount(&timings);
        if let Some(used) = play.used {
            let mut unspent = self.limits.clone();
            unspent.recount(&timings.iter().map(|&(side, _)| (side, MoveTimes::default())).collect::<Vec<_>>());
            let missing = || PlayError("time already used needs a time control, such as --clock 40/120m".to_owned());
            let (clocks, unspent) = self.limits.clocks.as_mut().zip(unspent.clock(side)).ok_or_else(missing)?;
            clocks[side].left = unspent.left.saturating_sub(used);
        }
        Ok(())
    }

    /// Saves the game in its file, if it lives in one.
    pub(super) fn save_game(&mut self) -> Result<()> {
        self.write_control_tags();
        let Some(file) = &mut self.file else { return Ok(()) };
        if file.has_changed() {
            let changed = file.path.display().to_string();
            file.move_aside()?;
            let path = file.path.display();
            self.screen.complain(&format!("{changed} has been changed, and is left so. The game goes on in {path}."));
        }
        file.save(self.record.as_ref())
    }

    /// Gives a side's player a name in the record, unless it has one.
    pub(super) fn sign(&mut self, side: Side, name: &str) {
        let tag = self.record.player_tags()[side];
        if self.record.tags().get(tag).is_none_or(|name| name == "?") {
            self.record.set_tag(tag, Some(name));
        }
    }

    /// Puts the time control into the record.
    pub(super) fn write_control_tags(&mut self) {
        if let Some(clock) = self.limits.clock(Side::First) {
            self.record.set_tag(CONTROL_TAG, Some(&clock.periods.to_string()));
            self.record.set_tag(SINCE_TAG, (clock.since > 0).then(|| clock.since.to_string()).as_deref());
        }
    }

    /// Takes the time control out of the record, when the game goes on without one.
    pub(super) fn drop_control_tags(&mut self) {
        [CONTROL_TAG, SINCE_TAG].into_iter().for_each(|tag| self.record.set_tag(tag, None));
    }
}
