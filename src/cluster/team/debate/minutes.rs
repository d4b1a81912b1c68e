//! Taking down what is heard during a debate, and showing how it stands.

use std::time::{Duration, Instant};

use crossbeam_channel::{never, select};

use super::Debate;
use crate::cluster::team::job::Report;
use crate::cluster::team::sentry::Alarm;
use crate::cluster::team::tally::Finding;
use crate::engine::{Event, Info};
use crate::game::{Bound, Score};

/// How often the time is looked at while nothing is heard.
const TICK: Duration = Duration::from_millis(5);
/// A round starts from the first iteration. Its lines count only when they are within this of the earlier leader's.
const CATCH_UP_PLIES: i32 = 2;

impl Debate {
    pub(super) fn listen_while(&mut self, deadline: Instant, condition: impl Fn(&Self) -> bool) {
        while condition(self) && Instant::now() < deadline {
            self.listen();
        }
    }

    /// Waits a moment for the next thing to happen.
    pub(super) fn listen(&mut self) {
        self.sentry.dispatch(&self.team.mate_workers, self.tally.leader(self.vote).map(Finding::mv));
        select! {
            recv(self.reports) -> report => report.into_iter().for_each(|(ticket, report)| self.hear(ticket, report)),
            recv(self.sentry.reports) -> report => {
                report.ok().and_then(|report| self.sentry.hear(report)).into_iter().for_each(|alarm| self.heed(alarm));
            }
            recv(self.hits) -> hit => match hit {
                Ok(budget) => self.pace.ponder_hit(budget),
                Err(_) => {
                    self.pace.stop();
                    self.hits = never();
                }
            },
            default(self.pace.within(TICK).saturating_duration_since(Instant::now())) => {}
        }
        self.pass_on_notices();
        self.show();
    }

    pub(super) fn pass_on_notices(&mut self) {
        self.team.notices.try_iter().for_each(|notice| (self.listener)(Event::Message(notice)));
    }

    fn hear(&mut self, ticket: usize, report: Report) {
        let part = &mut self.parts[ticket];
        part.has_answered = matches!(report, Report::Answered(_));
        let (Report::Thought(line) | Report::Answered(line)) = report else { return part.has_failed = true };
        part.nodes = line.nodes;
        let has_caught_up = self.round.earlier.as_ref().is_none_or(|(leader, length)| {
            let had_time = part.leash.is_some() || self.round.started.elapsed() >= *length;
            line.depth + CATCH_UP_PLIES >= leader.depth || (part.has_answered && had_time) || self.tally.0.is_empty()
        });
        let finding = Finding { seat: part.seat, weight: self.team.members[part.seat].weight, line };
        if ticket < self.round.first_part || !has_caught_up {
            return;
        }
        if !self.moves.contains(finding.mv()) {
            self.round.is_spoilt |= self.round.vetoed.contains(finding.mv());
        } else if self.is_split {
            self.tally.note_share(finding, &part.share);
        } else {
            self.tally.note_vote(finding);
        }
    }

    fn heed(&mut self, alarm: Alarm) {
        match alarm {
            Alarm::Mate(moves) if self.moves.contains(&moves[0]) => {
                let (score, depth) = (Score::mate_in(moves.len()), moves.len() as i32);
                self.proved = Some(Info { depth, score, bound: Bound::Exact, moves, ..Info::default() });
            }
            // When all moves lose, one must still be played.
            Alarm::Veto(mv) if self.moves.len() > 1 => {
                if self.tally.0.extract_if(.., |finding| *finding.mv() == mv).count() > 0 {
                    self.round.is_spoilt = true;
                    (self.listener)(Event::Message(format!("{mv} is vetoed: it walks into mate")));
                }
                self.moves.retain(|other| *other != mv);
                self.round.vetoed.push(mv);
            }
            Alarm::Mate(_) | Alarm::Veto(_) => {}
        }
    }

    /// The line that would be played now.
    pub(super) fn best(&self) -> Option<Info> {
        let leader = self.tally.leader(self.vote).map(|leader| &leader.line);
        let is_quicker = |proved: &&Info| leader.is_none_or(|leader| proved.score > leader.score);
        self.proved.as_ref().filter(is_quicker).or(leader).cloned()
    }

    pub(super) fn with_totals(&self, line: Info) -> Info {
        let nodes = self.parts.iter().fold(0, |sum: u64, part| sum.saturating_add(part.nodes));
        Info { rank: 1, nodes, time: self.pace.started.elapsed(), ..line }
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
