//! The console through a pipe and through scripts, and limited strength.

mod play;

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use tempfile::tempdir;

use crate::common::{Finished, Gui, feed, marid, program};

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
const MATE_IN_ONE: &str = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1";

fn console_in(directory: &Path, script: &str) -> Finished {
    let finished = feed(marid(&[]).current_dir(directory), script);
    assert_eq!(finished.status, Some(0), "{finished:?}");
    finished
}

/// What a script without mistakes prints.
fn output_in(directory: &Path, script: &str) -> String {
    let Finished { stdout, stderr, .. } = console_in(directory, script);
    assert_eq!(stderr, "", "{stdout}");
    stdout
}

fn output(script: &str) -> String {
    output_in(Path::new("."), script)
}

fn last_line(script: &str) -> String {
    output(script).lines().last().unwrap_or_default().to_owned()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    let mut rest = text;
    for part in parts {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("{part:?} is not next in:\n{text}")).1;
    }
}

#[test]
fn each_game_is_played_in_plain_text_with_each_command_finished_first() {
    for (game, mv, reply) in [("chess", "e4", "1... "), ("shogi", "7776FU", "2. "), ("draughts", "32-28", "1... ")] {
        let text = output(&format!("new {game}\nbook off\nsd 4\n{mv}\nping 7\nboard"));
        assert_has(&text, &["depth   score", "\n    4 ", &format!("Marid plays {reply}"), "pong 7", "["]);
        assert!(text.is_ascii() && !text.contains('\x1b') && !text.contains("1> "), "{text}");
    }
}

#[test]
fn boards_mark_the_last_move_and_turn_round() {
    assert_has(&output("force\ne4\nboard"), &["8 r n b q k b n r", "4 . . . .[P]. . .", "2 P P P P[.]P P P", "a b c"]);
    assert_has(&output("force\ne4\nstress off\ndisplay 2"), &["1 R N B K Q B N R", "4 . . . P . . . .", "h g f e"]);
    let shogi = output("new shogi\nunicode\n7g7f 3c3d 8822UM 同銀\nboard\ngame");
    assert_has(&shogi, &["hand: 角", "9   8", "b 二", "[v銀]", "hand: 角", "3.▲２二角成 4.△同銀"]);
    assert_has(&output("new draughts\nmove 32-28\nturn"), &["50-46", "35-31 ", "[.]", "30-26", "[w]", "5-1"]);
}

#[test]
fn moves_are_read_in_every_notation_and_as_unique_beginnings() {
    for (game, spellings, expected) in [
        ("chess", &["Nf3", "g1f3", "nf3", "Ng1-f3", "Nf", "g1f", "♘f3"][..], "1. Nf3"),
        ("shogi", &["7g7f", "7776FU", "+7776FU", "7776", "77", "7g", "７六歩", "▲76歩"], "1. 7g7f"),
        ("draughts", &["35-30", "35x30", "35", "35-3"], "1. 35-30"),
    ] {
        let script: String = spellings.iter().flat_map(|mv| ["new ", game, "\nforce\n", mv, "\ngame\n"]).collect();
        assert_eq!(output(&script), format!("{expected}\n").repeat(spellings.len()));
    }
    let counts =
        ["chess", "shogi", "draughts"].map(|game| output(&format!("new {game}\n?")).split_whitespace().count());
    assert_eq!(counts, [20, 30, 9]);
}

#[test]
fn numbers_in_a_list_take_back_as_needed() {
    for (list, expected) in [
        ("2... Nf6", "1. e4 e5 2. Nf3 Nf6"),
        ("2… Nf6 3.Nxe5", "1. e4 e5 2. Nf3 Nf6 3. Nxe5"),
        ("2. ... d6", "1. e4 e5 2. Nf3 d6"),
        ("2 f4", "1. e4 e5 2. f4"),
        ("4. Ba4", "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4"),
    ] {
        assert_eq!(last_line(&format!("1 e4 e5 2 Nf3 Nc6 3 Bb5 a6\n{list}\ngame")), expected);
    }
    assert_eq!(last_line("new shogi\n7g7f 3c3d 2g2f\n2 8c8d\ngame"), "1. 7g7f 2. 8c8d");
    assert_eq!(last_line("e4 e5 Nf3 Nc6\nremove\nback\nforward 2\ngame"), "1. e4 e5 2. Nf3");
}

