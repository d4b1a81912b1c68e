//! The tests of the whole product. They are one program, which builds far sooner than one for each file.

mod books;
mod cli;
mod cluster;
mod common;
mod console;
mod draughts;
mod matches;
mod mate;
mod parsers;
mod protocols;
mod records;
mod review;
mod rules;
mod search;
mod source;
mod suites;
mod tables;
mod training;
