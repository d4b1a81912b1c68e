//! Moves in Japanese: `７六歩(77)` with the origin, as KIF has them, or `５八金右` without, as KI2 and books do.

use super::names::{self, NUMERALS, WIDE_DIGITS, take, take_role, take_square};
use crate::game::Side;
use crate::record::MoveError;
use crate::shogi::{Bitboard, Move, Origin, Role, Shogi, Square};

/// The marks that may stand before each side's moves.
pub(super) const MARKS: [&[&str]; 2] = [&["▲", "☗", "▼"], &["△", "☖", "▽"]];

/// A word that tells a piece from others of its kind that reach the same square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Hint {
    Left,
    Right,
    Straight,
    Up,
    Back,
    Across,
}

const HINTS: [(Hint, &[&str]); 6] = [
    (Hint::Left, &["左"]),
    (Hint::Right, &["右"]),
    (Hint::Straight, &["直"]),
    (Hint::Up, &["上", "行", "入"]),
    (Hint::Back, &["引", "下"]),
    (Hint::Across, &["寄"]),
];

impl Hint {
    /// The pieces among `origins` that it describes, when `mover` takes one to `to`.
    fn select(self, origins: Bitboard, to: Square, mover: Side) -> Bitboard {
        let (to, seen) = (to.seen_by(mover), |square: Square| square.seen_by(mover));
        let files = || origins.into_iter().map(|from| seen(from).file());
        let fits = |from: Square| match self {
            Self::Left => Some(from.file()) == files().max(),
            Self::Right => Some(from.file()) == files().min(),
            Self::Straight => from.file() == to.file() && from.rank() > to.rank(),
            Self::Up => from.rank() > to.rank(),
            Self::Back => from.rank() < to.rank(),
            Self::Across => from.rank() == to.rank(),
        };
        keep(origins, |from| fits(seen(from)))
    }
}

/// What a text says about a move.
struct MovePattern {
    side: Option<Side>,
    /// None for `同`, the square of the last move.
    to: Option<Square>,
    role: Role,
    hints: Vec<Hint>,
    promotes: Option<bool>,
    origin: Option<Origin>,
}

fn pattern(text: &str) -> Option<MovePattern> {
    let text: String = text.split_whitespace().collect();
    let rest = &mut text.as_str();
    let side = Side::BOTH.into_iter().find(|&side| take(rest, MARKS[side]));
    let to = take_square(rest);
    (take(rest, &["同", "仝"]) || to.is_some()).then_some(())?;
    let to = to.or_else(|| take_square(rest));
    let role = take_role(rest)?;
    let hints = std::iter::from_fn(|| HINTS.into_iter().find(|hint| take(rest, hint.1)).map(|hint| hint.0)).collect();
    let promotes = if take(rest, &["成"]) { Some(true) } else { take(rest, &["不成", "生"]).then_some(false) };
    let mut origin = take(rest, &["打", "合"]).then_some(Origin::Hand(role));
    if take(rest, &["(", "（"]) {
        origin = Some(if take(rest, &["00"]) { Origin::Hand(role) } else { Origin::Board(take_square(rest)?) });
        take(rest, &[")", "）"]).then_some(())?;
    }
    rest.is_empty().then_some(MovePattern { side, to, role, hints, promotes, origin })
}

/// Whether `text` begins with a square and a piece, or with `同`.
pub(super) fn begins_a_move(mut text: &str) -> bool {
    take_square(&mut text).is_some() && take_role(&mut text.trim_start()).is_some() || take(&mut text, &["同", "仝"])
}

/// Whether all of `text` is shaped like a move.
pub(super) fn is_move(text: &str) -> bool {
    pattern(text).is_some()
}

