//! What shogi tells the mate solver, against trying every move.

use marid::engine::{Notation, Side};
use marid::internals::game::Game;
use marid::internals::search::mate::{MateMove, Mating};
use marid::internals::shogi::{Diagram, Move, Role, Shogi};

fn sorted(mut moves: Vec<Move>) -> Vec<Move> {
    moves.sort_by_key(|&mv| Shogi::encode(mv));
    moves
}

/// Checks all the advice on a position, and returns its mates in one.
fn verify(position: &Shogi) -> Vec<Move> {
    let (sfen, legal) = (position.write(Notation::Native), sorted(position.legal_moves().to_vec()));
    let moves_of = |choices: Vec<MateMove<Move>>| {
        assert!(choices.first().is_none_or(|first| !first.can_wait), "{sfen}");
        for choice in &choices {
            assert!(!choice.numbers.contains(&0), "{sfen}");
            assert_eq!(position.mate_key_after(choice.mv), position.play(choice.mv).mate_key(), "{sfen}");
        }
        sorted(choices.iter().map(|choice| choice.mv).collect())
    };
    let (mut attacks, mut defences) = (Vec::new(), Vec::new());
    position.attacks(|choice| attacks.push(choice));
    position.defences(|choice| defences.push(choice));
    assert_eq!(moves_of(defences), legal, "{sfen}");

    let mut checks: Vec<_> = legal.into_iter().filter(|&mv| position.play(mv).in_check()).collect();
    assert_eq!(moves_of(attacks), checks, "{sfen}");
    checks.retain(|&mv| position.play(mv).count_moves() == 0);
    assert!(position.mating_move().map_or(checks.is_empty(), |mv| checks.contains(&mv)), "{sfen}");
    checks
}

#[test]
fn the_advice_holds_in_random_games() {
    let (mut rng, mut mates_seen) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..200 {
        let mut position = Shogi::start();
        for _ in 0..300 {
            let mates = verify(&position);
            mates_seen += usize::from(!mates.is_empty());
            let others: Vec<_> = position.legal_moves().into_iter().filter(|mv| !mates.contains(mv)).collect();
            let Some(mv) = rng.choice(others) else { break };
            position = position.play(mv);
        }
    }
    assert!(mates_seen > 500, "only {mates_seen} positions had a mate");
}

/// Games seldom have open boards and empty hands, where mates from afar, pins and double checks decide.
#[test]
fn the_advice_holds_among_scattered_pieces() {
    let (mut rng, mut mates_seen) = (fastrand::Rng::with_seed(2), 0);
    for _ in 0..150_000 {
        let mut diagram = Diagram { mover: Side::BOTH[rng.usize(..2)], ..Diagram::default() };
        for role in Role::IN_HAND.into_iter().flat_map(|role| [role; 2]) {
            let side = if rng.usize(..3) == 0 { !diagram.mover } else { diagram.mover };
            if rng.usize(..8) == 0 {
                diagram.hands[side][role as usize] += 1;
            } else {
                diagram.squares[rng.usize(..54)] = Some((side, role.promoted().filter(|_| rng.bool()).unwrap_or(role)));
            }
        }
        diagram.squares[rng.usize(..81)] = Some((diagram.mover, Role::King));
        diagram.squares[rng.usize(..27)] = Some((!diagram.mover, Role::King));
        if let Ok(position) = diagram.validate() {
            mates_seen += usize::from(!verify(&position).is_empty());
        }
    }
    assert!(mates_seen > 2000, "only {mates_seen} positions had a mate");
}
