//! The data of a game's page. `data.js` describes each field.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::Serialize;

use super::clocks::clocks;
use super::wdl;
use crate::game::{Game, Side};
use crate::record::{Action, Glyph, Step, Variation};
use crate::study::{Point, PositionAnalysis, Sprite};
use crate::tools::annotate::judgement::Judgement;
use crate::tools::annotate::review::{Attempt, MoveReview};
use crate::tools::annotate::{Language, Reviewable, ReviewedGame};

/// The usual signs of the NAGs that do not judge a move.
const SIGNS: [(u16, &str); 15] = [
    (7, "□"),
    (10, "="),
    (11, "="),
    (13, "∞"),
    (14, "⩲"),
    (15, "⩱"),
    (16, "±"),
    (17, "∓"),
    (18, "+−"),
    (19, "−+"),
    (22, "⨀"),
    (36, "↑"),
    (40, "→"),
    (132, "⇆"),
    (146, "N"),
];

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct GameData {
    words: &'static BTreeMap<String, String>,
    sprites: Vec<Sprite>,
    sides: [String; 2],
    bottom: u8,
    numbers_each_ply: bool,
    start: PlyData,
    plies: Vec<PlyData>,
}

#[derive(Default, Serialize)]
struct PlyData {
    side: u8,
    number: String,
    text: String,
    marks: String,
    path: Option<[Point; 2]>,
    changes: Vec<usize>,
    comments: Vec<String>,
    variations: Vec<VariationData>,
    #[serde(skip_serializing_if = "Option::is_none")]
    clock: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    analysis: Option<AnalysisData>,
    #[serde(skip_serializing_if = "Option::is_none")]
    judgement: Option<JudgementData>,
}

#[derive(Serialize)]
struct VariationData {
    comments: Vec<String>,
    plies: Vec<PlyData>,
    after: Vec<String>,
}

#[derive(Serialize)]
struct AnalysisData {
    score: String,
    wdl: [u32; 3],
    line: Vec<PlyData>,
}

#[derive(Serialize)]
struct JudgementData {
    severity: &'static str,
    cause: String,
    attempts: Vec<AttemptData>,
}

#[derive(Serialize)]
struct AttemptData {
    ply: PlyData,
    score: String,
    grade: &'static str,
    reply: Option<ReplyData>,
}

#[derive(Serialize)]
struct ReplyData {
    text: String,
    path: [Point; 2],
}

/// All that the page's script is told of a game.
pub fn data<G: Reviewable>(game: &ReviewedGame<'_, G>, bottom: Side, language: Language) -> GameData {
    let (ReviewedGame { record, review, .. }, mut builder) = (*game, Builder { sprites: HashMap::new(), language });
    let start = PlyData {
        changes: builder.sprites(&record.start).into_iter().collect(),
        comments: prose::<G>(&record.main.comments),
        analysis: Some(builder.analysis(&review.positions[0])),
        ..PlyData::default()
    };
    let mut plies = builder.line(&record.start, None, &record.main.steps);
    for (index, (ply, clock)) in plies.iter_mut().zip(clocks(record, language)).enumerate() {
        let reviewed = &review.moves[index];
        (ply.clock, ply.analysis) = (clock, Some(builder.analysis(&review.positions[index + 1])));
        ply.judgement = builder.judgement(&review.positions[index], reviewed);
        if record.main.steps[index].glyphs.iter().all(|glyph| glyph.verdict().is_none()) {
            ply.marks.insert_str(0, &String::from_iter(reviewed.judgement.map(|it| sign(it.severity.glyph()))));
        }
    }
    let mut sprites = Vec::from_iter(builder.sprites);
    sprites.sort_by_key(|&(_, number)| number);
    GameData {
        words: language.phrases(),
        sprites: sprites.into_iter().map(|(sprite, _)| sprite).collect(),
        sides: G::PLAYERS.map(|name| language.say(name, &[])),
        bottom: bottom as u8,
        numbers_each_ply: G::COUNTS_PLIES,
        start,
        plies,
    }
}

struct Builder {
    /// The number of each sprite that some position has.
    sprites: HashMap<Sprite, usize>,
    language: Language,
}

