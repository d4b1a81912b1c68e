//! Books made of a record's variations, and probed with a line as it is written.

use super::{Folder, moves, probe};
use crate::common::run;

const PGN: &str = "[Result \"1-0\"]\n\n1. e4 e5 (1... c5 2. Nf3 (2. c3 d5) 2... d6) (1... f5? 2. exf5) 2. Nf3 1-0\n";
const KIF: &str = "手合割：平手\n手数----指手--\n1 ７六歩(77)\n2 ３四歩(33)\n3 ２二角成(88)\n4 同　銀(31)\n5 ４五角打\n\n変化：2手\n2 ８四歩(83)\n3 ６八銀(79)\n";

#[test]
fn variations_are_taken_on_request_and_otherwise_counted() {
    let folder = Folder::new();
    let pgn = folder.file("a.pgn", PGN);
    let passed = folder.try_build("a.bin", &[&pgn]);
    assert!(passed.stderr.contains("3 variations were passed over"), "{passed:?}");
    assert_eq!(moves(&folder.path("a.bin"), "e4"), ["e7e5"]);

    let book = folder.build("a.bin", &[&pgn, "--variations"]);
    assert_eq!(probe(&book, "startpos"), ["e2e4 weight=1 results=1/0/0"]);
    assert_eq!(probe(&book, "e4"), ["c7c5 weight=1", "e7e5 weight=1 results=0/0/1", "f7f5 weight=1 mark=off"]);
    assert_eq!(
        [moves(&book, "e4 c5 c3"), moves(&book, "e4 c5 Nf3"), moves(&book, "e4 f5")],
        [["d7d5"], ["d7d6"], ["e4f5"]]
    );

    let book = folder.build("a.bin", &[&pgn, "--variations", "--depth", "3", "--colour", "white"]);
    assert_eq!(["e4", "e4 c5", "e4 c5 c3"].map(|line| moves(&book, line).len()), [0, 2, 0]);
    let book = folder.build("a.db", &[&folder.file("a.kifu", KIF), "--variations"]);
    assert_eq!(moves(&book, "7g7f 8c8d"), ["7i6h"]);
}

#[test]
fn a_probe_takes_a_line_as_it_is_written() {
    let folder = Folder::new();
    let book = folder.build("a.bin", &[&folder.file("a.pgn", PGN), "--variations"]);
    for line in [
        "1. e4 c5 2. c3",
        "1.e4 c5 2.c3!?",
        "1. e4 {best by test} 1... c5 (1... e5) 2. c3 $1",
        "startpos moves e2e4 c5 c3",
    ] {
        assert_eq!(moves(&book, line), ["d7d5"], "{line}");
    }
    assert!(run(&["book", "probe", &book, "1.", "e4", "c5", "2.", "c3"]).stdout.starts_with("d7d5"));
    for (line, cause) in [("1. e4 c5 2. c5", "c5"), ("e4 e4", "e4"), ("1. e4 e5 junk", "junk"), ("hello", "hello")] {
        let wrong = run(&["book", "probe", &book, line]);
        assert!(wrong.status == Some(2) && wrong.stderr.contains(cause), "{wrong:?}");
    }
    let book = folder.build("a.db", &[&folder.file("a.kifu", KIF), "--variations"]);
    for line in ["▲７六歩 △３四歩 ▲２二角成 △同　銀", "▲７六歩△３四歩▲２二角成△同銀", "1. 7g7f 3c3d 2. 8h2b+ 3a2b"]
    {
        assert_eq!(moves(&book, line), ["B*4e"], "{line}");
    }
    let book = folder.build("a.dbk", &[&folder.file("a.txt", "32-28 19-23 28x19\n")]);
    assert_eq!(moves(&book, "1. 32-28 19-23").len(), 1);
}
