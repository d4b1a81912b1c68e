//! `connect`, against a server on loopback.

mod series;
mod server;

use std::time::Duration;

use server::{PASSWORD, Seat, Server};

use crate::common::marid;

const QUICK: &str = "BEGIN Time\nTime_Unit:1msec\nByoyomi:200\nEND Time";
const START: &str = "PI\n+";
/// Sente may declare, and has no mate.
const ENTERED: &str = "P+51OU11TO21TO31TO41TO61TO71TO81TO91TO12RY92UM00HI00KA00KI\nP-59OU\n+";

fn as_sente(seat: &mut Seat, terms: &str, position: &str) -> String {
    seat.begin(&format!("Your_Turn:+\n{QUICK}\n{terms}"), position);
    seat.hear()
}

#[test]
fn it_declares_only_where_it_may_and_resigns_when_mated() {
    let mut server = Server::start(&["--games=3"]);
    let mut seat = server.admit();
    assert_eq!(as_sente(&mut seat, "Game_ID:a\nDeclaration:Jishogi 1.1", ENTERED), "%KACHI");
    seat.say("%KACHI,T1500\n#JISHOGI\n#WIN");
    let mv = as_sente(&mut seat, "Game_ID:b", ENTERED);
    assert!(mv.starts_with('+'), "{mv}");
    seat.say(&format!("{},T0\n-5151OU,T0\n#ILLEGAL_MOVE\n#WIN", &mv[..7]));
    assert_eq!(as_sente(&mut seat, "Game_ID:c", "P+59OU\nP-51OU58KI57KI\n+"), "%TORYO");
    seat.say("%TORYO,T0\n#RESIGN\n#LOSE");
    assert_eq!(seat.hear(), "LOGOUT");
    let results: Vec<String> = server.finish().stdout.lines().map(|line| line.split('\t').take(3).collect()).collect();
    assert_eq!(results, ["winjishogia", "winillegal_moveb", "lossresignc"]);
    for (game, end) in [("a", "%KACHI\nT1.5\n"), ("b", "%ILLEGAL_MOVE\n"), ("c", "%TORYO\nT0\n")] {
        let record = server.read(&format!("games/game-{game}.csa"));
        assert!(record.ends_with(end) && record.contains("V3.0\nN+one\nN-two\n"), "{record}");
    }
}

#[test]
fn a_resumed_game_is_charged_its_times_and_saved_move_by_move() {
    let server = Server::start(&["--set=OwnBook=false"]);
    let mut seat = server.admit();
    // Were the hours not charged, the move would take longer than the server waits.
    let clocks = "BEGIN Time+\nTotal_Time:100000\nEND Time+\nBEGIN Time-\nTotal_Time:900002\nEND Time-";
    seat.begin(&format!("Game_ID:r\nYour_Turn:-\n{clocks}"), "PI\n+\n+7776FU,T1\n-3334FU,T900000");
    seat.say("+8822UM,T7");
    let line = seat.hear();
    let (mv, thought) = line.split_once(",'* ").unwrap();
    assert!(
        ["-3122GI", "-8222HI"].contains(&mv) && thought.split(' ').nth(1).is_none_or(|mv| mv.starts_with('+')),
        "{line}"
    );
    seat.say(&format!("{mv},T0"));
    let wanted = format!("+7776FU\nT1\n-3334FU\nT900000\n+8822UM\nT7\n{mv}\nT0\n'** {thought}\n");
    let is_saved = |_| server.read("games/game-r.csa").ends_with(&wanted);
    assert!((0..6000).inspect(|_| std::thread::sleep(Duration::from_millis(10))).any(is_saved));
}

#[test]
fn preset_moves_earn_no_increment() {
    let server = Server::start(&["--set=OwnBook=false", "--set=Ponder=false", "--set=Log=on", "--patience=1"]);
    let mut seat = server.admit();
    let clocks = "BEGIN Time\nTotal_Time:1\nIncrement:2\nEND Time";
    let presets = "\n+2838HI,T0\n-8272HI,T0\n+3828HI,T0\n-7282HI,T0".repeat(500);
    seat.begin(&format!("Your_Turn:-\n{clocks}"), &format!("{START}{presets}"));
    // It waits for sente as long as sente's clock runs: three seconds, and not half an hour.
    seat.await_hang_up();
}

#[test]
fn a_mate_on_the_last_ply_is_a_draw_and_a_declaration_there_wins() {
    let server = Server::start(&[]);
    let mut seat = server.admit();
    let mate_in_one = "P+59OU53KI52HI\nP-11OU\nP+13FU00KI\n+";
    for (limit, score) in [(2, "31999"), (1, "0")] {
        let line = as_sente(&mut seat, &format!("Max_Moves:{limit}"), mate_in_one);
        assert_eq!(line.split(' ').nth(1), Some(score), "{line}");
        seat.say("#CHUDAN");
    }
    let declares = as_sente(
        &mut seat,
        "Max_Moves:2\nDeclaration:Jishogi 1.1",
        &format!("{}\n-\n-5958OU", &ENTERED[..ENTERED.len() - 2]),
    );
    assert_eq!(declares, "%KACHI");
}

