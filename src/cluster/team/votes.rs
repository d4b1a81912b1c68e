//! What the members think: counting a council's votes, and sharing out the moves by their rank.

use std::cmp::Reverse;

use super::options::Vote;
use crate::engine::Info;
use crate::game::Bound;

/// A score that was still falling when its search ended is taken to fall this much further, in centipawns.
const LIKELY_FALL: i32 = 30;

/// One member's best line.
#[derive(Clone, Debug)]
pub struct MemberLine {
    pub id: usize,
    pub weight: f64,
    /// It has at least one move.
    pub line: Info,
}

impl MemberLine {
    pub fn mv(&self) -> &String {
        &self.line.moves[0]
    }

    /// A move without a score comes last.
    fn rank(&self) -> impl Ord + use<> {
        let Info { score, bound, depth, .. } = self.line;
        let fall = if bound == Bound::Upper && !score.is_decisive() { LIKELY_FALL } else { 0 };
        (bound != Bound::None, score - fall, depth, Reverse(self.id))
    }
}

/// The lines that count.
#[derive(Debug, Default)]
pub struct Votes(pub Vec<MemberLine>);

impl Votes {
    /// Takes in the best of the moves of `share`, which outdates what was known of those.
    pub fn note_share(&mut self, candidate: MemberLine, share: &[String]) {
        let is_known = |old: &MemberLine| old.mv() == candidate.mv() && old.line.depth > candidate.line.depth;
        let kept = self.0.iter().find(|old| is_known(old)).cloned().unwrap_or(candidate);
        self.0.retain(|old| !share.contains(old.mv()) && old.mv() != kept.mv());
        self.0.push(kept);
    }

    /// Takes in a member's vote, in place of its earlier one.
    pub fn note_vote(&mut self, candidate: MemberLine) {
        self.0.retain(|old| old.id != candidate.id);
        self.0.push(candidate);
    }

    /// The line whose move is played. A tie in votes goes to the higher score.
    pub fn leader(&self, vote: Vote) -> Option<&MemberLine> {
        let support = |candidate: &MemberLine| match vote {
            Vote::Majority => {
                self.0.iter().filter(|other| other.mv() == candidate.mv()).map(|other| other.weight).sum()
            }
            Vote::Optimistic => f64::from(candidate.weight > 0.0),
        };
        self.0.iter().max_by(|one, other| support(one).total_cmp(&support(other)).then(one.rank().cmp(&other.rank())))
    }

    /// The least depth of the lines, if they are all for one move.
    pub fn agreed_depth(&self) -> Option<i32> {
        let is_unanimous = self.0.windows(2).all(|pair| pair[0].mv() == pair[1].mv());
        self.0.iter().map(|candidate| candidate.line.depth).min().filter(|_| is_unanimous)
    }

    /// Shares out `moves` among `ids`. The best so far get a member each, if possible the one that knows them, and
    /// a quarter of the members take the rest.
    pub fn share_out(&self, moves: &[String], ids: &[usize]) -> Vec<(usize, Vec<String>)> {
        let mut best: Vec<&MemberLine> = self.0.iter().collect();
        best.sort_by_key(|candidate| Reverse(candidate.rank()));
        best.truncate(ids.len() - ids.len().div_ceil(4));
        let (mut known, mut unassigned) = (Vec::<&MemberLine>::new(), Vec::new());
        for &candidate in &best {
            let is_at_hand = ids.contains(&candidate.id) && known.iter().all(|other| other.id != candidate.id);
            if is_at_hand { &mut known } else { &mut unassigned }.push(candidate);
        }
        let mut others = ids.iter().copied().filter(|&id| known.iter().all(|candidate| candidate.id != id));
        let alone =
            known.iter().map(|candidate| (candidate, candidate.id)).chain(unassigned.iter().zip(others.by_ref()));
        let mut shares: Vec<_> = alone.map(|(candidate, id)| (id, vec![candidate.mv().clone()])).collect();

        let rest: Vec<_> = moves.iter().filter(|&mv| best.iter().all(|candidate| candidate.mv() != mv)).collect();
        let others: Vec<usize> = others.take(rest.len()).collect();
        let part = |first| rest.iter().skip(first).step_by(others.len()).map(|&mv| mv.clone()).collect();
        shares.extend(others.iter().enumerate().map(|(first, &id)| (id, part(first))));
        shares
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Score;

    #[test]
    fn every_move_goes_to_exactly_one_member() {
        let mut rng = fastrand::Rng::with_seed(9);
        for _ in 0..2000 {
            let mut moves: Vec<String> = (0..rng.usize(1..40)).map(|number| number.to_string()).collect();
            let ids: Vec<usize> = (0..12).filter(|&id| id == 5 || rng.bool()).collect();
            let mut votes = Votes::default();
            for _ in 0..rng.usize(..12) {
                let moves = vec![moves[rng.usize(..moves.len())].clone()];
                let line = Info { moves, score: Score(rng.i32(-9..9)), bound: Bound::Exact, ..Info::default() };
                votes.note_share(MemberLine { id: rng.usize(..12), weight: 1.0, line }, &[]);
            }
            let shares = votes.share_out(&moves, &ids);
            let count = |id: &usize| shares.iter().filter(|share| share.0 == *id).count();
            assert!(shares.iter().all(|(id, share)| ids.contains(id) && count(id) == 1 && !share.is_empty()));
            let leader = votes.leader(Vote::Optimistic).filter(|_| ids.len() > 1);
            assert!(leader.is_none_or(|leader| shares.iter().any(|(_, share)| *share == [leader.mv().clone()])));
            let mut dealt: Vec<String> = shares.into_iter().flat_map(|(_, share)| share).collect();
            dealt.sort();
            moves.sort();
            assert_eq!(dealt, moves);
        }
    }
}
