//! Refereeing one game between two engines.

use std::fmt;
use std::time::{Duration, Instant, SystemTime};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::clock::{GameClock, TimeControl};
use crate::engine::{Answer, Choice, Engine, Event, Limits, Request};
use crate::game::{Arbiter, Outcome, Ply, Reason, Score, Side};
use crate::tools::Interrupt;
use crate::tools::adjudication;

/// A game this long is called a draw, whatever its rules say.
const MAX_PLIES: Ply = 1000;
/// An engine that is not on a clock and says nothing for this long has hung.
const SILENCE: Duration = Duration::from_mins(30);

/// An engine at a board.
pub struct Player {
    /// The engine.
    pub engine: Box<dyn Engine>,
    /// How much it may think.
    pub time_control: TimeControl,
}

/// What a referee is told beyond the rules.
#[derive(Clone, Copy, Debug)]
pub struct RefereeRules {
    /// How far a clock may run below zero.
    pub margin: Duration,
    /// The lead that both must agree on for a game to be called; with none, every game is played out.
    pub winning_lead: Option<Score>,
}

/// A finished game, without its opening.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlayedGame {
    /// The moves.
    pub turns: Vec<PlayedMove>,
    /// The result for the side that was to move at the end.
    #[serde(with = "half_points")]
    pub outcome: Outcome,
    /// Why it ended.
    pub finish: Termination,
    /// When, in seconds since 1970. Older journals do not say.
    pub ended: Option<u64>,
}

/// One move of a game.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlayedMove {
    /// The move, as its engine wrote it.
    pub mv: String,
    /// The milliseconds it took.
    pub ms: u64,
    /// Its engine's score.
    pub score: Option<i32>,
    /// The depth of that score.
    pub depth: Option<i32>,
}

/// Why a game ended. A fault is that of the side to move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Termination {
    /// By this rule.
    Rule(String),
    /// The mover resigned.
    Resignation,
    /// The referee called it.
    Adjudication,
    /// The flag fell.
    TimeLoss,
    /// The engine answered this.
    IllegalMove(String),
    /// The engine exited or hung.
    Crash,
}

impl fmt::Display for Termination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rule(rule) => f.write_str(rule),
            Self::Resignation => f.write_str("resignation"),
            Self::Adjudication => f.write_str("adjudication"),
            Self::TimeLoss => f.write_str("loss on time"),
            Self::IllegalMove(text) => write!(f, "illegal move {text}"),
            Self::Crash => f.write_str("crash"),
        }
    }
}

impl PlayedGame {
    /// Who was to move at the end: the first to move after the opening, or the second.
    pub fn last_mover(&self) -> Side {
        Side::BOTH[self.turns.len() % 2]
    }

    /// The result for the player that moved first after the opening, or for the second.
    pub fn outcome_of(&self, player: Side) -> Outcome {
        if player == self.last_mover() { self.outcome } else { !self.outcome }
    }
}

/// Plays on from the position of `arbiter`, the first of `players` to move. An interrupted game gives nothing.
pub fn play(
    arbiter: &mut dyn Arbiter,
    mut players: [&mut Player; 2],
    terms: RefereeRules,
    interrupt: &Interrupt,
) -> Result<Option<PlayedGame>> {
    players.iter_mut().for_each(|player| player.engine.new_game());
    let mut clocks = players.each_ref().map(|it| it.time_control.periods.clone().map(GameClock::with_first_increment));
    let (mut setup, mut turns) = (arbiter.setup(), Vec::new());
    let (outcome, finish) = loop {
        if let Some(end) = ending(arbiter, &turns, terms) {
            break end;
        }
        let ply = turns.len();
        let (player, clock) = (&mut players[ply % 2], &mut clocks[ply % 2]);
        let limits = Limits { clock: clock.as_ref().map(|clock| clock.reading(ply)), ..player.time_control.limits };
        let allowed = clock.iter().map(|clock| clock.available(ply)).chain(limits.move_time).min();
        let request = Request { setup: setup.clone(), limits, is_game: true, ..Request::default() };
        let (reply, time) = ask(player.engine.as_mut(), request, allowed.map(|time| time + terms.margin), interrupt)?;
        if interrupt.is_raised() {
            return Ok(None);
        }
        clock.iter_mut().for_each(|clock| clock.charge(ply, time));
        match reply {
            Ok(Answer { choice: Choice::Move(mv), info }) if arbiter.play(&mv).is_ok() => {
                let (score, depth) = info.map(|info| (info.score.0, info.depth)).unzip();
                setup.moves.push(mv.clone());
                turns.push(PlayedMove { mv, ms: time.as_millis() as u64, score, depth });
            }
            Ok(answer) => break without_move(arbiter, answer.choice),
            Err(fault) => break (Outcome::Loss, fault),
        }
    };
    let ended = SystemTime::UNIX_EPOCH.elapsed().ok().map(|time| time.as_secs());
    let played = PlayedGame { turns, outcome, finish, ended };
    for side in Side::BOTH {
        players[side].engine.game_over(played.outcome_of(side), None);
    }
    Ok(Some(played))
}

