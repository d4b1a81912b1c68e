//! Several engines as one.
//!
//! `options` names the `members`. Each `member` has a thread that runs its `job`s. A `search` counts their `votes` within
//! its `time`, while the `mate_workers` check the moves.

mod job;
mod mate_workers;
mod member;
mod members;
mod options;
mod search;
mod time;
mod votes;

use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender, unbounded};
use parking_lot::Mutex;

pub use options::{MATE_WORKER, MEMBER, MemberList, MemberSpec};

use super::{arbiter, candidates};
use crate::book::{BOOK_DEPTH, BookPlayer, OWN_BOOK, Stats};
use crate::engine::{CLEAR_HASH, MULTI_PV};
use crate::engine::{Engine, GameKind, LIMIT_STRENGTH, Limits, Listener, Request, SKILL_LEVEL, with_game};
use crate::eval::{EVAL_NOISE, EVAL_NOISE_SEED};
use crate::game::{Arbiter, Outcome, Ply, Setup, SetupError, Side};
use crate::options::{Kind, OptionError, Options, Spec, Value};
use crate::search::{MOVE_OVERHEAD, Tactics, TimeBudget};
use member::MemberOptions;
use members::{HOME, Team};
use options::{ClusterMethod, METHOD, NOISE};
use search::{ClusterSearch, RootPosition};
use time::ClusterTime;

/// With any of these set, the home engine searches alone.
const SOLO_OPTIONS: [&str; 3] = [MULTI_PV.spec.name, LIMIT_STRENGTH.spec.name, SKILL_LEVEL.spec.name];

/// Other engines that think together, as a council or by splitting the moves. `docs/clusters.md` describes it.
///
/// An engine in this process, the home engine, has the book and the rules, and searches when no member can.
/// The members are started when they are first needed.
pub struct Cluster {
    game: GameKind,
    member_list: MemberList,
    /// The home engine's, and the cluster's own.
    options: Options,
    /// The options that have been set, and are passed on to the members.
    shared: Vec<Spec>,
    home: Arc<Mutex<Box<dyn Engine>>>,
    team: Option<Arc<Team>>,
    /// What the members were last told.
    all_options: Vec<MemberOptions>,
    /// The way to the running search, unless that is the home engine's alone.
    search: Option<(Sender<Option<TimeBudget>>, JoinHandle<()>)>,
}

impl Cluster {
    /// The options that it has beside those of an engine.
    pub const OPTIONS: [Spec; 4] = options::OPTIONS;

    /// A cluster with the values of `options`.
    pub fn new(game: GameKind, member_list: MemberList, options: &Options) -> Result<Self, OptionError> {
        let mut cluster = Self {
            options: Options::new(game.options().into_iter().chain(Self::OPTIONS)),
            home: Arc::new(Mutex::new(game.engine()?)),
            shared: Vec::new(),
            team: None,
            all_options: Vec::new(),
            search: None,
            game,
            member_list,
        };
        let mut changed = options.iter().filter(|(spec, value)| *value != spec.kind.default());
        changed.try_for_each(|(spec, value)| cluster.set_option(spec.name, &value.to_string()))?;
        Ok(cluster)
    }

    /// Files, the book and the clock belong to this machine.
    fn is_shared(&self, spec: Spec) -> bool {
        let uses_book = with_game!(self.game, G => BookPlayer::<G>::options().any(|own| own == spec));
        !matches!(spec.kind, Kind::Path | Kind::Button) && !uses_book && spec != MOVE_OVERHEAD.spec
    }

    /// The options of the member `id`, or with none, of a mate worker.
    fn member_options(&self, id: Option<usize>) -> MemberOptions {
        // A member that has read the same config file must not start members of its own.
        let mut member_options = vec![(METHOD.spec, "off".to_owned()), (OWN_BOOK.spec, "false".to_owned())];
        let shared = self.options.iter().filter(|(spec, _)| self.shared.contains(spec));
        member_options.extend(shared.map(|(spec, value)| (*spec, value.to_string())));
        if let Some(id) = id {
            let is_council = self.options.get(&METHOD) == ClusterMethod::Council && self.member_list.members.len() > 1;
            let noise = self.options.get(&EVAL_NOISE).max(if is_council { self.options.get(&NOISE) } else { 0 });
            let seed = self.options.get(&EVAL_NOISE_SEED).wrapping_add(id as i32) & i32::MAX;
            member_options.retain(|(spec, _)| ![EVAL_NOISE.spec, EVAL_NOISE_SEED.spec].contains(spec));
            member_options.extend([(EVAL_NOISE.spec, noise.to_string()), (EVAL_NOISE_SEED.spec, seed.to_string())]);
        }
        member_options.into_iter().map(|(spec, value)| (spec.name.to_owned(), value)).collect()
    }

