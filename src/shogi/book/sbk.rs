//! ShogiGUI's `.sbk`: a graph in Protocol Buffers. Only its roots store their positions; the others follow from the
//! moves that lead to them.

use std::io::Read;

use prost::Message;

use super::export_moves;
use crate::book::{BookBuilder, BookError, BookReader, Bookable, Mark, Stats, Storage};
use crate::game::{Game, Key, MoveCode};
use crate::shogi::{Move, Origin, Role, Rules, Shogi, Square};

/// A book is held in memory. This is room for some ten million positions.
const MAX_BYTES: u64 = 512 << 20;
/// The pieces that can be dropped, by their number less one.
const DROPS: [Role; 7] = [Role::Pawn, Role::Lance, Role::Knight, Role::Silver, Role::Gold, Role::Bishop, Role::Rook];

#[derive(Message)]
struct SBook {
    #[prost(message, repeated, tag = "3")]
    states: Vec<SBookState>,
}

#[derive(Message)]
struct SBookState {
    #[prost(string, tag = "7")]
    sfen: String,
    #[prost(message, repeated, tag = "9")]
    moves: Vec<SBookMove>,
}

#[derive(Message)]
struct SBookMove {
    #[prost(int32, tag = "1")]
    bits: i32,
    /// From 1: forced, good, dubious, bad.
    #[prost(int32, tag = "2")]
    evaluation: i32,
    #[prost(int32, tag = "3")]
    weight: i32,
    /// An index among the states, or -1.
    #[prost(int32, tag = "4")]
    next_state: i32,
}

impl SBookMove {
    /// The origin is in bits 0–7 and the target in 8–15, each as rank and file from 1. A drop has no origin, and its
    /// piece in bits 24–27. Bit 19 promotes.
    fn code(&self) -> MoveCode {
        let nibble = |index: i32| self.bits >> (4 * index) & 15;
        let square = |index| Square::at(nibble(index + 1) - 1, nibble(index) - 1);
        let drop = || DROPS.get(usize::try_from(nibble(6) - 1).ok()?).copied().map(Origin::Hand);
        let origin = if self.bits as u8 == 0 { drop() } else { square(0).map(Origin::Board) };
        let mv = origin.zip(square(2)).map(|(origin, to)| Move::new(origin, to, self.bits >> 19 & 1 == 1));
        mv.map_or(MoveCode::NONE, Shogi::book_code)
    }

    fn entry(&self) -> (MoveCode, Stats) {
        let mark = match self.evaluation {
            1 | 2 => Mark::Good,
            3 | 4 => Mark::Off,
            _ => Mark::None,
        };
        (self.code(), Stats { mark, ..Stats::weighing(self.weight.max(0) as u32) })
    }
}

fn damaged(cause: &str) -> BookError {
    BookError::Damaged(format!("it is damaged, or not a ShogiGUI book: {cause}"))
}

/// An open `.sbk` book.
#[derive(Debug)]
pub struct Sbk {
    states: Vec<SBookState>,
    /// The key and the index of each state that can be reached, sorted.
    index: Vec<(Key, usize)>,
}

impl Sbk {
    pub fn open(storage: &Storage) -> Result<Self, BookError> {
        if storage.size() > MAX_BYTES {
            return Err(BookError::Damaged(format!("it is over {} MiB", MAX_BYTES >> 20)));
        }
        let mut bytes = Vec::new();
        storage.read_from(0)?.take(MAX_BYTES).read_to_end(&mut bytes)?;
        let states = SBook::decode(&bytes[..]).map_err(|error| damaged(&error.to_string()))?.states;
        let mut index = Vec::new();
        walk(&states, |position, state| index.push((position.key(), state)));
        index.sort_unstable();
        if index.is_empty() { Err(damaged("it holds no position")) } else { Ok(Self { states, index }) }
    }

    fn entries(&self, state: usize) -> impl Iterator<Item = (MoveCode, Stats)> {
        self.states[state].moves.iter().map(SBookMove::entry)
    }
}

/// Visits once each state that a root leads to by legal moves, with its position.
fn walk(states: &[SBookState], mut visit: impl FnMut(&Shogi, usize)) {
    let mut is_seen = vec![false; states.len()];
    for (root, state) in states.iter().enumerate().filter(|(_, state)| !state.sfen.is_empty()) {
        let mut stack = Vec::from_iter(Shogi::read(&state.sfen, &Rules::default()).map(|position| (position, root)));
        while let Some((position, index)) = stack.pop() {
            if std::mem::replace(&mut is_seen[index], true) {
                continue;
            }
            visit(&position, index);
            stack.extend(states[index].moves.iter().filter_map(|mv| {
                // A state that stores its position is a root of its own.
                let next = usize::try_from(mv.next_state).ok()?;
                let is_new = states.get(next)?.sfen.is_empty() && !is_seen[next];
                Some((position.play(position.book_move(mv.code()).filter(|_| is_new)?), next))
            }));
        }
    }
}

impl BookReader<Shogi> for Sbk {
    fn probe(&self, position: &Shogi) -> Result<Vec<(MoveCode, Stats)>, BookError> {
        let later = &self.index[self.index.partition_point(|&(key, _)| key < position.key())..];
        let states = later.iter().take_while(|&&(key, _)| key == position.key());
        Ok(states.flat_map(|&(_, state)| self.entries(state)).collect())
    }

    fn export(&self, builder: &mut BookBuilder<Shogi>) -> Result<Vec<String>, BookError> {
        let mut messages = Vec::new();
        walk(&self.states, |position, state| {
            export_moves(position, &self.entries(state).collect::<Vec<_>>(), builder, &mut messages);
        });
        let lost = self.states.len() - self.index.len();
        messages.extend((lost > 0).then(|| format!("no legal line leads to {lost} of its positions")));
        Ok(messages)
    }
}
