//! The moves that give check, and those that answer one.

use std::ops::BitOr;

use crate::game::MoveClass;
use crate::shogi::{Bitboard, Move, Origin, Role, Shogi, Square, attacks};

/// For each square, those up to two steps away.
static VICINITIES: [Bitboard; Square::COUNT] = boxes(-2, 2);
/// For each attacker and each square of the enemy king, from where a piece that does not slide can check in one
/// move. A knight comes from four ranks away.
static APPROACHES: [[Bitboard; Square::COUNT]; 2] = [boxes(-2, 4), boxes(-4, 2)];

/// For each square, those up to two files away and within these ranks of it.
const fn boxes(first_rank: i32, last_rank: i32) -> [Bitboard; Square::COUNT] {
    let mut table = [Bitboard::EMPTY; Square::COUNT];
    let mut entry = 0;
    while entry < Square::COUNT * Square::COUNT {
        let (centre, other) = (Square((entry / Square::COUNT) as u8), Square((entry % Square::COUNT) as u8));
        let ranks = other.rank() - centre.rank();
        if (other.file() - centre.file()).abs() <= 2 && first_rank <= ranks && ranks <= last_rank {
            table[centre.index()].0 |= Bitboard::of(other).0;
        }
        entry += 1;
    }
    table
}

#[inline]
pub(super) fn vicinity(square: Square) -> Bitboard {
    VICINITIES[square.index()]
}

impl Shogi {
    /// Visits every legal answer to a check. Drops come last, and of those the nearest to the king first.
    #[inline]
    pub(super) fn evasions(&self, mut visit: impl FnMut(Move)) {
        let (us, remedies) = (self.mover, self.remedies());
        let Some(king) = self.king(us) else { return };
        for to in attacks::steps(us, Role::King, king) & !self.by_side(us) {
            if self.is_safe_step(king, to) {
                visit(Move::new(Origin::Board(king), to, false));
            }
        }
        // A pinned piece cannot get to the line of another check.
        let free = !(self.pinned | Bitboard::of(king));
        for to in remedies {
            for from in self.attackers(to, us, self.occupied()) & free {
                let role = self.role_at(from).unwrap_or(Role::Pawn);
                self.visit_choices(role, MoveClass::All, from, Bitboard::of(to), &mut visit);
            }
        }
        let mut gap = remedies & !self.checkers;
        if gap.any() {
            let drops = Role::IN_HAND.map(|role| self.drops(role, gap));
            while let Some(to) = if gap.first() < Some(king) { gap.last() } else { gap.first() } {
                gap ^= Bitboard::of(to);
                let roles = Role::IN_HAND.into_iter().filter(|&role| drops[role as usize].contains(to));
                roles.for_each(|role| visit(Move::new(Origin::Hand(role), to, false)));
            }
        }
    }

    /// From where a piece of the mover's would attack the enemy king.
    #[inline(always)]
    pub(super) fn checking_squares(&self, role: Role, king: Square) -> Bitboard {
        if role == Role::King { Bitboard::EMPTY } else { attacks::of(!self.mover, role, king, self.occupied()) }
    }

    /// The mover's pieces that might check the enemy king in one move, or attack a square next to it.
    #[inline(always)]
    pub(super) fn near_attackers(&self, king: Square) -> Bitboard {
        let sliders = [Role::Lance, Role::Bishop, Role::Horse, Role::Rook, Role::Dragon].map(|role| self.all(role));
        self.by_side(self.mover) & sliders.into_iter().fold(APPROACHES[self.mover][king.index()], BitOr::bitor)
    }

    /// What the mover's piece on a square attacks.
    #[inline(always)]
    pub(super) fn reach(&self, from: Square) -> Bitboard {
        attacks::of(self.mover, self.role_at(from).unwrap_or(Role::Pawn), from, self.occupied())
    }

    /// Visits a piece's checks on `targets`, which it must reach. Some may leave its own king in check. A promotion
    /// comes just before its twin.
    #[inline(always)]
    pub(super) fn piece_checks(
        &self,
        king: Square,
        discoverers: Bitboard,
        from: Square,
        targets: Bitboard,
        mut visit: impl FnMut(Move),
    ) {
        let Some(role) = self.role_at(from).filter(|_| targets.any()) else { return };
        let uncovering = if discoverers.contains(from) { !attacks::line(king, from) } else { Bitboard::EMPTY };
        let checking = |role| self.checking_squares(role, king) | uncovering;
        let (promoting, staying) = self.promotion_choices(role, MoveClass::All, from, targets);
        let promoting = if promoting.any() { promoting & checking(role.promoted().unwrap_or(role)) } else { promoting };
        let staying = staying & checking(role);
        for to in promoting | staying {
            if promoting.contains(to) {
                visit(Move::new(Origin::Board(from), to, true));
            }
            if staying.contains(to) {
                visit(Move::new(Origin::Board(from), to, false));
            }
        }
    }

    /// The mover's pieces that alone stand between one of its sliders and the enemy king.
    #[inline(always)]
    pub(super) fn discoverers(&self, king: Square) -> Bitboard {
        let snipers = self.snipers(king, self.mover).into_iter();
        let shields = snipers.map(|sniper| attacks::between(king, sniper) & self.occupied());
        shields.filter(|shields| !shields.more_than_one()).fold(Bitboard::EMPTY, |all, shield| all | shield)
            & self.by_side(self.mover)
    }
}
