//! `inarow tree`.

use crate::{ask, succeed};

fn node_lines(text: &str) -> usize {
    let is_node =
        |line: &&str| line.starts_with("MAX") || line.contains("─ X ") || line.contains("─ O ");
    text.lines().filter(is_node).count()
}

#[test]
fn both_drawings_hold_every_node_that_solve_counts() {
    for flags in ["--moves b2", "--moves b2 --look-for-wins"] {
        let nodes = ask(&format!("solve --algorithm alpha-beta {flags}"))["nodes"].clone();
        let text = succeed(&format!("tree --depth 9 {flags}")).out;
        assert_eq!(nodes, node_lines(&text));
        assert!(
            text.contains("α cut-off") && text.contains("β cut-off") && !text.contains("is cut")
        );
        let dot = succeed(&format!("tree --depth 9 --format dot {flags}")).out;
        assert_eq!(nodes, dot.matches("label=<").count());
        assert_eq!(dot.matches("-> cut").count(), text.matches("cut-off, as").count());
    }
}

#[test]
fn a_tree_too_large_to_read_is_cut_and_says_so() {
    let text = succeed("tree").out;
    assert!((10..=100).contains(&node_lines(&text)), "{text}");
    assert!(
        text.contains("visited 16,811 nodes") && text.contains("The tree is cut after"),
        "{text}"
    );
    assert!(succeed("tree --format dot").out.contains("The tree is cut after"));
    assert_eq!(node_lines(&succeed("tree --depth 0").out), 1);
    assert!(succeed("tree --rules 4,4,3 --depth 99").out.contains("the limit of 20,000"));
}

#[test]
fn a_search_that_cannot_finish_is_drawn_as_far_as_it_came() {
    let text = succeed("tree --rules gomoku --depth 2 --nodes 5000").out;
    assert!(text.contains("unfinished") && text.contains("stopped after 5,000 nodes"), "{text}");
}

#[test]
fn a_finished_game_is_one_leaf() {
    let text = succeed("tree --moves 'a1 a2 b1 b2 c1'").out;
    assert!(text.contains("X won") && text.contains("nothing to search"), "{text}");
}

#[test]
fn minimax_is_drawn_whole_with_no_windows() {
    let flags = "--algorithm minimax --moves 'b2 a1 c3 c1'";
    let text = succeed(&format!("tree --depth 9 {flags}")).out;
    assert_eq!(ask(&format!("solve {flags}"))["nodes"], node_lines(&text));
    assert!(!text.contains("cut-off") && !text.contains('['), "{text}");
}

#[test]
fn both_searches_find_one_value_at_a_horizon_and_alpha_beta_sooner() {
    // After the centre and a corner, X has 5 open lines and O has 4.
    let minimax = succeed("tree --algorithm minimax --horizon 2").out;
    assert!(
        minimax.contains("Value at 2 plies: +1, by b2. Minimax visited 82 nodes."),
        "{minimax}"
    );
    assert_eq!(minimax.matches("(estimate)").count(), 72);
    let pruned = succeed("tree --horizon 2").out;
    assert!(pruned.contains("+1, by b2.") && node_lines(&pruned) < 82, "{pruned}");
}