/// Reads a move. `last` is where the move before it went.
pub(super) fn read(position: &Shogi, text: &str, last: Option<Square>) -> Result<Move, MoveError> {
    let MovePattern { side, to, role, mut hints, promotes, origin } = pattern(text).ok_or(MoveError::Unreadable)?;
    let to = to.or(last).ok_or(MoveError::Ambiguous)?;
    if side.is_some_and(|side| side != position.mover) {
        return Err(MoveError::Illegal);
    }
    // Left and right are meant among the pieces that move in the stated direction.
    hints.sort_by_key(|hint| matches!(hint, Hint::Left | Hint::Right));
    let origins =
        hints.iter().fold(rivals(position, role, to), |origins, hint| hint.select(origins, to, position.mover));
    let must_promote = Bitboard::far_ranks(position.mover, role.dead_ranks()).contains(to);
    let origins = origins.into_iter().map(Origin::Board).filter(|&from| origin.is_none_or(|stated| stated == from));
    let mut moves: Vec<_> = origins.map(|from| Move::new(from, to, promotes.unwrap_or(must_promote))).collect();
    moves.retain(|&mv| position.is_legal(mv));
    let may_drop = origin.is_none_or(|origin| origin == Origin::Hand(role)) && hints.is_empty() && promotes.is_none();
    if moves.is_empty() && may_drop && Role::IN_HAND.contains(&role) {
        moves.extend(Some(Move::new(Origin::Hand(role), to, false)).filter(|&mv| position.is_legal(mv)));
    }
    MoveError::only(&moves)
}

/// The mover's pieces of one kind that reach `to`, pinned or not.
fn rivals(position: &Shogi, role: Role, to: Square) -> Bitboard {
    keep(position.attackers(to, position.mover, position.occupied()), |from| position.role_at(from) == Some(role))
}

fn keep(squares: Bitboard, fits: impl Fn(Square) -> bool) -> Bitboard {
    squares.into_iter().filter(|&square| fits(square)).fold(Bitboard::EMPTY, |kept, square| kept | Bitboard::of(square))
}

/// The square and the piece.
fn write_target(position: &Shogi, mv: Move, last: Option<Square>) -> String {
    let (to, piece) = (mv.to(), names::kanji(position.moved_role(mv))[0]);
    if last == Some(to) {
        return format!("同　{piece}");
    }
    format!("{}{}{piece}", WIDE_DIGITS[to.file() as usize], NUMERALS[to.rank() as usize])
}

/// Writes a move as KIF does.
pub fn write_with_origin(position: &Shogi, mv: Move, last: Option<Square>) -> String {
    let origin =
        if let Origin::Board(from) = mv.origin() { format!("({})", names::digits(from)) } else { "打".into() };
    format!("{}{}{origin}", write_target(position, mv, last), if mv.promotes() { "成" } else { "" })
}

/// Writes a move without its origin.
pub(super) fn write(position: &Shogi, mv: Move, last: Option<Square>) -> String {
    let mut text = write_target(position, mv, last);
    let rivals = rivals(position, position.moved_role(mv), mv.to());
    let Origin::Board(from) = mv.origin() else { return text + if rivals.any() { "打" } else { "" } };
    text.extend(hints(position, mv, from, rivals).iter().map(|&hint| HINTS[hint as usize].1[0]));
    let could_promote = position.is_legal(Move::new(mv.origin(), mv.to(), true));
    text + if mv.promotes() {
        "成"
    } else if could_promote {
        "不成"
    } else {
        ""
    }
}

/// The fewest hints that single out the piece on `from`, by the federation's order of preference.
fn hints(position: &Shogi, mv: Move, from: Square, rivals: Bitboard) -> &'static [Hint] {
    use Hint::{Across, Back, Left, Right, Straight, Up};
    const CHOICES: [&[Hint]; 13] = [
        &[],
        &[Up],
        &[Back],
        &[Across],
        &[Straight],
        &[Left],
        &[Right],
        &[Left, Up],
        &[Right, Up],
        &[Left, Back],
        &[Right, Back],
        &[Left, Across],
        &[Right, Across],
    ];
    let is_slider = matches!(position.moved_role(mv), Role::Horse | Role::Dragon);
    let singles_out = |hints: &&[Hint]| {
        let left = hints.iter().rev().fold(rivals, |origins, hint| hint.select(origins, mv.to(), position.mover));
        left == Bitboard::of(from) && !(is_slider && hints.contains(&Straight))
    };
    CHOICES.into_iter().find(singles_out).unwrap_or_default()
}
