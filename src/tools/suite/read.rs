//! Reading the records of suites: EPD, FEN and SFEN lines, and problems in a game's own record formats.

use std::iter::Peekable;
use std::path::Path;

use crate::engine::{GameKind, with_game};
use crate::game::{Game, Notation};
use crate::options::{FromOptions, Options};
use crate::record::{
    FileLine, Input, LookalikeCheck, RawRecord, ReadError, ReadOptions, Record, Recorded, Source, quote,
};
use crate::study::epd::{self, LineKind, MAX_RECORD_BYTES, Operation};

/// The tag of a problem's right moves in Bonanza's CSA files.
const ANSWER_TAG: &str = "ANSWER";

/// A legal position of a suite, with all that is said about it.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct SuiteEntry {
    /// Where it stands.
    pub place: FileLine,
    /// Its game.
    pub game: GameKind,
    /// Its `id`, or else its label, or else its place.
    pub id: String,
    /// Its FEN or SFEN, which reads the same under any rules.
    pub position: String,
    /// Its operations.
    pub operations: Vec<Operation>,
}

impl SuiteEntry {
    fn new<G: Game>(place: FileLine, position: &G, label: &str, operations: Vec<Operation>) -> Self {
        let id = operations.iter().find(|operation| operation.opcode == "id").map(Operation::text);
        let name = || format!("{}:{}", place.file.rsplit(['/', '\\']).next().unwrap_or_default(), place.line);
        let id = id.into_iter().chain([label.to_owned()]).find(|id| !id.is_empty()).unwrap_or_else(name);
        let (game, position) = (GameKind::named(G::NAME).unwrap_or_default(), position.write(Notation::Native));
        Self { place, game, id: crate::text::single_line(&id), position, operations }
    }

    /// The position on the board of `G`, which must be its game.
    pub fn board<G: Game>(&self) -> G {
        debug_assert_eq!(G::NAME, self.game.name());
        G::read(&self.position, &G::Rules::default()).unwrap_or_else(|_| G::start())
    }

    /// The operations with this opcode.
    pub fn all(&self, opcode: &str) -> impl Iterator<Item = &Operation> {
        self.operations.iter().filter(move |operation| operation.opcode == opcode)
    }
}

type SuiteEntries<'a> = Box<dyn Iterator<Item = Result<SuiteEntry, ReadError>> + 'a>;

/// What suites are read with.
#[derive(Clone, Debug, Default)]
pub struct SuiteReader {
    /// The games that a position may be of, each with the options that its rules are read from.
    pub games: Vec<(GameKind, Options)>,
    /// How files are read.
    pub reading: ReadOptions,
}

impl SuiteReader {
    /// Streams the entries of a file. A fault stands for a record that is lost.
    pub fn open(&self, path: &Path) -> Result<SuiteEntries<'_>, ReadError> {
        let input = Input::open(path, self.reading)?;
        let game = if let [(only, _)] = self.games[..] { Some(only) } else { GameKind::of_records(&input) };
        if let Some(game) = game.filter(|&game| with_game!(game, G => holds_records::<G>(&input))) {
            return Ok(with_game!(game, G => problems::<G>(input)));
        }
        Ok(Box::new(input.flat_map(|source| match source {
            Ok(source) => self.entries(source),
            Err(error) => Box::new(std::iter::once(Err(error))),
        })))
    }

    fn entries(&self, source: Source) -> SuiteEntries<'_> {
        let (file, mut lines, mut lookalike) = (source.place(0), Lines::new(source), LookalikeCheck::default());
        Box::new(std::iter::from_fn(move || {
            let entry = lines.next().map(|line| line.and_then(|(place, line)| self.entry(&place, &line)));
            match &entry {
                Some(Ok(entry)) => with_game!(entry.game, G => lookalike.add(|| Some(Record::new(entry.board::<G>())))),
                Some(Err(_)) => {}
                None => lookalike.finish(&file, self.reading),
            }
            entry
        }))
    }

    /// Reads one tidy line.
    pub fn entry(&self, place: &FileLine, line: &str) -> Result<SuiteEntry, ReadError> {
        // Each board shows its game. After `startpos` only the moves do, so the games are tried in turn.
        let shown = epd::board(line).map(GameKind::of_position).filter(|_| self.games.len() > 1);
        let games = self.games.iter().filter(|(game, _)| shown.is_none_or(|shown| shown == Some(*game)));
        let read = |(game, options): &(GameKind, Options)| with_game!(game, G => read_line::<G>(place, line, &FromOptions::from_options(options)));
        let entry = games.map(read).reduce(|first, next| first.or_else(|cause| next.or(Err(cause))));
        entry
            .unwrap_or_else(|| Err("the board has the wrong number of ranks".to_owned()))
            .map_err(|cause| place.fault(cause))
    }
}

