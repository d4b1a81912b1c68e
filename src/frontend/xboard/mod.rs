//! The XBoard front end. Unlike a UCI engine, it keeps the game and the clock, and decides by itself when to think.
//!
//! This file obeys the GUI's commands; `play` runs the searches, `book` shows the book, `ics` talks to a chess server,
//! and `setup` has the handshake, variants and options.

mod book;
mod ics;
mod limits;
mod play;
mod setup;

use super::Settings;
use super::command_queue::MOST_DEFERRED;
use super::editor::BoardEditor;
use super::link::{Link, LinkInput};
use super::player::{Activity, EngineRole, Player};
use super::session::Session;
use crate::game::{Arbiter, Notation, Setup, Side};
use crate::options::OptionError;
use crate::protocol::Protocol;
use crate::protocol::xboard::Command;
use ics::{IcsState, Opponent};
use limits::XboardLimits;
pub use setup::OPTIONS;

/// What GUIs play for White, in any variant, so that Black has the move in the position that they then set up.
const DUMMY_MOVES: [&str; 2] = ["a2a3", "b2b3"];

struct Xboard<'a> {
    link: &'a mut Link,
    settings: &'a Settings,
    session: Session,
    /// The options that the GUI has set, for the engine of another variant.
    chosen: Vec<(String, String)>,
    /// What to say after the handshake.
    notices: Vec<String>,
    game: Box<dyn Arbiter>,
    /// After an impossible position there is nothing to play on until another is set.
    is_playable: bool,
    editor: Option<BoardEditor>,
    player: Player,
    limits: XboardLimits,
    ics: IcsState,
    posts: bool,
    /// The root move being searched, with its number.
    current_move: Option<(String, usize)>,
    /// Commands that must wait for the engine's move.
    deferred: Vec<String>,
}

/// Serves until the GUI leaves, or greets in the protocol that is returned.
pub fn serve(link: &mut Link, settings: &Settings) -> Result<Option<Protocol>, OptionError> {
    let mut xboard = Xboard::new(link, settings)?;
    loop {
        match xboard.link.receive(xboard.session.events.as_ref()) {
            LinkInput::Event(event) => xboard.report(event),
            LinkInput::Lost(cause) => xboard.lose_position(&cause),
            LinkInput::Closed => return Ok(None),
            LinkInput::Line(line) if line == "quit" => return Ok(None),
            LinkInput::Line(line) => match Protocol::detect(&line) {
                Some(other) if other != Protocol::Xboard => {
                    xboard.link.put_back([line]);
                    return Ok(Some(other));
                }
                _ => xboard.read(line),
            },
        }
        xboard.carry_on();
    }
}

