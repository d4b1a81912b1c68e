//! Legal move generation.

use shakmaty::{Bitboard, Role, Square, attacks};

use super::board::color;
use super::{Chess, Move, MoveKind};
use crate::game::MoveClass;

/// Receives moves a set of targets at a time, so that counting them need not list them.
pub(super) trait MoveSink {
    /// The piece on `from` can go to each of `targets`.
    fn piece(&mut self, from: Square, targets: Bitboard, special: MoveKind);
    /// A pawn can go to each of `targets` from `step` squares before it.
    fn pawns(&mut self, step: i32, targets: Bitboard, special: MoveKind);
}

impl<F: FnMut(Move)> MoveSink for F {
    #[inline(always)]
    fn piece(&mut self, from: Square, targets: Bitboard, special: MoveKind) {
        targets.for_each(|to| self(Move::new(from, to, special)));
    }

    #[inline(always)]
    fn pawns(&mut self, step: i32, targets: Bitboard, special: MoveKind) {
        targets.for_each(|to| self(Move::new(Square::new((to as i32 - step) as u32 % 64), to, special)));
    }
}

/// Counts moves.
pub(super) struct MoveCounter(pub usize);

impl MoveSink for MoveCounter {
    #[inline(always)]
    fn piece(&mut self, _: Square, targets: Bitboard, _: MoveKind) {
        self.0 += targets.count();
    }

    #[inline(always)]
    fn pawns(&mut self, _: i32, targets: Bitboard, _: MoveKind) {
        self.0 += targets.count();
    }
}

impl Chess {
    /// Gives `sink` the legal moves of `class` that start in `origins` and end in `targets`.
    #[inline(always)]
    pub(super) fn moves(&self, class: MoveClass, origins: Bitboard, targets: Bitboard, sink: &mut impl MoveSink) {
        let (king, ours) = (self.king(self.mover), self.by_side(self.mover) & origins);
        let landings = targets & self.landings(class);
        if !self.checkers.more_than_one() {
            let remedies = self.checkers.first().map_or(Bitboard::FULL, |foe| attacks::between(king, foe).with(foe));
            self.piece_moves(ours, landings & remedies, sink);
            let pawns = ours & self.all(Role::Pawn);
            self.pawn_moves(class, pawns & !self.pinned, targets & remedies, sink);
            for pawn in pawns & self.pinned {
                self.pawn_moves(class, pawn.into(), targets & remedies & attacks::ray(king, pawn), sink);
            }
        }
        if let Some(square) = self.en_passant.filter(|&square| class != MoveClass::Quiet && targets.contains(square)) {
            self.en_passant_captures(square, ours)
                .for_each(|from| sink.piece(from, square.into(), MoveKind::EnPassant));
        }
        if ours.contains(king) {
            sink.piece(king, self.safe_for_king(attacks::king_attacks(king) & landings), MoveKind::None);
            if class != MoveClass::Tactical && self.checkers.is_empty() {
                let rooks = self.castling & self.by_side(self.mover) & targets;
                sink.piece(king, rooks.into_iter().filter(|&rook| self.can_castle(rook)).collect(), MoveKind::Castle);
            }
        }
    }

    /// Where a piece other than a pawn lands in a move of this class.
    #[inline(always)]
    fn landings(&self, class: MoveClass) -> Bitboard {
        match class {
            MoveClass::Tactical => self.by_side(!self.mover),
            MoveClass::Quiet => !self.occupied(),
            MoveClass::All => !self.by_side(self.mover),
        }
    }

    #[inline(always)]
    fn piece_moves(&self, ours: Bitboard, targets: Bitboard, sink: &mut impl MoveSink) {
        let (king, occupied) = (self.king(self.mover), self.occupied());
        let allowed = |from| if self.pinned.contains(from) { targets & attacks::ray(king, from) } else { targets };
        for from in ours & self.all(Role::Knight) & !self.pinned {
            sink.piece(from, attacks::knight_attacks(from) & targets, MoveKind::None);
        }
        for from in ours & self.diagonal_sliders() {
            sink.piece(from, attacks::bishop_attacks(from, occupied) & allowed(from), MoveKind::None);
        }
        for from in ours & self.straight_sliders() {
            sink.piece(from, attacks::rook_attacks(from, occupied) & allowed(from), MoveKind::None);
        }
    }

