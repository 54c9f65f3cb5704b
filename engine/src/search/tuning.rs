//! The numbers that steer reductions and pruning. `train tune` fits them by self-play.

/// Defines a set of numbers that the trainer can find by name, and tune.
macro_rules! numbers {
    (
        $(#[$about:meta])* $set:ident;
        $($(#[$doc:meta])* $name:ident = $value:expr, step $step:expr;)*
    ) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug)]
        pub(crate) struct $set { $($(#[$doc])* pub(super) $name: i32,)* }

        impl $set {
            pub(crate) const SHIPPED: Self = Self { $($name: $value,)* };

            /// Each number's name, place, and a change large enough to matter.
            #[cfg(any(test, feature = "training"))]
            pub(crate) fn knobs(&mut self) -> Vec<(&'static str, &mut i32, i32)> {
                vec![$((stringify!($name), &mut self.$name, $step),)*]
            }
        }
    };
}
pub(super) use numbers;

numbers! {
    /// Depths are in sixteenths of a ply, and scores in points.
    Tuning;
    /// The depth that the best-looking move costs when it is the only likely one.
    calm_cost = 14, step 3;
    threatened_cost = 2, step 3;
    /// Its further cost for each nat of doubt that it is the best.
    doubt_cost = 10, step 3;
    /// What it costs less for each step of unrest above the usual.
    unrest_relief = 2, step 1;
    /// The reduction for each nat by which a move is less likely than the first.
    gap_reduction = 17, step 3;
    /// The reduction for each doubling of the moves tried, at a depth of eight plies.
    late_reduction = 14, step 4;
    /// The reduction where a cut-off is expected.
    cut_reduction = 10, step 6;
    /// The reduction that the principal variation is spared.
    principal_relief = 12, step 6;
    /// The same for a move that makes a threat.
    threat_relief = 10, step 6;
    /// The reduction for each 256 points by which the evaluation falls short of alpha.
    deficit_reduction = 10, step 5;
    /// How far below zero a move's depth may fall before it is pruned.
    slack = 29, step 8;
    threatened_slack = 2, step 10;
    /// More slack while every move tried has lost.
    losing_slack = 44, step 16;
    /// How far past the horizon an open three is still answered.
    threat_horizon = 44, step 10;
    /// The lead over beta that ends the search of a position, and its growth with each ply.
    lead_margin = 16, step 30;
    lead_margin_a_ply = 48, step 20;
    threatened_lead_margin = 340, step 60;
    /// The deficit under alpha that ends it, and its growth with each ply.
    deficit_margin = 45, step 60;
    deficit_margin_a_ply = 225, step 40;
    /// The logit added for a full history of cut-offs, and for the last cut-off at this ply.
    history_logit = 150, step 32;
    killer_logit = 24, step 32;
    /// The same for the last cut-off in answer to this move, and for the other side's history.
    counter_logit = 105, step 32;
    other_history_logit = 56, step 32;
    /// The same for the cell that refuted the last move tried, and for one in line with the mover's
    /// last stone.
    reply_logit = 110, step 48;
    follow_up_logit = 30, step 16;
    /// How far nudges are expected to lift a move that would otherwise be pruned.
    nudge_margin = 64, step 32;
    /// Up to these depths, only the cells that make at least two open twos are ranked, or two twos.
    sharp_depth = 24, step 0;
    near_depth = 96, step 0;
    /// The half-width of the first aspiration window.
    aspiration = 22, step 15;
    /// The depth that the root gives up each time that its score is above the window.
    rising_reduction = 16, step 8;
    /// The lead from which the prover takes turns, and from which it looks at a forced move.
    least_lead = 50, step 50;
    forced_lead = 150, step 0;
    /// Its nodes for 64 of the search's: for each 256 points of further lead, and at most.
    lead_share = 32, step 12;
    most_share = 128, step 32;
    /// The same where a win is presumed.
    presumed_share = 512, step 0;
}
