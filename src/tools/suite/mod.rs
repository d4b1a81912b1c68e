//! Suites of positions: solving them, counting their move trees, and checking evaluations on them.
//!
//! [`SuiteReader`] makes a [`SuiteEntry`] of each record, and [`Problem`] adds what it asks for. [`solve_all`] hands
//! problems to [`Solver`]s, and their [`Attempt`]s become the rows of a [`Report`]. All of these hold positions and
//! moves as text in the game's protocol notation, so one run can mix games.

mod composition;
mod goal;
mod pages;
pub mod perft;
mod problem;
mod read;
mod records;
mod report;
mod run;
mod search;
pub mod symmetry;
mod text;

pub use composition::{Composition, OtherSolution};
pub use goal::Goal;
pub use pages::write_pages;
pub use problem::{Attempt, Problem};
pub use read::{SuiteEntry, SuiteReader};
pub use records::{game_of_extension, write_records};
pub use report::{Earlier, Report, Row};
pub use run::{Solver, solve_all};
pub use search::Searching;
