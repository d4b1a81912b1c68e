//! Where books and learning meet a search.

use std::sync::Arc;

use parking_lot::Mutex;

use super::{Answer, Choice, Event, Listener};
use crate::book::{BookPlayer, Bookable};
use crate::search::{Depth, Task, TranspositionTable};

/// A book move is searched alone and this deep, for a score and a move to ponder on.
const BOOK_MOVE_DEPTH: Depth = 5;
/// The message that comes with each.
pub const BOOK_MOVE: &str = "book move";

/// Lets the coach shape the search for a move of a game, and returns a listener that tells it the answer.
pub(super) fn prepare<G: Bookable>(
    shared: &Arc<Mutex<BookPlayer<G>>>,
    task: &mut Task<G>,
    table: &TranspositionTable,
    mut listener: Listener,
) -> Listener {
    let mut book_player = shared.lock();
    let book_choice = book_player.choose_moves(&task.line, &mut task.moves);
    book_player.take_messages().into_iter().for_each(|message| listener(Event::Message(message)));
    book_player.collapses().for_each(|(key, score, depth)| table.seed(key, score, depth));
    if book_choice.is_from_book {
        task.limits.depth = Some(task.limits.depth.map_or(BOOK_MOVE_DEPTH, |depth| depth.min(BOOK_MOVE_DEPTH)));
        listener(Event::Message(BOOK_MOVE.to_owned()));
    }
    let (book_player, line) = (Arc::clone(shared), task.line.clone());
    Box::new(move |event| {
        if let Event::Done(Answer { choice: Choice::Move(text), info: Some(info) }) = &event
            && let Some(mv) = line.position().read_move(text)
        {
            book_player.lock().observe(&line, book_choice, mv, info.score, info.depth);
        }
        listener(event);
    })
}
