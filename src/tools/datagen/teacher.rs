//! Who chooses and scores the moves of training games: Marid itself, or another engine.

use anyhow::{Result, anyhow};

use crate::cluster::Remote;
use crate::engine::{Choice, Engine, Request};
use crate::game::{Game, Line, Notation, Ply, Score};
use crate::record::quote;
use crate::search::{Control, Limits, Method, Searchable, Searcher, SharedTables, Task};

/// Another engine is told this many of the last moves: enough to avoid most repetitions, and quick to read.
const REMEMBERED_PLIES: Ply = 8;

/// A move, and the score of the position if the teacher gave one.
pub type ScoredMove<G> = (<G as Game>::Move, Option<Score>);

/// Something that searches positions for `datagen`.
pub trait Teacher<G: Game>: Send {
    /// The best move of a game that has not ended, or none to resign it.
    fn choose(&mut self, line: &Line<G>) -> Result<Option<ScoredMove<G>>>;
}

/// Marid's own search, on the calling thread.
#[derive(Debug)]
pub struct SelfPlay<G: Searchable> {
    /// The search.
    pub searcher: Searcher<G>,
    /// Its table.
    pub table: SharedTables,
    /// How far it searches each move.
    pub limits: Limits,
    /// And how.
    pub method: Method,
}

impl<G: Searchable> Teacher<G> for SelfPlay<G> {
    fn choose(&mut self, line: &Line<G>) -> Result<Option<ScoredMove<G>>> {
        self.table.new_search();
        let task = Task { method: self.method, ..Task::new(line.clone(), self.limits) };
        let best = self.searcher.search(&task, &self.table, &Control::new(None), None);
        Ok(best.first().map(|best| (best.moves[0], Some(best.score))))
    }
}

/// Another engine.
#[derive(Debug)]
pub struct ExternalTeacher {
    /// The engine.
    pub engine: Remote,
    /// How far it searches each move.
    pub limits: Limits,
    /// Whether its protocol has a way to resign. If not, an answer without a move is a fault.
    pub may_resign: bool,
}

impl<G: Game> Teacher<G> for ExternalTeacher {
    fn choose(&mut self, line: &Line<G>) -> Result<Option<ScoredMove<G>>> {
        let (position, setup) = (line.position(), line.tail(line.position().reversible_plies().min(REMEMBERED_PLIES)));
        let answer = self.engine.think(Request { setup, limits: self.limits, ..Request::default() })?;
        self.engine.check().map_err(|cause| anyhow!("the teacher has failed: {cause}"))?;
        let wrong = |what: &str| anyhow!("the teacher {what} in {}", position.write(Notation::Native));
        let mv = match answer.choice {
            Choice::Move(text) => position.read_move(&text).ok_or_else(|| wrong(&format!("answered {}", quote(&text)))),
            Choice::Declare => Err(wrong("declared a win that EnteringKingRule does not give")),
            Choice::Resign | Choice::Nothing if self.may_resign => return Ok(None),
            Choice::Resign | Choice::Nothing => Err(wrong("gave no move")),
        };
        Ok(Some((mv?, answer.info.map(|info| info.score))))
    }
}
