//! Other engines, run as child processes.

mod process;
pub mod remote;

pub use process::Process;
