//! The line at the foot of a terminal: the prompt, and what is being typed after it. Text is
//! printed above it, so a half-typed line stays whole.

use std::io::{self, Write};

use anstream::adapter::strip_str;
use crossterm::cursor::{MoveTo, MoveToColumn};
use crossterm::event::{Event, EventStream, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use crossterm::queue;
use crossterm::terminal::{self, Clear, ClearType};
use futures_util::StreamExt;
use inarow_server::console::obeys_escape_codes;
use tui_input::{Input, InputRequest};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::window::window;

/// The columns that a long prompt must leave for typing.
const LEAST_ROOM: usize = 6;
const MAX_HISTORY: usize = 1000;

/// What the player has typed.
pub(crate) enum Entry {
    Line(String),
    /// Ctrl-C or Ctrl-D in the editor, after which more may be typed.
    Interrupt,
    End,
}

pub(super) struct Editor {
    events: EventStream,
    prompt: String,
    line: Input,
    history: Vec<String>,
    /// How far back in the history the line is from.
    recalled: usize,
}

impl Editor {
    pub(super) fn open() -> io::Result<Self> {
        terminal::enable_raw_mode()?;
        let (prompt, line, history) = Default::default();
        Ok(Self { events: EventStream::new(), prompt, line, history, recalled: 0 })
    }

    /// Prints whole lines above the prompt, which may have changed.
    pub(super) fn show(&mut self, text: &str, prompt: String) -> io::Result<()> {
        if text.is_empty() && prompt == self.prompt {
            return Ok(());
        }
        self.prompt = prompt;
        self.draw(text)
    }

    /// Prints whole lines from the top of the window, in place of all that was there.
    pub(super) fn repaint(&mut self, text: &str, prompt: String) -> io::Result<()> {
        self.prompt = prompt;
        queue!(io::stdout(), MoveTo(0, 0))?;
        self.draw(text)
    }

    /// The next line or interruption; cancel-safe.
    pub(super) async fn next(&mut self) -> io::Result<Entry> {
        while let Some(event) = self.events.next().await {
            if let Some(entry) = self.handle(&event?)? {
                return Ok(entry);
            }
        }
        Ok(Entry::End)
    }

    fn handle(&mut self, event: &Event) -> io::Result<Option<Entry>> {
        let pressed = match *event {
            Event::Key(KeyEvent { code, modifiers, kind: KeyEventKind::Press, .. }) => {
                // Windows reports AltGr as Ctrl with Alt, and it types a character.
                Some((code, modifiers == KeyModifiers::CONTROL))
            }
            _ => None,
        };
        let (mut echo, mut entry) = (String::new(), None);
        match pressed {
            Some((KeyCode::Enter, _) | (KeyCode::Char('j'), true)) => {
                let line = self.line.value_and_reset();
                echo = format!("{}{line}\n", self.prompt);
                self.remember(&line);
                entry = Some(Entry::Line(line));
            }
            Some((KeyCode::Char('c' | 'd'), true)) => {
                self.line.reset();
                entry = Some(Entry::Interrupt);
            }
            Some((KeyCode::Char('l'), true)) if obeys_escape_codes() => {
                queue!(io::stdout(), Clear(ClearType::All), MoveTo(0, 0))?;
            }
            Some((KeyCode::Up, _)) => self.recall(self.history.len().min(self.recalled + 1)),
            Some((KeyCode::Down, _)) => self.recall(self.recalled.saturating_sub(1)),
            _ => drop(pressed.and_then(edit).map(|edit| self.line.handle(edit))),
        }
        self.draw(&echo).map(|()| entry)
    }

    fn remember(&mut self, line: &str) {
        self.recalled = 0;
        if !line.trim().is_empty() && self.history.last().is_none_or(|last| last != line) {
            self.history.push(line.into());
            self.history.drain(..self.history.len().saturating_sub(MAX_HISTORY));
        }
    }

    fn recall(&mut self, back: usize) {
        if std::mem::replace(&mut self.recalled, back) != back {
            let line = self.history.get(self.history.len() - back);
            self.line = Input::new(line.cloned().unwrap_or_default());
        }
    }

    /// The line never wraps, so one row is all that there is to rub out.
    fn draw(&self, text: &str) -> io::Result<()> {
        let columns = window().columns.saturating_sub(1);
        let plain = strip_str(&self.prompt).to_string();
        let (prompt, indent) = if plain.width() + LEAST_ROOM <= columns {
            (self.prompt.clone(), plain.width())
        } else {
            let start = cut(&plain, 0, columns.saturating_sub(LEAST_ROOM + 2)) + "> ";
            (start.clone(), start.width())
        };
        let room = columns.saturating_sub(indent);
        let scroll = self.line.visual_scroll(room);
        let cursor = indent + self.line.visual_cursor().saturating_sub(scroll);
        let (text, typed) = (text.replace('\n', "\r\n"), cut(self.line.value(), scroll, room));
        let mut bytes = Vec::new();
        if obeys_escape_codes() {
            queue!(bytes, MoveToColumn(0), Clear(ClearType::FromCursorDown))?;
            write!(bytes, "{text}{prompt}{typed}")?;
            queue!(bytes, MoveToColumn(cursor.min(columns) as u16))?;
        } else {
            // Spaces rub the row out, and writing its start again puts the cursor in its place.
            let before_cursor = cut(&typed, 0, cursor - indent);
            write!(bytes, "\r{:columns$}\r{text}{prompt}{typed}\r{prompt}{before_cursor}", "")?;
        }
        let mut out = io::stdout().lock();
        out.write_all(&bytes).and_then(|()| out.flush())
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.line.reset();
        self.prompt.clear();
        // The terminal may be gone, and then there is nothing left to tidy.
        let _ = self.draw("");
        let _ = terminal::disable_raw_mode();
    }
}

/// What a key does to the line, with Ctrl or without.
fn edit(pressed: (KeyCode, bool)) -> Option<InputRequest> {
    use KeyCode::{Backspace, Char, Delete, End, Home, Left, Right};
    Some(match pressed {
        (Char(character), false) => InputRequest::InsertChar(character),
        (Backspace, false) | (Char('h'), true) => InputRequest::DeletePrevChar,
        (Delete, false) => InputRequest::DeleteNextChar,
        (Backspace | Char('w'), true) => InputRequest::DeletePrevWord,
        (Char('u'), true) => InputRequest::DeleteLine,
        (Char('k'), true) => InputRequest::DeleteTillEnd,
        (Left, false) | (Char('b'), true) => InputRequest::GoToPrevChar,
        (Right, false) | (Char('f'), true) => InputRequest::GoToNextChar,
        (Left, true) => InputRequest::GoToPrevWord,
        (Right, true) => InputRequest::GoToNextWord,
        (Home, _) | (Char('a'), true) => InputRequest::GoToStart,
        (End, _) | (Char('e'), true) => InputRequest::GoToEnd,
        _ => return None,
    })
}

/// The part of the text that shows in `columns` columns, after the first `skipped`.
fn cut(text: &str, skipped: usize, columns: usize) -> String {
    let mut end = 0;
    let shows = |character: &char| {
        end += character.width().unwrap_or(0);
        (skipped + 1..=skipped + columns).contains(&end)
    };
    text.chars().filter(shows).collect()
}
