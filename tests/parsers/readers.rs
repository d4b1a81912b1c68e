//! One function for each fuzz target. It puts any bytes through some of the parsers, uses what they make of them, and
//! tells whether they made anything. It panics only at a fault of theirs.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use marid::engine::{GameKind, Kind, Notation, Options, Setup, Size};
use marid::internals::book::{Book, BookBuilder, BookFormat, BookPlayer, Bookable};
use marid::internals::chess::{Chess, Rules};
use marid::internals::draughts::Draughts;
use marid::internals::endgame::{TABLEBASE_PATH, TablebaseProber, Tablebases, Tabled};
use marid::internals::eval::{ClassicSettings, Evaluation, Evaluator, LoadedNetwork};
use marid::internals::frontend::{BoardEditor, Settings};
use marid::internals::game::{Game, Line, perft};
use marid::internals::protocol::{csa, hub, uci, xboard};
use marid::internals::record::{Input, ReadOptions, Recorded};
use marid::internals::search::{Searchable, TranspositionTable};
use marid::internals::shogi::Shogi;
use marid::internals::tools::{Attempt, Corpus, PerftCase, Problem, ScoredGame, SuiteReader, corpus, dump, lines};
use marid::internals::{cli, text};

/// Whether a generic function holds for any game. It is run for all.
macro_rules! for_any_game {
    ($function:ident($($argument:expr),*)) => {
        $function::<Chess>($($argument),*) | $function::<Shogi>($($argument),*) | $function::<Draughts>($($argument),*)
    };
}

fn with_file<T>(name: &str, bytes: &[u8], read: impl FnOnce(&Path) -> T) -> T {
    let folder = tempfile::tempdir().expect("there is a place for temporary files");
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).expect("there is room for the file");
    read(&path)
}

fn options(game: GameKind, values: &[(&str, &str)]) -> Options {
    let mut options = Options::new(game.options());
    values.iter().for_each(|(name, value)| drop(options.set(name, value)));
    options
}

fn kind<G: Game>() -> GameKind {
    GameKind::named(G::NAME).expect("every game has a kind")
}

/// A position that is accepted is written so that it reads again, and can be played on from.
fn play_from<G: Searchable + Recorded>(setup: &Setup) -> bool {
    let Ok(line) = Line::<G>::from_setup(setup, G::Rules::default()) else { return false };
    let position = line.position();
    let again = G::read(&position.write(Notation::Native), line.rules()).expect("a written position is read");
    assert_eq!(again.key(), position.key());
    for mv in position.legal_moves() {
        assert_eq!(position.decode(G::encode(mv)), Some(mv));
        assert_eq!(position.read_human(&position.write_human(mv)), Ok(mv));
    }
    let _ = (Evaluator::Simple.evaluate(position), position.mating_move(), line.ending());
    perft(position, 2, &|| false).is_some()
}

pub fn protocols(bytes: &[u8]) -> bool {
    let lines: Vec<String> = text::LineReader::new(bytes).flatten().collect();
    let mut editors = [GameKind::Chess, GameKind::Shogi, GameKind::Draughts].map(|game| BoardEditor::new(game, ""));
    let (mut setups, mut is_edited) = (Vec::new(), false);
    for line in &lines {
        for dialect in [uci::Dialect::Uci, uci::Dialect::Usi] {
            let _ = uci::Reply::parse(line, dialect);
            if let Some(uci::Command::Position(Ok(setup))) = uci::Command::parse(line, dialect) {
                setups.push(setup);
            }
        }
        let _ = (csa::ServerMessage::parse(line), xboard::Reply::parse(line));
        let _ = hub::Reply::parse(line).map(|reply| reply.to_string());
        if let Some(hub::Command::Position(setup)) = hub::Command::parse(line).inspect(|it| drop(it.to_string())) {
            setups.push(setup);
        }
        if let Some(xboard::Command::SetBoard(fen)) = xboard::Command::parse(line) {
            setups.push(Setup { start: Some(fen.to_owned()), moves: Vec::new() });
        }
        editors.iter_mut().for_each(|editor| is_edited |= editor.obey(line).is_ok());
    }
    setups
        .extend(editors.iter().filter(|_| is_edited).map(|it| Setup { start: it.position().ok(), moves: Vec::new() }));
    setups.dedup();
    setups.iter().fold(csa::Summary::parse(&lines).is_ok(), |any, setup| any | for_any_game!(play_from(setup)))
}

pub fn config(bytes: &[u8]) -> bool {
    let mut settings = Settings::default();
    let _ = with_file("marid.rc", bytes, |path| cli::read(path, &mut settings));
    for game in [GameKind::Chess, GameKind::Shogi, GameKind::Draughts] {
        let (options, _) = settings.options(game, &game.options());
        for (spec, value) in options.iter().filter(|(spec, _)| spec.kind != Kind::Path) {
            assert_eq!(spec.parse(&value.to_string()).as_ref(), Ok(value));
        }
    }
    !settings.assignments.is_empty()
}

