//! The tests of the whole product. They are one program, which builds far sooner than one for each file.

mod best_first;
mod book_play;
mod books;
mod cluster;
mod common;
mod config;
mod console;
mod contests;
mod csa;
mod draughts;
mod finishing;
mod floors;
#[cfg(target_os = "linux")]
mod limits;
mod manual;
mod mate;
mod openbench;
mod parsers;
mod play;
mod properties;
mod races;
mod records;
mod rules;
mod shogi_checks;
mod suite_flags;
mod suite_reading;
mod suites;
mod tables;
mod tables_in_play;
mod training;
mod tuning;
mod uci;
#[cfg(target_os = "linux")]
mod writing;
mod xboard;
