//! What a book knows of a move, and the words for that.

use std::fmt;
use std::str::FromStr;

use crate::game::{MoveCode, Outcome, Score};

/// A judgement of a move. Where sources differ, the later of these stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Mark {
    /// None was made.
    #[default]
    None,
    /// `!`: to be preferred.
    Good,
    /// Not to be taken from the book, though the search may find it: Polyglot's weight of zero.
    Off,
    /// `?`: never to be played.
    Never,
}

impl Mark {
    /// Every mark, in order.
    pub(crate) const ALL: [Self; 4] = [Self::None, Self::Good, Self::Off, Self::Never];

    /// What is written after a move with this mark.
    pub(crate) fn sign(self) -> &'static str {
        ["", "!", "", "?"][self as usize]
    }

    fn word(self) -> &'static str {
        ["none", "good", "off", "never"][self as usize]
    }
}

/// What a book knows of a move. All of it is from the mover's side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Stats {
    /// How many games or lines have it, or another program's measure of how often to play it.
    pub weight: u32,
    /// The games lost, drawn and won with it, by [`Outcome`].
    pub results: [u32; 3],
    /// The judgement of it.
    pub mark: Mark,
    /// Djinn's learned value, in thousandths of a pawn.
    pub value: Option<i16>,
    /// A search's score, in centipawns.
    pub score: Option<i32>,
    /// The depth of that search.
    pub depth: Option<u16>,
    /// The reply that it expected.
    pub(crate) reply: MoveCode,
}

impl Stats {
    /// A move of which nothing is known but its weight.
    pub(crate) fn weighing(weight: u32) -> Self {
        Self { weight, ..Self::default() }
    }

    /// Whether the move may be taken from the book.
    pub fn is_playable(&self) -> bool {
        self.mark < Mark::Off
    }

    /// Its score as a search would give it, unless the book has only a zero in place of one.
    pub(crate) fn search_score(&self) -> Option<Score> {
        /// Shogi books count mates down from the same number as Marid, and none is longer than this.
        const LONGEST_MATE: i32 = 256;
        let score = Score(self.score.filter(|&score| score != 0 || self.depth > Some(0))?.max(-i32::MAX));
        let plies = Score::mate_in(0).0 - score.0.abs();
        Some(if (1..=LONGEST_MATE).contains(&plies) { score } else { Score::estimate(score.0) })
    }

    /// Counts one more game.
    pub(crate) fn count(&mut self, outcome: Option<Outcome>) {
        self.weight = self.weight.saturating_add(1);
        if let Some(outcome) = outcome {
            self.results[outcome as usize] = self.results[outcome as usize].saturating_add(1);
        }
    }

    /// Adds what a later source says. Counts add up; the later value and the deeper search stand.
    pub(crate) fn absorb(&mut self, other: Self) {
        self.weight = self.weight.saturating_add(other.weight);
        self.results = std::array::from_fn(|index| self.results[index].saturating_add(other.results[index]));
        self.mark = self.mark.max(other.mark);
        self.value = other.value.or(self.value);
        if (other.score.is_some(), other.depth) > (self.score.is_some(), self.depth) {
            (self.score, self.depth) = (other.score, other.depth);
        }
        if self.reply == MoveCode::NONE {
            self.reply = other.reply;
        }
    }
}

/// Each move's part of the weight of those that are playable, in percent. Without any weights, they share alike.
pub fn percentages(moves: impl Iterator<Item = Stats> + Clone) -> Vec<f64> {
    let is_weighed = moves.clone().any(|stats| stats.is_playable() && stats.weight > 0);
    let weight = |stats: Stats| f64::from(u32::from(stats.is_playable()) * if is_weighed { stats.weight } else { 1 });
    let total = moves.clone().map(weight).sum::<f64>().max(1.0);
    moves.map(|stats| 100.0 * weight(stats) / total).collect()
}

/// Writes `weight=12 results=5/4/3 mark=good`, and so on for all that is known but the reply.
impl fmt::Display for Stats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "weight={}", self.weight)?;
        if let [lost, drawn, won] = self.results
            && self.results != [0; 3]
        {
            write!(f, " results={won}/{drawn}/{lost}")?;
        }
        if self.mark != Mark::None {
            write!(f, " mark={}", self.mark.word())?;
        }
        [("value", self.value.map(i32::from)), ("score", self.score), ("depth", self.depth.map(i32::from))]
            .into_iter()
            .try_for_each(|(name, number)| number.map_or(Ok(()), |number| write!(f, " {name}={number}")))
    }
}

impl FromStr for Stats {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut stats = Self::default();
        for word in text.split_whitespace() {
            read_word(word, &mut stats).ok_or_else(|| format!("\"{word}\" is not a statistic"))?;
        }
        Ok(stats)
    }
}

fn read_word(word: &str, stats: &mut Stats) -> Option<()> {
    match word.split_once('=')? {
        ("weight", number) => stats.weight = number.parse().ok()?,
        ("results", counts) => {
            let counts: Vec<u32> = counts.rsplit('/').map(|count| count.parse().ok()).collect::<Option<_>>()?;
            stats.results = counts.try_into().ok()?;
        }
        ("mark", word) => stats.mark = Mark::ALL.into_iter().find(|mark| mark.word() == word)?,
        ("value", number) => stats.value = Some(number.parse().ok()?),
        ("score", number) => stats.score = Some(number.parse().ok()?),
        ("depth", number) => stats.depth = Some(number.parse().ok()?),
        _ => return None,
    }
    Some(())
}
