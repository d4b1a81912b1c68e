//! Self-contained web pages: the shell they share, and boards to put in them.
//!
//! A page is a template that starts with `{% extends "shell.html" %}` and fills the blocks `title`, `body` and, if it
//! likes, `style` and `script`. Its context needs `shapes` if it shows boards. Every value is escaped, except those
//! that this module makes.

mod board;

use std::path::Path;

use anyhow::{Context, Result};
use minijinja::{Environment, Value};
use serde::Serialize;

pub use board::{Arrow, board, shapes};

use crate::files;

/// The contents of a `<script type="application/json">`. Without a `<`, no text in it can end the element.
pub fn json(data: &impl Serialize) -> Result<Value> {
    Ok(Value::from_safe_string(serde_json::to_string(data)?.replace('<', "\\u003c")))
}

/// A template, ready to be filled.
#[derive(Debug)]
pub struct Page(Environment<'static>);

impl Page {
    /// The ending `.html` turns escaping on.
    const NAME: &str = "page.html";

    /// Compiles a template.
    pub fn new(template: &'static str) -> Result<Self> {
        let mut templates = Environment::new();
        templates.add_template("shell.html", include_str!("shell.html"))?;
        templates.add_template(Self::NAME, template)?;
        Ok(Self(templates))
    }

    /// Fills the template.
    pub fn render(&self, context: Value) -> Result<String> {
        Ok(self.0.get_template(Self::NAME)?.render(context)?)
    }

    /// Fills the template and writes it to `path`, whose directory is made if need be.
    pub fn write(&self, path: &Path, context: Value) -> Result<()> {
        let html = self.render(context)?;
        path.parent()
            .map_or(Ok(()), std::fs::create_dir_all)
            .with_context(|| format!("cannot write {}", path.display()))?;
        files::save_entry(path, |file| file.write_all(html.as_bytes()))
    }
}
