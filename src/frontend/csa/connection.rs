//! The connection to a server. Nothing that comes over it is trusted, and the password goes nowhere else.

use std::io::{self, BufReader, Write};
use std::net::{Shutdown, TcpStream, ToSocketAddrs};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, at, bounded, never, select_biased};

use super::Account;
use crate::engine::Event;
use crate::text::{self, LineReader};

/// No more lines than this are held unread.
const MOST_WAITING: usize = 64;

/// Something for the client to deal with.
#[derive(Debug)]
pub enum ServerInput {
    /// A line, and when it came.
    Line(String, Instant),
    Event(Event),
    Timeout,
}

#[derive(Debug)]
pub struct ServerConnection<'a> {
    account: &'a Account,
    stream: TcpStream,
    lines: Receiver<io::Result<(String, Instant)>>,
    /// A line that has been looked at, and is still to be received.
    peeked: Option<ServerInput>,
    last_sent: Instant,
}

impl<'a> ServerConnection<'a> {
    pub fn connect(account: &'a Account) -> io::Result<Self> {
        let mut stream = Err(io::Error::other("the host has no address"));
        for address in (account.host.as_str(), account.port).to_socket_addrs()? {
            stream = stream.or_else(|_| TcpStream::connect_timeout(&address, account.patience));
        }
        let stream = stream?;
        stream.set_nodelay(true)?;
        stream.set_write_timeout(Some(account.patience))?;
        let (mut reader, (sender, lines)) =
            (LineReader::new(BufReader::new(stream.try_clone()?)), bounded(MOST_WAITING));
        let read = move || reader.try_for_each(|line| sender.send(line.map(|line| (line, Instant::now()))).ok());
        std::thread::Builder::new().name("server".to_owned()).spawn(read)?;
        Ok(Self { account, stream, lines, peeked: None, last_sent: Instant::now() })
    }

    pub fn log_in(&mut self) {
        let login = format!("LOGIN {}", self.account.name);
        tracing::info!("> {login} {}", Account::MASK);
        self.write(format!("{login} {}", self.account.password));
    }

    pub fn send(&mut self, line: &str) {
        let line = text::single_line(line);
        tracing::info!("> {}", self.account.censor(&line));
        self.write(line);
    }

    /// A failure shows as the end of the input, so that a result that has come before it is still read.
    fn write(&mut self, line: String) {
        self.last_sent = Instant::now();
        if self.stream.write_all((line + "\n").as_bytes()).is_err() {
            let _ = self.stream.shutdown(Shutdown::Both);
        }
    }

    /// Waits for a line, or for one of a search's `events`, and keeps the connection alive meanwhile.
    pub fn receive(&mut self, events: Option<&Receiver<Event>>, deadline: Option<Instant>) -> io::Result<ServerInput> {
        if let Some(input) = self.peeked.take() {
            return Ok(input);
        }
        loop {
            select_biased! {
                recv(events.unwrap_or(&never())) -> event => {
                    return event.map(ServerInput::Event).map_err(|_| io::Error::other("the search has failed"));
                }
                recv(deadline.map_or_else(never, at)) -> _ => return Ok(ServerInput::Timeout),
                recv(at(self.last_sent + self.account.keep_alive)) -> _ => self.send(""),
                recv(self.lines) -> line => {
                    let (line, time) = line.map_err(|_| io::Error::other("the server has hung up"))??;
                    tracing::info!("< {}", self.account.censor(&line));
                    return Ok(ServerInput::Line(line, time));
                }
            }
        }
    }

    /// The next line, unless it takes until `deadline`.
    pub fn line(&mut self, deadline: Option<Instant>) -> io::Result<Option<String>> {
        Ok(if let ServerInput::Line(line, _) = self.receive(None, deadline)? { Some(line) } else { None })
    }

    /// Sends a keep-alive, and tells whether any line comes `within` so long. It stays to be received.
    pub fn is_answered(&mut self, within: Duration) -> bool {
        self.send("");
        self.peeked =
            self.receive(None, Some(Instant::now() + within)).ok().filter(|it| matches!(it, ServerInput::Line(..)));
        self.peeked.is_some()
    }

    /// When a server that owes us a line `after` so long is given up on.
    pub fn overdue(&self, after: Duration) -> Option<Instant> {
        Instant::now().checked_add(after.saturating_add(self.account.patience))
    }
}

impl Drop for ServerConnection<'_> {
    /// Ends the thread that reads.
    fn drop(&mut self) {
        let _ = self.stream.shutdown(Shutdown::Both);
    }
}

pub fn stalled() -> io::Error {
    io::Error::other("the server has stalled")
}
