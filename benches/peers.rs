//! Marid's speed beside other engines in the same run: `cargo bench --bench peers -- [MARID [OTHER_BUILD]]`.
//!
//! The peers are `stockfish`, `fairy-stockfish` and `dame`, from the `PATH`. Engines take turns, so that noise hits all
//! alike.

use std::time::{Duration, Instant};

use anyhow::Result;
use marid::engine::{Choice, Engine, GameKind, Limits, Request, Setup};
use marid::internals::cluster::{Process, Remote};
use marid::internals::protocol::uci::{Dialect, Reply};

const MOVE_TIME: Duration = Duration::from_millis(400);
/// Positions are taken at these plies of a game that Marid plays against itself.
const PLIES: [usize; 10] = [0, 10, 20, 30, 40, 50, 60, 70, 80, 90];
const KIWIPETE: &str = "position fen r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";

struct Peer {
    process: Process,
    dialect: Dialect,
}

impl Peer {
    fn start(command: &str, dialect: Dialect, threads: usize) -> Result<Self> {
        let mut peer = Self { process: Process::start(command)?, dialect };
        let (hash, threads) = ("setoption name Hash value 16", format!("setoption name Threads value {threads}"));
        peer.ask(&[dialect.greeting(), hash, &threads, "isready"], "readyok")?;
        Ok(peer)
    }

    /// The lines up to the one that starts with `last`, and how long they took.
    fn ask(&mut self, commands: &[&str], last: &str) -> Result<(Vec<String>, Duration)> {
        let (started, mut lines) = (Instant::now(), Vec::<String>::new());
        self.process.send(commands)?;
        while !lines.last().is_some_and(|line| line.starts_with(last)) {
            lines.push(self.process.receive()?);
        }
        Ok((lines, started.elapsed()))
    }

    fn positions(&mut self) -> Result<Vec<String>> {
        let (mut setup, mut positions) = (Setup::default(), Vec::new());
        for ply in 0..=PLIES[PLIES.len() - 1] {
            let position = self.dialect.position(&setup);
            let (lines, _) = self.ask(&[&position, "go nodes 20000"], "bestmove")?;
            match lines.last().map(|line| Reply::parse(line, self.dialect)) {
                Some(Reply::BestMove(mv)) if mv != "0000" && mv != "resign" => setup.moves.push(mv),
                _ => break,
            }
            positions.extend(PLIES.contains(&ply).then_some(position));
        }
        Ok(positions)
    }

    /// The nodes and seconds of one search, as its last full report gives them.
    fn search(&mut self, position: &str) -> Result<[f64; 2]> {
        let (lines, _) = self.ask(&[position, &format!("go movetime {}", MOVE_TIME.as_millis())], "bestmove")?;
        let info =
            |line: &String| if let Reply::Info(info) = Reply::parse(line, self.dialect) { Some(info) } else { None };
        Ok(lines.iter().rev().find_map(info).map_or([0.0; 2], |info| [info.nodes as f64, info.time.as_secs_f64()]))
    }
}

/// Prints the nodes a second of each command with its threads, and how the first compares.
fn search_speeds(dialect: Dialect, engines: &[(&str, usize)]) -> Result<()> {
    let positions = Peer::start(engines[0].0, dialect, 1)?.positions()?;
    let mut peers =
        engines.iter().map(|&(command, threads)| Peer::start(command, dialect, threads)).collect::<Result<Vec<_>>>()?;
    let mut totals = vec![[0.0; 2]; peers.len()];
    for position in &positions {
        for (peer, total) in peers.iter_mut().zip(&mut totals) {
            let [nodes, seconds] = peer.search(position)?;
            *total = [total[0] + nodes, total[1] + seconds];
        }
    }
    for ((command, threads), [nodes, seconds]) in engines.iter().zip(&totals) {
        let (speed, first) = (nodes / seconds, totals[0][0] / totals[0][1]);
        println!(
            "{} {command}, {threads} threads: {speed:.0} nps; the first is {:.2}x that",
            dialect.greeting(),
            first / speed
        );
    }
    Ok(())
}

fn draughts_speeds(marid: &str) -> Result<()> {
    let mut engines = [Remote::start(marid, GameKind::Draughts)?, Remote::start("dame hub", GameKind::Draughts)?];
    let request = |setup: &Setup, limits| Request { setup: setup.clone(), limits, ..Request::default() };
    let (mut setup, mut totals) = (Setup::default(), [[0.0; 2]; 2]);
    for ply in 0..=PLIES[PLIES.len() - 1] {
        for (engine, total) in engines.iter_mut().zip(&mut totals).filter(|_| PLIES.contains(&ply)) {
            engine.new_game();
            let answer = engine.think(request(&setup, Limits { move_time: Some(MOVE_TIME), ..Limits::default() }))?;
            let info = answer.info.unwrap_or_default();
            *total = [total[0] + info.nodes as f64, total[1] + info.time.as_secs_f64()];
        }
        engines[0].new_game();
        let answer = engines[0].think(request(&setup, Limits { nodes: Some(20_000), ..Limits::default() }))?;
        let Choice::Move(mv) = answer.choice else { break };
        setup.moves.push(mv);
    }
    let [ours, theirs] = totals.map(|[nodes, seconds]| nodes / seconds);
    println!("hub: {ours:.0} nps against dame's {theirs:.0}, {:.2}x", ours / theirs);
    Ok(())
}

fn perft_speeds(marid: &str) -> Result<()> {
    let mut seconds = [0.0; 2];
    for (position, go) in [("position startpos", "go perft 6"), (KIWIPETE, "go perft 5")] {
        for (command, total) in [marid, "stockfish"].into_iter().zip(&mut seconds) {
            *total += Peer::start(command, Dialect::Uci, 1)?.ask(&[position, go], "Nodes searched")?.1.as_secs_f64();
        }
    }
    println!("perft: {:.2} s against stockfish's {:.2} s, {:.2}x", seconds[0], seconds[1], seconds[1] / seconds[0]);
    Ok(())
}

fn latencies(marid: &str, dialect: Dialect) -> Result<()> {
    let (mut starting, mut stopping) = (Duration::ZERO, Duration::ZERO);
    for _ in 0..20 {
        let started = Instant::now();
        let mut peer = Peer::start(marid, dialect, 1)?;
        starting = starting.max(started.elapsed());
        peer.process.send(&["position startpos", "go infinite"])?;
        std::thread::sleep(Duration::from_millis(50));
        stopping = stopping.max(peer.ask(&["stop"], "bestmove")?.1);
    }
    println!("{}, worst of 20: readyok after {starting:.1?}, bestmove {stopping:.1?} after stop", dialect.greeting());
    Ok(())
}

fn main() -> Result<()> {
    let mut builds: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    if builds.is_empty() {
        builds.push(format!("\"{}\" --no-config", env!("CARGO_BIN_EXE_marid")));
    }
    for (dialect, peer) in [(Dialect::Uci, "stockfish"), (Dialect::Usi, "fairy-stockfish")] {
        let ours = builds.iter().map(|build| (build.as_str(), 1));
        search_speeds(dialect, &ours.chain([(peer, 1), (builds[0].as_str(), 2)]).collect::<Vec<_>>())?;
        latencies(&builds[0], dialect)?;
    }
    draughts_speeds(&builds[0])?;
    perft_speeds(&builds[0])
}
