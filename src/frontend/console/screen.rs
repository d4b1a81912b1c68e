//! Where the console's lines come from and go to: a terminal or a pipe, scripts, and the transcript.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, ensure};

use super::terminal::{Prompt, Terminal, Typed};
use crate::frontend::link::{Link, LinkInput, censored};
use crate::{files, text};

const USUAL_COLUMNS: usize = 80;
const UNTRUSTED_SCRIPT_TIME: Duration = Duration::from_secs(10);

struct Script {
    path: PathBuf,
    lines: std::vec::IntoIter<String>,
    /// That of the line being obeyed.
    number: usize,
    /// When it is broken off. Only a script that merely lay in the working directory has such a time.
    deadline: Option<Instant>,
}

pub struct Screen<'a> {
    link: RefCell<&'a mut Link>,
    terminal: Option<Terminal>,
    /// Those that are being run, the innermost last.
    scripts: Vec<Script>,
    pasted: VecDeque<String>,
    pub transcript: Option<(PathBuf, File)>,
    /// Whether input ends with the scripts.
    pub only_scripts: bool,
    /// Whether a coming `s` in a pipe is obeyed at once.
    pub peeks: bool,
}

impl<'a> Screen<'a> {
    pub fn new(link: &'a mut Link, history: Option<PathBuf>) -> Self {
        let terminal = link.is_terminal().then(|| Terminal::open(history).ok()).flatten();
        let (link, scripts, pasted) = (RefCell::new(link), Vec::new(), VecDeque::new());
        Self { link, terminal, scripts, pasted, transcript: None, only_scripts: false, peeks: false }
    }

    /// Whether a person is at the prompt. Otherwise each command is finished before the next is read.
    pub fn is_live(&self) -> bool {
        let is_done = |script: &Script| script.lines.len() == 0;
        self.terminal.is_some() && !self.only_scripts && self.scripts.iter().all(is_done)
    }

    pub fn has_colour(&self) -> bool {
        let is_refused = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        self.is_live() && !is_refused && ::console::Term::stdout().features().colors_supported()
    }

    pub fn columns(&self) -> usize {
        let size = ::console::Term::stdout().size_checked().filter(|_| self.is_live());
        size.map_or(USUAL_COLUMNS, |(_, columns)| usize::from(columns).max(USUAL_COLUMNS / 2)) - 1
    }

    /// Whether the running command should end as soon as it can.
    pub fn is_interrupted(&self) -> bool {
        match &self.terminal {
            _ if self.is_script_overdue() => true,
            Some(terminal) => terminal.is_interrupted(),
            None => self.peeks && self.link.borrow_mut().is_next("s"),
        }
    }

    /// Has the lines of a file obeyed before any others.
    pub fn run_script(&mut self, path: &Path, is_trusted: bool) -> Result<()> {
        let is_running = self.scripts.iter().any(|script| crate::files::are_same(&script.path, path));
        ensure!(!is_running, "{} is running already, and would never end.", path.display());
        let text = files::read_text(path, files::MOST_TEXT_BYTES)
            .with_context(|| format!("Cannot read {}", path.display()))?;
        let lines = text::lines(&text).map(|(_, line)| line.to_owned()).collect::<Vec<_>>().into_iter();
        let deadline = self.deadline().or((!is_trusted).then(|| Instant::now() + UNTRUSTED_SCRIPT_TIME));
        self.scripts.push(Script { path: path.to_owned(), lines, number: 0, deadline });
        Ok(())
    }

    fn deadline(&self) -> Option<Instant> {
        self.scripts.last()?.deadline
    }

    fn is_script_overdue(&self) -> bool {
        self.deadline().is_some_and(|deadline| Instant::now() > deadline)
    }

    /// Whether the command at hand is surely the user's own.
    pub fn is_trusted(&self) -> bool {
        self.deadline().is_none()
    }

