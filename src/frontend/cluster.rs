//! The members of a cluster, as the settings name them.

use super::Settings;
use crate::cluster::{Cluster, MATE_WORKER, MEMBER, MemberList, MemberSpec};
use crate::engine::{Engine, GameKind};
use crate::options::OptionError;

impl Settings {
    /// Puts a cluster in the place of `engine`, with its options, if these settings name members for `game`.
    pub fn make_cluster(&self, game: GameKind, engine: &mut Box<dyn Engine>) -> Result<(), OptionError> {
        let mut members = MemberList::default();
        for assignment in self.assignments.iter().filter(|assignment| assignment.game.is_none_or(|only| only == game)) {
            let list = match &assignment.name {
                name if MEMBER.spec.answers_to(name) => &mut members.members,
                name if MATE_WORKER.spec.answers_to(name) => &mut members.mate_workers,
                _ => continue,
            };
            // One that cannot be read has been reported where the settings were gathered.
            list.extend(MemberSpec::parse(&assignment.value));
        }
        if !members.is_empty() {
            *engine = Box::new(Cluster::new(game, members, engine.options())?);
        }
        Ok(())
    }
}
