//! Other engines, run as child processes.

mod process;

pub use process::Process;
