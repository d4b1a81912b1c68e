//! One game, from the terms to the result.

use std::io;
use std::time::{Duration, Instant};

use super::clock::CsaClock;
use super::connection::{ServerConnection, ServerInput, stalled};
use super::record_file::{self, RecordFile};
use super::{Client, ClientEvent};
use crate::engine::{Answer, Choice, Event, Info, Mode, Request};
use crate::frontend::session::PONDER;
use crate::game::{Arbiter, Game, Line, Notation, Outcome, Side};
use crate::protocol::csa::{ServerMessage, Summary};
use crate::record::{Action, Record, Recorded, quote};
use crate::shogi::records::CSA;
use crate::shogi::records::csa_action;
use crate::shogi::{Rules, Shogi};

/// How much of a name goes into the record.
const NAME_LETTERS: usize = 200;
/// How much of the engine's line is told.
const SHOWN_PLIES: usize = 16;

/// A game that can be played.
#[derive(Debug)]
pub struct GameTerms {
    pub summary: Summary,
    /// What has been played before, if the game is resumed.
    record: Record<Shogi>,
}

impl GameTerms {
    pub fn read(lines: &[String]) -> Result<Self, String> {
        let summary = Summary::parse(lines)?;
        let mut record =
            (CSA.read)(&summary.position, usize::MAX).map_err(|flaw| flaw.cause)?.ok_or("there is no position")?;
        // A record may hold what no game can be played from.
        Shogi::read(&record.start.write(Notation::Native), &Rules::default()).map_err(|error| error.to_string())?;
        let mut mover = record.start.mover();
        for step in &mut record.main.steps {
            step.action.into_move().ok_or("the position has a step that is no move")?;
            step.time = step.time.map(|units| summary.times[mover].time_of(units.as_secs_f64()));
            mover = !mover;
        }
        Ok(Self { summary, record })
    }
}

/// What the client is doing about the coming move.
#[derive(Clone, Debug, PartialEq, Eq)]
enum ClientActivity {
    Waiting,
    Thinking,
    /// As if the opponent had played this.
    Pondering(String),
}

pub struct CsaGame<'a, 'b> {
    client: &'a mut Client<'b>,
    connection: &'a mut ServerConnection<'b>,
    id: String,
    side: Side,
    line: Line<Shogi>,
    timers: [CsaClock; 2],
    sheet: Option<RecordFile>,
    activity: ClientActivity,
    turn_began: Instant,
    /// When the server is given up on.
    deadline: Option<Instant>,
    /// The engine's line for the move that it has sent.
    sent: Option<Info>,
}

impl<'a, 'b> CsaGame<'a, 'b> {
    pub fn new(
        client: &'a mut Client<'b>,
        connection: &'a mut ServerConnection<'b>,
        GameTerms { summary, mut record }: GameTerms,
    ) -> Self {
        let (turn_began, account) = (Instant::now(), client.account);
        let (mut line, mut timers) = (Line::new(record.start, Rules::default()), summary.times.map(CsaClock::new));
        for ((position, mv), step) in record.moves().zip(&record.main.steps) {
            timers[position.mover()].charge(step.time.unwrap_or_default());
            line.play(mv);
        }
        let harmless = |text: &str| account.censor(text).chars().take(NAME_LETTERS).collect::<String>();
        let id = harmless(&summary.id);
        Side::BOTH
            .into_iter()
            .for_each(|side| record.tags.push(Shogi::PLAYER_TAGS[side], harmless(&summary.names[side])));
        record.tags.push("EVENT", &id);
        let sheet = RecordFile::create(&account.directory, &id, &record, summary.times[summary.side].unit);
        let sheet = sheet.inspect_err(|error| client.say(&format!("the game is not saved: {error}"))).ok();
        let (side, activity) = (summary.side, ClientActivity::Waiting);
        Self { client, connection, id, side, line, timers, sheet, activity, turn_began, deadline: None, sent: None }
    }

    /// Plays to the end. After an error the record stops at the last move.
    pub fn run(mut self) -> io::Result<()> {
        let outcome = self.follow();
        self.client.session.abandon();
        outcome
    }

    fn follow(&mut self) -> io::Result<()> {
        let (mut reason, mut claim_time) = (String::new(), None);
        self.begin_turn()?;
        loop {
            match self.connection.receive(self.client.session.events.as_ref(), self.deadline)? {
                ServerInput::Timeout => return Err(stalled()),
                ServerInput::Event(Event::Done(answer)) if self.activity == ClientActivity::Thinking => {
                    self.act(&answer);
                }
                ServerInput::Event(Event::Done(_)) => self.rest(),
                ServerInput::Event(Event::Message(message)) => self.client.note(&message),
                ServerInput::Event(_) => {}
                ServerInput::Line(line, at) => match ServerMessage::parse(&line) {
                    ServerMessage::Move(text, units) => self.hear_move(text, units, at)?,
                    ServerMessage::Claim(units) => {
                        claim_time = units.map(|units| self.timers[self.mover()].control.time_of(units));
                        self.await_result();
                    }
                    ServerMessage::Reason(word) => {
                        reason = word.chars().take_while(|c| c.is_ascii_uppercase() || *c == '_').take(32).collect();
                        self.await_result();
                    }
                    ServerMessage::Result(result) => {
                        self.conclude(&reason, result, claim_time);
                        return Ok(());
                    }
                    _ => {}
                },
            }
        }
    }

