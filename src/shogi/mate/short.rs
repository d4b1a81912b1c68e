//! Mates in one and in three, found without playing the checks that plainly fail.

use std::cell::LazyCell;

use crate::game::Game;
use crate::search::mate::Mating;
use crate::shogi::{Bitboard, Move, Origin, Role, Shogi, Square, attacks};

/// A pawn may not be dropped to mate.
const MATING_DROPS: [Role; 6] = [Role::Gold, Role::Silver, Role::Knight, Role::Lance, Role::Rook, Role::Bishop];

impl Shogi {
    /// A move that mates at once, whenever there is one. The mover may be in check.
    pub fn mate_in_one(&self) -> Option<Move> {
        let king = self.king(!self.mover)?;
        let flights = LazyCell::new(|| self.flights(king));
        let mates = |mv| !self.has_plain_answer(mv, king, *flights) && self.is_legal(mv) && self.is_mate_after(mv);
        for role in MATING_DROPS.into_iter().filter(|&role| self.in_hand(self.mover, role) > 0) {
            let squares = (self.checking_squares(role, king) & !self.occupied()).into_iter();
            if let Some(mv) = squares.map(|to| Move::new(Origin::Hand(role), to, false)).find(|&mv| mates(mv)) {
                return Some(mv);
            }
        }
        let mut found = None;
        self.board_checks(king, |mv| found = found.or_else(|| mates(mv).then_some(mv)));
        found
    }

    /// A check after which every defence allows a mate in one, whenever there is one. It may itself be mate.
    pub fn mate_in_three(&self) -> Option<Move> {
        let mates = |check| {
            let (position, mut is_lost) = (self.play(check), true);
            position.defences(|mv| is_lost = is_lost && position.play(mv).mate_in_one().is_some());
            is_lost
        };
        let mut found = None;
        self.checks(|mv| found = found.or_else(|| mates(mv).then_some(mv)));
        found
    }

    /// Where the enemy king could step now.
    fn flights(&self, king: Square) -> Bitboard {
        let steps = (attacks::steps(self.mover, Role::King, king) & !self.army(!self.mover)).into_iter();
        let safe = steps.filter(|&to| self.attackers(to, self.mover, self.occupied()).is_empty());
        safe.fold(Bitboard::EMPTY, |flights, to| flights | Bitboard::of(to))
    }

    /// Whether the king can surely step out of a check, or the checker surely be taken.
    #[inline]
    fn has_plain_answer(&self, mv: Move, king: Square, flights: Bitboard) -> bool {
        let (us, to) = (self.mover, mv.to());
        let from = if let Origin::Board(from) = mv.origin() { Bitboard::of(from) } else { Bitboard::EMPTY };
        let occupied = (self.occupied() ^ from ^ Bitboard::of(king)) | Bitboard::of(to);
        let is_guarded = |square| (self.attackers(square, us, occupied) & !from).any();
        let open = flights & !attacks::of(us, self.landed_role(mv), to, occupied);
        // Only a piece that leaves a square can open a line to a flight.
        if open.any() && (from.is_empty() || !open.into_iter().all(is_guarded)) {
            return true;
        }
        if attacks::steps(us, Role::King, king).contains(to) && !is_guarded(to) {
            return true;
        }
        // What is not in line with the king can neither be pinned nor uncover a second check.
        let is_aside = |square| attacks::line(king, square).is_empty();
        from.into_iter().all(is_aside)
            && self
                .attackers(to, !us, occupied | Bitboard::of(king))
                .into_iter()
                .any(|foe| foe != king && is_aside(foe))
    }

    fn is_mate_after(&self, check: Move) -> bool {
        self.play(check).count_moves() == 0
    }
}
