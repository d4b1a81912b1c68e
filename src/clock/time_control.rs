//! Time controls as people write them.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use crate::search::Limits;

/// No time is longer. It keeps sums far from overflowing.
const LONGEST_SECONDS: f64 = 1e7;

/// Reads a number of seconds, or of minutes or hours with `m` or `h` after it.
pub fn duration(text: &str) -> Option<Duration> {
    let split = |(unit, seconds)| Some((text.strip_suffix(unit)?, seconds));
    let (number, unit) = [('s', 1.0), ('m', 60.0), ('h', 3600.0)].into_iter().find_map(split).unwrap_or((text, 1.0));
    let seconds = number.parse::<f64>().ok()? * unit;
    (0.0..=LONGEST_SECONDS).contains(&seconds).then(|| Duration::from_micros((seconds * 1e6).round() as u64))
}

/// One period of a time control.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Period {
    /// How many moves it lasts; 0 for the rest of the game.
    pub moves: u32,
    /// The main time.
    pub time: Duration,
    /// What each move adds to that.
    pub increment: Duration,
    /// What each move may take when that is gone.
    pub byoyomi: Duration,
}

impl Period {
    /// Whether it gives any time at all.
    pub fn has_time(&self) -> bool {
        !(self.time + self.increment + self.byoyomi).is_zero()
    }

    /// `[MOVES/]TIME[+INCREMENT][bBYOYOMI]`.
    fn parse(text: &str) -> Option<Self> {
        let (moves, text) = text.split_once('/').unwrap_or(("0", text));
        let (text, byoyomi) = text.split_once('b').unwrap_or((text, "0"));
        let (time, increment) = text.split_once('+').unwrap_or((text, "0"));
        let [time, increment, byoyomi] = [time, increment, byoyomi].map(duration);
        Some(Self { moves: moves.parse().ok()?, time: time?, increment: increment?, byoyomi: byoyomi? })
    }
}

/// One period or more, of which the last repeats. As text it is PGN's `40/7200:1800+30`, with `b30` for byoyomi.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Periods(Vec<Period>);

impl Periods {
    /// Each in turn.
    pub fn iter(&self) -> impl Iterator<Item = &Period> {
        self.0.iter()
    }

    /// The period of a player who has `made` so many moves, and the moves left in it if it ends.
    pub(super) fn at(&self, mut made: u32) -> (Period, Option<u32>) {
        let mut period = self.0[0];
        for &next in &self.0[1..] {
            let Some(beyond) = made.checked_sub(period.moves) else { break };
            (period, made) = (next, beyond);
        }
        (period, made.checked_rem(period.moves).map(|made| period.moves - made))
    }
}

impl From<Period> for Periods {
    fn from(period: Period) -> Self {
        Self(vec![period])
    }
}

impl fmt::Display for Periods {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let write = |period: &Period| {
            let moves = (period.moves > 0).then(|| format!("{}/", period.moves));
            let extra = |sign, time: Duration| (!time.is_zero()).then(|| format!("{sign}{}", time.as_secs_f64()));
            let time = Some(period.time.as_secs_f64().to_string());
            [moves, time, extra('+', period.increment), extra('b', period.byoyomi)].into_iter().flatten().collect()
        };
        f.write_str(&self.iter().map(write).collect::<Vec<String>>().join(":"))
    }
}

/// All that limits a player. As text its parts are joined by commas: `40/1h:30m+5`, `60,byoyomi=1`, `depth=8`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TimeControl {
    /// What its clock gives, if it has one.
    pub periods: Option<Periods>,
    /// The depth, nodes and time of each move.
    pub limits: Limits,
}

impl TimeControl {
    fn parse(text: &str) -> Option<Self> {
        let (mut periods, mut byoyomi, mut limits) = (None, None, Limits::default());
        for part in text.split(',').map(str::trim) {
            match part.split_once('=') {
                Some(("nodes", count)) => limits.nodes = Some(count.parse().ok().filter(|&count| count > 0)?),
                Some(("depth", plies)) => limits.depth = Some(plies.parse().ok().filter(|&plies| plies > 0)?),
                Some(("move", time)) => limits.move_time = Some(duration(time).filter(|time| !time.is_zero())?),
                Some(("byoyomi", time)) => byoyomi = Some(duration(time)?),
                Some(_) => return None,
                None => periods = Some(part.split(':').map(Period::parse).collect::<Option<Vec<_>>>()?),
            }
        }
        if let Some(byoyomi) = byoyomi {
            periods.get_or_insert_with(|| vec![Period::default()]).iter_mut().for_each(|it| it.byoyomi = byoyomi);
        }
        // A period that lasts the whole game must be the last.
        let is_sound = |all: &Vec<Period>| all[0].has_time() && all.iter().rev().skip(1).all(|it| it.moves > 0);
        periods.as_ref().is_none_or(is_sound).then(|| Self { periods: periods.map(Periods), limits })
    }
}

impl FromStr for TimeControl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::parse(text).ok_or(
            "a time control is like 300, 5m+3, 10mb30 (byoyomi) or 60/90m:40/1h (two periods), or byoyomi=SECONDS, \
             move=SECONDS, nodes=N or depth=N, or several of them with commas",
        )
    }
}
