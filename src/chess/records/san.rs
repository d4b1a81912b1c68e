//! Algebraic notation: read in all its forms, and written as SAN.

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, CastlingSide, File, Rank, Role};

use crate::chess::{Chess, Move, MoveKind};
use crate::game::{Game, MoveClass};
use crate::record::MoveError;

/// More than the letters of any move, and than the moves that fit a text without being ambiguous.
const FEW: usize = 16;

type Letters = ArrayVec<u8, FEW>;
type SanCandidates = ArrayVec<Move, FEW>;

/// What a text says about a move.
#[derive(Clone, Copy, Debug)]
struct SanPattern {
    /// None if the origin alone names the piece.
    role: Option<Role>,
    origins: Bitboard,
    targets: Bitboard,
    promotion: Option<Role>,
}

/// Marks of capture and check are often wrong or missing, so they count only where the rest leaves a choice.
pub(super) fn read(position: &Chess, text: &str) -> Result<Move, MoveError> {
    let letters = letters(text).ok_or(MoveError::Unreadable)?;
    let mut moves = match castling_wing(&letters) {
        Some(wing) => castlings(position, |mv| mv.wing() == wing),
        None => readings(position, letters, text.contains(['x', ':']))?,
    };
    if moves.len() > 1 && text.contains(['x', ':']) {
        narrow(&mut moves, |mv| is_capture(position, mv));
    }
    if moves.len() > 1 && text.contains(['+', '#']) && !matches!(moves[0].special(), MoveKind::Promotion(_)) {
        narrow(&mut moves, |mv| position.play(mv).in_check());
    }
    MoveError::only(&moves)
}

/// Whether `text` is shaped like a move, legal or not.
pub(super) fn is_move(text: &str) -> bool {
    let has_target = |letters: &Letters| letters.iter().any(u8::is_ascii_digit) && pattern(letters, false).is_some();
    letters(text).is_some_and(|letters| castling_wing(&letters).is_some() || has_target(&letters))
}

/// The letters and digits that matter, with figurines spelled out.
fn letters(text: &str) -> Option<Letters> {
    let text = text.trim().trim_end_matches(['+', '#', '!', '?']);
    let text = ["e.p.", "e.p", "ep"].into_iter().find_map(|suffix| text.strip_suffix(suffix)).unwrap_or(text);
    let mut letters = Letters::new();
    for c in text.chars() {
        let letter = match c {
            'x' | 'X' | '×' | ':' | '-' | '‐'..='—' | '=' | '/' | '(' | ')' | '+' | '#' | ' ' => continue,
            '♔'..='♟' => b"KQRBNP"[(c as usize - '♔' as usize) % 6],
            _ => u8::try_from(c).ok()?,
        };
        letters.try_push(letter).ok()?;
    }
    Some(letters)
}

fn castling_wing(letters: &[u8]) -> Option<CastlingSide> {
    let is_castling = matches!(letters.len(), 2 | 3) && letters.iter().all(|letter| b"O0o".contains(letter));
    is_castling.then(|| CastlingSide::from_king_side(letters.len() == 2))
}

/// The moves that fit the letters as they stand or, failing that, with their case mended: `nf3`, `bc4`, `E2E4`.
fn readings(position: &Chess, mut letters: Letters, captures: bool) -> Result<SanCandidates, MoveError> {
    let literal = pattern(&letters, captures).map(|pattern| candidates(position, pattern));
    if let Some(moves) = literal.clone().filter(|moves| !moves.is_empty()) {
        return Ok(moves);
    }
    // `Bxc6` with no such bishop is an error, and not `bxc6`.
    let is_bishops = letters.first() == Some(&b'B') && !letters.get(1).is_some_and(u8::is_ascii_digit);
    letters.make_ascii_lowercase();
    let as_pawn = pattern(&letters, captures).filter(|_| !is_bishops);
    letters.iter_mut().take(1).for_each(u8::make_ascii_uppercase);
    let mended = [as_pawn, pattern(&letters, captures)].into_iter().flatten();
    let mended = mended.map(|pattern| candidates(position, pattern)).max_by_key(|moves| !moves.is_empty());
    mended.or(literal).ok_or(MoveError::Unreadable)
}