    /// Captures and promotions to a queen are tactical. Pushes and the lesser promotions are quiet.
    #[inline(always)]
    fn pawn_moves(&self, class: MoveClass, pawns: Bitboard, targets: Bitboard, sink: &mut impl MoveSink) {
        if pawns.is_empty() {
            return;
        }
        let up = self.mover.pick(8, -8);
        let (empty, prey) = (!self.occupied(), self.by_side(!self.mover) & targets);
        let pushes = advance(pawns, up) & empty;
        let west = (up - 1, advance(pawns.without(shakmaty::File::A), up - 1) & prey);
        let east = (up + 1, advance(pawns.without(shakmaty::File::H), up + 1) & prey);
        if class != MoveClass::Quiet {
            sink.pawns(west.0, west.1 & !Bitboard::BACKRANKS, MoveKind::None);
            sink.pawns(east.0, east.1 & !Bitboard::BACKRANKS, MoveKind::None);
        }
        if class != MoveClass::Tactical {
            let third_rank = color(self.mover).relative_rank(shakmaty::Rank::Third);
            sink.pawns(up, pushes & targets & !Bitboard::BACKRANKS, MoveKind::None);
            sink.pawns(2 * up, advance(pushes & third_rank, up) & empty & targets, MoveKind::None);
        }
        if (pushes | west.1 | east.1).intersects(Bitboard::BACKRANKS) {
            promotions(class, [west, east, (up, pushes & targets)], sink);
        }
    }

    /// The pawns among `origins` that can legally capture en passant on `square`.
    pub(super) fn en_passant_captures(&self, square: Square, origins: Bitboard) -> impl Iterator<Item = Square> {
        let pawns = attacks::pawn_attacks(color(!self.mover), square) & self.pieces(self.mover, Role::Pawn) & origins;
        pawns.into_iter().filter(move |&from| {
            let victim = Move::new(from, square, MoveKind::EnPassant).passed_pawn();
            let occupied = self.occupied().without(from).without(victim).with(square);
            self.attackers(self.king(self.mover), !self.mover, occupied).without(victim).is_empty()
        })
    }

    #[inline(always)]
    fn safe_for_king(&self, squares: Bitboard) -> Bitboard {
        let occupied = self.occupied().without(self.king(self.mover));
        let mut safe = squares;
        squares.for_each(|square| safe.set(square, self.attackers(square, !self.mover, occupied).is_empty()));
        safe
    }

    fn can_castle(&self, rook: Square) -> bool {
        let king = self.king(self.mover);
        let (king_to, rook_to) = Move::new(king, rook, MoveKind::Castle).castled_squares();
        let kings_path = attacks::between(king, king_to).with(king_to);
        // In Chess960 the rook itself may be all that shields the king's path.
        let others = self.occupied().without(king).without(rook);
        others.is_disjoint(kings_path | attacks::between(rook, rook_to).with(rook_to))
            && kings_path.into_iter().all(|square| self.attackers(square, !self.mover, others).is_empty())
    }
}

/// Moves every pawn by `step` squares. No pawn stands on a back rank, so none wraps round.
#[inline(always)]
fn advance(pawns: Bitboard, step: i32) -> Bitboard {
    Bitboard(pawns.0.rotate_left(step as u32 % 64))
}

fn promotions(class: MoveClass, steps: [(i32, Bitboard); 3], sink: &mut impl MoveSink) {
    let roles: &[Role] = match class {
        MoveClass::Tactical => &[Role::Queen],
        MoveClass::Quiet => &[Role::Knight, Role::Rook, Role::Bishop],
        MoveClass::All => &[Role::Queen, Role::Knight, Role::Rook, Role::Bishop],
    };
    for (step, targets) in steps {
        for &role in roles {
            sink.pawns(step, targets & Bitboard::BACKRANKS, MoveKind::Promotion(role));
        }
    }
}
