//! Holds the source to the layers of `docs/architecture.md`.

use std::fs;
use std::path::{Path, PathBuf};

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

fn sources(path: &Path) -> Vec<PathBuf> {
    fs::read_dir(path).map_or_else(
        |_| vec![path.to_owned()],
        |entries| entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
    )
}

#[test]
fn imports_run_downward() {
    for path in
        sources(Path::new("src")).into_iter().filter(|path| path.extension().is_some_and(|extension| extension == "rs"))
    {
        let own = path.iter().nth(1).unwrap().to_str().unwrap().trim_end_matches(".rs");
        let source = fs::read_to_string(&path).unwrap();
        let product = source.split("#[cfg(test)]").next().unwrap();
        let code: String = product.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        for import in code.split("crate::").skip(1) {
            let list = import
                .strip_prefix('{')
                .map_or(vec![import], |list| list.split('}').next().unwrap().split(',').collect());
            for module in list.iter().map(|item| item.trim().split(|c: char| !c.is_alphanumeric()).next().unwrap()) {
                assert!(
                    module == own || own == "internals" || layer(module) < layer(own),
                    "{} imports {module}",
                    path.display()
                );
            }
        }
    }
}
