//! `inarow solve`.

use serde_json::json;

use crate::{ask, run, succeed};

#[test]
fn the_textbook_searches_report_their_known_counts() {
    let answer = ask("solve --algorithm alpha-beta");
    assert_eq!(answer, json!({"result": "draw", "best": "a1", "nodes": 16_811}));
    assert_eq!(ask("solve --algorithm minimax --look-for-wins --moves 5")["nodes"], 5185);
}

#[test]
fn the_solver_reaches_the_published_results_in_little_memory() {
    assert_eq!(ask("solve --rules 7,7,5 --memory 1")["result"], "draw");
    assert_eq!(ask("solve --rules 6x5x4 --threads 1")["result"], "x");
}

#[test]
fn every_algorithm_names_the_winner_and_the_only_good_move() {
    for algorithm in ["minimax", "alpha-beta", "best"] {
        let answer = ask(&format!("solve --algorithm {algorithm} --moves 'a1 a2 b1 b2 c3'"));
        assert_eq!(answer["result"], "o");
        assert_eq!(ask(&format!("solve --algorithm {algorithm} --moves a1"))["best"], "b2");
        let finished = ask(&format!("solve --algorithm {algorithm} --moves 'a1 a2 b1 b2 c1'"));
        assert_eq!(finished, json!({"result": "x", "nodes": 1}));
    }
}

#[test]
fn a_comparison_gives_each_search_its_share_of_the_whole_tree() {
    let rows = succeed("solve --compare --timeout 60 --json").json_lines();
    let nodes: Vec<_> = rows.iter().map(|row| row["nodes"].as_u64().unwrap()).collect();
    assert_eq!(nodes[..4], [549_946, 97_162, 16_811, 4493]);
    assert_eq!(rows[2]["pruned"], 1.0 - 16_811.0 / 549_946.0);
    assert!(rows.len() == 5 && rows.iter().all(|row| row["result"] == "draw"));
}

#[test]
fn a_search_that_runs_out_of_time_claims_no_result() {
    for algorithm in ["minimax", "alpha-beta", "best"] {
        let run =
            run(&format!("solve --rules gomoku --algorithm {algorithm} --timeout 0.05 --json"));
        assert_eq!((run.status, run.out.as_str()), (Some(1), ""));
        assert!(run.errors.contains("stopped with no result"), "{}", run.errors);
    }
    let rows = succeed("solve --rules gomoku --compare --timeout 0.02 --json").json_lines();
    assert!(
        rows.len() == 5
            && rows.iter().all(|row| row["result"].is_null() && row["pruned"].is_null())
    );
}

#[cfg(unix)]
#[test]
fn on_a_terminal_a_long_search_shows_progress_and_ctrl_c_stops_it() {
    use inarow_tests::{Home, PATIENCE, inarow};

    for algorithm in ["minimax", "best"] {
        let home = Home::new();
        let mut command = home.command(inarow());
        command.args(["solve", "--rules", "gomoku", "--timeout", "60", "--algorithm", algorithm]);
        command.env("TERM", "xterm");
        let patience = Some(PATIENCE.as_millis() as u64);
        let mut terminal = rexpect::session::spawn_command(command, patience).unwrap();
        terminal.exp_regex(r"\d nodes").unwrap();
        terminal.send_control('c').unwrap();
        terminal.exp_string("stopped with no result after").unwrap();
    }
}
