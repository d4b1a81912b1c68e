//! Holds the source to the layers of `docs/architecture.md`.

use super::Crate;

/// From the bottom up. A module may import only from earlier layers.
const LAYERS: &[&[&str]] = &[
    &["text"],
    &["files", "options"],
    &["memory"],
    &["game"],
    &["nnue", "protocol"],
    &["eval"],
    &["record"],
    &["book", "endgame", "study"],
    &["search"],
    &["chess", "clock", "draughts", "shogi"],
    &["engine"],
    &["cluster"],
    &["tools"],
    &["frontend"],
    &["cli"],
    &["internals", "lib", "main"],
];

fn layer(module: &str) -> usize {
    LAYERS.iter().position(|layer| layer.contains(&module)).unwrap_or_else(|| panic!("{module} has no layer"))
}

#[test]
fn imports_run_downward() {
    for (from, to) in Crate::read().imports() {
        assert!(from[0] == to[0] || layer(&to[0]) < layer(&from[0]), "{} imports {}", from.join("/"), to.join("/"));
    }
}
