//! What Marid's own tests and benchmarks need of its insides. It is no part of the API, and changes without notice.

macro_rules! expose {
    ($($module:ident: $items:tt)+) => {
        $(pub mod $module {
            pub use crate::$module::$items;
        })+
    };
}

expose! {
    book: { Book, Bookable, BookPlayer, BookBuilder, BookFormat }
    chess: { Chess, Rules }
    cli: { config::read }
    cluster: { Process, Remote }
    draughts: { Bitboard, Draughts, Role, Rules, Square }
    endgame: { Distance, TablebaseProber, TABLEBASE_PATH, Tabled, Tablebases, own::{Layout, Retrograde} }
    eval: { ClassicSettings, EVALUATION, Evaluation, Evaluator, LoadedNetwork }
    frontend: { Settings, BoardEditor }
    game: { Game, Key, Line, MoveClass, MoveCode, perft }
    nnue: { AnyNetwork, FeatureSet, ForeignFile, Network, NetworkError, Nnue, Reader, RelationShape, Relations, Shape, file }
    protocol: { Protocol, csa, hub, uci, xboard }
    record: { Input, MAX_LINE_BYTES, MAX_NESTING, MAX_RECORD_BYTES, MoveError, ReadOptions, Recorded }
    search: { Control, Searchable, TranspositionTable, Tactics, mate }
    shogi: { Declaration, Diagram, Move, Role, Rules, Shogi }
    study: { Reflect, asymmetries, differing_terms }
    text: { LineReader }
    tools: { book::{dump, lines}, corpus::{self, Corpus, ScoredGame}, suite::{Attempt, Goal, Problem, SuiteReader, perft::PerftCase} }
}
