//! Holds the manual and `--help` to the programs: their examples, their flags and their links.

use std::fs;
use std::path::{Path, PathBuf};

use inarow_tests::{Home, inarow, inarow_server};

use crate::client::{assert_in_order, run};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
const TERMINAL: &str = include_str!("../../../docs/reference/terminal.md");
const LEARNER: &str = include_str!("../../../docs/guide/learner.md");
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
    for page in [TERMINAL, LEARNER] {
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
fn each_page_of_the_prompts_help_fits_a_small_window() {
    for topic in ["", "club", "organiser", "order"] {
        let output = run(&Home::new(), &["play"], &format!("help {topic}\n"));
        let lines = output.split_once(" >\n").unwrap().1.lines().count();
        assert!((8..20).contains(&lines), "{output}");
    }
}

/// The README, and the pages in these folders of `docs`.
fn pages(folders: &[&str]) -> Vec<(PathBuf, String)> {
    let root = Path::new(ROOT);
    let files =
        folders.iter().flat_map(|folder| root.join("docs").join(folder).read_dir().unwrap());
    let paths = files.map(|file| file.unwrap().path()).chain([root.join("README.md")]);
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

fn flags(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
    words
        .filter(|word| word.strip_prefix("--").is_some_and(|it| it.starts_with(char::is_lowercase)))
}

#[test]
fn every_flag_that_the_manual_gives_our_programs_exists() {
    let home = Home::new();
    let output = |program: PathBuf, arguments: &[&str]| {
        String::from_utf8(home.command(program).args(arguments).output().unwrap().stdout).unwrap()
    };
    let help = [
        output(inarow(), &["completions", "bash"]),
        output(inarow_server(), &["--help"]),
        output(inarow_server(), &["export", "--help"]),
    ]
    .concat();
    let is_ours = |line: &&str| !["cargo ", "pip ", "SBATCH"].iter().any(|it| line.contains(it));
    for (path, text) in pages(&["guide", "reference"]) {
        for flag in text.lines().filter(is_ours).flat_map(flags) {
            assert!(flags(&help).any(|known| known == flag), "{flag} in {}", path.display());
        }
    }
}

#[test]
fn every_link_leads_to_a_file_and_its_heading() {
    let anchor = |heading: &str| {
        let kept = heading.chars().filter(|&c| c.is_alphanumeric() || c == ' ' || c == '-');
        kept.collect::<String>().trim().to_lowercase().replace(' ', "-")
    };
    let mut all = pages(&["guide", "reference", "internals"]);
    let changelog = Path::new(ROOT).join("CHANGELOG.md");
    all.push((changelog.clone(), fs::read_to_string(changelog).unwrap()));
    for (path, text) in all {
        let links = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.starts_with("https://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let is_there = fs::read(target).is_ok_and(|bytes| {
                let text = String::from_utf8_lossy(&bytes);
                let mut headings = text.lines().filter(|line| line.starts_with('#'));
                heading.is_empty() || headings.any(|line| anchor(line) == heading)
            });
            assert!(is_there, "{link} in {}", path.display());
        }
    }
}
