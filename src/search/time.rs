//! Time management: turning a clock into the time for one move.

use std::time::Duration;

use super::{Clock, Limits, Parameters};
use crate::options::{Options, Setting};

/// The allowance for lag.
pub const MOVE_OVERHEAD: Setting<i32> = Setting::number(
    "Move Overhead",
    20,
    [0, 10_000],
    "Milliseconds kept back from each move for the GUI and the network. Raise it if games are lost on time.",
);

/// The further allowance in byoyomi, which is used to its end on every move, so that any delay loses the game.
pub const BYOYOMI_MARGIN: Setting<i32> = Setting::number(
    "ByoyomiMargin",
    1000,
    [0, 10_000],
    "In USI, milliseconds kept back beside `Move Overhead` from a byoyomi of a second or more, but at most a fifth of it.",
);

/// As much of `byoyomi` as [`BYOYOMI_MARGIN`] leaves. One under a second is of a test on one machine, and stays whole.
pub fn usable_byoyomi(byoyomi: Duration, options: &Options) -> Duration {
    let margin = Duration::from_millis(options.get(&BYOYOMI_MARGIN) as u64).min(byoyomi / 5);
    if byoyomi < Duration::from_secs(1) { byoyomi } else { byoyomi.saturating_sub(margin) }
}

/// How long one move may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeBudget {
    /// Time that is lost if it is not used.
    pub free: Duration,
    /// The soft limit: after about this much more, no new iteration starts. The search stretches it when it is unsure.
    pub target: Duration,
    /// The hard limit: the search stops here, wherever it is.
    pub limit: Duration,
    /// Whether the move is played on a clock, so that an obvious one may be played at once.
    pub on_clock: bool,
}

impl TimeBudget {
    /// The time for a search under `limits`, if they limit it.
    pub fn new(limits: &Limits, overhead: Duration, parameters: &Parameters) -> Option<Self> {
        let fixed = limits.move_time.map(|time| time.saturating_sub(overhead.min(time / 4)));
        let Some(clock) = limits.clock else {
            return fixed.map(|limit| Self { free: limit, target: Duration::ZERO, limit, on_clock: false });
        };
        let budget = Self::on_clock(&clock, overhead, parameters);
        Some(Self { limit: budget.limit.min(fixed.unwrap_or(Duration::MAX)), ..budget })
    }

    fn on_clock(clock: &Clock, overhead: Duration, parameters: &Parameters) -> Self {
        let percent = |time: Duration, percent: i32| (time / 100).saturating_mul(percent as u32);
        let usual = parameters.moves_ahead as u32;
        let moves = clock.moves_to_go.map_or(usual, |moves| moves.clamp(1, 2 * usual));
        // Every move still to come costs the overhead too, unless byoyomi pays for it.
        let lag = overhead.saturating_sub(clock.byoyomi).saturating_mul(moves + 1);
        let expected = clock.remaining.saturating_add(clock.increment.saturating_mul(moves - 1));
        let share = expected.saturating_sub(lag).max(clock.remaining / 8) / moves;

        let is_refilled = moves == 1 || clock.byoyomi > overhead;
        let spendable = percent(clock.remaining, if is_refilled { 90 } else { 70 });
        let most = spendable.min(percent(share, parameters.time_maximum));
        let available = clock.remaining.saturating_add(clock.byoyomi);
        let safe = available.saturating_sub(overhead).max(available / 4);
        let limit = most.saturating_add(clock.byoyomi).min(safe);
        Self { free: clock.byoyomi.min(limit), target: percent(share, parameters.time_optimum), limit, on_clock: true }
    }

    /// The budget of a search that has already pondered for `elapsed`, none of which the clock has charged.
    pub(super) fn after_pondering(self, elapsed: Duration) -> Self {
        let limit = self.limit.saturating_sub(elapsed).max(self.free.saturating_add(self.target / 2)).min(self.limit);
        Self { free: self.free.saturating_add(elapsed.min(self.free)), limit: elapsed.saturating_add(limit), ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn budget(clock: Clock) -> TimeBudget {
        TimeBudget::new(&Limits { clock: Some(clock), ..Limits::default() }, ms(20), &Parameters::DEFAULT).unwrap()
    }

    fn ms(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    #[test]
    fn no_clock_is_overspent() {
        let mut rng = fastrand::Rng::with_seed(1);
        let time = |rng: &mut fastrand::Rng| ms(rng.u64(..) >> rng.u32(..64) >> 1);
        for _ in 0..100_000 {
            let moves_to_go = rng.bool().then(|| rng.u32(..400));
            let clock =
                Clock { remaining: time(&mut rng), increment: time(&mut rng), byoyomi: time(&mut rng), moves_to_go };
            let (available, limit) = (clock.remaining + clock.byoyomi, budget(clock).limit);
            assert!(limit + ms(20) <= available || limit <= available / 4, "{clock:?}");
        }
    }

    #[test]
    fn byoyomi_is_used_up() {
        let budget = budget(Clock { byoyomi: ms(1000), ..Clock::default() });
        assert_eq!((budget.free, budget.limit), (ms(980), ms(980)));
    }

    #[test]
    fn a_long_byoyomi_keeps_a_margin_and_a_short_one_none() {
        let usable = [100, 999, 1000, 3000, 60_000].map(|byoyomi| usable_byoyomi(ms(byoyomi), &Options::default()));
        assert_eq!(usable, [100, 999, 800, 2400, 59_000].map(ms));
    }

    #[test]
    fn an_increment_is_not_spent_before_it_is_given() {
        for remaining in [0, 1, 10, 50, 1000].map(ms) {
            let budget = budget(Clock { remaining, increment: ms(5000), ..Clock::default() });
            assert!(budget.limit <= remaining * 7 / 10 && budget.limit >= remaining / 5, "{remaining:?}: {budget:?}");
        }
    }

    #[test]
    fn sudden_death_outlasts_a_long_game_with_lag() {
        let mut remaining = ms(60_000);
        for _ in 0..200 {
            let budget = budget(Clock { remaining, ..Clock::default() });
            remaining =
                remaining.checked_sub((budget.target * 3 / 2).min(budget.limit) + ms(2)).expect("the flag fell");
        }
    }
}
