//! Playing below full strength, as a weaker player does: missing what is hard to see, and not what is plain.
//!
//! The search gets few nodes and is asked for several lines. One of those is drawn, the likelier the better it looks,
//! so small slips are common, large ones rare, and a move that the search saw no point in is never played. Three things
//! need no skill: taking what hangs, the usual first moves, and mating an opponent who has next to nothing left.

use fastrand::Rng;

use super::{Answer, Choice, Event, Info, Listener};
use crate::book::{Book, Bookable};
use crate::endgame::TablebaseProber;
use crate::game::{Bound, Ply};
use crate::options::{Options, Setting, Spec};
use crate::search::{Searchable, Tactics, Task};

const FULL: i32 = 20;
/// Level 0 knows the book for so many plies, and each level for one more.
const BOOK_PLIES: Ply = 6;
/// A book move is a main one if it has this part of the most played one's weight.
const MAIN_LINE_DIVISOR: u32 = 10;
/// The temperature reaches its full value over so many plies, of which a fifth count as played at the start.
const OPENING_PLIES: f64 = 20.0;
/// A win is simple for a side that has this many times the other's material, and this many centipawns more.
const SIMPLE_WIN_RATIO: i32 = 4;
const SIMPLE_WIN_LEAD: i32 = 400;
/// The nodes that finish one.
const SIMPLE_WIN_NODES: u64 = 10_000;
/// Exchanges are valued in steps of so many centipawns, up to this many steps either way.
const SEE_STEP: i32 = 50;
const SEE_STEPS: i32 = 40;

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

    /// How much the material that a move wins or loses at once counts on top of its score. A search of few nodes
    /// prunes so much that its scores alone may prefer a quiet move to taking a queen.
    fn greed(self) -> f64 {
        (4.0 * self.temperature()).min(1.0)
    }

    /// Narrows the search, takes its endgame tables away, and returns a listener that draws the answer from its lines.
    pub fn restrain<G: Searchable + Bookable>(self, task: &mut Task<G>, listener: Listener) -> Listener {
        let (position, shown) = (*task.line.position(), task.variations);
        let is_simple = is_simple_win(&position);
        let nodes = if is_simple { self.nodes().max(SIMPLE_WIN_NODES) } else { self.nodes() };
        task.prober = TablebaseProber::default();
        task.limits.nodes = Some(task.limits.nodes.unwrap_or(u64::MAX).min(nodes));
        if is_simple {
            return listener;
        }
        if position.plies_played() < BOOK_PLIES + self.0 as Ply {
            keep_main_lines(&position, &mut task.moves);
        }
        task.variations = shown.max(self.candidates());
        let opening_factor = (0.2 + position.plies_played() as f64 / OPENING_PLIES).min(1.0);
        let temperature = self.temperature() * f64::from(G::SCALE) * opening_factor;
        let bonus =
            move |text: &str| position.read_move(text).map_or(0.0, |mv| self.greed() * f64::from(see(&position, mv)));
        self.choosing(shown, move |lines| draw(lines, temperature, bonus, &mut Rng::new()).cloned(), listener)
    }

    /// A listener that passes on the first `shown` lines, and answers with the one that `choose` takes.
    fn choosing(
        self,
        shown: usize,
        choose: impl Fn(&[Info]) -> Option<Info> + Send + 'static,
        mut listener: Listener,
    ) -> Listener {
        let mut lines: Vec<Info> = Vec::new();
        Box::new(move |event| match event {
            Event::Info(info) => {
                lines.truncate(info.rank.saturating_sub(1));
                lines.extend((info.rank <= self.candidates()).then(|| info.clone()));
                if info.rank <= shown {
                    listener(Event::Info(info));
                }
            }
            Event::Done(answer) => match choose(&lines) {
                Some(line) if line.rank > 1 => {
                    // GUIs expect the last line they see to start with the move.
                    let info = Info { rank: 1, ..line };
                    listener(Event::Info(info.clone()));
                    listener(Event::Done(Answer { choice: Choice::Move(info.moves[0].clone()), info: Some(info) }));
                }
                _ => listener(Event::Done(answer)),
            },
            other => listener(other),
        })
    }
}

fn is_simple_win<G: Searchable>(position: &G) -> bool {
    let [ours, theirs] = [position.mover(), !position.mover()].map(|side| position.material(side).at(position.phase()));
    ours >= (SIMPLE_WIN_RATIO * theirs).max(theirs + SIMPLE_WIN_LEAD)
}

/// Leaves only the built-in book's main moves, if `moves` has any.
fn keep_main_lines<G: Bookable>(position: &G, moves: &mut Vec<G::Move>) {
    let mut listed = Book::<G>::built_in().and_then(|book| book.moves(position, false)).unwrap_or_default();
    listed.retain(|listed| listed.stats.is_playable() && moves.contains(&listed.mv));
    if let Some(most) = listed.iter().map(|listed| listed.stats.weight).max() {
        listed.retain(|listed| listed.stats.weight >= most.div_ceil(MAIN_LINE_DIVISOR));
        *moves = listed.iter().map(|listed| listed.mv).collect();
    }
}

/// What a move wins or loses in the exchange on its square, rounded down to a step.
fn see<G: Tactics>(position: &G, mv: G::Move) -> i32 {
    let mut thresholds = (-SEE_STEPS..=SEE_STEPS).map(|step| step * SEE_STEP);
    thresholds.rfind(|&threshold| position.see_at_least(mv, threshold)).unwrap_or(-SEE_STEPS * SEE_STEP)
}

/// One of `lines`, with chances that fall by a factor of e for each `temperature` centipawns of its score and of its
/// first move's `bonus`. A win is never put off.
fn draw<'a>(lines: &'a [Info], temperature: f64, bonus: impl Fn(&str) -> f64, rng: &mut Rng) -> Option<&'a Info> {
    // Adding Gumbel noise and taking the best is the same as drawing with those chances.
    let mut perceived = |line: &Info| {
        let error =
            if line.score.is_win() { 0.0 } else { bonus(&line.moves[0]) - (-rng.f64().ln()).ln() * temperature };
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
        (0..10_000).for_each(|_| shares[draw(&lines, 100.0, |_| 0.0, &mut rng).unwrap().rank - 1] += 1e-4);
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
