//! The console: a person at a terminal, or a script, plays and studies any game.
//!
//! This file reads lines and keeps the state. `commands` is the table of all that a line can ask for, `thinking` runs
//! the searches, `view` shows the game, and `play` keeps it in a `game_file`. A game's own types stay
//! behind the `GameRecord`.

mod board;
mod clock_comments;
mod commands;
mod completion;
mod entry;
mod game_file;
mod game_record;
mod limits;
mod options;
mod play;
mod prose;
mod pv_table;
mod reading;
mod screen;
mod style;
mod terminal;
mod thinking;
mod view;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, bail};

pub use options::OPTIONS;
pub use play::{PlayError, PlayOptions, play};

use super::Settings;
use super::editor::BoardEditor;
use super::link::Link;
use super::options::{SCORE_VIEW, SHOW_WDL};
use super::player::{Activity, EngineRole, Player};
use super::session::Session;
use crate::engine::GameKind;
use crate::game::Side;
use crate::options::OptionError;
use crate::protocol::Protocol;
use crate::record::ReadOptions;
use crate::study::Reflection;
use crate::{files, text};
use game_record::GameRecord;
use limits::ThinkingLimits;
use pv_table::PvTable;
use screen::Screen;
use terminal::Typed;

/// How often a search's events are shown, and Ctrl-C is looked for.
const TICK: Duration = Duration::from_millis(100);

/// What the program that runs the console tells it.
#[derive(Clone, Debug, Default)]
pub struct Host {
    /// The game to begin with.
    pub game: Option<GameKind>,
    /// The program that has the tools, and the flags that give it the same options.
    pub tools: Vec<OsString>,
    /// A script to run first, and whether it may write files and run tools.
    pub startup: Option<(PathBuf, bool)>,
    /// How records and suites are read.
    pub reading: ReadOptions,
    /// Where typed lines are kept.
    pub history: Option<PathBuf>,
}

struct Console<'a> {
    screen: Screen<'a>,
    settings: &'a Settings,
    host: &'a Host,
    session: Session,
    /// The options that were set here, for the engine of another game and for the tools.
    chosen: Vec<(&'static str, String)>,
    record: Box<dyn GameRecord>,
    /// The games that `flip` and `flop` have led away from, the latest last.
    unreflected: Vec<(Reflection, Box<dyn GameRecord>)>,
    file: Option<game_file::GameFile>,
    /// Where `next` goes on.
    bookmark: Option<commands::Bookmark>,
    editor: Option<BoardEditor>,
    player: Player,
    opponent: Option<String>,
    limits: ThinkingLimits,
    turn_began: Instant,
    table: PvTable,
    /// Who sits at the bottom of the board.
    bottom: Side,
    /// Whether the board has changed since it was last shown.
    is_stale: bool,
    has_quit: bool,
}

/// Obeys commands until they end, or until one is a greeting in the protocol that is returned.
pub fn serve(link: &mut Link, settings: &Settings, host: &Host) -> Result<Option<Protocol>> {
    let mut console = Console::new(link, settings, host, host.game.unwrap_or_default())?;
    console.welcome();
    if let Some((path, is_trusted)) = &host.startup {
        let started = console.screen.run_script(path, *is_trusted);
        console.report(started);
    }
    Ok(console.run(Protocol::detect))
}

/// Obeys the commands of some files, and reads no others.
pub fn run_scripts(link: &mut Link, settings: &Settings, host: &Host, scripts: &[PathBuf]) -> Result<()> {
    let mut console = Console::new(link, settings, host, host.game.unwrap_or_default())?;
    console.screen.only_scripts = true;
    for script in scripts {
        console.screen.run_script(script, true)?;
        console.run(|_| None);
    }
    Ok(())
}

impl<'a> Console<'a> {
    fn new(link: &'a mut Link, settings: &'a Settings, host: &'a Host, game: GameKind) -> Result<Self> {
        let mut screen = Screen::new(link, host.history.clone());
        let session = open_session(game, settings, &[], &mut screen)?;
        Ok(Self {
            record: reading::start(game, session.engine.options()),
            screen,
            settings,
            host,
            session,
            chosen: Vec::new(),
            unreflected: Vec::new(),
            file: None,
            bookmark: None,
            editor: None,
            player: Player::new(Side::Second),
            opponent: None,
            limits: ThinkingLimits::default(),
            turn_began: Instant::now(),
            table: PvTable::default(),
            bottom: Side::First,
            is_stale: true,
            has_quit: false,
        })
    }

    /// Obeys lines until they end, or until one is a `greeting`.
    fn run(&mut self, greeting: fn(&str) -> Option<Protocol>) -> Option<Protocol> {
        while !self.has_quit {
            self.screen.drop_lines_if_interrupted();
            let resumed = self.carry_on();
            self.report(resumed);
            match self.read() {
                Typed::Closed => break,
                Typed::CtrlC => self.interrupt(),
                Typed::Text(line) => match greeting(&line) {
                    Some(protocol) => {
                        self.screen.put_back(line);
                        return Some(protocol);
                    }
                    None => {
                        let obeyed = self.obey(&line);
                        self.report(obeyed);
                    }
                },
            }
        }
        None
    }