/// A problem that is written as EPD reads again as the same position.
pub fn epd(bytes: &[u8]) -> bool {
    let games = [GameKind::Chess, GameKind::Shogi, GameKind::Draughts].map(|game| (game, Options::default()));
    let reader = SuiteReader { games: games.to_vec(), ..SuiteReader::default() };
    let entries: Vec<_> =
        with_file("suite.epd", bytes, |path| reader.open(path).into_iter().flatten().flatten().collect());
    for entry in &entries {
        let _ = PerftCase::new(entry.clone(), None);
        if let Ok(problem) = Problem::new(entry.clone()) {
            let line = problem.analysed(&Attempt::default());
            let again = reader.entry(&entry.place, &line).unwrap_or_else(|fault| panic!("{line}: {fault}"));
            assert_eq!(again.position, entry.position, "{line}");
        }
    }
    !entries.is_empty()
}

fn build_from_lines<G: Bookable + Recorded + Searchable>(path: &Path) -> bool {
    let sources = Input::open(path, ReadOptions::default()).into_iter().flatten().flatten();
    let (mut builder, mut any) = (BookBuilder::<G>::default(), false);
    for written in sources.flat_map(lines::group).flatten().flat_map(|group| lines::Written::<G>::read(&group)) {
        let _ = written.loses_material();
        written.add_to(&mut builder);
        any = true;
    }
    any && dump(&builder.finish(1), true, &mut std::io::sink()).is_ok()
}

pub fn book_lines(bytes: &[u8]) -> bool {
    with_file("lines.txt", bytes, |path| for_any_game!(build_from_lines(path)))
}

/// A record can be written in each of its game's formats, and in its own it reads again as the same game.
fn rewrite<G: Recorded>(name: &str, bytes: &[u8]) -> bool {
    let raws: Vec<_> = with_file(name, bytes, |path| {
        Input::open(path, ReadOptions::default()).into_iter().flat_map(Input::raws::<G>).collect()
    });
    let mut any = false;
    for raw in raws.into_iter().flatten() {
        let Ok(Some(record)) = raw.read() else { continue };
        G::FORMATS.iter().for_each(|format| drop((format.writer.write)(&record)));
        let text = (raw.format.writer.write)(&record);
        let again = (raw.format.read)(&text, usize::MAX).unwrap_or_else(|flaw| panic!("{flaw:?} in\n{text}"));
        let again = again.unwrap_or_else(|| panic!("no record in\n{text}"));
        assert_eq!(again.last_position().key(), record.last_position().key(), "{text}");
        any = true;
    }
    any
}

pub fn pgn(bytes: &[u8]) -> bool {
    rewrite::<Chess>("games.pgn", bytes)
}

pub fn csa(bytes: &[u8]) -> bool {
    rewrite::<Shogi>("games.csa", bytes)
}

pub fn kif(bytes: &[u8]) -> bool {
    rewrite::<Shogi>("games.kif", bytes)
}

pub fn pdn(bytes: &[u8]) -> bool {
    rewrite::<Draughts>("games.pdn", bytes)
}

fn evaluate_with<G: Searchable>(bytes: &[u8]) -> bool {
    LoadedNetwork::<G>::from_bytes(bytes, &Options::default()).map(|it| it.evaluator().evaluate(&G::start())).is_ok()
}

fn replay<G: Game>(frames: &[u8]) -> bool {
    corpus::bodies(frames).filter_map(ScoredGame::<G>::from_body).map(|game| game.replay().count()).sum::<usize>() > 0
}

/// A network, its training games, or the files of the classic evaluation. Checksums are made to fit.
pub fn network(bytes: &[u8]) -> bool {
    let mut bytes = bytes.to_vec();
    if bytes.starts_with(b"MARIDNET") {
        seal(&mut bytes, 12, 16..usize::MAX);
        return for_any_game!(evaluate_with(&bytes));
    }
    if bytes.starts_with(b"MARIDGMS") {
        seal(&mut bytes, 32, 36..usize::MAX);
        return with_file("games", &bytes, Corpus::open).is_ok() && for_any_game!(replay(&bytes[28..]));
    }
    with_file("classic", &bytes, |path| {
        let name = if bytes.starts_with(b"{") { "WeightFile" } else { "PatternFile" };
        let options = options(
            GameKind::Draughts,
            &[("Evaluation", "classic"), ("EvalHash", "64kb"), (name, &path.to_string_lossy())],
        );
        ClassicSettings::<Draughts>::new(&options).is_ok()
            && Evaluation::new(&options).map(|it| it.evaluator().evaluate(&Draughts::start())).is_ok()
    })
}