impl Builder {
    fn sprites<G: Reviewable>(&mut self, position: &G) -> BTreeSet<usize> {
        let number = |sprite| {
            let next = self.sprites.len();
            *self.sprites.entry(sprite).or_insert(next)
        };
        position.sprites().into_iter().map(number).collect()
    }

    /// A step in `position`, which the move `last` led to.
    fn ply<G: Reviewable>(&mut self, position: &G, last: Option<G::Move>, step: &Step<G>) -> PlyData {
        let [number, text] = position.write_numbered(step.action, last);
        let variation = |line: &Variation<G>| VariationData {
            comments: prose::<G>(&line.comments),
            plies: self.line(position, last, &line.steps),
            after: prose::<G>(&line.comments_after),
        };
        PlyData {
            variations: step.variations.iter().map(variation).collect(),
            side: position.mover() as u8,
            number,
            text,
            marks: step.glyphs.iter().map(|&glyph| sign(glyph)).collect(),
            path: step.action.into_move().map(|mv| position.arrow(mv)),
            changes: (&self.sprites(position) ^ &self.sprites(&position.after(step.action))).into_iter().collect(),
            comments: prose::<G>(&step.comments),
            ..PlyData::default()
        }
    }

    /// An ending such as a resignation is no move, so what is said of it goes to the move before.
    fn line<G: Reviewable>(&mut self, start: &G, mut last: Option<G::Move>, steps: &[Step<G>]) -> Vec<PlyData> {
        let (mut position, mut plies) = (*start, Vec::<PlyData>::new());
        for step in steps {
            if matches!(step.action, Action::End(_)) {
                plies.last_mut().into_iter().for_each(|ply| ply.comments.extend(prose::<G>(&step.comments)));
                break;
            }
            plies.push(self.ply(&position, last, step));
            (position, last) = (position.after(step.action), step.action.into_move());
        }
        plies
    }

    fn analysis<G: Reviewable>(&mut self, analysis: &PositionAnalysis<G>) -> AnalysisData {
        let steps: Vec<_> = analysis.line.iter().map(|&mv| bare_step(mv)).collect();
        let line = self.line(&analysis.position, analysis.last, &steps);
        AnalysisData { score: G::show_lead(analysis.lead()), wdl: wdl(analysis).per_mille(), line }
    }

    fn judgement<G: Reviewable>(
        &mut self,
        before: &PositionAnalysis<G>,
        review: &MoveReview<G>,
    ) -> Option<JudgementData> {
        let (judgement, position) = (review.judgement?, &before.position);
        let cause = judgement.cause::<G>(self.language).unwrap_or_default();
        let attempt = |(place, &Attempt { mv, score, reply }): (usize, &Attempt<G>)| {
            let grade = match place {
                0 => "best",
                1 => "played",
                _ if Judgement::of(position, before.score, score).is_none() => "good",
                _ => "bad",
            };
            let after = position.play(mv);
            let reply = reply.map(|reply| {
                let [_, text] = after.write_numbered(Action::Move(reply), Some(mv));
                ReplyData { text, path: after.arrow(reply) }
            });
            let score = G::show_lead(position.mover().pick(score, -score));
            AttemptData { ply: self.ply(position, before.last, &bare_step(mv)), score, grade, reply }
        };
        let attempts = review.attempts.iter().enumerate().map(attempt).collect();
        Some(JudgementData { severity: judgement.severity.name(), cause, attempts })
    }
}

fn bare_step<G: Game>(mv: G::Move) -> Step<G> {
    Step::new(Action::Move(mv))
}

fn sign(glyph: Glyph) -> String {
    let other =
        || SIGNS.iter().find(|sign| sign.0 == glyph.0).map_or(format!(" ${}", glyph.0), |it| format!(" {}", it.1));
    glyph.verdict().map_or_else(other, String::from)
}

/// The comments that are meant for people, without the commands and remarks that programs leave among them.
fn prose<G: Reviewable>(comments: &[String]) -> Vec<String> {
    let without_commands = |comment: &String| {
        let text = comment.lines().filter(|line| !G::is_for_programs(line)).collect::<Vec<_>>().join("\n");
        let mut parts = text.split("[%");
        let kept = parts.next().into_iter().chain(parts.map(|part| part.split_once(']').map_or(part, |it| it.1)));
        kept.collect::<String>().trim().to_owned()
    };
    comments.iter().map(without_commands).filter(|text| !text.is_empty()).collect()
}