#[test]
fn a_mistake_says_why_and_changes_nothing() {
    const STATE: &str = "fen\ngame\nshow\nlimit\n";
    let long = "x".repeat(100_000);
    for (setup, mistakes) in [
        (
            "e4 e5",
            &[
                ("anlyze", "Did you mean analyze?"),
                ("Nf6", "a move for Black"),
                ("Ke3", "no piece of White's"),
                ("e5", "Black's piece on e5 prevents it"),
                ("N", "it could be"),
                ("1. d4 d5 2. Qh5", "At 2. Illegal move `Qh5`"),
                ("7. d4", "no move 7"),
                ("undo 3", "Only 2"),
                ("setboard 8/8/8/8/8/8/8/8 w - -", "a king is missing"),
                ("new PI82KA", "no handicap"),
                ("new chess960 960", "0 to 959"),
                ("new checkers", "no game"),
                ("set hsah 5", "Did you mean Hash?"),
                ("hash lots", "it takes a size"),
                ("resign 5 0", "ResignMoves"),
                ("limit time 5 10 999", "from 0 to 120"),
                ("level 40", "Usage: level MOVES"),
                ("st -1", "not a time"),
                ("read missing.pgn", "missing.pgn"),
                ("edit\n#\n.\ncancel", "a king is missing"),
                ("eval luck", "no term"),
                (&long, "Unknown command"),
            ][..],
        ),
        ("setboard r3k3/8/8/8/8/8/8/4K3 b q -", &[("O-O", "Illegal move")]),
        ("1. d4 e6 2. Nc3 Bb4 *", &[("Ne4", "Black's piece on b4 prevents it")]),
        ("setboard 4k3/8/8/8/8/8/8/4K2R w - -", &[("O-O", "the right to it has been lost")]),
        ("e4 f5 Qh5", &[("a6", "Black is in check. The legal moves: g6.")]),
        ("new draughts\n32-28 19-23", &[("31-26", "must capture"), ("flop", "cannot be exchanged")]),
        ("f3 e5 g4 Qh4", &[("go", "Black wins by checkmate")]),
    ] {
        let expected = output(&format!("{setup}\n{STATE}"));
        let script: String = mistakes.iter().flat_map(|(mistake, _)| [mistake, "\n"]).collect();
        let Finished { stdout, stderr, .. } = console_in(Path::new("."), &format!("{setup}\n{script}{STATE}"));
        assert_eq!(stdout, expected);
        assert_eq!(stderr.lines().count(), mistakes.len(), "{stderr}");
        stderr.lines().zip(mistakes).for_each(|(line, (_, cause))| assert_has(line, &[cause]));
    }
}

#[test]
fn positions_are_set_in_every_form() {
    let after_e4 = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1";
    let handicap = "lnsgkgsnl/9/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL w - 1";
    for (commands, expected) in [
        ("e4 e5\nsetboard /rnbqkbnr,pppppppp,8,8,8,8,PPPPPPPP,RNBQKBNR/", START),
        (
            "setboard rnbqkbnr,ppp1pppp,8,8,3Pp3,8,PPP1KPPP,RNBQ1BNR,black,--kq,d3",
            "rnbqkbnr/ppp1pppp/8/8/3Pp3/8/PPP1KPPP/RNBQ1BNR b kq d3 0 1",
        ),
        ("setboard startpos moves e2e4", after_e4),
        ("setboard 6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#; id \"x\";", MATE_IN_ONE),
        ("new PI82HI22KA", handicap),
        ("setboard 二枚落ち", handicap),
        ("new shogi\nnew chess960 518", START),
        ("new chess960 0", "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w FHfh - 0 1"),
        ("new chess960 959", "rkrnnqbb/pppppppp/8/8/8/8/PPPPPPPP/RKRNNQBB w ACac - 0 1"),
        ("setboard W:W31,K32:B1-2\nflip", "B:W49,50:BK19,20"),
        ("move e4\nflip", "rnbqkbnr/pppp1ppp/8/4p3/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"),
        (&format!("setboard {MATE_IN_ONE}\nflop"), "1k6/ppp5/8/8/8/8/8/3K3R w - - 0 1"),
        (&format!("setboard {MATE_IN_ONE}\nflip-flop"), "3k3r/8/8/8/8/8/PPP5/1K6 b - - 0 1"),
        ("edit\n#\nKe1\nRh1 Ra2\nxa2\nc\nKe8\nPa7\n.", "4k3/p7/8/8/8/8/8/4K2R w K - 0 1"),
        ("new shogi\nedit\n# +P5c G*2 c K5a .", "4k4/9/4+P4/9/9/9/9/9/9 b 2G 1"),
        ("new draughts\nedit\n# M31 c K5 turn\n.", "B:W31:BK5"),
    ] {
        assert_eq!(last_line(&format!("{commands}\nfen")), expected, "{commands}");
    }
}

