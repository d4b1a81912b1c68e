//! Playing below full strength, as a weaker player does: looking less far, and misjudging the moves that look best.
//!
//! The search gets few nodes and is asked for several lines. One of those is drawn, the likelier the better it scores,
//! so small slips are common, large ones rare, and a move that the search saw no point in is never played.

use fastrand::Rng;

use super::{Answer, Choice, Event, Info, Listener};
use crate::endgame::TablebaseProber;
use crate::game::Bound;
use crate::options::{Options, Setting, Spec};
use crate::search::{Searchable, Task};

const FULL: i32 = 20;

/// How well games are played.
pub const SKILL_LEVEL: Setting<i32> = Setting::number(
    "Skill Level",
    FULL,
    [0, FULL],
    "How well it plays a game, from a beginner at 0 to full strength at 20. Analysis is always at full strength.",
)
.alias(&["skill"]);
/// Whether [`ELO`] counts.
pub const LIMIT_STRENGTH: Setting<bool> =
    Setting::switch("UCI_LimitStrength", false, "Play at the strength of `UCI_Elo`, in place of `Skill Level`.");
/// The rating to play at.
pub const ELO: Setting<i32> =
    Setting::number("UCI_Elo", 1500, [500, 2850], "The rating to play at, on the scale of Stockfish 15.1's option.");

/// A level below full strength. A rating may fall between two whole ones.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Skill(f64);

impl Skill {
    pub fn options<G: Searchable>() -> Vec<Spec> {
        let rated = [LIMIT_STRENGTH.spec, ELO.spec].into_iter().filter(|_| !G::RATINGS.is_empty());
        std::iter::once(SKILL_LEVEL.spec).chain(rated).collect()
    }

    /// The level that the options ask for, unless that is full strength.
    pub fn chosen<G: Searchable>(options: &Options) -> Option<Self> {
        if options.get(&LIMIT_STRENGTH) {
            return Self::of_rating(options.get(&ELO), G::RATINGS);
        }
        Some(options.get(&SKILL_LEVEL)).filter(|&level| level < FULL).map(|level| Self(level.into()))
    }

    /// Interpolates between the levels whose ratings were measured.
    fn of_rating(elo: i32, ratings: &[(i32, i32)]) -> Option<Self> {
        let &[(weaker, low), (stronger, high)] = ratings.array_windows().find(|[_, (_, high)]| elo <= *high)?;
        let share = f64::from((elo - low).max(0)) / f64::from(high - low);
        Some(Self(f64::from(weaker) + share * f64::from(stronger - weaker)))
    }

    fn nodes(self) -> u64 {
        (100.0 * (self.0 / 2.0).exp2()) as u64
    }

    fn candidates(self) -> usize {
        (16.0 * (-self.0 / 6.5).exp2()).round() as usize
    }

    /// The loss that makes a move less likely by a factor of e, in units of the logarithm of the odds of winning.
    fn temperature(self) -> f64 {
        (-self.0 / 3.0).exp2()
    }

    /// Narrows the search, takes its endgame tables away, and returns a listener that changes its answer to one of its best lines.
    pub fn restrain<G: Searchable>(self, task: &mut Task<G>, mut listener: Listener) -> Listener {
        let (shown, temperature) = (task.variations, self.temperature() * f64::from(G::SCALE));
        task.prober = TablebaseProber::default();
        task.variations = shown.max(self.candidates());
        task.limits.nodes = Some(task.limits.nodes.unwrap_or(u64::MAX).min(self.nodes()));
        let mut lines: Vec<Info> = Vec::new();
        Box::new(move |event| match event {
            Event::Info(info) => {
                lines.truncate(info.rank.saturating_sub(1));
                lines.extend((info.rank <= self.candidates()).then(|| info.clone()));
                if info.rank <= shown {
                    listener(Event::Info(info));
                }
            }
            Event::Done(answer) => match draw(&lines, temperature, &mut Rng::new()) {
                Some(line) if line.rank > 1 => {
                    // GUIs expect the last line they see to start with the move.
                    let info = Info { rank: 1, ..line.clone() };
                    listener(Event::Info(info.clone()));
                    listener(Event::Done(Answer { choice: Choice::Move(info.moves[0].clone()), info: Some(info) }));
                }
                _ => listener(Event::Done(answer)),
            },
            other => listener(other),
        })
    }
}

/// One of `lines`, with chances that fall by a factor of e for each `temperature` centipawns. A win is never put off.
fn draw<'a>(lines: &'a [Info], temperature: f64, rng: &mut Rng) -> Option<&'a Info> {
    // Adding Gumbel noise and taking the best is the same as drawing with those chances.
    let mut perceived = |line: &Info| {
        let error = if line.score.is_win() { 0.0 } else { -(-rng.f64().ln()).ln() * temperature };
        f64::from(line.score.0) + error
    };
    let known = lines.iter().filter(|line| !line.moves.is_empty() && (line.rank == 1 || line.bound != Bound::Upper));
    known.map(|line| (perceived(line), line)).max_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, line)| line)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Score;

    fn shares(scores: &[Score]) -> Vec<f64> {
        let line = |(rank, &score)| Info { rank, score, moves: vec![String::new()], ..Info::default() };
        let (lines, mut rng): (Vec<Info>, _) = ((1..).zip(scores).map(line).collect(), Rng::with_seed(1));
        let mut shares = vec![0.0; lines.len()];
        (0..10_000).for_each(|_| shares[draw(&lines, 100.0, &mut rng).unwrap().rank - 1] += 1e-4);
        shares
    }

    #[test]
    fn a_move_is_rarer_the_more_it_loses() {
        let shares = shares(&[Score(50), Score(-50), Score(-950)]);
        assert!((shares[0] / shares[1] - std::f64::consts::E).abs() < 0.2 && shares[2] < 0.001, "{shares:?}");
    }

    #[test]
    fn the_nearest_mate_is_always_taken() {
        assert!(shares(&[Score::mate_in(1), Score::mate_in(3), Score(900)])[0] > 0.9999);
    }

    #[test]
    fn ratings_fall_between_the_measured_levels() {
        let level = |elo| Skill::of_rating(elo, &[(0, 600), (4, 1000), (10, 2200)]);
        assert_eq!([500, 600, 850, 1000, 1500].map(level), [0.0, 0.0, 2.5, 4.0, 6.5].map(|level| Some(Skill(level))));
        assert_eq!(level(2201), None);
    }
}
