//! Runs the real binary as a GUI or a user would.

use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use marid::engine::GameKind;
use marid::internals::nnue::{Nnue, Relations, Shape, file};

pub const GAMES: [GameKind; 3] = [GameKind::Chess, GameKind::Shogi, GameKind::Draughts];

/// The command that starts the program, for a tool that runs engines.
pub const MARID: &str = concat!("'", env!("CARGO_BIN_EXE_marid"), "' --no-config");

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_mins(2);

/// The program, cut off from the variables of whoever runs the tests.
pub fn program() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_marid"));
    for (name, _) in std::env::vars_os() {
        if ["MARID_", "DJINN_"].iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
            command.env_remove(name);
        }
    }
    command
}

/// The program with these arguments and no config file.
pub fn marid(arguments: &[&str]) -> Command {
    let mut command = program();
    command.arg("--no-config").args(arguments);
    command
}

/// The program with no config file, after a shell has run `limits`.
#[cfg(target_os = "linux")]
pub fn confined(limits: &str, arguments: &[&str]) -> Command {
    let (mut shell, marid) = (Command::new("sh"), marid(arguments));
    marid.get_envs().for_each(|(name, _)| _ = shell.env_remove(name));
    shell
        .arg("-c")
        .arg(format!("ulimit -c 0; {limits}; exec \"$0\" \"$@\""))
        .arg(marid.get_program())
        .args(marid.get_args());
    shell
}

/// What a finished command left.
#[derive(Debug)]
pub struct Finished {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub fn run(arguments: &[&str]) -> Finished {
    let output = marid(arguments).output().expect("marid starts");
    let text = |bytes| String::from_utf8(bytes).expect("the output is UTF-8");
    Finished { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// Runs a command with `input` as all of its standard input.
pub fn feed(command: &mut Command, input: &str) -> Finished {
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().expect("it starts");
    let (mut stdin, input) = (child.stdin.take().expect("stdin is piped"), input.to_owned());
    std::thread::spawn(move || stdin.write_all(input.as_bytes()));
    let output = child.wait_with_output().expect("it ran");
    let text = |bytes| String::from_utf8(bytes).expect("the output is UTF-8");
    Finished { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// A path under `../shared/data`, for the ignored tests that `.ci/run` runs.
pub fn shared(path: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../shared/data").join(path)
}

/// The Python that has the packages of `../shared/tools/requirements.txt`.
pub fn python() -> String {
    std::env::var("PYTHON").unwrap_or("python3".to_owned())
}

/// The GUI's end of a running engine.
pub struct Gui {
    pub child: Child,
    lines: Receiver<String>,
}

impl Gui {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("marid starts");
        let output = BufReader::new(child.stdout.take().expect("stdout is piped"));
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self { child, lines }
    }

    /// An engine that has been through the handshake of `uci`, `usi` or `xboard`.
    pub fn speaking(protocol: &str) -> Self {
        let mut gui = Self::start(&mut marid(&[]));
        match protocol {
            "xboard" => gui.ask("xboard\nprotover 2\nnew\nforce\nping 0", "pong 0"),
            _ => gui.ask(protocol, &format!("{protocol}ok")),
        };
        gui
    }

    pub fn send(&mut self, lines: impl AsRef<[u8]>) {
        let input = self.child.stdin.as_mut().expect("stdin is open");
        input.write_all(&[lines.as_ref(), b"\n"].concat()).expect("the engine reads");
    }

    /// Every line up to and including the first that starts with `prefix`.
    pub fn until(&mut self, prefix: &str) -> Vec<String> {
        self.until_one(|line| line.starts_with(prefix))
    }

    /// Every line up to and including the first that passes a test.
    pub fn until_one(&mut self, is_last: impl Fn(&str) -> bool) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        while !lines.last().is_some_and(|line| is_last(line)) {
            lines.push(self.lines.recv_timeout(PATIENCE).unwrap_or_else(|_| panic!("nothing more after {lines:#?}")));
        }
        lines
    }

    /// Sends `lines`, and returns all that comes up to `prefix` as one text.
    pub fn ask(&mut self, lines: impl AsRef<[u8]>, prefix: &str) -> String {
        self.send(lines);
        self.until(prefix).join("\n")
    }

    /// The word after `bestmove`.
    pub fn best_move(&mut self, position: &str, go: &str) -> String {
        self.send(format!("position {position}\ngo {go}"));
        self.until("bestmove").last().and_then(|line| line.split(' ').nth(1)).expect("bestmove has a move").to_owned()
    }

    /// Ends the input, and returns the rest of the output once the engine has exited cleanly.
    pub fn close(mut self) -> Vec<String> {
        drop(self.child.stdin.take());
        let rest = std::iter::from_fn(|| self.lines.recv_timeout(PATIENCE).ok()).collect();
        assert!(self.child.wait().expect("the engine ran").success());
        rest
    }
}

impl Drop for Gui {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Every instruction set that this CPU has.
pub fn levels() -> impl Iterator<Item = fearless_simd::Level> {
    use fearless_simd::Level;
    #[cfg(target_arch = "x86_64")]
    let older = [Level::new().as_avx2().map(Level::Avx2), Level::new().as_sse4_2().map(Level::Sse4_2)];
    #[cfg(not(target_arch = "x86_64"))]
    let older = [None];
    [Level::new(), Level::baseline()].into_iter().chain(older.into_iter().flatten())
}

/// The last score in centipawns that an engine has given.
pub fn last_cp(said: &str) -> Option<i32> {
    said.rsplit_once(" cp ")?.1.split(' ').next()?.parse().ok()
}

/// How many of a network's numbers are its transformer's.
pub fn transformer_numbers<G: Nnue>(shape: &Shape) -> usize {
    (shape.first_relation::<G>() + 1) * shape.width + G::Relations::FEATURES * shape.relation_width()
}

/// The file of a network whose numbers are random, and at most `most` in size.
pub fn random_network<G: Nnue>(shape: &Shape, most: i32) -> Vec<u8> {
    let transformer = transformer_numbers::<G>(shape);
    let head: usize = shape.head_layers().map(|(inputs, outputs)| outputs * (inputs + 1)).sum();
    let outputs = shape.output_rows() * shape.output_row_length() + shape.output_buckets * (shape.outputs() + head);
    let mut rng = fastrand::Rng::with_seed(1);
    file::write::<G>(shape, (0..transformer + outputs).map(|_| rng.i32(-most..=most))).unwrap()
}
