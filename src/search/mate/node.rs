//! The graph that df-pn searches: OR nodes, where the attacker moves, and AND nodes, where the defender does.
//!
//! Where futile interpositions do not count, an interposition takes no ply, and leads to an OR node of its own. There
//! the attacker either hands the piece back on taking it, which takes no ply either, or makes a real move and pays for
//! both. So a mate's length is the lesser of the two, and hands dominate each other as they always do.

use super::{MateKey, MateMove, Mating};
use crate::game::{Key, Side};

/// How the length of a mate is counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Counting {
    EveryMove,
    WithoutFutileInterpositions,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct MateNode<G: Mating> {
    pub position: G,
    /// The move that led here, if it was an interposition that may yet prove futile.
    pub interposition: Option<G::Move>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum EdgeKind {
    Plain,
    Interposition,
    /// A capture of the interposed piece, which goes to the defender's hand.
    HandBack,
}

/// A move from one node to another.
#[derive(Clone, Copy, Debug)]
pub(super) struct Edge<M> {
    pub choice: MateMove<M>,
    pub kind: EdgeKind,
    /// What it adds to the length of a mate.
    pub plies: u16,
    pub child: MateKey,
}

impl<G: Mating> MateNode<G> {
    #[inline]
    pub fn new(position: G) -> Self {
        Self { position, interposition: None }
    }

    #[inline]
    pub fn key(&self) -> MateKey {
        let key = self.position.mate_key();
        self.interposition.map_or(key, |mv| Self::marked(key, mv))
    }

    #[inline]
    fn marked(key: MateKey, interposition: G::Move) -> MateKey {
        MateKey { board: key.board ^ Key::nth(!u64::from(G::encode(interposition).0)), ..key }
    }

    /// Visits the edges, but for an OR node's that take more plies than are `left`.
    #[inline]
    pub fn edges(&self, attacker: Side, counting: Counting, left: u16, mut visit: impl FnMut(Edge<G::Move>)) {
        let position = &self.position;
        let plain = |choice: MateMove<G::Move>, plies| Edge {
            choice,
            kind: EdgeKind::Plain,
            plies,
            child: position.mate_key_after(choice.mv),
        };
        if position.mover() != attacker {
            return position.defences(|choice| {
                let edge = plain(choice, 1);
                visit(if counting != Counting::EveryMove && position.is_interposition(choice.mv) {
                    Edge { kind: EdgeKind::Interposition, plies: 0, child: Self::marked(edge.child, choice.mv), ..edge }
                } else {
                    edge
                });
            });
        }
        if let Some(interposition) = self.interposition {
            position.attacks(|choice| {
                if let Some(child) = position.handing_back(choice.mv, interposition) {
                    let choice = MateMove { can_wait: false, ..choice };
                    visit(Edge { choice, kind: EdgeKind::HandBack, plies: 0, child: child.mate_key() });
                }
            });
        }
        if left >= self.plies_of_a_move() {
            position.attacks(|choice| visit(plain(choice, self.plies_of_a_move())));
        }
    }

    /// What a real move of the attacker's adds to the length of a mate.
    #[inline]
    pub fn plies_of_a_move(&self) -> u16 {
        1 + u16::from(self.interposition.is_some())
    }

    #[inline]
    pub fn child(&self, edge: &Edge<G::Move>) -> Self {
        let mv = edge.choice.mv;
        if edge.kind == EdgeKind::HandBack
            && let Some(position) = self.interposition.and_then(|taken| self.position.handing_back(mv, taken))
        {
            return Self::new(position);
        }
        Self { position: self.position.play(mv), interposition: (edge.kind == EdgeKind::Interposition).then_some(mv) }
    }
}
