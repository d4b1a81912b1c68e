//! Who chooses and scores the moves of training games: Marid itself, or another engine.

use anyhow::{Context, Result, bail};

use crate::cluster::{Process, Remote};
use crate::engine::{Choice, Engine, Request};
use crate::game::{Game, Line, Ply, Score};
use crate::protocol::uci::{Dialect, Reply};
use crate::search::{Control, Limits, Method, Searchable, Searcher, Table, Task};

/// Another engine is told this many of the last moves: enough to avoid most repetitions, and quick to read.
const REMEMBERED_PLIES: Ply = 8;

/// A move, and the score of the position if the teacher gave one.
pub type Lesson<G> = (<G as Game>::Move, Option<Score>);

/// Something that searches positions for `datagen`.
pub trait Teacher<G: Game>: Send {
    /// The best move of a game that has not ended, or none to resign it.
    fn choose(&mut self, line: &Line<G>) -> Result<Option<Lesson<G>>>;
}

/// Marid's own search, on the calling thread.
#[derive(Debug)]
pub struct SelfPlay<G: Searchable> {
    /// The search.
    pub searcher: Searcher<G>,
    /// Its table.
    pub table: Table,
    /// How far it searches each move.
    pub limits: Limits,
    /// And how.
    pub method: Method,
}

impl<G: Searchable> Teacher<G> for SelfPlay<G> {
    fn choose(&mut self, line: &Line<G>) -> Result<Option<Lesson<G>>> {
        self.table.grow_older();
        let task = Task { method: self.method, ..Task::new(line.clone(), self.limits) };
        let best = self.searcher.search(&task, &self.table, &Control::new(None), None);
        Ok(best.first().map(|best| (best.moves[0], Some(best.score))))
    }
}

/// An engine of any protocol, and how far it searches. [`Outsider`] is quicker where it serves.
impl<G: Game> Teacher<G> for (Remote, Limits) {
    fn choose(&mut self, line: &Line<G>) -> Result<Option<Lesson<G>>> {
        let (engine, limits) = self;
        let setup = line.tail(line.position().reversible_plies());
        let answer = engine.think(Request { setup, limits: *limits, ..Request::default() })?;
        let mv = if let Choice::Move(text) = &answer.choice { line.position().read_move(text) } else { None };
        Ok(Some((mv.context("the teacher gave no legal move")?, answer.info.map(|info| info.score))))
    }
}

/// Any UCI or USI engine.
#[derive(Debug)]
pub struct Outsider {
    process: Process,
    dialect: Dialect,
    go: String,
}

impl Outsider {
    /// Starts the engine and sets its options. It will search to the depth and nodes of `limits`.
    pub fn start(command: &str, dialect: Dialect, options: &[(String, String)], limits: Limits) -> Result<Self> {
        let mut process = Process::start(command).with_context(|| format!("cannot start {command}"))?;
        let greeting = dialect.greeting();
        process.send(&[greeting])?;
        while process.receive()? != format!("{greeting}ok") {}
        for (name, value) in options {
            process.send(&[&format!("setoption name {name} value {value}")])?;
        }
        process.send(&["isready", &format!("{greeting}newgame")])?;
        while process.receive()? != "readyok" {}
        let depth = limits.depth.map(|depth| format!(" depth {depth}")).unwrap_or_default();
        let nodes = limits.nodes.map(|nodes| format!(" nodes {nodes}")).unwrap_or_default();
        Ok(Self { process, dialect, go: format!("go{depth}{nodes}") })
    }
}

impl<G: Game> Teacher<G> for Outsider {
    fn choose(&mut self, line: &Line<G>) -> Result<Option<Lesson<G>>> {
        let position = self.dialect.position(&line.tail(line.position().reversible_plies().min(REMEMBERED_PLIES)));
        self.process.send(&[&position, &self.go])?;
        let mut score = None;
        loop {
            match Reply::parse(&self.process.receive()?, self.dialect) {
                Reply::Info(info) if info.rank == 1 => score = Some(info.score),
                Reply::BestMove(text) if text == "resign" => return Ok(None),
                Reply::BestMove(text) => match line.position().read_move(&text) {
                    Some(mv) => return Ok(Some((mv, score))),
                    None => bail!("the teacher answered \"{text}\" to \"{position}\""),
                },
                _ => {}
            }
        }
    }
}
