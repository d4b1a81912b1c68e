//! KIF and KI2, the formats of Kakinoki's programs. They differ only in how moves are laid out.

mod board;
mod read;
mod write;

use super::japanese::{self, MARKS};
use super::names::{take, take_square};
use crate::record::{End, Format, Splitter, Writer};
use crate::shogi::Shogi;

pub const KIF: Format<Shogi> = Format {
    name: "kif",
    extensions: &["kif", "kifu"],
    recognises: |line| match KifLine::of(line) {
        KifLine::Heading | KifLine::Numbered(Some(_), _) => true,
        KifLine::Numbered(None, _) => has_origin(line),
        _ => line.starts_with("#KIF"),
    },
    splitter: |_| Box::<KifSplitter>::default(),
    read: read::record,
    writer: Writer {
        write: write::kif,
        separator: "\n#KIF version=2.0\n",
        has_comments: true,
        shift_jis_extension: Some("kif"),
    },
};

pub(super) const KI2: Format<Shogi> = Format {
    name: "ki2",
    extensions: &["ki2", "ki2u"],
    recognises: |line| matches!(KifLine::of(line), KifLine::Marked | KifLine::Rank(_)),
    writer: Writer {
        write: write::ki2,
        separator: "\n#KI2 version=2.0\n",
        has_comments: true,
        shift_jis_extension: Some("ki2"),
    },
    ..KIF
};

/// Each side's name in an even game, and with a handicap.
const SIDES: [&[&str]; 2] = [&["先手", "下手"], &["後手", "上手"]];

/// The tags that CSA has too: its name for each, and KIF's.
const TAGS: [(&str, &str); 5] =
    [("EVENT", "棋戦"), ("SITE", "場所"), ("START_TIME", "開始日時"), ("END_TIME", "終了日時"), ("OPENING", "戦型")];

/// The words that end a line of play. The first for each is the one written.
const ENDS: [(&str, End); 20] = [
    ("投了", End::Resignation),
    ("詰み", End::Mate),
    ("切れ負け", End::Timeout),
    ("反則負け", End::OwnFoul),
    ("反則勝ち", End::OpponentsFoul),
    ("不戦敗", End::OwnDefault),
    ("不戦勝", End::OpponentsDefault),
    ("入玉勝ち", End::Declaration),
    ("千日手", End::Repetition),
    ("持将棋", End::Impasse),
    ("不詰", End::NoMate),
    ("中断", End::Interruption),
    ("封じ手", End::Interruption),
    ("時間切れ", End::Timeout),
    ("Time-up", End::Timeout),
    ("宣言勝ち", End::Declaration),
    ("入玉宣言", End::Declaration),
    ("最大手数", End::MoveLimit),
    ("引き分け", End::Draw),
    ("詰", End::Mate),
];

const PASS: &str = "パス";

