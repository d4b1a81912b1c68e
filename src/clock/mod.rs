//! Time controls, and the clock that every game is timed by: in the console, XBoard, CSA and matches.

mod time_control;

use std::time::Duration;

pub use time_control::{Period, Periods, TimeControl, duration};

use crate::game::Ply;
use crate::search::Clock;

/// One player's clock in the course of a game.
#[derive(Clone, Debug)]
pub struct GameClock {
    /// What it gives.
    pub periods: Periods,
    /// The ply from which the periods' moves are counted.
    pub since: Ply,
    /// The main time that the coming move may use.
    pub left: Duration,
}

impl GameClock {
    /// A clock that adds the increment after each move. Without main time, the first move has one increment.
    pub fn new(periods: Periods, since: Ply) -> Self {
        let Period { time, increment, .. } = periods.at(0).0;
        Self { periods, since, left: if time.is_zero() { increment } else { time } }
    }

    /// A clock that adds the increment before each move.
    pub fn with_first_increment(periods: Periods) -> Self {
        let Period { time, increment, .. } = periods.at(0).0;
        Self { periods, since: 0, left: time + increment }
    }

    /// The same clock as it was started, but at the ply `since`.
    pub fn restart(&mut self, since: Ply) {
        *self = Self::new(self.periods.clone(), since);
    }

    fn moves_made(&self, ply: Ply) -> u32 {
        (ply.saturating_sub(self.since) / 2) as u32
    }

    /// What it shows for the move at `ply`.
    pub fn reading(&self, ply: Ply) -> Clock {
        let (Period { increment, byoyomi, .. }, moves_to_go) = self.periods.at(self.moves_made(ply));
        Clock { remaining: self.left, increment, byoyomi, moves_to_go }
    }

    /// The longest that the move at `ply` may take.
    pub fn available(&self, ply: Ply) -> Duration {
        self.left.saturating_add(self.reading(ply).byoyomi)
    }

    /// Charges the move at `ply`, and adds the increment and the time of any period that follows it.
    pub fn charge(&mut self, ply: Ply, spent: Duration) {
        let Clock { increment, moves_to_go, .. } = self.reading(ply);
        let next = self.periods.at(self.moves_made(ply) + 1).0;
        let refill = if moves_to_go == Some(1) { next.time } else { Duration::ZERO };
        self.left = self.left.saturating_sub(spent).saturating_add(increment + refill);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn periods(text: &str) -> Periods {
        text.parse::<TimeControl>().unwrap().periods.unwrap()
    }

    /// The moves to go and the seconds available before each move.
    fn run(mut clock: GameClock, seconds: &[u64]) -> Vec<(u32, u64)> {
        let step = |(made, &spent): (usize, &u64)| {
            let before = (clock.reading(2 * made).moves_to_go.unwrap(), clock.available(2 * made).as_secs());
            clock.charge(2 * made, Duration::from_secs(spent));
            before
        };
        seconds.iter().enumerate().map(step).collect()
    }

    #[test]
    fn each_period_brings_its_time_and_the_last_repeats() {
        let expected = [(3, 100), (2, 90), (1, 80), (2, 130), (1, 121), (2, 172), (1, 163)];
        assert_eq!(run(GameClock::new(periods("3/100:2/1m+1"), 0), &[10; 7]), expected);
    }

    #[test]
    fn byoyomi_is_not_saved() {
        let clock = GameClock::with_first_increment(periods("2/10+1, byoyomi=3"));
        assert_eq!(run(clock, &[4, 9, 1, 0]), [(2, 14), (1, 11), (2, 14), (1, 14)]);
    }

    #[test]
    fn both_spellings_are_read_and_nonsense_is_refused() {
        for (typed, written) in [
            ("60/90m:40/1h", "60/5400:40/3600"),
            ("5m+0.5", "300+0.5"),
            ("0b10", "0b10"),
            ("byoyomi=10", "0b10"),
            ("byoyomi=30s, depth=3, 10m", "600b30"),
        ] {
            assert_eq!(periods(typed).to_string(), written);
        }
        for text in ["", "0", "0+0", "5:00", "-1", "40/", "10+", "nan", "1e99", "?", "nodes=0", "move=0", "time=3"] {
            assert!(text.parse::<TimeControl>().is_err(), "{text}");
        }
    }
}
