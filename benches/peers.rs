//! Marid's speed beside other engines in the same run: `cargo bench --bench peers -- [MARID [OTHER_BUILD]]`.
//!
//! The peers are `stockfish`, `fairy-stockfish` and `dame`, from the `PATH`. Engines take turns, so that noise hits all
//! alike.

use std::time::{Duration, Instant};

use anyhow::Result;
use marid::engine::{Choice, Engine, GameKind, Limits, Request, Setup};
use marid::internals::cluster::{Process, Remote};
use marid::internals::protocol::uci::Dialect;

const MOVE_TIME: Duration = Duration::from_millis(400);
const LAST_PLY: usize = 100;
const PLIES_APART: usize = 10;
const KIWIPETE: &str = "position fen r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";

/// An engine that is timed line by line.
struct Peer(Process);

impl Peer {
    fn start(command: &str, dialect: Dialect) -> Result<Self> {
        let mut peer = Self(Process::start(command)?);
        peer.time(&[dialect.greeting(), "isready"], "readyok")?;
        Ok(peer)
    }

    /// How long it takes until a line starts with `last`.
    fn time(&mut self, commands: &[&str], last: &str) -> Result<Duration> {
        let started = Instant::now();
        self.0.send(commands)?;
        while !self.0.receive()?.starts_with(last) {}
        Ok(started.elapsed())
    }
}

fn request(setup: &Setup, limits: Limits) -> Request {
    Request { setup: setup.clone(), limits, ..Request::default() }
}

/// Positions of a game that an engine plays against itself.
fn positions(command: &str, game: GameKind) -> Result<Vec<Setup>> {
    let (mut engine, mut setup, mut positions) = (Remote::start(command, game)?, Setup::default(), Vec::new());
    for ply in 0..LAST_PLY {
        let answer = engine.think(request(&setup, Limits { nodes: Some(20_000), ..Limits::default() }))?;
        let Choice::Move(mv) = answer.choice else { break };
        positions.extend((ply % PLIES_APART == 0).then(|| setup.clone()));
        setup.moves.push(mv);
    }
    Ok(positions)
}

/// Prints the nodes a second of each command with its threads, and how the first compares.
fn search_speeds(game: GameKind, entrants: &[(&str, usize)]) -> Result<()> {
    let start = |&(command, threads): &(&str, usize)| {
        let mut engine = Remote::start(command, game)?;
        if threads > 1 {
            engine.set_option("Threads", &threads.to_string())?;
        }
        Ok((engine, 0.0, 0.0))
    };
    let mut engines = entrants.iter().map(start).collect::<Result<Vec<_>>>()?;
    for setup in positions(entrants[0].0, game)? {
        for (engine, nodes, seconds) in &mut engines {
            let answer = engine.think(request(&setup, Limits { move_time: Some(MOVE_TIME), ..Limits::default() }))?;
            let info = answer.info.unwrap_or_default();
            (*nodes, *seconds) = (*nodes + info.nodes as f64, *seconds + info.time.as_secs_f64());
        }
    }
    let speeds: Vec<f64> = engines.iter().map(|(_, nodes, seconds)| nodes / seconds).collect();
    for ((command, threads), speed) in entrants.iter().zip(&speeds) {
        println!("{game:?}, {command}, {threads} threads: {speed:.0} nps; the first is {:.2}x that", speeds[0] / speed);
    }
    Ok(())
}

fn perft_speeds(marid: &str) -> Result<()> {
    let mut seconds = [0.0; 2];
    for (position, go) in [("position startpos", "go perft 6"), (KIWIPETE, "go perft 5")] {
        for (command, total) in [marid, "stockfish"].into_iter().zip(&mut seconds) {
            *total += Peer::start(command, Dialect::Uci)?.time(&[position, go], "Nodes searched")?.as_secs_f64();
        }
    }
    println!("perft: {:.2} s against stockfish's {:.2} s, {:.2}x", seconds[0], seconds[1], seconds[1] / seconds[0]);
    Ok(())
}

fn latencies(marid: &str, dialect: Dialect) -> Result<()> {
    let (mut starting, mut stopping) = (Duration::ZERO, Duration::ZERO);
    for _ in 0..20 {
        let started = Instant::now();
        let mut peer = Peer::start(marid, dialect)?;
        starting = starting.max(started.elapsed());
        peer.0.send(&["position startpos", "go infinite"])?;
        std::thread::sleep(Duration::from_millis(50));
        stopping = stopping.max(peer.time(&["stop"], "bestmove")?);
    }
    println!("{}, worst of 20: readyok after {starting:.1?}, bestmove {stopping:.1?} after stop", dialect.greeting());
    Ok(())
}

fn main() -> Result<()> {
    let mut builds: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    if builds.is_empty() {
        builds.push(format!("\"{}\" --no-config", env!("CARGO_BIN_EXE_marid")));
    }
    let peers =
        [(GameKind::Chess, "stockfish"), (GameKind::Shogi, "fairy-stockfish"), (GameKind::Draughts, "dame hub")];
    for (game, peer) in peers {
        let ours = builds.iter().map(|build| (build.as_str(), 1));
        search_speeds(game, &ours.chain([(peer, 1), (builds[0].as_str(), 2)]).collect::<Vec<_>>())?;
    }
    latencies(&builds[0], Dialect::Uci)?;
    latencies(&builds[0], Dialect::Usi)?;
    perft_speeds(&builds[0])
}
