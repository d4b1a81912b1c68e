//! What sets PDN apart from PGN.

use super::route::{is_separator, squares};
use crate::draughts::{Draughts, Rules};
use crate::game::{Game, Notation, Outcome};
use crate::record::pgn::{Portable, Wording};
use crate::record::{Lookalike, Record, Tags, quote};

const GAME_TYPE: &str = "GameType";
const INTERNATIONAL: &str = "20";

/// Checkers on the 8x8 board is written as this game is, with the squares 1 to 32.
pub(super) const CHECKERS: Lookalike<Draughts> = Lookalike {
    is_ruled_out_by: |record| {
        let is_large = |position: Draughts| position.occupied().into_iter().any(|square| square.number() > 32);
        let mut positions = record.main.walk(record.start).map(|(position, _)| position);
        record.tags.get(GAME_TYPE).is_some() || positions.any(is_large) || is_large(record.last_position())
    },
    warning: "nothing in it reaches past square 32, so it may be 8x8 checkers; it is read as 10x10 draughts",
};

impl Portable for Draughts {
    const RESULTS: &'static [Wording] = &[
        ("2-0", Some(Outcome::Win)),
        ("0-2", Some(Outcome::Loss)),
        ("1-1", Some(Outcome::Draw)),
        ("*", None),
        ("0-0", None),
        ("2–0", Some(Outcome::Win)),
        ("0–2", Some(Outcome::Loss)),
        ("1–1", Some(Outcome::Draw)),
        ("2 - 0", Some(Outcome::Win)),
        ("0 - 2", Some(Outcome::Loss)),
        ("1 - 1", Some(Outcome::Draw)),
    ];
    const TERMINATOR: Option<&'static str> = Some("*");

    fn is_move(word: &str) -> bool {
        squares(word).is_some()
    }

    fn setup(tags: &Tags) -> Result<(Self, Rules), String> {
        let game_type = tags.get(GAME_TYPE).unwrap_or_default();
        if !["", "?", INTERNATIONAL].contains(&game_type.split(',').next().unwrap_or_default().trim()) {
            return Err(format!("{GAME_TYPE} {} is not international draughts", quote(game_type)));
        }
        let variant = tags.get("Variant").unwrap_or_default();
        if !["", "standard", "international", "normal", "from position"].contains(&variant.to_lowercase().trim()) {
            return Err(format!("the variant {} is not international draughts", quote(variant)));
        }
        // A `/FEN/` before the moves overrules the tag.
        let fens =
            tags.iter().filter(|(name, fen)| name.eq_ignore_ascii_case("FEN") && !matches!(fen.trim(), "" | "?"));
        let start = fens.last().map_or(Ok(Self::start()), |(_, fen)| Self::read(fen, &Rules::default()));
        Ok((start.map_err(|error| error.to_string())?, Rules::default()))
    }

    fn setup_tags(record: &Record<Self>) -> Vec<(&'static str, String)> {
        let game_type = record.tags.get(GAME_TYPE).is_none().then(|| (GAME_TYPE, INTERNATIONAL.to_owned()));
        let fen = (record.start.key() != Self::start().key()).then(|| ("FEN", record.start.write(Notation::Native)));
        game_type.into_iter().chain(fen).collect()
    }

    /// The Delft system shares ten points between the players, and others give a loser none.
    fn is_score(word: &str) -> bool {
        let points = word.split_once('-').and_then(|(one, other)| one.parse::<u8>().ok().zip(other.parse().ok()));
        points.is_some_and(|(one, other)| one.checked_add(other) == Some(10) || one.min(other) == 0)
    }

    fn move_number(&self) -> u32 {
        u32::from(self.plies) / 2 + 1
    }

    /// Programs that print moves in columns put spaces in them, and some mark a forced move with a `*`.
    fn numeric_move(text: &str) -> Option<usize> {
        fn after_number(text: &str) -> Option<&str> {
            Some(text.trim_start_matches(|c: char| c.is_ascii_digit())).filter(|rest| rest.len() < text.len())
        }
        fn after_leg(text: &str) -> Option<&str> {
            after_number(text.trim_start_matches(' ').strip_prefix(is_separator)?.trim_start_matches(' '))
        }
        // In `32-28 - 18-23` the dash parts two moves.
        let legs = std::iter::successors(after_leg(after_number(text)?), |rest| {
            after_leg(rest).filter(|_| !rest.starts_with(" - "))
        });
        legs.last().map(|rest| text.len() - rest.strip_prefix('*').unwrap_or(rest).len())
    }
}