    /// Refuses to go on with a command that came from a file which merely lay in the working directory.
    pub fn ensure_trusted(&self) -> Result<()> {
        ensure!(
            self.is_trusted(),
            "A start-up script in the working directory may not write files or run tools. Use `source` to run it."
        );
        Ok(())
    }

    /// After Ctrl-C, or when a script is overdue, drops the lines that were waiting to be obeyed.
    pub fn drop_lines_if_interrupted(&mut self) {
        if self.is_script_overdue() {
            self.complain("A start-up script in the working directory may not take so long. Use `source` to run it.");
            self.scripts.retain(|script| script.deadline.is_none());
        }
        if self.terminal.as_ref().is_some_and(Terminal::is_interrupted) {
            (self.scripts, self.pasted) = Default::default();
        }
    }

    /// The next line. There is none if a prompt has waited for as long as `patience`, and still does.
    pub fn read(&mut self, question: impl FnOnce() -> Prompt, patience: Duration) -> Option<Typed> {
        let line = match (self.scripted(), &mut self.terminal) {
            (Some(line), _) => line,
            (None, _) if self.only_scripts => return Some(Typed::Closed),
            (None, Some(terminal)) => {
                if self.pasted.is_empty() {
                    match terminal.ask(question, patience)? {
                        Typed::Text(text) => self.pasted.extend(text.lines().map(str::to_owned)),
                        other => return Some(other),
                    }
                }
                self.pasted.pop_front().unwrap_or_default()
            }
            (None, None) => match self.link.get_mut().receive(None) {
                LinkInput::Line(line) => line,
                LinkInput::Lost(cause) => {
                    self.complain(&cause);
                    String::new()
                }
                LinkInput::Closed | LinkInput::Event(_) => return Some(Typed::Closed),
            },
        };
        self.record(&format!("> {}", censored(&line)));
        Some(Typed::Text(line))
    }

    fn scripted(&mut self) -> Option<String> {
        while self.scripts.pop_if(|script| script.lines.len() == 0).is_some() {}
        let script = self.scripts.last_mut()?;
        script.number += 1;
        script.lines.next()
    }

    /// Leaves a line for the protocol that it greets in.
    pub fn put_back(&mut self, line: String) {
        self.link.get_mut().put_back([line]);
    }

    /// Prints a line of plain text, whatever it came from.
    pub fn say(&mut self, line: &str) {
        self.show(&[text::single_line(line)]);
    }

    /// Prints lines of our own making, which may be in colour.
    pub fn show(&mut self, lines: &[String]) {
        lines.iter().for_each(|line| self.record(&::console::strip_ansi_codes(line)));
        match &self.terminal {
            Some(_) if lines.is_empty() => {}
            Some(terminal) => terminal.print(lines.join("\n") + "\n"),
            None => lines.iter().for_each(|line| self.link.get_mut().send(line)),
        }
    }

    /// Says what went wrong, on standard error. A GUI that sends noise before its greeting is thus not answered.
    pub fn complain(&mut self, message: &str) {
        let place = self.scripts.last().map(|script| format!("{}:{}: ", script.path.display(), script.number));
        let line = text::single_line(&(place.unwrap_or_default() + message));
        self.record(&line);
        let lines = if self.is_live() { super::style::fill(line.split(' '), " ", self.columns()) } else { vec![line] };
        let painted = ::console::style(lines.join("\n")).red().force_styling(self.has_colour());
        let _ = writeln!(io::stderr(), "{painted}");
    }

    pub fn beep(&self) {
        self.terminal.iter().filter(|_| self.is_live()).for_each(|terminal| terminal.print("\x07".to_owned()));
    }

    fn record(&mut self, line: &str) {
        if self.terminal.is_some() {
            tracing::info!("{line}");
        }
        if let Some((path, file)) = &mut self.transcript
            && let Err(error) = writeln!(file, "{line}")
        {
            let message = format!("The transcript ends here: {}: {error}", path.display());
            self.transcript = None;
            self.complain(&message);
        }
    }
}
