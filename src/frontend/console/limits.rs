//! What limits the engine's thinking in the console, and both players' clocks.

use std::fmt;
use std::time::Duration;

use super::clock_comments::MoveTimes;
use super::style;
use crate::clock::{GameClock, Period, Periods};
use crate::engine::{Clock, Limits};
use crate::game::{Ply, Side};

/// The time for a move when nothing limits it.
const USUAL_TIME: Duration = Duration::from_secs(2);
/// Extendable time is planned as if this many moves shared theirs.
const POOLED_MOVES: u32 = 20;

/// The first limit to be reached counts.
#[derive(Clone, Debug, Default)]
pub struct ThinkingLimits {
    /// The depth, nodes and time of each move.
    pub fixed: Limits,
    /// Whether the time for a move, or byoyomi, is an average that a hard move may exceed.
    pub is_extendable: bool,
    /// Each side's, if there is a time control.
    pub clocks: Option<[GameClock; 2]>,
}

impl ThinkingLimits {
    pub fn start_clocks(&mut self, periods: Option<Periods>, since: Ply) {
        self.clocks = periods.map(|periods| Side::BOTH.map(|_| GameClock::new(periods.clone(), since)));
    }

    pub fn clock(&self, side: Side) -> Option<&GameClock> {
        Some(&self.clocks.as_ref()?[side])
    }

    /// Sets the clocks as they stand after the moves with these times.
    pub fn recount(&mut self, moves: &[(Side, MoveTimes)]) {
        for (clock, side) in self.clocks.iter_mut().flatten().zip(Side::BOTH) {
            clock.restart(clock.since.min(moves.len()));
            for (ply, (_, times)) in moves.iter().enumerate().skip(clock.since).filter(|(_, mv)| mv.0 == side) {
                clock.charge(ply, times.spent.unwrap_or_default());
                clock.left = times.left.unwrap_or(clock.left);
            }
        }
    }

    /// Charges `side` for the move at `ply`.
    pub fn charge(&mut self, side: Side, ply: Ply, spent: Duration) -> MoveTimes {
        self.clocks.iter_mut().for_each(|clocks| clocks[side].charge(ply, spent));
        MoveTimes { spent: Some(spent), left: self.clock(side).map(|clock| clock.left) }
    }

    /// Whether `spent` is more than `side` has for the move at `ply`, unless its flag is down already.
    pub fn oversteps(&self, side: Side, ply: Ply, spent: Duration) -> bool {
        let time = self.clock(side).map(|clock| clock.available(ply));
        !self.is_extendable && time.is_some_and(|time| !time.is_zero() && spent > time)
    }

    /// The limits of a search that is not on the clock.
    pub fn fixed_limits(&self) -> Limits {
        if self.fixed == Limits::default() { Limits { move_time: Some(USUAL_TIME), ..self.fixed } } else { self.fixed }
    }

    /// The limits for the move of `side` at `ply`.
    pub fn of_move(&self, side: Side, ply: Ply) -> Limits {
        // On a clock the engine may answer at once when the move is plain, so a time a move is given as byoyomi.
        let as_byoyomi = |byoyomi| Clock { byoyomi, ..Clock::default() };
        let (clock, move_time) = match self.clock(side) {
            Some(clock) => (Some(clock.reading(ply)), self.fixed.move_time),
            None => (self.fixed_limits().move_time.map(as_byoyomi), None),
        };
        let extend = |clock: Clock| match clock.byoyomi * POOLED_MOVES {
            pool if self.is_extendable && !pool.is_zero() => Clock {
                remaining: clock.remaining.saturating_add(pool),
                byoyomi: Duration::ZERO,
                moves_to_go: clock.moves_to_go.or(Some(POOLED_MOVES)),
                ..clock
            },
            _ => clock,
        };
        Limits { clock: clock.map(extend), move_time, ..self.fixed }
    }
}

fn describe(period: &Period) -> String {
    let span = if period.moves > 0 { format!("{} moves", period.moves) } else { "the game".to_owned() };
    let extra = |time: Duration, what| (!time.is_zero()).then(|| format!("{} s {what}", time.as_secs_f64()));
    let main = Some(format!("{span} in {}", style::time(period.time)));
    let parts = [main, extra(period.increment, "added each move"), extra(period.byoyomi, "of byoyomi")];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" with ")
}

impl fmt::Display for ThinkingLimits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Limits { move_time, depth, nodes, .. } =
            if self.clocks.is_some() { self.fixed } else { self.fixed_limits() };
        let parts = [
            self.clock(Side::First).map(|it| it.periods.iter().map(describe).collect::<Vec<_>>().join(", then ")),
            move_time.map(|time| format!("{} s a move", time.as_secs_f64())),
            depth.map(|depth| format!("depth {depth}")),
            nodes.map(|nodes| format!("{nodes} nodes")),
            self.is_extendable.then(|| "extendable".to_owned()),
        ];
        f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join("; "))
    }
}
