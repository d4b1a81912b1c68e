//! A record: tags, and a tree of steps with their comments.

use std::time::Duration;

use thin_vec::ThinVec;

use super::{RecordError, Recorded};
use crate::game::{Game, Outcome, Side};

/// How deeply variations may lie within one another.
pub const MAX_NESTING: usize = 500;
/// The longest line of play that is read.
pub const MAX_PLIES: usize = 100_000;
/// How many moves, marks, comments and tags a record may have, with all its variations.
const MAX_ITEMS: usize = 1_000_000;
/// How many warnings are given of one record.
pub const MAX_WARNINGS: usize = 20;

/// How much of a record has been read. The limit keeps its tree within about 150 MB.
#[derive(Debug, Default)]
pub struct ItemCount(usize);

impl ItemCount {
    /// Counts some more moves, marks, comments or tags, and refuses those past the limit.
    pub fn add(&mut self, items: usize) -> Result<(), String> {
        self.0 += items;
        if self.0 <= MAX_ITEMS { Ok(()) } else { Err(format!("the record has over {MAX_ITEMS} moves and comments")) }
    }
}

/// A game or a problem as it was written down. Every move in it is legal.
#[derive(Clone, Debug)]
pub struct Record<G: Game> {
    /// What is said about it, apart from its start and its result.
    pub tags: Tags,
    /// The first position.
    pub start: G,
    /// The rules, as far as the record shows them.
    pub rules: G::Rules,
    /// What was played.
    pub main: Variation<G>,
    /// The first player's result, if it is known.
    pub result: Option<Outcome>,
    /// What was wrong in its text, and did not cost the main line.
    pub warnings: Vec<RecordError>,
}

impl<G: Recorded> Record<G> {
    /// A record of a position alone.
    pub fn new(start: G) -> Self {
        let (tags, rules, main) = Default::default();
        Self { tags, start, rules, main, result: None, warnings: Vec::new() }
    }

    /// The name of a player.
    pub fn player(&self, side: Side) -> Option<&str> {
        self.tags.get(G::PLAYER_TAGS[side])
    }

    /// The moves of the main line, each with the position it was played in, as far as the first pass.
    pub fn moves(&self) -> impl Iterator<Item = (G, G::Move)> {
        self.main.walk(self.start).map_while(|(position, step)| Some((position, step.action.into_move()?)))
    }

    /// The position at the end of the main line.
    pub fn last_position(&self) -> G {
        self.main.steps.iter().fold(self.start, |position, step| position.after(step.action))
    }
}

/// Names with their values, in the order of the file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tags(Vec<(String, String)>);

impl Tags {
    /// The first value under this name, in any case.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    /// Adds a tag, even if there is one of that name.
    pub fn push(&mut self, name: impl Into<String>, value: impl Into<String>) {
        self.0.push((name.into(), value.into()));
    }

    /// Removes every tag of this name, and returns the first value.
    pub fn take(&mut self, name: &str) -> Option<String> {
        self.0.extract_if(.., |(own, _)| own.eq_ignore_ascii_case(name)).map(|tag| tag.1).reduce(|first, _| first)
    }

    /// Each name and value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// Steps that follow one another.
#[derive(Clone, Debug)]
pub struct Variation<G: Game> {
    /// What is said before the first step.
    pub comments: ThinVec<String>,
    /// The steps.
    pub steps: Vec<Step<G>>,
    /// What the line that it branches from says after it.
    pub comments_after: ThinVec<String>,
}

impl<G: Game> Default for Variation<G> {
    fn default() -> Self {
        Self { comments: ThinVec::new(), steps: Vec::new(), comments_after: ThinVec::new() }
    }
}

impl<G: Recorded> Variation<G> {
    /// Each step, with the position before it.
    pub fn walk(&self, start: G) -> impl Iterator<Item = (G, &Step<G>)> {
        self.steps.iter().scan(start, |next, step| Some((std::mem::replace(next, next.after(step.action)), step)))
    }

    /// Refuses another step to a line that is at the limit.
    pub fn ensure_room(&self) -> Result<(), String> {
        if self.steps.len() < MAX_PLIES { Ok(()) } else { Err(format!("the game is longer than {MAX_PLIES} plies")) }
    }

