//! Which moves of a game go into a book.

use clap::{Args, ValueEnum};

use crate::game::{Outcome, Ply, Side};
use crate::record::{Record, Recorded};

/// The tags that may hold the first and the second player's rating.
const RATING_TAGS: [&[&str]; 2] = [
    &["WhiteElo", "WhiteRating", "先手レート", "black_rate"],
    &["BlackElo", "BlackRating", "後手レート", "white_rate"],
];

/// Whose moves count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Sides {
    /// Both players'.
    Both,
    /// White's, or sente's.
    #[value(alias = "white", alias = "sente")]
    First,
    /// Black's, or gote's.
    #[value(alias = "black", alias = "gote")]
    Second,
}

/// How a player must have fared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum ResultFilter {
    /// In any way, even if the game is unfinished.
    Any,
    /// A win or a draw.
    Unbeaten,
    /// A win.
    Won,
}

/// Conditions on games. Each is put to one player at a time, and decides on that player's moves.
#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Filters on games")]
pub struct Filter {
    /// Take this many plies of each game
    #[arg(long, default_value_t = 40, value_name = "PLIES")]
    pub depth: Ply,
    /// Take the variations too, as of a repertoire, and switch off moves marked ?, ?? or ?!
    #[arg(long)]
    pub variations: bool,
    /// Keep only moves that were played in this many games
    #[arg(long, default_value_t = 1, value_name = "GAMES")]
    pub min_games: usize,
    /// Take only the moves of players with this rating or more
    #[arg(long, value_name = "ELO")]
    pub min_rating: Option<u32>,
    /// Take only the moves of players with this result
    #[arg(long, default_value = "any")]
    pub result: ResultFilter,
    /// Take only one side's moves; `white`, `black`, `sente` and `gote` work too
    #[arg(long, visible_alias = "color", default_value = "both")]
    pub colour: Sides,
    /// Take only the moves of players whose name holds this, in any case; it may be given several times
    #[arg(long, value_name = "NAME")]
    pub player: Vec<String>,
}

impl Filter {
    /// Whether `side`'s moves in the game count.
    pub(super) fn admits<G: Recorded>(&self, record: &Record<G>, side: Side) -> bool {
        let outcome = record.result.map(|result| result.relative_to(side));
        let has_fared = match self.result {
            ResultFilter::Any => true,
            ResultFilter::Unbeaten => outcome >= Some(Outcome::Draw),
            ResultFilter::Won => outcome == Some(Outcome::Win),
        };
        let is_named =
            |part: &String| record.player(side).is_some_and(|name| name.to_lowercase().contains(&part.to_lowercase()));
        has_fared
            && self.colour != side.pick(Sides::Second, Sides::First)
            && self.min_rating.is_none_or(|least| rating(record, side) >= Some(least.into()))
            && (self.player.is_empty() || self.player.iter().any(is_named))
    }
}

/// Floodgate writes a rating after the player's id and a colon, in a remark.
fn rating<G: Recorded>(record: &Record<G>, side: Side) -> Option<f64> {
    let in_comments = |tag: &&str| {
        record.main.comments.iter().find_map(|comment| comment.trim_start_matches('\'').strip_prefix(*tag))
    };
    let text = RATING_TAGS[side].iter().find_map(|tag| record.tags.get(tag).or_else(|| in_comments(tag)))?;
    text.rsplit(':').next()?.trim().parse().ok()
}
