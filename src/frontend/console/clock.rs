//! Time controls, both players' clocks, and the limits of a search under them.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use super::style;
use crate::engine::{Clock, Limits};
use crate::game::{Ply, Side};

/// The time for a move when nothing limits it.
const USUAL_TIME: Duration = Duration::from_secs(2);
/// Extendable time is planned as if this many moves shared theirs.
const POOLED_MOVES: u32 = 20;
/// No time is longer. It keeps sums far from overflowing.
const LONGEST_SECONDS: f64 = 1e7;

/// Reads a number of seconds, or of minutes or hours with `m` or `h` after it.
pub fn duration(text: &str) -> Option<Duration> {
    let split = |(unit, seconds)| Some((text.strip_suffix(unit)?, seconds));
    let (number, unit) = [('s', 1.0), ('m', 60.0), ('h', 3600.0)].into_iter().find_map(split).unwrap_or((text, 1.0));
    let seconds = number.parse::<f64>().ok()? * unit;
    (0.0..=LONGEST_SECONDS).contains(&seconds).then(|| Duration::from_millis((seconds * 1000.0).round() as u64))
}

/// One period of a time control.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Period {
    /// 0 for the rest of the game.
    pub moves: u32,
    pub time: Duration,
    pub increment: Duration,
    pub byoyomi: Duration,
}

/// Periods, of which the last repeats. As text it is PGN's `40/7200:1800+30`, with `b30` for byoyomi.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TimeControl(Vec<Period>);

impl TimeControl {
    /// There is none if the first period gives no time, or if one that lasts the whole game is not the last.
    pub(super) fn new(periods: Vec<Period>) -> Option<Self> {
        let (first, (_, earlier)) = (periods.first()?, periods.split_last()?);
        let is_sound =
            !(first.time + first.increment + first.byoyomi).is_zero() && earlier.iter().all(|it| it.moves > 0);
        is_sound.then_some(Self(periods))
    }

    fn initial(&self) -> Duration {
        if self.0[0].time.is_zero() { self.0[0].increment } else { self.0[0].time }
    }

    /// The period of a player who has `made` so many moves, and the moves left in it if it ends.
    fn period(&self, mut made: u32) -> (Period, Option<u32>) {
        let mut period = self.0[0];
        for &next in &self.0[1..] {
            let Some(beyond) = made.checked_sub(period.moves) else { break };
            (period, made) = (next, beyond);
        }
        (period, made.checked_rem(period.moves).map(|made| period.moves - made))
    }

    /// What a clock with `left` on it shows after the next move, which takes `spent`.
    fn after(&self, made: u32, left: Duration, spent: Duration) -> Duration {
        let (period, to_go) = self.period(made);
        let refill = if to_go == Some(1) { self.period(made + 1).0.time } else { Duration::ZERO };
        left.saturating_sub(spent).saturating_add(period.increment + refill)
    }

    fn describe(&self) -> String {
        let describe = |period: &Period| {
            let span = if period.moves > 0 { format!("{} moves", period.moves) } else { "the game".to_owned() };
            let extra = |time: Duration, what| (!time.is_zero()).then(|| format!("{} s {what}", time.as_secs_f64()));
            let main = Some(format!("{span} in {}", style::time(period.time)));
            let parts = [main, extra(period.increment, "added each move"), extra(period.byoyomi, "of byoyomi")];
            parts.into_iter().flatten().collect::<Vec<_>>().join(" with ")
        };
        self.0.iter().map(describe).collect::<Vec<_>>().join(", then ")
    }
}

impl FromStr for TimeControl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let period = |text: &str| {
            let (moves, text) = text.split_once('/').unwrap_or(("0", text));
            let (text, byoyomi) = text.split_once('b').unwrap_or((text, "0"));
            let (time, increment) = text.split_once('+').unwrap_or((text, "0"));
            let [time, increment, byoyomi] = [time, increment, byoyomi].map(duration);
            Some(Period { moves: moves.parse().ok()?, time: time?, increment: increment?, byoyomi: byoyomi? })
        };
        let control = text.split(':').map(period).collect::<Option<_>>().and_then(Self::new);
        control.ok_or("a time control is like 300, 5m+3, 10mb30 (byoyomi) or 60/90m:40/1h (two periods)")
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let write = |period: &Period| {
            let moves = (period.moves > 0).then(|| format!("{}/", period.moves));
            let extra = |sign, time: Duration| (!time.is_zero()).then(|| format!("{sign}{}", time.as_secs_f64()));
            let time = Some(period.time.as_secs_f64().to_string());
            [moves, time, extra('+', period.increment), extra('b', period.byoyomi)].into_iter().flatten().collect()
        };
        f.write_str(&self.0.iter().map(write).collect::<Vec<String>>().join(":"))
    }
}

/// What is known of the time of a move.
#[derive(Clone, Copy, Debug, Default)]
pub struct MoveTimes {
    pub spent: Option<Duration>,
    /// What the mover's clock showed after it.
    pub left: Option<Duration>,
}

