//! The threat inputs of Marid's chess networks. Each plane is one that tells much for how seldom it changes.

use shakmaty::{Bitboard, Rank, Role, attacks};

use super::features::{PieceSquare, flip};
use crate::chess::Chess;
use crate::chess::bitboards::{ahead, attacks_from, beside, span, west_and_east};
use crate::chess::board::color;
use crate::game::Side;
use crate::nnue::{Change, FeatureSet, PLANE_FEATURES, Relations, changed_squares};

/// The roles but pawn and king, each with the most moves that leave it cramped.
const PIECES: [(Role, usize); 4] = [(Role::Knight, 2), (Role::Bishop, 3), (Role::Rook, 3), (Role::Queen, 4)];
/// Where the second and third parts of a side's planes begin.
const PAWN_PLANES: usize = 20;
const OTHER_PLANES: usize = 26;
const PLANES: usize = 32;

/// For each side, the planes of its [`PIECES`], those of its pawns, and the others.
#[derive(Clone, Copy, Debug)]
pub struct Threats {
    planes: [u64; 2 * PLANES],
    mirrored: [bool; 2],
}

/// The squares that one side attacks.
struct Attacks {
    pawns: Bitboard,
    pieces: [Bitboard; PIECES.len()],
    king: Bitboard,
    all: Bitboard,
    twice: Bitboard,
    /// Its pieces that have few moves but to squares that enemy pawns attack.
    cramped: Bitboard,
}

impl Attacks {
    #[inline(always)]
    fn of(position: &Chess, side: Side) -> Self {
        let [west, east] = west_and_east(ahead(side, position.pieces(side, Role::Pawn)));
        let (pawns, king) = (west | east, attacks::king_attacks(position.king(side)));
        let (all, twice) = (pawns | king, west & east | pawns & king);
        let mut attacks = Self { pawns, pieces: Default::default(), king, all, twice, cramped: Bitboard::EMPTY };
        let open = !(position.attacks_of(!side, Role::Pawn) | position.by_side(side));
        attacks.add::<0>(position, side, open);
        attacks.add::<1>(position, side, open);
        attacks.add::<2>(position, side, open);
        attacks.add::<3>(position, side, open);
        attacks
    }

    #[inline(always)]
    fn add<const PIECE: usize>(&mut self, position: &Chess, side: Side, open: Bitboard) {
        let (role, few_moves) = PIECES[PIECE];
        for square in position.pieces(side, role) {
            let reach = attacks_from(square, side, role, position.occupied());
            self.twice |= self.all & reach;
            self.all |= reach;
            self.pieces[PIECE] |= reach;
            self.cramped.0 |= u64::from((reach & open).count() <= few_moves) << square as u32;
        }
    }
}

/// One side of a position, with what both attack.
struct View<'a> {
    position: &'a Chess,
    side: Side,
    ours: &'a Attacks,
    theirs: &'a Attacks,
}

impl View<'_> {
    #[inline(always)]
    fn fill(&self, planes: &mut [u64]) {
        let pinned = self.shields();
        store(self.pieces().as_flattened(), planes);
        store(&self.pawns(pinned), &mut planes[PAWN_PLANES..]);
        store(&self.others(pinned), &mut planes[OTHER_PLANES..]);
    }

    /// By role, the pieces that a lesser one attacks, that any does, that hang and that are cramped; and the safe checks.
    #[inline(always)]
    fn pieces(&self) -> [[Bitboard; PIECES.len()]; 5] {
        let &Self { position, side, ours, theirs } = self;
        let (king, occupied) = (position.king(!side), position.occupied());
        let (diagonal, straight) = (attacks::bishop_attacks(king, occupied), attacks::rook_attacks(king, occupied));
        let checks = [attacks::knight_attacks(king), diagonal, straight, diagonal | straight];
        let minors = theirs.pawns | theirs.pieces[0] | theirs.pieces[1];
        let own = PIECES.map(|(role, _)| position.pieces(side, role));
        [
            both(own, [theirs.pawns, theirs.pawns, minors, minors | theirs.pieces[2]]),
            both(own, [theirs.all; _]),
            both(own, [self.hanging(); _]),
            both(own, [ours.cramped; _]),
            both(both(checks, ours.pieces), [self.safe(); _]),
        ]
    }

    /// The pawns that hang, are outnumbered and are pinned; the passed ones that are free to take a step, and to go all
    /// the way; and the enemy pieces that a safe push would attack.
    #[inline(always)]
    fn pawns(&self, pinned: Bitboard) -> [Bitboard; 6] {
        let &Self { position, side, ours, theirs } = self;
        let (pawns, enemies) = (position.pieces(side, Role::Pawn), position.by_side(!side));
        let opposed = span(!side, position.pieces(!side, Role::Pawn));
        let passed = ahead(side, pawns & !(opposed | beside(opposed)));
        let barred = theirs.all & !ours.all | enemies;
        let steps = ahead(side, pawns) & !position.occupied();
        let leaps = ahead(side, steps & color(side).relative_rank(Rank::Third)) & !position.occupied();
        let pushes = (steps | leaps) & !(theirs.pawns | barred);
        [
            pawns & self.hanging(),
            pawns & self.outnumbered(),
            pawns & pinned,
            passed & !barred,
            passed & !(barred | span(!side, barred)),
            beside(ahead(side, pushes)) & enemies & !position.all(Role::Pawn),
        ]
    }

    /// The pieces that are outnumbered and pinned, and the enemy's that could uncover a check; and of the squares round
    /// the king, the safe ones, the attacked ones that it alone guards, and those attacked twice.
    #[inline(always)]
    fn others(&self, pinned: Bitboard) -> [Bitboard; 6] {
        let &Self { position, side, ours, theirs } = self;
        let pieces = position.by_side(side) & !(position.all(Role::Pawn) | position.all(Role::King));
        [
            pieces & self.outnumbered(),
            pieces & pinned,
            position.by_side(!side) & pinned,
            ours.king & self.safe(),
            ours.king & theirs.all & !ours.twice,
            ours.king & theirs.twice,
        ]
    }

    #[inline(always)]
    fn safe(&self) -> Bitboard {
        !(self.theirs.all | self.position.by_side(self.side))
    }

    #[inline(always)]
    fn hanging(&self) -> Bitboard {
        self.theirs.all & !self.ours.all
    }

    /// Attacked twice, and defended once.
    #[inline(always)]
    fn outnumbered(&self) -> Bitboard {
        self.theirs.twice & self.ours.all & !self.ours.twice
    }

    /// The men of either side that stand alone between our king and an enemy slider.
    #[inline(always)]
    fn shields(&self) -> Bitboard {
        let (position, king) = (self.position, self.position.king(self.side));
        let snipers = attacks::bishop_attacks(king, Bitboard::EMPTY) & position.diagonal_sliders()
            | attacks::rook_attacks(king, Bitboard::EMPTY) & position.straight_sliders();
        let mut shields = Bitboard::EMPTY;
        for sniper in snipers & position.by_side(!self.side) {
            let between = attacks::between(king, sniper) & position.occupied();
            shields |= if between.more_than_one() { Bitboard::EMPTY } else { between };
        }
        shields
    }
}

