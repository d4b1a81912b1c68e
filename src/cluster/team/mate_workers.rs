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
    halt_sender: Option<Sender<()>>,
    is_running: bool,
    is_closed: bool,
}

pub struct MateWorkers {
    game: Box<dyn Arbiter>,
    problems: Vec<MateProblem>,
    sender: Sender<(usize, JobReport)>,
    pub reports: Receiver<(usize, JobReport)>,
}

impl MateWorkers {
    pub fn new(game: Box<dyn Arbiter>, moves: &[String]) -> Self {
        let problem = |mv| MateProblem { mv, tries: 0, halt_sender: None, is_running: false, is_closed: false };
        let problems = [None].into_iter().chain(moves.iter().cloned().map(Some)).map(problem).collect();
        let (sender, reports) = unbounded();
        Self { game, problems, sender, reports }
    }

    /// Whether the position after `mv` has yet to have its first try.
    pub fn has_not_tried(&self, mv: &String) -> bool {
        self.problems.iter().any(|problem| problem.mv.as_ref() == Some(mv) && problem.tries == 0 && !problem.is_closed)
    }

    /// Keeps the workers busy. The root and the `best_move` are two tries ahead of the others.
    pub fn dispatch(&mut self, workers: &[Member], best_move: Option<&String>) {
        let is_best = |problem: &MateProblem| best_move.is_some() && problem.mv.as_ref() == best_move;
        let turn = |problem: &MateProblem| match (&problem.mv, is_best(problem)) {
            (_, true) => (problem.tries, 0),
            (None, _) => (problem.tries, 1),
            _ => (problem.tries + 2, 2),
        };
        for worker in workers.iter().filter(|worker| worker.is(MemberState::Free)) {
            while let Some(next) = self.waiting().min_by_key(|&(_, problem)| turn(problem)).map(|(index, _)| index) {
                if self.open(next, worker) {
                    break;
                }
            }
        }
        // A new best move does not wait for the long tries of others.
        let is_best_waiting = self.waiting().any(|(_, problem)| is_best(problem) && problem.tries == 0);
        let longest = self.problems.iter_mut().filter(|problem| problem.is_running).max_by_key(|problem| problem.tries);
        longest
            .filter(|problem| is_best_waiting && problem.tries > 0)
            .into_iter()
            .for_each(|problem| problem.halt_sender = None);
    }

    fn waiting(&self) -> impl Iterator<Item = (usize, &MateProblem)> {
        self.problems.iter().enumerate().filter(|(_, problem)| !problem.is_running && !problem.is_closed)
    }

    /// Sets a worker on a problem, unless the game is over there.
    fn open(&mut self, index: usize, worker: &Member) -> bool {
        let path = Vec::from_iter(self.problems[index].mv.clone());
        let setup = self.after(&path, |game| game.ending().is_none().then(|| game.setup())).flatten();
        let problem = &mut self.problems[index];
        let time = FIRST_TRY * 4_u32.pow(problem.tries.min(8));
        problem.halt_sender = setup.map(|setup| worker.assign(JobKind::Solve(setup, Some(time)), index, &self.sender));
        (problem.is_running, problem.is_closed) = (problem.halt_sender.is_some(), problem.halt_sender.is_none());
        problem.is_running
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

    pub fn take_report(&mut self, (index, report): (usize, JobReport)) -> Option<MateReport> {
        let problem = &mut self.problems[index];
        (problem.halt_sender, problem.is_running, problem.tries) = (None, false, problem.tries + 1);
        problem.is_closed = matches!(report, JobReport::Solved(Solution::Mate(_) | Solution::NoMate));
        let JobReport::Solved(Solution::Mate(line)) = report else { return None };
        // A line of even length is a mate against the mover, which is not what was asked.
        let line = Some(line).filter(|line| line.len() % 2 == 1)?;
        let mv = problem.mv.clone();
        // The solver knows nothing of repetitions or of counting rules, which may end the game before its mate.
        self.after(&[mv.as_slice(), &line].concat(), |_| mv.map_or(MateReport::Mate(line.clone()), MateReport::Veto))
    }

    pub fn is_at_work(&self) -> bool {
        self.problems.iter().any(|problem| problem.is_running)
    }
}