#[test]
fn files_are_loaded_read_and_saved() {
    let directory = tempdir().unwrap();
    let (here, two_games) = (directory.path(), "1. e4 {best} e5 2. Nf3 Nc6 1-0\n\n[White \"B\"]\n\n1. d4 *\n");
    fs::write(here.join("some.fen"), format!("{MATE_IN_ONE}\nnot/a/board/at/all/8 w\n4k4/9/4P4/9/9/9/9/9/9 b G 1\n"))
        .unwrap();
    fs::write(here.join("two.pgn"), two_games).unwrap();
    let finished = console_in(
        here,
        "load some\nfen\nnext\nnext\nfen\nnext\nread two.pgn 1\ngame\nsave two.pgn\nsave one.pgn\nnext\ngame",
    );
    assert_has(&finished.stdout, &[MATE_IN_ONE, "Position 3", "9 b G 1", "1. e4 e5\n", "Game 2: B - ?", "1. d4"]);
    assert_has(&finished.stderr, &["some.fen:2", "no position 4", "several games"]);
    assert_eq!(fs::read_to_string(here.join("two.pgn")).unwrap(), two_games);
    assert_has(&fs::read_to_string(here.join("one.pgn")).unwrap(), &["1. e4 { best } 1... e5 *"]);

    fs::write(here.join("timed.csa"), "PI\n+\n+7776FU\nT100\n-3334FU\nT7\n+2726FU\nT1\n").unwrap();
    let text = output_in(
        here,
        "limit time 10 30\nread timed.csa t 2\nclock\nread . nil\nclock\nsave a.kif\nnew chess\nread a.kif\ngame",
    );
    assert_has(&text, &["Sente  8:20 + 30 s", "Gote   9:53", "Sente  10:00", "1. 7g7f 2. 3c3d\n"]);
    output_in(here, "e4 e5\nwrite-html page");
    assert_has(
        &fs::read_to_string(here.join("page.html")).unwrap(),
        &["<svg class=\"board\"", "White to move", "1. e4 e5"],
    );
}

#[test]
fn analysis_follows_moves_and_takebacks_and_obeys_its_settings() {
    let text = output(&format!("setboard {MATE_IN_ONE}\nsd 3\nanalyze\nexclude Ra8\nping 1\nRa7\nping 2\nundo\ns"));
    assert_has(
        &text,
        &["#1", "1. Ra8#", "Excluded:  Ra8#", "pong 1", "for Black", "1... ", "pong 2", "#1", "White wins"],
    );
    assert!(!text.split("Excluded:  Ra8#").nth(1).unwrap().split("pong").next().unwrap().contains("1. Ra8"), "{text}");

    let analysis = |settings| output(&format!("setboard 3qk3/8/8/8/8/8/8/3QK2R b - -\nsd 2\n{settings}\nanalyze"));
    assert!(analysis("mpv num 3").contains("(3)") && !analysis("mpv num 3\nmpv width 1").contains("(3)"));
    assert_has(&analysis("set UCI_ShowWDL on"), &["%] 1... "]);
    assert_has(analysis("pov white").lines().last().unwrap(), &["2 ", " +"]);
    assert_has(analysis("pov mover").lines().last().unwrap(), &["2 ", " -"]);
}

