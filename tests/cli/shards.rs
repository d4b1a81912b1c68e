//! The parts of a job, and a job that is taken up again, are never mixed with those of another.

use std::fs;
use std::path::Path;

use crate::common::{Finished, MARID, feed, marid};

fn run_in(folder: &Path, variables: &[(&str, &str)], call: &str) -> Finished {
    let arguments: Vec<_> = call.split(' ').map(|word| if word == "MARID" { MARID } else { word }).collect();
    feed(marid(&arguments).current_dir(folder).envs(variables.iter().copied()), "")
}

#[test]
fn shards_share_a_folder_of_pages() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("games"), "[White \"Ann\"]\n1. e4 *\n[White \"Bob\"]\n1. d4 *\n").unwrap();
    fs::write(folder.join("suite"), "startpos id \"Ann\";\nstartpos id \"Bob\";\n").unwrap();
    for (call, pages) in
        [("annotate games", ["game-1.html", "game-2.html"]), ("test suite", ["0001.html", "0002.html"])]
    {
        let html = &call[..4];
        let page = |name: &str| fs::read_to_string(folder.join(html).join(name)).unwrap();
        for (shard, name) in [(1, "Ann"), (2, "Bob")] {
            assert_eq!(
                run_in(folder, &[], &format!("{call} --nodes 100 --html {html} --shard {shard}/2")).status,
                Some(0)
            );
            assert!(page("index.html").contains(if shard == 1 { name } else { "index-2-of-2.html" }));
        }
        assert!(page(pages[0]).contains("Ann") && page(pages[1]).contains("Bob"));
        assert!(page("index-1-of-2.html").contains(pages[0]) && page("index-2-of-2.html").contains(pages[1]));
    }
}

#[test]
fn shards_of_other_suites_or_options_are_not_joined() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    for (name, last) in [("a", "e4"), ("copy", "e4"), ("b", "d4")] {
        fs::write(folder.join(name), format!("startpos bm c4;\nstartpos bm {last};\n")).unwrap();
    }
    run_in(folder, &[], "test a --depth 1 --shard 1/2 --out 1.json");
    let merged = |variables: &[(&str, &str)], call: &str| {
        run_in(folder, variables, &format!("test {call} --depth 1 --shard 2/2 --out 2.json"));
        run_in(folder, &[], "merge 1.json 2.json")
    };
    assert_eq!(merged(&[], "copy").status, Some(0));
    let others = [merged(&[], "b"), merged(&[], "a --set Contempt=9"), merged(&[("MARID_CONTEMPT", "9")], "a")];
    for (finished, cause) in others.into_iter().zip(["checksum", "Contempt=9", "Contempt=9"]) {
        assert!(finished.stderr.contains("not shards of one run") && finished.stderr.contains(cause), "{finished:?}");
    }
}

#[test]
fn a_journal_is_not_resumed_under_other_variables() {
    let folder = tempfile::tempdir().unwrap();
    let call = "match MARID MARID --limit depth=1 --games 2 --jobs 1 --journal journal";
    let run = |contempt| run_in(folder.path(), &[("MARID_CONTEMPT", contempt)], call);
    assert_eq!([run("9").status, run("9").status], [Some(0); 2]);
    assert!(run("0").stderr.contains("it was begun with other options: [Contempt=9]"));
}
