//! Web pages for annotated games: one for each, and an index.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use minijinja::{Value, context};

use super::review::{PositionAnalysis, chances};
use super::{Judgement, Review};
use crate::game::{Score, Side};
use crate::nnue::Nnue;
use crate::record::{Action, Record, Recorded};
use crate::study::Draw;
use crate::tools::html::{Arrow, Page, board, shapes};

/// The tags that are shown under the players' names.
const OCCASION: [&str; 4] = ["Event", "Site", "Date", "START_TIME"];

/// A directory of pages, as it grows.
#[derive(Debug)]
pub struct Site {
    directory: PathBuf,
    page: Page,
    /// What the index says of each game.
    games: Vec<Value>,
}

impl Site {
    /// Makes the directory, so that a bad path shows before the analysis and not after it.
    pub fn new(directory: &Path) -> Result<Self> {
        std::fs::create_dir_all(directory).with_context(|| format!("cannot write {}", directory.display()))?;
        Ok(Self { directory: directory.to_owned(), page: Page::new(include_str!("game.html"))?, games: Vec::new() })
    }

    /// Writes the page of a game.
    pub fn add<G: Recorded + Nnue + Draw>(&mut self, record: &Record<G>, review: &Review<G>) -> Result<()> {
        let file = format!("game-{}.html", self.games.len() + 1);
        let is_known = |value: &&str| !value.chars().all(|c| matches!(c, '?' | '.'));
        let player = |side| {
            let name = record.player(side).filter(is_known).unwrap_or(G::PLAYERS[side]);
            context! { name, side => G::PLAYERS[side], errors => Judgement::ALL.map(|it| count(review, side, it)).to_vec() }
        };
        let occasion: Vec<_> =
            OCCASION.into_iter().filter_map(|name| record.tags.get(name)).filter(is_known).map(String::from).collect();
        let result = record.result.map_or("", |result| ["0–1", "½–½", "1–0"][result as usize]);
        let game = context! { file => &file, players => Side::BOTH.map(player).to_vec(), occasion, result };
        let frames: Vec<_> = (0..review.findings.len()).map(|ply| frame(record, review, ply)).collect();
        let context = context! { game => game.clone(), frames, opening => remarks(&record.main.comments), shapes => shapes::<G>() };
        self.games.push(game);
        self.page.write(&self.directory.join(file), context)
    }

    /// Writes the index.
    pub fn finish(self) -> Result<()> {
        Page::new(include_str!("index.html"))?
            .write(&self.directory.join("index.html"), context! { games => self.games })
    }
}

fn count<G: Recorded>(review: &Review<G>, side: Side, verdict: Judgement) -> usize {
    let moves = review.findings.iter().zip(&review.verdicts);
    moves.filter(|(finding, given)| finding.position.mover() == side && **given == Some(verdict)).count()
}

/// A position, with the move that was played in it unless it is the last.
fn frame<G: Recorded + Nnue + Draw>(record: &Record<G>, review: &Review<G>, ply: usize) -> Value {
    let finding @ PositionAnalysis { position, line, .. } = &review.findings[ply];
    let step = record.main.steps.get(ply).filter(|_| ply + 1 < review.findings.len());
    let verdict = review.verdicts.get(ply).copied().flatten();
    let played = step.and_then(|step| step.action.into_move());
    let better = line.first().filter(|_| verdict.is_some()).map(|&mv| (mv, Arrow::Good));
    let kind = if verdict.is_some() { Arrow::Bad } else { Arrow::Played };
    let arrows: Vec<_> = better.into_iter().chain(played.map(|mv| (mv, kind))).collect();
    let outcome = review.findings.get(ply + 1).unwrap_or(finding);
    let variations = step.iter().flat_map(|step| &step.variations);
    context! {
        board => board(position, &arrows),
        label => position.move_label(),
        is_first => position.mover() == Side::First,
        played => step.map(|step| write_action(position, step.action)),
        verdict => verdict.map(|verdict| format!("{verdict:?}")),
        glyph => verdict.and_then(|verdict| verdict.glyph().verdict()),
        score_before => write_score(finding.lead()),
        score => write_score(outcome.lead()),
        chances => (chances::<G>(outcome.lead()) * 1000.0).round() / 10.0,
        line => write_line(position, line.iter().map(|&mv| Action::Move(mv))),
        comments => step.map(|step| remarks(step.all_comments())).unwrap_or_default(),
        variations => variations.map(|line| write_line(position, line.steps.iter().map(|step| step.action))).collect::<Vec<_>>(),
    }
}

/// The comments that are meant for people, without the commands and remarks that programs leave among them.
fn remarks<'a>(comments: impl IntoIterator<Item = &'a String>) -> Vec<String> {
    let without_commands = |comment: &String| {
        let mut parts = comment.split("[%");
        parts.next().into_iter().chain(parts.map(|part| part.split_once(']').map_or(part, |it| it.1))).collect()
    };
    let prose = comments.into_iter().filter(|comment| !comment.starts_with(['\'', '*', '&']));
    prose.map(without_commands).filter(|text: &String| !text.trim().is_empty()).collect()
}

fn write_action<G: Recorded>(position: &G, action: Action<G::Move>) -> String {
    action.into_move().map_or("--".to_owned(), |mv| position.write_human(mv))
}

fn write_line<G: Recorded>(start: &G, actions: impl Iterator<Item = Action<G::Move>>) -> String {
    let (mut position, mut words) = (*start, Vec::new());
    for action in actions.take_while(|action| !matches!(action, Action::End(_))) {
        let label =
            if words.is_empty() || position.mover() == Side::First { position.move_label() } else { String::new() };
        words.push(label + &write_action(&position, action));
        position = position.after(action);
    }
    words.join(" ")
}

/// In pawns, or as the moves to mate.
fn write_score(lead: Score) -> String {
    match lead.mate_moves() {
        Some(0) => "#".to_owned(),
        Some(moves) => format!("#{moves}"),
        None if lead.is_decisive() => if lead.is_win() { "+∞" } else { "−∞" }.to_owned(),
        None => format!("{:+.2}", lead.pawns()),
    }
}
