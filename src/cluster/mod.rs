//! Other engines, run as child processes.

mod process;
mod remote;

pub use process::Process;
pub use remote::Remote;
