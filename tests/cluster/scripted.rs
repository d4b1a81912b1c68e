//! Votes, shares and vetoes, with members whose opinions are known.

use tempfile::TempDir;

use super::{cluster, real};

/// A UCI or USI engine that logs its input. It likes its move where it may, and otherwise thinks little of the first.
const SCRIPT: &str = r#"name=$1 move=$2 score=$3 habit=$4 folder=${0%/*}
echo $$ >> "$folder/$name.pid"
while read -r line; do echo "$line" >> "$folder/$name.log"; case "$line" in
    u?i) for option in EvalNoise EvalNoiseSeed Hash; do echo "option name $option type spin"; done; echo "${line}ok";;
    isready) echo readyok;;
    go*) best=$move worth=$score
        case "$line " in *" $move "*) ;; *searchmoves*) best=${line#*searchmoves }; best=${best%% *} worth=-50;; esac
        [ "$habit" = mute ] || echo "info depth 12 score cp $worth nodes 1 pv $best"
        case $habit in
            wait) ;;
            die) exit;;
            rave) echo "bestmove a1a1";;
            flood) exec yes "info depth 1 score cp 1 pv $best";;
            mute | freeze) kill -s STOP $$;;
            *) echo "bestmove $best";;
        esac;;
    stop) [ "$habit" = wait ] && echo "bestmove $best";;
esac; done
[ "$habit" = linger ] && { sleep 600 & echo $! >> "$folder/$name.pid"; wait; }"#;

pub struct Scripts(pub TempDir);

impl Scripts {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("engine"), SCRIPT).unwrap();
        Self(folder)
    }

    /// The commands for some members, each given as `[OPTIONS;]NAME MOVE SCORE [HABIT]`.
    pub fn members(&self, members: &[&str]) -> Vec<String> {
        let command = |member: &&str| {
            let (options, arguments) = member.split_once(';').unwrap_or(("", member));
            format!("{options} sh '{}/engine' {arguments}", self.0.path().display())
        };
        members.iter().map(command).collect()
    }

    pub fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.0.path().join(file)).unwrap_or_default()
    }
}

#[test]
fn a_council_goes_by_weight_or_by_score() {
    let scripts = Scripts::new();
    let decide = |vote: &str, members: &[&str]| {
        cluster("uci", &scripts.members(members), &["--set", vote]).best_move("startpos", "depth 12")
    };
    assert_eq!(decide("CouncilVote=majority", &["a e2e4 10", "b e2e4 5", "c d2d4 30"]), "e2e4");
    assert_eq!(decide("CouncilVote=majority", &["a e2e4 10", "b e2e4 5", "weight=2.5;c d2d4 3"]), "d2d4");
    assert_eq!(decide("CouncilVote=majority", &["a e2e4 10", "b c2c4 20", "c d2d4 15"]), "c2c4");
    assert_eq!(decide("CouncilVote=optimistic", &["a e2e4 10", "b e2e4 5", "c d2d4 30"]), "d2d4");
    assert_eq!(decide("CouncilVote=optimistic", &["a e2e4 10", "b c2c4 90 die", "c d2d4 99 rave"]), "e2e4");
}

#[test]
fn each_member_gets_its_own_seed_and_options() {
    let scripts = Scripts::new();
    let mut gui = cluster("uci", &scripts.members(&["a e2e4 1", "Hash=1G;b e2e4 1"]), &["--set=CouncilNoise=9"]);
    gui.ask("setoption name Hash value 2\ngo depth 1", "bestmove");
    for (name, wanted) in [("a", ["9", "1", "2"]), ("b", ["9", "2", "1024"])] {
        let log = scripts.read(&format!("{name}.log"));
        let value = |option| log.rsplit_once(&format!("name {option} value ")).unwrap().1.lines().next().unwrap();
        assert_eq!(["EvalNoise", "EvalNoiseSeed", "Hash"].map(value), wanted);
    }
}

#[test]
fn a_council_that_agrees_at_a_stable_depth_does_not_use_its_hours() {
    let scripts = Scripts::new();
    let answers_at_once = |depth: &str, second: &str| {
        let mut gui = cluster("uci", &scripts.members(&["a e2e4 1 wait", second]), &["--set", depth]);
        let mut said = gui.ask("go wtime 100000000 btime 100000000", "info depth 12");
        std::thread::sleep(std::time::Duration::from_millis(300));
        said += &gui.ask("isready", "readyok");
        (said.contains("bestmove"), gui)
    };
    assert!(!answers_at_once("CouncilStableDepth=13", "b e2e4 2 wait").0);
    assert!(!answers_at_once("CouncilStableDepth=12", "b d2d4 2 wait").0);
    if let (false, mut gui) = answers_at_once("CouncilStableDepth=12", "b e2e4 2 wait") {
        gui.until("bestmove e2e4");
    }
}

#[test]
fn a_root_split_shares_all_moves_and_then_singles_out_the_best() {
    let scripts = Scripts::new();
    let members = scripts.members(&["a h2h4 70", "b h2h4 70", "c h2h4 70"]);
    assert_eq!(cluster("uci", &members, &["--set=Cluster=split"]).best_move("startpos", "nodes 700"), "h2h4");
    let logs = ["a", "b", "c"].map(|name| scripts.read(&format!("{name}.log")));
    for nodes in [100, 200, 400] {
        let go = format!("go nodes {nodes} searchmoves ");
        let shares = logs.each_ref().map(|log| log.lines().find_map(|line| line.strip_prefix(&go)).unwrap());
        let mut moves: Vec<&str> = shares.iter().flat_map(|share| share.split(' ')).collect();
        assert_eq!((moves.len(), shares.contains(&"h2h4")), (20, nodes > 100), "{shares:?}");
        moves.sort_unstable();
        assert!(moves.windows(2).all(|pair| pair[0] != pair[1]), "{shares:?}");
    }
}

#[test]
fn a_mate_worker_vetoes_a_blunder_and_finds_a_mate() {
    let scripts = Scripts::new();
    let games = [
        ("uci", "startpos moves f2f3 e7e5", "g2g4", "startpos moves f2f3 e7e5 g2g4", "a7a6", "d8h4"),
        ("usi", "sfen 4k4/9/9/9/9/9/4p4/P8/4K4 b g 1", "9h9g", "sfen 4k4/9/9/9/9/9/4p4/9/4K4 w g 1", "5a4a", "G*5h"),
    ];
    for (protocol, before, blunder, after, idle, mate) in games {
        let start =
            |mv: &str| cluster(protocol, &scripts.members(&[&format!("a {mv} 900 wait")]), &["--mate-worker", &real()]);
        let mut gui = start(blunder);
        // The member gives this score only when its move is barred, which may be before it has named the move.
        let said =
            gui.ask(format!("position {before}\ngo infinite"), "info depth 12 seldepth 0 multipv 1 score cp -50");
        assert!(!said.contains(&format!("pv {blunder}")) || said.contains(&format!("{blunder} is vetoed")), "{said}");
        assert!(!gui.ask("stop", "bestmove").contains(&format!("bestmove {blunder}")));
        assert_eq!(start(idle).best_move(after, "btime 100000000 wtime 100000000"), mate);
    }
}
