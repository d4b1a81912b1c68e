//! `test`, `perft` and `eval-test`, through the real binary.

mod flags;
mod reading;

use std::path::Path;

use marid::engine::{GameKind, Notation, Options};
use marid::internals::chess::{Chess, Rules};
use marid::internals::eval::Evaluation;
use marid::internals::game::Game;
use marid::internals::nnue::{Nnue, Shape};
use marid::internals::shogi::Shogi;
use marid::internals::study::{Reflect, differing_terms};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::{self, Finished, run};

/// `Ra8` mates.
const MATE: &str = "6k1/5ppp/8/8/8/8/8/R3K3 w - -";
/// So does `G*5b`.
const SHOGI_MATE: &str = "4k4/9/4P4/9/9/9/9/9/4K4 b 2G 1";

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().expect("a folder can be made"))
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).display().to_string()
    }

    /// Writes a file in which `@` stands for [`MATE`].
    fn write(&self, name: &str, text: &str) -> String {
        std::fs::write(self.path(name), text.replace('@', MATE)).expect("a file can be written");
        self.path(name)
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).expect("the file was written")
    }
}

fn own(suite: &str) -> String {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("epd").join(suite).display().to_string()
}

fn succeed(arguments: &[&str]) -> Finished {
    let finished = run(arguments);
    assert_eq!(finished.status, Some(0), "{finished:#?}");
    finished
}

fn report(arguments: &[&str]) -> Value {
    serde_json::from_str(&succeed(&[&["test", "--json", "--set=Hash=1"], arguments].concat()).stdout)
        .expect("it is JSON")
}

fn column(report: &Value, field: &str) -> Value {
    report["results"].as_array().expect("there are results").iter().map(|row| row[field].clone()).collect()
}

fn last_line(finished: &Finished) -> &str {
    finished.stdout.lines().last().unwrap_or_default()
}

#[test]
fn each_kind_of_goal_is_judged() {
    let folder = Folder::new();
    let lines = "@ bm Ra8#;\n@ bm Ra7;\n@ am Ra7;\n@ am Ra8;\n@ dm 1;\n@ bm #-1;\n@ bm Ra9;\n@\n@ c0 \"Ra7=10, Ra8=4\";
        7k/8/6K1/8/8/8/8/R7 b - - bm #-1;\nR5k1/5ppp/8/8/8/8/8/4K3 b - -";
    let (chess, shogi) = (folder.write("a.epd", lines), folder.write("b.sfen", &format!("{SHOGI_MATE} bm G*5b; dm 1")));
    let report = report(&[&chess, &shogi, "--depth=4"]);
    assert_eq!(
        column(&report, "solved"),
        json!([true, false, true, false, true, false, null, false, true, null, true])
    );
    assert_eq!([&report["positions"], &report["solved"], &report["skipped"]], [11, 5, 1]);
    assert_eq!(report["points"], json!({"earned": 4, "possible": 10}));
    assert_eq!([&report["suites"][0]["solved"], &report["suites"][1]["solved"]], [4, 1]);
    assert!(report["faults"][0].as_str().unwrap().contains("a.epd:7: bm: "));
    let first = &report["results"][0];
    assert_eq!([&first["move"], &first["mate"], &first["solution"]["depth"]], [&json!("a1a8"), &json!(1), &json!(1)]);
}

#[test]
fn the_number_of_jobs_does_not_show() {
    for limit in ["--depth=5", "--nodes=1500"] {
        let [one, three] =
            ["--jobs=1", "--jobs=3"].map(|jobs| report(&[&own("tactics.epd"), &own("shogi.epd"), limit, jobs]));
        for field in ["id", "solved", "pv", "nodes", "centipawns"] {
            assert_eq!(column(&one, field), column(&three, field), "{field} at {limit}");
        }
    }
}

#[test]
fn our_own_suites_are_whole() {
    let suites = ["tactics.epd", "endgames.epd", "mates.epd", "shogi.epd"].map(own);
    let report = report(&[&suites[0], &suites[1], &suites[2], &suites[3], "--depth=1"]);
    assert_eq!(report["skipped"], 0);
    assert!(column(&report, "solved").as_array().unwrap().iter().all(Value::is_boolean));
    assert!(
        succeed(&["perft", "--file", &own("perft.epd"), "--depth=3"])
            .stdout
            .contains("90 counts checked, 0 wrong, 0 skipped")
    );
}

