//! Lines of play as people write them for a book: Djinn's, one to a line, and GNU Chess's, parted by `!`.

use nom::branch::alt;
use nom::bytes::complete::{take_till, take_till1, take_while};
use nom::character::complete::char;
use nom::combinator::{opt, recognize};
use nom::sequence::delimited;
use nom::{IResult, Parser};

use crate::book::{BookBuilder, Bookable, Mark, Stats};
use crate::game::{Notation, Ply, Side};
use crate::record::{Format, RESULTS, Record, moves};
use crate::record::{ReadError, Source};
use crate::record::{RecordError, Recorded, SourceLine, quote};
use crate::search::Tactics;

/// Starts a comment with the statistics of the line above it: `#: PLY MOVE STATISTICS, ...`.
pub const NOTE: &str = "#:";
/// Stands in a note for a move that only leads to the book's positions.
pub const ABSENT: &str = "absent";
/// Djinn's limit on a learned value.
const MOST_VALUE: i16 = 6000;
/// Less than a pawn, and more than a bishop's edge over a knight.
const GAMBIT: i32 = 60;

/// Gathers lines of text into the groups that each hold one line of play.
pub fn group(source: Source) -> Result<Vec<Vec<SourceLine>>, ReadError> {
    let is_idle = |text: &str| text.is_empty() || (text.starts_with('#') && !text.starts_with(NOTE));
    let lines = source.filter(|line| !line.as_ref().is_ok_and(|line| is_idle(line.text.trim_start())));
    let lines = lines.collect::<Result<Vec<_>, _>>()?;
    let is_separator = |line: &SourceLine| line.text.trim_start().starts_with('!');
    let wraps = lines.iter().any(is_separator);
    let mut groups: Vec<Vec<SourceLine>> = Vec::new();
    for line in lines {
        match groups.last_mut() {
            _ if is_separator(&line) => groups.push(Vec::new()),

            Some(group) if wraps || line.text.trim_start().starts_with(NOTE) => group.push(line),
            _ => groups.push(vec![line]),
        }
    }
    groups.retain(|group| !group.is_empty());
    Ok(groups)
}

/// Whether a line of text begins as a line of play in `G` does.
pub fn begins_a_line<G: Recorded>(text: &str) -> bool {
    let first = words(text).find_map(|word| Word::parse(word).transpose());
    first.is_some_and(|word| word.is_ok_and(|word| G::start().read_human(word.mv).is_ok()))
}

/// The position that a text leads to: as the protocols send one, as any of the game's records write moves, or as a line
/// of play is written here.
pub fn read_position<G: Bookable + Recorded + Tactics>(text: &str) -> Result<G, String> {
    let as_record = |format: &Format<G>| (format.read)(text, Ply::MAX).map_err(|error| error.cause);
    let as_sent = as_record(&moves::format(&[]));
    if let Ok(Some(record)) = &as_sent {
        return Ok(record.last_position());
    }
    let as_line = Written::<G>::read(&[SourceLine { number: 1, text: text.to_owned() }]).map_err(|error| error.cause);
    let has_moves = |record: &Record<G>| !record.main.steps.is_empty();
    match as_line {
        Ok(line) if !line.moves.is_empty() => Ok(line.moves().fold(G::start(), |_, (position, mv)| position.play(mv))),
        as_line => match G::FORMATS.iter().find_map(|format| as_record(format).ok()?.filter(has_moves)) {
            Some(record) => Ok(record.last_position()),
            None => {
                Err(as_sent.err().or(as_line.err()).unwrap_or_else(|| format!("{} is not a position", quote(text))))
            }
        },
    }
}

/// The words before any comment. One in braces may hold spaces.
fn words(mut text: &str) -> impl Iterator<Item = &str> {
    fn word(input: &str) -> IResult<&str, &str> {
        let braced = recognize((char('{'), take_till(|c| c == '}'), opt(char('}')), take_while(is_mark)));
        alt((braced, take_till1(|c: char| c.is_whitespace() || c == '{'))).parse(input)
    }
    std::iter::from_fn(move || {
        let first;
        (text, first) = word(text.trim_start()).ok()?;
        Some(first).filter(|first| !first.starts_with('#'))
    })
}

fn is_mark(c: char) -> bool {
    c == '?' || c == '!'
}

/// A move as it is written. With no move, its mark is for the move before.
struct Word<'a> {
    mv: &'a str,
    mark: Mark,
    /// From the first player's side.
    value: Option<i16>,
}

impl<'a> Word<'a> {
    /// There is none in a move number or a result.
    fn parse(word: &'a str) -> Result<Option<Self>, String> {
        let braces: IResult<&str, &str> = delimited(char('{'), take_till(|c| c == '}'), char('}')).parse(word);
        let (outer_marks, inside) = braces.unwrap_or(("", word));
        let (written, value) = match inside.split_once(',').filter(|_| inside != word) {
            Some((written, value)) => (written.trim(), Some(read_value(value)?)),
            None => (inside.trim().trim_end_matches([',', ';']), None),
        };
        let unnumbered = written.trim_start_matches(|c: char| c.is_ascii_digit());
        let is_numbered = unnumbered.is_empty() || unnumbered.starts_with(['.', '…']);
        let written = if is_numbered { unnumbered.trim_start_matches(['.', '…']) } else { written };
        let mv = written.trim_end_matches(is_mark);
        let mark = match [&written[mv.len()..], outer_marks].concat().as_str() {
            marks if marks.starts_with('?') => Mark::Never,
            "" | "!?" => Mark::None,
            _ => Mark::Good,
        };
        Ok((!written.is_empty() && !RESULTS.contains(&written) && written != "e.p.").then_some(Self {
            mv,
            mark,
            value,
        }))
    }
}