/// A file with positions on its lines is read line by line, unless they are the tags of records that have answers.
fn holds_records<G: Recorded>(input: &Input) -> bool {
    let Some(format) = input.format::<G>().filter(|format| format.name != "moves") else { return false };
    let is_tag = |line: &str| G::PROBLEMS_HAVE_ONE_KEY && (format.recognises)(line.trim());
    let is_position = |line: &str| epd::classify(&epd::tidy(line)) == LineKind::Position && !is_tag(line);
    !input.first().is_some_and(|source| source.head().any(is_position))
}

fn read_line<G: Recorded>(place: &FileLine, line: &str, rules: &G::Rules) -> Result<SuiteEntry, String> {
    let epd::EpdRecord { label, position, mut operations } = epd::EpdRecord::parse::<G>(line)?;
    let mut position = G::read(&position, rules).map_err(|error| error.to_string())?;
    if operations.first().is_some_and(|first| first.opcode == "moves") {
        for text in operations.remove(0).operands {
            position = position.play(position.read_human(&text).map_err(|error| format!("{error} {}", quote(&text)))?);
        }
    }
    Ok(SuiteEntry::new(place.clone(), &position, &label, operations))
}

/// A record with an answer poses its last position, as in Bonanza. Any other poses its first.
fn problems<G: Recorded>(input: Input) -> SuiteEntries<'static> {
    let pose = |place: FileLine, record: Record<G>| {
        let answer = record.tags.iter().find(|(name, _)| name.trim_start_matches('$').eq_ignore_ascii_case(ANSWER_TAG));
        match answer {
            Some((_, moves)) => {
                let best = Operation::new("bm", moves.split([':', ',', ' ']).filter(|text| !text.is_empty()));
                Ok(SuiteEntry::new(place, &record.last_position(), "", vec![best]))
            }
            None if record.start.key() == G::start().key() => Err(place.fault("it is a game, and not a problem")),
            None => {
                let solution = record.moves().next().filter(|_| G::PROBLEMS_HAVE_ONE_KEY);
                let best = solution.map(|(start, mv)| Operation::new("bm", [start.write_human(mv)]));
                let line =
                    record.moves().map(|(position, mv)| position.write_move(mv, Notation::Native, &record.rules));
                let line = Some(Operation::new("pv", line)).filter(|line| !line.operands.is_empty());
                Ok(SuiteEntry::new(place, &record.start, "", best.into_iter().chain(line).collect()))
            }
        }
    };
    let read = move |mut raw: RawRecord<G>| {
        // Boards that were copied from a web page have non-breaking spaces.
        raw.text = raw.text.replace('\u{a0}', " ");
        raw.read()?.map(|record| pose(raw.place, record)).transpose()
    };
    Box::new(input.raws().filter_map(move |raw| raw.and_then(read).transpose()))
}

type TidyLines = Box<dyn Iterator<Item = Result<(FileLine, String), ReadError>>>;

/// The records of a file, each tidy and on one line even if it was wrapped.
struct Lines(Peekable<TidyLines>);

impl Lines {
    fn new(source: Source) -> Self {
        let file = source.place(0);
        let tidy = source
            .map(move |line| line.map(|line| (FileLine { line: line.number, ..file.clone() }, epd::tidy(&line.text))));
        Self((Box::new(tidy.filter(|line| !line.as_ref().is_ok_and(|line| line.1.is_empty()))) as TidyLines).peekable())
    }

    /// Adds the lines that go on with `record`.
    fn complete(&mut self, place: FileLine, mut record: String) -> Result<(FileLine, String), ReadError> {
        while let Some(Ok((_, line))) =
            self.0.next_if(|next| next.as_ref().is_ok_and(|next| epd::continues(&record, &next.1)))
        {
            if record.len() <= MAX_RECORD_BYTES {
                record.extend([" ", &line]);
            }
        }
        if record.len() > MAX_RECORD_BYTES {
            return Err(place.fault(format!("the record is longer than {} KiB", MAX_RECORD_BYTES >> 10)));
        }
        Ok((place, record))
    }
}

impl Iterator for Lines {
    type Item = Result<(FileLine, String), ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let (place, line) = match self.0.next()? {
                Ok(line) => line,
                Err(fault) => return Some(Err(fault)),
            };
            return Some(match epd::classify(&line) {
                LineKind::Prose => continue,
                LineKind::Position => self.complete(place, line),
                LineKind::Operations | LineKind::Fragment => {
                    Err(place.fault(format!("no readable board in {}", quote(&line))))
                }
            });
        }
    }
}
