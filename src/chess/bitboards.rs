//! Sets of squares that the board, the written evaluation and the networks' inputs all need.

use shakmaty::{Bitboard, File, Role, Square, attacks};

use crate::game::Side;

/// Each square one step ahead.
#[inline(always)]
pub fn ahead(side: Side, squares: Bitboard) -> Bitboard {
    Bitboard(side.pick(squares.0 << 8, squares.0 >> 8))
}

/// Every square ahead on the same files.
#[inline(always)]
pub fn span(side: Side, squares: Bitboard) -> Bitboard {
    let fill = |span: u64, shift: u32| span | side.pick(span << shift, span >> shift);
    Bitboard(fill(fill(fill(ahead(side, squares).0, 8), 16), 32))
}

/// The squares to the west, and those to the east.
#[inline(always)]
pub fn west_and_east(squares: Bitboard) -> [Bitboard; 2] {
    [Bitboard(squares.without(File::A).0 >> 1), Bitboard(squares.without(File::H).0 << 1)]
}

/// Both of those.
#[inline(always)]
pub fn beside(squares: Bitboard) -> Bitboard {
    let [west, east] = west_and_east(squares);
    west | east
}

/// What a man attacks. Unlike [`attacks::attacks`] it is inlined, so a known role costs no jump.
#[inline(always)]
pub fn attacks_from(square: Square, side: Side, role: Role, occupied: Bitboard) -> Bitboard {
    match role {
        Role::Pawn => beside(ahead(side, square.into())),
        Role::Knight => attacks::knight_attacks(square),
        Role::Bishop => attacks::bishop_attacks(square, occupied),
        Role::Rook => attacks::rook_attacks(square, occupied),
        Role::Queen => attacks::queen_attacks(square, occupied),
        Role::King => attacks::king_attacks(square),
    }
}
