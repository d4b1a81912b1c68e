//! Finding the captures that take the most pieces.

use arrayvec::ArrayVec;

use super::{Bitboard, Direction, Draughts, Move, Role, Square};

/// The longest captures found so far. There is room for several times as many as any known position has.
struct LongestCaptures {
    moves: ArrayVec<Move, { Move::PLACES }>,
    length: usize,
}

/// A capture under way. What it has taken stays on the board, where it blocks and cannot be taken again.
#[derive(Clone, Copy)]
struct CaptureSequence {
    from: Square,
    empty: Bitboard,
    prey: Bitboard,
    captured: Bitboard,
    length: usize,
}

impl CaptureSequence {
    #[inline]
    fn taking(self, victim: Bitboard) -> Self {
        Self { prey: self.prey ^ victim, captured: self.captured | victim, length: self.length + 1, ..self }
    }
}

impl LongestCaptures {
    /// Routes that end alike and take the same pieces are one move.
    #[inline]
    fn offer(&mut self, sequence: CaptureSequence, landing: Bitboard) {
        let Some(to) = landing.first().filter(|_| sequence.length >= self.length) else { return };
        if sequence.length > self.length {
            self.length = sequence.length;
            self.moves.clear();
        }
        let mv = Move::new(sequence.from, to, sequence.captured);
        if !self.moves.contains(&mv) {
            let _ = self.moves.try_push(mv);
        }
    }

    fn follow_man(&mut self, sequence: CaptureSequence, at: Bitboard) {
        for direction in Direction::ALL {
            let victim = at.step(direction, sequence.prey);
            let landing = victim.step(direction, sequence.empty);
            if landing.any() {
                self.follow_man(sequence.taking(victim), landing);
                self.offer(sequence.taking(victim), landing);
            }
        }
    }

    fn follow_king(&mut self, sequence: CaptureSequence, at: Bitboard, direction: Direction) {
        let victim = (at | at.slide(direction, sequence.empty)).step(direction, sequence.prey);
        let (sequence, mut landing) = (sequence.taking(victim), victim.step(direction, sequence.empty));
        if landing.any() {
            // Going straight on is the same from every landing square.
            self.follow_king(sequence, landing, direction);
        }
        while landing.any() {
            direction.across().into_iter().for_each(|turn| self.follow_king(sequence, landing, turn));
            self.offer(sequence, landing);
            landing = landing.step(direction, sequence.empty);
        }
    }
}

impl Draughts {
    /// Visits the legal captures. Inlined, it would make every caller's stack frame larger than a page.
    #[inline(never)]
    pub(super) fn captures(&self, mut visit: impl FnMut(Move)) {
        let mut longest = LongestCaptures { moves: ArrayVec::new(), length: 1 };
        self.find_captures(&mut longest);
        longest.moves.iter().enumerate().for_each(|(place, mv)| visit(mv.placed(place)));
    }

    fn find_captures(&self, longest: &mut LongestCaptures) {
        let (empty, prey, men) = (!self.occupied(), self.by_side(!self.mover), self.pieces(self.mover, Role::Man));
        let sequence = |from| CaptureSequence {
            from,
            empty: empty | Bitboard::of(from),
            prey,
            captured: Bitboard::EMPTY,
            length: 0,
        };
        for from in Direction::gather(|back| empty.step(back, prey).step(back, men)) {
            longest.follow_man(sequence(from), Bitboard::of(from));
        }
        for from in self.pieces(self.mover, Role::King) {
            Direction::ALL.into_iter().for_each(|way| longest.follow_king(sequence(from), Bitboard::of(from), way));
        }
        // Files store a capture by its place, which so does not depend on how it was found.
        longest.moves.sort_unstable();
    }
}