#[inline(always)]
fn both([a, b, c, d]: [Bitboard; 4], others: [Bitboard; 4]) -> [Bitboard; 4] {
    [a & others[0], b & others[1], c & others[2], d & others[3]]
}

#[inline(always)]
fn store(planes: &[Bitboard], bits: &mut [u64]) {
    for (bits, plane) in bits.iter_mut().zip(planes) {
        *bits = plane.0;
    }
}

impl Relations<Chess> for Threats {
    const NAME: &'static str = "threats";
    const FEATURES: usize = 2 * PLANES * PLANE_FEATURES;

    #[inline(always)]
    fn of(position: &Chess) -> Self {
        let (white, black) = (Attacks::of(position, Side::First), Attacks::of(position, Side::Second));
        let mut threats =
            Self { planes: [0; _], mirrored: Side::BOTH.map(|side| PieceSquare::perspective(position, side).mirrored) };
        // Hidden, or the compiler would keep each plane apart and then copy them all.
        let planes = std::hint::black_box(&mut threats.planes);
        View { position, side: Side::First, ours: &white, theirs: &black }.fill(&mut planes[..PLANES]);
        View { position, side: Side::Second, ours: &black, theirs: &white }.fill(&mut planes[PLANES..]);
        threats
    }

    #[inline(always)]
    fn mirrored(&self) -> [bool; 2] {
        self.mirrored
    }

    #[inline(always)]
    fn changes(&self, since: Option<&Self>, mut visit: impl FnMut([usize; 2], Change)) {
        // A viewer's own planes come first.
        let [white, black] =
            Side::BOTH.map(|side| side as usize * PLANES * PLANE_FEATURES + flip(side, self.mirrored[side]) as usize);
        changed_squares(
            &self.planes,
            since.map_or(&[0; 2 * PLANES], |since| &since.planes),
            #[inline(always)]
            |feature, change| visit([feature ^ white, feature ^ black], change),
        );
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::Square::{self, A1, A3, A4, B2, B5, C5, D1, D2, D4, D5, D8, E2, E7, F1, F2, F3, G1, H6};

    use super::*;
    use crate::chess::Rules;
    use crate::game::Game;

    /// Some of White's planes.
    fn planes<const N: usize>(fen: &str, first: usize, step: usize) -> [Vec<Square>; N] {
        let threats = Threats::of(&Chess::read(fen, &Rules::default()).unwrap());
        std::array::from_fn(|plane| Bitboard(threats.planes[first + step * plane]).into_iter().collect())
    }

    #[test]
    fn a_piece_is_attacked_hangs_is_cramped_or_can_check() {
        let knights = planes("6k1/6pp/2p5/1N1N4/3rP3/2P5/2P2P2/N5K1 w - - 0 1", 0, 4);
        assert_eq!(knights, [vec![B5, D5], vec![B5, D5], vec![B5], vec![A1], vec![E7]], "f6 is not safe");
        let rooks = planes("3r2k1/5ppp/8/8/8/1b6/5PPP/2RR2K1 w - - 0 1", 2, 4);
        assert_eq!(rooks, [vec![D1], vec![D1], vec![], vec![], vec![D8]]);
    }

    #[test]
    fn a_pawn_hangs_is_outnumbered_pinned_or_passed_or_can_threaten() {
        let pawns = planes("1k6/1n6/8/2b4P/r7/P1p5/1P3P2/6K1 w - - 0 1", PAWN_PLANES, 1);
        assert_eq!(pawns, [vec![B2], vec![A3], vec![F2], vec![F3, H6], vec![H6], vec![A4, C5]]);
    }

    #[test]
    fn pieces_are_outnumbered_or_pinned_and_the_king_has_room_or_not() {
        let others = planes("3rr1k1/8/1b6/8/3N4/2P3p1/4B3/4K1nr w - - 0 1", OTHER_PLANES, 1);
        assert_eq!(others, [vec![D4], vec![E2], vec![G1], vec![D1, F1, D2], vec![F2], vec![E2]]);
    }
}