#[test]
fn it_logs_in_again_when_a_game_has_silently_ended_its_login() {
    let server = Server::start(&["--keep-alive=9999"]);
    let mut seat = server.admit();
    for hangs_up in [true, false] {
        seat.begin("Your_Turn:-", START);
        seat.say("#CHUDAN");
        assert_eq!(seat.line().unwrap(), "");
        let _open = (!hangs_up).then_some(seat);
        seat = server.admit();
    }
}

#[test]
fn scores_are_sentes_and_can_be_left_out() {
    for (flag, wanted) in [("--scores", "-5758KI,'* -31999"), ("--scores=off", "-5758KI")] {
        let server = Server::start(&[flag]);
        let mut seat = server.admit();
        seat.begin(&format!("Your_Turn:-\n{QUICK}"), "P+59OU\nP-51OU57KI52HI\n-");
        assert_eq!(seat.hear(), wanted);
    }
}

#[test]
fn a_book_move_tells_the_books_score() {
    let book = std::path::absolute("tests/parsers/seeds/book/random.ybb").unwrap();
    let server = Server::start(&[&format!("--set=BookFile={}", book.display())]);
    let mut seat = server.admit();
    seat.begin(&format!("Your_Turn:+\n{QUICK}"), "PI\n+");
    assert_eq!(seat.hear(), "+5948OU,'* 173 -6162KI");
}

#[test]
fn a_server_chooses_no_path_and_is_never_quoted_with_the_password() {
    let mut server = Server::start(&["--games=3", "--set=Log=on"]);
    let mut seat = server.admit();
    for id in ["../../x/\\y:\u{1b}[2J", "../../x/\\y:\u{1b}[2J", &format!("{PASSWORD}{}", "z".repeat(9000))] {
        seat.begin(&format!("Game_ID:{id}\nName-:open-sesame\nYour_Turn:-"), &format!("'{PASSWORD}\n{START}"));
        seat.say(&format!("you said {PASSWORD}\n+7{PASSWORD}\n#CHUDAN"));
    }
    assert_eq!(seat.hear(), "LOGOUT");
    let finished = server.finish();
    let files = std::fs::read_dir(server.home.path().join("games")).unwrap();
    let mut names: Vec<String> = files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    assert_eq!(names[1..], ["game-______x__y___2J.2.csa", "game-______x__y___2J.csa"]);
    let mut texts: Vec<String> = names.iter().map(|name| server.read(&format!("games/{name}"))).collect();
    texts.extend([server.read("maridlog.000"), finished.stdout, finished.stderr, names.concat()]);
    assert!(texts[3].contains("> LOGIN us ****") && texts[3].contains("< you said ****"));
    assert!(texts.iter().all(|text| !text.contains("sesame") && !text.contains('\u{1b}')), "{texts:#?}");
}

#[test]
fn what_cannot_be_played_is_rejected_and_what_has_no_end_is_cut_off() {
    let server = Server::start(&["--keep-alive=0.1"]);
    let mut seat = server.admit();
    assert_eq!(seat.line().unwrap(), "", "a keep-alive");
    seat.say(&"x".repeat(2 << 20));
    seat.await_hang_up();
    let mut seat = server.admit();
    seat.say(&format!("BEGIN Game_Summary\n{}", format!("Key:{}\n", "x".repeat(999)).repeat(2000)));
    seat.await_hang_up();
    let mut seat = server.admit();
    let games = [
        ("", START),
        ("Your_Turn:+", "PI\n+\n+7775FU,T1"),
        ("Your_Turn:+", "P+59OU58OU\n+"),
        ("Your_Turn:+\nFormat:Go 1.0", START),
        ("Your_Turn:+\nBEGIN Time\nTotal_Time:-1\nEND Time", START),
        ("Your_Turn:+\nBEGIN Time\nTime_Unit:0sec\nEND Time", START),
    ];
    games.iter().for_each(|(terms, position)| assert_eq!(seat.offer(terms, position), "REJECT", "{terms} {position}"));
    let huge = "Max_Moves:1e99\nBEGIN Time\nTime_Unit:99999999999999999999min\nTotal_Time:1e99\nLeast_Time_Per_Move:1e99\nEND Time";
    seat.begin(&format!("Your_Turn:+\n{huge}"), START);
    seat.say("#CHUDAN");
    assert!(as_sente(&mut seat, "", START).starts_with('+'));
}

#[test]
fn wrong_calls_are_refused_before_any_connection() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("two"), "two words\n").unwrap();
    let calls: [(&[&str], &str); 5] = [
        (&["--name=us"], "<HOST>"),
        (&["127.0.0.1:0", "--name=us"], "MARID_PASSWORD"),
        (&["127.0.0.1:0", "--name=us", "--password-file=two"], "one word"),
        (&["127.0.0.1:0", "--name=us", "--password-file=absent"], "absent"),
        (&["127.0.0.1:x", "--name=us"], "not a port"),
    ];
    for (arguments, cause) in calls {
        let output = marid(&["connect"]).args(arguments).current_dir(&folder).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(2) && message.contains(cause) && !message.contains("words"), "{message}");
    }
}

#[test]
fn a_password_file_is_read_as_notepad_saves_it() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let bytes: Vec<u8> = format!("\u{feff}{PASSWORD}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    std::fs::write(&file, bytes).unwrap();
    Server::start(&["--password-file", file.path().to_str().unwrap()]).accept();
}