#[test]
fn results_are_saved_as_the_name_asks_and_never_over_an_input() {
    let folder = Folder::new();
    let suite = folder.write("in.epd", "@ bm a1a8 id one; ce 5; c0 kept");
    for name in ["out.epd", "out.json", "out.res"] {
        assert!(
            last_line(&succeed(&["test", &suite, "--depth=1", "--out", &folder.path(name)])).contains("solved 1 of 1")
        );
    }
    let analysed = folder.read("out.epd");
    assert!(
        analysed.starts_with(&format!(r#"{MATE} bm Ra8#; id "one"; c0 "kept"; pm Ra8#; acd 1; acn "#)),
        "{analysed}"
    );
    assert!(analysed.ends_with("; ce 32766; pv Ra8#;\n"), "{analysed}");
    assert_eq!(serde_json::from_str::<Value>(&folder.read("out.json")).unwrap()["solved"], 1);
    assert!(folder.read("out.res").lines().nth(1).unwrap().starts_with("one                      solved Ra8#"));

    for wrong in [["--out", &suite], ["--out", &folder.path("no/out")], ["--time", "0"], ["--set", "Hash=x"]] {
        assert_eq!(run(&[&["test", &suite], &wrong[..]].concat()).status, Some(2), "{wrong:?}");
    }
    assert!(folder.read("in.epd").ends_with("c0 kept"));
    for unreadable in [folder.path("none.epd"), folder.write("empty.epd", "A title\n")] {
        assert_eq!(run(&["test", &unreadable]).status, Some(1));
    }
}

#[test]
fn gains_and_losses_are_listed() {
    let folder = Folder::new();
    let suite = folder.write("a.epd", "@ bm Ra8; id a\n@ bm Ra7; id b\n@ dm 1; id c");
    let mut earlier = report(&[&suite, "--depth=2"]);
    earlier["results"][0]["solved"] = false.into();
    earlier["results"][1]["solved"] = true.into();
    earlier["results"].as_array_mut().unwrap().reverse();
    let now = report(&[&suite, "--depth=2", "--compare", &folder.write("earlier.json", &earlier.to_string())]);
    assert_eq!([&now["gained"], &now["lost"], &now["compared"]], [&json!(["a"]), &json!(["b"]), &json!(3)]);
    assert!(run(&["test", &suite, "--compare", &suite]).stderr.contains("is not the JSON of a run"));
}

#[test]
fn pages_show_boards_and_keep_text_as_text() {
    let folder = Folder::new();
    let suite = folder.write(
        "a.epd",
        &format!("@ bm Ra7; am Ra6; id \"<img src=x>\"; c0 \"</table><b>\";\n{SHOGI_MATE} bm G*5b\n@ bm <i>"),
    );
    succeed(&["test", &suite, "--depth=2", "--html", &folder.path("site")]);
    let [index, chess, shogi] = ["index", "0001", "0002"].map(|page| folder.read(&format!("site/{page}.html")));
    for page in [&index, &chess] {
        assert!(
            page.contains("&lt;img src=x&gt;")
                && !page.contains("<img")
                && !page.contains("<i>")
                && !page.contains("</table><b>")
        );
    }
    assert!(index.contains(r#"href="0002.html""#));
    assert_eq!([chess.matches("#chess-piece-").count(), shogi.matches("#shogi-piece-").count()], [6, 4]);
    for arrow in [r#"good" transform="translate(50 750) rotate(-90.0)""#, "bad", "played"] {
        assert!(chess.contains(&format!(r#"class="arrow {arrow}"#)), "{arrow}");
    }
    assert!(shogi.contains(r##"translate(349 970)"><use href="#shogi-piece-6""##), "the gold is in sente's hand");
    assert!(shogi.contains(r#"class="arrow good" transform="translate(349 970)"#), "a drop starts in the hand");
}

#[test]
fn marid_as_a_child_process_does_as_marid_does() {
    let engine = format!("\"{}\" --no-config", env!("CARGO_BIN_EXE_marid"));
    let arguments = [&own("mates.epd"), &own("shogi.epd"), "--depth=4", "--jobs=1"];
    let (local, remote) = (report(&arguments), report(&[&arguments[..], &["--engine", &engine]].concat()));
    for field in ["solved", "pv", "nodes", "mate"] {
        assert_eq!(column(&local, field), column(&remote, field), "{field}");
    }
    let refused = run(&["test", &own("mates.epd"), "--engine", &engine, "--engine-option", "Nonsense=1"]);
    assert!(refused.status == Some(2) && refused.stderr.contains("Nonsense"), "{refused:?}");
    assert_eq!(run(&["test", &own("mates.epd"), "--engine", &Folder::new().path("absent")]).status, Some(1));
}

#[cfg(unix)]
#[test]
fn an_engine_that_fails_loses_only_that_position() {
    let folder = Folder::new();
    // The move number of a position tells this engine what to do there.
    let script = r#"while read line; do case "$line" in
        uci) echo "id name Mock"; echo "option name Hash type spin default 1 min 1 max 9"; echo uciok;;
        isready) echo readyok;;
        "setoption name Hash value 1") answer=a1a8;;
        position*) number=${line##* };;
        go*) case $number in
            1) exit;;
            2) echo "bestmove e2e4";;
            3) ;;
            *) for thought in "1 score cp 1 pv a1a8" "2 score cp 1 pv a1a2" "3 score cp 9 pv a1a8" "4 score cp 9 pv a1a8 x"
               do echo "info depth $thought"; done; echo "bestmove $answer";;
        esac;;
    esac; done"#;
    let suite = folder.write("a.epd", "@ 0 1 bm Ra8\n@ 0 2 bm Ra8\n@ 0 3 bm Ra8\n@ 0 4 bm Ra8");
    let report =
        report(&[&suite, "--time=0.1", "--jobs=1", "--engine", &format!("sh '{}'", folder.write("mock", script))]);
    assert_eq!(column(&report, "solved"), json!([false, false, false, true]));
    let notes =
        ["the engine has exited", "the engine chose the illegal move `e2e4`", "the engine did not stop when told to"];
    assert_eq!(column(&report, "note"), json!([notes[0], notes[1], notes[2], null]));
    assert_eq!([&report["engine"], &report["results"][3]["solution"]["depth"]], [&json!("Mock"), &json!(3)]);
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_what_was_finished() {
    let folder = Folder::new();
    let suite = folder.write("a.epd", "R5k1/5ppp/8/8/8/8/8/4K3 b - - id over\nstartpos id endless");
    let mut command = common::marid(&["test", &suite, "--time=1000", "--jobs=1", "--out", &folder.path("out.json")]);
    let mut gui = common::Gui::start(&mut command);
    gui.until("over");
    assert!(
        std::process::Command::new("sh")
            .arg("-c")
            .arg(format!("kill -INT {}", gui.child.id()))
            .status()
            .unwrap()
            .success()
    );
    assert!(gui.until("Marid").concat().ends_with("1 unfinished"));
    assert_eq!(gui.child.wait().unwrap().code(), Some(1));
    assert_eq!(column(&serde_json::from_str(&folder.read("out.json")).unwrap(), "id"), json!(["over"]));
}

#[test]
fn perft_divides() {
    let start = succeed(&["perft", "--depth=5"]);
    assert!(start.stdout.contains("\ne2e4: 405385\n"));
    assert_eq!(last_line(&start), "Nodes searched: 4865609");
    assert_eq!(last_line(&succeed(&["perft", "--depth=3", "--game=shogi"])), "Nodes searched: 25470");
    assert_eq!(last_line(&succeed(&["perft", "--depth=0"])), "Nodes searched: 1");
    let two_pawns = "lr7/3skgg1+B/2n2s1pp/p1p1ppP2/3p1np2/1PPPP4/PS1G1P2P/2GS3R1/LNK4NL w L2pb 58";
    assert_eq!(last_line(&succeed(&["perft", "--depth=1", "--position", two_pawns])), "Nodes searched: 92");
    for wrong in ["8/8/8/8/8/8/8/8 w - -", "startpos moves e2e5", "startpos e2e4", "nonsense"] {
        assert_eq!(run(&["perft", "--depth=1", "--position", wrong]).status, Some(2), "{wrong}");
    }
}

#[test]
fn perft_checks_a_file() {
    let folder = Folder::new();
    let start = Chess::start().write(Notation::Native);
    let good =
        folder.write("good.epd", &format!("{start} ;D1 20 ;D2 400 ;D9 1\n{start} D1 20 D3 8,902\n{start},20,400\n"));
    let checked = succeed(&["perft", "--file", &good, "--depth=3"]);
    assert!(
        checked.stdout.ends_with("3 positions, 6 counts checked, 0 wrong, 0 skipped\nNodes searched: 26706\n"),
        "{checked:?}"
    );
    let failed =
        run(&["perft", "--file", &folder.write("bad.epd", &format!("{start} ;D1 21 ;D2 400\n{start} ;D1 many"))]);
    assert!(
        failed.status == Some(1) && failed.stdout.contains("bad.epd:1: D1 is 20, and the file has 21"),
        "{failed:?}"
    );
    assert!(failed.stderr.contains("bad.epd:2: D1: `many` is not a count"));
}

#[test]
fn every_evaluation_is_symmetric() {
    for evaluation in ["network", "classic", "simple"] {
        let finished = succeed(&["eval-test", &own("symmetry.epd"), "--set", &format!("Evaluation={evaluation}")]);
        assert_eq!(last_line(&finished), "0 of 140 positions are asymmetric, 0 skipped");
    }
}

#[test]
fn a_noisy_evaluation_fails_the_check() {
    let finished = run(&["eval-test", &own("symmetry.epd"), "--set", "EvalNoise=100"]);
    assert_eq!((finished.status, last_line(&finished)), (Some(1), "140 of 140 positions are asymmetric, 0 skipped"));
}

#[test]
fn even_a_network_of_noise_is_symmetric() {
    let folder = Folder::new();
    let shape = Shape { king_buckets: Shogi::KING_BUCKETS[0].to_vec(), ..Shape::plain::<Shogi>(64) };
    std::fs::write(folder.path("noise.net"), common::random_network::<Shogi>(&shape, 100)).unwrap();
    let suite = folder.write("a.sfen", "startpos moves 7g7f\nstartpos moves 2h6h 3c3d\nstartpos moves 5i4h 5a4b");
    let finished = run(&["eval-test", &suite, "--set", &format!("EvalFile={}", folder.path("noise.net"))]);
    assert_eq!(last_line(&finished), "0 of 3 positions are asymmetric, 0 skipped");
}

#[test]
fn reflections_are_what_they_say() {
    fn images<G: Reflect>(text: &str) -> [String; 2] {
        let position = G::read(text, &G::Rules::default()).expect("it is a position");
        [position.flipped(), position.mirrored()].map(|image| image.write(Notation::Native))
    }
    let chess = ["4k2r/8/8/8/1pP5/8/8/4K3 b k c3 0 1", "3k4/8/8/5pP1/8/8/8/R2K4 w - f6 0 1"];
    assert_eq!(images::<Chess>("4k3/8/8/1Pp5/8/8/8/4K2R w K c6 0 1"), chess);
    let shogi = ["k8/9/9/9/9/9/7+p1/9/6K2 w P2g 1", "6k2/9/7+P1/9/9/9/9/9/K8 b 2Gp 1"];
    assert_eq!(images::<Shogi>("2k6/9/1+P7/9/9/9/9/9/8K b 2Gp 1"), shogi);
}

#[test]
fn the_terms_that_differ_are_named() {
    let mut options = Options::new(GameKind::Chess.options());
    options.set("Evaluation", "classic").unwrap();
    let evaluator = Evaluation::<Chess>::new(&options).unwrap().evaluator();
    let read = |rank| Chess::read(&format!("4k3/8/8/8/{rank}/8/8/4K3 w - -"), &Rules::default()).unwrap();
    let terms = differing_terms(&[read("N7"), read("3N4")], &evaluator);
    assert!(terms.contains(&"piece squares") && !terms.contains(&"material"), "{terms:?}");
    assert!(differing_terms(&[read("N7"), read("N7").flipped()], &evaluator).is_empty());
}

#[test]
#[ignore = "needs ../shared"]
fn the_public_counts_and_positions_pass() {
    for path in ["chess/perft/standard.epd", "chess/perft/fischer.epd", "shogi/perft.tsv", "shogi/perft-depth2.tsv"] {
        let (path, depth) =
            (common::shared(path).display().to_string(), if path.contains("depth2") { "2" } else { "3" });
        assert!(succeed(&["perft", "--file", &path, "--depth", depth]).stdout.contains(" 0 wrong, 0 skipped"));
        for evaluation in ["network", "classic", "simple"] {
            succeed(&["eval-test", &path, "--set", &format!("Evaluation={evaluation}")]);
        }
    }
}

#[test]
#[ignore = "needs Stockfish, and Python with python-chess"]
fn stockfish_is_tested_and_python_chess_reads_the_analysis() {
    let folder = Folder::new();
    let out = folder.path("out.epd");
    let report = report(&[&own("tactics.epd"), "--nodes=30000", "--engine=/usr/games/stockfish", "--out", &out]);
    let script = "import chess, sys
lines = [chess.Board.from_epd(line)[1] for line in open(sys.argv[1])]
print(len(lines), sum(line['pm'] in line['bm'] for line in lines))";
    let python = crate::common::python();
    let output = std::process::Command::new(python).args(["-c", script, &out]).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout).trim(), format!("{} {}", report["positions"], report["solved"]));
    assert!(report["solved"].as_u64() > report["unsolved"].as_u64());
}
