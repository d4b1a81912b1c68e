//! The list of all options, from which `docs/options.md` is made.

use super::{context, logging};
use crate::engine::GameKind;
use crate::frontend;
use crate::options::Spec;

/// Every option, with the games that have it.
pub fn all_options() -> Vec<(Spec, Vec<GameKind>)> {
    let mut all: Vec<(Spec, Vec<GameKind>)> = Vec::new();
    for game in GameKind::ALL {
        for spec in
            [game.options(), frontend::options(), context::cluster_options(), logging::OPTIONS.to_vec()].concat()
        {
            match all.iter_mut().find(|(known, _)| *known == spec) {
                Some((_, games)) => games.push(game),
                None => all.push((spec, vec![game])),
            }
        }
    }
    all
}

pub fn options_table() -> String {
    let row = |(spec, games): (Spec, Vec<GameKind>)| {
        let names = [&spec.name].into_iter().chain(spec.aliases).chain(spec.former.iter().map(|(name, ..)| name));
        let mut names: Vec<String> = names.map(|name| format!("`{name}`")).collect();
        names.dedup();
        let owners = games.iter().map(|game| game.name()).collect::<Vec<_>>().join(" and ");
        let only = if games.len() < GameKind::ALL.len() { format!(" Only in {owners}.") } else { String::new() };
        format!("\n| {} | {} | {} | {}{only} |", names.join(", "), spec.kind, spec.kind.default(), spec.help)
    };
    let rows: String = all_options().into_iter().map(row).collect();
    format!("| option | takes | default | meaning |\n| --- | --- | --- | --- |{rows}")
}
