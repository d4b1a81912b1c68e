//! The engine's moves in the game at hand, and what is learned from them.

use super::learning_file::LearningEntry;
use crate::game::{Game, Key, Line, MoveCode, Outcome, Ply, Score, Side};

/// A score has collapsed when it falls by `FALL` to `BAD` or below, or sinks to `HOPELESS` at any pace.
const FALL: i32 = 100;
const BAD: Score = Score(-150);
const HOPELESS: Score = Score(-300);
/// What a win counts for, and the most that the score on leaving the book does, in centipawns.
const MAX_REWARD: i16 = 200;

/// A move that the engine made.
#[derive(Clone, Copy, Debug)]
pub struct LoggedMove<G: Game> {
    pub ply: Ply,
    pub position: G,
    pub mv: G::Move,
    pub score: Score,
    pub depth: i32,
    pub is_from_book: bool,
    /// Whether the book, or else the search, had another move to offer.
    pub had_choice: bool,
}

impl<G: Game> LoggedMove<G> {
    fn entry(&self, learned: impl FnOnce(MoveCode) -> LearningEntry) -> (Key, LearningEntry) {
        (self.position.key(), learned(G::encode(self.mv)))
    }

    /// The result that is all but certain after this move.
    fn expected_result(&self) -> Option<Outcome> {
        let next = self.position.play(self.mv);
        let is_lost = |end: G| end.count_moves() == 0 && end.ending_without_moves().outcome == Outcome::Loss;
        if self.score <= HOPELESS || next.legal_moves().into_iter().any(|reply| is_lost(next.play(reply))) {
            return Some(Outcome::Loss);
        }
        (self.score >= -HOPELESS).then_some(Outcome::Win)
    }
}

#[derive(Debug)]
pub struct LearningLog<G: Game> {
    turns: Vec<LoggedMove<G>>,
}

impl<G: Game> Default for LearningLog<G> {
    fn default() -> Self {
        Self { turns: Vec::new() }
    }
}

impl<G: Game> LearningLog<G> {
    /// How many of the turns were really played in `line`. The others were taken back, or only pondered.
    fn played_in(&self, line: &Line<G>) -> usize {
        let is_played = |turn: &&LoggedMove<G>| {
            line.past()
                .get(turn.ply)
                .is_some_and(|(position, mv)| position.key() == turn.position.key() && *mv == turn.mv)
        };
        self.turns.iter().take_while(is_played).count()
    }

    /// Whether `line` is not the log's game. Not every GUI announces a new one.
    pub fn is_other_game(&self, line: &Line<G>) -> bool {
        self.played_in(line) == 0
    }

    /// Enters a turn made at the end of `line`, and returns what its score teaches.
    pub fn enter(&mut self, line: &Line<G>, turn: LoggedMove<G>) -> Vec<(Key, LearningEntry)> {
        self.turns.truncate(self.played_in(line));
        let (earlier, mut learned_entries) = (self.turns_of(turn.position.mover()), Vec::new());
        if let Some(last) = earlier.last().filter(|_| !turn.is_from_book) {
            if last.is_from_book && earlier.iter().all(|turn| turn.is_from_book) {
                let reward = turn.score.0.clamp((-MAX_REWARD).into(), MAX_REWARD.into()) as i16;
                learned_entries.extend(reward_opening(&earlier, reward, turn.score <= BAD));
            }
            if last.score > HOPELESS && turn.score <= (last.score - FALL).clamp(HOPELESS, BAD) {
                let collapse = LearningEntry::Collapse(turn.depth.clamp(0, 255) as u8, turn.score.0 as i16);
                learned_entries.push((turn.position.key(), collapse));
                learned_entries.extend(mark_blunder(&earlier));
            }
        }
        self.turns.push(turn);
        learned_entries
    }

    /// Closes the game, and returns what its result teaches. That is `side`'s, or else the engine's; if nobody told
    /// it, as in UCI, it is guessed from the last turn.
    pub fn close(&mut self, result: Option<Outcome>, side: Option<Side>) -> Vec<(Key, LearningEntry)> {
        let Some(last) = self.turns.last().copied() else { return Vec::new() };
        let engine = last.position.mover();
        let turns = self.turns_of(engine);
        self.turns.clear();
        let told = result.map(|result| if side == Some(!engine) { !result } else { result });
        match told.or_else(|| last.expected_result()) {
            Some(Outcome::Win) => reward_opening(&turns, MAX_REWARD, false),
            Some(Outcome::Loss) => {
                reward_opening(&turns, -MAX_REWARD, true).into_iter().chain(mark_blunder(&turns)).collect()
            }
            Some(Outcome::Draw) | None => Vec::new(),
        }
    }

    fn turns_of(&self, side: Side) -> Vec<LoggedMove<G>> {
        self.turns.iter().copied().filter(|turn| turn.position.mover() == side).collect()
    }
}

/// Rewards each book move. A refuted opening is given up at its last fork, or with no fork, at its end.
fn reward_opening<G: Game>(turns: &[LoggedMove<G>], reward: i16, is_refuted: bool) -> Vec<(Key, LearningEntry)> {
    let opening = turns.iter().filter(|turn| turn.is_from_book);
    let fork = opening.clone().max_by_key(|turn| turn.had_choice).filter(|_| is_refuted);
    let rewards = opening.map(|turn| turn.entry(|code| LearningEntry::Reward(code, reward)));
    rewards.chain(fork.map(|turn| turn.entry(LearningEntry::Refuted))).collect()
}

/// Blames the last free choice that was made with hope, or if there never was any, the last free choice.
fn mark_blunder<G: Game>(turns: &[LoggedMove<G>]) -> Option<(Key, LearningEntry)> {
    let last_choice = turns.iter().filter(|turn| turn.had_choice).max_by_key(|turn| turn.score > HOPELESS)?;
    Some(last_choice.entry(LearningEntry::Blunder))
}
