//! Shogi's generators of checks and defences, and its short mate tests, against trying every move.

use marid::game::{Game, Notation};
use marid::search::mate::Mating;
use marid::shogi::Shogi;

#[test]
fn checks_and_short_mates_agree_with_brute_force() {
    let (mut rng, mut mates_seen) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..400 {
        let mut position = Shogi::start();
        for _ in 0..300 {
            let sfen = || position.write(Notation::Native);
            let mut checks: Vec<_> =
                position.legal_moves().into_iter().filter(|&mv| position.play(mv).in_check()).collect();
            let mut generated = Vec::new();
            position.checks(|mv| generated.push(mv));
            checks.sort_by_key(|&mv| Shogi::encode(mv));
            generated.sort_by_key(|&mv| Shogi::encode(mv));
            assert_eq!(generated, checks, "{}", sfen());

            let mut defences = Vec::new();
            position.defences(|mv| defences.push(mv));
            let moves = position.legal_moves();
            assert!(defences.len() == moves.len() && moves.iter().all(|mv| defences.contains(mv)), "{}", sfen());

            let mates_in_three = |&check: &_| {
                let checked = position.play(check);
                checked.legal_moves().iter().all(|&mv| checked.play(mv).mate_in_one().is_some())
            };
            assert_eq!(
                position.mate_in_three().as_ref().is_some_and(mates_in_three),
                checks.iter().any(mates_in_three),
                "{}",
                sfen()
            );

            checks.retain(|&mv| position.play(mv).count_moves() == 0);
            match position.mate_in_one() {
                Some(mv) => assert!(checks.contains(&mv), "{}", sfen()),
                None => assert!(checks.is_empty(), "{}", sfen()),
            }
            mates_seen += usize::from(!checks.is_empty());
            let Some(mv) =
                rng.choice(position.legal_moves().into_iter().filter(|mv| !checks.contains(mv)).collect::<Vec<_>>())
            else {
                break;
            };
            position = position.play(mv);
        }
    }
    assert!(mates_seen > 1000, "only {mates_seen} positions had a mate");
}
