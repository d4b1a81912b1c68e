//! The threat inputs of Marid's chess networks.

use shakmaty::{Bitboard, Role, attacks};

use super::PieceSquare;
use crate::chess::Chess;
use crate::game::Side;
use crate::nnue::{Change, FeatureSet, PLANE_FEATURES, Perspective, Threats, changed_squares};

/// Each role but the king has this many planes.
const KINDS: usize = 10;
const PLANES: usize = 5 * KINDS;

/// For each side and role: the pieces that each enemy role attacks, those that are undefended and those that hang, and
/// their attacks next to the enemy king; and of the pawns the passed ones, of the others their safe checks.
#[derive(Clone, Copy, Debug)]
pub struct ChessThreats {
    planes: [[u64; PLANES]; 2],
    mirrored: [bool; 2],
}

struct Attacks {
    by_role: [Bitboard; 6],
    all: Bitboard,
}

impl Attacks {
    #[inline(always)]
    fn of(position: &Chess, side: Side) -> Self {
        let mut attacks = Self { by_role: [Bitboard::EMPTY; 6], all: Bitboard::EMPTY };
        for (number, role) in Role::ALL.into_iter().enumerate() {
            attacks.by_role[number] = position.attacks_of(side, role);
            attacks.all |= attacks.by_role[number];
        }
        attacks
    }
}

#[inline(always)]
fn planes(position: &Chess, side: Side, ours: &Attacks, theirs: &Attacks) -> [u64; PLANES] {
    let (king, occupied) = (position.king(!side), position.occupied());
    let (diagonal, straight) = (attacks::bishop_attacks(king, occupied), attacks::rook_attacks(king, occupied));
    let checks = [attacks::knight_attacks(king), diagonal, straight, diagonal | straight];
    let safe = !(theirs.all | position.by_side(side));
    let mut planes = [0; PLANES];
    for (role, planes) in planes.as_chunks_mut::<KINDS>().0.iter_mut().enumerate() {
        let (pieces, reach) = (position.pieces(side, Role::ALL[role]), ours.by_role[role]);
        for (plane, attacked) in planes.iter_mut().zip(theirs.by_role) {
            *plane = (pieces & attacked).0;
        }
        planes[6] = (pieces & !ours.all).0;
        planes[7] = planes[6] & theirs.all.0;
        planes[8] = (reach & theirs.by_role[5]).0;
        planes[9] = if role == 0 { passed_pawns(position, side, theirs) } else { checks[role - 1] & reach & safe }.0;
    }
    planes
}

#[inline(always)]
fn passed_pawns(position: &Chess, side: Side, theirs: &Attacks) -> Bitboard {
    let stoppers = position.pieces(!side, Role::Pawn) | theirs.by_role[0];
    let fill = |squares: u64, shift: u32| squares | side.pick(squares >> shift, squares << shift);
    position.pieces(side, Role::Pawn) & !Bitboard([8, 16, 32].into_iter().fold(stoppers.0, fill))
}

impl Threats<Chess> for ChessThreats {
    #[inline(always)]
    fn of(position: &Chess) -> Self {
        let (white, black) = (Attacks::of(position, Side::First), Attacks::of(position, Side::Second));
        Self {
            planes: [planes(position, Side::First, &white, &black), planes(position, Side::Second, &black, &white)],
            mirrored: Side::BOTH.map(|side| PieceSquare::perspective(position, side).mirrored),
        }
    }
}

impl FeatureSet<Self> for ChessThreats {
    const NAME: &'static str = "attacked, undefended, king attacks, passed pawns";
    const FEATURES: usize = 2 * PLANES * PLANE_FEATURES;
    const KING_SQUARES: usize = 1;

    #[inline(always)]
    fn perspective(threats: &Self, side: Side) -> Perspective {
        Perspective { side, mirrored: threats.mirrored[side], king: 0 }
    }

    #[inline(always)]
    fn changes(threats: &Self, since: Option<&Self>, perspective: Perspective, mut visit: impl FnMut(usize, Change)) {
        let flip = perspective.side.pick(0, 56) | (7 * usize::from(perspective.mirrored));
        let before = since.map_or(&[[0; PLANES]; 2], |since| &since.planes);
        for owner in Side::BOTH {
            let first = usize::from(owner != perspective.side) * PLANES;
            changed_squares(
                &threats.planes[owner],
                &before[owner],
                #[inline(always)]
                |plane, square, change| visit((first + plane) * PLANE_FEATURES + (square ^ flip), change),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::Square;

    use super::*;
    use crate::chess::Rules;
    use crate::game::Game;

    #[test]
    fn each_plane_has_the_squares_that_it_names() {
        use Square::{A5, B5, D4, D5, E7, F7, F8};
        let position = Chess::read("6k1/6pp/2p5/PN1N4/3R4/8/1b1q1Q2/6K1 w - - 0 1", &Rules::default()).unwrap();
        let white = ChessThreats::of(&position).planes[0];
        let plane = |role: Role, kind: usize| Vec::from_iter(Bitboard(white[(role as usize - 1) * KINDS + kind]));
        assert_eq!(plane(Role::Knight, 0), [B5, D5], "attacked by a pawn");
        assert_eq!((plane(Role::Rook, 2), plane(Role::Rook, 4)), (vec![D4], vec![D4]), "by a bishop, and a queen");
        assert_eq!((plane(Role::Knight, 6), plane(Role::Knight, 7)), (vec![B5], vec![B5]), "undefended, and hanging");
        assert_eq!(plane(Role::Queen, 8), [F7, F8], "next to the king");
        assert_eq!(plane(Role::Pawn, 9), [A5], "passed");
        assert_eq!(plane(Role::Knight, 9), [E7], "a safe check, which that on f6 is not");
    }
}
