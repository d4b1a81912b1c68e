//! A mate problem, as the engine reports on it.

use std::thread;
use std::time::Duration;

use crossbeam_channel::{RecvTimeoutError, Sender};
use parking_lot::Mutex;

use super::{Event, Info, Listener};
use crate::game::{Bound, Line, Notation, Score};
use crate::search::Control;
use crate::search::mate::{self, Effort, MateAnswer, MateTask, Mating, Solution};

/// How often the node count is shown.
const PROGRESS_APART: Duration = Duration::from_secs(1);

/// Solves the problem at the end of `line`, and shows its progress and each mate on the way.
pub(super) fn solve<G: Mating>(
    line: &Line<G>,
    is_for_composer: bool,
    effort: &Effort,
    control: &Control,
    listener: Listener,
) {
    let listener = Mutex::new(listener);
    let tell = |event| listener.lock()(event);
    let progress = || tell(Event::Progress { nodes: control.nodes(), time: control.elapsed() });
    let position = *line.position();
    let show = |task: &MateTask<G>, moves: &[G::Move]| {
        let (score, plies) = (Score::mate_in(moves.len()), moves.len());
        tell(Event::Info(Info {
            depth: plies as i32,
            selective_depth: plies,
            rank: 1,
            score: if task.attacker == position.mover() { score } else { -score },
            bound: Bound::Exact,
            nodes: control.nodes(),
            time: control.elapsed(),
            moves: line.write_moves(moves, Notation::Native),
            ..Info::default()
        }));
    };
    let mut task = MateTask { is_for_composer, ..MateTask::new(position, position.attacker()) };
    let MateAnswer { solution, composer } = with_ticker(progress, || {
        let answer = mate::solve(&task, effort, control, &mut |moves| show(&task, moves));
        // With two kings, either side may be the one in check. A composer steps through the solution of a problem.
        if is_for_composer
            && answer.solution == Solution::NoMate
            && position.in_check()
            && task.attacker == position.mover()
        {
            task.attacker = !task.attacker;
            return mate::solve(&task, effort, control, &mut |moves| show(&task, moves));
        }
        answer
    });
    let solution = match solution {
        // The protocol has no way to give a mate without moves.
        Solution::Mate(moves) if moves.is_empty() => {
            tell(Event::Message("the position is already mate".to_owned()));
            Solution::NoMate
        }
        Solution::Mate(moves) => {
            let write = |position: &G, mv| position.write_move(mv, Notation::Native, line.rules());
            let remarks = composer.iter().flat_map(|composer| composer.remarks(&position, Some(&moves), &[], write));
            remarks.for_each(|remark| tell(Event::Message(remark)));
            show(&task, &moves);
            Solution::Mate(line.write_moves(&moves, Notation::Native))
        }
        Solution::NoMate => Solution::NoMate,
        Solution::Unknown => Solution::Unknown,
    };
    if !matches!(solution, Solution::Mate(_)) {
        progress();
    }
    tell(Event::Solved(solution));
}

/// Does `work`, and meanwhile calls `tick` from time to time, if a thread can be had.
fn with_ticker<T>(tick: impl Fn() + Send, work: impl FnOnce() -> T) -> T {
    thread::scope(|scope| {
        let (_working, ended): (Sender<()>, _) = crossbeam_channel::bounded(0);
        let _ = thread::Builder::new().spawn_scoped(scope, move || {
            while ended.recv_timeout(PROGRESS_APART) == Err(RecvTimeoutError::Timeout) {
                tick();
            }
        });
        work()
    })
}
