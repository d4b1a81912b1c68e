//! The search's constants. The `tune` feature makes each an option, which also answers to the name in parentheses.

use crate::options::{Options, Setting, Spec};

macro_rules! parameters {
    ($(#[doc = $help:literal] $name:ident $(($alias:ident))? = $default:literal in $min:literal..=$max:literal,)+) => {
        /// The margins and rates of the search. Margins are in centipawns, and fractions of a ply in 1024ths.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Parameters {
            $(#[doc = $help] pub $name: i32,)+
        }

        impl Parameters {
            /// The values that each game starts from.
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

parameters! {
    /// The first iteration that has an aspiration window.
    aspiration_depth = 4 in 1..=8,
    /// How far that window reaches to each side.
    aspiration_window = 6 in 4..=100,
    /// A change of the score between iterations that is worth some more time.
    score_swing = 14 in 4..=100,
    /// The greatest depth at which a TT score cuts off only if that agrees with the node's type.
    tt_doubt_depth = 5 in 0..=16,
    /// 1 to look for a mate in one in each new position.
    mate_in_one = 0 in 0..=1,
    /// How far back the same board is looked for with other hands.
    superiority_plies = 16 in 0..=32,
    /// 1 to give up a part of the lead of each fail high.
    soften = 1 in 0..=1,
    /// The most that is added to the static evaluation of the side that the root's score favours.
    eval_optimism = 0 in 0..=100,
    /// 1 to treat the moves of a node whose static evaluation reaches beta as if that were improving.
    improving_at_beta = 0 in 0..=1,

    /// The least depth at which a node is not pruned if the other side threatens to mate at once.
    mate_threat_depth = 128 in 1..=128,
    /// How far below alpha a node goes straight to quiescence (razoring).
    razoring_margin = 105 in 0..=2000,
    /// And how much further for the square of the depth.
    razoring_growth = 70 in 0..=1000,
    /// The greatest depth for reverse futility pruning (RFP).
    rfp_depth (reverse_futility_depth) = 12 in 1..=12,
    /// The lead that it needs, for each ply.
    rfp_margin (reverse_futility_margin) = 28 in 20..=300,
    /// And for the square of the depth.
    rfp_growth (reverse_futility_growth) = 0 in 0..=60,
    /// And for each centipawn of correction, in 1024ths.
    rfp_complexity = 512 in 0..=2048,
    /// And if the TT move is quiet.
    rfp_quiet_tt_move = 40 in 0..=1000,
    /// How much less it needs if the last move has lowered its maker's evaluation.
    rfp_worsening = 0 in 0..=100,
    /// The least depth for a null move.
    null_move_depth = 2 in 1..=6,
    /// How far the static evaluation must be above beta for one.
    null_move_margin = 90 in 0..=1000,
    /// How much less far for each ply.
    null_move_easing = 7 in 0..=100,
    /// Its reduction, at least.
    null_move_reduction = 5 in 2..=6,
    /// It is reduced by another ply for this many plies of depth.
    null_move_plies = 3 in 2..=8,
    /// And by another, up to five, for this much lead.
    null_move_lead = 80 in 50..=800,
    /// And by this many if the TT move is tactical.
    null_move_tactical = 0 in 0..=2,
    /// The least depth at which the reply to a null move has at least one ply, in which quiet threats show.
    null_move_floor_depth = 128 in 1..=128,
    /// The first iteration that tries no null move where zugzwang is likely.
    zugzwang_iteration = 14 in 1..=128,
    /// The least depth of the nodes to which that applies.
    zugzwang_depth = 6 in 3..=16,
    /// The least depth for ProbCut.
    probcut_depth = 5 in 5..=10,
    /// How much shallower its search is.
    probcut_reduction = 4 in 2..=5,
    /// How far above beta that search must come.
    probcut_margin = 50 in 50..=600,
    /// How far above beta a TT score of that depth must be.
    tt_probcut_margin = 95 in 50..=2000,
    /// The least reduction of which a ply is given back if the move has raised the evaluation.
    hindsight_reduction = 3 in 1..=128,
    /// How far a reduced move may lower the evaluation before it loses another ply.
    hindsight_margin = 42 in 0..=2000,
    /// The least depth at which a node without a TT move is searched a ply less (IIR).
    iir_depth (internal_reduction_depth) = 5 in 2..=8,
    /// The least depth at which a PV node without a TT move is first searched at half depth (IID).
    iid_depth (internal_deepening_depth) = 20 in 4..=20,

    /// LMP drops quiet moves after this many plus the square of the depth, or half that if not improving.
    lmp_base (late_move_count) = 3 in 1..=10,
    /// Unless 0, that count is graded instead: by this many 1024ths for each centipawn of improvement.
    lmp_grading = 0 in 0..=64,
    /// The greatest reduced depth at which quiet moves are futile: 1 is plain futility, more is extended.
    futility_depth = 12 in 1..=12,
    /// What a quiet move is thought to gain at most.
    futility_margin = 38 in 20..=500,
    /// The same, for each further ply.
    futility_per_depth = 29 in 20..=400,
    /// This much history counts as a further ply there.
    futility_history_divisor = 7000 in 2000..=100_000,
    /// What a capture is thought to gain beyond its victim, for each ply.
    capture_futility_margin = 55 in 20..=1000,
    /// What the best capture history is worth there, and in SEE pruning.
    capture_history_margin = 0 in 0..=400,
    /// The greatest depth at which a quiet move is dropped for its history.
    history_pruning_depth = 6 in 0..=8,
    /// How bad that history must be, for each ply.
    history_pruning_margin = 5000 in 500..=10000,
    /// What a quiet move may lose by SEE, times the square of the reduced depth.
    see_quiet_margin (quiet_exchange_margin) = 14 in 5..=100,
    /// What a capture may lose by SEE, for each ply.
    see_capture_margin (capture_exchange_margin) = 75 in 20..=400,
    /// What a check may lose by SEE, for each ply.
    see_check_margin (check_exchange_margin) = 90 in 20..=2000,
    /// What a capture in quiescence may gain beyond its victim, in delta pruning.
    delta_margin (quiescence_margin) = 75 in 20..=600,
    /// How much of what is then missing it must win by SEE, in 1024ths.
    delta_share = 1024 in 0..=2048,
    /// How many captures quiescence tries.
    quiescence_moves = 2 in 1..=10,

    /// The least depth at which the TT move is tested for a singular extension.
    singular_depth = 6 in 4..=12,
    /// How far short the others must fall, for each 16 plies.
    singular_margin = 7 in 4..=100,
    /// At less depth, how far below beta the evaluation must be for the TT move to be extended.
    low_depth_singular_margin = 20 in 0..=2000,
    /// How much further for two plies of extension.
    double_extension_margin = 6 in 0..=200,
    /// And in a PV node. With 0 it gets only one.
    pv_double_extension_margin = 0 in 0..=2000,
    /// And for three, if the move is quiet.
    triple_extension_margin = 35 in 0..=2000,
    /// How much a TT move is reduced that is not singular, where a cutoff is expected.
    negative_extension = 2 in 0..=2,
    /// How many double extensions a line may have.
    double_extensions = 10 in 0..=16,
    /// The least depth at which the only way out of check, or the only capture, is extended.
    single_reply_depth = 128 in 1..=128,

    /// The late move reduction (LMR) of every move but the first.
    lmr_base (reduction_base) = 900 in 0..=2048,
    /// What it grows by, times the logarithms of the depth and of the move's number.
    lmr_growth (reduction_growth) = 520 in 200..=800,
    /// Less for a tactical move.
    lmr_tactical (reduction_tactical) = 600 in 0..=2048,
    /// Less for a check.
    lmr_check (reduction_check) = 600 in 0..=2048,
    /// Less for the killer.
    lmr_killer = 0 in 0..=2048,
    /// Less for a position that is or was on the principal variation.
    lmr_tt_pv (reduction_pv) = 1200 in 0..=2048,
    /// Less again if its TT score is above alpha.
    lmr_tt_pv_score = 800 in 0..=2048,
    /// Less again if its TT entry is deep enough.
    lmr_tt_pv_depth = 800 in 0..=2048,
    /// Less again in a PV node.
    lmr_pv_node = 800 in 0..=2048,
    /// Less again at the root.
    lmr_root (reduction_root) = 1024 in 0..=3072,
    /// More where a cutoff is expected.
    lmr_cut_node (reduction_cut) = 2000 in 0..=3072,
    /// More again without a TT move.
    lmr_no_tt_move = 900 in 0..=2048,
    /// More when the node's children have often cut off.
    lmr_cutoffs = 1000 in 0..=2048,
    /// Less for each centipawn of correction.
    lmr_complexity = 14 in 0..=100,
    /// The most that a negative reduction adds to the depth.
    lmr_extension = 1 in 0..=1,
    /// More when the evaluation is not improving.
    lmr_not_improving (reduction_worsening) = 600 in 0..=2048,
    /// More when the TT move is tactical.
    lmr_tactical_tt_move (reduction_tactical_hash) = 1000 in 0..=2048,
    /// This much history takes a ply off the reduction.
    lmr_history_divisor (reduction_history) = 11000 in 2000..=30000,
    /// A reduced move that beats the best by this much is searched again a ply deeper.
    lmr_deeper_margin (deeper_margin) = 13 in 10..=300,
    /// One that beats it by less than this is searched again a ply shallower.
    lmr_shallower_margin = 3 in 0..=100,
    /// The greatest depth at which the moves after one that raised alpha get a ply less.
    alpha_rise_depth = 14 in 0..=32,

    /// 1 to teach the histories from exact scores and at the root, and not from cutoffs alone.
    pv_history = 1 in 0..=1,
    /// The history that a cutoff earns, for each ply.
    history_bonus = 240 in 50..=500,
    /// The most that it earns.
    history_bonus_limit = 2200 in 500..=4000,
    /// What the moves tried before it lose, for each ply.
    history_malus = 450 in 50..=1500,
    /// The most that they lose.
    history_malus_limit = 2400 in 500..=4000,
    /// How much less each loses than the one before, in 1024ths.
    history_malus_fading = 30 in 0..=256,
    /// How many plies more the bonus counts if the static evaluation was below beta.
    history_surprise = 0 in 0..=2,
    /// The share of the bonus that a quiet TT move earns by a TT cutoff, in 1024ths.
    tt_cutoff_bonus = 0 in 0..=2048,
    /// The share of it that an early quiet move loses when it is refuted.
    refutation_malus = 0 in 0..=2048,
    /// The continuation history that a reduced move earns by beating alpha.
    re_search_bonus = 800 in 0..=4000,
    /// The share of the bonus that a move earns when all replies fail low, for each sign of surprise, in 1024ths.
    fail_low_bonus = 800 in 0..=2048,
    /// A score this far below the evaluation is such a sign.
    surprise_margin = 28 in 0..=500,
    /// The butterfly history that a quiet move earns for each 16 centipawns by which it raises the evaluation.
    eval_change_bonus = 500 in 0..=2000,
    /// By how much a usual move lowers that, since it gives up the turn.
    tempo = 18 in 0..=200,
    /// How much history a check is worth in ordering quiet moves.
    check_bonus (check_rank) = 10000 in 0..=50000,
    /// What it may lose by SEE, and still get that.
    check_bonus_margin = 75 in 0..=2000,
    /// How much history each centipawn of a piece is worth that escapes a lesser one's attack.
    escape_weight = 20 in 0..=64,
    /// How much the victim counts beside history in ordering captures.
    mvv_weight (victim_weight) = 16 in 1..=64,
    /// How strongly the correction history changes the evaluation, in 1024ths.
    correction_weight = 64 in 0..=256,
    /// How fast that history learns.
    correction_rate = 200 in 16..=1024,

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
    time_maximum (time_limit) = 600 in 100..=800,
}
