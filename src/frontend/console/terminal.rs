//! A real terminal: editing, history and completion at the prompt, and Ctrl-C away from it.
//!
//! Reading a line blocks, so it has a thread of its own, and an analysis can be shown while the prompt waits.

use std::io::{self, Write};
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{CompletionType, Config, Editor, ExternalPrinter};

use super::completion::Vocabulary;
use crate::frontend::link::censored;
use crate::tools::Interrupt;

const HISTORY_LINES: usize = 1000;

/// What a prompt was answered with.
#[derive(Debug)]
pub enum Typed {
    /// A line, or several if they were pasted.
    Text(String),
    CtrlC,
    Closed,
}

/// A prompt, plain and in colour, with the words that may be completed there.
pub type Prompt = ((String, String), Vocabulary);

pub struct Terminal {
    questions: Sender<Prompt>,
    answers: Receiver<Typed>,
    /// Takes text to show above a waiting prompt.
    printer: Option<Sender<String>>,
    is_asking: bool,
    ctrl_c: Interrupt,
}

impl Terminal {
    pub fn open(history: Option<PathBuf>) -> rustyline::Result<Self> {
        let config = Config::builder().completion_type(CompletionType::List).max_history_size(HISTORY_LINES)?;
        let mut editor = Editor::with_config(config.build())?;
        let printer = editor.create_external_printer().ok().map(print_from_thread).transpose()?;
        let ((questions, asked), (answer, answers)) = (crossbeam_channel::bounded(1), crossbeam_channel::bounded(1));
        thread::Builder::new().name("prompt".to_owned()).spawn(move || {
            // The history is a convenience, and its file need not exist or be writable.
            history.iter().for_each(|path| drop(editor.load_history(path)));
            asked.into_iter().try_for_each(|question| answer.send(read(&mut editor, question, history.as_ref())))
        })?;
        Ok(Self { questions, answers, printer, is_asking: false, ctrl_c: Interrupt::for_console() })
    }

    /// Shows the prompt unless it is waiting already, and waits for the answer for as long as `patience`.
    pub fn ask(&mut self, question: impl FnOnce() -> Prompt, patience: Duration) -> Option<Typed> {
        if !std::mem::replace(&mut self.is_asking, true) && self.questions.send(question()).is_err() {
            return Some(Typed::Closed);
        }
        let typed = match self.answers.recv_timeout(patience) {
            Err(RecvTimeoutError::Timeout) => return None,
            answer => answer.unwrap_or(Typed::Closed),
        };
        self.is_asking = false;
        self.ctrl_c.clear();
        Some(typed)
    }

    /// Whether Ctrl-C has been pressed since the last prompt.
    pub fn is_interrupted(&self) -> bool {
        self.ctrl_c.is_raised()
    }

    /// Shows whole lines. They start at the margin, over any `^C` that the terminal has echoed there.
    ///
    /// A screen that has gone shows at the next prompt, as the end of the input.
    pub fn print(&self, text: String) {
        match self.printer.as_ref().filter(|_| self.is_asking) {
            Some(printer) => drop(printer.send(text)),
            None => drop(io::stdout().write_all(format!("\r{text}").as_bytes()).and_then(|()| io::stdout().flush())),
        }
    }
}

/// The editor's printer blocks if the line is ended at the wrong moment, until the next is begun.
fn print_from_thread(mut printer: impl ExternalPrinter + Send + 'static) -> io::Result<Sender<String>> {
    let (sender, texts) = crossbeam_channel::unbounded();
    let print = move || texts.into_iter().try_for_each(|text| printer.print(text));
    thread::Builder::new().name("printer".to_owned()).spawn(print).map(|_| sender)
}

fn read(editor: &mut Editor<Vocabulary, FileHistory>, (prompt, words): Prompt, history: Option<&PathBuf>) -> Typed {
    editor.set_helper(Some(words));
    match editor.readline(&prompt) {
        Ok(text) => {
            text.lines().for_each(|line| drop(editor.add_history_entry(censored(line))));
            history.into_iter().for_each(|path| drop(editor.append_history(path)));
            Typed::Text(text)
        }
        Err(ReadlineError::Interrupted) => Typed::CtrlC,
        Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => Typed::CtrlC,
        Err(_) => Typed::Closed,
    }
}