/// Writes the checksum of some of the bytes at `place`, if they reach that far.
fn seal(bytes: &mut [u8], place: usize, range: std::ops::Range<usize>) {
    let sum = bytes.get(range.start..range.end.min(bytes.len())).map(crc32fast::hash);
    if let Some((field, sum)) = bytes.get_mut(place..place + 4).zip(sum) {
        field.copy_from_slice(&sum.to_le_bytes());
    }
}

fn rebuild<G: Bookable + Recorded>(path: &Path) -> bool {
    let Ok(book) = Book::<G>::open(path) else { return false };
    let (mut builder, knows_start) =
        (BookBuilder::default(), book.moves(&G::start(), true).is_ok_and(|moves| !moves.is_empty()));
    if book.export(&mut builder).is_ok() {
        G::Format::write(&builder.finish(1), &mut std::io::sink()).expect("a book that was read can be written");
    }
    knows_start
}

pub fn book(bytes: &[u8]) -> bool {
    // Only its name tells a ShogiGUI book, which starts with its author.
    with_file(if bytes.starts_with(b"\n") { "book.sbk" } else { "book" }, bytes, |path| for_any_game!(rebuild(path)))
}

fn consult<G: Tabled>(path: &Path, position: &str) -> bool {
    let folder = path.parent().map(Path::to_string_lossy).unwrap_or_default();
    let options = options(kind::<G>(), &[("TablebasePath", &folder), ("TablebaseCache", "64kb")]);
    let tables = Arc::new(Tablebases::<G>::open(&options, TABLEBASE_PATH.spec).expect("the folder holds a table"));
    let line = Line::new(G::read(position, &G::Rules::default()).expect("it is legal"), G::Rules::default());
    let mut moves = line.position().legal_moves().to_vec();
    TablebaseProber::new(Arc::clone(&tables)).rank_root_moves(&line, &mut moves, 1, true, || false);
    assert!(!moves.is_empty());
    tables.dtm(line.position()).is_some()
}

/// One of Marid's own endgame tables, with its checksums made to fit, a saved hash table, or a Gaviota table.
pub fn table(bytes: &[u8]) -> bool {
    /// Where the index of the table of a king against a king begins. It has one block.
    const INDEX: usize = 30;
    let mut bytes = bytes.to_vec();
    if bytes.starts_with(b"MaridDTM") {
        let length = bytes.len().saturating_sub(INDEX + 12) as u32;
        bytes.iter_mut().skip(INDEX).zip(length.to_le_bytes()).for_each(|(byte, new)| *byte = new);
        seal(&mut bytes, INDEX + 4, INDEX + 12..usize::MAX);
        seal(&mut bytes, INDEX + 8, 0..INDEX + 8);
        return with_file("KvK.mtb", &bytes, |path| consult::<Draughts>(path, "W:WK46:BK1"));
    }
    if bytes.starts_with(b"Marid hash") {
        return with_file("hash", &bytes, TranspositionTable::load::<Chess>).is_ok();
    }
    let position = "8/8/8/8/8/1k6/8/K5Q1 w - - 0 1";
    ["kqk.gtb.cp3", "kqk.gtb.cp4"]
        .map(|name| with_file(name, &bytes, |path| consult::<Chess>(path, position)))
        .contains(&true)
}

/// A learning file, with the checksums of its lessons made to fit.
pub fn learning(bytes: &[u8]) -> bool {
    static TABLE: LazyLock<TranspositionTable> =
        LazyLock::new(|| TranspositionTable::new(Size(0)).expect("there is memory"));
    let mut bytes = bytes.to_vec();
    for learned in bytes.chunks_exact_mut(16).skip(1) {
        let sum = crc32fast::hash(&learned[..13]).to_le_bytes();
        learned[13..].copy_from_slice(&sum[..3]);
    }
    with_file("learning", &bytes, |path| {
        let file = ("LearningFile", &*path.to_string_lossy());
        let options =
            options(GameKind::Chess, &[("OwnBook", "on"), ("BookLearning", "on"), ("PositionLearning", "on"), file]);
        let (mut book_player, line) = (BookPlayer::default(), Line::new(Chess::start(), Rules::default()));
        for name in ["OwnBook", "LearningFile"] {
            book_player.configure(options.find(name).expect("chess has it"), &options);
        }
        let mut moves = line.position().legal_moves().to_vec();
        book_player.choose_moves(&line, &mut moves);
        assert!(!moves.is_empty());
        book_player.collapses().for_each(|(key, score, depth)| TABLE.seed(key, score, depth));
        book_player.take_messages().is_empty()
    })
}
