//! Thinking, pondering and analysing, and what is said of them.

use std::time::{Duration, Instant};

use super::setup::{SCORE_VIEW, ScoreView};
use super::{Activity, EngineRole, Xboard};
use crate::engine::{Answer, Choice, Event, Info, Limits, Mode, Request};
use crate::frontend::session::PONDER;
use crate::game::{Ending, Notation, Ply, Reason, Score, Side};
use crate::protocol::xboard;

/// A draw is accepted when the engine stands this badly, or no better than level late in the game.
const WORSE: Score = Score(-50);
const LATE: Ply = 80;
const HINT_TIME: Duration = Duration::from_millis(200);

impl Xboard<'_> {
    /// Starts whatever search the engine's duty calls for, unless one is running.
    pub(super) fn carry_on(&mut self) {
        if self.activity != Activity::Idle || !self.is_playable || self.editor.is_some() {
            return;
        }
        match self.role {
            EngineRole::Analyst => {
                self.post_book();
                self.start(Activity::Analysing, Mode::Analyse, Limits::default());
            }
            EngineRole::Player(side) if side == self.game.mover() => {
                if !self.claim_result() {
                    self.start(Activity::Thinking(Instant::now()), Mode::Play, self.timer.limits(self.game.plies()));
                }
            }
            EngineRole::Player(_) if self.hint.is_some() && self.session.options.get(&PONDER) => {
                self.start(Activity::Pondering, Mode::Ponder, self.timer.limits(self.game.plies() + 1));
            }
            EngineRole::Player(_) | EngineRole::Referee => {}
        }
    }

    fn start(&mut self, activity: Activity, mode: Mode, limits: Limits) {
        let mut request = Request { setup: self.game.setup(), limits, mode, is_game: true, ..Request::default() };
        match mode {
            Mode::Ponder => request.setup.moves.extend(self.hint.clone()),
            Mode::Analyse => (request.excluded, self.latest) = (self.excluded.clone(), None),
            Mode::Play => {}
        }
        self.current_move = None;
        match self.session.search(request) {
            Ok(()) => self.activity = activity,
            Err(error) => self.lose_position(&error.to_string()),
        }
    }

    /// Drops the running search, and turns to the commands that waited for it.
    pub(super) fn rest(&mut self) {
        self.session.abandon();
        self.activity = Activity::Idle;
        self.link.put_back(std::mem::take(&mut self.deferred));
    }

    pub(super) fn move_now_if(&mut self, is_urgent: bool) {
        if is_urgent && matches!(self.activity, Activity::Thinking(_)) {
            self.session.finish().into_iter().for_each(|event| self.report(event));
        }
    }

    pub(super) fn user_move(&mut self, text: &str) {
        let Some(mv) = self.legal_move(text) else { return };
        let was_foreseen = self.activity == Activity::Pondering && self.hint.as_ref() == Some(&mv);
        self.play(&mv);
        if was_foreseen && self.game.ending().is_none() {
            self.session.engine.ponder_hit(&self.timer.limits(self.game.plies()));
            self.activity = Activity::Thinking(Instant::now());
        } else {
            self.rest();
        }
    }

    fn play(&mut self, mv: &str) {
        if let Err(error) = self.game.play(mv) {
            self.lose_position(&error.to_string());
        }
        self.position_changed();
    }

    pub(super) fn report(&mut self, event: Event) {
        match (event, self.activity) {
            (Event::Info(info), _) => self.post(info),
            (Event::CurrentMove { mv, number, .. }, _) => self.current_move = Some((mv, number)),
            (Event::Message(message), _) => self.link.send(&format!("# {message}")),
            (Event::Done(answer), Activity::Thinking(since)) => self.act(&answer, since.elapsed()),
            (Event::Done(_) | Event::Solved(_), _) => self.rest(),
        }
    }

    fn post(&mut self, info: Info) {
        if self.posts || self.activity == Activity::Analysing {
            let foreseen = self.hint.iter().filter(|_| self.activity == Activity::Pondering);
            let moves: Vec<String> = foreseen.chain(&info.moves).cloned().collect();
            let searched_for = if let EngineRole::Player(side) = self.role { side } else { self.game.mover() };
            let is_turned = searched_for == Side::Second && self.session.options.get(&SCORE_VIEW) == ScoreView::White;
            let shown = Info { score: if is_turned { -info.score } else { info.score }, ..info.clone() };
            self.link.send(&xboard::thinking(&shown, &self.game.translate(&moves, Notation::Xboard)));
        }
        if info.rank == 1 {
            self.latest = Some(info);
        }
    }

    fn act(&mut self, answer: &Answer, spent: Duration) {
        self.rest();
        self.timer.charge(spent, self.game.plies());
        match &answer.choice {
            Choice::Move(mv) if !self.session.should_resign(answer) => {
                self.link.send(&format!("move {}", self.write(mv)));
                self.comment(answer.info.as_ref());
                self.play(mv);
                self.hint = answer.expected_reply().cloned();
                self.claim_result();
            }
            Choice::Declare => self.end_game(&xboard::result(Ending::win(Reason::Declaration), self.game.mover())),
            _ => self.end_game("resign"),
        }
    }

    /// Ends the game if the rules do. A declaration is the mover's to make, in place of a move.
    fn claim_result(&mut self) -> bool {
        let ending = self.game.ending().filter(|ending| ending.reason != Reason::Declaration);
        ending.inspect(|&ending| self.end_game(&xboard::result(ending, self.game.mover()))).is_some()
    }

    fn end_game(&mut self, line: &str) {
        self.link.send(line);
        self.role = EngineRole::Referee;
    }

    pub(super) fn write(&self, mv: &str) -> String {
        self.game.translate(&[mv.to_owned()], Notation::Xboard).concat()
    }

    pub(super) fn consider_draw(&mut self) {
        let content_with = if self.game.plies() >= LATE { Score::DRAW } else { WORSE } - self.ics.opponent.pride();
        if matches!(self.role, EngineRole::Player(_))
            && self.latest.as_ref().is_some_and(|info| info.score <= content_with)
        {
            self.link.send("offer draw");
        }
    }

    pub(super) fn give_hint(&mut self) {
        let hint = match self.activity {
            Activity::Analysing => self.latest.as_ref().and_then(|info| info.moves.first().cloned()),
            Activity::Idle if self.hint.is_none() && self.is_playable => {
                let limits = Limits { move_time: Some(HINT_TIME), ..Limits::default() };
                let answer =
                    self.session.engine.think(Request { setup: self.game.setup(), limits, ..Request::default() });
                if let Ok(Answer { choice: Choice::Move(mv), .. }) = answer { Some(mv) } else { None }
            }
            _ => self.hint.clone(),
        };
        if let Some(mv) = hint {
            self.link.send(&format!("Hint: {}", self.write(&mv)));
        }
    }

    pub(super) fn send_status(&mut self) {
        if self.activity != Activity::Analysing {
            return;
        }
        let Info { time, nodes, depth, .. } = self.latest.clone().unwrap_or_default();
        let total = self.game.legal_moves().len() - self.excluded.len();
        let (name, number) =
            self.current_move.as_ref().map_or((String::new(), 0), |(mv, number)| (self.write(mv), *number));
        let status = format!(
            "stat01: {} {nodes} {depth} {} {total} {name}",
            time.as_millis() / 10,
            total.saturating_sub(number)
        );
        self.link.send(status.trim_end());
    }
}
