//! The engine as front ends and other programs see it: commands in, events out, and the same for every game.
//!
//! ```
//! use marid::engine::{Choice, GameKind, Limits, Request, Setup};
//!
//! let mut engine = GameKind::Chess.engine()?;
//! let setup = Setup { start: None, moves: ["f2f3", "e7e5", "g2g4"].map(String::from).to_vec() };
//! let limits = Limits { depth: Some(4), ..Limits::default() };
//! let answer = engine.think(Request { setup, limits, ..Request::default() })?;
//! assert_eq!(answer.choice, Choice::Move("d8h4".to_owned()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) mod bench;
mod book;
mod games;
mod local;
mod mate;
mod pool;
mod run;
mod skill;

use std::time::Duration;

pub(crate) use book::BOOK_MOVE;
pub use games::GameKind;
pub(crate) use games::with_game;
pub(crate) use local::{CLEAR_HASH, Local, MULTI_PV, THREADS};
pub(crate) use skill::{ELO, LIMIT_STRENGTH, SKILL_LEVEL};

pub use crate::book::{Mark, Stats};
pub use crate::game::{
    Arbiter, Bound, Ending, Notation, Outcome, Ply, PositionError, Reason, Score, Setup, SetupError, Side,
};
pub use crate::options::{Kind, OptionError, Options, Size, Spec, Value};
pub use crate::protocol::uci::Info;
pub use crate::search::mate::Solution;
pub use crate::search::{Clock, Limits};

/// Receives a search's events, on one of the engine's threads.
pub type Listener = Box<dyn FnMut(Event) + Send>;

/// Something that plays a game. It runs one search at a time: whatever changes its state first stops a running one.
pub trait Engine: Send {
    /// Its options, with their values.
    fn options(&self) -> &Options;
    /// Sets an option. After an error nothing has changed.
    fn set_option(&mut self, name: &str, value: &str) -> Result<(), OptionError>;
    /// Does the slow work that options have left, so that it is not done on the clock.
    fn prepare(&mut self) {}
    /// Forgets what earlier searches have found.
    fn new_game(&mut self);
    /// The rules, as the options have them, applied to a game.
    fn arbiter(&self, setup: &Setup) -> Result<Box<dyn Arbiter>, SetupError>;
    /// Starts a search and returns at once. Its last event is [`Event::Done`].
    fn search(&mut self, request: Request, listener: Listener) -> Result<(), SetupError>;
    /// Starts on a mate problem, in which every attacking move must check. If only the mover has a king, it is the
    /// defender, and the mate has an even length. The last event is [`Event::Solved`].
    fn solve(&mut self, setup: &Setup, time: Option<Duration>, listener: Listener) -> Result<(), SetupError>;
    /// Tells a pondering search that the move was played, and what its time limits now are.
    fn ponder_hit(&mut self, limits: &Limits);
    /// Ends the running search, if there is one, and returns after its last event.
    fn stop(&mut self);

    /// Hears how the game ended: for `side`, or with none, for the engine itself.
    fn game_over(&mut self, _result: Outcome, _side: Option<Side>) {}
    /// What its book has for the position, unless no book is in use.
    fn book_moves(&mut self, _setup: &Setup) -> Option<Vec<(String, Stats)>> {
        None
    }

    /// Searches, and waits for the answer.
    fn think(&mut self, request: Request) -> Result<Answer, SetupError> {
        let (sender, events) = crossbeam_channel::unbounded();
        self.search(request, Box::new(move |event| drop(sender.send(event))))?;
        let answer = events.iter().find_map(|event| if let Event::Done(answer) = event { Some(answer) } else { None });
        Ok(answer.unwrap_or_default())
    }
}

/// Why a search is run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// To answer when a limit is reached.
    #[default]
    Play,
    /// On the opponent's time: the answer waits for [`Engine::ponder_hit`] or [`Engine::stop`].
    Ponder,
    /// For study, without contempt: the answer waits for [`Engine::stop`].
    Analyse,
}

/// What to search.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// The game so far.
    pub setup: Setup,
    /// When to end.
    pub limits: Limits,
    /// Why.
    pub mode: Mode,
    /// The only moves to choose from; if empty, all.
    pub only: Vec<String>,
    /// Moves not to choose.
    pub excluded: Vec<String>,
    /// Whether the move is for a real game, the only place for the book and for learning.
    pub is_game: bool,
}

/// What the engine does with its turn.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Choice {
    /// It plays this move.
    Move(String),
    /// It claims the win by declaration.
    Declare,
    /// It gives up.
    Resign,
    /// There is no move that it may play.
    #[default]
    Nothing,
}

/// The result of a search.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// What to do.
    pub choice: Choice,
    /// The best line as the search last saw it, with its totals.
    pub info: Option<Info>,
}

impl Answer {
    /// The reply that the engine expects.
    pub fn expected_reply(&self) -> Option<&String> {
        self.info.as_ref()?.moves.get(1)
    }
}

/// News from the engine.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// One of the best lines so far.
    Info(Info),
    /// The search has turned to another root move.
    CurrentMove {
        /// The iteration.
        depth: i32,
        /// The move.
        mv: String,
        /// Its place in the order, from 1.
        number: usize,
    },
    /// A mate search is still at work.
    Progress {
        /// The nodes so far.
        nodes: u64,
        /// The time so far.
        time: Duration,
    },
    /// Something that the user should read.
    Message(String),
    /// An engine in another process has exited, hung or refused the position. The search's last event follows.
    Failed(String),
    /// The search is over.
    Done(Answer),
    /// The mate search is over.
    Solved(Solution<String>),
}
