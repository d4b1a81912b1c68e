//! Taking in the members' reports, and showing how the search stands.

use std::time::{Duration, Instant};

use crossbeam_channel::{never, select};

use super::ClusterSearch;
use crate::cluster::team::job::JobReport;
use crate::cluster::team::mate_workers::MateReport;
use crate::cluster::team::votes::MemberLine;
use crate::engine::{Event, Info};
use crate::game::{Bound, Score};

/// How often the time is looked at while nothing is heard.
const TICK: Duration = Duration::from_millis(5);
/// A round starts from the first iteration. Its lines count only when they are within this of the earlier leader's.
const CATCH_UP_PLIES: i32 = 2;

impl ClusterSearch {
    pub(super) fn listen_while(&mut self, deadline: Instant, condition: impl Fn(&Self) -> bool) {
        while condition(self) && Instant::now() < deadline {
            self.listen();
        }
    }

    /// Waits a moment for the next thing to happen.
    pub(super) fn listen(&mut self) {
        self.mate_workers.dispatch(&self.team.mate_workers, self.votes.leader(self.vote).map(MemberLine::mv));
        select! {
            recv(self.reports) -> report => report.into_iter().for_each(|(job_number, report)| self.take_report(job_number, report)),
            recv(self.mate_workers.reports) -> report => {
                report.ok().and_then(|report| self.mate_workers.take_report(report)).into_iter().for_each(|mate_report| self.take_mate_report(mate_report));
            }
            recv(self.hits) -> hit => match hit {
                Ok(budget) => self.timing.ponder_hit(budget),
                Err(_) => {
                    self.timing.stop();
                    self.hits = never();
                }
            },
            default(self.timing.within(TICK).saturating_duration_since(Instant::now())) => {}
        }
        self.pass_on_notices();
        self.show();
    }

    pub(super) fn pass_on_notices(&mut self) {
        self.team.notices.try_iter().for_each(|notice| (self.listener)(Event::Message(notice)));
    }

    fn take_report(&mut self, job_number: usize, report: JobReport) {
        let part = &mut self.parts[job_number];
        part.has_answered = matches!(report, JobReport::Answer(_));
        let (JobReport::Line(line) | JobReport::Answer(line)) = report else { return part.has_failed = true };
        part.nodes = line.nodes;
        let has_caught_up = self.round.earlier.as_ref().is_none_or(|(leader, length)| {
            let had_time = part.halt_sender.is_some() || self.round.started.elapsed() >= *length;
            line.depth + CATCH_UP_PLIES >= leader.depth || (part.has_answered && had_time) || self.votes.0.is_empty()
        });
        let candidate = MemberLine { id: part.id, weight: self.team.members[part.id].weight, line };
        if job_number < self.round.first_part || !has_caught_up {
            return;
        }
        if !self.moves.contains(candidate.mv()) {
            self.round.must_restart |= self.round.vetoed.contains(candidate.mv());
        } else if self.is_split {
            self.votes.note_share(candidate, &part.share);
        } else {
            self.votes.note_vote(candidate);
        }
    }

    fn take_mate_report(&mut self, mate_report: MateReport) {
        match mate_report {
            MateReport::Mate(moves) if self.moves.contains(&moves[0]) => {
                let (score, depth) = (Score::mate_in(moves.len()), moves.len() as i32);
                self.proved = Some(Info { depth, score, bound: Bound::Exact, moves, ..Info::default() });
            }
            // When all moves lose, one must still be played.
            MateReport::Veto(mv) if self.moves.len() > 1 => {
                if self.votes.0.extract_if(.., |candidate| *candidate.mv() == mv).count() > 0 {
                    self.round.must_restart = true;
                    (self.listener)(Event::Message(format!("{mv} is vetoed: it walks into mate")));
                }
                self.moves.retain(|other| *other != mv);
                self.round.vetoed.push(mv);
            }
            MateReport::Mate(_) | MateReport::Veto(_) => {}
        }
    }

    /// The line that would be played now.
    pub(super) fn best(&self) -> Option<Info> {
        let leader = self.votes.leader(self.vote).map(|leader| &leader.line);
        let is_quicker = |proved: &&Info| leader.is_none_or(|leader| proved.score > leader.score);
        self.proved.as_ref().filter(is_quicker).or(leader).cloned()
    }

    pub(super) fn with_totals(&self, line: Info) -> Info {
        let nodes = self.parts.iter().fold(0, |sum: u64, part| sum.saturating_add(part.nodes));
        Info { rank: 1, nodes, time: self.timing.started.elapsed(), ..line }
    }

    fn show(&mut self) {
        let best = self.best().filter(|best| best.bound != Bound::None && Some(best) != self.shown.as_ref());
        if let Some(best) = best {
            self.shown = Some(best.clone());
            let info = self.with_totals(best);
            (self.listener)(Event::Info(info));
        }
    }
}
