//! What limits the engine's moves: `level`, `st`, `sd` and `time`.

use std::time::Duration;

use crate::clock::{GameClock, Period};
use crate::engine::{Clock, Limits};
use crate::game::Ply;
use crate::protocol::xboard::Level;

#[derive(Clone, Debug)]
pub struct XboardLimits {
    /// The engine's own count, for GUIs and people that do not send `time`.
    clock: GameClock,
    /// The time of `st`, which takes the place of the clock.
    per_move: Option<Duration>,
    /// What the GUI said is left for the coming move.
    pub told: Option<Duration>,
    pub depth: Option<i32>,
}

impl Default for XboardLimits {
    /// XBoard's own default: 40 moves in 5 minutes.
    fn default() -> Self {
        let period = Period { moves: 40, time: Duration::from_mins(5), ..Period::default() };
        Self { clock: GameClock::new(period.into(), 0), per_move: None, told: None, depth: None }
    }
}

impl XboardLimits {
    pub fn set_level(&mut self, Level { moves, base: time, increment }: Level, ply: Ply) {
        let period = Period { moves, time, increment, ..Period::default() };
        (self.clock, self.per_move) = (GameClock::new(period.into(), ply), None);
    }

    pub fn set_time_per_move(&mut self, time: Duration) {
        (self.per_move, self.told) = (Some(time), None);
    }

    pub fn restart(&mut self) {
        self.clock.restart(0);
        self.told = None;
    }

    /// The limits for the move at `ply`.
    pub fn at(&self, ply: Ply) -> Limits {
        let clock = match self.per_move {
            // Cute Chess rounds `st` down to whole seconds, so that only `time` tells of less than one.
            Some(Duration::ZERO) => Clock { byoyomi: self.told.unwrap_or_default(), ..Clock::default() },
            Some(time) => Clock { byoyomi: self.told.map_or(time, |told| told.min(time)), ..Clock::default() },
            None => Clock { remaining: self.told.unwrap_or(self.clock.left), ..self.clock.reading(ply) },
        };
        Limits { depth: self.depth, clock: Some(clock), ..Limits::default() }
    }

    pub fn charge(&mut self, ply: Ply, spent: Duration) {
        self.clock.left = self.told.take().unwrap_or(self.clock.left);
        self.clock.charge(ply, spent);
    }
}
