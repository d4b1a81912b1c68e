//! Another program, spoken to line by line.

use std::io::{self, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use crate::text::{self, LineReader};

/// A child process, which is ended when this is dropped.
#[derive(Debug)]
pub struct Process {
    child: Child,
    input: ChildStdin,
    output: LineReader<BufReader<ChildStdout>>,
}

impl Process {
    /// Starts a program with its arguments, which quotes may group. No shell is involved.
    pub fn start(command: &str) -> io::Result<Self> {
        let words = text::split_command(command);
        let (program, arguments) = words.split_first().ok_or_else(|| io::Error::other("the command is empty"))?;
        let mut child = Command::new(program).args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        Ok(Self { child, input, output: LineReader::new(BufReader::new(output)) })
    }

    /// Sends some lines, in one write.
    pub fn send(&mut self, lines: &[&str]) -> io::Result<()> {
        let text: String = lines.iter().flat_map(|line| [text::single_line(line), "\n".to_owned()]).collect();
        self.input.write_all(text.as_bytes())
    }

    /// Waits for the next line.
    pub fn receive(&mut self) -> io::Result<String> {
        self.output.next().unwrap_or_else(|| Err(io::Error::other("the engine has exited")))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Either fails only if the child has already gone.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
