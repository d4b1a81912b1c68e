//! A book as lines of play that build it again.

use std::collections::HashSet;
use std::io::{self, Write};

use super::lines::{ABSENT, NOTE, value_for};
use crate::book::{BookContents, Bookable, Mark, Stats};
use crate::game::{Key, Notation};
use crate::record::Recorded;

/// A move in the tree of a book. One without statistics is not in the book, and only leads back to it.
#[derive(Clone, Copy, Debug)]
pub(super) struct DumpMove<G: Bookable> {
    pub mv: G::Move,
    pub stats: Option<Stats>,
    /// The node that it leads to, unless an earlier line leads there too.
    pub child: Option<usize>,
}

#[derive(Debug)]
pub(super) struct DumpNode<G: Bookable> {
    pub position: G,
    key: Key,
    pub branches: Vec<DumpMove<G>>,
}

/// The positions that a game played from the book can reach, each once. The start is the first.
///
/// The book's own moves are followed first, breadth first. But an opponent may play anything, and a book for one side
/// has none of the other's moves, so then any one move that leads back to the book is followed too.
pub(super) fn tree<G: Bookable>(contents: &BookContents<G>) -> Vec<DumpNode<G>> {
    let mut tree = DumpTree { nodes: Vec::new(), seen: HashSet::new() };
    tree.add_node(G::start(), None);
    let (mut followed, mut bridged, mut left) = (0, 0, contents.positions().count());
    while left > 0 && bridged < tree.nodes.len() {
        if let Some(&DumpNode { position, key, .. }) = tree.nodes.get(followed) {
            let entries = contents.entries_at(key);
            for (mv, entry) in entries.iter().filter_map(|entry| Some((position.book_move(entry.code)?, entry))) {
                tree.branch(followed, mv, Some(entry.stats));
            }
            (followed, left) = (followed + 1, left - usize::from(!entries.is_empty()));
        } else {
            let position = tree.nodes[bridged].position;
            for mv in position.legal_moves() {
                if !contents.entries_at(position.play(mv).book_key(Some(mv))).is_empty() {
                    tree.branch(bridged, mv, None);
                }
            }
            bridged += 1;
        }
    }
    tree.nodes
}

struct DumpTree<G: Bookable> {
    nodes: Vec<DumpNode<G>>,
    seen: HashSet<Key>,
}

impl<G: Bookable> DumpTree<G> {
    /// Adds a node and returns its index, unless the position has one.
    fn add_node(&mut self, position: G, last: Option<G::Move>) -> Option<usize> {
        let key = position.book_key(last);
        self.seen.insert(key).then(|| {
            self.nodes.push(DumpNode { position, key, branches: Vec::new() });
            self.nodes.len() - 1
        })
    }

    fn branch(&mut self, node: usize, mv: G::Move, stats: Option<Stats>) {
        let child = self.add_node(self.nodes[node].position.play(mv), Some(mv));
        if child.is_some() || stats.is_some() {
            self.nodes[node].branches.push(DumpMove { mv, stats, child });
        }
    }
}

/// Visits each line of a tree to its end, with the number of its moves that an earlier line had too.
pub(super) fn walk<G: Bookable, E>(
    tree: &[DumpNode<G>],
    mut visit: impl FnMut(&[(&G, &DumpMove<G>)], usize) -> Result<(), E>,
) -> Result<(), E> {
    let (mut line, mut shared) = (Vec::new(), 0);
    let mut stack = vec![(&tree[0].position, tree[0].branches.iter())];
    while let Some((position, branches)) = stack.last_mut() {
        if let Some(branch) = branches.next() {
            line.push((*position, branch));
            if let Some(node) = branch.child.map(|child| &tree[child]).filter(|node| !node.branches.is_empty()) {
                stack.push((&node.position, node.branches.iter()));
                continue;
            }
            visit(&line, shared)?;
        } else {
            stack.pop();
        }
        line.pop();
        shared = line.len();
    }
    Ok(())
}

/// A move in a form that is ASCII, and that is read back whatever the game.
pub(super) fn write_move<G: Recorded>(position: &G, mv: G::Move) -> String {
    let human = Some(position.write_human(mv)).filter(|text| text.is_ascii());
    human.unwrap_or_else(|| position.write_move(mv, Notation::Native, &G::Rules::default()))
}

/// How many of a book's moves were written.
#[derive(Clone, Copy, Debug)]
pub struct Dump {
    /// Those that a game played from the book can reach.
    pub written: usize,
    /// The others.
    pub unreachable: usize,
}

/// Writes Djinn's lines, each with a note of its new moves' weights or, if `is_verbose`, all their statistics.
pub fn dump<G: Bookable + Recorded>(
    contents: &BookContents<G>,
    is_verbose: bool,
    out: &mut dyn Write,
) -> io::Result<Dump> {
    let tree = tree(contents);
    walk(&tree, |line, shared| {
        let words: Vec<String> = line.iter().map(|(position, branch)| word(*position, branch)).collect();
        let is_noted = |&(ply, (_, branch)): &(usize, &(&G, &DumpMove<G>))| ply > shared || branch.stats.is_none();
        let note = |(ply, &(position, branch)): (usize, &(&G, &DumpMove<G>))| {
            let stats = branch.stats.map_or(ABSENT.to_owned(), |stats| noted(stats, is_verbose).to_string());
            format!("{ply} {} {stats}", write_move(position, branch.mv))
        };
        let notes: Vec<String> = (1..).zip(line).filter(is_noted).map(note).collect();
        writeln!(out, "{}\n{NOTE} {}", words.join(" "), notes.join(", "))
    })?;
    let written = tree.iter().flat_map(|node| &node.branches).filter(|branch| branch.stats.is_some()).count();
    Ok(Dump { written, unreachable: contents.positions().map(|entries| entries.len()).sum::<usize>() - written })
}

/// The move with its mark and its learned value.
fn word<G: Bookable + Recorded>(position: &G, branch: &DumpMove<G>) -> String {
    let Stats { mark, value, .. } = branch.stats.unwrap_or_default();
    let word = write_move(position, branch.mv) + mark.sign();
    value.map_or(word.clone(), |value| format!("{{{word},{}}}", value_for(position.mover(), value)))
}

/// What a note holds: never what the line itself shows, so that editing the line has its effect.
fn noted(stats: Stats, is_verbose: bool) -> Stats {
    let mark = if stats.mark == Mark::Off { Mark::Off } else { Mark::None };
    Stats { mark, value: None, ..if is_verbose { stats } else { Stats::weighing(stats.weight) } }
}
