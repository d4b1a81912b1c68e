//! Another program, spoken to line by line.

use std::io::{self, BufReader, Write};
use std::process::{self, ChildStdin, ChildStdout, Command, Stdio};

use crate::text::{self, LineReader};

/// The lines that a child writes.
pub(super) type Output = LineReader<BufReader<ChildStdout>>;

/// A child process and its input. It is ended when this is dropped.
#[derive(Debug)]
pub(super) struct Child {
    process: process::Child,
    input: ChildStdin,
}

impl Child {
    /// Starts a program with its arguments, which quotes may group. No shell is involved.
    pub fn start(command: &str) -> io::Result<(Self, Output)> {
        let words = text::split_command(command);
        let (program, arguments) = words.split_first().ok_or_else(|| io::Error::other("the command is empty"))?;
        let mut command = Command::new(program);
        shield_from_ctrl_c(command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()));
        let mut process = command.spawn()?;
        let (input, output) = process.stdin.take().zip(process.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        Ok((Self { process, input }, LineReader::new(BufReader::new(output))))
    }

    /// Sends some lines, in one write.
    pub fn send(&mut self, lines: &[&str]) -> io::Result<()> {
        let text: String = lines.iter().flat_map(|line| [text::single_line(line), "\n".to_owned()]).collect();
        self.input.write_all(text.as_bytes())
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        // Either fails only if the child has already gone.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// Ctrl-C is for Marid to act on. A child that it killed would look like one that had crashed.
fn shield_from_ctrl_c(command: &mut Command) {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    #[cfg(windows)]
    {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        std::os::windows::process::CommandExt::creation_flags(command, CREATE_NEW_PROCESS_GROUP);
    }
}

/// A child process whose answers are awaited on the calling thread. It is ended when this is dropped.
#[derive(Debug)]
pub struct Process {
    child: Child,
    output: Output,
}

impl Process {
    /// Starts a program with its arguments, which quotes may group. No shell is involved.
    pub fn start(command: &str) -> io::Result<Self> {
        Child::start(command).map(|(child, output)| Self { child, output })
    }

    /// Sends some lines, in one write.
    pub fn send(&mut self, lines: &[&str]) -> io::Result<()> {
        self.child.send(lines)
    }

    /// Waits for the next line.
    pub fn receive(&mut self) -> io::Result<String> {
        self.output.next().unwrap_or_else(|| Err(io::Error::other("the engine has exited")))
    }
}