    fn mover(&self) -> Side {
        self.line.position().mover()
    }

    fn rest(&mut self) {
        self.client.session.abandon();
        self.activity = ClientActivity::Waiting;
    }

    fn await_result(&mut self) {
        self.rest();
        self.deadline = self.connection.overdue(Duration::ZERO);
    }

    /// The game and the clocks follow the server's word alone, even for our own moves.
    fn hear_move(&mut self, text: &str, units: Option<f64>, at: Instant) -> io::Result<()> {
        let Ok(mv) = self.line.position().read_human(text) else {
            // A server passes on an illegal move before it ends the game for it.
            self.client.say(&format!("the server reports the illegal move {}", quote(text)));
            self.await_result();
            return Ok(());
        };
        let (mover, written) = (self.mover(), csa_action(self.line.position(), Action::Move(mv)));
        let measured = Duration::from_secs(at.saturating_duration_since(self.turn_began).as_secs());
        let time = units.map_or(measured, |units| self.timers[mover].control.time_of(units));
        let native = self.line.write_moves(&[mv], Notation::Native).concat();
        self.sent.take_if(|sent| sent.moves.first() != Some(&native));
        let thought = self.sent.as_ref().map(|sent| self.thought(sent));
        self.timers[mover].charge(time);
        self.line.play(mv);
        self.turn_began = at;
        if self.activity != ClientActivity::Pondering(native) {
            self.rest();
        }
        self.begin_turn()?;
        self.write_down(&written, Some(time), thought.as_deref());
        Ok(())
    }

    fn begin_turn(&mut self) -> io::Result<()> {
        let (is_ours, session) = (self.mover() == self.side, &mut self.client.session);
        self.deadline =
            self.timers[self.line.position().mover()].available().and_then(|time| self.connection.overdue(time));
        let limits = self.timers[self.side].limits(if is_ours { self.turn_began.elapsed() } else { Duration::ZERO });
        let mut request = Request { setup: self.line.setup(), limits, is_game: true, ..Request::default() };
        let expected = self.sent.take().and_then(|sent| sent.moves.into_iter().nth(1));
        let expected =
            expected.filter(|mv| session.options.get(&PONDER) && self.line.position().read_move(mv).is_some());
        self.activity = match (is_ours, &self.activity, expected) {
            (true, ClientActivity::Pondering(_), _) => {
                session.engine.ponder_hit(&limits);
                ClientActivity::Thinking
            }
            (true, ..) => session.search(request).map(|()| ClientActivity::Thinking).map_err(io::Error::other)?,
            (false, _, Some(mv)) => {
                request.setup.moves.push(mv.clone());
                session.search(Request { mode: Mode::Ponder, ..request }).map_err(io::Error::other)?;
                ClientActivity::Pondering(mv)
            }
            (false, _, None) => ClientActivity::Waiting,
        };
        Ok(())
    }

    fn act(&mut self, answer: &Answer) {
        let position = *self.line.position();
        let mv = if let Choice::Move(text) = &answer.choice { position.read_move(text) } else { None };
        let line = match mv.filter(|_| !self.client.session.should_resign(answer)) {
            Some(mv) => {
                let comment = answer.info.as_ref().filter(|_| self.client.account.tells_scores);
                let comment = comment.map(|info| format!(",'* {}", self.thought(info))).unwrap_or_default();
                csa_action(&position, Action::Move(mv)) + &comment
            }
            None if answer.choice == Choice::Declare => "%KACHI".to_owned(),
            None => "%TORYO".to_owned(),
        };
        self.connection.send(&line);
        self.sent.clone_from(&answer.info);
        self.await_result();
    }

    /// Sente's score, and the line after the coming move.
    fn thought(&self, info: &Info) -> String {
        let write = |(position, mv): (Shogi, _)| csa_action(&position, Action::Move(mv));
        let moves = self.line.position().read_line(&info.moves).map(write).skip(1).take(SHOWN_PLIES);
        [self.side.pick(info.score, -info.score).0.to_string()].into_iter().chain(moves).collect::<Vec<_>>().join(" ")
    }

    fn write_down(&mut self, action: &str, time: Option<Duration>, thought: Option<&str>) {
        if let Some(Err(error)) = self.sheet.as_mut().map(|sheet| sheet.add(action, time, thought)) {
            self.client.say(&format!("the rest of the game is not saved: {error}"));
            self.sheet = None;
        }
    }

    fn conclude(&mut self, reason: &str, result: Option<Outcome>, time: Option<Duration>) {
        self.rest();
        let end = record_file::end(reason, result, self.side, self.mover());
        self.write_down(&csa_action(self.line.position(), Action::End(end)), time, None);
        result.into_iter().for_each(|result| self.client.session.engine.game_over(result, None));
        let (reason, file) = (self.client.account.censor(reason), self.sheet.take().map(|sheet| sheet.path));
        (self.client.tell)(ClientEvent::Game { id: std::mem::take(&mut self.id), result, reason, file });
    }
}
