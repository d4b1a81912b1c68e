//! Shogi's idiom in a review, and the analysis comments of ShogiGUI and ShogiHome.

use crate::game::{Game, Ply, Score, Side};
use crate::record::{Format, Record};
use crate::shogi::records::{CSA, japanese};
use crate::shogi::{Move, Shogi};
use crate::study::{PositionAnalysis, Reviewed};

/// How GUIs write a win whose length is not known.
const WON: i32 = 30_000;

impl Reviewed for Shogi {
    const OPENING_PLIES: Ply = 40;
    const ENDGAME_PHASE: i32 = 60;
    const NAMES_THE_WINNER: bool = true;
    const SIDE_MARKS: [&'static str; 2] = ["▲", "△"];
    const COUNTS_PLIES: bool = true;

    fn show_lead(lead: Score) -> String {
        let sign = if lead.is_win() { '+' } else { '-' };
        match lead.mate_plies() {
            Some(0) => "詰み".to_owned(),
            Some(plies) => format!("{sign}詰 {}", plies.abs()),
            None if lead.is_decisive() => format!("{sign}{WON}"),
            None => lead.0.to_string(),
        }
    }

    /// KIF has headings for them, and floodgate writes `'black_rate:NAME:RATING`.
    fn rating(record: &Record<Self>, side: Side) -> Option<&str> {
        let names = side.pick(["先手", "下手"], ["後手", "上手"]);
        let mut headings = names.into_iter().flat_map(|name| ["レート", "段級"].map(|kind| [name, kind].concat()));
        let prefix = side.pick("'black_rate:", "'white_rate:");
        let remarked = || record.main.comments.iter().find_map(|it| it.strip_prefix(prefix)?.rsplit(':').next());
        headings.find_map(|heading| record.tags.get(&heading)).or_else(remarked)
    }

    /// Both GUIs read ShogiGUI's line, but ShogiHome takes the length of a mate only from one of its own. CSA gets
    /// only ShogiHome's lines, because programs expect a number there after two stars.
    fn analysis_comments(analysis: &PositionAnalysis<Self>, format: &Format<Self>) -> Vec<String> {
        let (PositionAnalysis { depth, nodes, .. }, lead) = (analysis, analysis.lead());
        let (score, line) = (Self::show_lead(lead), write_line(analysis));
        let winner = if lead.is_win() { "先手" } else { "後手" };
        let mate = lead.mate_plies().map(|plies| format!("#詰み={winner}勝ち:{}手", plies.abs()));
        if format.name == CSA.name {
            return vec![mate.unwrap_or(format!("#評価値={score}")), format!("#読み筋={line}")];
        }
        [format!("*解析 0 深さ {depth} ノード数 {nodes} 評価値 {score} 読み筋 {line}")]
            .into_iter()
            .chain(mate)
            .collect()
    }

    fn is_for_programs(line: &str) -> bool {
        line.starts_with(['\'', '*', '&']) || line.starts_with('#') && line.contains(['=', '['])
    }
}

/// The first move never has `同`, because a GUI reads the line without the move before it.
fn write_line(analysis: &PositionAnalysis<Shogi>) -> String {
    let (mut position, mut last, mut words) = (analysis.position, None, Vec::new());
    for &mv in &analysis.line {
        let text = japanese::write_with_origin(&position, mv, last.map(Move::to));
        words.push([Shogi::SIDE_MARKS[position.mover], &text].concat());
        (position, last) = (position.play(mv), Some(mv));
    }
    words.join(" ")
}
