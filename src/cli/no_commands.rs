//! What stands for `commands.rs` in a build without the feature `tools`.
#![allow(clippy::unnecessary_wraps, reason = "the signatures are those of `commands.rs`")]

use std::ffi::OsString;

use anyhow::Result;
use clap::Subcommand;

use super::{Arguments, Context};
use crate::frontend::Link;
use crate::protocol::Protocol;
use crate::protocol::uci::Dialect;

#[derive(Debug, Subcommand)]
pub(super) enum Command {}

impl Command {
    pub fn run(self, _: &Arguments, _: &Context) -> Result<()> {
        match self {}
    }
}

pub(super) fn modernise(arguments: Vec<OsString>) -> Vec<OsString> {
    arguments
}

/// With no console, UCI is spoken until a greeting says otherwise.
pub(super) fn serve_console(_: &mut Link, _: &Arguments, _: &Context) -> Result<Option<Protocol>> {
    Ok(Some(Protocol::Uci(Dialect::Uci)))
}
