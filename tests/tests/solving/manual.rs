//! The examples in the manual print what it shows.

use crate::succeed;

/// The words of some output, without times, which vary.
fn words(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for word in text.split_whitespace() {
        if matches!(word, "s" | "ms" | "µs") {
            words.pop();
        } else {
            words.push(word);
        }
    }
    words
}

#[test]
fn every_example_prints_what_the_page_shows() {
    for page in [
        include_str!("../../../docs/reference/search.md"),
        include_str!("../../../docs/reference/solver.md"),
    ] {
        let examples: Vec<&str> = page.split("```console\n$ inarow ").skip(1).collect();
        assert!(!examples.is_empty());
        for example in examples {
            let (command, shown) = example.split_once("```").unwrap().0.split_once('\n').unwrap();
            // A comparison's own limit is too short for a debug build on a busy machine.
            let command = command.replace("--compare", "--compare --timeout 600");
            assert_eq!(words(&succeed(&command).out), words(shown), "{command}");
        }
    }
}
