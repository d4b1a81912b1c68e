//! What all commands share: configuration, limits on input, safe writing and the manual.

mod config;
#[cfg(unix)]
mod foreign_folder;
#[cfg(target_os = "linux")]
mod limits;
mod manual;
mod shards;
#[cfg(unix)]
mod signals;
#[cfg(target_os = "linux")]
mod writing;
