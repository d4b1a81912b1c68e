//! One game, from the terms to the result.

use std::io;
use std::time::{Duration, Instant};

use super::connection::{ServerConnection, ServerInput, stalled};
use super::record_file::{self, RecordFile};
use super::{Client, ClientEvent, limits};
use crate::clock::GameClock;
use crate::engine::{Answer, Choice, Event, Info};
use crate::frontend::player::Player;
use crate::game::{Arbiter, Game, Line, Notation, Outcome, Ply, Score, Side};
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
            (CSA.read)(&summary.position, usize::MAX).map_err(|error| error.cause)?.ok_or("there is no position")?;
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

pub struct CsaGame<'a, 'b> {
    client: &'a mut Client<'b>,
    connection: &'a mut ServerConnection<'b>,
    id: String,
    summary: Summary,
    line: Line<Shogi>,
    clocks: [Option<GameClock>; 2],
    file: Option<RecordFile>,
    player: Player,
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
        let (mut line, mut used) = (Line::new(record.start, Rules::default()), [Duration::ZERO; 2]);
        for ((position, mv), step) in record.moves().zip(&record.main.steps) {
            used[position.mover()] += step.time.unwrap_or_default();
            line.play(mv);
        }
        let clocks = Side::BOTH.map(|side| limits::start_clock(&summary.times[side], used[side]));
        let harmless = |text: &str| account.censor(text).chars().take(NAME_LETTERS).collect::<String>();
        let id = harmless(&summary.id);
        Side::BOTH
            .into_iter()
            .for_each(|side| record.tags.push(Shogi::PLAYER_TAGS[side], harmless(&summary.names[side])));
        record.tags.push("EVENT", &id);
        let file = RecordFile::create(&account.directory, &id, &record, summary.times[summary.side].unit);
        let file = file.inspect_err(|error| client.say(&format!("the game is not saved: {error}"))).ok();
        let player = Player::new(summary.side);
        Self { client, connection, id, summary, line, clocks, file, player, turn_began, deadline: None, sent: None }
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
                ServerInput::Event(Event::Done(answer)) => self.act(answer),
                ServerInput::Event(Event::Message(message)) => self.client.note(&message),
                ServerInput::Event(_) => {}
                ServerInput::Line(line, at) => match ServerMessage::parse(&line) {
                    ServerMessage::Move(text, units) => self.receive_move(text, units, at)?,
                    ServerMessage::Claim(units) => {
                        claim_time = units.map(|units| self.summary.times[self.mover()].time_of(units));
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

    /// Whether the coming move ends the game in a draw, even if it mates.
    fn is_last_ply(&self) -> bool {
        self.line.plies() + 1 == self.summary.max_moves as Ply
    }

    fn await_result(&mut self) {
        self.player.stop(&mut self.client.session);
        self.deadline = self.connection.overdue(Duration::ZERO);
    }

    /// The game and the clocks follow the server's word alone, even for our own moves.
    fn receive_move(&mut self, text: &str, units: Option<f64>, at: Instant) -> io::Result<()> {
        let Ok(mv) = self.line.position().read_human(text) else {
            // A server passes on an illegal move before it ends the game for it.
            self.client.say(&format!("the server reports the illegal move {}", quote(text)));
            self.await_result();
            return Ok(());
        };
        let (mover, written) = (self.mover(), csa_action(self.line.position(), Action::Move(mv)));
        let measured = Duration::from_secs(at.saturating_duration_since(self.turn_began).as_secs());
        let time = units.map_or(measured, |units| self.summary.times[mover].time_of(units));
        let native = self.line.write_moves(&[mv], Notation::Native).concat();
        let score_and_pv =
            self.sent.take().filter(|sent| sent.moves.first() == Some(&native)).map(|sent| self.score_and_pv(&sent));
        self.clocks[mover].iter_mut().for_each(|clock| clock.charge(self.line.plies(), time));
        self.line.play(mv);
        self.turn_began = at;
        self.player.follow(&mut self.client.session, &native);
        self.begin_turn()?;
        self.record(&written, Some(time), score_and_pv.as_deref());
        Ok(())
    }

    fn begin_turn(&mut self) -> io::Result<()> {
        let (side, mover, ply) = (self.summary.side, self.mover(), self.line.plies());
        self.deadline = self.clocks[mover].as_ref().and_then(|clock| self.connection.overdue(clock.available(ply)));
        if self.is_last_ply() && side == mover {
            // The engine's limit is a ply short, and would keep it from declaring.
            self.player.stop(&mut self.client.session);
            self.client.set_move_limit(self.summary.max_moves);
        }
        let gone = if side == mover { self.turn_began.elapsed() } else { Duration::ZERO };
        let limits = |ply| {
            limits::of_move(&self.summary.times[side], self.clocks[side].as_ref().map(|clock| clock.reading(ply)), gone)
        };
        self.player.carry_on(&mut self.client.session, &self.line, limits).map_err(io::Error::other)
    }

    fn act(&mut self, mut answer: Answer) {
        if let Some(info) = answer.info.as_mut().filter(|_| self.is_last_ply()) {
            info.score = Score::DRAW;
            info.moves.truncate(1);
        }
        let Some((choice, _)) = self.player.conclude(&mut self.client.session, &answer) else { return };
        let position = *self.line.position();
        let mv = if let Choice::Move(text) = &choice { position.read_move(text) } else { None };
        let line = match mv {
            Some(mv) => {
                let comment = answer.info.as_ref().filter(|_| self.client.account.tells_scores);
                let comment = comment.map(|info| format!(",'* {}", self.score_and_pv(info))).unwrap_or_default();
                csa_action(&position, Action::Move(mv)) + &comment
            }
            None if choice == Choice::Declare => "%KACHI".to_owned(),
            None => "%TORYO".to_owned(),
        };
        self.connection.send(&line);
        self.sent = answer.info;
        self.await_result();
    }

    /// Sente's score, and the line after the coming move.
    fn score_and_pv(&self, info: &Info) -> String {
        let write = |(position, mv): (Shogi, _)| csa_action(&position, Action::Move(mv));
        let moves = self.line.position().read_line(&info.moves).map(write).skip(1).take(SHOWN_PLIES);
        [self.summary.side.pick(info.score, -info.score).0.to_string()]
            .into_iter()
            .chain(moves)
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn record(&mut self, action: &str, time: Option<Duration>, score_and_pv: Option<&str>) {
        if let Some(Err(error)) = self.file.as_mut().map(|file| file.add(action, time, score_and_pv)) {
            self.client.say(&format!("the rest of the game is not saved: {error}"));
            self.file = None;
        }
    }

    fn conclude(&mut self, reason: &str, result: Option<Outcome>, time: Option<Duration>) {
        self.player.stop(&mut self.client.session);
        let end = record_file::end(reason, result, self.summary.side, self.mover());
        self.record(&csa_action(self.line.position(), Action::End(end)), time, None);
        result.into_iter().for_each(|result| self.client.session.engine.game_over(result, None));
        let (reason, file) = (self.client.account.censor(reason), self.file.take().map(|file| file.path));
        (self.client.tell)(ClientEvent::Game { id: std::mem::take(&mut self.id), result, reason, file });
    }
}
