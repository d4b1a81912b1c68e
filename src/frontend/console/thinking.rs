//! Taking turns: the person's moves, the engine's, and the searches that run in between.

use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};

use super::entry::{self, EntryToken};
use super::pv_table::PvTable;
use super::view::{LINE_WIDTH, VERBOSE};
use super::{Console, EngineRole, TICK};
use crate::engine::{Answer, Choice, Event, Info, Limits, Mode, Request};
use crate::frontend::NAME;
use crate::frontend::session::PONDER;
use crate::record::End;

impl Console<'_> {
    /// A single move is a turn in the game, which the engine may answer. A list only sets the game up.
    pub(super) fn enter(&mut self, words: &[&str]) -> Result<()> {
        let tokens = entry::tokens(words);
        let [EntryToken::Move(text)] = tokens[..] else {
            return self.resume(entry::after_list(self.game_record.as_ref(), &tokens, self.look())?);
        };
        let mv = self.read_turn(text)?;
        let was_foreseen = self.background == Some(Mode::Ponder) && self.expected.as_ref() == Some(&mv);
        if was_foreseen {
            self.background = None;
        }
        self.play(&mv).inspect_err(|_| self.session.abandon())?;
        if self.role == EngineRole::Player(self.mover()) && self.game_record.verdict().is_none() {
            self.reply()
        } else {
            Ok(())
        }
    }

    /// The move that `text` names, if one may be played now. A referee or an analyst lets a drawn game go on.
    pub(super) fn read_turn(&self, text: &str) -> Result<String> {
        if matches!(self.role, EngineRole::Player(_)) {
            self.ensure_in_play()?;
        }
        entry::read_move(self.game_record.as_ref(), text, self.look())
    }

    pub(super) fn ensure_in_play(&self) -> Result<()> {
        match self.game_record.verdict() {
            Some(verdict) => bail!("The game is over: {}.", self.describe(&verdict)),
            None => Ok(()),
        }
    }

    /// Plays a legal move, and charges its time to the mover.
    pub(super) fn play(&mut self, mv: &str) -> Result<()> {
        let (side, ply) = (self.mover(), self.game_record.game().plies());
        let spent = Duration::from_millis(self.turn_began.elapsed().as_millis() as u64);
        if self.thinking_limits.oversteps(side, ply, spent) && !self.thinking_limits.is_extendable {
            self.screen.say(&format!("{} is out of time, and may play on.", self.game_record.players()[side]));
        }
        self.game_record.play(mv, self.thinking_limits.charge(side, ply, spent))?;
        self.changed()
    }

    pub(super) fn end_game(&mut self, end: End) -> Result<()> {
        self.game_record.end(end);
        self.changed()
    }

    /// The engine thinks and takes its turn. A search that is still running has pondered on this position.
    pub(super) fn reply(&mut self) -> Result<()> {
        let limits = self.thinking_limits.limits(self.mover(), self.game_record.game().plies());
        self.turn_began = Instant::now();
        if self.session.events.is_some() {
            self.session.engine.ponder_hit(&limits);
        } else {
            self.ensure_choice()?;
            self.session.engine.prepare();
            self.search(Request { is_game: true, ..self.request(limits) })?;
        }
        let answer = self.await_answer();
        self.sign(self.mover(), NAME);
        self.opponent.clone().iter().for_each(|name| self.sign(!self.mover(), name));
        match &answer.choice {
            Choice::Move(mv) if !self.session.should_resign(&answer) => {
                self.announce(mv);
                self.play(mv)?;
                self.expected = answer.expected_reply().cloned();
                Ok(())
            }
            Choice::Declare => self.end_game(End::Declaration),
            _ => self.end_game(End::Resignation),
        }
    }

    pub(super) fn ensure_choice(&self) -> Result<()> {
        let count = self.game_record.game().legal_moves().len();
        ensure!(count > 0, "There is no legal move.");
        ensure!(count > self.excluded.len(), "Every move is excluded; `include all` brings them back.");
        Ok(())
    }

    pub(super) fn request(&self, limits: Limits) -> Request {
        Request {
            setup: self.game_record.game().setup(),
            limits,
            excluded: self.excluded.clone(),
            ..Request::default()
        }
    }

    fn search(&mut self, request: Request) -> Result<()> {
        self.table = PvTable::default();
        Ok(self.session.search(request)?)
    }

    /// Starts whatever runs while the next command is awaited.
    pub(super) fn carry_on(&mut self) -> Result<()> {
        if self.is_stale && self.screen.is_live() {
            self.show_board();
        }
        if self.background.is_some() || self.editor.is_some() {
            return Ok(());
        }
        match (self.role, self.expected.clone()) {
            (EngineRole::Analyst, _) => self.analyse(),
            (EngineRole::Player(side), Some(mv)) if side != self.mover() && self.session.options.get(&PONDER) => {
                let mut request = self.request(self.thinking_limits.limits(side, self.game_record.game().plies() + 1));
                request.setup.moves.push(mv);
                self.background = Some(Mode::Ponder);
                self.search(Request { mode: Mode::Ponder, is_game: true, excluded: Vec::new(), ..request })
            }
            _ => Ok(()),
        }
    }

    /// At a prompt an analysis goes on for ever. In a script it must end, and has the limits of a move.
    fn analyse(&mut self) -> Result<()> {
        (self.background, self.latest) = (Some(Mode::Analyse), None);
        if self.game_record.game().legal_moves().is_empty() {
            return Ok(());
        }
        self.ensure_choice()?;
        if let Some(moves) = self.book_moves().filter(|moves| !moves.is_empty()) {
            self.say_list("Book:", &moves);
        }
        if self.screen.is_live() {
            return self.search(Request { mode: Mode::Analyse, ..self.request(Limits::default()) });
        }
        self.search(self.request(self.thinking_limits.fixed_limits()))?;
        self.await_answer();
        Ok(())
    }

    /// Ends the search that ran while commands were read.
    pub(super) fn rest(&mut self) {
        if self.background.take().is_some() {
            self.session.abandon();
        }
    }

    fn await_answer(&mut self) -> Answer {
        if let Event::Done(answer) = self.await_end() { answer } else { Answer::default() }
    }

    /// Shows the running search until its last event, which Ctrl-C brings on.
    pub(super) fn await_end(&mut self) -> Event {
        loop {
            if self.screen.is_interrupted() {
                self.session.engine.stop();
            }
            if let Some(last) = self.take_news(TICK) {
                self.session.events = None;
                return last;
            }
        }
    }

    /// Shows the events that come within `patience`, and returns the search's last if that is among them.
    pub(super) fn take_news(&mut self, patience: Duration) -> Option<Event> {
        let (events, deadline) = (self.session.events.clone()?, Instant::now() + patience);
        let last = loop {
            match events.recv_deadline(deadline) {
                Ok(Event::Info(info)) => self.note(info),
                Ok(Event::Message(message)) if self.is_verbose() => self.screen.say(&format!("({message})")),
                Ok(last @ (Event::Done(_) | Event::Solved(_))) => break Some(last),
                Ok(_) => {}
                Err(error) => break error.is_disconnected().then(|| Event::Done(Answer::default())),
            }
        };
        let mut table = std::mem::take(&mut self.table);
        let rows = table.take_rows(&self.columns());
        self.table = table;
        self.screen.show(&rows);
        last
    }

    fn is_verbose(&self) -> bool {
        self.role == EngineRole::Analyst || self.session.options.get(&VERBOSE)
    }

    fn note(&mut self, info: Info) {
        if info.rank == 1 {
            self.latest = Some(info.clone());
        }
        let width = self.session.options.get(&LINE_WIDTH);
        let is_near = width == 0 || self.latest.as_ref().is_none_or(|best| best.score - info.score <= width);
        if is_near && self.is_verbose() {
            self.table.push(info, self.screen.is_live());
        }
    }
}
