//! What all commands share: configuration, limits on input, safe writing and the manual.

mod config;
#[cfg(target_os = "linux")]
mod limits;
mod manual;
#[cfg(target_os = "linux")]
mod writing;
