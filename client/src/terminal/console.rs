//! The player's end of the game loop: a line editor on a terminal, plain lines anywhere else.

use std::fmt::Display;
use std::io::{self, BufRead, IsTerminal, Read, Write};

use anstream::adapter::strip_str;
use anstream::{AutoStream, ColorChoice};
use inarow_protocol::text::folded;
use inarow_records::Splitter;
use tokio::sync::mpsc;

use super::editor::{Editor, Entry};
use super::window::{window, wrapped};

/// The bytes kept of a plain line: more than the longest chat line needs.
const MAX_LINE: usize = 4096;

/// Where the lines come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Input {
    /// A person, who may type at any time.
    Terminal,
    /// A script, whose next line waits for its turn.
    Pipe,
}

pub(crate) struct Console {
    device: Device,
    has_colour: bool,
    prompt: String,
}

enum Device {
    Editor(Editor),
    Plain(mpsc::Receiver<String>),
}

pub(super) fn input() -> Input {
    if io::stdin().is_terminal() { Input::Terminal } else { Input::Pipe }
}

/// Whether a person is at a terminal that can move its cursor.
pub(crate) fn can_edit() -> bool {
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    input() == Input::Terminal && io::stdout().is_terminal() && !is_dumb
}

impl Console {
    pub(crate) fn open() -> Self {
        let device = match can_edit().then(Editor::open) {
            Some(Ok(editor)) => Device::Editor(editor),
            _ => Device::Plain(read_in_background()),
        };
        let has_colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        Self { device, has_colour, prompt: String::new() }
    }

    /// Prints whole lines, and then the prompt. Without an editor a prompt takes a line of its
    /// own, so there it is shown only when `is_asking`, and once.
    pub(super) fn show(&mut self, text: &str, prompt: &str, is_asking: bool) -> io::Result<()> {
        let (mut text, prompt) = (self.styled(text), self.styled(prompt));
        match &mut self.device {
            Device::Editor(editor) => editor.show(&wrapped(&text, window().columns), prompt),
            Device::Plain(_) => {
                if is_asking && !prompt.is_empty() && (self.prompt.is_empty() || !text.is_empty()) {
                    text += &format!("{}\n", prompt.trim_end());
                    self.prompt = prompt;
                }
                AutoStream::always(io::stdout().lock()).write_all(text.as_bytes())
            }
        }
    }

    /// Shows a whole screen in place of the last, where there is an editor.
    pub(crate) fn repaint(&mut self, text: &str, prompt: &str) -> io::Result<()> {
        let (screen, styled_prompt) = (self.styled(text), self.styled(prompt));
        match &mut self.device {
            Device::Editor(editor) => editor.repaint(&screen, styled_prompt),
            Device::Plain(_) => self.show(text, prompt, true),
        }
    }

    fn styled(&self, text: &str) -> String {
        if self.has_colour { text.to_owned() } else { strip_str(text).to_string() }
    }

    /// The next thing typed; cancel-safe.
    pub(crate) async fn next(&mut self) -> Entry {
        match &mut self.device {
            Device::Editor(editor) => editor.next().await.unwrap_or(Entry::End),
            Device::Plain(lines) => {
                let line = lines.recv().await;
                self.prompt.clear();
                line.map_or(Entry::End, Entry::Line)
            }
        }
    }
}

/// Choices on numbered lines, each after a line break.
pub(super) fn numbered(choices: &[impl Display]) -> String {
    (1..).zip(choices).map(|(number, choice)| format!("\n{number:>3}  {choice}")).collect()
}

/// Asks for one of the choices before a console is open, and gives its index unless the person
/// quits. Enter takes the first.
pub(crate) fn pick(question: &str, choices: &[impl Display]) -> io::Result<Option<usize>> {
    let mut out = io::stdout();
    writeln!(out, "{question}{}", numbered(choices))?;
    loop {
        write!(out, "Which? 1 to {} [1] > ", choices.len())?;
        out.flush()?;
        // Only this line is taken, since those after it are the next reader's.
        let mut line = Vec::new();
        io::stdin().lock().take(MAX_LINE as u64).read_until(b'\n', &mut line)?;
        let typed = folded(&String::from_utf8_lossy(&line));
        match (typed.as_str(), typed.parse()) {
            _ if line.is_empty() => return Ok(None),
            ("q" | "quit", _) => return Ok(None),
            ("", _) => return Ok(Some(0)),
            (_, Ok(number)) if (1..=choices.len()).contains(&number) => {
                return Ok(Some(number - 1));
            }
            _ => {}
        }
    }
}

/// A plain thread, because a read of tokio's stdin would hold up the exit.
fn read_in_background() -> mpsc::Receiver<String> {
    let (sender, receiver) = mpsc::channel(1);
    std::thread::spawn(move || lines(io::stdin()).try_for_each(|line| sender.blocking_send(line)));
    receiver
}

/// The lines that are typed, each cut to a bounded length.
fn lines(input: impl Read) -> impl Iterator<Item = String> {
    let lines = Splitter::new(MAX_LINE).keeping_blank_lines().read(input);
    lines.map_while(Result::ok).map(|line| line.text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sentences_wrap_between_words_and_boards_do_not() {
        let text = "\x1b[1mbob\x1b[0m asks for a draw.\n\n\x1b[2m  1\x1b[0m  .  .  .  .  .\n";
        assert_eq!(wrapped(text, 12), text.replace("for a", "for\n  a"));
    }

    #[test]
    fn an_overlong_or_undecodable_line_costs_only_itself() {
        let bytes = [&[b'a'; 10_000], b"\n\xff\nb2".as_slice()].concat();
        let lines: Vec<String> = lines(bytes.as_slice()).collect();
        assert_eq!(lines, ["a".repeat(4096).as_str(), "\u{fffd}", "b2"]);
    }
}
