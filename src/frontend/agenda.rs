//! Keeping commands in order round a search, in the protocols whose GUI starts each one: UCI, USI and Hub.

use super::link::Link;
use super::session::Session;
use crate::engine::{Limits, Mode};

/// With this many commands waiting for a search, it is stopped.
pub const MOST_DEFERRED: usize = 256;

/// How a command bears on a running search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bearing {
    /// It can be obeyed at any time.
    None,
    Stop,
    PonderHit,
    Go,
    NewGame,
    /// It would disturb the search in some other way.
    Change,
}

/// When a command is to be obeyed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    Now,
    /// It is received again when the search has ended.
    Later,
    /// The same, and the search must be stopped for it.
    AfterStop,
}

#[derive(Debug, Default)]
pub struct Agenda {
    /// The running search's mode and limits.
    pub running: Option<(Mode, Limits)>,
    deferred: Vec<(String, Bearing)>,
}

impl Agenda {
    /// Keeps a command for later if it would disturb the running search, or overtake a `go` that waits for it.
    ///
    /// Each `go` gets its answer, so a search that would never end by itself makes way for the next.
    pub fn admit(&mut self, line: &str, bearing: Bearing) -> Timing {
        let Some((mode, limits)) = self.running else { return Timing::Now };
        let is_go_waiting = self.deferred.iter().any(|waiting| waiting.1 == Bearing::Go);
        let stops = match bearing {
            Bearing::None => return Timing::Now,
            Bearing::Stop | Bearing::PonderHit if !is_go_waiting => return Timing::Now,
            Bearing::Stop => true,
            Bearing::Go | Bearing::NewGame => mode != Mode::Play || limits == Limits::default(),
            Bearing::PonderHit | Bearing::Change => false,
        };
        self.deferred.push((line.to_owned(), bearing));
        if stops || self.deferred.len() >= MOST_DEFERRED { Timing::AfterStop } else { Timing::Later }
    }

    pub fn is_running(&self, mode: Mode) -> bool {
        self.running.is_some_and(|running| running.0 == mode)
    }

    /// Puts a pondering search on the clock, with what `update` makes of its limits.
    pub fn ponder_hit(&mut self, session: &mut Session, update: impl FnOnce(Limits) -> Limits) {
        if let Some((mode @ Mode::Ponder, limits)) = &mut self.running {
            (*mode, *limits) = (Mode::Play, update(*limits));
            session.engine.ponder_hit(limits);
        }
    }

    /// Turns to the commands that waited for the search, which has had its last line sent.
    pub fn conclude(&mut self, session: &mut Session, link: &mut Link) {
        (self.running, session.events) = (None, None);
        link.put_back(self.deferred.drain(..).map(|(line, _)| line));
    }
}
