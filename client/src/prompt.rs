//! The prompt of the commands that need no server: one line in, one screen out.

use std::io::{self, IsTerminal, Write};

use inarow_protocol::text::folded;
use inarow_records::{Line, Splitter};

/// More than any order needs, an SGF text that is pasted included.
const LONGEST_LINE: usize = 2 * inarow_study::MAX_PASTE;

pub(crate) struct Prompt(Box<dyn Iterator<Item = io::Result<Line>>>);

impl Prompt {
    pub(crate) fn new() -> Self {
        Self(Box::new(Splitter::new(LONGEST_LINE).keeping_blank_lines().read(io::stdin())))
    }

    /// Whether a person is there to answer.
    pub(crate) fn is_attended() -> bool {
        io::stdin().is_terminal() && io::stdout().is_terminal()
    }

    /// Shows a screen and the prompt under it, and reads a line unless the input has ended.
    pub(crate) fn ask(&mut self, screen: &str, prompt: &str) -> io::Result<Option<String>> {
        // A pipe does not echo what is typed.
        let end = if Self::is_attended() { " " } else { "\n" };
        let mut out = anstream::stdout().lock();
        write!(out, "{}\n{prompt} >{end}", screen.trim_end())?;
        out.flush()?;
        let line = self.0.next().transpose()?;
        if line.is_none() && Self::is_attended() {
            writeln!(out)?;
        }
        Ok(line.map(|line| line.text))
    }

    /// Asks until the answer is yes or no, or the input has ended.
    pub(crate) fn confirm(&mut self, mut screen: &str, question: &str) -> io::Result<Option<bool>> {
        while let Some(line) = self.ask(screen, &format!("{question} y or n"))? {
            match folded(&line).as_str() {
                "y" | "yes" => return Ok(Some(true)),
                "n" | "no" => return Ok(Some(false)),
                _ => screen = "",
            }
        }
        Ok(None)
    }
}
