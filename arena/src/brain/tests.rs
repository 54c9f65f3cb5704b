//! Conversations with a brain, as text.

use super::*;

/// All that is said to commands that are separated by `|`.
fn said(commands: &str) -> Vec<String> {
    let (mut session, mut said) = (Session::new(Stop::default()), Vec::new());
    for command in ["INFO max_node 2000"].into_iter().chain(commands.split('|')) {
        session.answer(command, &Stop::default(), &mut |line| said.push(line));
    }
    said
}

fn answers(commands: &str) -> Vec<String> {
    said(commands).into_iter().filter(|line| !line.starts_with("MESSAGE")).collect()
}

const FOUR: &str = "BOARD|0,2,1|1,2,1|2,2,1|3,2,1|0,6,2|1,6,2|2,6,2|3,6,2|DONE";

#[test]
fn the_brain_makes_its_own_five_whichever_side_it_has() {
    assert_eq!(answers(&format!("RECTSTART 20,8|{FOUR}")), ["OK", "4,2"]);
    let second = FOUR.replace("DONE", "19,7,2|done");
    assert_eq!(answers(&format!("rectstart 20, 8|{second}")), ["OK", "4,2"]);
}

#[test]
fn a_rule_that_is_not_played_is_an_error_until_it_changes() {
    for rule in ["3", "16", "renju"] {
        let said = answers(&format!("INFO rule {rule}|START 15|BEGIN|TURN 1,1|INFO rule 0|{FOUR}"));
        assert!(said[1..3].iter().all(|line| line.starts_with("ERROR rule")), "{said:?}");
        assert_eq!(said[3], "4,2");
    }
}

#[test]
fn six_in_a_row_are_made_only_where_they_win() {
    let six = "BOARD|0,7,1|0,0,2|1,7,1|1,0,2|2,7,1|2,0,2|4,7,1|14,14,2|5,7,1|3,0,2|DONE";
    for (rule, cell) in [(0, "3,7"), (1, "4,0"), (2, "4,0"), (4, "4,0"), (8, "3,7"), (9, "4,0")] {
        assert_eq!(answers(&format!("START 15|INFO rule {rule}|{six}"))[1], cell, "{rule}");
    }
}

#[test]
fn after_yxboard_a_turn_is_for_the_side_to_move_whoever_is_called_the_brain() {
    for (black, white) in [(1, 2), (2, 1)] {
        let stones = (0..3).map(|at| format!("{at},2,{black}|{},9,{white}|", 2 * at));
        let set_up = format!("YXBOARD|{}DONE", stones.collect::<String>());
        assert_eq!(answers(&format!("START 15|{set_up}|TURN 3,2")), ["OK", "4,2"]);
    }
}

#[test]
fn yixin_board_is_shown_forbidden_cells_and_lines_in_its_own_names() {
    let threes = "yxboard|5,7,1|0,0,2|6,7,1|2,0,2|7,5,1|4,0,2|7,6,1|6,0,2|done|yxshowforbid";
    assert_eq!(answers(&format!("start 15 15|INFO rule 2|{threes}"))[1], "FORBID 0707.");
    assert_eq!(answers(&format!("start 15 15|{threes}"))[1], "FORBID .");
    let lines = said(&format!("start 9 15|{FOUR}"));
    assert!(lines[lines.len() - 2].ends_with(" pv c11"), "{lines:?}");
    let lines = said("START 15|yxboard|7,7,1|done|yxnbest 3");
    assert!(lines.iter().filter(|line| line.contains(" multipv 3 ev ")).count() > 1, "{lines:?}");
}

#[test]
fn a_refused_command_gets_one_error_and_changes_nothing() {
    for bad in [
        "START 4",
        "START 21",
        "START x",
        "TURN 15,0",
        "TURN -1,0",
        "TURN 0,2",
        "TAKEBACK 9,9",
        "BOARD|1,1,1|1,1,2|2,2,1|DONE",
        "BOARD|1,1,3|DONE",
        "SWAP2BOARD|1,1|DONE",
        "INFO timeout_turn soon|TURN 9,9",
    ] {
        let said = answers(&format!("START 15|{FOUR}|TAKEBACK 4,2|{bad}|BEGIN"));
        assert!(said[3].starts_with("ERROR "), "{bad}: {said:?}");
        assert_eq!(said[4..], ["4,2"], "{bad}");
    }
    assert_eq!(answers("BEGIN|RESTART"), ["ERROR START comes first"; 2]);
}

