//! When a round of a debate is over.

use super::{Debate, Part, Round, Sequel};
use crate::cluster::team::HOME;
use crate::engine::Info;

impl Debate {
    /// What comes next, if the round is over.
    pub(super) fn sequel(&self) -> Option<Sequel> {
        let Round { number, started, is_spoilt, .. } = self.round;
        let is_last = !self.is_split || self.pace.is_last(number);
        let has_gap = self.is_split && self.present().iter().any(|part| part.has_failed && part.seat != HOME);
        if self.pace.has_thought_enough(self.is_sure(), started) || self.is_obvious() {
            Some(Sequel::Decision)
        } else if has_gap || is_spoilt {
            Some(Sequel::Again)
        } else if !self.is_anyone_running() {
            // Members that answer at once, as they may on seeing a mate, would make rounds without end.
            Some(if is_last || number >= u32::BITS { Sequel::Decision } else { Sequel::Next })
        } else {
            (!is_last && started.elapsed() >= self.pace.length_of(number)).then_some(Sequel::Next)
        }
    }

    /// Whether a council is of one mind, or a root split still has the leader of the round before.
    fn is_sure(&self) -> bool {
        if !self.is_split {
            return self.tally.agreed_depth().is_some();
        }
        let pair = self.round.earlier.as_ref().zip(self.tally.leader(self.vote));
        pair.is_some_and(|((earlier, _), leader)| earlier.moves.first() == Some(leader.mv()))
    }

    /// Whether more thought would be a waste of the clock.
    fn is_obvious(&self) -> bool {
        let is_heard = |part: &Part| part.has_failed || self.tally.0.iter().any(|finding| finding.seat == part.seat);
        let is_stable = !self.is_split
            && self.stable_depth > 0
            && self.tally.agreed_depth() >= Some(self.stable_depth)
            && self.present().iter().all(is_heard);
        let mates = |line: &Info| line.score.mate_plies().is_some_and(|plies| (1..=line.depth / 2).contains(&plies));
        let is_won = self.is_sure() && self.tally.leader(self.vote).is_some_and(|leader| mates(&leader.line));
        self.pace.is_on_clock() && (is_stable || is_won || self.proved.is_some())
    }
}
