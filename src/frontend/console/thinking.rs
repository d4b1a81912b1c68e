//! Taking turns: the person's moves, the engine's, and the searches that run in between.

use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};

use super::entry::{self, EntryToken};
use super::options::{LINE_WIDTH, VERBOSE};
use super::pv_table::PvTable;
use super::{Console, EngineRole, TICK};
use crate::engine::{Answer, Choice, Event, Info, Limits, Request};
use crate::frontend::NAME;
use crate::frontend::player::Activity;
use crate::record::End;

impl Console<'_> {
    /// A single move is a turn in the game, which the engine may answer. A list only sets the game up.
    pub(super) fn enter(&mut self, words: &[&str]) -> Result<()> {
        let tokens = entry::tokens(words);
        let [EntryToken::Move(text)] = tokens[..] else {
            return self.resume(entry::after_list(self.record.as_ref(), &tokens, self.look())?);
        };
        self.play(&self.read_turn(text)?)?;
        if self.player.plays(self.mover()) && self.record.result().is_none() { self.reply() } else { Ok(()) }
    }

    /// The move that `text` names, if one may be played now. A referee or an analyst lets a drawn game go on.
    pub(super) fn read_turn(&self, text: &str) -> Result<String> {
        if self.player.side().is_some() {
            self.ensure_in_play()?;
        }
        entry::read_move(self.record.as_ref(), text, self.look())
    }

    pub(super) fn ensure_in_play(&self) -> Result<()> {
        match self.record.result() {
            Some(verdict) => bail!("The game is over: {}.", self.describe(&verdict)),
            None => Ok(()),
        }
    }

    /// Plays a legal move, and charges its time to the mover.
    pub(super) fn play(&mut self, mv: &str) -> Result<()> {
        let (side, ply) = (self.mover(), self.record.game().plies());
        let spent = Duration::from_millis(self.turn_began.elapsed().as_millis() as u64);
        if self.limits.oversteps(side, ply, spent) {
            self.screen.say(&format!("{} is out of time, and may play on.", self.record.players()[side]));
        }
        self.record.play(mv, self.limits.charge(side, ply, spent))?;
        self.player.follow(&mut self.session, mv);
        self.begin_turn()
    }

    pub(super) fn end_game(&mut self, end: End) -> Result<()> {
        self.record.end(end);
        self.begin_turn()
    }

    /// The engine thinks and takes its turn.
    pub(super) fn reply(&mut self) -> Result<()> {
        self.ensure_choice()?;
        self.turn_began = Instant::now();
        self.session.engine.prepare();
        self.start_search()?;
        let answer = self.await_answer();
        self.sign(self.mover(), NAME);
        self.opponent.clone().iter().for_each(|name| self.sign(!self.mover(), name));
        match self.player.conclude(&mut self.session, &answer).unwrap_or_default().0 {
            Choice::Move(mv) => {
                self.announce(&mv);
                self.play(&mv)
            }
            Choice::Declare => self.end_game(End::Declaration),
            _ => self.end_game(End::Resignation),
        }
    }

    pub(super) fn ensure_choice(&self) -> Result<()> {
        let count = self.record.game().legal_moves().len();
        ensure!(count > 0, "There is no legal move.");
        ensure!(count > self.player.excluded.len(), "Every move is excluded; `include all` brings them back.");
        Ok(())
    }

    pub(super) fn request(&self, limits: Limits) -> Request {
        self.player.request(self.record.game(), limits)
    }

    fn start_search(&mut self) -> Result<()> {
        self.table = PvTable::default();
        let side = self.player.side().unwrap_or(self.mover());
        Ok(self.player.carry_on(&mut self.session, self.record.game(), |ply| self.limits.of_move(side, ply))?)
    }

    /// Starts whatever runs while the next command is awaited.
    pub(super) fn carry_on(&mut self) -> Result<()> {
        if self.is_stale && self.screen.is_live() {
            self.show_board();
        }
        match self.player.role {
            _ if self.player.activity != Activity::Idle || self.editor.is_some() => Ok(()),
            // An analysis that cannot start, or has ended, is not tried again until something changes.
            EngineRole::Analyst => {
                let analysed = self.analyse();
                self.player.activity = Activity::Analysing;
                analysed
            }
            EngineRole::Player(side) if side != self.mover() => self.start_search(),
            EngineRole::Player(_) | EngineRole::Referee => Ok(()),
        }
    }

    /// At a prompt an analysis goes on for ever. In a script it must end, and has the limits of a move.
    fn analyse(&mut self) -> Result<()> {
        (self.table, self.player.latest) = Default::default();
        if self.record.game().legal_moves().is_empty() {
            return Ok(());
        }
        self.ensure_choice()?;
        if let Some(moves) = self.book_moves().filter(|moves| !moves.is_empty()) {
            self.say_list("Book:", &moves);
        }
        if self.screen.is_live() {
            return self.start_search();
        }
        self.session.search(self.request(self.limits.fixed_limits()))?;
        self.await_answer();
        Ok(())
    }

    /// Ends the search that ran while commands were read.
    pub(super) fn stop_search(&mut self) {
        self.player.stop(&mut self.session);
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
            if let Some(last) = self.show_events(TICK) {
                self.session.events = None;
                return last;
            }
        }
    }

    /// Shows the events that come within `patience`, and returns the search's last if that is among them.
    pub(super) fn show_events(&mut self, patience: Duration) -> Option<Event> {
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
        self.player.role == EngineRole::Analyst || self.session.options.get(&VERBOSE)
    }

    fn note(&mut self, info: Info) {
        if info.rank == 1 {
            self.player.latest = Some(info.clone());
        }
        let width = self.session.options.get(&LINE_WIDTH);
        let is_near = width == 0 || self.player.latest.as_ref().is_none_or(|best| best.score - info.score <= width);
        if is_near && self.is_verbose() {
            self.table.push(info, self.screen.is_live());
        }
    }
}