fn read_value(text: &str) -> Result<i16, String> {
    let value = text.trim().replace('−', "-").parse().ok().filter(|value| (-MOST_VALUE..=MOST_VALUE).contains(value));
    value.ok_or_else(|| format!("the value {} is not a whole number from -{MOST_VALUE} to {MOST_VALUE}", quote(text)))
}

/// Turns a value from the first player's side to `side`'s, or back.
pub fn value_for(side: Side, value: i16) -> i16 {
    side.pick(value, value.saturating_neg())
}

/// A line of play from the usual start. A move without statistics is not for the book.
#[derive(Debug)]
pub struct Written<G: Bookable> {
    moves: Vec<(G::Move, Option<Stats>)>,
}

impl<G: Bookable + Recorded + Tactics> Written<G> {
    /// Reads one of the groups that [`group`] makes. A flaw's line is that of the file.
    pub fn read(group: &[SourceLine]) -> Result<Self, RecordError> {
        let (mut written, mut position) = (Self { moves: Vec::new() }, G::start());
        for SourceLine { number, text } in group {
            let read = match text.trim_start().strip_prefix(NOTE) {
                Some(note) => written.read_note(note),
                None => words(text).try_for_each(|word| written.read_word(word, &mut position)),
            };
            read.map_err(|cause| RecordError { line: *number, cause })?;
        }
        Ok(written)
    }

    fn read_word(&mut self, word: &str, position: &mut G) -> Result<(), String> {
        let Some(Word { mv, mark, value }) = Word::parse(word)? else { return Ok(()) };
        if let ("", Some((_, Some(stats)))) = (mv, self.moves.last_mut()) {
            stats.mark = mark;
            return Ok(());
        }
        let misread = |error| format!("{error} {} in {}", quote(word), position.write(Notation::Native));
        let mv = position.read_human(mv).map_err(misread)?;
        let value = value.map(|value| value_for(position.mover(), value));
        self.moves.push((mv, Some(Stats { mark, value, ..Stats::weighing(1) })));
        *position = position.play(mv);
        Ok(())
    }

    /// Up to the last move that a note names, the line adds only what the note says.
    fn read_note(&mut self, note: &str) -> Result<(), String> {
        let (positions, mut done): (Vec<G>, usize) = (self.positions().collect(), 0);
        for item in note.split(',').map(str::trim).filter(|item| !item.is_empty()) {
            let misfit = || format!("the note {} does not fit the line above it", quote(item));
            let mut words = item.splitn(3, ' ');
            let ply = words.next().and_then(|ply| ply.parse().ok());
            let ply = ply.filter(|ply| (done + 1..=self.moves.len()).contains(ply)).ok_or_else(misfit)?;
            if words.next().and_then(|mv| positions[ply - 1].read_human(mv).ok()) != Some(self.moves[ply - 1].0) {
                return Err(misfit());
            }
            self.moves[done..ply].iter_mut().flat_map(|(_, stats)| stats).for_each(|stats| stats.weight = 0);
            match (words.next().unwrap_or_default(), &mut self.moves[ply - 1].1) {
                (ABSENT, stats) => *stats = None,
                (text, stats) => stats.get_or_insert_default().absorb(text.parse()?),
            }
            done = ply;
        }
        Ok(())
    }

    /// The position before each move, and the last.
    fn positions(&self) -> impl Iterator<Item = G> {
        let mut moves = self.moves.iter();
        std::iter::successors(Some(G::start()), move |position| Some(position.play(moves.next()?.0)))
    }

    /// Each move, with the position it is played in.
    pub fn moves(&self) -> impl Iterator<Item = (G, G::Move)> {
        self.positions().zip(self.moves.iter().map(|&(mv, _)| mv))
    }

    /// Whether a side ends the line with material lost that it cannot take back at once.
    pub fn loses_material(&self) -> bool {
        let gains = self.moves().map(|(position, mv)| position.gain(mv));
        let (deficit, end) = (gains.fold(0, |deficit, gain| gain - deficit), self.positions().last());
        let regains = |end: G| end.legal_moves().iter().any(|&mv| end.see_at_least(mv, deficit - GAMBIT));
        deficit < -GAMBIT || (deficit > GAMBIT && !end.is_some_and(regains))
    }

    /// Adds the moves to a book.
    pub fn add_to(&self, builder: &mut BookBuilder<G>) {
        let mut last = None;
        for (position, &(mv, stats)) in self.positions().zip(&self.moves) {
            stats.into_iter().for_each(|stats| builder.add_move(&position, last, mv, stats));
            last = Some(mv);
        }
    }
}
