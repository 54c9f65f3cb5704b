//! The player's end of the game loop: a line editor on a terminal, plain lines anywhere else.

use std::io::{self, BufRead, IsTerminal, Read, Write};

use anstream::adapter::strip_str;
use anstream::{AutoStream, ColorChoice};
use rustyline_async::{Readline, ReadlineEvent, SharedWriter};
use terminal_size::terminal_size;
use textwrap::WordSplitter;
use tokio::sync::mpsc;

use super::session::Input;

/// The bytes kept of a plain line: more than the longest chat line needs.
const MAX_LINE: u64 = 4096;

pub(super) enum Key {
    Line(String),
    /// Ctrl-C or Ctrl-D in the editor, after which more may be typed.
    Interrupt,
    End,
}

pub(super) struct Console {
    device: Device,
    has_colour: bool,
    prompt: String,
}

enum Device {
    /// Keeps a half-typed line whole under whatever is printed.
    Editor(Box<Readline>, SharedWriter),
    Plain(mpsc::Receiver<String>),
}

pub(super) fn input() -> Input {
    if io::stdin().is_terminal() { Input::Terminal } else { Input::Pipe }
}

impl Console {
    pub(super) fn open() -> Self {
        let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
        let can_edit = input() == Input::Terminal && io::stdout().is_terminal() && !is_dumb;
        let device = match can_edit.then(|| Readline::new(String::new())) {
            Some(Ok((mut editor, writer))) => {
                editor.should_print_line_on(true, false);
                take_line_feed_as_enter();
                Device::Editor(Box::new(editor), writer)
            }
            _ => Device::Plain(read_lines()),
        };
        let has_colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        Self { device, has_colour, prompt: String::new() }
    }

    /// Prints whole lines, and then the prompt. Without an editor a prompt takes a line of its
    /// own, so there it is shown only when `is_asking`, and once.
    pub(super) fn show(&mut self, text: &str, prompt: &str, is_asking: bool) -> io::Result<()> {
        let styled = |text: &str| match self.has_colour {
            true => text.to_owned(),
            false => strip_str(text).to_string(),
        };
        let (mut text, prompt) = (styled(text), styled(prompt));
        match &mut self.device {
            Device::Editor(editor, writer) => {
                let width = terminal_size().map_or(usize::MAX, |(width, _)| width.0.into());
                writer.write_all(wrapped(&text, width).as_bytes())?;
                if prompt != self.prompt {
                    editor.update_prompt(&prompt).map_err(io::Error::other)?;
                    self.prompt = prompt;
                }
                Ok(())
            }
            Device::Plain(_) => {
                if is_asking && !prompt.is_empty() && (self.prompt.is_empty() || !text.is_empty()) {
                    text += &format!("{}\n", prompt.trim_end());
                    self.prompt = prompt;
                }
                AutoStream::always(io::stdout().lock()).write_all(text.as_bytes())
            }
        }
    }

    /// The next thing typed; cancel-safe. The editor also prints while it is awaited.
    pub(super) async fn next(&mut self) -> Key {
        match &mut self.device {
            Device::Editor(editor, _) => match editor.readline().await {
                Ok(ReadlineEvent::Line(line)) => {
                    if !line.trim().is_empty() {
                        editor.add_history_entry(line.clone());
                    }
                    Key::Line(line)
                }
                Ok(ReadlineEvent::Interrupted | ReadlineEvent::Eof) => Key::Interrupt,
                Err(_) => Key::End,
            },
            Device::Plain(lines) => {
                let line = lines.recv().await;
                self.prompt.clear();
                line.map_or(Key::End, Key::Line)
            }
        }
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        if let Device::Editor(editor, _) = &mut self.device {
            // The terminal may be gone, and then there is nothing left to tidy.
            let _ = editor.flush();
        }
    }
}

/// Breaks sentences between words. Boards and tables are indented, and are left as they are.
fn wrapped(text: &str, width: usize) -> String {
    // The indent shows that a line goes on, so that chat cannot pass for the game's own words.
    let options = textwrap::Options::new(width)
        .subsequent_indent("  ")
        .word_splitter(WordSplitter::NoHyphenation);
    let wrap = |line: &str| match strip_str(line).to_string().starts_with(' ') {
        true => line.to_owned(),
        false => textwrap::fill(line, &options),
    };
    text.split('\n').map(wrap).collect::<Vec<_>>().join("\n")
}

/// The editor takes only a carriage return for Enter, but `expect` and some terminals send a line
/// feed. Leaving raw mode undoes this with the rest.
#[cfg(unix)]
fn take_line_feed_as_enter() {
    use rustix::termios::{InputModes, OptionalActions, tcgetattr, tcsetattr};
    if let Ok(mut modes) = tcgetattr(io::stdin()) {
        modes.input_modes |= InputModes::INLCR;
        let _ = tcsetattr(io::stdin(), OptionalActions::Now, &modes);
    }
}

#[cfg(not(unix))]
fn take_line_feed_as_enter() {}

/// A plain thread, because a read of tokio's stdin would hold up the exit.
fn read_lines() -> mpsc::Receiver<String> {
    let (sender, receiver) = mpsc::channel(1);
    std::thread::spawn(move || {
        let mut stdin = io::stdin().lock();
        while let Some(line) = read_line(&mut stdin)
            && sender.blocking_send(line).is_ok()
        {}
    });
    receiver
}

/// The next line, cut to a bounded length; `None` at the end of the input.
pub(super) fn read_line(input: &mut impl BufRead) -> Option<String> {
    let mut bytes = Vec::new();
    let length = input.take(MAX_LINE).read_until(b'\n', &mut bytes).ok().filter(|&n| n > 0)?;
    if length as u64 == MAX_LINE && !bytes.ends_with(b"\n") {
        input.skip_until(b'\n').ok()?;
    }
    Some(String::from_utf8_lossy(&bytes).into())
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
        let mut input = bytes.as_slice();
        let lines: Vec<String> = std::iter::from_fn(|| read_line(&mut input)).collect();
        assert_eq!(lines, ["a".repeat(4096).as_str(), "\u{fffd}\n", "b2"]);
    }
}
