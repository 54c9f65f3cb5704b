//! Runs the manual's piped examples, and compares them with the output printed under each.

use inarow_tests::Home;

use crate::client::{assert_in_order, run};

#[test]
fn the_examples_print_what_the_pages_show() {
    let pages =
        [include_str!("../../../docs/playing.md"), include_str!("../../../docs/sparring.md")];
    for page in pages {
        let home = Home::new();
        let blocks =
            page.split("```console\n").skip(1).map(|rest| rest.split("```").next().unwrap());
        let examples: Vec<&str> = blocks.flat_map(|block| block.split("$ ").skip(1)).collect();
        assert!(!examples.is_empty());
        for example in examples {
            let (command, shown) = example.split_once('\n').unwrap();
            let (piped, arguments) = command.split_once("inarow ").unwrap();
            let typed = piped.split('\'').nth(1).unwrap_or_default().replace("\\n", "\n");
            let output = run(&home, &arguments.split(' ').collect::<Vec<_>>(), &typed);
            // A line of dots stands for output that the page leaves out.
            assert_in_order(&output, &shown.split("...\n").collect::<Vec<_>>());
        }
    }
}
