//! What a protocol must supply for an engine that speaks it to be driven.

use std::fmt::Debug;
use std::time::Duration;

use super::game::RemoteGame;
use crate::engine::{Choice, Clock, Info, Limits, Mode, Solution};

/// The GUI's side of a protocol. It only makes and reads lines, and neither sends nor waits.
pub trait Driver: Debug + Send {
    /// The lines that open the handshake.
    fn greeting(&self) -> Vec<String>;
    /// Takes in a line of the handshake, and tells whether it was the last.
    fn read_handshake(&mut self, line: &str, identity: &mut EngineIdentity, replies: &mut Vec<String>) -> bool;
    /// Sets one of the options that the engine has declared. A switch is `true` or `false`.
    fn set_option(&mut self, name: &str, value: &str) -> Vec<String>;
    /// Starts a game, and leaves the engine ready, so that clearing its tables is not charged to the next search.
    fn new_game(&mut self) -> Vec<RoundTrip>;
    /// Waits until the options that have been set are in effect.
    fn get_ready(&mut self) -> Vec<RoundTrip>;
    /// Starts a search.
    fn start_search(&mut self, request: &mut RemoteRequest) -> Vec<String>;
    /// Reads a line that comes during that search.
    fn read_reply(&mut self, line: &str, request: &RemoteRequest) -> Option<SearchReply>;
    /// The command for an answer at once.
    fn stop(&self) -> &'static str;
    /// The command that puts a pondering search on the clock, unless the engine has no such search.
    fn ponder_hit(&self, identity: &EngineIdentity) -> Option<&'static str>;

    /// Whether the engine can be told how many nodes to search. If not, it is stopped when it reports that many.
    fn counts_nodes(&self) -> bool {
        true
    }
}

/// What an engine says of itself.
#[derive(Clone, Debug, Default)]
pub struct EngineIdentity {
    pub name: Option<String>,
    /// The names of its options.
    pub options: Vec<String>,
}

/// Some lines to send, and the one that answers them, if any does.
#[derive(Debug)]
pub struct RoundTrip {
    pub lines: Vec<String>,
    pub answer: Option<String>,
}

impl RoundTrip {
    pub fn new(line: &str, answer: Option<&str>) -> Self {
        Self { lines: vec![line.to_owned()], answer: answer.map(str::to_owned) }
    }
}

/// What a search is to answer.
pub struct RemoteRequest {
    pub game: RemoteGame,
    pub limits: Limits,
    pub mode: Mode,
    /// The moves to choose from, unless they are all.
    pub moves: Option<Vec<String>>,
    /// Whether it is a mate problem, with [`Limits::move_time`] as its only limit.
    pub is_problem: bool,
}

impl RemoteRequest {
    /// Whether nothing but a command will end the search.
    pub fn is_endless(&self) -> bool {
        self.mode == Mode::Analyse || self.limits == Limits::default()
    }
}

/// A line of a searching engine that matters.
#[derive(Debug)]
pub enum SearchReply {
    Info(Info),
    Choice(Choice),
    Solution(Solution<String>),
    /// It will not answer, for this reason.
    Refusal(String),
}

/// The main time and the increment, for protocols that add the increment before the move.
pub fn before_increment(clock: &Clock) -> [Duration; 2] {
    [clock.remaining.saturating_sub(clock.increment), clock.increment.min(clock.remaining)]
}
