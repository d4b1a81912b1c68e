//! What the program prints about itself.

use std::fs;

use crate::common::run;

#[test]
fn every_shell_has_completions() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = run(&["completions", shell]).stdout;
        assert!(script.contains("annotate") && script.contains("no-config"), "{shell}: {script}");
    }
}

#[test]
fn every_command_has_a_man_page() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(run(&["man", &folder.path().display().to_string()]).status, Some(0));
    let page = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(page("marid.1").contains(r"marid\-annotate(1)"));
    assert!(page("marid-book-build.1").contains(r"\-\-out"));
}
