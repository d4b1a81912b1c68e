//! A client for CSA shogi servers, such as floodgate.
//!
//! This file logs in and takes offers, over a `connection`. Each `game` has its `limits` and a `record_file`.

mod connection;
mod game;
mod limits;
mod record_file;

use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{fmt, io};

use super::Settings;
use super::session::{PONDER, Session};
use crate::engine::BOOK_MOVE;
use crate::engine::GameKind;
use crate::game::Outcome;
use crate::protocol::csa::{ServerMessage, Summary};
use crate::search::MOVE_OVERHEAD;
use crate::shogi::{ENTERING_KING_RULE, MAX_MOVES_TO_DRAW};
use crate::text;
use connection::{ServerConnection, stalled};
use game::{CsaGame, GameTerms};

/// The wait before another login. It doubles with each failure since the last game.
const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_mins(2);
/// A server that has never let us in is tried so often. One that has is tried for ever.
const FIRST_TRIES: u32 = 5;
/// How many times the patience the opponent has to agree to a game.
const OPPONENTS_PATIENCE: u32 = 4;
/// How long a server that still has us logged in may take to answer a keep-alive.
const KEEP_ALIVE_ANSWER: Duration = Duration::from_secs(3);
/// The `Move Overhead`, unless the user sets one.
const OVERHEAD: &str = "500";
const MOST_SUMMARY_BYTES: usize = 1 << 20;

/// Where to play, as whom, and how.
pub struct Account {
    /// The server.
    pub host: String,
    /// Its port.
    pub port: u16,
    /// The player: one word.
    pub name: String,
    /// One word too.
    pub password: String,
    /// How many games are played, unless there is no end.
    pub games: Option<u64>,
    /// Where they are saved.
    pub directory: PathBuf,
    /// Whether each move is sent with its score and line.
    pub tells_scores: bool,
    /// After how long a silence of ours an empty line is sent.
    pub keep_alive: Duration,
    /// How long a server is waited for when it owes a line.
    pub patience: Duration,
}

impl Account {
    const MASK: &str = "********";
    /// A shorter password would be found in every other line, and masking it there would give it away.
    const LEAST_MASKED: usize = 4;

    /// A server's `text` on one line, without the password, should the server repeat it.
    fn censor(&self, text: &str) -> String {
        // On floodgate the secret follows the name of the game.
        let secrets = [self.password.as_str(), self.password.rsplit(',').next().unwrap_or_default()].into_iter();
        let secrets = secrets.filter(|secret| secret.len() >= Self::LEAST_MASKED && !self.name.contains(secret));
        secrets.fold(text::single_line(text), |text, secret| text.replace(secret, Self::MASK))
    }
}

impl fmt::Debug for Account {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {}:{}", self.name, self.host, self.port)
    }
}

/// What the client has to tell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ClientEvent {
    /// Something that the user should read.
    Notice(String),
    /// A game has ended.
    Game {
        /// Its name.
        id: String,
        /// Our result, unless it was broken off.
        result: Option<Outcome>,
        /// The server's word for why, if it gave one.
        reason: String,
        /// Its record.
        file: Option<PathBuf>,
    },
}

struct Client<'a> {
    account: &'a Account,
    settings: &'a Settings,
    tell: &'a mut dyn FnMut(ClientEvent),
    session: Session,
    played: u64,
    has_logged_in: bool,
    /// How many logins and offers have come to nothing since the last game.
    failures: u32,
}

/// Plays the games of `account`. It fails only if the server never lets it in.
pub fn connect(account: &Account, settings: &Settings, tell: &mut dyn FnMut(ClientEvent)) -> io::Result<()> {
    let mut session = Session::open(GameKind::Shogi, &[]).map_err(io::Error::other)?;
    session.use_book();
    for (name, value) in [(PONDER.spec.name, "true"), (MOVE_OVERHEAD.spec.name, OVERHEAD)] {
        session.set(name, value).map_err(io::Error::other)?;
    }
    session.configure(settings).into_iter().for_each(|refusal| tell(ClientEvent::Notice(refusal)));
    session.engine.prepare();
    let mut client = Client { account, settings, tell, session, played: 0, has_logged_in: false, failures: 0 };
    while !client.is_done() {
        let Err(error) = client.run_login() else { continue };
        if !client.has_logged_in && client.failures + 1 >= FIRST_TRIES {
            return Err(error);
        }
        let pause = client.back_off();
        client.say(&format!("{error}; logging in again in {} s", pause.as_secs()));
        std::thread::sleep(pause);
    }
    Ok(())
}

impl<'a> Client<'a> {
    fn is_done(&self) -> bool {
        self.account.games.is_some_and(|games| self.played >= games)
    }

    fn say(&mut self, notice: &str) {
        (self.tell)(ClientEvent::Notice(self.account.censor(notice)));
    }

    /// Passes on one of the engine's messages, unless it is the same for every move of an opening.
    fn note(&mut self, message: &str) {
        if message != BOOK_MOVE {
            self.say(message);
        }
    }

