//! No import cycle among files, but for a module and its own children.

use std::collections::{BTreeMap, BTreeSet};

use super::{Crate, ItemPath};

type Graph = BTreeMap<ItemPath, BTreeSet<ItemPath>>;

fn reachable<'a>(graph: &'a Graph, start: &'a ItemPath) -> BTreeSet<&'a ItemPath> {
    let (mut seen, mut waiting) = (BTreeSet::new(), vec![start]);
    while let Some(file) = waiting.pop() {
        waiting.extend(graph.get(file).into_iter().flatten().filter(|next| seen.insert(*next)));
    }
    seen
}

/// The imports that lie on a cycle, once those between a module and the files within it are set aside.
fn cyclic_imports(imports: impl Iterator<Item = (ItemPath, ItemPath)>) -> Vec<String> {
    let mut graph = Graph::new();
    for (from, to) in imports.filter(|(from, to)| !from.starts_with(to) && !to.starts_with(from)) {
        graph.entry(from).or_default().insert(to);
    }
    let edges = graph.iter().flat_map(|(from, targets)| targets.iter().map(move |to| (from, to)));
    let cyclic = edges.filter(|(from, to)| reachable(&graph, to).contains(from));
    cyclic.map(|(from, to)| format!("{} -> {}", from.join("/"), to.join("/"))).collect()
}

#[test]
fn imports_form_no_cycle() {
    let source = Crate::read();
    let cyclic = cyclic_imports(source.imports().map(|(from, to)| (from.clone(), to)));
    assert!(cyclic.is_empty(), "{cyclic:#?}");
}

#[test]
fn a_cycle_is_found_through_a_re_export() {
    let files =
        [("a", "pub use b::B; use c::C;"), ("a/b", "use super::{C, c::{self}};"), ("a/c", "fn f(_: crate::a::B)")];
    let source =
        Crate(files.map(|(name, code)| (name.split('/').map(Into::into).collect(), super::Module::parse(code))).into());
    assert_eq!(cyclic_imports(source.imports().map(|(from, to)| (from.clone(), to))), ["a/b -> a/c", "a/c -> a/b"]);
}
