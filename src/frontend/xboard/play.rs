//! Thinking, pondering and analysing, and what is said of them.

use std::time::Duration;

use super::Xboard;
use crate::engine::{Answer, Choice, Event, Info, Limits};
use crate::frontend::options::{SCORE_VIEW, ScoreView};
use crate::frontend::player::{Activity, EngineRole, accepts_draw};
use crate::game::{Ending, Notation, Reason, Side};
use crate::protocol::xboard;

const HINT_TIME: Duration = Duration::from_millis(200);
/// The draws that must be claimed. The GUI may not uphold a claim, so the engine plays on until it hears the result.
const CLAIMED_DRAWS: [Ending; 3] =
    [Ending::draw(Reason::Repetition), Ending::draw(Reason::FiftyMoves), Ending::draw(Reason::MoveLimit)];

impl Xboard<'_> {
    /// Starts whatever search the engine's role calls for, unless it is running.
    pub(super) fn carry_on(&mut self) {
        let is_running = !matches!(self.player.activity, Activity::Idle | Activity::PonderHit);
        if is_running || !self.is_playable || self.editor.is_some() {
            return;
        }
        if self.player.role == EngineRole::Analyst {
            self.post_book();
        } else if self.player.plays(self.game.mover()) {
            self.player.excluded.clear();
            self.announce_result();
        }
        self.current_move = None;
        if let Err(error) = self.player.carry_on(&mut self.session, self.game.as_ref(), |ply| self.limits.at(ply)) {
            self.lose_position(&error.to_string());
        }
    }

    /// Drops the running search, and turns to the commands that waited for it.
    pub(super) fn stop_search(&mut self) {
        self.player.stop(&mut self.session);
        self.link.put_back(std::mem::take(&mut self.deferred));
    }

    pub(super) fn move_now_if(&mut self, is_urgent: bool) {
        if is_urgent && self.player.is_thinking() {
            self.session.finish().into_iter().for_each(|event| self.report(event));
        }
    }

    pub(super) fn user_move(&mut self, text: &str) {
        self.legal_move(text).into_iter().for_each(|mv| self.play(&mv));
    }

    fn play(&mut self, mv: &str) {
        if let Err(error) = self.game.play(mv) {
            self.lose_position(&error.to_string());
        }
        self.player.follow(&mut self.session, mv);
    }

    pub(super) fn report(&mut self, event: Event) {
        match event {
            Event::Info(info) => self.post(info),
            Event::CurrentMove { mv, number, .. } => self.current_move = Some((mv, number)),
            Event::Message(message) | Event::Failed(message) => self.link.send(&format!("# {message}")),
            Event::Done(answer) => self.act(&answer),
            Event::Solved(_) => self.stop_search(),
            Event::Progress { .. } => {}
        }
    }

    fn post(&mut self, info: Info) {
        if self.posts || self.player.activity == Activity::Analysing {
            let pondered =
                self.player.expected_move().filter(|_| matches!(self.player.activity, Activity::Pondering(_)));
            let moves: Vec<String> = pondered.into_iter().chain(&info.moves).cloned().collect();
            let searched_for = self.player.side().unwrap_or(self.game.mover());
            let is_turned = searched_for == Side::Second && self.session.options.get(&SCORE_VIEW) == ScoreView::White;
            let shown = Info { score: if is_turned { -info.score } else { info.score }, ..info.clone() };
            self.link.send(&xboard::thinking(&shown, &self.game.translate(&moves, Notation::Xboard)));
        }
        if info.rank == 1 {
            self.player.latest = Some(info);
        }
    }

    fn act(&mut self, answer: &Answer) {
        let turn = self.player.conclude(&mut self.session, answer);
        self.stop_search();
        let Some((choice, spent)) = turn else { return };
        self.limits.charge(self.game.plies(), spent);
        if self.may_claim_draw(&choice) && answer.info.as_ref().is_none_or(|info| !info.score.is_win()) {
            self.link.send("offer draw");
        }
        match choice {
            Choice::Move(mv) => {
                self.link.send(&format!("move {}", self.write(&mv)));
                self.comment(answer.info.as_ref());
                self.play(&mv);
                self.announce_result();
            }
            Choice::Declare => self.end_game(&xboard::result(Ending::win(Reason::Declaration), self.game.mover())),
            Choice::Resign | Choice::Nothing => self.end_game("resign"),
        }
    }

    /// Whether the position is drawn now, or will be after `choice`. A claim after the move could come too late.
    fn may_claim_draw(&mut self, choice: &Choice) -> bool {
        let mut endings = vec![self.game.ending()];
        if matches!(choice, Choice::Move(mv) if self.game.play(mv).is_ok()) {
            endings.push(self.game.ending());
            self.game.undo();
        }
        endings.iter().flatten().any(|ending| CLAIMED_DRAWS.contains(ending))
    }

    /// Ends the game if the rules do so unasked. A declaration is the mover's to make, in place of a move.
    fn announce_result(&mut self) {
        let ending = self.game.ending().filter(|it| it.reason != Reason::Declaration && !CLAIMED_DRAWS.contains(it));
        ending.into_iter().for_each(|ending| self.end_game(&xboard::result(ending, self.game.mover())));
    }

    fn end_game(&mut self, line: &str) {
        self.stop_search();
        self.link.send(line);
        self.player.role = EngineRole::Referee;
    }

    pub(super) fn write(&self, mv: &str) -> String {
        self.game.translate(&[mv.to_owned()], Notation::Xboard).concat()
    }

    pub(super) fn consider_draw(&mut self) {
        let is_welcome = |info: &Info| accepts_draw(info.score, self.game.plies(), self.ics.opponent.contempt());
        if self.player.side().is_some() && self.player.latest.as_ref().is_some_and(is_welcome) {
            self.link.send("offer draw");
        }
    }

    pub(super) fn give_hint(&mut self) {
        let hint = match self.player.activity {
            Activity::Analysing => self.player.latest.as_ref().and_then(|info| info.moves.first().cloned()),
            Activity::Idle if self.player.expected_move().is_none() && self.is_playable => {
                let limits = Limits { move_time: Some(HINT_TIME), ..Limits::default() };
                let answer = self.session.engine.think(self.player.request(self.game.as_ref(), limits));
                if let Ok(Answer { choice: Choice::Move(mv), .. }) = answer { Some(mv) } else { None }
            }
            _ => self.player.expected_move().cloned(),
        };
        if let Some(mv) = hint {
            self.link.send(&format!("Hint: {}", self.write(&mv)));
        }
    }

    pub(super) fn send_status(&mut self) {
        if self.player.activity != Activity::Analysing {
            return;
        }
        let Info { time, nodes, depth, .. } = self.player.latest.clone().unwrap_or_default();
        let total = self.game.legal_moves().len() - self.player.excluded.len();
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
