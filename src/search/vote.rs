//! Thread voting: choosing among the best lines of the threads of one search.

use super::PvLine;
use crate::game::{Game, Score};

/// What even the thread with the lowest score may cast for each ply of its depth, in centipawns.
const LEAST_LEAD: i32 = 6;

/// The place of the line to play. Each thread backs its move with its depth times its lead over the lowest score. The
/// quickest win overrules them, and a loss has no vote. A tie goes to the earlier line.
pub fn vote<G: Game>(lines: &[PvLine<G>]) -> usize {
    let voters = || lines.iter().filter(|line| !line.score.is_loss());
    let lowest = voters().map(|line| line.score).min().unwrap_or(Score::DRAW);
    let votes =
        |line: &PvLine<G>| if line.score.is_loss() { 0 } else { (line.score - lowest + LEAST_LEAD) * line.depth };
    let rank = |&(_, line): &(usize, &PvLine<G>)| {
        let allies = voters().filter(|other| other.moves[0] == line.moves[0]);
        (line.score.is_win().then_some(line.score), allies.map(|ally| i64::from(votes(ally))).sum::<i64>(), votes(line))
    };
    lines.iter().enumerate().rev().max_by_key(rank).map_or(0, |(place, _)| place)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::{Chess, Rules};
    use crate::game::Bound;

    fn winner(threads: &[(usize, Score, i32)]) -> usize {
        let moves = Chess::read("8/8/8/4k3/8/8/8/R3K3 w - - 0 1", &Rules::default()).unwrap().legal_moves();
        let line = |&(mv, score, depth): &(usize, Score, i32)| PvLine::<Chess> {
            score,
            depth,
            bound: Bound::Exact,
            ..PvLine::unsearched(moves[mv])
        };
        vote(&threads.iter().map(line).collect::<Vec<_>>())
    }

    #[test]
    fn the_deepest_thread_of_the_majority_wins() {
        assert_eq!(winner(&[(0, Score(20), 12), (1, Score(20), 10), (1, Score(20), 11)]), 2);
        assert_eq!(winner(&[(0, Score(20), 12), (1, Score(20), 12)]), 0);
        assert_eq!(winner(&[(0, Score(20), 12), (0, Score(20), 12), (1, Score(90), 11)]), 2);
    }

    #[test]
    fn the_quickest_mate_overrules_and_a_loss_is_avoided() {
        assert_eq!(winner(&[(0, Score::mate_in(9), 20), (0, Score::mate_in(9), 20), (1, Score::mate_in(5), 6)]), 2);
        assert_eq!(winner(&[(0, -Score::mate_in(4), 20), (1, Score(-900), 6)]), 1);
        assert_eq!(winner(&[(0, -Score::mate_in(8), 20), (1, -Score::mate_in(4), 20)]), 0);
    }
}