    /// Adds a comment at the present end.
    pub fn comment(&mut self, text: impl Into<String>) {
        let Some(Step { comments, variations, .. }) = self.steps.last_mut() else {
            return self.comments.push(text.into());
        };
        variations.last_mut().map_or(comments, |variation| &mut variation.comments_after).push(text.into());
    }
}

/// One turn, with all that is said about it. Most of its lists are empty, and a `ThinVec` then takes only a pointer.
#[derive(Clone, Debug)]
pub struct Step<G: Game> {
    /// What the mover did.
    pub action: Action<G::Move>,
    /// How long that took.
    pub time: Option<Duration>,
    /// Marks such as `!` and `?`.
    pub glyphs: ThinVec<Glyph>,
    /// What is said after it.
    pub comments: ThinVec<String>,
    /// What might have been done instead.
    pub variations: ThinVec<Variation<G>>,
}

impl<G: Game> Step<G> {
    /// A step about which nothing is said.
    pub fn new(action: Action<G::Move>) -> Self {
        Self { action, time: None, glyphs: ThinVec::new(), comments: ThinVec::new(), variations: ThinVec::new() }
    }

    /// What is said after it, before and after its variations.
    pub fn all_comments(&self) -> impl Iterator<Item = &String> {
        self.comments.iter().chain(self.variations.iter().flat_map(|variation| &variation.comments_after))
    }
}

/// What a player does with a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action<M> {
    /// A legal move.
    Move(M),
    /// No move, as in analysis that shows a threat.
    Pass,
    /// The end of a line, in formats that count it as a turn.
    End(End),
}

impl<M> Action<M> {
    /// The move, if it is one.
    pub fn into_move(self) -> Option<M> {
        if let Self::Move(mv) = self { Some(mv) } else { None }
    }
}

/// Why a record ends where it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// The mover resigns.
    Resignation,
    /// The mover is mated.
    Mate,
    /// The mover runs out of time.
    Timeout,
    /// The mover breaks a rule.
    OwnFoul,
    /// The other side has broken a rule.
    OpponentsFoul,
    /// The mover does not turn up.
    OwnDefault,
    /// The other side does not turn up.
    OpponentsDefault,
    /// The mover claims the win by declaration.
    Declaration,
    /// A draw by repetition.
    Repetition,
    /// A draw because neither can mate.
    Impasse,
    /// A draw at the agreed length.
    MoveLimit,
    /// Any other draw.
    Draw,
    /// The problem has no mate.
    NoMate,
    /// The game was broken off.
    Interruption,
}

impl End {
    /// The result for the mover, if there is one.
    pub fn outcome(self) -> Option<Outcome> {
        match self {
            Self::Resignation | Self::Mate | Self::Timeout | Self::OwnFoul | Self::OwnDefault => Some(Outcome::Loss),
            Self::OpponentsFoul | Self::OpponentsDefault | Self::Declaration => Some(Outcome::Win),
            Self::Repetition | Self::Impasse | Self::MoveLimit | Self::Draw => Some(Outcome::Draw),
            Self::NoMate | Self::Interruption => None,
        }
    }
}

/// A mark on a move, by its number in PGN.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Glyph(pub u16);

impl Glyph {
    /// `?`
    pub const MISTAKE: Self = Self(2);
    /// `??`
    pub const BLUNDER: Self = Self(4);
    /// `?!`
    pub const INACCURACY: Self = Self(6);

    const VERDICTS: [&str; 6] = ["!", "?", "!!", "??", "!?", "?!"];

    /// The glyph that `!`, `?` or a pair of them stands for.
    pub fn of_verdict(text: &str) -> Option<Self> {
        (1..).zip(Self::VERDICTS).find(|(_, verdict)| *verdict == text).map(|(number, _)| Self(number))
    }

    /// How it is printed, if it judges the move.
    pub fn verdict(self) -> Option<&'static str> {
        Self::VERDICTS.get(usize::from(self.0).checked_sub(1)?).copied()
    }
}
