//! Shogi books. YaneuraOu's `.db` is read and written; its `.ybb`, ShogiGUI's `.sbk` and Apery's `.bin` are read.

mod apery;
mod db;
mod db_line;
mod packed_sfen;
mod sbk;
mod ybb;

use std::io::{self, Write};
use std::path::Path;

use super::{Move, Origin, Shogi, Square};
use crate::book::{BookBuilder, BookContents, BookError, BookFormat, BookReader, Bookable, Flip, Stats, Storage};
use crate::files::has_extension;
use crate::game::{Game, Key, MoveCode, Notation, Ply, Side};
use crate::study::Reflect;

impl Bookable for Shogi {
    type Format = ShogiFormats;

    const BUILT_IN: &'static [u8] = include_bytes!("../../../book/shogi.db");
    const FLIP: Option<Flip<Self>> = Some(Flip { position: Self::flipped, code: flip_code });

    fn book_key(&self, _: Option<Move>) -> Key {
        self.key()
    }

    fn book_code(mv: Move) -> MoveCode {
        Self::encode(mv)
    }

    fn book_move(&self, code: MoveCode) -> Option<Move> {
        self.decode(code)
    }

    fn plies_played(&self) -> Ply {
        (self.move_number as Ply).saturating_sub(1)
    }
}

fn flip_code(code: MoveCode) -> MoveCode {
    let flip = |square: Square| square.seen_by(Side::Second);
    let Some(mv) = Move::from_bits(code.0).filter(|_| code != MoveCode::NONE) else { return code };
    let origin = if let Origin::Board(from) = mv.origin() { Origin::Board(flip(from)) } else { mv.origin() };
    Shogi::book_code(Move::new(origin, flip(mv.to()), mv.promotes()))
}

/// The formats of shogi books.
#[derive(Debug)]
pub struct ShogiFormats;

impl BookFormat<Shogi> for ShogiFormats {
    const EXTENSION: &'static str = "db";
    // Apery's `.bin` is not listed, as that name alone means Polyglot.
    const READ_ONLY_EXTENSIONS: &'static [&'static str] = &["ybb", "sbk"];
    const STORES_POSITIONS: bool = true;

    fn recognises(head: &[u8]) -> bool {
        db::recognises(head) || head.starts_with(ybb::MAGIC) || apery::recognises(head)
    }

    fn open(storage: Storage, name: &Path) -> Result<Box<dyn BookReader<Shogi>>, BookError> {
        let head = storage.head()?;
        let is_named = |extension| has_extension(name, &[extension]) && !db::recognises(&head);
        Ok(if head.starts_with(ybb::MAGIC) || is_named("ybb") {
            Box::new(ybb::Ybb::open(storage)?)
        } else if is_named("sbk") {
            Box::new(sbk::Sbk::open(&storage)?)
        } else if apery::recognises(&head) || (is_named("bin") && head.contains(&0)) {
            Box::new(apery::Apery::open(storage)?)
        } else {
            Box::new(db::Db::open(storage)?)
        })
    }

    fn write(contents: &BookContents<Shogi>, out: &mut dyn Write) -> io::Result<()> {
        db::write(contents, out)
    }
}

/// Adds the legal moves to `builder`, and a message for each of the others.
fn export_moves(
    position: &Shogi,
    moves: &[(MoveCode, Stats)],
    builder: &mut BookBuilder<Shogi>,
    messages: &mut Vec<String>,
) {
    for &(code, stats) in moves {
        match position.book_move(code) {
            Some(mv) => builder.add_move(position, None, mv, stats),
            None => {
                messages.push(format!("illegal move {} in {}", db_line::usi(code), position.write(Notation::Native)));
            }
        }
    }
}
