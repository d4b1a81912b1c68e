//! A server's time control as a clock, and what is kept back from that for the way that the server counts.

use std::time::Duration;

use crate::clock::{GameClock, Period};
use crate::engine::{Clock, Limits};
use crate::protocol::csa::CsaTimeControl;

/// What a move takes in a game without a limit of time.
const UNTIMED_MOVE: Duration = Duration::from_secs(10);
/// For how many moves the least charge is kept back, where nothing refills the clock.
const RESERVED_MOVES: u32 = 60;

/// The clock as play begins, unless there is no limit. Preset moves have `used` their stated times, and earned no
/// increment: shogi-server starts its clocks after them. A delay is time that cannot be saved, as byoyomi is.
pub fn start_clock(control: &CsaTimeControl, used: Duration) -> Option<GameClock> {
    let CsaTimeControl { total, increment, byoyomi, delay, .. } = *control;
    let period = Period { moves: 0, time: total, increment, byoyomi: byoyomi + delay };
    period
        .has_time()
        .then(|| GameClock::with_first_increment(Period { time: total.saturating_sub(used), ..period }.into()))
}

/// The limits of a move of which `gone` has passed already.
pub fn of_move(control: &CsaTimeControl, clock: Option<Clock>, gone: Duration) -> Limits {
    let Some(Clock { remaining: main, byoyomi: free, .. }) = clock else {
        return Limits { move_time: Some(UNTIMED_MOVE), ..Limits::default() };
    };
    let (CsaTimeControl { unit, byoyomi, increment, least, rounds_up, .. }, available) =
        (*control, main.saturating_add(free));
    // Servers differ on whether a move may be charged all that is left, and rounding up may do that.
    let rounding = if rounds_up { unit } else { Duration::ZERO };
    let lost = gone + rounding.min(available / 2);
    let reserve = least.max(rounding).saturating_sub(increment + byoyomi).saturating_mul(RESERVED_MOVES);
    let remaining = main.saturating_sub(reserve).max(main / 8).saturating_sub(lost);
    let byoyomi = free.saturating_sub(lost.saturating_sub(main)).min(available.saturating_sub(lost + remaining));
    Limits { clock: Some(Clock { remaining, increment, byoyomi, moves_to_go: None }), ..Limits::default() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clock(control: CsaTimeControl, charges: &[u64]) -> [u64; 2] {
        let control = CsaTimeControl { unit: s(1), ..control };
        let mut clock = start_clock(&control, Duration::ZERO).unwrap();
        charges.iter().for_each(|&charge| clock.charge(0, s(charge)));
        let clock = of_move(&control, Some(clock.reading(0)), Duration::ZERO).clock.unwrap();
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
        let after_presets = start_clock(&CsaTimeControl { increment: s(10), ..main }, s(100));
        assert_eq!(after_presets.unwrap().left, s(510));
    }
}
