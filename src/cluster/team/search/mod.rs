//! One search by a cluster. It runs on a thread of its own, and never waits for a member past the time for the move.
//!
//! It goes in rounds: a council has one, and a root split several. This file says who gets which moves, `reports` takes
//! in what the members send, and `rounds` says when a round ends.

mod reports;
mod rounds;

use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender, unbounded};

use super::job::{JobKind, JobReport};
use super::mate_workers::{FIRST_TRY, MateWorkers};
use super::member::MemberState;
use super::options::{ClusterMethod, METHOD, STABLE_DEPTH, VOTE, Vote};
use super::time::ClusterTime;
use super::votes::{MemberLine, Votes};
use super::{HOME, Team};
use crate::engine::{Answer, Choice, Event, Info, Listener, Request};
use crate::game::{Arbiter, Bound, Setup};
use crate::options::Options;
use crate::search::TimeBudget;

/// If no member has a move after this long, or a third of the time for the move, the home engine joins in.
const HOME_JOINS: Duration = Duration::from_secs(1);

/// What follows a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum NextRound {
    /// The same round with other moves or other members.
    Again,
    Next,
    Decision,
}

/// A member's part in a round.
#[derive(Debug)]
struct MemberTask {
    id: usize,
    /// Its moves in a root split; empty if it has them all.
    share: Vec<String>,
    /// Dropping this halts it.
    halt_sender: Option<Sender<()>>,
    nodes: u64,
    has_answered: bool,
    has_failed: bool,
}

#[derive(Debug)]
struct SearchRound {
    number: u32,
    started: Instant,
    /// Where its parts begin.
    first_part: usize,
    /// The leader of the round before, and how long that lasted.
    earlier: Option<(Info, Duration)>,
    /// The moves that have been vetoed since it began.
    vetoed: Vec<String>,
    /// Whether a member is spending it on a move that has been vetoed.
    must_restart: bool,
}

pub struct ClusterSearch {
    team: Arc<Team>,
    setup: Setup,
    is_split: bool,
    vote: Vote,
    stable_depth: i32,
    timing: ClusterTime,
    /// Brings the budget of a ponder hit, and closes to stop the search.
    hits: Receiver<Option<TimeBudget>>,
    listener: Listener,
    legal_moves: usize,
    /// The moves that may be played, without those that have been vetoed.
    moves: Vec<String>,
    round: SearchRound,
    parts: Vec<MemberTask>,
    reporter: Sender<(usize, JobReport)>,
    reports: Receiver<(usize, JobReport)>,
    votes: Votes,
    mate_workers: MateWorkers,
    /// A mate that a mate worker has found.
    proved: Option<Info>,
    shown: Option<Info>,
}

/// What a search is about.
pub struct RootPosition {
    pub game: Box<dyn Arbiter>,
    pub moves: Vec<String>,
    pub timing: ClusterTime,
}

impl MemberTask {
    fn is_running(&self) -> bool {
        !self.has_answered && !self.has_failed
    }
}

impl ClusterSearch {
    pub fn new(
        team: Arc<Team>,
        options: &Options,
        RootPosition { game, moves, timing }: RootPosition,
        hits: Receiver<Option<TimeBudget>>,
        listener: Listener,
    ) -> Self {
        let is_split = options.get(&METHOD) == ClusterMethod::Split && team.members.len() > 2;
        let (reporter, reports) = unbounded();
        Self {
            setup: game.setup(),
            vote: if is_split { Vote::Optimistic } else { options.get(&VOTE) },
            stable_depth: options.get(&STABLE_DEPTH),
            legal_moves: game.legal_moves().len(),
            round: SearchRound {
                number: 0,
                started: timing.started,
                first_part: 0,
                earlier: None,
                vetoed: Vec::new(),
                must_restart: false,
            },
            mate_workers: MateWorkers::new(game, &moves),
            parts: Vec::new(),
            votes: Votes::default(),
            proved: None,
            shown: None,
            reporter,
            reports,
            team,
            is_split,
            timing,
            hits,
            listener,
            moves,
        }
    }

    pub fn run(mut self) {
        let await_members = self.timing.started + self.timing.part(3);
        self.listen_while(await_members, |cluster_search| {
            cluster_search.team.is_starting() && !cluster_search.timing.is_up()
        });
        loop {
            let next_round = self.run_round();
            let earlier = self.best().map(|best| (best, self.round.started.elapsed()));
            match next_round {
                NextRound::Decision if self.passes_mate_check() => break,
                NextRound::Next => (self.round.number, self.round.earlier) = (self.round.number + 1, earlier),
                NextRound::Again | NextRound::Decision => {}
            }
        }
        while self.timing.is_held() {
            self.listen();
        }
        let info = self.best().map(|best| self.with_totals(best));
        let mv = info.as_ref().and_then(|info| info.moves.first()).or(self.moves.first());
        let choice = mv.cloned().map_or(Choice::Nothing, Choice::Move);
        let info = info.filter(|info| info.bound != Bound::None);
        info.iter().for_each(|info| (self.listener)(Event::Info(info.clone())));
        self.pass_on_notices();
        (self.listener)(Event::Done(Answer { choice, info }));
    }