/// All that limits the engine's thinking. The first limit to be reached counts.
#[derive(Clone, Debug, Default)]
pub struct ThinkingLimits {
    pub depth: Option<i32>,
    pub nodes: Option<u64>,
    pub per_move: Option<Duration>,
    /// Whether the time for a move, or byoyomi, is an average that a hard move may exceed.
    pub is_extendable: bool,
    pub control: Option<TimeControl>,
    /// The ply at which the time control began.
    pub since: Ply,
    /// Each side's main time, if there is a time control.
    pub left: [Duration; 2],
}

impl ThinkingLimits {
    /// Sets the clocks as they stand after the moves with these timings.
    pub fn recount(&mut self, moves: &[(Side, MoveTimes)]) {
        self.since = self.since.min(moves.len());
        self.left = [self.control.as_ref().map_or(Duration::ZERO, TimeControl::initial); 2];
        for (ply, &(side, timing)) in moves.iter().enumerate().skip(self.since) {
            self.charge(side, ply, timing.spent.unwrap_or_default());
            self.left[side] = timing.left.unwrap_or(self.left[side]);
        }
    }

    fn made(&self, ply: Ply) -> u32 {
        (ply.saturating_sub(self.since) / 2) as u32
    }

    /// Charges `side` for the move at `ply`.
    pub fn charge(&mut self, side: Side, ply: Ply, spent: Duration) -> MoveTimes {
        let left = self.control.as_ref().map(|control| control.after(self.made(ply), self.left[side], spent));
        self.left[side] = left.unwrap_or_default();
        MoveTimes { spent: Some(spent), left }
    }

    /// Whether `spent` is more than `side` has for the move at `ply`, unless its flag is down already.
    pub fn oversteps(&self, side: Side, ply: Ply, spent: Duration) -> bool {
        let time = self.clock(side, ply).map(|clock| clock.remaining.saturating_add(clock.byoyomi));
        time.is_some_and(|time| !time.is_zero() && spent > time)
    }

    pub fn clock(&self, side: Side, ply: Ply) -> Option<Clock> {
        let (Period { increment, byoyomi, .. }, moves_to_go) = self.control.as_ref()?.period(self.made(ply));
        Some(Clock { remaining: self.left[side], increment, byoyomi, moves_to_go })
    }

    /// The limits of a search that is not on the clock.
    pub fn fixed_limits(&self) -> Limits {
        let move_time = self.per_move.or((self.depth.is_none() && self.nodes.is_none()).then_some(USUAL_TIME));
        Limits { depth: self.depth, nodes: self.nodes, move_time, ..Limits::default() }
    }

    /// The limits for the move of `side` at `ply`.
    pub fn limits(&self, side: Side, ply: Ply) -> Limits {
        // On a clock the engine may answer at once when the move is plain, so a time a move is given as byoyomi.
        let as_byoyomi = |byoyomi| Clock { byoyomi, ..Clock::default() };
        let (clock, move_time) = match self.clock(side, ply) {
            Some(clock) => (Some(clock), self.per_move),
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
        Limits { clock: clock.map(extend), move_time, ..self.fixed_limits() }
    }
}

impl fmt::Display for ThinkingLimits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let per_move = if self.control.is_some() { self.per_move } else { self.fixed_limits().move_time };
        let parts = [
            self.control.as_ref().map(TimeControl::describe),
            per_move.map(|time| format!("{} s a move", time.as_secs_f64())),
            self.depth.map(|depth| format!("depth {depth}")),
            self.nodes.map(|nodes| format!("{nodes} nodes")),
            self.is_extendable.then(|| "extendable".to_owned()),
        ];
        f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join("; "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_period_brings_its_time_and_the_last_repeats() {
        let mut thinking_limits = ThinkingLimits { control: "3/100:2/1m+1".parse().ok(), ..ThinkingLimits::default() };
        thinking_limits.recount(&[]);
        let step = |made: Ply| {
            let to_go = thinking_limits.clock(Side::First, 2 * made).unwrap().moves_to_go.unwrap();
            (to_go, thinking_limits.charge(Side::First, 2 * made, Duration::from_secs(10)).left.unwrap().as_secs())
        };
        let expected = [(3, 90), (2, 80), (1, 130), (2, 121), (1, 172), (2, 163), (1, 214)];
        assert_eq!((0..7).map(step).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_time_control_is_written_as_in_pgn_and_nonsense_is_refused() {
        for (typed, written) in [("60/90m:40/1h", "60/5400:40/3600"), ("5m+0.5", "300+0.5"), ("0b10", "0b10")] {
            assert_eq!(typed.parse::<TimeControl>().unwrap().to_string(), written);
        }
        for nonsense in ["", "0", "5:00", "-1", "40/", "nan", "1e99", "?"] {
            assert!(nonsense.parse::<TimeControl>().is_err(), "{nonsense}");
        }
    }
}