/// A declaration is not an ending until it is made.
fn ending(arbiter: &dyn Arbiter, turns: &[PlayedMove], terms: RefereeRules) -> Option<(Outcome, Termination)> {
    if let Some(ending) = arbiter.ending().filter(|ending| ending.reason != Reason::Declaration) {
        return Some((ending.outcome, Termination::Rule(ending.reason.to_string())));
    }
    let scores = turns.iter().map(|turn| turn.score.map(Score));
    let called = terms.winning_lead.and_then(|lead| adjudication::verdict(scores, lead));
    called.or((turns.len() >= MAX_PLIES).then_some(Outcome::Draw)).map(|outcome| (outcome, Termination::Adjudication))
}

fn without_move(arbiter: &dyn Arbiter, choice: Choice) -> (Outcome, Termination) {
    match (choice, arbiter.ending()) {
        (Choice::Declare, Some(ending)) => (ending.outcome, Termination::Rule(ending.reason.to_string())),
        (Choice::Declare, None) => (Outcome::Loss, Termination::IllegalMove("win".to_owned())),
        (Choice::Move(text), _) => (Outcome::Loss, Termination::IllegalMove(text.chars().take(40).collect())),
        (Choice::Nothing, _) => (Outcome::Loss, Termination::IllegalMove("(none)".to_owned())),
        (Choice::Resign, _) => (Outcome::Loss, Termination::Resignation),
    }
}

/// The engine's answer or its fault, and how long that took.
fn ask(
    engine: &mut dyn Engine,
    request: Request,
    allowed: Option<Duration>,
    interrupt: &Interrupt,
) -> Result<(Result<Answer, Termination>, Duration)> {
    let (sender, events) = crossbeam_channel::unbounded();
    let started = Instant::now();
    engine.search(request, Box::new(move |event| drop(sender.send((event, Instant::now())))))?;
    let mut heard = started;
    let is_late = |now: Instant| allowed.is_some_and(|allowed| now - started > allowed);
    let reply = loop {
        match events.recv_timeout(Interrupt::POLL_INTERVAL) {
            Ok((_, at)) if is_late(at) => break Err(Termination::TimeLoss),
            Ok((Event::Done(answer), at)) => {
                heard = at;
                break Ok(answer);
            }
            Ok((Event::Failed(_), _)) => break Err(Termination::Crash),
            Ok((_, at)) => heard = at,
            Err(_) if is_late(Instant::now()) => break Err(Termination::TimeLoss),
            Err(error) if error.is_disconnected() || (allowed.is_none() && heard.elapsed() > SILENCE) => {
                break Err(Termination::Crash);
            }
            Err(_) => {}
        }
        if interrupt.is_raised() {
            break Ok(Answer::default());
        }
    };
    engine.stop();
    Ok((reply, heard - started))
}

/// An outcome as 0, 1 or 2.
mod half_points {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    use crate::game::Outcome;

    #[allow(clippy::trivially_copy_pass_by_ref, reason = "serde passes a reference")]
    pub fn serialize<S: Serializer>(outcome: &Outcome, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u8(*outcome as u8)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Outcome, D::Error> {
        let outcomes = [Outcome::Loss, Outcome::Draw, Outcome::Win];
        outcomes.get(usize::deserialize(deserializer)?).copied().ok_or_else(|| Error::custom("no such outcome"))
    }
}
