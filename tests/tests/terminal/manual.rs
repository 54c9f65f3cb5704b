//! Runs the examples of the README, the manual and `--help`.

use inarow_tests::Home;

use crate::client::{assert_in_order, run};

const README: &str = include_str!("../../../README.md");
const PLAYING: &str = include_str!("../../../docs/playing.md");
const SPARRING: &str = include_str!("../../../docs/sparring.md");
const STUDY: &str = include_str!("../../../docs/study.md");
pub const LAN: &str = include_str!("../../../docs/lan.md");
const CLUB: &str = include_str!("../../../docs/club.md");
const COMMANDS: &[&str] =
    &["play", "join", "host", "watch", "key", "games", "review", "replay", "explore"];

/// A command in a `console` block, with what is printed under it.
pub struct Example {
    pub arguments: Vec<&'static str>,
    /// What `printf` pipes in, or else what stands after each prompt.
    pub typed: String,
    shown: String,
}

impl Example {
    pub fn all_in(page: &'static str) -> Vec<Self> {
        let blocks = page.split("```console\n").skip(1).filter_map(|rest| rest.split("```").next());
        let examples: Vec<_> =
            blocks.flat_map(|it| it.split("$ ").skip(1)).map(Self::read).collect();
        assert!(!examples.is_empty());
        examples
    }

    fn read(text: &'static str) -> Self {
        let (command, lines) = text.split_once('\n').unwrap();
        let (piped, arguments) = command.split_once("inarow ").unwrap();
        let mut typed = piped.split('\'').nth(1).unwrap_or_default().replace("\\n", "\n");
        let mut shown = String::new();
        for line in lines.lines() {
            // A pipe does not echo what is typed.
            match line.split_once(" > ").filter(|_| !line.starts_with(' ')) {
                Some((prompt, answer)) => {
                    typed.extend([answer, "\n"]);
                    shown.extend([prompt, " >\n"]);
                }
                None => shown.extend([line, "\n"]),
            }
        }
        Self { arguments: arguments.split(' ').collect(), typed, shown }
    }

    /// A line that ends in dots stands for output that the page leaves out.
    #[track_caller]
    pub fn check(&self, output: &str) {
        assert_in_order(output, &self.shown.split("...\n").collect::<Vec<_>>());
    }
}

#[test]
fn the_examples_print_what_the_pages_show() {
    for page in [README, PLAYING, SPARRING] {
        let home = Home::new();
        for example in Example::all_in(page) {
            example.check(&run(&home, &example.arguments, &example.typed));
        }
    }
}

#[test]
fn each_commands_help_has_an_example_whose_flags_it_takes() {
    let home = Home::new();
    for &command in COMMANDS {
        let help = run(&home, &["help", command], "");
        let examples: Vec<_> =
            help.lines().filter_map(|line| line.strip_prefix("  inarow ")).collect();
        assert!(!examples.is_empty(), "{help}");
        for example in examples {
            // A flag that is not known fails before `--help` is reached.
            run(&home, &example.split(' ').chain(["--help"]).collect::<Vec<_>>(), "");
        }
    }
}

#[test]
fn every_flag_and_every_word_of_the_prompt_is_in_the_manual() {
    let (home, manual) = (Home::new(), [PLAYING, SPARRING, STUDY, LAN, CLUB].concat());
    for &command in COMMANDS {
        let help = run(&home, &["help", command], "");
        let own = help.split("Server options").next().unwrap();
        let words = own.split(|c: char| !c.is_ascii_alphabetic() && c != '-');
        for flag in words.filter(|word| word.starts_with("--") && *word != "--help") {
            assert!(manual.contains(flag), "{command} {flag}");
        }
    }
    for (topic, page) in [("", PLAYING), ("club", CLUB), ("organiser", CLUB), ("order", CLUB)] {
        let output = run(&home, &["play"], &format!("help {topic}\n"));
        let help = output.split_once(" >\n").unwrap().1;
        let entries: Vec<_> = help.lines().filter_map(|line| line.strip_prefix("  ")).collect();
        assert!(entries.len() > 7 && help.lines().count() < 20, "{help}");
        for words in entries.iter().filter_map(|entry| entry.split("  ").next()) {
            for word in words.split(", ").filter_map(|usage| usage.split(' ').next()) {
                assert!(page.contains(&format!("`{word}")), "{word}");
            }
        }
    }
}
