//! A map of the attacks round the enemy king. Without playing a check, it tells how promising that is, and nearly
//! always that it is no mate.

use crate::game::Game;
use crate::search::mate::{ProofNumber, REPLY};
use crate::shogi::{Bitboard, Move, Origin, Role, Shogi, Square, attacks};

/// A pawn may not be dropped to mate.
const MATING_DROPS: [Role; 6] = [Role::Gold, Role::Silver, Role::Knight, Role::Lance, Role::Rook, Role::Bishop];
/// These can be dropped on any empty square, and so into any check from afar.
const SURE_BLOCKS: [Role; 4] = [Role::Gold, Role::Silver, Role::Bishop, Role::Rook];

/// What a check's proof number is made of: [`REPLY`] for each flight, and these.
const EACH_FLIGHT_PAST_TWO: ProofNumber = 6;
const EACH_CAPTURE: ProofNumber = 6;
const BLOCKABLE: ProofNumber = 4;
const EACH_GAP_SQUARE: ProofNumber = 2;
const SACRIFICE: ProofNumber = 6;
const NO_VICTIM: ProofNumber = 2;

/// A move that gives check.
#[derive(Clone, Copy)]
pub(super) struct Check {
    pub mv: Move,
    /// The square that it leaves, if any.
    vacated: Bitboard,
    /// Next to the king, the other pieces attack no more than this afterwards.
    guarded: Bitboard,
}

/// How the mover's pieces bear on the enemy king.
pub(super) struct KingAttacks<'a> {
    position: &'a Shogi,
    king: Square,
    /// The squares next to the king.
    ring: Bitboard,
    /// Where else a check might not be blocked.
    afar: Bitboard,
    /// The pieces whose move may uncover a check.
    discoverers: Bitboard,
    /// The pieces that can get to a square from which they might mate.
    candidates: Bitboard,
    attacked: Bitboard,
    attacked_twice: Bitboard,
}

impl<'a> KingAttacks<'a> {
    /// None if there is no enemy king.
    #[inline(always)]
    pub fn new(position: &'a Shogi) -> Option<Self> {
        let (us, king) = (position.mover, position.king(!position.mover)?);
        let ring = attacks::steps(us, Role::King, king);
        let can_block = SURE_BLOCKS.iter().any(|&role| position.in_hand(!us, role) > 0);
        let afar = if can_block { attacks::steps(!us, Role::Knight, king) } else { !ring };
        let (discoverers, targets) = (position.discoverers(king), (ring | afar) & !position.by_side(us));
        let (mut candidates, mut attacked, mut attacked_twice) = (discoverers, Bitboard::EMPTY, Bitboard::EMPTY);
        for from in position.near_attackers(king) {
            let reach = position.reach(from);
            attacked_twice |= attacked & reach;
            attacked |= reach;
            if (reach & targets).any() {
                candidates |= Bitboard::of(from);
            }
        }
        Some(Self { position, king, ring, afar, discoverers, candidates, attacked, attacked_twice })
    }

    /// A move that mates at once, whenever there is one. The mover may be in check.
    #[inline]
    pub fn mating_move(&self) -> Option<Move> {
        self.mating_drop().or_else(|| self.candidates.into_iter().find_map(|from| self.mating_move_from(from)))
    }

    /// Visits every legal move that gives check. A promotion comes just before its twin.
    #[inline]
    pub fn checks(&self, mut visit: impl FnMut(Check)) {
        let (position, us) = (self.position, self.position.mover);
        let is_free = (position.checkers | position.pinned).is_empty();
        for from in position.near_attackers(self.king) | self.discoverers {
            let (reach, vacated) = (position.reach(from), Bitboard::of(from));
            position.piece_checks(self.king, self.discoverers, from, reach & !position.by_side(us), |mv| {
                if (is_free && position.king(us) != Some(from)) || position.is_legal(mv) {
                    visit(Check { mv, vacated, guarded: self.guarded_without(from, reach) });
                }
            });
        }
        for role in Role::IN_HAND.into_iter().filter(|&role| position.in_hand(us, role) > 0) {
            let squares = position.drops(role, position.checking_squares(role, self.king) & position.remedies());
            squares.into_iter().for_each(|to| visit(self.dropping(role, to)));
        }
    }

    /// Whether a check that can be blocked leaves the king no sure flight.
    #[inline]
    pub fn may_mate_from_afar(&self) -> bool {
        let mut found = false;
        self.checks(|check| {
            let is_distant =
                (check.vacated & self.discoverers).any() || attacks::between(self.king, check.mv.to()).any();
            found = found || (is_distant && self.flights(check).is_empty());
        });
        found
    }

