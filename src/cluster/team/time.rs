//! How long a cluster thinks, and how a root split parts that into rounds. The members are told nothing of the clock.

use std::time::{Duration, Instant};

use crate::engine::{Limits, Mode};
use crate::search::TimeBudget;

/// A root split has this many rounds, each twice as long as the one before; without a limit they go on doubling.
const ROUNDS: u32 = 3;
const FIRST_OPEN_ROUND: Duration = Duration::from_millis(250);
/// The longest wait for the answers of halted members. Those that are late count with their last lines.
const GRACE: Duration = Duration::from_millis(500);
/// What members are given in place of no limit, which they would take for analysis.
const ENDLESS: Duration = Duration::from_hours(24);

/// When a search that is on the clock ends.
#[derive(Clone, Copy, Debug)]
struct Deadlines {
    /// When there is no doubt about the move.
    sure: Instant,
    unsure: Instant,
    /// When the members are halted at the latest.
    last: Instant,
    /// When they are no longer waited for.
    due: Instant,
    on_clock: bool,
}

#[derive(Debug)]
pub struct ClusterTime {
    pub started: Instant,
    limits: Limits,
    mode: Mode,
    deadlines: Option<Deadlines>,
    is_stopped: bool,
}

impl ClusterTime {
    pub fn new(limits: Limits, mode: Mode, budget: Option<TimeBudget>) -> Self {
        let mut timing = Self { started: Instant::now(), limits, mode, deadlines: None, is_stopped: false };
        timing.start_clock(budget.filter(|_| mode == Mode::Play));
        timing
    }

    /// Time spent pondering counts toward the target, but not toward the limit.
    fn start_clock(&mut self, budget: Option<TimeBudget>) {
        let now = Instant::now();
        self.deadlines = budget.map(|TimeBudget { free, target, limit, on_clock }| {
            // Half of what is kept back is for the members to answer in, and half for a busy machine.
            let grace = GRACE.min(limit / 12);
            let last = now + limit.saturating_sub(grace * 2);
            let end = |targets| (self.started + free + target * targets).max(now + free).min(last);
            Deadlines { sure: end(1), unsure: end(2), last, due: last + grace, on_clock }
        });
    }

    pub fn ponder_hit(&mut self, budget: Option<TimeBudget>) {
        if self.mode == Mode::Ponder {
            self.mode = Mode::Play;
            self.start_clock(budget);
        }
    }

    pub fn stop(&mut self) {
        self.is_stopped = true;
    }

    /// Whether the answer must wait.
    pub fn is_held(&self) -> bool {
        self.mode != Mode::Play && !self.is_stopped
    }

    /// Whether an obvious move may be played at once.
    pub fn is_on_clock(&self) -> bool {
        self.deadlines.is_some_and(|deadlines| deadlines.on_clock)
    }

    /// A round that has only just started, as after a veto, gets some time of its own.
    pub fn has_thought_enough(&self, is_sure: bool, round_started: Instant) -> bool {
        let least = round_started + self.part(8);
        self.is_past(|Deadlines { sure, unsure, last, .. }| if is_sure { sure } else { unsure }.max(least).min(last))
    }

    pub fn is_up(&self) -> bool {
        self.is_past(|deadlines| deadlines.last)
    }

    fn is_past(&self, pick: impl Fn(Deadlines) -> Instant) -> bool {
        self.is_stopped || self.deadlines.is_some_and(|deadlines| Instant::now() >= pick(deadlines))
    }

    /// The end of a wait of `time` from now, cut short if the members must be halted before.
    pub fn within(&self, time: Duration) -> Instant {
        let (now, last) = (Instant::now(), self.deadlines.map(|deadlines| deadlines.last));
        last.filter(|&last| last > now).map_or(now + time, |last| last.min(now + time))
    }

    /// How long halted members are waited for.
    pub fn grace(&self) -> Instant {
        let end = Instant::now() + if self.is_stopped { GRACE / 5 } else { GRACE }.min(self.part(8));
        self.deadlines.map_or(end, |deadlines| end.min(deadlines.due))
    }

    /// A part of the usual time for the move, or without one, a very long time.
    pub fn part(&self, divisor: u32) -> Duration {
        self.deadlines.map_or(ENDLESS, |deadlines| (deadlines.sure - self.started) / divisor)
    }

    fn limits_work(&self) -> bool {
        self.limits.depth.is_some() || self.limits.nodes.is_some()
    }

    pub fn is_last(&self, round: u32) -> bool {
        round + 1 >= ROUNDS && (self.deadlines.is_some() || self.limits_work())
    }

    /// How long a round lasts if it is not the last.
    pub fn length_of(&self, round: u32) -> Duration {
        let is_open = self.deadlines.is_none() && !self.limits_work();
        let first = if is_open { FIRST_OPEN_ROUND } else { self.part((1 << ROUNDS) - 1) };
        first.saturating_mul(2_u32.saturating_pow(round))
    }

    /// What a member is told for one round of a root split, or with none, for the whole search.
    pub fn member_limits(&self, round: Option<u32>) -> (Limits, Mode) {
        let Limits { mut depth, mut nodes, .. } = self.limits;
        if let Some(round) = round.map(|round| round.min(ROUNDS - 1)) {
            depth = depth.map(|depth| (depth - 2 * (ROUNDS - 1 - round) as i32).max(1));
            nodes = nodes.map(|nodes| ((nodes / ((1 << ROUNDS) - 1)) << round).max(1));
        }
        let mode = if self.mode == Mode::Analyse && !self.limits_work() { Mode::Analyse } else { Mode::Play };
        let move_time = (mode == Mode::Play && !self.limits_work()).then_some(ENDLESS);
        (Limits { depth, nodes, move_time, ..Limits::default() }, mode)
    }
}
