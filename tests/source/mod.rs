//! The shape of the source: which file imports which.

mod cycles;
mod layers;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

/// A path such as `search::tt::TtEntry`.
type ItemPath = Vec<String>;

/// A source file without its comments and its tests.
#[derive(Debug, Default)]
struct Module {
    /// Every path that it names, as written.
    paths: Vec<ItemPath>,
    /// Those of its `use` statements.
    uses: Vec<ItemPath>,
}

struct Crate(BTreeMap<ItemPath, Module>);

impl Crate {
    fn read() -> Self {
        let mut modules = Self(BTreeMap::new());
        modules.add(Path::new("src"));
        modules
    }

    fn add(&mut self, path: &Path) {
        if let Ok(entries) = fs::read_dir(path) {
            entries.for_each(|entry| self.add(&entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let stem = path.with_extension("");
            let name = stem.iter().skip(1).filter(|&part| part != "mod").map(|part| part.to_str().unwrap().to_owned());
            self.0.insert(name.collect(), Module::parse(&fs::read_to_string(path).unwrap()));
        }
    }

    /// The file that defines what `path` names in `module`, behind any re-exports. None if it is of another crate.
    fn definition(&self, module: &[String], path: &[String]) -> Option<ItemPath> {
        let (first, rest) = path.split_first()?;
        let child = [module, std::slice::from_ref(first)].concat();
        let within = |module: &[String]| self.definition(module, rest).or_else(|| Some(module.to_vec()));
        match first.as_str() {
            "crate" => self.definition(&[], rest),
            "super" => within(module.split_last()?.1),
            _ if self.0.contains_key(&child) => within(&child),
            _ => {
                let imported = self.0.get(module)?.uses.iter().find(|used| used.last() == Some(first));
                self.definition(module, &[imported.filter(|used| used[0] != *first)?, rest].concat())
            }
        }
    }

    /// Each pair of a file and another that it takes something from.
    fn imports(&self) -> impl Iterator<Item = (&ItemPath, ItemPath)> {
        let all = self.0.iter().flat_map(|(name, module)| module.paths.iter().map(move |path| (name, path)));
        all.filter_map(|(name, path)| Some((name, self.definition(name, path)?))).filter(|(from, to)| *from != to)
    }
}

impl Module {
    fn parse(source: &str) -> Self {
        let product = source.split("#[cfg(test)]").next().unwrap();
        let code = product.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join(" ");
        let trees = code.split(" use ").skip(1).chain(code.strip_prefix("use "));
        let uses: Vec<_> = trees.flat_map(|tree| expand(tree.split(';').next().unwrap())).collect();
        let words = code.split(|c: char| !c.is_alphanumeric() && !"_:".contains(c));
        let inline = words.filter(|word| word.contains("::") && !word.ends_with(':')).flat_map(expand);
        Self { paths: inline.chain(uses.clone()).collect(), uses }
    }
}

/// The paths of a tree such as `a::{b, c::{self, d}}`.
fn expand(tree: &str) -> Vec<ItemPath> {
    let (mut paths, mut prefixes) = (Vec::new(), vec![ItemPath::new()]);
    for piece in tree.split_inclusive(['{', '}', ',']) {
        let names = piece.trim_end_matches(['{', '}', ',']).split(" as ").next().unwrap().split("::").map(str::trim);
        let mut path = prefixes.last().cloned().unwrap_or_default();
        path.extend(names.filter(|name| !["", "self"].contains(name)).map(str::to_owned));
        if piece.ends_with('{') {
            prefixes.push(path);
        } else if piece.contains(char::is_alphanumeric) && !path.is_empty() {
            paths.push(path);
        }
        if piece.ends_with('}') {
            prefixes.pop();
        }
    }
    paths
}