/// What a trimmed line is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum KifLine<'a> {
    /// A blank line, a remark, or the frame of the board.
    Nothing,
    Comment(&'a str),
    Tag(&'a str, &'a str),
    Rank(&'a str),
    /// The line above the moves.
    Heading,
    /// A step of KIF: its number, unless that is left out, and the rest.
    Numbered(Option<usize>, &'a str),
    /// Moves of KI2.
    Marked,
    /// `まで64手で後手の勝ち`, from the number on.
    Summary(&'a str),
    Other,
}

impl<'a> KifLine<'a> {
    fn of(line: &'a str) -> Self {
        let mut rest = line;
        if line.is_empty() || ["#", "９ ８", "+--"].iter().any(|start| line.starts_with(start)) {
            Self::Nothing
        } else if line.starts_with('&') || take(&mut rest, &["*", "＊"]) {
            Self::Comment(rest)
        } else if take(&mut rest, &["|"]) {
            Self::Rank(rest)
        } else if line.starts_with("手数--") {
            Self::Heading
        } else if take(&mut rest, &["まで"]) {
            Self::Summary(rest)
        } else if MARKS.into_iter().any(|marks| take(&mut rest, marks)) {
            if is_step(rest) || take_square(&mut rest).is_some() { Self::Marked } else { Self::Other }
        } else if let Some(step) = Self::step(line) {
            step
        } else if let Some((name, value)) =
            line.split_once(['：', ':', '＝']).filter(|_| !line.starts_with(char::is_numeric))
        {
            Self::Tag(name.trim(), value.trim())
        } else {
            Self::Other
        }
    }

    /// In `１２同歩` the digits are a square, and in `12同歩` and `１２ 同歩` a number. Without a number, only a whole step
    /// counts, since a title may begin as one does.
    fn step(line: &'a str) -> Option<Self> {
        let numbered = take_number(line).and_then(|(number, rest)| {
            let step = rest.trim_start_matches(|c: char| c.is_whitespace() || ".．:：)手目".contains(c));
            is_step(step).then_some((number, step, step.len() < rest.len() || line.starts_with(|c: char| c.is_ascii())))
        });
        let is_whole = |text| japanese::is_move(text) || text == PASS || ENDS.iter().any(|end| end.0 == text);
        match numbered {
            Some((number, step, true)) => Some(Self::Numbered(Some(number), step)),
            _ if is_whole(split_time(line).0) => Some(Self::Numbered(None, line)),
            _ => numbered.map(|(number, step, _)| Self::Numbered(Some(number), step)),
        }
    }
}

/// Parts `７六歩(77)   ( 0:16/00:00:16)+` into the step, and its times from after their parenthesis.
fn split_time(text: &str) -> (&str, &str) {
    let text = text.trim_end_matches('+').trim_end();
    let (step, time) = text.rsplit_once('(').filter(|(_, time)| time.contains(':')).unwrap_or((text, ""));
    (step.trim_end(), time)
}

/// Whether `text` begins as a move or an end does.
fn is_step(text: &str) -> bool {
    let mut text = text.trim_start();
    MARKS.into_iter().any(|marks| take(&mut text, marks));
    japanese::begins_a_move(text) || text.starts_with(PASS) || ENDS.iter().any(|end| text.starts_with(end.0))
}

/// The number that `text` begins with, in digits of either width, and what follows it.
fn take_number(text: &str) -> Option<(usize, &str)> {
    let narrow = |c: char| ('０'..='９').position(|wide| wide == c).map_or(c, |digit| char::from(b'0' + digit as u8));
    let is_narrow = text.starts_with(|c: char| c.is_ascii_digit());
    let rest = text.trim_start_matches(|c: char| narrow(c).is_ascii_digit() && c.is_ascii() == is_narrow);
    Some((text[..text.len() - rest.len()].chars().map(narrow).collect::<String>().parse().ok()?, rest))
}

/// Whether a line has a square in parentheses, as moves give their origins.
fn has_origin(line: &str) -> bool {
    line.as_bytes().windows(4).any(|part| matches!(part, [b'(', b'1'..=b'9', b'1'..=b'9', b')']))
}

fn is_heading_tag(mut name: &str) -> bool {
    name == "手合割" || TAGS.iter().any(|tag| tag.1 == name) || SIDES.into_iter().any(|names| take(&mut name, names))
}

/// Where files were joined, a game begins with a heading or a move 1 that follows moves.
#[derive(Default)]
struct KifSplitter {
    /// How many lines have said something.
    lines: usize,
    /// Whether the moves have begun, or the heading above them has been seen.
    has_moves: bool,
    /// Whether the latest line of play has had its summary.
    is_summed_up: bool,
    /// Whether that, an end, a blank line or a remark has come since the last move.
    is_over: bool,
    /// How many lines of steps the latest line of play has.
    steps: usize,
    ranks: usize,
}

impl Splitter for KifSplitter {
    fn cut(&mut self, line: &str) -> Option<usize> {
        let (line, kind) = (line.trim(), KifLine::of(line.trim()));
        let begins = match kind {
            KifLine::Tag("変化", _) => {
                (self.is_summed_up, self.is_over, self.steps) = (false, false, 0);
                false
            }
            KifLine::Tag(name, _) if self.has_moves => self.is_over || is_heading_tag(name),
            // Problems may follow one another with no moves between them.
            KifLine::Tag(name, _) => self.ranks >= 9 && matches!(name, "後手の持駒" | "上手の持駒"),
            KifLine::Rank(_) => self.has_moves || self.ranks >= 9,
            KifLine::Heading => self.has_moves,
            KifLine::Marked => self.is_summed_up,
            KifLine::Numbered(Some(1), _) => self.is_summed_up || self.steps > 0,
            _ => self.lines > 0 && line.starts_with("#KI"),
        };
        if begins {
            *self = Self::default();
            return Some(0);
        }
        self.lines += usize::from(kind != KifLine::Nothing);
        self.has_moves |= matches!(kind, KifLine::Heading | KifLine::Marked | KifLine::Numbered(..));
        self.steps += usize::from(matches!(kind, KifLine::Marked | KifLine::Numbered(..)));
        self.is_summed_up |= matches!(kind, KifLine::Summary(_));
        let is_end = matches!(kind, KifLine::Numbered(_, step) if ENDS.iter().any(|end| step.starts_with(end.0)));
        self.is_over &= !matches!(kind, KifLine::Heading | KifLine::Marked | KifLine::Numbered(..));
        self.is_over |= self.is_summed_up || is_end || kind == KifLine::Nothing;
        self.ranks += usize::from(matches!(kind, KifLine::Rank(_)));
        None
    }
}
