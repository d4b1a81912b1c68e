//! Keeping commands in order round a search, in the protocols whose GUI starts each one: UCI, USI and Hub.

use super::link::Link;
use super::session::Session;
use crate::engine::{Limits, Mode};

/// With this many commands waiting for a search, it is stopped.
pub const MOST_DEFERRED: usize = 256;

/// How a command bears on a running search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SearchEffect {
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
pub enum Schedule {
    Now,
    /// It is received again when the search has ended.
    Later,
    /// The same, and the search must be stopped for it.
    AfterStop,
}

#[derive(Debug, Default)]
pub struct CommandQueue {
    /// The running search's mode and limits.
    pub running: Option<(Mode, Limits)>,
    deferred: Vec<(String, SearchEffect)>,
}

impl CommandQueue {
    /// Keeps a command for later if it would disturb the running search, or overtake a `go` that waits for it.
    ///
    /// Each `go` gets its answer, so a search that would never end by itself makes way for the next.
    pub fn admit(&mut self, line: &str, search_effect: SearchEffect) -> Schedule {
        let Some((mode, limits)) = self.running else { return Schedule::Now };
        let is_go_waiting = self.deferred.iter().any(|waiting| waiting.1 == SearchEffect::Go);
        let stops = match search_effect {
            SearchEffect::None => return Schedule::Now,
            SearchEffect::Stop | SearchEffect::PonderHit if !is_go_waiting => return Schedule::Now,
            SearchEffect::Stop => true,
            SearchEffect::Go | SearchEffect::NewGame => mode != Mode::Play || limits == Limits::default(),
            SearchEffect::PonderHit | SearchEffect::Change => false,
        };
        self.deferred.push((line.to_owned(), search_effect));
        if stops || self.deferred.len() >= MOST_DEFERRED { Schedule::AfterStop } else { Schedule::Later }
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
