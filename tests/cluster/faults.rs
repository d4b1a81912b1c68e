//! Members that fail, and a cluster that is killed.

use std::fmt::Write;
use std::net::{TcpListener, TcpStream};
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use super::scripted::Scripts;
use super::{cluster, real};
use marid::internals::chess::Chess;
use marid::internals::game::Game;

fn eventually(mut holds: impl FnMut() -> bool) -> bool {
    (0..3000).any(|_| {
        sleep(Duration::from_millis(20));
        holds()
    })
}

/// A process that nobody has waited for is dead all the same.
fn is_alive(pid: &str) -> bool {
    let state = Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap().stdout;
    state.trim_ascii().first().is_some_and(|&state| state != b'Z')
}

fn signal(name: &str, pid: &str) {
    Command::new("sh").args(["-c", &format!("kill -s {name} {pid}")]).stderr(Stdio::null()).status().unwrap();
}

#[test]
fn the_move_comes_though_no_member_gives_one() {
    for method in ["--set=Cluster=council", "--set=Cluster=split"] {
        let scripts = Scripts::new();
        let mut members = scripts.members(&["a h2h4 0 mute", "b a1a1 0 die", "c a1a1 0 rave"]);
        members.push(scripts.0.path().join("absent").display().to_string());
        let mut gui = cluster("uci", &members, &[method]);
        let said = gui.ask("position startpos moves e2e4 e7e5 g1f3 d8h4\ngo movetime 600", "bestmove");
        assert!(said.contains("bestmove f3h4") && said.contains("member 4 ("), "{method}: {said}");
    }
}

#[test]
fn the_last_words_of_the_dead_are_not_played() {
    let scripts = Scripts::new();
    let mut gui = cluster("uci", &scripts.members(&["a a2a3 5 die", "b a2a3 5 die"]), &[]);
    assert_eq!(gui.best_move("startpos moves e2e4 e7e5 g1f3 d8h4", "depth 3"), "f3h4");
}

#[test]
fn a_member_that_fails_is_dropped_and_started_again() {
    let scripts = Scripts::new();
    let members = scripts.members(&["a e2e4 5 wait", "b d2d4 9 freeze", "c d2d4 9 die", "d d2d4 9 rave"]);
    let (mut gui, mut said) = (cluster("uci", &members, &[]), String::new());
    let causes =
        ["freeze) is dropped for 1 s: the engine did not stop", "has exited", "illegal move", "freeze) is back"];
    assert!(eventually(|| {
        said += &gui.ask("go movetime 200", "bestmove");
        causes.iter().all(|cause| said.contains(cause))
    }));
    assert!(!is_alive(scripts.read("b.pid").lines().next().unwrap()));
}

#[test]
fn a_flood_of_thoughts_does_not_drown_the_move() {
    let scripts = Scripts::new();
    let mut gui = cluster("uci", &scripts.members(&["a e2e4 5 wait", "b e2e4 9 flood"]), &[]);
    assert!(Chess::start().read_move(&gui.best_move("startpos", "movetime 200")).is_some());
}

#[test]
fn no_child_outlives_the_cluster() {
    for is_killed in [false, true] {
        let scripts = Scripts::new();
        let mut gui = cluster("uci", &scripts.members(&["a e2e4 5 linger", "b d2d4 9 freeze"]), &[]);
        gui.ask("go movetime 200", "bestmove");
        assert!(is_alive(scripts.read("b.pid").trim()));
        if is_killed {
            drop(gui);
        } else {
            gui.close();
        }
        assert!(eventually(|| !(scripts.read("a.pid") + &scripts.read("b.pid")).lines().any(is_alive)));
    }
}

/// An `sshd` on loopback, with keys and a config of its own.
struct Sshd {
    server: std::process::Child,
    scripts: Scripts,
    port: u16,
}

impl Sshd {
    fn start() -> Self {
        let scripts = Scripts::new();
        let (folder, port) =
            (scripts.0.path().display(), TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port());
        for key in ["host", "user"] {
            let made =
                Command::new("ssh-keygen").args(["-qted25519", "-N", "", "-f", &format!("{folder}/{key}")]).status();
            assert!(made.unwrap().success());
        }
        let write = |name: &str, text: String| std::fs::write(scripts.0.path().join(name), text).unwrap();
        write("known", format!("[127.0.0.1]:{port} {}", scripts.read("host.pub")));
        let server =
            format!("ListenAddress 127.0.0.1:{port}\nHostKey {folder}/host\nAuthorizedKeysFile {folder}/user.pub");
        let rest =
            "PidFile none\nStrictModes no\nAuthenticationMethods publickey\nDisableForwarding yes\nLogLevel ERROR";
        write("server", format!("{server}\n{rest}\n"));
        let client = format!("IdentityFile {folder}/user\nUserKnownHostsFile {folder}/known\nPort {port}");
        write("client", format!("{client}\nIdentitiesOnly yes\nIdentityAgent none\nBatchMode yes\n"));
        let server = Command::new("/usr/sbin/sshd").args(["-De", "-f", &format!("{folder}/server")]).spawn().unwrap();
        let sshd = Self { server, scripts, port };
        assert!(eventually(|| TcpStream::connect(("127.0.0.1", sshd.port)).is_ok()));
        sshd
    }

    fn member(&self, number: usize) -> String {
        let folder = self.scripts.0.path().display();
        format!("ssh -F {folder}/client 127.0.0.1 'echo $$ >> {folder}/{number}.pid; exec {}'", real())
    }

    fn pids(&self, number: usize) -> Vec<String> {
        self.scripts.read(&format!("{number}.pid")).lines().map(str::to_owned).collect()
    }
}

impl Drop for Sshd {
    fn drop(&mut self) {
        // A process that is frozen on another machine is beyond a cluster's reach.
        self.pids(2).iter().take(1).for_each(|pid| signal("CONT", pid));
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

#[test]
#[ignore = "needs OpenSSH's server"]
fn a_cluster_over_ssh_survives_a_killed_and_a_frozen_member() {
    for method in ["--set=Cluster=council", "--set=Cluster=split"] {
        let sshd = Sshd::start();
        let mut gui = cluster("usi", &[1, 2, 3, 4].map(|number| sshd.member(number)), &[method]);
        assert!(eventually(|| (1..=4).all(|number| !sshd.pids(number).is_empty())));
        let (mut moves, mut said, mut times) = (String::new(), String::new(), Vec::new());
        while times.len() < 20 || !(said.contains("member 1 (") && said.matches(") is back").count() >= 2) {
            let began = Instant::now();
            let mut answer = gui.ask(format!("position startpos moves{moves}\ngo byoyomi 500"), "info depth");
            match times.len() {
                2 => signal("KILL", &sshd.pids(1)[0]),
                4 => signal("STOP", &sshd.pids(2)[0]),
                moves => assert!(moves < 100, "{said}"),
            }
            answer += &gui.until("bestmove").join("\n");
            times.push(began.elapsed());
            write!(moves, " {}", answer.rsplit_once("bestmove ").unwrap().1.split(' ').next().unwrap()).unwrap();
            said += &answer;
        }
        assert!(said.contains("has exited") && said.contains("did not stop") && !said.contains("illegal"), "{said}");
        assert!([1, 2].map(|number| sshd.pids(number).len()) == [2, 2], "{said}");
        println!(
            "{method}: {} moves of 500 ms, of which the slowest took {:?}",
            times.len(),
            times.iter().max().unwrap()
        );
        gui.close();
        assert!(eventually(|| (1..=4).all(|number| !is_alive(sshd.pids(number).last().unwrap()))));
    }
}
