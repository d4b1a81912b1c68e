//! A player's clock, kept from the times that the server reports.

use std::time::Duration;

use crate::engine::{Clock, Limits};
use crate::protocol::csa::CsaTimeControl;

/// What a move takes in a game without a limit of time.
const UNTIMED_MOVE: Duration = Duration::from_secs(10);
/// For how many moves the least charge is kept back, where nothing refills the clock.
const RESERVED_MOVES: u32 = 60;

#[derive(Clone, Copy, Debug)]
pub struct CsaClock {
    pub control: CsaTimeControl,
    /// The main time, before the coming move's increment.
    remaining: Duration,
}

impl CsaClock {
    pub fn new(control: CsaTimeControl) -> Self {
        Self { control, remaining: control.total }
    }

    pub fn charge(&mut self, time: Duration) {
        self.remaining = self.remaining.saturating_add(self.control.increment).saturating_sub(time);
    }

    /// How long the coming move may take, if there is a limit.
    pub fn available(&self) -> Option<Duration> {
        let CsaTimeControl { total, byoyomi, increment, delay, .. } = self.control;
        let extra = byoyomi + increment + delay;
        (!(total + extra).is_zero()).then(|| self.remaining.saturating_add(extra))
    }

    /// The limits of a move of which `gone` has passed already.
    pub fn limits(&self, gone: Duration) -> Limits {
        let Some(available) = self.available() else {
            return Limits { move_time: Some(UNTIMED_MOVE), ..Limits::default() };
        };
        let CsaTimeControl { unit, byoyomi, increment, delay, least, rounds_up, .. } = self.control;
        // Servers differ on whether a move may be charged all that is left, and rounding up may do that.
        let rounding = if rounds_up { unit } else { Duration::ZERO };
        let lost = gone + rounding.min(available / 2);
        let (main, free) = (self.remaining.saturating_add(increment), byoyomi + delay);
        let reserve = least.max(rounding).saturating_sub(increment + byoyomi).saturating_mul(RESERVED_MOVES);
        let remaining = main.saturating_sub(reserve).max(main / 8).saturating_sub(lost);
        let byoyomi = free.saturating_sub(lost.saturating_sub(main));
        let byoyomi = byoyomi.min(available.saturating_sub(lost + remaining));
        Limits { clock: Some(Clock { remaining, increment, byoyomi, moves_to_go: None }), ..Limits::default() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clock(control: CsaTimeControl, charges: &[u64]) -> [u64; 2] {
        let mut timer = CsaClock::new(CsaTimeControl { unit: s(1), ..control });
        charges.iter().for_each(|&charge| timer.charge(s(charge)));
        let clock = timer.limits(Duration::ZERO).clock.unwrap();
        [clock.remaining.as_secs(), clock.byoyomi.as_secs()]
    }

    fn s(seconds: u64) -> Duration {
        Duration::from_secs(seconds)
    }

    #[test]
    fn each_kind_of_time_is_counted() {
        let main = CsaTimeControl { total: s(600), ..CsaTimeControl::default() };
        assert_eq!(clock(main, &[100]), [500, 0]);
        assert_eq!(clock(CsaTimeControl { increment: s(10), ..main }, &[]), [610, 0]);
        assert_eq!(clock(CsaTimeControl { increment: s(10), ..main }, &[605, 3]), [22, 0]);
        assert_eq!(clock(CsaTimeControl { byoyomi: s(10), ..main }, &[605, 9]), [0, 10]);
        assert_eq!(clock(CsaTimeControl { byoyomi: s(10), rounds_up: true, ..main }, &[600]), [0, 9]);
        assert_eq!(clock(CsaTimeControl { delay: s(3), ..main }, &[50]), [550, 3]);
        assert_eq!(clock(CsaTimeControl { least: s(1), ..main }, &[]), [540, 0]);
    }
}
