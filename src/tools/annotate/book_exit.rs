//! Where a game left an opening book.

use super::{Language, Reviewable};
use crate::book::{Book, BookError};
use crate::game::Ply;
use crate::record::{Action, Record};

/// How many of the book's own moves are named.
const MOST_NAMED: usize = 3;

/// The move after a game's last book move.
#[derive(Clone, Debug)]
pub struct BookExit {
    /// Its place in the game, from 1.
    pub(super) ply: Ply,
    /// What there is to say of it.
    pub(super) text: String,
}

impl BookExit {
    /// A move is in the book if it is listed or leads to a position that is, so a game may transpose back into it,
    /// and a repertoire need list only its own side's moves.
    pub fn find<G: Reviewable>(book: &Book<G>, record: &Record<G>, language: Language) -> Result<Self, BookError> {
        let (moves, mut exit): (Vec<_>, _) = (record.moves().collect(), 0);
        for (ply, &(position, mv)) in moves.iter().enumerate() {
            let is_listed =
                book.moves(&position, false)?.iter().any(|listed| listed.mv == mv && listed.stats.is_playable());
            if is_listed || !book.moves(&position.play(mv), false)?.is_empty() {
                exit = ply + 1;
            }
        }
        let Some(&(position, mv)) = moves.get(exit) else {
            return Ok(Self { ply: exit, text: language.say("inBook", &[]) });
        };
        let last = exit.checked_sub(1).map(|ply| moves[ply].1);
        let played = position.write_numbered(Action::Move(mv), last).join(" ");
        let mut listed = book.moves(&position, false)?;
        listed.retain(|listed| listed.stats.is_playable());
        listed.sort_by_key(|listed| std::cmp::Reverse(listed.stats.weight));
        let named: Vec<_> =
            listed.iter().take(MOST_NAMED).map(|listed| position.write_reply(listed.mv, last)).collect();
        let side = language.say(G::PLAYERS[position.mover()], &[]);
        let key = if named.is_empty() { "bookEnds" } else { "leftBook" };
        Ok(Self { ply: exit + 1, text: language.say(key, &[&played, &side, &named.join(", ")]) })
    }
}
