//! The search's constants. The `tune` feature makes each an option, which also answers to the name in parentheses.

use crate::options::{Options, Setting, Spec};

/// A depth that no search reaches.
const NEVER: i32 = 128;

macro_rules! parameters {
    ($(#[doc = $help:literal] $name:ident $(($alias:ident))? = $default:literal in $min:literal..=$max:literal,)+) => {
        /// The margins and rates of the search. Margins are in centipawns, and fractions of a ply in 1024ths.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Parameters {
            $(#[doc = $help] pub $name: i32,)+
        }

        impl Parameters {
            /// The values for chess, which other games start from.
            pub const DEFAULT: Self = Self { $($name: $default,)+ };

            /// An option for each parameter, with these values as defaults; none without the `tune` feature.
            pub fn options(&self) -> Vec<Spec> {
                if cfg!(feature = "tune") { self.specs() } else { Vec::new() }
            }

            /// Those options, with or without the feature.
            pub fn specs(&self) -> Vec<Spec> {
                vec![$(Setting::number(stringify!($name), self.$name, [$min, $max], $help).alias(&[$(stringify!($alias))?]).spec,)+]
            }

            /// These values, with any that `options` sets in their place.
            pub fn tuned(&self, options: &Options) -> Self {
                Self { $($name: options.get(&Setting::number(stringify!($name), self.$name, [$min, $max], $help)),)+ }
            }
        }
    };
}

impl Parameters {
    /// The values with no mate threat detection, for games in which that costs more than it brings.
    pub const PLAIN: Self = Self {
        mate_threat_depth: NEVER,
        rfp_growth: 0,
        null_move_floor_depth: NEVER,
        single_reply_depth: NEVER,
        ..Self::DEFAULT
    };
}

parameters! {
    /// The first iteration that has an aspiration window.
    aspiration_depth = 4 in 1..=8,
    /// How far that window reaches to each side.
    aspiration_window = 14 in 4..=100,

    /// The least depth at which a node is not pruned if the other side threatens to mate at once.
    mate_threat_depth = 4 in 1..=128,
    /// The greatest depth for reverse futility pruning (RFP).
    rfp_depth (reverse_futility_depth) = 8 in 1..=12,
    /// The lead that it needs, for each ply.
    rfp_margin (reverse_futility_margin) = 65 in 20..=300,
    /// And for the square of the depth.
    rfp_growth (reverse_futility_growth) = 10 in 0..=60,
    /// The least depth for a null move.
    null_move_depth = 3 in 1..=6,
    /// Its reduction, at least.
    null_move_reduction = 4 in 2..=6,
    /// It is reduced by another ply for this many plies of depth.
    null_move_plies = 3 in 2..=8,
    /// And by another, up to three, for this much lead.
    null_move_lead = 180 in 50..=800,
    /// The least depth at which the reply to a null move has at least one ply, in which quiet threats show.
    null_move_floor_depth = 4 in 1..=128,
    /// The first iteration that tries no null move where zugzwang is likely.
    zugzwang_iteration = 14 in 1..=128,
    /// The least depth of the nodes to which that applies.
    zugzwang_depth = 6 in 3..=16,
    /// The least depth for ProbCut.
    probcut_depth = 5 in 5..=10,
    /// How much shallower its search is.
    probcut_reduction = 4 in 2..=5,
    /// How far above beta that search must come.
    probcut_margin = 180 in 50..=600,
    /// The least depth at which a node without a TT move is searched a ply less (IIR).
    iir_depth (internal_reduction_depth) = 4 in 2..=8,
    /// The least depth at which a PV node without a TT move is first searched at half depth (IID).
    iid_depth (internal_deepening_depth) = 10 in 4..=20,

    /// LMP drops quiet moves after this many plus the square of the depth, or half that if not improving.
    lmp_base (late_move_count) = 3 in 1..=10,
    /// The greatest reduced depth at which quiet moves are futile: 1 is plain futility, more is extended.
    futility_depth = 8 in 1..=12,
    /// What a quiet move is thought to gain at most.
    futility_margin = 110 in 20..=500,
    /// The same, for each further ply.
    futility_per_depth = 90 in 20..=400,
    /// The greatest depth at which a quiet move is dropped for its history.
    history_pruning_depth = 4 in 0..=8,
    /// How bad that history must be, for each ply.
    history_pruning_margin = 3000 in 500..=10000,
    /// What a quiet move may lose by SEE, times the square of the reduced depth.
    see_quiet_margin (quiet_exchange_margin) = 22 in 5..=100,
    /// What a capture may lose by SEE, for each ply.
    see_capture_margin (capture_exchange_margin) = 95 in 20..=400,
    /// What a check may lose by SEE, for each ply.
    see_check_margin (check_exchange_margin) = 300 in 20..=2000,
    /// What a capture in quiescence may gain beyond its victim, in delta pruning.
    delta_margin (quiescence_margin) = 150 in 20..=600,
    /// How many captures quiescence tries.
    quiescence_moves = 3 in 1..=10,

    /// The least depth at which the TT move is tested for a singular extension.
    singular_depth = 6 in 4..=12,
    /// How far short the others must fall, for each 16 plies.
    singular_margin = 16 in 4..=100,
    /// How much further for two plies of extension.
    double_extension_margin = 16 in 0..=200,
    /// How many double extensions a line may have.
    double_extensions = 6 in 0..=16,
    /// The least depth at which the only way out of check, or the only capture, is extended.
    single_reply_depth = 2 in 1..=128,

    /// The late move reduction (LMR) of every move but the first.
    lmr_base (reduction_base) = 900 in 0..=2048,
    /// What it grows by, times the logarithms of the depth and of the move's number.
    lmr_growth (reduction_growth) = 420 in 200..=800,
    /// Less for a tactical move.
    lmr_tactical (reduction_tactical) = 1024 in 0..=2048,
    /// Less for a check.
    lmr_check (reduction_check) = 900 in 0..=2048,
    /// Less for a position that is or was on the principal variation.
    lmr_tt_pv (reduction_pv) = 1024 in 0..=2048,
    /// Less again at the root.
    lmr_root (reduction_root) = 1024 in 0..=3072,
    /// More where a cutoff is expected.
    lmr_cut_node (reduction_cut) = 1024 in 0..=3072,
    /// More when the evaluation is not improving.
    lmr_not_improving (reduction_worsening) = 700 in 0..=2048,
    /// More when the TT move is tactical.
    lmr_tactical_tt_move (reduction_tactical_hash) = 700 in 0..=2048,
    /// This much history takes a ply off the reduction.
    lmr_history_divisor (reduction_history) = 9000 in 2000..=30000,
    /// A reduced move that beats the best by this much is searched again a ply deeper.
    lmr_deeper_margin (deeper_margin) = 50 in 10..=300,

    /// The history that a cutoff earns, for each ply.
    history_bonus = 200 in 50..=500,
    /// The most that it earns.
    history_bonus_limit = 1800 in 500..=4000,
    /// How much history a check is worth in ordering quiet moves.
    check_bonus (check_rank) = 12000 in 0..=50000,
    /// How much the victim counts beside history in ordering captures.
    mvv_weight (victim_weight) = 16 in 1..=64,
    /// How strongly the correction history changes the evaluation, in 1024ths.
    correction_weight = 64 in 0..=256,

    /// How far behind the best a move may be in `mcts` and `bstar`, and still get an exact value.
    probe_margin = 10 in 0..=500,
    /// How much deeper neglected moves are probed for each doubling of a position's visits.
    review_growth = 1800 in 0..=4096,
    /// And how much less deeply for each ply from the root.
    review_fading = 1024 in 0..=4096,
    /// The bonus in `mcts` of an untried move beside one that has been tried.
    exploration = 20 in 0..=300,
    /// What any move may bring in `bstar` beyond its value.
    optimism_min (least_hope) = 30 in 1..=300,
    /// The most that its threat counts.
    optimism_max (most_hope) = 120 in 10..=1000,
    /// What it may bring where no threat can be looked for.
    optimism_default (usual_hope) = 70 in 1..=600,

    /// How many more moves a game is expected to last.
    moves_ahead = 22 in 10..=60,
    /// The share of a move's time after which no new iteration starts, in percent.
    time_optimum (time_target) = 70 in 30..=150,
    /// The most that one move may take, in percent of its share.
    time_maximum (time_limit) = 400 in 100..=800,
}
