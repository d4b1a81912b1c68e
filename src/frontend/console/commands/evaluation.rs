//! `eval`: the evaluations of a position, and the classic one term by term.

use anyhow::{Result, ensure};

use crate::engine::with_game;
use crate::eval::{EVAL_NOISE, EVALUATION, Evaluate, Evaluation, Evaluator, KING_SAFETY_TERM, Phase, Tapered};
use crate::frontend::console::{Console, style};
use crate::game::{Score, Side};
use crate::options::{Kind, Options};

/// Djinn's words that are not part of a term's name, with the term and the phase that each asks for.
const SYNONYMS: [(&str, &str, Option<&str>); 4] = [
    ("kings", KING_SAFETY_TERM, None),
    ("kings-end", KING_SAFETY_TERM, Some("endgame")),
    ("white-6th", "passed pawns", None),
    ("black-6th", "passed pawns", None),
];

struct Breakdown {
    /// Each term, with its value for each side.
    terms: Vec<(String, [Tapered; 2])>,
    phase: Phase,
    /// Each evaluation, with its score for the mover.
    scores: Vec<(&'static str, Score)>,
}

impl Breakdown {
    fn new<G: Evaluate>(position: &G, options: &Options) -> Result<Self> {
        let mut breakdown = Self { terms: Vec::new(), phase: position.phase(), scores: Vec::new() };
        let Kind::Choice(names) = EVALUATION.spec.kind else { return Ok(breakdown) };
        let mut options = options.clone();
        options.set(EVAL_NOISE.spec.name, "0")?;
        for &name in names {
            options.set(EVALUATION.spec.name, name)?;
            let mut evaluator = Evaluation::<G>::new(&options)?.evaluator();
            breakdown.scores.push((name, evaluator.evaluate(position)));
            if let Evaluator::Classic(classic) = &evaluator {
                for side in Side::BOTH {
                    classic
                        .terms(position, side)
                        .into_iter()
                        .for_each(|(term, value)| breakdown.add(term, side, value));
                }
            }
        }
        Ok(breakdown)
    }

    fn add(&mut self, term: &str, side: Side, value: Tapered) {
        let place = self.terms.iter().position(|(own, _)| own == term).unwrap_or_else(|| {
            self.terms.push((term.to_owned(), Default::default()));
            self.terms.len() - 1
        });
        self.terms[place].1[side] += value;
    }
}

fn phase_named(name: &str) -> Option<Phase> {
    let done = ["opening", "middlegame", "endgame"].iter().position(|&own| own == name)?;
    Some(Phase::new(done as i32, 2))
}

pub fn show(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    let options = console.session.engine.options();
    let Breakdown { mut terms, phase, scores } =
        with_game!(console.session.game, G => Breakdown::new(console.line::<G>()?.position(), options))?;
    let (phases, words): (Vec<&str>, Vec<&str>) = arguments.iter().partition(|word| phase_named(word).is_some());
    let (mut wanted, mut when) = (words.join(" ").to_lowercase(), phases.last().copied());
    let is_term = |name: &str| terms.iter().any(|(term, _)| term.contains(name));
    if let Some(&(_, term, phase)) = SYNONYMS.iter().find(|synonym| synonym.0 == wanted && !is_term(&wanted)) {
        (wanted, when) = (term.to_owned(), when.or(phase));
    }
    let is_whole = ["", "all"].contains(&wanted.as_str());
    let names: Vec<&str> = terms.iter().map(|(term, _)| term.as_str()).collect();
    ensure!(is_whole || is_term(&wanted), "There is no term \"{wanted}\"; there are {}.", names.join(", "));
    terms.retain(|(term, _)| is_whole || term.contains(&wanted));
    if terms.len() > 1 {
        terms.push(("sum".to_owned(), Side::BOTH.map(|side| terms.iter().map(|(_, values)| values[side]).sum())));
    }

    let (view, players, look) = (console.view(), console.record.players(), console.look());
    let margin = terms.iter().map(|(term, _)| style::width(term)).max().unwrap_or(0).max(14);
    let row = |name: &str, cells: [&str; 5]| {
        cells.iter().fold(style::left(name, margin), |line, cell| line + &style::right(cell, 11))
    };
    let heading = row(
        &format!("lead of {}", players[view]),
        [players[0], players[1], "opening", "endgame", when.unwrap_or("now")],
    );
    let mut lines = vec![look.paint(&heading, "dim")];
    let phase = when.and_then(phase_named).unwrap_or(phase);
    for (term, values) in &terms {
        let lead = values[view] + -values[!view];
        let cells =
            [values[0].at(phase), values[1].at(phase), lead.0, lead.1, lead.at(phase)].map(|it| look.amount(it));
        lines.push(row(&crate::text::single_line(term), cells.each_ref().map(String::as_str)));
    }
    let total = |&(name, score): &(&str, Score)| {
        format!("{name} {}", look.score(if view == console.mover() { score } else { -score }))
    };
    let totals: Vec<String> = scores.iter().map(total).collect();
    lines.extend(is_whole.then(|| format!("For {}: {}", players[view], totals.join(", "))));
    console.screen.show(&lines);
    Ok(())
}
