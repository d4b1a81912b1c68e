//! Clusters and remote engines. Their members are Marid itself, and on Unix also scripts that behave as they are told.

use crate::common::{self, Gui, marid};

#[cfg(unix)]
mod faults;
mod remote;
#[cfg(unix)]
mod scripted;

/// The command that starts Marid.
fn real() -> String {
    format!("\"{}\" --no-config", env!("CARGO_BIN_EXE_marid"))
}

/// A cluster that is ready to search.
fn cluster(protocol: &str, members: &[String], flags: &[&str]) -> Gui {
    let mut command = marid(flags);
    members.iter().for_each(|member| _ = command.args(["--member", member]));
    let mut gui = Gui::start(&mut command);
    match protocol {
        "hub" => gui.ask("hub\ninit", "ready"),
        _ => gui.ask(format!("{protocol}\nisready"), "readyok"),
    };
    gui
}

/// The number after the last `name` in some lines.
fn last_number(text: &str, name: &str) -> u64 {
    let after = text.rsplit_once(name).unwrap().1;
    after.split(|c: char| !c.is_ascii_digit()).next().unwrap().parse().unwrap()
}

#[test]
fn both_methods_play_every_game_with_the_nodes_of_all() {
    let games = [
        ("uci", "position startpos moves e2e4 e7e5 g1f3 d8h4\ngo nodes 2800", "bestmove f3h4", "nodes "),
        ("usi", "position startpos moves 7g7f 3c3d 8h2b+\ngo nodes 2800", "bestmove", "nodes "),
        ("hub", "pos\nlevel nodes=2800\ngo think", "done move=3", "nodes="),
    ];
    for method in ["--set=Cluster=council", "--set=Cluster=split"] {
        for (protocol, commands, answer, nodes) in games {
            let said = cluster(protocol, &[real(), real(), real()], &[method]).ask(commands, &answer[..4]);
            assert!(said.contains(answer) && !said.contains("dropped"), "{method}: {said}");
            // On a slow machine the home engine joins in.
            assert!((5600..=4 * 2900).contains(&last_number(&said, nodes)), "{method}: {said}");
        }
    }
}

#[test]
fn a_cluster_ponders_analyses_solves_and_keeps_to_the_moves_given() {
    for method in ["--set=Cluster=council", "--set=Cluster=split"] {
        let mut gui = cluster("usi", &[real(), real()], &[method]);
        assert!(["1g1f", "9g9f"].contains(&gui.best_move("startpos", "depth 3 searchmoves 1g1f 9g9f").as_str()));
        for (go, release) in
            [("ponder depth 2", "ponderhit"), ("ponder byoyomi 200", "ponderhit"), ("infinite", "stop")]
        {
            gui.ask(format!("go {go}"), "info depth");
            std::thread::sleep(std::time::Duration::from_millis(100));
            assert!(!gui.ask("isready", "readyok").contains("bestmove"), "{method} {go}");
            gui.ask(release, "bestmove");
        }
        assert!(gui.ask("position sfen 4k4/9/4P4/9/9/9/9/9/4K4 b G 1\ngo mate 60000", "checkmate").ends_with(" G*5b"));
        assert!(
            gui.ask("setoption name OwnBook value true\nposition startpos\ngo depth 9", "bestmove").contains("book")
        );
    }
}

#[test]
fn noise_depends_on_its_seed_alone() {
    let nodes = |noise: &str, seed: &str| {
        let options = format!("setoption name EvalNoise value {noise}\nsetoption name EvalNoiseSeed value {seed}");
        last_number(&Gui::speaking("uci").ask(format!("{options}\ngo depth 7"), "bestmove"), "nodes ")
    };
    assert_eq!([nodes("0", "1"), nodes("20", "1")], [nodes("0", "2"), nodes("20", "1")]);
    assert_ne!(nodes("20", "1"), nodes("20", "2"));
}

#[test]
fn members_come_neither_from_the_working_directory_nor_from_the_gui() {
    let folder = tempfile::tempdir().unwrap();
    let member = format!("{} -log --set LogDirectory=ran", real());
    std::fs::write(folder.path().join("marid.rc"), format!("member = {member}\nmate-worker = {member}")).unwrap();
    let session = |flags: &[&str]| {
        let options = format!("setoption name Member value {member}\nsetoption name MateWorker value {member}");
        let mut gui = Gui::start(common::program().args(flags).current_dir(&folder));
        (gui.ask(format!("uci\n{options}\nisready\ngo depth 1"), "bestmove"), folder.path().join("ran").exists())
    };
    let (said, has_run) = session(&[]);
    assert!(
        !has_run && said.contains("line 1: members are not taken") && said.contains("no option \"Member\""),
        "{said}"
    );
    assert!(session(&["--config", "marid.rc"]).1);
}

#[test]
fn a_member_that_has_the_same_settings_starts_no_members() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = marid(&[]);
    let mut gui = Gui::start(command.env("MARID_MEMBER", real()).env("MARID_LOG", "on").current_dir(&folder));
    gui.ask("uci\nisready\ngo depth 4", "bestmove");
    gui.close();
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 2, "a log for the cluster, and one for its member");
}
