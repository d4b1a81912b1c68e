//! Generating only the moves that give check.

use crate::shogi::{Bitboard, Move, Origin, Role, Shogi, Square, attacks};

impl Shogi {
    /// Visits every legal move that gives check.
    #[inline]
    pub fn checks(&self, mut visit: impl FnMut(Move)) {
        let Some(king) = self.king(!self.mover) else { return };
        self.board_checks(king, |mv| {
            if self.is_legal(mv) {
                visit(mv);
            }
        });
        for role in Role::IN_HAND.into_iter().filter(|&role| self.in_hand(self.mover, role) > 0) {
            let drops = self.drops(role, self.checking_squares(role, king)).into_iter();
            let drops = drops.map(|to| Move::new(Origin::Hand(role), to, false));
            drops.filter(|&mv| self.checkers.is_empty() || self.is_legal(mv)).for_each(&mut visit);
        }
    }

    /// From where a piece of the mover's would attack the enemy king.
    #[inline(always)]
    pub(super) fn checking_squares(&self, role: Role, king: Square) -> Bitboard {
        attacks::of(!self.mover, role, king, self.occupied())
    }

    /// Visits the checks by pieces on the board. Some may not be legal. A promotion comes just before its twin.
    #[inline(always)]
    pub(super) fn board_checks(&self, king: Square, mut visit: impl FnMut(Move)) {
        let (us, zone, masks) = (self.mover, Bitboard::promotion_zone(self.mover), self.masks(king));
        let mut offer = |role: Role, pieces: Bitboard| {
            if pieces.is_empty() {
                return;
            }
            let plain = if role == Role::King { Bitboard::EMPTY } else { self.checking_squares(role, king) };
            let promoted = role.promoted().map(|role| self.checking_squares(role, king));
            for from in pieces {
                let reach = attacks::of(us, role, from, self.occupied()) & !self.army(us);
                let uncovering = if masks.contains(from) { !attacks::line(king, from) } else { Bitboard::EMPTY };
                let may_promote = if zone.contains(from) { reach } else { reach & zone };
                let promoting = promoted.map_or(Bitboard::EMPTY, |promoted| may_promote & (promoted | uncovering));
                let staying = reach & (plain | uncovering);
                for to in promoting | staying {
                    if promoting.contains(to) {
                        visit(Move::new(Origin::Board(from), to, true));
                    }
                    if staying.contains(to) {
                        visit(Move::new(Origin::Board(from), to, false));
                    }
                }
            }
        };
        // A pawn checks only from within two steps of the king.
        let near = attacks::steps(us, Role::King, king) & !Bitboard::far_ranks(!us, 1);
        offer(Role::Pawn, self.pieces(us, Role::Pawn) & (near.advanced(!us) | masks));
        for role in [Role::Gold, Role::Silver, Role::Knight, Role::Lance, Role::Dragon, Role::Horse, Role::Rook] {
            offer(role, self.pieces(us, role));
        }
        offer(Role::Bishop, self.pieces(us, Role::Bishop));
        offer(Role::King, self.pieces(us, Role::King) & masks);
    }

    /// The mover's pieces that alone stand between one of its sliders and the enemy king.
    #[inline(always)]
    fn masks(&self, king: Square) -> Bitboard {
        let [ahead, diagonal, straight] = attacks::unblocked(!self.mover, king);
        let sliders = ahead & self.all(Role::Lance)
            | diagonal & (self.all(Role::Bishop) | self.all(Role::Horse))
            | straight & (self.all(Role::Rook) | self.all(Role::Dragon));
        let snipers = (sliders & self.army(self.mover)).into_iter();
        let shields = snipers.map(|sniper| attacks::between(king, sniper) & self.occupied());
        shields.filter(|shields| !shields.more_than_one()).fold(Bitboard::EMPTY, |all, shield| all | shield)
            & self.army(self.mover)
    }
}
