//! Matches between engines: the first against each of the others, in pairs of games that share an opening.

mod game;
mod openings;
mod record;
mod standing;
mod statistics;

use std::collections::HashSet;
use std::num::NonZeroUsize;

use anyhow::Result;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

pub use game::{PlayedGame, Player, RefereeRules};
pub use openings::Openings;
pub use standing::Standing;
pub use statistics::Sprt;

use super::journal::Journal;
use crate::game::{Outcome, Side};
use crate::record::{Record, Recorded};
use crate::tools::Interrupt;

/// For each game of a pair, who moves first and who second: the first engine, or its opponent.
const MOVE_ORDERS: [[Side; 2]; 2] = [Side::BOTH, [Side::BOTH[1], Side::BOTH[0]]];

/// Two games from one opening. In the first, the first engine moves first.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GamePair {
    /// The number of the opening.
    pub round: usize,
    /// The number of the opponent, from 0.
    pub opponent: usize,
    /// The games.
    pub games: [PlayedGame; 2],
}

impl GamePair {
    /// The first engine's results.
    pub fn outcomes(&self) -> [Outcome; 2] {
        Side::BOTH.map(|game| self.games[game].outcome_of(game))
    }
}

/// How games are set up and judged.
#[derive(Debug)]
pub struct MatchSettings<G: Recorded> {
    /// Where they begin.
    pub openings: Openings<G>,
    /// When they are called.
    pub terms: RefereeRules,
    /// Breaks them off.
    pub interrupt: Interrupt,
}

impl<G: Recorded> MatchSettings<G> {
    /// Plays the two games of an opening, unless it is interrupted.
    pub fn play_pair(&self, round: usize, one: &mut Player, other: &mut Player) -> Result<Option<[PlayedGame; 2]>> {
        let play =
            |players: [&mut Player; 2]| game::play(&mut self.openings.nth(round), players, self.terms, &self.interrupt);
        let Some(first) = play([one, other])? else { return Ok(None) };
        // The signal may have reached the engines too, whose ends are then no losses.
        Ok(play([other, one])?.filter(|_| !self.interrupt.is_raised()).map(|second| [first, second]))
    }

    /// Runs `work` on a thread for each board. The first to fail interrupts the others.
    pub fn on_boards(&self, boards: NonZeroUsize, work: impl Fn() -> Result<()> + Sync) -> Result<()> {
        let failure = Mutex::new(None);
        let fail = |error| {
            self.interrupt.raise();
            failure.lock().get_or_insert(error);
        };
        std::thread::scope(|scope| {
            for _ in 0..boards.get() {
                let board = std::thread::Builder::new().spawn_scoped(scope, || work().map_err(fail));
                drop(board.map_err(|error| fail(error.into())));
            }
        });
        failure.into_inner().map_or(Ok(()), Err)
    }
}

/// All that has been played.
#[derive(Debug)]
pub struct MatchResults {
    /// One for each opponent.
    pub standings: Vec<Standing>,
    pairs: Vec<GamePair>,
    sprt: Option<Sprt>,
}

impl MatchResults {
    /// Before any game between the first of `names` and the others.
    pub fn new(names: &[String], sprt: Option<Sprt>) -> Self {
        let standings = names[1..].iter().map(|name| Standing::new([names[0].clone(), name.clone()])).collect();
        Self { standings, pairs: Vec::new(), sprt }
    }

    /// Counts a pair.
    pub fn add(&mut self, pair: GamePair) {
        if let Some(standing) = self.standings.get_mut(pair.opponent) {
            standing.add(&pair, self.sprt);
            self.pairs.push(pair);
        }
    }

    /// How many games there have been.
    pub fn games(&self) -> usize {
        2 * self.pairs.len()
    }

    /// Every game, in the order of the schedule.
    pub fn records<G: Recorded>(&self, openings: &Openings<G>) -> impl Iterator<Item = Record<G>> {
        let mut pairs: Vec<&GamePair> = self.pairs.iter().collect();
        pairs.sort_by_key(|pair| (pair.round, pair.opponent));
        pairs.into_iter().flat_map(move |pair| {
            pair.games.iter().zip(MOVE_ORDERS).map(move |(game, order)| {
                let names = order.map(|engine| self.standings[pair.opponent].name(engine));
                record::of_game(openings.nth(pair.round), game, pair.round + 1, names)
            })
        })
    }
}

/// A match to be played, or to be gone on with.
#[derive(Debug)]
pub struct Match<G: Recorded> {
    /// How its games are played.
    pub settings: MatchSettings<G>,
    /// How many pairs each opponent plays at most.
    pub rounds: usize,
    /// What has been played.
    pub results: Mutex<MatchResults>,
    /// Where new pairs are noted.
    pub journal: Mutex<Journal>,
}

impl<G: Recorded> Match<G> {
    /// Plays the pairs that are missing. Each board gets its own engines from `start_engines`, the first engine first, and
    /// `report` hears of each pair.
    pub fn run(
        &self,
        boards: NonZeroUsize,
        start_engines: &(dyn Fn() -> Result<Vec<Player>> + Sync),
        report: &(dyn Fn(&MatchResults, &GamePair) -> Result<()> + Sync),
    ) -> Result<()> {
        let schedule = Mutex::new(self.schedule());
        self.settings.on_boards(boards, || {
            let mut players = Vec::new();
            for (round, opponent) in std::iter::from_fn(|| schedule.lock().next()) {
                if players.is_empty() {
                    players = start_engines()?;
                }
                let [first, other] = players.get_disjoint_mut([0, opponent + 1])?;
                let Some(games) = self.settings.play_pair(round, first, other)? else { break };
                let (pair, mut results) = (GamePair { round, opponent, games }, self.results.lock());
                results.add(pair.clone());
                self.journal.lock().add(&pair)?;
                report(&results, &pair)?;
            }
            Ok(())
        })
    }

    fn schedule(&self) -> impl Iterator<Item = (usize, usize)> {
        let results = self.results.lock();
        let done: HashSet<_> = results.pairs.iter().map(|pair| (pair.round, pair.opponent)).collect();
        let opponents = results.standings.len();
        let is_open = |opponent: usize| self.results.lock().standings[opponent].verdict().is_none();
        (0..self.rounds)
            .take_while(move |_| (0..opponents).any(is_open))
            .flat_map(move |round| (0..opponents).map(move |opponent| (round, opponent)))
            .filter(move |&(round, opponent)| !done.contains(&(round, opponent)) && is_open(opponent))
    }
}
