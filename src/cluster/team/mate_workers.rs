//! The mate workers' part in a search: looking for a mate at the root, and after each of its moves.

use std::time::Duration;

use crossbeam_channel::{Receiver, Sender, unbounded};

use super::job::{JobKind, JobReport};
use super::member::{Member, MemberState};
use crate::engine::Solution;
use crate::game::Arbiter;

/// The time for a first try at a position. Each further one gets four times as much.
pub const FIRST_TRY: Duration = Duration::from_millis(100);

/// What a mate worker has proved.
#[derive(Debug)]
pub enum MateReport {
    /// We mate, by this line.
    Mate(Vec<String>),
    /// This move walks into mate.
    Veto(String),
}

/// A position to be solved.
#[derive(Debug)]
struct MateProblem {
    /// The move that leads to it; none for the root.
    mv: Option<String>,
    tries: u32,
    /// Holds a worker to it.
    leash: Option<Sender<()>>,
    is_running: bool,
    is_closed: bool,
}

pub struct MateWorkers {
    game: Box<dyn Arbiter>,
    cases: Vec<MateProblem>,
    sender: Sender<(usize, JobReport)>,
    pub reports: Receiver<(usize, JobReport)>,
}

impl MateWorkers {
    pub fn new(game: Box<dyn Arbiter>, moves: &[String]) -> Self {
        let case = |mv| MateProblem { mv, tries: 0, leash: None, is_running: false, is_closed: false };
        let cases = [None].into_iter().chain(moves.iter().cloned().map(Some)).map(case).collect();
        let (sender, reports) = unbounded();
        Self { game, cases, sender, reports }
    }

    /// Whether the position after `mv` has yet to have its first try.
    pub fn has_not_tried(&self, mv: &String) -> bool {
        self.cases.iter().any(|case| case.mv.as_ref() == Some(mv) && case.tries == 0 && !case.is_closed)
    }

    /// Keeps the workers busy. The root and the `favourite` move are two tries ahead of the others.
    pub fn dispatch(&mut self, workers: &[Member], favourite: Option<&String>) {
        let is_favourite = |case: &MateProblem| favourite.is_some() && case.mv.as_ref() == favourite;
        let turn = |case: &MateProblem| match (&case.mv, is_favourite(case)) {
            (_, true) => (case.tries, 0),
            (None, _) => (case.tries, 1),
            _ => (case.tries + 2, 2),
        };
        for worker in workers.iter().filter(|worker| worker.is(MemberState::Free)) {
            while let Some(next) = self.waiting().min_by_key(|&(_, case)| turn(case)).map(|(index, _)| index) {
                if self.open(next, worker) {
                    break;
                }
            }
        }
        // A new favourite does not wait for the long tries of others.
        let is_neglected = self.waiting().any(|(_, case)| is_favourite(case) && case.tries == 0);
        let longest = self.cases.iter_mut().filter(|case| case.is_running).max_by_key(|case| case.tries);
        longest.filter(|case| is_neglected && case.tries > 0).into_iter().for_each(|case| case.leash = None);
    }

    fn waiting(&self) -> impl Iterator<Item = (usize, &MateProblem)> {
        self.cases.iter().enumerate().filter(|(_, case)| !case.is_running && !case.is_closed)
    }

    /// Sets a worker on a case, unless the game is over there.
    fn open(&mut self, index: usize, worker: &Member) -> bool {
        let path = Vec::from_iter(self.cases[index].mv.clone());
        let setup = self.after(&path, |game| game.ending().is_none().then(|| game.setup())).flatten();
        let case = &mut self.cases[index];
        let time = FIRST_TRY * 4_u32.pow(case.tries.min(8));
        case.leash = setup.map(|setup| worker.engage(JobKind::Solve(setup, Some(time)), index, &self.sender));
        (case.is_running, case.is_closed) = (case.leash.is_some(), case.leash.is_none());
        case.is_running
    }

    /// Looks at the position after `moves`, unless the game ends on the way.
    fn after<T>(&mut self, moves: &[String], look: impl FnOnce(&dyn Arbiter) -> T) -> Option<T> {
        let game = &mut self.game;
        let played =
            (0..).zip(moves).take_while(|&(ply, mv)| (ply == 0 || game.ending().is_none()) && game.play(mv).is_ok());
        let played = played.count();
        let seen = (played == moves.len()).then(|| look(game.as_ref()));
        (0..played).for_each(|_| _ = game.undo());
        seen
    }

    pub fn hear(&mut self, (index, report): (usize, JobReport)) -> Option<MateReport> {
        let case = &mut self.cases[index];
        (case.leash, case.is_running, case.tries) = (None, false, case.tries + 1);
        case.is_closed = matches!(report, JobReport::Solved(Solution::Mate(_) | Solution::NoMate));
        let JobReport::Solved(Solution::Mate(line)) = report else { return None };
        let mv = case.mv.clone();
        // The solver knows nothing of repetitions or of counting rules, which may end the game before its mate.
        self.after(&[mv.as_slice(), &line].concat(), |_| mv.map_or(MateReport::Mate(line.clone()), MateReport::Veto))
    }

    pub fn is_at_work(&self) -> bool {
        self.cases.iter().any(|case| case.is_running)
    }
}
