//! Results as web pages: an index, and a page for each position.

use std::path::Path;

use anyhow::Result;
use minijinja::{Value, context};
use rayon::prelude::*;

use super::{Problem, Report, Row};
use crate::engine::{GameKind, with_game};
use crate::game::Game;
use crate::record::Recorded;
use crate::study::Draw;
use crate::study::epd::Operation;
use crate::tools::html::{self, Arrow, Page};

/// The index shows the boards of this many positions, the missed ones first.
const GALLERY: usize = 4;

/// Writes the pages into `directory`, numbered on from `first`, and returns their index. `problems` are those of the
/// report's rows.
pub fn write_pages(directory: &Path, report: &Report, problems: &[&Problem], first: usize) -> Result<String> {
    let rows = report.results.items().collect::<Result<Vec<_>, _>>()?;
    let page = Page::new(include_str!("position.html"))?;
    problems.par_iter().zip(&rows).enumerate().try_for_each(|(index, (problem, row))| {
        let neighbour =
            |index: Option<usize>| index.filter(|&index| index < problems.len()).map(|index| file_name(first + index));
        let context = context! {
            row => cells(first + index, row),
            details => with_game!(problem.entry.game, G => details::<G>(problem, row)),
            board => board(problem, row),
            shapes => shapes(&[problem]),
            previous => neighbour(index.checked_sub(1)),
            next => neighbour(Some(index + 1)),
            run => format!("{}, {}", report.engine, report.limits),
        };
        page.write(&directory.join(file_name(first + index)), context)
    })?;
    Page::new(include_str!("index.html"))?.render(index(report, &rows, problems, first))
}

fn file_name(index: usize) -> String {
    format!("{:04}.html", index + 1)
}

fn shapes(problems: &[&Problem]) -> Value {
    let games = GameKind::ALL.into_iter().filter(|&game| problems.iter().any(|problem| problem.entry.game == game));
    Value::from_safe_string(games.map(|game| with_game!(game, G => G::shapes())).collect())
}

fn index(report: &Report, results: &[Row], problems: &[&Problem], first: usize) -> Value {
    let Report { totals, changes, .. } = report;
    let mut shown: Vec<usize> = (0..results.len()).collect();
    shown.sort_by_key(|&index| results[index].solved != Some(false));
    let picture = |&index: &usize| context! { row => cells(first + index, &results[index]), board => board(problems[index], &results[index]) };
    let base_name = |file: &str| file.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
    let suites = report
        .suites
        .iter()
        .map(|suite| context! { name => base_name(&suite.file), totals => suite.totals.to_string() });
    context! {
        shapes => shapes(problems),
        engine => report.engine.as_str(),
        limits => report.limits.as_str(),
        suites => suites.collect::<Value>(),
        solved => totals.solved,
        judged => totals.solved + totals.unsolved,
        points => totals.points.map(|points| points.to_string()),
        unfinished => report.unfinished,
        gained => changes.iter().flat_map(|changes| changes.gained.clone()).collect::<Value>(),
        lost => changes.iter().flat_map(|changes| changes.lost.clone()).collect::<Value>(),
        faults => report.faults.iter().cloned().collect::<Value>(),
        gallery => shown.iter().take(GALLERY).map(picture).collect::<Value>(),
        rows => results.iter().enumerate().map(|(index, row)| cells(first + index, row)).collect::<Value>(),
    }
}

fn cells(index: usize, row: &Row) -> Value {
    context! {
        page => file_name(index),
        id => row.id.as_str(),
        verdict => row.verdict(),
        colour => row.solved.map_or("faint", |solved| if solved { "good" } else { "bad" }),
        expected => row.expected.as_str(),
        found => row.printed_move.as_deref().unwrap_or("nothing"),
        score => row.score(),
        depth => row.depth.map(|depth| depth.to_string()).unwrap_or_default(),
        solved_at => row.solved_at(),
    }
}

fn details<G: Draw + Recorded>(problem: &Problem, row: &Row) -> Value {
    let start: G = problem.entry.board();
    let numbered = |(position, mv): (G, G::Move)| {
        let (label, printed) = (position.move_label(), position.write_human(mv));
        // The second half of a numbered pair of moves needs no label of its own.
        let is_implied = label.ends_with("...") && position.key() != start.key();
        if is_implied { printed } else { label + &printed }
    };
    let comments =
        problem.entry.operations.iter().filter(|operation| ["c0", "c1"].contains(&operation.opcode.as_str()));
    context! {
        mover => G::PLAYERS[start.mover()],
        position => row.position.as_str(),
        line => start.read_line(&row.pv).map(numbered).collect::<Vec<_>>().join(" "),
        search => format!("{} nodes in {:.3} s", row.nodes, row.seconds),
        points => row.points.map(|points| points.to_string()),
        note => row.note.clone().or_else(|| Some(row.composer.as_ref()?.remarks.join("; "))),
        comments => comments.map(Operation::text).collect::<Value>(),
    }
}

fn board(problem: &Problem, row: &Row) -> Value {
    let kinds = [
        (&problem.goal.best[..], Arrow::Good),
        (&problem.goal.avoid, Arrow::Bad),
        (row.choice.as_slice(), Arrow::Played),
    ];
    with_game!(problem.entry.game, G => {
        let position: G = problem.entry.board();
        let arrows = kinds.iter().flat_map(|&(moves, kind)| moves.iter().filter_map(move |text| Some((position.read_move(text)?, kind))));
        html::board(&position, &arrows.collect::<Vec<_>>())
    })
}
