//! Finding the captures that take the most pieces.

use arrayvec::ArrayVec;

use super::{Bitboard, Direction, Draughts, Move, Role, Square};

/// The longest captures found so far. There is room for several times as many as any known position has.
struct Longest {
    moves: ArrayVec<Move, { Move::PLACES }>,
    length: usize,
}

/// A capture under way. What it has taken stays on the board, where it blocks and cannot be taken again.
#[derive(Clone, Copy)]
struct Raid {
    from: Square,
    empty: Bitboard,
    prey: Bitboard,
    captured: Bitboard,
    length: usize,
}

impl Raid {
    #[inline]
    fn taking(self, victim: Bitboard) -> Self {
        Self { prey: self.prey ^ victim, captured: self.captured | victim, length: self.length + 1, ..self }
    }
}

impl Longest {
    /// Routes that end alike and take the same pieces are one move.
    #[inline]
    fn offer(&mut self, raid: Raid, landing: Bitboard) {
        let Some(to) = landing.first().filter(|_| raid.length >= self.length) else { return };
        if raid.length > self.length {
            self.length = raid.length;
            self.moves.clear();
        }
        let mv = Move::new(raid.from, to, raid.captured);
        if !self.moves.contains(&mv) {
            let _ = self.moves.try_push(mv);
        }
    }

    fn follow_man(&mut self, raid: Raid, at: Bitboard) {
        for direction in Direction::ALL {
            let victim = at.step(direction, raid.prey);
            let landing = victim.step(direction, raid.empty);
            if landing.any() {
                self.follow_man(raid.taking(victim), landing);
                self.offer(raid.taking(victim), landing);
            }
        }
    }

    fn follow_king(&mut self, raid: Raid, at: Bitboard, direction: Direction) {
        let victim = (at | at.slide(direction, raid.empty)).step(direction, raid.prey);
        let (raid, mut landing) = (raid.taking(victim), victim.step(direction, raid.empty));
        if landing.any() {
            // Going straight on is the same from every landing square.
            self.follow_king(raid, landing, direction);
        }
        while landing.any() {
            direction.across().into_iter().for_each(|turn| self.follow_king(raid, landing, turn));
            self.offer(raid, landing);
            landing = landing.step(direction, raid.empty);
        }
    }
}

impl Draughts {
    /// Visits the legal captures. Inlined, it would make every caller's stack frame larger than a page.
    #[inline(never)]
    pub(super) fn captures(&self, mut visit: impl FnMut(Move)) {
        let mut longest = Longest { moves: ArrayVec::new(), length: 1 };
        self.find_captures(&mut longest);
        longest.moves.iter().enumerate().for_each(|(place, mv)| visit(mv.placed(place)));
    }

    fn find_captures(&self, longest: &mut Longest) {
        let (empty, prey, men) = (!self.occupied(), self.army(!self.mover), self.pieces(self.mover, Role::Man));
        let raid = |from| Raid { from, empty: empty | Bitboard::of(from), prey, captured: Bitboard::EMPTY, length: 0 };
        for from in Direction::gather(|back| empty.step(back, prey).step(back, men)) {
            longest.follow_man(raid(from), Bitboard::of(from));
        }
        for from in self.pieces(self.mover, Role::King) {
            Direction::ALL.into_iter().for_each(|way| longest.follow_king(raid(from), Bitboard::of(from), way));
        }
        // Files store a capture by its place, which so does not depend on how it was found.
        longest.moves.sort_unstable();
    }
}