#[test]
fn the_engine_can_be_looked_into() {
    let text =
        output("setboard 4k3/8/3p4/4p3/3P4/5N2/8/4K3 w - -\nswap Nxe5\nswap Ng5\nswap-all w e5\nswap-all black D4");
    assert_has(&text, &["Nxe5: -1.", "Ng5: +0.00", "dxe5: +1.00 for White", "exd4: +0.00 for Black"]);
    assert_has(
        &output("perft -v 3\nnew shogi\nperft 3\nperf 2"),
        &["e2e4: 600", "8902", "25470", "2000 calls made 60000"],
    );
    let text = output(&format!("setboard {MATE_IN_ONE}\neval\neval material endgame\neval kings\ndfpn go\nhint"));
    assert_has(&text, &["material", "+2.15", "+2.40", "sum", "network", "classic", "simple", "material"]);
    assert_has(
        &text,
        &["endgame    endgame\nmaterial", "+2.40      +2.40\n", "king safety", "1 ply: 1. Ra8#", "Hint: Ra8#"],
    );
    assert_has(&output("book off\nlimit nodes 3000\ngo\nstats\nbook on\nnew\nbk"), &["nodes            3000", "e4 "]);
}

#[test]
fn old_spellings_set_options_and_echo_what_they_mean() {
    let pairs = [
        ("hash 20", "Hash is 20 MB."),
        ("hash 524288", "Hash is 512 KB."),
        ("phash 2048kb", "PawnHash is 2 MB."),
        ("egtb-cache 1M", "TablebaseCache is 1 MB."),
        ("resign 5", "Marid resigns when 5 pawns behind for 3 moves."),
        ("resign 7 2", "Marid resigns when 7 pawns behind for 2 moves."),
        ("resign 2000", "Marid resigns when 20 pawns behind for 2 moves."),
        ("tlp 2 # a comment", "Threads is 2."),
        ("time response 200", "Move Overhead is 200."),
        ("set move overhead = 30", "Move Overhead is 30."),
        ("set usebook 0", "OwnBook is off."),
        ("set verbose 0", "Verbose is off."),
        ("set klevel 0", "Evaluation is simple."),
        ("book narrow", "BookStyle is narrow."),
        ("hard", "Ponder is on."),
        ("set maxdepth 6", "Limits: depth 6."),
        ("set timelimit 0.5", "Limits: 0.5 s a move; depth 6."),
        ("level 40 2:30 1", "Limits: 40 moves in 2:30 with 1 s added each move; depth 6."),
        ("limit time 0 3 9", "Limits: the game in 0:00 with 3 s of byoyomi; depth 9."),
        ("clock 60, byoyomi=1, nodes=5", "Limits: the game in 1:00 with 1 s of byoyomi; depth 9; 5 nodes."),
        ("new shogi\nshow threads", "Threads is 2."),
    ];
    let (script, echoes): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
    assert_eq!(output(&script.join("\n")).lines().collect::<Vec<_>>(), echoes);
}

#[test]
fn games_end_and_the_engine_ponders_resigns_and_can_be_hurried() {
    assert_eq!(last_line("resign"), "Game over: Black wins by resignation (0-1).");
    let hopeless = "setboard 7k/8/8/8/8/8/8/QQ2K3 b - -\nsd 3";
    assert_eq!(last_line(&format!("{hopeless}\nresign 5 1\ngo")), "Game over: White wins by resignation (1-0).");
    assert_has(&last_line(&format!("{hopeless}\nselfplay")), &["White wins by checkmate"]);
    // Black's only move is the one that is pondered on.
    let text = output("setboard 7k/8/6K1/8/8/8/8/5R2 w - -\nponder on\nsd 5\nexclude all\ninclude Re1\ngo\nKg8");
    assert_has(&text, &["Marid plays 1. Re1", "Marid plays 2. Re8#"]);
    assert_has(&output("book off\nst 1000\npeek on\ngo\ns\nping"), &["Marid plays 1. ", "pong"]);
}

#[test]
fn a_reflected_game_comes_back() {
    for way_back in ["flip\nundo", "flip\nflip", "flop\nflip\nmove a6\nundo\nundo\nflop"] {
        assert_eq!(last_line(&format!("1 e4 e5 2 Nf3 Nc6\n{way_back}\nundo\ngame")), "1. e4 e5 2. Nf3", "{way_back}");
    }
}