impl Xboard<'_> {
    fn read(&mut self, line: String) {
        if self.editor.is_some() {
            return self.edit(&line);
        }
        let Some(command) = Command::parse(&line) else { return self.complain("bad arguments", &line) };
        if self.player.is_thinking() {
            if command.waits_for_move() {
                self.deferred.push(line);
                return self.move_now_if(self.deferred.len() >= MOST_DEFERRED);
            }
            if command.cancels_move() && !self.deferred.is_empty() {
                // What was waiting comes first, and must not set the engine thinking again.
                self.deferred.push(line);
                self.player.role = EngineRole::Referee;
                return self.stop_search();
            }
        }
        self.obey(command, &line);
    }

    fn obey(&mut self, command: Command<'_>, line: &str) {
        if command.cancels_move() {
            self.stop_search();
        }
        match command {
            Command::Protover => self.introduce(),
            Command::New => self.new_game(),
            Command::Variant(name) => self.choose_variant(name, line),
            Command::Option(name, value) => self.set_option(name, value),
            Command::TablePath(kind, path) => self.set_table_path(kind, path),
            Command::Ics(host) => self.enter_server(host),
            Command::IcsSeek => self.seek(),
            Command::Name(name) => self.ics.opponent.set_name(name),
            Command::Rating(ratings) => self.ics.opponent.ratings = ratings,
            Command::Computer => self.ics.opponent.is_computer = true,
            Command::Force | Command::Result(None) | Command::Exit => self.player.role = EngineRole::Referee,
            Command::Result(Some(result)) => {
                self.session.engine.game_over(result, Some(Side::First));
                self.player.role = EngineRole::Referee;
            }
            Command::Go => self.go(line),
            Command::PlayOther => self.player.role = EngineRole::Player(!self.game.mover()),
            Command::Analyze => self.player.role = EngineRole::Analyst,
            Command::Color(side) => self.give_move_to(side),
            Command::Level(level) => self.limits.set_level(level, self.game.plies()),
            Command::SetTime(time) => self.limits.set_time_per_move(time),
            Command::SetDepth(depth) => self.limits.depth = Some(depth).filter(|&depth| depth > 0),
            Command::Time(time) => self.limits.told = Some(time),
            Command::UserMove(text) => self.user_move(text),
            Command::Unknown if self.is_dummy_move(line) => self.give_move_to(Side::Second),
            Command::Unknown if looks_like_move(line) => self.user_move(line),
            Command::Unknown => self.complain("unknown command", line),
            Command::MoveNow => self.move_now_if(true),
            Command::Ping(number) => self.pong(number),
            Command::Draw => self.consider_draw(),
            Command::SetBoard(fen) => self.set_board(Some(fen)),
            Command::Edit => {
                self.editor = Some(BoardEditor::new(self.session.game, &self.game.write_position(Notation::Native)));
            }
            Command::Undo(plies) => self.take_back(plies, line),
            Command::Hint => self.give_hint(),
            Command::Book => self.show_book(),
            Command::Post(posts) => self.posts = posts,
            Command::Status => self.send_status(),
            Command::Exclude(text) => self.restrict(text, true),
            Command::Include(text) => self.restrict(text, false),
            Command::Ignored => {}
        }
    }

    fn complain(&mut self, kind: &str, line: &str) {
        self.link.send(&format!("Error ({kind}): {line}"));
    }

    fn pong(&mut self, number: &str) {
        if self.player.activity == Activity::Idle {
            self.session.engine.prepare();
        }
        self.link.send(&format!("pong {number}"));
    }

    fn go(&mut self, line: &str) {
        if !self.is_playable {
            return self.complain("no legal position", line);
        }
        if !self.player.is_thinking() {
            self.stop_search();
            self.player.role = EngineRole::Player(self.game.mover());
        }
    }

    fn new_game(&mut self) {
        self.choose_variant("normal", "new");
        self.session.new_game();
        (self.limits.depth, self.ics.opponent) = (None, Opponent::default());
        if self.player.role != EngineRole::Analyst {
            self.player.role = EngineRole::Player(Side::Second);
        }
    }

    fn set_board(&mut self, fen: Option<&str>) {
        match self.session.engine.arbiter(&Setup { start: fen.map(str::to_owned), moves: Vec::new() }) {
            Ok(game) => (self.game, self.is_playable) = (game, true),
            Err(error) => self.lose_position(&error.to_string()),
        }
        self.limits.restart();
        self.player.latest = None;
        self.player.reset(&mut self.session);
        // A new position is not a `go`.
        if self.player.plays(self.game.mover()) {
            self.player.role = EngineRole::Player(!self.game.mover());
        }
    }

    fn lose_position(&mut self, cause: &str) {
        self.stop_search();
        self.is_playable = false;
        self.link.send(&format!("tellusererror Illegal position: {cause}"));
    }

    fn edit(&mut self, line: &str) {
        match self.editor.take_if(|_| line == ".").map(|editor| editor.position()) {
            Some(Ok(position)) => self.set_board(Some(&position)),
            Some(Err(error)) => self.lose_position(&error.to_string()),
            None if line.is_empty() || self.editor.as_mut().is_some_and(|editor| editor.obey(line).is_ok()) => {}
            None => self.complain("not a piece and a square", line),
        }
    }

    /// Whether `line` is one of the [`DUMMY_MOVES`] where the rules have no such move. It comes without `usermove`.
    fn is_dummy_move(&self, line: &str) -> bool {
        let is_usual_start =
            || self.session.engine.arbiter(&Setup::default()).is_ok_and(|it| it.setup() == self.game.setup());
        let is_legal = || !self.game.translate(&[line.to_owned()], Notation::Native).is_empty();
        DUMMY_MOVES.contains(&line) && self.player.role == EngineRole::Referee && is_usual_start() && !is_legal()
    }

    fn give_move_to(&mut self, side: Side) {
        if self.is_playable && side != self.game.mover() {
            self.set_board(Some(&with_mover(&self.game.write_position(Notation::Xboard), side)));
        }
        // Old GUIs send these in force mode while they set up a position.
        if self.player.side().is_some() {
            self.player.role = EngineRole::Player(!side);
        }
    }

    fn take_back(&mut self, plies: usize, line: &str) {
        if !self.is_playable || self.game.plies() < plies {
            return self.complain("no move to take back", line);
        }
        (0..plies).for_each(|_| _ = self.game.undo());
        self.player.reset(&mut self.session);
        if self.player.plays(self.game.mover()) {
            self.player.role = EngineRole::Referee;
        }
    }

    /// The move that `text` names in the present position, as the engine writes it.
    fn legal_move(&mut self, text: &str) -> Option<String> {
        let mv = self.game.translate(&[text.to_owned()], Notation::Native).pop().filter(|_| self.is_playable);
        if mv.is_none() {
            self.link.send(&format!("Illegal move: {text}"));
        }
        mv
    }

    fn restrict(&mut self, text: &str, excludes: bool) {
        let moves = if text == "all" { self.game.legal_moves() } else { self.legal_move(text).into_iter().collect() };
        self.player.excluded.retain(|mv| !moves.contains(mv));
        if excludes {
            self.player.excluded.extend(moves);
        }
    }
}

/// Whether an unknown line is better called an illegal move than an unknown command.
fn looks_like_move(line: &str) -> bool {
    !line.contains(' ') && (line.contains(|c: char| c.is_ascii_digit()) || line.starts_with("O-O"))
}

/// `fen` with `mover` to move, and no en passant square.
fn with_mover(fen: &str, mover: Side) -> String {
    let replace = |(number, field): (usize, &str)| match number {
        1 => mover.pick("w", "b").to_owned(),
        3 if field.starts_with(char::is_alphabetic) => "-".to_owned(),
        _ => field.to_owned(),
    };
    fen.split(' ').enumerate().map(replace).collect::<Vec<_>>().join(" ")
}
