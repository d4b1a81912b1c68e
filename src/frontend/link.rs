//! The two streams that join the engine to a GUI.

use std::collections::VecDeque;
use std::io::{self, BufReader, IsTerminal, Read, Write};

use crossbeam_channel::{Receiver, Sender, TryRecvError, never, select_biased};

use crate::engine::Event;
use crate::options::same_name;
use crate::text::{self, LineReader};

/// No more lines than this are held unread.
const MOST_WAITING: usize = 256;

/// Something for a front end to deal with.
#[derive(Debug)]
pub(super) enum LinkInput {
    Line(String),
    /// A line that could not be read, and why.
    Lost(String),
    Event(Event),
    /// The GUI has gone.
    Closed,
}

/// Lines in and lines out. A thread of its own reads, so that input arrives during a search.
pub struct Link {
    lines: Receiver<LinkInput>,
    /// The thread begins to read when this is dropped. Until then a terminal is free for the console's line editor.
    gate: Option<Sender<()>>,
    waiting: VecDeque<LinkInput>,
    output: Box<dyn Write>,
    is_terminal: bool,
    is_broken: bool,
}

impl Link {
    /// The process's standard input and output.
    pub fn standard() -> io::Result<Self> {
        Ok(Self { is_terminal: io::stdin().is_terminal(), ..Self::new(io::stdin(), io::stdout())? })
    }

    /// Any pair of streams.
    pub fn new(input: impl Read + Send + 'static, output: impl Write + 'static) -> io::Result<Self> {
        let (sender, lines) = crossbeam_channel::bounded(MOST_WAITING);
        let (gate, opened) = crossbeam_channel::bounded(0);
        let read = move || {
            let _ = opened.recv();
            let inputs = LineReader::new(BufReader::new(input)).map_while(|line| match line {
                Ok(line) => Some(LinkInput::Line(line)),
                Err(error) => (error.kind() == io::ErrorKind::InvalidData).then(|| LinkInput::Lost(error.to_string())),
            });
            inputs
                .inspect(|input| tracing::info!("< {}", censored(input.text())))
                .try_for_each(|input| sender.send(input).ok())
        };
        std::thread::Builder::new().name("input".to_owned()).spawn(read)?;
        let (waiting, output) = (VecDeque::new(), Box::new(output));
        Ok(Self { lines, gate: Some(gate), waiting, output, is_terminal: false, is_broken: false })
    }

    pub(super) fn is_terminal(&self) -> bool {
        self.is_terminal
    }

    /// Writes one line. If that fails, the next thing received is [`LinkInput::Closed`].
    pub(super) fn send(&mut self, line: &str) {
        let line = text::single_line(line);
        tracing::info!("> {line}");
        self.is_broken |= self.output.write_all((line + "\n").as_bytes()).and_then(|()| self.output.flush()).is_err();
    }

    /// Waits for a line, or for one of a search's `events`.
    pub(super) fn receive(&mut self, events: Option<&Receiver<Event>>) -> LinkInput {
        self.gate = None;
        if self.is_broken {
            return LinkInput::Closed;
        }
        self.waiting.pop_front().unwrap_or_else(|| {
            select_biased! {
                recv(events.unwrap_or(&never())) -> event => event.map_or(LinkInput::Closed, LinkInput::Event),
                recv(self.lines) -> input => input.unwrap_or(LinkInput::Closed),
            }
        })
    }

    /// Has `input` received again, before anything else.
    pub(super) fn unread(&mut self, input: LinkInput) {
        self.waiting.push_front(input);
    }

    /// Has `lines` received again, before anything else.
    pub(super) fn put_back(&mut self, lines: impl IntoIterator<Item = String, IntoIter: DoubleEndedIterator>) {
        lines.into_iter().rev().for_each(|line| self.unread(LinkInput::Line(line)));
    }

    /// Whether `line` is the next, which stays to be received.
    pub(super) fn is_next(&mut self, line: &str) -> bool {
        if self.waiting.is_empty() {
            self.waiting.extend(self.lines.try_recv());
        }
        self.waiting.front().is_some_and(|input| input.text() == line)
    }

    /// Whether the next lines, which stay to be received, include `line`. The end of input counts as `quit`.
    pub(super) fn has_coming(&mut self, line: &str) -> bool {
        while self.waiting.len() < MOST_WAITING {
            match self.lines.try_recv() {
                Ok(input) => self.waiting.push_back(input),
                Err(TryRecvError::Disconnected) if line == "quit" => return true,
                Err(_) => break,
            }
        }
        self.waiting.len() >= MOST_WAITING || self.waiting.iter().any(|input| input.text() == line)
    }
}

impl LinkInput {
    fn text(&self) -> &str {
        if let Self::Line(text) | Self::Lost(text) = self { text } else { "" }
    }
}

/// A line as a log, a history or a transcript may keep it: without the arguments that may hold a password.
pub(super) fn censored(line: &str) -> &str {
    line.split_whitespace().next().filter(|first| same_name(first, "connect")).unwrap_or(line)
}
