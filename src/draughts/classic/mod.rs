//! The hand-written evaluation of draughts: material, a few terms, and the patterns of a file.

mod grammar;
mod pattern;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Bitboard, Draughts, Role};
use crate::eval::{Handcrafted, Patterns, Phase, Tapered, Term};
use crate::files;
use crate::game::{Key, Side};
use crate::options::{OptionError, Options, Setting, Spec};

const PATTERN_FILE: Setting<Option<PathBuf>> =
    Setting::path("PatternFile", "The patterns of the classic evaluation, in place of the built-in ones.");
const BUILT_IN: &str = include_str!("../../../config/draughts.patterns");
const MAX_FILE_BYTES: u64 = 4 << 20;

pub(super) const MAN: i32 = 100;
pub(super) const KING: i32 = 300;
/// For each square that a side's kings reach.
const KING_MOBILITY: Tapered = Tapered::flat(1);
/// For each column that a side's men would have to move, in all, to stand evenly about the middle.
const IMBALANCE: Tapered = Tapered(-1, -1);
/// What the first king, which alone can stop men and hold a draw, is worth more than any other.
const FIRST_KING: Tapered = Tapered::flat(30);

impl Handcrafted for Draughts {
    type Pawns = ();
    type Learnt = super::nnue::PieceSquare;

    const TEMPO: i32 = 0;
    const OPTIONS: &'static [Spec] = &[PATTERN_FILE.spec];

    fn phase(&self) -> Phase {
        Phase::new(40 - self.occupied().len() as i32, 30)
    }

    fn material(&self, side: Side) -> Tapered {
        let count = |role| self.pieces(side, role).len() as i32;
        Tapered::flat(MAN * count(Role::Man) + KING * count(Role::King))
    }

    /// The squares are in the pattern file, so the simple evaluation is material alone.
    fn piece_squares(&self, _: Side) -> Tapered {
        Tapered::default()
    }

    fn pawn_key(&self) -> Key {
        Key::default()
    }

    fn pawns(&self) {}

    fn terms(&self, side: Side, (): &(), mut visit: impl FnMut(Term, Tapered)) {
        let kings = self.pieces(side, Role::King);
        visit("kings", FIRST_KING * i32::from(kings.any()) + KING_MOBILITY * self.king_reach(kings).len() as i32);
        visit("balance", IMBALANCE * imbalance(self.pieces(side, Role::Man)));
    }

    /// Three pieces do not beat a king, and a small lead seldom does.
    fn winning_chances(&self, leader: Side) -> i32 {
        let [ours, theirs] = [leader, !leader].map(|side| self.by_side(side).len());
        match (self.pieces(!leader, Role::King).any(), self.pieces(leader, Role::King).any()) {
            (true, _) if ours <= 3 => 6,
            (true, true) if ours <= theirs + 2 => 35,
            _ => 100,
        }
    }

    fn patterns(options: &Options) -> Result<Option<Arc<dyn Patterns<Self>>>, OptionError> {
        let patterns = match options.get(&PATTERN_FILE) {
            Some(path) => read(&path)
                .and_then(|text| grammar::parse(&text))
                .map_err(|cause| format!("{}: {cause}", path.display())),
            None => grammar::parse(BUILT_IN),
        };
        Ok(Some(Arc::new(patterns.map_err(|cause| OptionError::Refused { name: PATTERN_FILE.spec.name, cause })?)))
    }
}

fn imbalance(men: Bitboard) -> i32 {
    men.into_iter().map(|square| 2 * square.column() - 9).sum::<i32>().abs() / 2
}

fn read(path: &Path) -> Result<String, String> {
    // Opening a pipe could wait for ever.
    if !path.metadata().map_err(|error| error.to_string())?.is_file() {
        return Err("this is not a file".to_owned());
    }
    files::read_text(path, MAX_FILE_BYTES).map_err(|error| error.to_string())
}