    fn back_off(&mut self) -> Duration {
        self.failures += 1;
        FIRST_PAUSE.saturating_mul(2_u32.saturating_pow(self.failures - 1)).min(LONGEST_PAUSE)
    }

    /// Logs in, plays for as long as there are games to play, and logs out.
    fn run_login(&mut self) -> io::Result<()> {
        let mut connection = ServerConnection::connect(self.account)?;
        connection.log_in();
        let verdict =
            |message: ServerMessage| if let ServerMessage::Login(is_in) = message { Some(is_in) } else { None };
        let deadline = connection.overdue(Duration::ZERO);
        if !await_message(&mut connection, deadline, verdict)?.ok_or_else(stalled)? {
            return Err(io::Error::other("the server has refused the login"));
        }
        self.has_logged_in = true;
        self.say(&format!("logged in as {:?}", self.account));
        // After a rejection some servers make another offer, and others only after another login.
        let mut deadline = None;
        while !self.is_done()
            && await_message(&mut connection, deadline, |message| {
                (message == ServerMessage::BeginSummary).then_some(())
            })?
            .is_some()
        {
            let has_played = self.consider_offer(&mut connection)?;
            // After a game shogi-server logs the player out, and neither says so nor hangs up.
            if has_played && !self.is_done() && !connection.is_answered(KEEP_ALIVE_ANSWER) {
                break;
            }
            deadline = (!has_played).then(|| Instant::now() + self.back_off());
        }
        // Many servers hang up as soon as a game ends.
        connection.send("LOGOUT");
        let farewell = |message: ServerMessage| (message == ServerMessage::Logout).then_some(());
        let _ = await_message(&mut connection, Some(Instant::now() + FIRST_PAUSE), farewell);
        Ok(())
    }

    /// Answers the summary that has begun, and tells whether it led to a game.
    fn consider_offer(&mut self, connection: &mut ServerConnection<'a>) -> io::Result<bool> {
        let terms = match GameTerms::read(&read_summary(connection)?) {
            Ok(terms) => terms,
            Err(cause) => {
                self.say(&format!("rejected a game: {cause}"));
                connection.send("REJECT");
                return Ok(false);
            }
        };
        self.prepare(&terms.summary);
        connection.send("AGREE");
        let is_answer = |message: ServerMessage| matches!(message, ServerMessage::Start | ServerMessage::Reject);
        let starts = |message: ServerMessage| is_answer(message).then_some(message == ServerMessage::Start);
        let deadline = connection.overdue(self.account.patience * OPPONENTS_PATIENCE);
        if !await_message(connection, deadline, starts)?.ok_or_else(stalled)? {
            self.say("the game was rejected");
            return Ok(false);
        }
        CsaGame::new(self, connection, terms).run()?;
        (self.played, self.failures) = (self.played + 1, 0);
        Ok(true)
    }

    /// Takes on the game's rules, and does what is slow before the clock starts. A user's own rule of declaration stays.
    fn prepare(&mut self, summary: &Summary) {
        let declaration = if summary.allows_declaration { "27-point" } else { "none" };
        if self.settings.strongest(GameKind::Shogi, ENTERING_KING_RULE.spec).is_none() {
            let _ = self.session.set(ENTERING_KING_RULE.spec.name, declaration);
        }
        // A server calls the game drawn as soon as its last move is made, mate or not, so the last mate is a ply earlier.
        self.set_move_limit(summary.max_moves.saturating_sub(1));
        self.session.new_game();
        self.session.engine.prepare();
    }

    /// A limit beyond the option's range is as good as none.
    fn set_move_limit(&mut self, plies: u32) {
        let name = MAX_MOVES_TO_DRAW.spec.name;
        let _ = self.session.set(name, &plies.to_string()).or_else(|_| self.session.set(name, "0"));
    }
}

/// Passes over lines until `pick` takes one, or `deadline` comes.
fn await_message<T>(
    connection: &mut ServerConnection,
    deadline: Option<Instant>,
    pick: impl Fn(ServerMessage) -> Option<T>,
) -> io::Result<Option<T>> {
    while let Some(line) = connection.line(deadline)? {
        if let Some(picked) = pick(ServerMessage::parse(&line)) {
            return Ok(Some(picked));
        }
    }
    Ok(None)
}

fn read_summary(connection: &mut ServerConnection) -> io::Result<Vec<String>> {
    let (deadline, mut lines, mut bytes) = (connection.overdue(Duration::ZERO), Vec::new(), 0);
    while bytes <= MOST_SUMMARY_BYTES {
        let line = connection.line(deadline)?.ok_or_else(stalled)?;
        if ServerMessage::parse(&line) == ServerMessage::EndSummary {
            return Ok(lines);
        }
        bytes += line.len() + 1;
        lines.push(line);
    }
    Err(io::Error::other(format!("a game's summary is over {MOST_SUMMARY_BYTES} bytes")))
}
