//! Knights, bishops, rooks and queens.

use shakmaty::{Bitboard, Rank, Role};

use super::pawns::PawnStructure;
use super::{advancement, attacks_of, count};
use crate::chess::Chess;
use crate::chess::board::color;
use crate::eval::Tapered;
use crate::game::Side;

const KNIGHT_OUTPOST: Tapered = Tapered(28, 16);
const BISHOP_OUTPOST: Tapered = Tapered(16, 6);
const BISHOP_PAIR: Tapered = Tapered(28, 52);
const PAWN_ON_BISHOPS_COLOUR: Tapered = Tapered(-2, -5);
/// For each side that has no pawn on the rook's file.
const OWN_FILE_OPEN: Tapered = Tapered(16, 8);
const WHOLE_FILE_OPEN: Tapered = Tapered(20, 2);
const ROOK_ON_SEVENTH: Tapered = Tapered(12, 22);
/// For each minor piece still at home when the queen has left it.
const EARLY_QUEEN: Tapered = Tapered(-6, 0);
/// For each piece: the worth of a safe square, and how many it usually has.
const MOBILITY: [(Role, Tapered, i32); 4] = [
    (Role::Knight, Tapered(6, 5), 4),
    (Role::Bishop, Tapered(5, 5), 6),
    (Role::Rook, Tapered(3, 4), 6),
    (Role::Queen, Tapered(1, 3), 12),
];
const PAWN_THREAT: Tapered = Tapered(45, 35);
const MINOR_THREAT: Tapered = Tapered(32, 22);

/// Squares in the enemy's half, or just short of it, that a pawn defends and no enemy pawn can ever attack.
fn outposts(side: Side, pawns: &[PawnStructure; 2], pieces: Bitboard) -> i32 {
    let secure = pieces & pawns[side].attacks & !pawns[!side].future_attacks;
    secure.into_iter().filter(|&square| (3..=5).contains(&advancement(side, square))).count() as i32
}

pub(super) fn knights(position: &Chess, side: Side, pawns: &[PawnStructure; 2]) -> Tapered {
    KNIGHT_OUTPOST * outposts(side, pawns, position.pieces(side, Role::Knight))
}

pub(super) fn bishops(position: &Chess, side: Side, pawns: &[PawnStructure; 2]) -> Tapered {
    let (bishops, own_pawns) = (position.pieces(side, Role::Bishop), position.pieces(side, Role::Pawn));
    let colours = [Bitboard::LIGHT_SQUARES, Bitboard::DARK_SQUARES];
    BISHOP_OUTPOST * outposts(side, pawns, bishops)
        + BISHOP_PAIR * i32::from(colours.iter().all(|&squares| bishops.intersects(squares)))
        + PAWN_ON_BISHOPS_COLOUR
            * colours.iter().map(|&squares| count(bishops & squares) * count(own_pawns & squares)).sum()
}

pub(super) fn rooks(position: &Chess, side: Side) -> Tapered {
    let king_is_back = advancement(side, position.king(!side)) == 7;
    let bonus = |rook: shakmaty::Square| {
        let pawns = position.all(Role::Pawn) & rook.file();
        OWN_FILE_OPEN * i32::from(pawns.is_disjoint(position.by_side(side)))
            + WHOLE_FILE_OPEN * i32::from(pawns.is_empty())
            + ROOK_ON_SEVENTH * i32::from(king_is_back && advancement(side, rook) == 6)
    };
    position.pieces(side, Role::Rook).into_iter().map(bonus).sum()
}

pub(super) fn queens(position: &Chess, side: Side) -> Tapered {
    let home = Bitboard::from(color(side).backrank());
    let out = position.pieces(side, Role::Queen) & !home.with(color(side).relative_rank(Rank::Second));
    let minors = position.pieces(side, Role::Knight) | position.pieces(side, Role::Bishop);
    EARLY_QUEEN * (count(out) * count(minors & home))
}

pub(super) fn mobility(position: &Chess, side: Side, pawns: &[PawnStructure; 2]) -> Tapered {
    let safe = !(position.pieces(side, Role::Pawn) | position.pieces(side, Role::King) | pawns[!side].attacks);
    let of_kind = |(role, worth, usual): (Role, Tapered, i32)| {
        worth * attacks_of(position, side, role).map(|attacked| count(attacked & safe) - usual).sum()
    };
    MOBILITY.into_iter().map(of_kind).sum()
}

pub(super) fn threats(position: &Chess, side: Side, pawns: &[PawnStructure; 2]) -> Tapered {
    let non_pawns = position.by_side(!side) & !(position.all(Role::Pawn) | position.all(Role::King));
    let minors = attacks_of(position, side, Role::Knight).chain(attacks_of(position, side, Role::Bishop));
    PAWN_THREAT * count(pawns[side].attacks & non_pawns)
        + MINOR_THREAT * minors.map(|attacked| count(attacked & non_pawns & position.straight_sliders())).sum()
}