fn pattern(letters: &[u8], captures: bool) -> Option<SanPattern> {
    let piece = |letter: &u8| Role::from_char(char::from(*letter));
    let file = |letter: &u8| File::from_char(char::from(*letter)).map(Bitboard::from);
    let rank = |letter: &u8| Rank::from_char(char::from(*letter)).map(Bitboard::from);
    let mut rest = letters;
    let role = rest.first().filter(|letter| letter.is_ascii_uppercase()).and_then(piece);
    rest = &rest[usize::from(role.is_some())..];
    // In `ab` the last letter is a file, and in `a8b` a bishop.
    let promotion = rest.last().filter(|&&last| last != b'b' || rest.len() > 2).and_then(piece);
    rest = &rest[..rest.len() - usize::from(promotion.is_some())];
    let pawn = role.or(Some(Role::Pawn));
    let (role, origins, targets) = match rest {
        [from, to] if role.is_none() && to.is_ascii_lowercase() && from != to => (pawn, file(from)?, file(to)?),
        [f, r] if role.is_none() && !captures => (pawn, file(f)?, file(f)? & rank(r)?),
        [f, r] => (pawn, Bitboard::FULL, file(f)? & rank(r)?),
        [from, f, r] => (pawn, file(from).or_else(|| rank(from))?, file(f)? & rank(r)?),
        [from_f, from_r, f, r] => (role, file(from_f)? & rank(from_r)?, file(f)? & rank(r)?),
        _ => return None,
    };
    Some(SanPattern { role, origins, targets, promotion })
}

fn candidates(position: &Chess, pattern: SanPattern) -> SanCandidates {
    let origins = pattern.origins & pattern.role.map_or(Bitboard::FULL, |role| position.all(role));
    // Castling may be written as the king's move, `e1g1` or `e1h1`, but only with its origin.
    let is_spelled_out = !pattern.origins.more_than_one();
    let mut moves = SanCandidates::new();
    position.moves(MoveClass::All, origins, pattern.targets, &mut |mv: Move| {
        let fits = pattern.promotion.is_none_or(|role| mv.special() == MoveKind::Promotion(role));
        if fits && (is_spelled_out || mv.special() != MoveKind::Castle) && !moves.is_full() {
            moves.push(mv);
        }
    });

    if moves.is_empty() && pattern.promotion.is_none() && is_spelled_out {
        return castlings(position, |mv| {
            origins.contains(mv.from()) && pattern.targets.contains(mv.castled_squares().0)
        });
    }
    moves
}

fn castlings(position: &Chess, fits: impl Fn(Move) -> bool) -> SanCandidates {
    let mut moves = SanCandidates::new();
    let rooks = position.castling & position.by_side(position.mover);
    position.moves(MoveClass::All, position.all(Role::King), rooks, &mut |mv| moves.extend(fits(mv).then_some(mv)));
    moves
}

/// Keeps the moves that fit, if any do.
fn narrow(moves: &mut SanCandidates, fits: impl Fn(Move) -> bool) {
    if moves.iter().any(|&mv| fits(mv)) {
        moves.retain(|mv| fits(*mv));
    }
}

fn is_capture(position: &Chess, mv: Move) -> bool {
    position.by_side(!position.mover).contains(mv.to()) || mv.special() == MoveKind::EnPassant
}

pub(super) fn write(position: &Chess, mv: Move) -> String {
    let mut text = String::with_capacity(8);
    if mv.special() == MoveKind::Castle {
        text.push_str(if mv.wing().is_king_side() { "O-O" } else { "O-O-O" });
    } else {
        write_origin(position, mv, &mut text);
        text.extend(is_capture(position, mv).then_some('x'));
        text.extend([mv.to().file().char(), mv.to().rank().char()]);
    }
    if let MoveKind::Promotion(role) = mv.special() {
        text.extend(['=', role.upper_char()]);
    }
    let next = position.play(mv);
    text.extend(next.in_check().then(|| if next.count_moves() == 0 { '#' } else { '+' }));
    text
}

/// The piece, and as much of its square as tells it from its rivals.
fn write_origin(position: &Chess, mv: Move, text: &mut String) {
    let from = mv.from();
    let Some(role) = position.role_at(from).filter(|&role| role != Role::Pawn) else {
        return text.extend(is_capture(position, mv).then_some(from.file().char()));
    };
    let origins = Bitboard::FULL.without(from);
    let others =
        candidates(position, SanPattern { role: Some(role), origins, targets: mv.to().into(), promotion: None });
    let rivals: Bitboard = others.into_iter().map(Move::from).collect();
    let needs_rank = rivals.intersects(from.file());
    let needs_file = if needs_rank { rivals.intersects(from.rank()) } else { rivals.any() };
    text.push(role.upper_char());
    text.extend(needs_file.then_some(from.file().char()));
    text.extend(needs_rank.then_some(from.rank().char()));
}