#[test]
fn a_draw_is_taken_only_by_an_engine_that_stands_worse() {
    let offer = |mover| last_line(&format!("sd 3\nsetboard 4k3/8/8/8/8/8/PP6/QR2K3 {mover} - -\ndraw"));
    assert_eq!(["w", "b"].map(offer), ["Game over: a draw by agreement (1/2-1/2).", "Marid declines the draw."]);
}

#[test]
fn each_game_is_shown_in_its_own_idiom() {
    assert_eq!(last_line("new draughts\nresign"), "Game over: Black wins by resignation (0-2).");
    assert_has(&output("sd 1\nnew 二枚落ち\n7g7f"), &["Marid plays 1. ", "Marid plays 3. "]);
    let analysis = |characters| last_line(&format!("new shogi\n{characters}\n7g7f 3c3d 8822UM\nsd 3\nanalyze"));
    let score = |line: &str| line.split_whitespace().nth(1).unwrap().to_owned();
    let (shown, scripted) = (analysis("unicode"), analysis("ascii"));
    assert_eq!(format!("{:+.2}", f64::from(score(&shown).parse::<i32>().unwrap()) / 100.0), score(&scripted));
    assert_has(&shown, &["4.△同"]);
}

#[test]
fn a_bare_annotate_reviews_the_present_game() {
    assert_has(&output("sd 2\nforce\nf3 e5 g4 Qh4\nannotate"), &["1. f3", "[%eval", "g4", "Qh4#"]);
    assert_has(&output("new shogi\n7g7f 3c3d\nannotate --depth 1"), &["７六歩", "３四歩"]);
    assert_has(&output("new draughts\n32-28 19-23\nannotate --depth=1"), &["32-28", "[%eval"]);
}

#[test]
fn tools_run_under_the_consoles_options() {
    let directory = tempdir().unwrap();
    let here = directory.path();
    fs::write(here.join("a.epd"), "6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#;\n").unwrap();
    fs::write(here.join("lines.txt"), "a3 h6 b3\n").unwrap();
    let problem = "$ANSWER:+0052KI\nP-51OU\nP+53FU00KI\n+\n";
    fs::write(here.join("problem.csa"), [problem; 3].join("/\n")).unwrap();
    fs::write(here.join("book.csa"), "PI\n+\n+1716FU\n-9394FU\n%TORYO\n").unwrap();
    let script = "transcript log.txt\nsd 3\ntest a.epd a.res\ntest-html a.epd pages\nproblem 2\neval-test a.epd\n\
        perft-epd 1 a.epd a.cnt\nbuild-book lines.txt b.bin\nset BookFile b.bin\nbk\nwrite-book -v b.txt\nbook create\n\
        learn ini 1 20 1";
    fs::write(here.join("records.csa"), ["PI\n+\n+7776FU\n-3334FU\n+2726FU\n%TORYO\n"; 30].join("/\n")).unwrap();
    let text = console_in(here, script).stdout;
    assert!(here.join("weights.json").exists());
    assert_has(
        &text,
        &["depth 3 a position: solved 1 of 1", "solved 2 of 2", "0 of 1 positions", "a3 100%", "book.db"],
    );
    for (file, part) in [("a.res", "solved"), ("pages/index.html", "Ra8"), ("a.cnt", "searched: 15"), ("b.txt", "h6")] {
        assert_has(&fs::read_to_string(here.join(file)).unwrap(), &[part]);
    }
    assert_has(&fs::read_to_string(here.join("log.txt")).unwrap(), &["> sd 3", "Limits: depth 3.", "solved 1 of 1"]);
    let finished = console_in(
        here,
        "perft-epd 1 a.epd a.epd\ntest missing.epd\ntranscript log.txt\nconnect localhost:x 1 me secret\nping",
    );
    assert_has(&finished.stderr, &["one of the inputs", "missing.epd", "is not a port"]);
    assert!(!fs::read_to_string(here.join("log.txt")).unwrap().contains("secret"));
    assert_has(&finished.stdout, &["pong"]);
}