    /// The members, started and told of any new options, unless they are not to be used.
    fn team(&mut self) -> Option<Arc<Team>> {
        if self.options.get(&METHOD) == ClusterMethod::Off {
            self.team = None;
        } else if self.team.is_none() {
            self.team = Team::start(self.game, &self.member_list, Arc::clone(&self.home)).ok().map(Arc::new);
            self.all_options.clear();
        }
        let team = self.team.clone()?;
        let ids = (HOME + 1..team.members.len()).map(Some).chain(team.mate_workers.iter().map(|_| None));
        let all_options: Vec<MemberOptions> = ids.map(|id| self.member_options(id)).collect();
        if all_options != self.all_options {
            team.remote()
                .zip(&all_options)
                .for_each(|(member, member_options)| member.configure(member_options.clone()));
            self.all_options = all_options;
        }
        Some(team)
    }

    fn budget(&self, limits: &Limits) -> Option<TimeBudget> {
        let overhead = Duration::from_millis(self.options.get(&MOVE_OVERHEAD) as u64);
        TimeBudget::new(limits, overhead, &with_game!(self.game, G => G::PARAMETERS))
    }

    /// Whether there is nothing to choose, or the request is one that members cannot share.
    fn is_for_home_engine(&mut self, request: &Request, game: &dyn Arbiter, moves: &[String]) -> bool {
        let is_set = |(spec, value): &(Spec, Value)| SOLO_OPTIONS.contains(&spec.name) && *value != spec.kind.default();
        let is_solo = self.options.iter().any(is_set);
        let is_playable = |(mv, stats): &(String, Stats)| stats.is_playable() && moves.contains(mv);
        let is_in_book = request.is_game
            && game.plies() < self.options.get(&BOOK_DEPTH) as Ply
            && self.book_moves(&request.setup).is_some_and(|listed| listed.iter().any(is_playable));
        moves.len() <= 1 || game.ending().is_some() || request.limits.mate.is_some() || is_solo || is_in_book
    }

    fn spawn(&mut self, run: impl FnOnce(Receiver<Option<TimeBudget>>) + Send + 'static) {
        let (sender, hits) = unbounded();
        self.search = Some((sender, thread::spawn(move || run(hits))));
    }
}

impl Engine for Cluster {
    fn options(&self) -> &Options {
        &self.options
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        let mut options = self.options.clone();
        let spec = options.set(name, value)?;
        self.stop();
        if !Self::OPTIONS.contains(&spec) {
            self.home.lock().set_option(name, value)?;
            self.shared.extend(Some(spec).filter(|&spec| self.is_shared(spec) && !self.shared.contains(&spec)));
        }
        if spec == CLEAR_HASH.spec {
            self.team.iter().flat_map(|team| team.remote()).for_each(member::Member::new_game);
        }
        self.options = options;
        Ok(())
    }

    fn prepare(&mut self) {
        self.home.lock().prepare();
        self.team().inspect(|team| team.await_members());
    }

    fn new_game(&mut self) {
        self.stop();
        self.home.lock().new_game();
        self.team.iter().flat_map(|team| team.remote()).for_each(member::Member::new_game);
    }

    fn game_over(&mut self, result: Outcome, side: Option<Side>) {
        self.stop();
        self.home.lock().game_over(result, side);
    }

    fn book_moves(&mut self, setup: &Setup) -> Option<Vec<(String, Stats)>> {
        self.home.lock().book_moves(setup)
    }

    fn arbiter(&self, setup: &Setup) -> Result<Box<dyn Arbiter>, SetupError> {
        arbiter(self.game, &self.options, setup)
    }

    fn search(&mut self, request: Request, listener: Listener) -> Result<(), SetupError> {
        self.stop();
        let timing = ClusterTime::new(request.limits, request.mode, self.budget(&request.limits));
        let game = self.arbiter(&request.setup)?;
        let moves = candidates(&request, game.as_ref());
        let Some(team) = self.team().filter(|_| !self.is_for_home_engine(&request, game.as_ref(), &moves)) else {
            return self.home.lock().search(request, listener);
        };
        let options = self.options.clone();
        self.spawn(move |hits| {
            ClusterSearch::new(team, &options, RootPosition { game, moves, timing }, hits, listener).run();
        });
        Ok(())
    }

    fn solve(&mut self, setup: &Setup, time: Option<Duration>, listener: Listener) -> Result<(), SetupError> {
        self.stop();
        let setup = self.arbiter(setup)?.setup();
        let Some(team) = self.team() else { return self.home.lock().solve(&setup, time, listener) };
        self.spawn(move |stop| team.solve(&job::JobKind::Solve(setup, time), &stop, listener));
        Ok(())
    }

    fn ponder_hit(&mut self, limits: &Limits) {
        match &self.search {
            Some((hits, _)) => _ = hits.send(self.budget(limits)),
            None => self.home.lock().ponder_hit(limits),
        }
    }

    fn stop(&mut self) {
        if let Some((hits, thread)) = self.search.take() {
            drop(hits);
            // A thread that panicked has already said so.
            let _ = thread.join();
        }
        self.home.lock().stop();
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        self.stop();
    }
}
