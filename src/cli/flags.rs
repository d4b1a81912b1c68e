//! The values that several commands take, and acting on them.

use std::num::NonZeroUsize;
use std::time::Duration;

use anyhow::Result;
use clap::builder::RangedI64ValueParser;

use crate::search::{Depth, Limits, MAX_DEPTH, STACK_BYTES};

const MOST_JOBS: usize = 1024;

pub fn depth() -> RangedI64ValueParser<Depth> {
    clap::value_parser!(i32).range(1..=i64::from(MAX_DEPTH))
}

pub fn jobs(text: &str) -> Result<NonZeroUsize, String> {
    let jobs = text.parse().ok().filter(|jobs: &NonZeroUsize| jobs.get() <= MOST_JOBS);
    jobs.ok_or_else(|| format!("it must be a number from 1 to {MOST_JOBS}"))
}

/// One job for as many cores as each has `threads`.
pub fn jobs_that_fit(threads: usize) -> NonZeroUsize {
    let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
    NonZeroUsize::new(cores / threads).unwrap_or(NonZeroUsize::MIN)
}

/// The limits of `--time`, `--depth` and `--nodes`, or with none of them, the `usual` time.
pub fn limits(time: Option<Duration>, depth: Option<Depth>, nodes: Option<u64>, usual: Duration) -> Limits {
    let move_time = time.or((depth.is_none() && nodes.is_none()).then_some(usual));
    Limits { depth, nodes, move_time, ..Limits::default() }
}

/// Those limits in words.
pub fn describe(limits: &Limits) -> String {
    let parts = [
        limits.move_time.map(|time| format!("{} s", time.as_secs_f64())),
        limits.depth.map(|depth| format!("depth {depth}")),
        limits.nodes.map(|nodes| format!("{nodes} nodes")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" or ")
}

pub fn name_and_value(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.trim().to_owned(), value.to_owned())).ok_or("it has no `=`")
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=1e7).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("it must be a number of seconds from 0.001 to 10000000")
}

/// Runs `work` with rayon's threads numbering `jobs`, or one a core.
pub fn with_jobs<T: Send>(jobs: Option<NonZeroUsize>, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    rayon::ThreadPoolBuilder::new()
        .num_threads(jobs.map_or(0, NonZeroUsize::get))
        .stack_size(STACK_BYTES)
        .build()?
        .install(work)
}
