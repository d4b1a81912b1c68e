//! Chess problems, in which the attacker may play any move.

use super::{Chess, Move};
use crate::game::{Game, MoveClass};
use crate::search::mate::Mating;

impl Mating for Chess {
    fn mating_move(&self) -> Option<Move> {
        let mates = |child: Self| child.in_check() && child.count_moves() == 0;
        let mut found = None;
        self.generate(MoveClass::All, |mv| found = found.or_else(|| mates(self.play(mv)).then_some(mv)));
        found
    }
}
