//! The handshake, variants and options.

use std::path::Path;

use super::Xboard;
use super::ics::{ICS, IcsState, SEEK_INCREMENT, SEEK_MINUTES};
use super::limits::XboardLimits;
use crate::chess::CHESS960;
use crate::engine::{GameKind, THREADS};
use crate::frontend::link::Link;
use crate::frontend::options::SCORE_VIEW;
use crate::frontend::player::Player;
use crate::frontend::session::{PONDER, Session};
use crate::frontend::{NAME, Settings};
use crate::game::{Setup, Side};
use crate::options::{OptionError, Spec, same_name};
use crate::protocol::xboard;
use crate::search::HASH;
use crate::shogi::ENTERING_KING_RULE;

pub const OPTIONS: &[Spec] = &[SCORE_VIEW.spec, ICS.spec, SEEK_MINUTES.spec, SEEK_INCREMENT.spec];

/// Each variant's name, its game, and whether it is Chess960.
const VARIANTS: [(&str, GameKind, bool); 3] =
    [("normal", GameKind::Chess, false), ("fischerandom", GameKind::Chess, true), ("shogi", GameKind::Shogi, false)];
const FEATURES: &str = "ping=1 setboard=1 playother=1 usermove=1 time=1 draw=1 sigint=0 sigterm=0 reuse=1 analyze=1 \
    colors=0 name=1 ics=1 nps=0 debug=1 memory=1 smp=1 exclude=1 egt=\"syzygy,gaviota,marid\"";

/// Starts an engine with the configured values, and returns a message for each that it refuses.
fn open(game: GameKind, settings: &Settings) -> Result<(Session, Vec<String>), OptionError> {
    let mut session = Session::open(game, OPTIONS)?;
    // XBoard takes a declaration for a false claim, so it has to be asked for. Chess has no such option.
    let _ = session.set(ENTERING_KING_RULE.spec.name, "none");
    session.use_book();
    let refusals = session.configure(settings);
    Ok((session, refusals))
}

/// Whether the protocol has its own command for an option.
fn is_built_in(spec: &Spec) -> bool {
    [HASH.spec, THREADS.spec, PONDER.spec].contains(spec) || spec.name.starts_with("UCI_")
}

impl<'a> Xboard<'a> {
    pub(super) fn new(link: &'a mut Link, settings: &'a Settings) -> Result<Self, OptionError> {
        let (session, refusals) = open(GameKind::Chess, settings)?;
        let refused =
            |error: crate::game::SetupError| OptionError::Refused { name: "variant", cause: error.to_string() };
        Ok(Self {
            game: session.engine.arbiter(&Setup::default()).map_err(refused)?,
            notices: [settings.notices.clone(), refusals].concat(),
            link,
            settings,
            session,
            chosen: Vec::new(),
            is_playable: true,
            editor: None,
            player: Player::new(Side::Second),
            limits: XboardLimits::default(),
            ics: IcsState::default(),
            posts: false,
            current_move: None,
            deferred: Vec::new(),
        })
    }

    pub(super) fn introduce(&mut self) {
        let variants = VARIANTS.map(|(name, ..)| name).join(",");
        self.link.send(&format!("feature done=0 myname=\"{NAME}\" variants=\"{variants}\" {FEATURES}"));
        let others = GameKind::ALL.into_iter().filter(|&game| game != self.session.game);
        let others: Vec<Session> = others.filter_map(|game| Some(open(game, self.settings).ok()?.0)).collect();
        let mut declared = Vec::new();
        for (spec, value) in std::iter::once(&self.session).chain(&others).flat_map(Session::all_options) {
            if !is_built_in(spec) && !declared.contains(&spec.name) {
                declared.push(spec.name);
                self.link.send(&xboard::declare(spec, value));
            }
        }
        self.link.send("feature done=1");
        std::mem::take(&mut self.notices).iter().for_each(|notice| self.link.send(&format!("# {notice}")));
    }

    pub(super) fn choose_variant(&mut self, name: &str, line: &str) {
        let Some(&(_, game, is_chess960)) = VARIANTS.iter().find(|variant| variant.0 == name) else {
            self.is_playable = false;
            return self.complain("unsupported variant", line);
        };
        if game != self.session.game
            && let Err(error) = self.switch_to(game)
        {
            return self.lose_position(&error.to_string());
        }
        // Only chess has the option.
        let _ = self.session.set(CHESS960.spec.name, &is_chess960.to_string());
        self.set_board(None);
    }

    fn switch_to(&mut self, game: GameKind) -> Result<(), OptionError> {
        let mut refusals;
        (self.session, refusals) = open(game, self.settings)?;
        refusals.extend(self.session.restore(&self.chosen));
        refusals.iter().for_each(|refusal| self.link.send(&format!("# {refusal}")));
        Ok(())
    }

    pub(super) fn set_option(&mut self, name: &str, value: &str) {
        if let Err(error) = self.choose(name, value) {
            self.link.send(&format!("tellusererror {error}"));
        }
    }

    /// XBoard names a directory of tables before every game, whether or not its user has one. So one that is not there
    /// raises no pop-up.
    pub(super) fn set_table_path(&mut self, kind: &str, path: &str) {
        let option = match kind {
            "syzygy" => "SyzygyPath",
            "gaviota" => "GaviotaTbPath",
            _ => "TablebasePath",
        };
        if let Err(error) = self.choose(option, path) {
            self.link.send(&format!("{} {error}", if Path::new(path).exists() { "tellusererror" } else { "#" }));
        }
    }

    /// Sets an option for this variant and for those to come.
    fn choose(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        self.stop_search();
        let elsewhere = || GameKind::ALL.into_iter().flat_map(GameKind::options).find(|spec| spec.answers_to(name));
        match self.session.set(name, value) {
            Err(OptionError::Unknown(_)) if let Some(spec) = elsewhere() => spec.parse(value).map(drop),
            result => result,
        }?;
        self.chosen.retain(|(earlier, _)| !same_name(earlier, name));
        self.chosen.push((name.to_owned(), value.to_owned()));
        Ok(())
    }
}
