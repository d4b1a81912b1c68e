//! Pawn structure and passed pawns.

use shakmaty::{Bitboard, Role, Square};

use super::{advancement, count, material};
use crate::chess::Chess;
use crate::chess::bitboards::{ahead, beside, span};
use crate::chess::board::color;
use crate::eval::Tapered;
use crate::game::Side;

const DOUBLED: Tapered = Tapered(-8, -22);
const ISOLATED: Tapered = Tapered(-10, -12);
const BACKWARD: Tapered = Tapered(-8, -8);
/// By rank, for a pawn that is defended by another or stands beside one.
const CONNECTED: [i32; 8] = [0, 3, 7, 9, 16, 32, 55, 0];
/// By rank.
const PASSED: [i32; 8] = [0, 6, 8, 20, 42, 78, 125, 0];
const UNSTOPPABLE: Tapered = Tapered::flat(450);

/// What one side's pawns show by themselves.
#[derive(Clone, Copy, Debug)]
pub struct PawnStructure {
    pub(super) structure: Tapered,
    pub(super) passed: Bitboard,
    pub(super) attacks: Bitboard,
    /// The squares they attack now or could after advancing.
    pub(super) future_attacks: Bitboard,
}

impl PawnStructure {
    pub(super) fn study(position: &Chess, side: Side) -> Self {
        let (ours, theirs) = (position.pieces(side, Role::Pawn), position.pieces(!side, Role::Pawn));
        let (attacks, future_attacks) = (beside(ahead(side, ours)), beside(span(side, ours)));
        let isolated = ours & !beside(ours | span(side, ours) | span(!side, ours));
        let backward = ahead(!side, ahead(side, ours) & beside(ahead(!side, theirs)) & !future_attacks) & !isolated;
        let connected = (ours & (attacks | beside(ours))).into_iter().map(|pawn| CONNECTED[advancement(side, pawn)]);
        let (behind_ours, facing_theirs) = (span(!side, ours), span(!side, theirs));
        Self {
            structure: DOUBLED * count(ours & behind_ours)
                + ISOLATED * count(isolated)
                + BACKWARD * count(backward)
                + Tapered::flat(connected.sum()),
            passed: ours & !(behind_ours | facing_theirs | beside(facing_theirs)),
            attacks,
            future_attacks,
        }
    }
}

/// A passed pawn is worth more when nothing blocks it, and when its own king is the nearer.
pub(super) fn passed(position: &Chess, side: Side, passed: Bitboard) -> Tapered {
    let worth = |stop: Square| {
        let base = PASSED[advancement(side, stop) - 1];
        let distance = |side| position.king(side).distance(stop).min(5) as i32;
        let freedom = if position.occupied().contains(stop) { 60 } else { 100 };
        Tapered(base / 2, base + base * (2 * distance(!side) - distance(side) - 3) / 10).percent(freedom)
    };
    ahead(side, passed).into_iter().map(worth).sum()
}

/// The rule of the square: a pawn that a lone king cannot catch will queen.
pub(super) fn unstoppable(position: &Chess, side: Side, passed: Bitboard) -> Tapered {
    let escapes = |pawn: Square| {
        let goal = Square::from_coords(pawn.file(), color(!side).backrank());
        let chase = position.king(!side).distance(goal) as usize;
        let run = (7 - advancement(side, pawn)).min(5) + usize::from(position.mover != side);
        run < chase && span(side, pawn.into()).is_disjoint(position.occupied())
    };
    UNSTOPPABLE
        * i32::from(passed.any() && material::non_pawns(position, !side) == 0 && passed.into_iter().any(escapes))
}
