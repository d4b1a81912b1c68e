//! The members of a cluster while they run.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender, bounded, never, select, unbounded};
use parking_lot::Mutex;

use super::job::{JobKind, JobReport};
use super::member::{Member, MemberState};
use super::options::{MemberList, MemberSpec};
use crate::cluster::remote::Launch;
use crate::engine::{Engine, Event, GameKind, Listener, Solution};

/// The id of the engine in this process.
pub const HOME: usize = 0;
/// How long members are waited for when they are first started. One that takes longer joins a later search.
const START_WAIT: Duration = Duration::from_secs(8);
const MOST_NOTICES: usize = 256;

#[derive(Debug)]
pub struct Team {
    /// Closes first, so that no member's thread is still waiting for its engine when it is joined.
    _shutdown: Sender<()>,
    /// By id.
    pub members: Vec<Member>,
    pub mate_workers: Vec<Member>,
    /// What the user should know of them.
    pub notices: Receiver<String>,
    started: Instant,
}

impl Team {
    /// Starts the members' threads. Each starts its engine when it has been given its options.
    pub fn start(game: GameKind, member_list: &MemberList, home: Arc<Mutex<Box<dyn Engine>>>) -> io::Result<Self> {
        let ((shutdown_sender, shutdown), (teller, notices)) = (bounded(0), bounded(MOST_NOTICES));
        let start_members = |title: &str, specs: &[MemberSpec]| -> io::Result<Vec<Member>> {
            let member = |(number, spec): (usize, &MemberSpec)| {
                let (command, protocol) = (spec.command.clone(), game.protocol());
                let launch = Launch { command, game, protocol, shutdown: shutdown.clone() };
                Member::remote(format!("{title} {number}"), spec.clone(), launch, teller.clone())
            };
            (1..).zip(specs).map(member).collect()
        };
        let members = [Member::home(home)?].into_iter().chain(start_members("member", &member_list.members)?).collect();
        let mate_workers = start_members("mate worker", &member_list.mate_workers)?;
        Ok(Self { _shutdown: shutdown_sender, members, mate_workers, notices, started: Instant::now() })
    }

    /// All but the home engine.
    pub fn remote(&self) -> impl Iterator<Item = &Member> {
        self.members[HOME + 1..].iter().chain(&self.mate_workers)
    }

    pub fn is_starting(&self) -> bool {
        self.started.elapsed() < START_WAIT && self.remote().any(|member| member.is(MemberState::Starting))
    }

    pub fn await_members(&self) {
        while self.is_starting() {
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    /// Sets everyone on a mate problem, and takes the first solution. The home engine keeps the time.
    pub fn solve<T>(&self, problem: &JobKind, stop: &Receiver<T>, mut listener: Listener) {
        let (sender, reports) = unbounded();
        let runners =
            [&self.members[HOME]].into_iter().chain(self.remote().filter(|member| member.is(MemberState::Free)));
        let mut halt_senders: Vec<_> = runners
            .enumerate()
            .map(|(job_number, member)| member.assign(problem.clone(), job_number, &sender))
            .collect();
        let (mut solution, mut stop) = (Solution::Unknown, stop.clone());
        loop {
            select! {
                recv(reports) -> report => {
                    let (job_number, report) = report.unwrap_or((HOME, JobReport::Failed));
                    if let (JobReport::Solved(found), Solution::Unknown) = (report, &solution) {
                        solution = found;
                    }
                    if job_number == HOME {
                        break;
                    }
                }
                recv(stop) -> _ => {
                    halt_senders.clear();
                    stop = never();
                }
            }
            if solution != Solution::Unknown {
                halt_senders.clear();
            }
        }
        self.notices.try_iter().for_each(|notice| listener(Event::Message(notice)));
        listener(Event::Solved(solution));
    }
}
