//! Who is in a cluster, and the options that say how it works.

use std::path::{Path, PathBuf};

use crate::options::{Setting, Spec, choices, same_name};
use crate::text;

/// Names a searching member.
pub const MEMBER: Setting<Option<PathBuf>> = Setting::path(
    "Member",
    "The command that starts a member of a cluster; each value adds one. Not set through a protocol.",
);
/// Names a member that looks for mates.
pub const MATE_WORKER: Setting<Option<PathBuf>> =
    Setting::path("MateWorker", "The same for a member that only looks for mates. Not set through a protocol.");

choices! {
    /// How the members work together.
    pub enum ClusterMethod {
        /// All search all the moves, and vote.
        Council = "council",
        /// Each searches some of the moves.
        Split = "split",
        /// They do not.
        Off = "off",
    }
}

choices! {
    /// How a council decides.
    pub enum Vote {
        /// For the move with the highest score.
        Optimistic = "optimistic",
        /// For the move with the most weight behind it.
        Majority = "majority",
    }
}

pub const METHOD: Setting<ClusterMethod> = Setting::new(
    "Cluster",
    ClusterMethod::KIND,
    "Whether members vote as a `council` or `split` the moves between them. With `off` they are not used.",
);
pub const VOTE: Setting<Vote> = Setting::new(
    "CouncilVote",
    Vote::KIND,
    "A council plays the move with the highest score (`optimistic`), or with the most weight behind it (`majority`).",
);
pub const NOISE: Setting<i32> =
    Setting::number("CouncilNoise", 15, [0, 1000], "The `EvalNoise` of a council's members, each with its own seed.");
pub const STABLE_DEPTH: Setting<i32> = Setting::number(
    "CouncilStableDepth",
    0,
    [0, 120],
    "On a clock, a council moves at once when all its members agree at this depth; 0 is never.",
);
pub const OPTIONS: [Spec; 4] = [METHOD.spec, VOTE.spec, NOISE.spec, STABLE_DEPTH.spec];

const MOST_WEIGHT: f64 = 1e6;

/// A member as the user describes it: `[NAME=VALUE]... PROGRAM [ARGUMENT]...`.
#[derive(Clone, Debug, PartialEq)]
pub struct MemberSpec {
    pub(super) command: Vec<String>,
    /// What its vote counts for.
    pub(super) weight: f64,
    /// Its own options.
    pub(super) options: Vec<(String, String)>,
}

impl MemberSpec {
    /// Reads a description. The name `weight` sets its vote, and any other one of its options.
    pub fn parse(text: &str) -> Result<Self, String> {
        // A config file takes the quotes off a lone path with spaces in it.
        let words = if Path::new(text).is_file() { vec![text.to_owned()] } else { text::split_command(text) };
        let (mut words, mut weight, mut options) = (words.into_iter().peekable(), 1.0, Vec::new());
        let is_assignment = |word: &String| word.split_once('=').is_some_and(|(name, _)| !name.contains(['/', '\\']));
        while let Some((name, value)) = words.next_if(is_assignment).as_ref().and_then(|word| word.split_once('=')) {
            if same_name(name, "weight") {
                let number = value.parse().ok().filter(|weight| (0.0..=MOST_WEIGHT).contains(weight));
                weight = number.ok_or_else(|| format!("a weight is from 0 to {MOST_WEIGHT}, not \"{value}\""))?;
            } else {
                options.push((name.to_owned(), value.to_owned()));
            }
        }
        let command: Vec<String> = words.collect();
        if command.is_empty() {
            Err("a member needs a command".to_owned())
        } else {
            Ok(Self { command, weight, options })
        }
    }
}

/// The members of a cluster.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MemberList {
    /// Those that search.
    pub members: Vec<MemberSpec>,
    /// Those that look for mates.
    pub mate_workers: Vec<MemberSpec>,
}

impl MemberList {
    /// Whether there is nobody.
    pub fn is_empty(&self) -> bool {
        self.members.is_empty() && self.mate_workers.is_empty()
    }
}
