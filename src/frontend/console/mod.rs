//! The console: a person at a terminal, or a script, plays and studies any game.
//!
//! This file reads lines and keeps the state. `commands` is the table of all that a line can ask for, `thinking` runs
//! the searches, `view` shows the game, and `game_file` keeps it in a file for `marid play`. A game's own types stay
//! behind the `GameRecord`.

mod board;
mod clock;
mod clock_comments;
mod commands;
mod completion;
mod editor;
mod entry;
mod game_file;
mod game_record;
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

use anyhow::{Result, bail};

pub use clock::{TimeControl, duration};
pub(super) use commands::censored;
pub use game_file::{PlayError, PlayOptions, play};
pub use view::OPTIONS;

use super::Settings;
use super::link::Link;
use super::session::EngineRole;
use super::session::Session;
use super::uci::SHOW_WDL;
use super::xboard::SCORE_VIEW;
use crate::engine::{GameKind, Info, Mode};
use crate::game::Side;
use crate::options::OptionError;
use crate::protocol::Protocol;
use crate::text;
use clock::ThinkingLimits;
use editor::BoardEditor;
use game_record::GameRecord;
use pv_table::PvTable;
use screen::Screen;
use terminal::Typed;

/// How often a search's news is shown, and Ctrl-C is looked for.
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
    game_record: Box<dyn GameRecord>,
    file: Option<game_file::GameFile>,
    /// Where `next` goes on.
    bookmark: Option<commands::Bookmark>,
    editor: Option<BoardEditor>,
    role: EngineRole,
    opponent: Option<String>,
    thinking_limits: ThinkingLimits,
    turn_began: Instant,
    /// The search that runs, or has run, in the present position while commands are read.
    background: Option<Mode>,
    table: PvTable,
    /// The best line of the latest search.
    latest: Option<Info>,
    /// The move that the engine expects here.
    expected: Option<String>,
    /// The moves that it leaves out here.
    excluded: Vec<String>,
    /// Who sits at the bottom of the board.
    bottom: Side,
    /// Whether the board has changed since it was last shown.
    is_stale: bool,
    has_quit: bool,
}

/// Obeys commands until they end, or until one is a greeting in the protocol that is returned.
pub(super) fn serve(link: &mut Link, settings: &Settings, host: &Host) -> Result<Option<Protocol>> {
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
            game_record: reading::start(game, session.engine.options()),
            screen,
            settings,
            host,
            session,
            chosen: Vec::new(),
            file: None,
            bookmark: None,
            editor: None,
            role: EngineRole::Player(Side::Second),
            opponent: None,
            thinking_limits: ThinkingLimits::default(),
            turn_began: Instant::now(),
            background: None,
            table: PvTable::default(),
            latest: None,
            expected: None,
            excluded: Vec::new(),
            bottom: Side::First,
            is_stale: true,
            has_quit: false,
        })
    }

    /// Obeys lines until they end, or until one is a `greeting`.
    fn run(&mut self, greeting: fn(&str) -> Option<Protocol>) -> Option<Protocol> {
        while !self.has_quit {
            self.screen.heed_interrupt();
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
        let patience = if self.background == Some(Mode::Analyse) { TICK } else { Duration::MAX };
        loop {
            if let Some(typed) = self.screen.read(|| question.take().unwrap_or_default(), patience) {
                return typed;
            }
            self.take_news(Duration::ZERO);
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
        } else if self.role == EngineRole::Analyst {
            self.assume(EngineRole::Referee);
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
        match commands::find(first) {
            Some(command) => command.obey(self, arguments),
            None if entry::could_be_move(self.game_record.as_ref(), first) => self.enter(&words),
            None => bail!("{}", commands::unknown(first)),
        }
    }

    fn mover(&self) -> Side {
        self.game_record.game().mover()
    }

    fn assume(&mut self, role: EngineRole) {
        self.rest();
        self.role = role;
    }

    /// Begins another game, of whichever kind, in which the engine waits for the person's move.
    fn begin(&mut self, mut game_record: Box<dyn GameRecord>) -> Result<()> {
        self.ensure_replaceable()?;
        if game_record.kind() == self.session.game {
            self.session.engine.arbiter(&game_record.game().setup())?;
            self.session.new_game();
        } else {
            let session = open_session(game_record.kind(), self.settings, &self.chosen, &mut self.screen)?;
            session.engine.arbiter(&game_record.game().setup())?;
            self.session = session;
        }
        game_record.follow(self.session.engine.options());
        (self.thinking_limits.since, self.latest) = (0, None);
        self.resume(game_record)
    }

    fn ensure_replaceable(&self) -> Result<()> {
        match &self.file {
            Some(file) => bail!("This game lives in {}, and cannot be replaced by another.", file.path.display()),
            None => Ok(()),
        }
    }

    /// Goes on from `sheet`, with the person to move.
    fn resume(&mut self, game_record: Box<dyn GameRecord>) -> Result<()> {
        self.game_record = game_record;
        if matches!(self.role, EngineRole::Player(_)) {
            self.role = EngineRole::Player(!self.mover());
        }
        self.thinking_limits.recount(&self.game_record.timings());
        self.changed()
    }

    /// Follows each change to the game.
    fn changed(&mut self) -> Result<()> {
        self.rest();
        self.excluded.clear();
        (self.expected, self.is_stale) = (None, true);
        let saved = self.save_game();
        if let Some(verdict) = self.game_record.verdict() {
            self.session.abandon();
            self.session.engine.game_over(verdict.result, Some(Side::First));
            self.show_verdict(&verdict);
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
