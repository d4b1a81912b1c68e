//! Another program, spoken to line by line.

use std::io::{self, BufReader, Write};
use std::process::{self, ChildStdin, ChildStdout, Command, Stdio};

use crate::protocol::csa::PASSWORD_VARIABLE;
use crate::text::{self, LineReader};

/// The lines that a child writes.
pub(super) type ChildOutput = LineReader<BufReader<ChildStdout>>;

/// A child process. It is ended when this is dropped, and on Unix also when Marid is killed.
#[derive(Debug)]
pub(super) struct Child {
    process: process::Child,
    _leader: Option<GroupLeader>,
}

impl Child {
    /// Starts a program with its arguments. No shell reads them.
    pub fn start(words: &[String]) -> io::Result<(Self, ChildStdin, ChildOutput)> {
        let (program, arguments) = words.split_first().ok_or_else(|| io::Error::other("the command is empty"))?;
        let mut command = Command::new(program);
        let leader = GroupLeader::watch(
            command.args(arguments).env_remove(PASSWORD_VARIABLE).stdin(Stdio::piped()).stdout(Stdio::piped()),
        );
        let mut process = command.spawn()?;
        let (input, output) = process.stdin.take().zip(process.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        Ok((Self { process, _leader: leader }, input, LineReader::new(BufReader::new(output))))
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        // Either fails only if the child has already gone.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// The leader of a child's process group. It waits for a pipe from Marid to close, which happens however Marid ends,
/// and then kills the group: the child, even a frozen one, and all that the child has started.
///
/// The group also keeps Ctrl-C, which is for Marid to act on, from the child.
#[derive(Debug)]
#[cfg_attr(windows, allow(dead_code, reason = "Windows has no such group"))]
struct GroupLeader(process::Child);

impl GroupLeader {
    #[cfg(unix)]
    fn watch(command: &mut Command) -> Option<Self> {
        use std::os::unix::process::CommandExt;
        let mut shell = Command::new("/bin/sh");
        // The system hangs up on an orphaned group that has a stopped process in it.
        shell.args(["-c", "trap '' HUP; read _; kill -s KILL 0"]).env_clear().process_group(0);
        let leader = shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok();
        command.process_group(leader.as_ref().map_or(0, |leader| leader.id() as i32));
        leader.map(Self)
    }

    #[cfg(windows)]
    fn watch(command: &mut Command) -> Option<Self> {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        std::os::windows::process::CommandExt::creation_flags(command, CREATE_NEW_PROCESS_GROUP);
        None
    }
}

impl Drop for GroupLeader {
    fn drop(&mut self) {
        // Waiting closes the pipe, but a leader that was frozen with its group would not notice.
        #[cfg(unix)]
        let _ = Command::new("/bin/sh").args(["-c", &format!("kill -s KILL -- -{} 2>&-", self.0.id())]).status();
        let _ = self.0.wait();
    }
}

/// Some lines as the text of one write.
pub(super) fn joined(lines: &[impl AsRef<str>]) -> String {
    lines.iter().flat_map(|line| [text::single_line(line.as_ref()), "\n".to_owned()]).collect()
}

/// A child process whose answers are awaited on the calling thread. It is ended when this is dropped.
#[derive(Debug)]
pub struct Process {
    _child: Child,
    input: ChildStdin,
    output: ChildOutput,
}

impl Process {
    /// Starts a program with its arguments, which quotes may group. No shell reads them.
    pub fn start(command: &str) -> io::Result<Self> {
        Child::start(&text::split_command(command)).map(|(child, input, output)| Self { _child: child, input, output })
    }

    /// Sends some lines, in one write.
    pub fn send(&mut self, lines: &[impl AsRef<str>]) -> io::Result<()> {
        self.input.write_all(joined(lines).as_bytes())
    }

    /// Waits for the next line.
    pub fn receive(&mut self) -> io::Result<String> {
        self.output.next().unwrap_or_else(|| Err(io::Error::other("the engine has exited")))
    }
}
