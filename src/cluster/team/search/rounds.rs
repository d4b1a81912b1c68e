//! When a round of a search is over.

use super::{ClusterSearch, MemberTask, NextRound, SearchRound};
use crate::cluster::team::HOME;
use crate::engine::Info;

impl ClusterSearch {
    /// What comes next, if the round is over.
    pub(super) fn next_round(&self) -> Option<NextRound> {
        let SearchRound { number, started, must_restart, .. } = self.round;
        let is_last = !self.is_split || self.timing.is_last(number);
        let has_gap = self.is_split && self.round_tasks().iter().any(|part| part.has_failed && part.id != HOME);
        if self.timing.has_thought_enough(self.is_sure(), started) || self.is_obvious() {
            Some(NextRound::Decision)
        } else if has_gap || must_restart {
            Some(NextRound::Again)
        } else if !self.is_anyone_running() {
            // Members that answer at once, as they may on seeing a mate, would make rounds without end.
            Some(if is_last || number >= u32::BITS { NextRound::Decision } else { NextRound::Next })
        } else {
            (!is_last && started.elapsed() >= self.timing.length_of(number)).then_some(NextRound::Next)
        }
    }

    /// Whether a council is of one mind, or a root split still has the leader of the round before.
    fn is_sure(&self) -> bool {
        if !self.is_split {
            return self.votes.agreed_depth().is_some();
        }
        let pair = self.round.earlier.as_ref().zip(self.votes.leader(self.vote));
        pair.is_some_and(|((earlier, _), leader)| earlier.moves.first() == Some(leader.mv()))
    }

    /// Whether more thought would be a waste of the clock.
    fn is_obvious(&self) -> bool {
        let is_heard =
            |part: &MemberTask| part.has_failed || self.votes.0.iter().any(|candidate| candidate.id == part.id);
        let is_stable = !self.is_split
            && self.stable_depth > 0
            && self.votes.agreed_depth() >= Some(self.stable_depth)
            && self.round_tasks().iter().all(is_heard);
        let mates = |line: &Info| line.score.mate_plies().is_some_and(|plies| (1..=line.depth / 2).contains(&plies));
        let is_won = self.is_sure() && self.votes.leader(self.vote).is_some_and(|leader| mates(&leader.line));
        self.timing.is_on_clock() && (is_stable || is_won || self.proved.is_some())
    }
}
