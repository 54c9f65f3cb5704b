//! The examples in the manual do what the manual says.

use crate::support::{Lab, ROOT};

fn page(name: &str) -> String {
    std::fs::read_to_string(format!("{ROOT}/docs/reference/{name}")).unwrap()
}

#[test]
fn the_first_match_of_the_manual_prints_what_is_shown() {
    let text = page("matches.md");
    let example = text.split("```console\n$ inarow ").nth(1).unwrap().split("```").next().unwrap();
    let (line, shown) = example.split_once('\n').unwrap();
    assert_eq!(Lab::default().run(line, 0).out, shown);
}

#[test]
fn the_record_in_the_manual_is_a_game() {
    let (lab, text) = (Lab::default(), page("files.md"));
    lab.write("g", text.lines().find(|line| line.starts_with(r#"{"game""#)).unwrap());
    assert_eq!(lab.run("report g", 0).errors, "");
}
