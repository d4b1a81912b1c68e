//! Where books and learning meet a search.

use std::sync::Arc;

use parking_lot::Mutex;

use super::{Answer, Choice, Event, Info, Listener};
use crate::book::{BookChoice, BookMove, BookPlayer, Bookable};
use crate::game::{Bound, Line, Notation};
use crate::search::{Depth, Limits, Task, TranspositionTable};

/// The message that comes with each move from the book.
pub const BOOK_MOVE: &str = "book move";

/// A move that the book has a score for is searched alone and this deep, in case the book has no move to ponder on.
const SCORED_DEPTH: Depth = 5;
/// One without a score gets one from a search within these limits.
const UNSCORED_DEPTH: Depth = 14;
const UNSCORED_NODES: u64 = 200_000;
/// On a clock it gets so many nodes for each millisecond left: about 0.5% of the main time, and 10% of a byoyomi.
const NODES_A_MILLISECOND: u64 = 5;
const BYOYOMI_WEIGHT: u32 = 20;

/// Lets the book and learning shape the search for a move of a game, and returns a listener that tells them the answer.
pub(super) fn prepare<G: Bookable>(
    shared: &Arc<Mutex<BookPlayer<G>>>,
    task: &mut Task<G>,
    table: &TranspositionTable,
    mut listener: Listener,
) -> Listener {
    let mut player = shared.lock();
    let choice = player.choose_moves(&task.line, &mut task.moves);
    player.take_messages().into_iter().for_each(|message| listener(Event::Message(message)));
    player.collapses().for_each(|(key, score, depth)| table.seed(key, score, depth));
    let Some(stats) = choice.stats else { return observing(shared, task.line.clone(), choice, listener) };

    listener(Event::Message(BOOK_MOVE.to_owned()));
    let listener = observing(shared, task.line.clone(), choice, listener);
    let Some(score) = stats.search_score() else {
        task.limits = unscored_limits(task.limits);
        return shortening(listener);
    };
    task.limits.depth = Some(task.limits.depth.map_or(SCORED_DEPTH, |depth| depth.min(SCORED_DEPTH)));
    let moves = player.principal_variation(task.line.position(), BookMove { mv: task.moves[0], stats });
    let (moves, depth) = (task.line.write_moves(&moves, Notation::Native), stats.depth.unwrap_or(0));
    let (depth, selective_depth) = (depth.into(), depth.into());
    reporting(Info { depth, selective_depth, rank: 1, score, bound: Bound::Exact, moves, ..Info::default() }, listener)
}

fn unscored_limits(limits: Limits) -> Limits {
    let left = limits.clock.map(|clock| clock.remaining.saturating_add(clock.byoyomi.saturating_mul(BYOYOMI_WEIGHT)));
    let affordable = left.map(|left| (left.as_millis() as u64).saturating_mul(NODES_A_MILLISECOND));
    let nodes = [limits.nodes, affordable].into_iter().flatten().fold(UNSCORED_NODES, u64::min);
    Limits { depth: Some(limits.depth.unwrap_or(Depth::MAX).min(UNSCORED_DEPTH)), nodes: Some(nodes), ..limits }
}

/// Cuts each line after the reply to ponder on: the game will follow the book, and not the search.
fn shortening(mut listener: Listener) -> Listener {
    Box::new(move |mut event| {
        if let Event::Info(info) | Event::Done(Answer { info: Some(info), .. }) = &mut event {
            info.moves.truncate(2);
        }
        listener(event);
    })
}

/// Reports what the book says in place of what the search does.
fn reporting(book: Info, mut listener: Listener) -> Listener {
    Box::new(move |event| match event {
        Event::Info(_) | Event::CurrentMove { .. } => {}
        Event::Done(Answer { choice: choice @ Choice::Move(_), info }) => {
            let Info { nodes, time, moves, .. } = info.unwrap_or_default();
            let moves = if book.moves.len() > 1 || moves.is_empty() { book.moves.clone() } else { moves };
            let info = Info { nodes, time, moves, ..book.clone() };
            listener(Event::Info(info.clone()));
            listener(Event::Done(Answer { choice, info: Some(info) }));
        }
        other => listener(other),
    })
}

/// Shows the answer to learning on its way.
fn observing<G: Bookable>(
    player: &Arc<Mutex<BookPlayer<G>>>,
    line: Line<G>,
    choice: BookChoice,
    mut listener: Listener,
) -> Listener {
    let player = Arc::clone(player);
    Box::new(move |event| {
        if let Event::Done(Answer { choice: Choice::Move(text), info: Some(info) }) = &event
            && let Some(mv) = line.position().read_move(text)
        {
            player.lock().observe(&line, choice, mv, info.score, info.depth);
        }
        listener(event);
    })
}
