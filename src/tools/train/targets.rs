//! What a network should say of each position of a game.

use crate::game::Outcome;
use crate::nnue::data::Example;
use crate::nnue::logistic;
use crate::search::Searchable;

/// How the teacher's winning chances are blended with what came later.
#[derive(Clone, Copy, Debug)]
pub struct Targets {
    /// The lead that counts as chances of 73%, in centipawns.
    pub scale: u16,
    /// The share of the game's result.
    pub result_weight: f32,
    /// That of the next position's chances, which are blended in turn, as in TD(λ).
    pub lambda: f32,
}

impl Targets {
    /// The quiet positions of a game, each with its mover's chances.
    pub fn of<G: Searchable>(self, game: &[Example<G>]) -> Vec<(&G, f32)> {
        let (mut targets, mut next) = (Vec::with_capacity(game.len()), None);
        for example in game.iter().rev() {
            let own = logistic(example.score.0 as f32 / f32::from(self.scale));
            // A random move has no example, and what follows it says nothing of what went before.
            let reply = next.filter(|&(position, _)| self.lambda > 0.0 && leads_to(example, position));
            let chances = blend(own, reply.map(|(_, chances)| 1.0 - chances), self.lambda);
            next = Some((&example.position, chances));
            if is_quiet(example) {
                let result = example.outcome.map(Outcome::points);
                targets.push((&example.position, blend(chances, result, self.result_weight)));
            }
        }
        targets.reverse();
        targets
    }
}

fn blend(chances: f32, other: Option<f32>, share: f32) -> f32 {
    other.map_or(chances, |other| chances + (other - chances) * share)
}

fn leads_to<G: Searchable>(Example { position, best, .. }: &Example<G>, next: &G) -> bool {
    best.is_some_and(|mv| position.play(mv).key() == next.key())
}

/// Quiescence search resolves checks and winning captures before it believes an evaluation.
fn is_quiet<G: Searchable>(Example { position, best, .. }: &Example<G>) -> bool {
    !(position.is_forced() || best.is_some_and(|mv| position.is_tactical(mv) && position.see_at_least(mv, 1)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::{Chess, Rules};
    use crate::game::{Game, Score};

    #[test]
    fn later_chances_count_up_to_a_random_move() {
        let start = Chess::read("4k3/pppp4/8/8/8/8/PPPP4/4K3 w - - 0 1", &Rules::default()).unwrap();
        let mut position = start;
        let mut game = Vec::new();
        for (text, score) in [("a2a3", 0), ("a7a6", 0), ("b2b3", 9000), ("b7b6", 0), ("c2c3", -9000)] {
            let best = position.read_move(text);
            game.push(Example { position, best, score: Score(score), outcome: None });
            position = position.play(best.unwrap());
        }
        game.remove(3);
        let targets = Targets { scale: 100, result_weight: 0.0, lambda: 0.5 }.of(&game);
        assert_eq!(targets.iter().map(|target| target.1).collect::<Vec<_>>(), [0.625, 0.25, 1.0, 0.0]);
    }
}