#[test]
fn the_cells_of_a_command_that_is_not_obeyed_get_no_answer() {
    let query = "yxquerydatabaseall|7,7|8,8|done|yxquerydatabaseallt|done|yxblockreset";
    assert_eq!(said(&format!("start 15 15|{query}|RESTART")), ["OK", "OK"]);
    let said = said("start 15 15|yxblock|7,7|done|7,7");
    assert_eq!(said[1..], ["UNKNOWN command 'YXBLOCK'", "UNKNOWN command '7,7'"]);
}

#[test]
fn each_step_of_yixin_boards_swap2_is_answered() {
    let steps = |stones: &str, step| {
        let lines = said(&format!("start 15 15|yxboard|{stones}|done|yxswap2step{step}"));
        Vec::from_iter(lines[1..].iter().map(|line| line.replace("MESSAGE SWAP2 ", "")))
    };
    let (black_ahead, white_ahead) = ("7,7,2|0,0,1|7,8,2", "0,0,2|7,7,1|14,14,2");
    assert!(steps(black_ahead, 1).iter().map(|line| &line[..5]).eq(["MOVE1", "MOVE2", "MOVE3"]));
    assert_eq!([steps(black_ahead, 2), steps(white_ahead, 2)], [["SWAP1 YES"], ["SWAP1 NO"]]);
    assert_eq!(steps(&format!("{black_ahead}|0,14,1|8,8,2"), 3), ["SWAP2 YES"]);
    assert_eq!(steps(&format!("{white_ahead}|7,8,1|0,14,2"), 3), ["SWAP2 NO"]);
}

#[test]
fn a_balancing_move_neither_wins_nor_loses() {
    // The side to move has no line, and the other a four.
    let four = "yxboard|7,3,2|7,2,1|7,4,2|6,6,1|7,5,2|8,6,1|7,6,2|done|INFO max_node 200000";
    assert_eq!(answers(&format!("start 15 15|{four}|yxbalanceone 0"))[1], "7,7");
    let two = &answers("start 15 15|yxboard|7,7,2|done|yxbalancetwo 0")[1];
    assert_eq!(two.split([' ', ',']).count(), 4, "{two}");
}

#[test]
fn a_search_for_defences_marks_the_moves_that_lose() {
    let three = "yxboard|7,6,2|6,6,1|7,7,2|8,8,1|7,8,2|done|INFO max_node 30000";
    let lines = said(&format!("yxshowinfo|START 15|{three}|yxsearchdefend"));
    let loses = |cell| lines.contains(&format!("MESSAGE REALTIME LOSE {cell}"));
    assert!(loses("6,7") && ["7,5", "7,9"].contains(&&**lines.last().unwrap()), "{lines:?}");
}

#[test]
fn each_yixin_board_gets_the_detail_that_it_can_read_with_the_row_first() {
    for (detail, start, has_figures) in [(1, "start 15 15", false), (3, "START 15", true)] {
        let lines = said(&format!("info show_detail {detail}|yxshowinfo|{start}|{FOUR}"));
        assert!(lines[0].starts_with("MESSAGE INFO MAX_THREAD_NUM "));
        assert!(lines.contains(&"MESSAGE REALTIME BEST 4,2".into()));
        assert!(lines[lines.len() - 2].ends_with(" pv c11"), "{lines:?}");
        assert_eq!(lines.contains(&"INFO BESTLINE 4,2".into()), has_figures);
    }
}

#[test]
fn any_other_manager_gets_lines_of_one_form_and_none_from_a_level_with_no_value() {
    let lines = said("START 15|TURN 7,7");
    let shown = &lines[1..lines.len() - 1];
    assert!(!shown.is_empty() && shown.iter().all(|line| line.contains(" n/ms ")), "{lines:?}");
    assert_eq!(said("INFO level 1|START 15|TURN 7,7").len(), 2);
}
