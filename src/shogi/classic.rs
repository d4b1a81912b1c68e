//! The hand-written evaluation of shogi.

use super::{Bitboard, Role, Shogi, Square, attacks, material};
use crate::eval::{Handcrafted, KING_SAFETY_TERM, Phase, Tapered, Term};
use crate::game::{Key, Score, Side};

/// For each square a slider reaches.
const MOBILITY: [(Role, i32); 5] =
    [(Role::Lance, 3), (Role::Bishop, 6), (Role::Rook, 6), (Role::Horse, 5), (Role::Dragon, 4)];
const STEPPERS: [Role; 3] = [Role::Knight, Role::Silver, Role::Gold];
/// A gold, silver or horse by its distance from its own king, and any strong piece by that from the other.
const GUARDING: [i32; 9] = [0, 65, 42, 10, -10, -25, -35, -40, -40];
const BESIEGING: [i32; 9] = [0, 110, 110, 55, 20, 0, -10, -20, -25];
/// For each step of a pawn on the enemy king's files.
const PAWN_STORM: Tapered = Tapered(6, 10);
/// A file with no pawn lets one be dropped there.
const PAWN_DROP_FILE: Tapered = Tapered(8, 12);
const ROOK_ON_OPEN_FILE: Tapered = Tapered(30, 10);
const KNIGHT_UNDER_THREAT: Tapered = Tapered::flat(-45);
const LOOSE_GENERAL: Tapered = Tapered(-18, -25);
const PAWN_SHIELD: Tapered = Tapered(18, 25);
/// What each piece in hand adds to an attack.
const HAND_MENACE: [i32; Role::IN_HAND.len()] = [1, 2, 3, 5, 4, 7, 6];
/// For each point toward a declaration, once the king has entered.
const ENTERED_POINT: i32 = 15;
/// Times the square of the pieces that have entered, since each makes the rest safer.
const ENTERED_PIECES: i32 = 14;

/// What one side attacks.
#[derive(Clone, Copy, Debug, Default)]
struct Reach {
    once: Bitboard,
    twice: Bitboard,
    mobility: i32,
}

impl Reach {
    /// The king's own attacks are left out: it cannot defend itself.
    fn of(position: &Shogi, side: Side) -> Self {
        let mut reach = Self { once: position.pieces(side, Role::Pawn).advanced(side), ..Self::default() };
        for role in STEPPERS {
            position.pieces(side, role).into_iter().for_each(|from| reach.add(attacks::steps(side, role, from)));
        }
        for (role, worth) in MOBILITY {
            for from in position.pieces(side, role) {
                let attacked = attacks::of(side, role, from, position.occupied());
                reach.add(attacked);
                reach.mobility += worth * (attacked & !position.by_side(side)).len() as i32;
            }
        }
        reach
    }

    fn add(&mut self, attacked: Bitboard) {
        self.twice |= self.once & attacked;
        self.once |= attacked;
    }
}

impl Handcrafted for Shogi {
    /// The files on which each side has no pawn.
    type Pawns = [Bitboard; 2];
    type Learnt = super::nnue::PieceSquare;

    const TEMPO: i32 = 25;

    /// Pieces in hand and pieces in the enemy camp mark the endgame.
    fn phase(&self) -> Phase {
        let progress = |side: Side| {
            let held: u8 = self.hands[side][1..].iter().sum();
            i32::from(held) + (self.by_side(side) & Bitboard::promotion_zone(side)).len() as i32
        };
        Phase::new(progress(Side::First) + progress(Side::Second), 10)
    }

    fn material(&self, side: Side) -> Tapered {
        material::material(self, side)
    }

    fn piece_squares(&self, side: Side) -> Tapered {
        material::piece_squares(self, side)
    }

    fn pawn_key(&self) -> Key {
        let mix = |key: Key, pawns: u128| Key::nth(Key::nth(key.0 ^ pawns as u64).0 ^ (pawns >> 64) as u64);
        Side::BOTH.into_iter().fold(Key::default(), |key, side| mix(key, self.pieces(side, Role::Pawn).0))
    }

    fn pawns(&self) -> [Bitboard; 2] {
        Side::BOTH.map(|side| !self.pieces(side, Role::Pawn).files())
    }