    /// Waits for a line, and meanwhile shows what an analysis finds.
    fn read(&mut self) -> Typed {
        let mut question = self.screen.is_live().then(|| self.question());
        let patience = if self.player.activity == Activity::Analysing { TICK } else { Duration::MAX };
        loop {
            if let Some(typed) = self.screen.read(|| question.take().unwrap_or_default(), patience) {
                return typed;
            }
            self.show_events(Duration::ZERO);
        }
    }

    fn report(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.screen.complain(&format!("{error:#}"));
        }
    }

    /// Ctrl-C at the prompt leaves whatever mode there is.
    fn interrupt(&mut self) {
        if self.editor.take().is_some() {
            self.is_stale = true;
        } else if self.player.role == EngineRole::Analyst {
            self.set_role(EngineRole::Referee);
        } else {
            self.screen.say("Type quit to leave.");
        }
    }

    fn obey(&mut self, line: &str) -> Result<()> {
        let line = line.replace(|c: char| c.is_control() || c == '\u{feff}', " ");
        if self.editor.is_some() {
            return commands::go_on_editing(self, &line);
        }
        let words = text::split_command(without_comment(&line));
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let Some((&first, arguments)) = words.split_first() else {
            self.is_stale |= line.trim().is_empty();
            return Ok(());
        };
        for word in arguments.iter().filter(|_| !self.screen.is_trusted()) {
            files::ensure_readable(&commands::path(word)).with_context(|| format!("Cannot use {word}"))?;
        }
        match commands::find(first) {
            Some(command) => command.obey(self, arguments),
            None if entry::could_be_move(self.record.as_ref(), first) => self.enter(&words),
            None => bail!("{}", commands::unknown(first)),
        }
    }

    fn mover(&self) -> Side {
        self.record.game().mover()
    }

    fn set_role(&mut self, role: EngineRole) {
        self.stop_search();
        self.player.role = role;
    }

    /// Begins another game, of whichever kind, in which the engine waits for the person's move.
    fn begin(&mut self, record: Box<dyn GameRecord>) -> Result<()> {
        self.replace_game(record).map(|()| self.unreflected.clear())
    }

    fn replace_game(&mut self, mut record: Box<dyn GameRecord>) -> Result<()> {
        self.ensure_replaceable()?;
        if record.kind() == self.session.game {
            self.session.engine.arbiter(&record.game().setup())?;
            self.session.new_game();
        } else {
            let session = open_session(record.kind(), self.settings, &self.chosen, &mut self.screen)?;
            session.engine.arbiter(&record.game().setup())?;
            self.session = session;
        }
        record.follow(self.session.engine.options());
        self.limits.clocks.iter_mut().flatten().for_each(|clock| clock.since = 0);
        self.player.latest = None;
        self.resume(record)
    }

    fn ensure_replaceable(&self) -> Result<()> {
        match &self.file {
            Some(file) => bail!("This game lives in {}, and cannot be replaced by another.", file.path.display()),
            None => Ok(()),
        }
    }

    /// Goes on from `record`, with the person to move.
    fn resume(&mut self, record: Box<dyn GameRecord>) -> Result<()> {
        self.record = record;
        if self.player.side().is_some() {
            self.player.role = EngineRole::Player(!self.mover());
        }
        self.changed()
    }

    /// Follows any change to the game but a move.
    fn changed(&mut self) -> Result<()> {
        self.player.reset(&mut self.session);
        self.limits.recount(&self.record.timings());
        self.begin_turn()
    }

    /// Saves the game, and tells of its end.
    fn begin_turn(&mut self) -> Result<()> {
        self.is_stale = true;
        let saved = self.save_game();
        if let Some(verdict) = self.record.result() {
            self.player.reset(&mut self.session);
            self.session.engine.game_over(verdict.result, Some(Side::First));
            self.show_result(&verdict);
        }
        self.turn_began = Instant::now();
        saved
    }
}

fn open_session(
    game: GameKind,
    settings: &Settings,
    chosen: &[(&str, String)],
    screen: &mut Screen<'_>,
) -> Result<Session, OptionError> {
    let mut session = Session::open(game, &[OPTIONS, &[SCORE_VIEW.spec, SHOW_WDL.spec]].concat())?;
    session.use_book();
    let refusals = [session.configure(settings), session.restore(chosen)].concat();
    refusals.iter().for_each(|refusal| screen.complain(refusal));
    Ok(session)
}

/// A comment starts with a `#` that begins a word and is not in quotes.
fn without_comment(line: &str) -> &str {
    let (mut is_quoted, mut follows_space) = (false, true);
    let starts_comment = |&(_, c): &(usize, char)| {
        is_quoted ^= c == '"';
        std::mem::replace(&mut follows_space, c.is_whitespace()) && c == '#' && !is_quoted
    };
    line.char_indices().find(starts_comment).map_or(line, |(start, _)| &line[..start])
}