#[test]
fn scripts_run_the_same_commands_and_a_stranger_may_not_write() {
    let (directory, home) = (tempdir().unwrap(), tempdir().unwrap());
    let here = directory.path();
    let utf16: Vec<u8> = "\u{feff}# a game\r\n1 e4 e5\r\nbogus\r\nsource a.txt\r\ngame\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    fs::write(here.join("a.txt"), utf16).unwrap();
    let finished = feed(marid(&["run", "a.txt"]).current_dir(here), "ping");
    assert_eq!(finished.stdout, "1. e4 e5\n");
    assert_has(&finished.stderr, &["a.txt:3: Unknown command", "a.txt:4: a.txt is running already"]);

    fs::write(here.join("zzstartup"), "set echo 1\nd4 d5\nsave stolen.pgn\nbench\n").unwrap();
    let start =
        |input| feed(program().current_dir(here).env("HOME", home.path()).env("USERPROFILE", home.path()), input);
    let finished = start("game\nsave mine.pgn");
    assert_has(&finished.stdout, &["1. d4 d5"]);
    assert_has(&finished.stderr, &["zzstartup:3: A start-up script", "zzstartup:4: A start-up script"]);
    assert!(here.join("mine.pgn").exists() && here.join("zzlog").exists() && !here.join("stolen.pgn").exists());
    assert!(start("uci").stdout.starts_with("id name"));
    assert_eq!(output_in(here, "fen"), format!("{START}\n"));
}

#[test]
fn help_explains_every_command_that_it_lists() {
    let help = output("help");
    let names: Vec<&str> =
        help.lines().take_while(|line| !line.is_empty()).flat_map(|line| line[11..].split(' ')).collect();
    assert!(names.len() > 60, "{help}");
    assert_has(&output("help playing\nhelp contempt"), &["new [GAME]", "resign [PAWNS", "Contempt: "]);
    let text = output(&names.iter().flat_map(|name| ["help ", name, "\nping\n"]).collect::<String>());
    for (name, answer) in names.iter().zip(text.split("\npong\n")) {
        assert!(answer.starts_with(name) && answer.contains('.'), "{answer}");
    }
}

#[test]
fn each_spelling_is_of_one_command_and_is_in_the_manual() {
    let manual = [include_str!("../../docs/console.md"), include_str!("../../docs/ancestors.md")].concat();
    let all = output("help all");
    let lines: Vec<&str> = all.lines().collect();
    // An entry is its forms, and then its indented text.
    let entries: Vec<_> = lines.chunk_by(|above, line| line.starts_with(' ') || !above.starts_with(' ')).collect();
    assert!(entries.len() > 60, "{all}");
    for entry in entries {
        let text = entry.join("\n") + "\n";
        let others = text.split_once("Also:").map_or("", |(_, others)| others).split_whitespace();
        for name in text.split_whitespace().take(1).chain(others.map(|other| other.trim_end_matches(','))) {
            assert_eq!(output(&format!("help {name}")), text);
            assert!(["`", " "].iter().any(|end| manual.contains(&format!("`{name}{end}"))), "{name}");
        }
    }
}

#[test]
fn a_weak_level_varies_among_its_best_lines_but_not_in_analysis() {
    const LOOSE_QUEEN: &str = "fen rnb1kbnr/pppp1ppp/8/4p1q1/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq - 0 1";
    let mut gui = Gui::speaking("uci");
    let mut moves = |options: &str, position: &str, go| -> HashSet<String> {
        gui.send(options);
        (0..30).map(|_| gui.best_move(position, go)).collect()
    };
    // These searches end only by the level's own limit.
    assert!(moves("setoption name Skill Level value 0", "startpos", "movetime 9999999").len() > 3);
    assert_eq!(moves("", &format!("fen {MATE_IN_ONE}"), "depth 9"), ["a1a8".to_owned()].into());
    let rated = "setoption name UCI_LimitStrength value true\nsetoption name UCI_Elo value 1800";
    assert_eq!(moves(rated, LOOSE_QUEEN, "depth 99"), ["f3g5".to_owned()].into());
    let text = gui.ask("position startpos\ngo depth 99", "bestmove");
    let (line, answer) = text.rsplit_once("\nbestmove ").unwrap();
    assert!(!text.contains("multipv 2") && line.rsplit(" pv ").next().unwrap().starts_with(&answer[..4]), "{text}");
    assert_has(&gui.ask("setoption name UCI_AnalyseMode value true\ngo nodes 50000", "bestmove"), &["nodes 50000"]);
    let handshake = gui.ask("usi", "usiok");
    assert!(handshake.contains("Skill_Level") && !handshake.contains("Elo"));
}
