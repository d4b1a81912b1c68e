//! XBoard's time controls, and the engine's clock under them.

use std::time::Duration;

use crate::engine::{Clock, Limits};
use crate::game::Ply;
use crate::protocol::xboard::Level;

#[derive(Clone, Copy, Debug)]
enum XboardTimeControl {
    /// With the ply from which its moves are counted.
    Level(Level, Ply),
    PerMove(Duration),
}

#[derive(Clone, Copy, Debug)]
pub struct XboardClock {
    control: XboardTimeControl,
    /// What the GUI said is left for the coming move. It overrules our own count.
    told: Option<Duration>,
    counted: Duration,
    pub depth: Option<i32>,
}

impl Default for XboardClock {
    /// XBoard's own default: 40 moves in 5 minutes.
    fn default() -> Self {
        let level = Level { moves: 40, base: Duration::from_mins(5), increment: Duration::ZERO };
        Self { control: XboardTimeControl::Level(level, 0), told: None, counted: level.base, depth: None }
    }
}

impl XboardClock {
    pub fn set_level(&mut self, level: Level, ply: Ply) {
        (self.control, self.counted) = (XboardTimeControl::Level(level, ply), level.base);
    }

    pub fn set_time_per_move(&mut self, time: Duration) {
        (self.control, self.told) = (XboardTimeControl::PerMove(time), None);
    }

    pub fn set_remaining(&mut self, time: Duration) {
        self.told = Some(time);
    }

    /// Sets the clock for a game that starts anew.
    pub fn restart(&mut self) {
        self.told = None;
        if let XboardTimeControl::Level(level, _) = self.control {
            self.set_level(level, 0);
        }
    }

    /// The limits for the move at `ply`.
    pub fn limits(&self, ply: Ply) -> Limits {
        let clock = match self.control {
            XboardTimeControl::PerMove(time) => {
                Clock { byoyomi: self.told.map_or(time, |told| told.min(time)), ..Clock::default() }
            }
            XboardTimeControl::Level(level, since) => Clock {
                remaining: self.told.unwrap_or(self.counted),
                increment: level.increment,
                byoyomi: Duration::ZERO,
                moves_to_go: ((ply.saturating_sub(since) / 2) as u32)
                    .checked_rem(level.moves)
                    .map(|made| level.moves - made),
            },
        };
        Limits { depth: self.depth, clock: Some(clock), ..Limits::default() }
    }

    /// Charges the move at `ply` to the clock, for GUIs and people that do not send `time`.
    pub fn charge(&mut self, spent: Duration, ply: Ply) {
        if let (XboardTimeControl::Level(level, _), Some(clock)) = (self.control, self.limits(ply).clock) {
            let refill = if clock.moves_to_go == Some(1) { level.base } else { Duration::ZERO };
            self.counted = clock.remaining.saturating_sub(spent).saturating_add(level.increment + refill);
        }
        self.told = None;
    }
}
