//! The numbers by which the prover guesses at effort. `train tune-proofs` fits them.

use crate::search::tuning::numbers;

numbers! {
    /// Each is a factor, in 64ths of a doubling.
    Efforts;
    /// For each 64 points by which the evaluation falls short of a sure win.
    by_points = 8, step 3;
    /// The weight of an attack, for each nat by which it is less likely than the first.
    by_gap = 33, step 8;
    /// The weight of a four, of an open three, and of a move that makes neither.
    four = 0, step 12;
    three = 49, step 12;
    quiet = 180, step 32;
    /// The further weight of a four that makes little else, and of a quiet move after each pass.
    bare_four = 139, step 24;
    quiet_after_pass = 40, step 32;
    /// The same for a move that is out of line with the attacker's last, and if that was a four.
    unrelated = 68, step 24;
    unrelated_to_four = 118, step 24;
    /// The weight that is taken off for two threats at once, and for the α-β search's choice.
    double_threat = 53, step 24;
    choice_of_search = 94, step 20;
    /// The effort after an untried attack, over its position's. A quiet one leaves more defences.
    untried_attack = 42, step 24;
    calm = 280, step 48;
    /// The effort after an untried defence, and for each nat by which it is likelier than another.
    untried_defence = -33, step 24;
    defence_by_gap = 32, step 12;
    /// The effort after an untried pass, and its weight, which stands for the moves of its zone.
    untried_pass = -80, step 48;
    pass = 350, step 48;
    /// The effort of a defence that the twin has beaten, and of one that it has not met.
    copy = -340, step 48;
    new_in_copy = -420, step 48;
    /// The effort at which the twin's move is no longer taken on trust.
    copy_limit = 30, step 48;
    /// By how much an attack may fall behind the next best before it is left, and a defence too.
    attack_slack = 76, step 20;
    defence_slack = 170, step 40;
}