    fn run_round(&mut self) -> NextRound {
        (self.round.started, self.round.first_part, self.round.must_restart) =
            (Instant::now(), self.parts.len(), false);
        self.round.vetoed.clear();
        self.assign_moves();
        let next_round = loop {
            let is_late = self.round.started.elapsed() > HOME_JOINS.min(self.timing.part(3)) || self.timing.is_up();
            let have_all_failed = self.round_tasks().iter().all(|part| part.has_failed);
            if have_all_failed || (self.votes.0.is_empty() && (is_late || !self.is_anyone_running())) {
                self.use_home_engine();
            }
            if let Some(next_round) = self.next_round() {
                break next_round;
            }
            if !self.is_split {
                self.idle_members().into_iter().for_each(|id| self.assign(id, Vec::new()));
            }
            self.listen();
        };
        self.halt_round();
        next_round
    }

    /// The members that could take part in this round, and do not.
    fn idle_members(&self) -> Vec<usize> {
        let has_part = |id| self.round_tasks().iter().any(|part| part.id == id && !part.has_failed);
        let is_idle = |&id: &usize| self.team.members[id].is(MemberState::Free) && !has_part(id);
        (HOME + 1..self.team.members.len()).filter(is_idle).collect()
    }

    fn assign_moves(&mut self) {
        let ids = self.idle_members();
        if ids.is_empty() || self.timing.is_up() {
            self.use_home_engine();
        } else if self.is_split {
            self.votes.share_out(&self.moves, &ids).into_iter().for_each(|(id, share)| self.assign(id, share));
        } else {
            ids.into_iter().for_each(|id| self.assign(id, Vec::new()));
        }
    }

    fn use_home_engine(&mut self) {
        if self.round_tasks().iter().all(|part| part.id != HOME) {
            self.assign(HOME, if self.is_split { self.moves.clone() } else { Vec::new() });
        }
    }

    fn assign(&mut self, id: usize, share: Vec<String>) {
        let (limits, mode) = self.timing.member_limits(self.is_split.then_some(self.round.number));
        let moves = if share.is_empty() { &self.moves } else { &share };
        let only = if moves.len() < self.legal_moves { moves.clone() } else { Vec::new() };
        let work = JobKind::Search(Request { setup: self.setup.clone(), limits, mode, only, ..Request::default() });
        let halt_sender = Some(self.team.members[id].assign(work, self.parts.len(), &self.reporter));
        self.parts.push(MemberTask { id, share, halt_sender, nodes: 0, has_answered: false, has_failed: false });
    }

    /// The parts in this round.
    fn round_tasks(&self) -> &[MemberTask] {
        &self.parts[self.round.first_part..]
    }

    fn is_anyone_running(&self) -> bool {
        self.round_tasks().iter().any(MemberTask::is_running)
    }

    /// Halts the members and takes their answers. A council does without those that fail to give one.
    fn halt_round(&mut self) {
        self.parts.iter_mut().for_each(|part| part.halt_sender = None);
        self.listen_while(self.timing.grace(), Self::is_anyone_running);
        if self.votes.0.is_empty() && self.proved.is_none() && self.timing.is_up() {
            self.use_home_engine();
            self.parts.iter_mut().for_each(|part| part.halt_sender = None);
        }
        while self.round_tasks().iter().any(|part| part.id == HOME && part.is_running()) {
            self.listen();
        }
        let answered: Vec<usize> =
            self.round_tasks().iter().filter(|part| part.has_answered).map(|part| part.id).collect();
        if !self.is_split && self.votes.0.iter().any(|candidate| answered.contains(&candidate.id)) {
            self.votes.0.retain(|candidate| answered.contains(&candidate.id));
        }
    }

    /// Gives the mate workers a try at the chosen move if there is time, and tells whether the choice stands.
    fn passes_mate_check(&mut self) -> bool {
        let is_unchecked = |cluster_search: &Self| {
            let mv = cluster_search.votes.leader(cluster_search.vote).map(MemberLine::mv);
            cluster_search.mate_workers.is_at_work()
                && !cluster_search.timing.is_up()
                && mv.is_some_and(|mv| cluster_search.mate_workers.has_not_tried(mv))
        };
        self.mate_workers.dispatch(&self.team.mate_workers, self.votes.leader(self.vote).map(MemberLine::mv));
        self.listen_while(self.timing.within(FIRST_TRY * 5), is_unchecked);
        self.proved.is_some() || !self.round.must_restart || (self.timing.is_up() && !self.votes.0.is_empty())
    }
}