    /// A check's initial proof number, mostly by counting the answers to it.
    #[inline]
    pub fn proof_number(&self, check: Check) -> ProofNumber {
        let (to, flights, captors) = (check.mv.to(), self.flights(check), self.captors(check));
        let is_sacrifice = flights.contains(to) || (captors.any() && !check.guarded.contains(to));
        let gap = if (check.vacated & self.discoverers).any() {
            1
        } else {
            attacks::between(self.king, to).len() as ProofNumber
        };
        let flights = flights.len() as ProofNumber;
        let estimate = REPLY * flights
            + EACH_FLIGHT_PAST_TWO * flights.saturating_sub(2)
            + EACH_CAPTURE * (ProofNumber::from(captors.any()) + ProofNumber::from(captors.more_than_one()))
            + BLOCKABLE * gap.min(1)
            + EACH_GAP_SQUARE * gap.min(4)
            + SACRIFICE * ProofNumber::from(is_sacrifice)
            + NO_VICTIM * ProofNumber::from(self.position.role_at(to).is_none());
        estimate.max(1)
    }

    #[inline]
    fn dropping(&self, role: Role, to: Square) -> Check {
        Check { mv: Move::new(Origin::Hand(role), to, false), vacated: Bitboard::EMPTY, guarded: self.attacked }
    }

    #[inline]
    fn mating_drop(&self) -> Option<Move> {
        let position = self.position;
        let targets = (self.ring & self.attacked | self.afar) & !position.occupied();
        MATING_DROPS.into_iter().filter(|&role| position.in_hand(position.mover, role) > 0).find_map(|role| {
            let squares = (position.checking_squares(role, self.king) & targets).into_iter();
            squares.map(|to| self.dropping(role, to)).find(|&check| self.mates(check)).map(|check| check.mv)
        })
    }

    #[inline]
    fn mating_move_from(&self, from: Square) -> Option<Move> {
        let (position, reach) = (self.position, self.position.reach(from));
        let (vacated, guarded) = (Bitboard::of(from), self.guarded_without(from, reach));
        let targets = self.ring & guarded | if self.discoverers.contains(from) { !self.ring } else { self.afar };
        let mut found = None;
        position.piece_checks(
            self.king,
            self.discoverers,
            from,
            reach & targets & !position.by_side(position.mover),
            |mv| {
                found = found.or_else(|| self.mates(Check { mv, vacated, guarded }).then_some(mv));
            },
        );
        found
    }

    /// What the other pieces attack, or might once the one with this `reach` is out of their way.
    #[inline]
    fn guarded_without(&self, from: Square, reach: Bitboard) -> Bitboard {
        let mut guarded = self.attacked_twice | self.attacked & !reach;
        for sniper in self.position.snipers(from, self.position.mover) {
            if (attacks::between(sniper, from) & self.position.occupied()).is_empty() {
                guarded |= attacks::line(sniper, from);
            }
        }
        guarded
    }

    /// Where the king can surely step out of a check.
    #[inline(always)]
    fn flights(&self, Check { mv, vacated, guarded }: Check) -> Bitboard {
        let (position, us) = (self.position, self.position.mover);
        let occupied = position.occupied() ^ vacated ^ Bitboard::of(self.king);
        let reach = attacks::of(us, position.landed_role(mv), mv.to(), occupied);
        self.ring & (!position.by_side(!us) | Bitboard::of(mv.to())) & !guarded & !reach
    }

    /// The pieces other than the king that attack the one that has moved.
    #[inline]
    fn captors(&self, check: Check) -> Bitboard {
        let occupied = self.position.occupied() ^ check.vacated;
        self.position.attackers(check.mv.to(), !self.position.mover, occupied) & !Bitboard::of(self.king)
    }

    #[inline]
    fn mates(&self, check: Check) -> bool {
        // What is not in line with the king cannot be pinned.
        let is_free = |captor| attacks::line(self.king, captor).is_empty();
        let is_answered = self.flights(check).any()
            || ((check.vacated & self.discoverers).is_empty() && self.captors(check).into_iter().any(is_free));
        if is_answered || !self.position.is_legal(check.mv) {
            return false;
        }
        let mut is_mate = true;
        self.position.play(check.mv).evasions(|_| is_mate = false);
        is_mate
    }
}