    fn terms(&self, side: Side, open_files: &[Bitboard; 2], mut visit: impl FnMut(Term, Tapered)) {
        let (ours, theirs) = (Reach::of(self, side), Reach::of(self, !side));
        let generals = self.pieces(side, Role::Gold) | self.pieces(side, Role::Silver);
        let by_king = self.king(side).map_or(Bitboard::EMPTY, |king| attacks::steps(side, Role::King, king));
        visit("pawns", self.pawn_play(side, open_files[side]));
        visit("knights", KNIGHT_UNDER_THREAT * self.exposed_knights(side, open_files[!side]));
        visit("generals", LOOSE_GENERAL * (generals & !(ours.once | by_king)).len() as i32);
        visit("rooks", ROOK_ON_OPEN_FILE * (self.pieces(side, Role::Rook) & open_files[side]).len() as i32);
        visit("mobility", Tapered::flat(ours.mobility));
        visit("siege", self.king(!side).map_or(Tapered::default(), |king| self.siege(side, king)));
        let safety = |king| self.castle(side, king) + -self.danger(side, king, &ours, &theirs);
        visit(KING_SAFETY_TERM, self.king(side).map_or(Tapered::default(), safety));
        visit("entering king", Tapered::flat(self.entering(side)));
    }

    #[inline]
    fn amend(&self, score: Score) -> Score {
        Score::estimate(score.0 + self.entering(self.mover) - self.entering(!self.mover))
    }
}

impl Shogi {
    fn pawn_play(&self, side: Side, open_files: Bitboard) -> Tapered {
        let kings_files =
            self.king(!side).map_or(Bitboard::EMPTY, |king| attacks::steps(side, Role::King, king).files());
        let stormers = (self.pieces(side, Role::Pawn) & kings_files).into_iter();
        let droppable = if self.in_hand(side, Role::Pawn) > 0 { (open_files.len() as i32 / 9).min(3) } else { 0 };
        PAWN_STORM * stormers.map(|pawn| 6 - pawn.seen_by(side).rank()).sum::<i32>() + PAWN_DROP_FILE * droppable
    }

    /// A knight cannot retreat, so a pawn dropped in front of it wins it.
    fn exposed_knights(&self, side: Side, their_open_files: Bitboard) -> i32 {
        let heads = self.pieces(side, Role::Knight).advanced(side) & !self.occupied() & their_open_files;
        if self.in_hand(!side, Role::Pawn) > 0 { heads.len() as i32 } else { 0 }
    }

    fn siege(&self, side: Side, their_king: Square) -> Tapered {
        let small = self.all(Role::Pawn) | self.all(Role::Lance) | self.all(Role::Knight) | self.all(Role::King);
        let total: i32 =
            (self.by_side(side) & !small).into_iter().map(|piece| BESIEGING[piece.distance(their_king)]).sum();
        Tapered(total / 2, total)
    }

    fn castle(&self, side: Side, king: Square) -> Tapered {
        let guards = self.by_side(side) & (self.all(Role::Gold) | self.all(Role::Silver) | self.all(Role::Horse));
        let guarding = guards.into_iter().map(|guard| GUARDING[guard.distance(king)]).sum();
        let in_front =
            |pawn: &Square| pawn.distance(king) <= 2 && pawn.seen_by(side).rank() < king.seen_by(side).rank();
        let shield = self.pieces(side, Role::Pawn) & attacks::steps(side, Role::King, king).files();
        Tapered::flat(guarding) + PAWN_SHIELD * shield.into_iter().filter(in_front).count() as i32
    }

    /// Attacks beside the king count for more when they are unanswered, and when there are pieces to drop.
    fn danger(&self, side: Side, king: Square, ours: &Reach, theirs: &Reach) -> Tapered {
        let ring = attacks::steps(side, Role::King, king);
        let count = |squares: Bitboard| (squares & ring).len() as i32;
        let pressure =
            2 * count(theirs.once) + 3 * count(theirs.once & !ours.once) + 2 * count(theirs.twice & !ours.twice);
        let menace: i32 =
            HAND_MENACE.iter().zip(self.hands[!side]).map(|(worth, held)| worth * i32::from(held.min(2))).sum();
        let holes = count(!self.occupied() & !ours.once);
        let escapes = count(!self.by_side(side) & !theirs.once).min(3);
        Tapered::flat((pressure * (16 + menace + pressure) * (7 - escapes) / 10 + holes * menace).min(2000))
    }

    #[inline]
    fn entering(&self, side: Side) -> i32 {
        let entered = self.by_side(side) & Bitboard::promotion_zone(side);
        if (entered & self.all(Role::King)).is_empty() {
            return 0;
        }
        let (points, pieces) = (self.points(side, entered).min(31) as i32, entered.len().min(11) as i32);
        ENTERED_POINT * points + ENTERED_PIECES * pieces * pieces
    }
}
