//! How much a player may think: as people write it, and as it runs down in a game.

use std::str::FromStr;
use std::time::Duration;

use crate::engine::{Clock, Limits};

/// The limits that a player starts each game with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MatchTimeControl(pub Limits);

impl FromStr for MatchTimeControl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let limits = text.split(',').try_fold(Limits::default(), |limits, part| add(limits, part.trim()));
        let has_time = |clock: Clock| !(clock.remaining + clock.increment + clock.byoyomi).is_zero();
        limits.filter(|limits| limits.clock.is_none_or(has_time)).map(Self).ok_or(
            "it must be [MOVES/]SECONDS[+INCREMENT], byoyomi=SECONDS, move=SECONDS, nodes=N or depth=N, \
             or several of them with commas",
        )
    }
}

fn add(limits: Limits, part: &str) -> Option<Limits> {
    let clock = limits.clock.unwrap_or_default();
    Some(match part.split_once('=') {
        Some(("nodes", count)) => Limits { nodes: Some(positive(count)?), ..limits },
        Some(("depth", plies)) => Limits { depth: Some(positive(plies)?), ..limits },
        Some(("move", time)) => Limits { move_time: Some(seconds(time).filter(|time| !time.is_zero())?), ..limits },
        Some(("byoyomi", time)) => Limits { clock: Some(Clock { byoyomi: seconds(time)?, ..clock }), ..limits },
        Some(_) => return None,
        None => {
            let (moves, time) = part.split_once('/').map_or((None, part), |(moves, time)| (Some(moves), time));
            let (main, increment) = time.split_once('+').unwrap_or((time, "0"));
            let moves_to_go = moves.map_or(Some(None), |moves| positive(moves).map(Some))?;
            let clock = Clock { remaining: seconds(main)?, increment: seconds(increment)?, moves_to_go, ..clock };
            Limits { clock: Some(clock), ..limits }
        }
    })
}

fn positive<T: FromStr + Default + PartialOrd>(text: &str) -> Option<T> {
    text.parse().ok().filter(|number| *number > T::default())
}

fn seconds(text: &str) -> Option<Duration> {
    text.parse().ok().filter(|seconds| (0.0..=1e7).contains(seconds)).map(Duration::from_secs_f64)
}

/// A player's limits in the course of a game.
#[derive(Debug)]
pub(super) struct PlayerClock {
    time_control: MatchTimeControl,
    /// Those of the coming move.
    pub limits: Limits,
}

impl PlayerClock {
    /// The first move has its increment too.
    pub fn new(time_control: MatchTimeControl) -> Self {
        let clock = time_control.0.clock.map(|clock| Clock { remaining: clock.remaining + clock.increment, ..clock });
        Self { time_control, limits: Limits { clock, ..time_control.0 } }
    }

    /// The longest that the coming move may take, if it is timed.
    pub fn time(&self) -> Option<Duration> {
        self.limits.clock.map(|clock| clock.remaining + clock.byoyomi).into_iter().chain(self.limits.move_time).min()
    }

    /// Charges a move.
    pub fn spend(&mut self, time: Duration) {
        let (Some(clock), Some(first)) = (&mut self.limits.clock, self.time_control.0.clock) else { return };
        clock.remaining = clock.remaining.saturating_sub(time) + clock.increment;
        clock.moves_to_go = clock.moves_to_go.map(|moves| moves - 1);
        if clock.moves_to_go == Some(0) {
            (clock.remaining, clock.moves_to_go) = (clock.remaining + first.remaining, first.moves_to_go);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_period_is_refilled_and_byoyomi_is_not_saved() {
        let mut player_clock = PlayerClock::new("2/10+1, byoyomi=3".parse().unwrap());
        let mut times = vec![player_clock.time()];
        for spent in [4, 9, 1] {
            player_clock.spend(Duration::from_secs(spent));
            times.push(player_clock.time());
        }
        assert_eq!(times, [14, 11, 14, 14].map(|seconds| Some(Duration::from_secs(seconds))));
    }

    #[test]
    fn nonsense_is_refused() {
        for text in ["", "0", "0+0", "-1", "nan", "0/10", "10+", "nodes=0", "depth=-1", "move=0", "time=3", "1e99"] {
            assert!(text.parse::<MatchTimeControl>().is_err(), "{text}");
        }
    }
}
