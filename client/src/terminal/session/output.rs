//! Printing, and keeping the board in sight while others talk.

use inarow_protocol::Rules;
use inarow_records::Rows;

use super::{Effect, Input, Session};
use crate::drawing::Drawing;
use crate::terminal::window::{Window, wrapped};

/// How much of the window the last board, and what has come since, take up.
pub(super) struct Scroll {
    window: Window,
    board_rows: usize,
    rows_since: usize,
}

impl Default for Scroll {
    fn default() -> Self {
        Self { window: Window::USUAL, board_rows: 0, rows_since: 0 }
    }
}

impl Scroll {
    fn rows_of(&self, text: &str) -> usize {
        wrapped(text, self.window.columns).split('\n').count()
    }

    /// Whether the board still shows with so many rows, and the prompt, under it.
    fn has_room_for(&self, rows: usize) -> bool {
        self.board_rows + rows < self.window.rows
    }
}

impl Session {
    pub(in crate::terminal) fn set_window(&mut self, window: Window) {
        self.scroll.window = window;
    }

    pub(super) fn rows(&self, rules: Rules) -> Rows {
        Rows::chosen_or_usual(self.settings.rows, rules)
    }

    /// The terminal has kept the prompt, and the line that was typed after it.
    pub(super) fn count_echo(&mut self, line: &str) {
        self.scroll.rows_since += self.scroll.rows_of(&format!("{}{line}", self.prompt()));
    }

    pub(super) fn print(&mut self, text: impl Into<String>) {
        let text = text.into();
        self.scroll.rows_since += self.scroll.rows_of(&text);
        self.effects.push_back(Effect::Print(text));
    }

    /// Prints what the player did not ask for. If that would push the board of a game in progress
    /// off the screen, the board is drawn again: above the text if both fit, and else below it.
    pub(super) fn notify(&mut self, text: impl Into<String>) {
        let (text, scroll) = (text.into(), &self.scroll);
        let is_live = self.table().is_some_and(|table| table.ending.is_none());
        let can_show = is_live && self.input == Input::Terminal && scroll.has_room_for(0);
        let rows = scroll.rows_of(&text);
        if !can_show || scroll.has_room_for(scroll.rows_since + rows) {
            self.print(text);
        } else if scroll.has_room_for(rows) {
            self.draw();
            self.print(text);
        } else {
            self.print(text);
            self.draw();
        }
    }

    pub(super) fn draw(&mut self) {
        self.draw_at = None;
        let Some(table) = self.table() else { return };
        let board = Drawing::of(&table.game).with_rows(self.rows(table.game.rules())).to_string();
        self.print(format!("\n{board}"));
        (self.scroll.board_rows, self.scroll.rows_since) = (board.split('\n').count(), 0);
    }

    /// Says that the player has another name, once there is nothing more to scroll it away.
    pub(super) fn tell_of_renaming(&mut self) {
        if let Some(asked) = self.settings.name_taken.take() {
            self.print(format!(
                "The name {asked} is someone else's here, so you are {}.\n\
                 To choose another: --name. If it is yours from elsewhere: inarow help key.",
                self.welcome.name
            ));
        }
    }
}
