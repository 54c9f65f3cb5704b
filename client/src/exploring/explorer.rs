//! The orders that a terminal adds to the board's own: for the analysis, for files, and to leave.

use std::path::PathBuf;

use inarow_coach::Goal;
use inarow_protocol::format_moves;
use inarow_protocol::text::{first_word, folded, printable};
use inarow_protocol::v2::Played;
use inarow_records::is_unfinished_sgf;
use inarow_study::{Collection, MAX_PASTE, Study, is_paste, picture};

use super::files::{self, Files, typed_path};
use super::screens::{self, Board};
use super::thinking::Thinking;
use crate::failure::warn;
use crate::saving;

const WELCOME: &str = "Type a cell, next, back, or help.";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reply {
    Stay,
    Leave,
}

/// What waits for a yes.
enum Question {
    Leave,
    Open(PathBuf),
    Save(PathBuf),
    Picture(PathBuf),
}

pub(super) struct Explorer {
    study: Study,
    games: Collection,
    /// What those games played here. Only an order changes it, and the screen is redrawn far more often.
    played: Option<Played>,
    files: Files,
    pub(super) thinking: Thinking,
    /// Under the board.
    message: String,
    /// In place of the board, until the next order.
    page: Option<String>,
    question: Option<Question>,
    /// The lines so far of an SGF text.
    pasted: String,
    has_failed_to_save: bool,
}

impl Explorer {
    pub(super) fn new(
        study: Study,
        games: Collection,
        files: Files,
        lines: usize,
        notes: &[String],
    ) -> Self {
        Self {
            thinking: Thinking::new(study.open_position(), lines),
            played: study.played(&games),
            study,
            games,
            files,
            message: if notes.is_empty() { WELCOME.into() } else { sentences(notes) },
            page: None,
            question: None,
            pasted: String::new(),
            has_failed_to_save: false,
        }
    }

    pub(super) fn take(&mut self, line: &str) -> Reply {
        let was_on_a_page = self.page.take().is_some();
        self.message.clear();
        let outcome = match self.question.take() {
            Some(question) => self.answer(question, line),
            None if was_on_a_page && line.trim().is_empty() => Ok(Reply::Stay),
            None => self.obey(line),
        };
        self.thinking.turn_to(self.study.open_position(), None);
        if !self.is_pasting() {
            self.played = self.study.played(&self.games);
        }
        outcome.unwrap_or_else(|why| {
            self.message = sentences(&[format!("{why:#}")]);
            Reply::Stay
        })
    }

    /// Ctrl-C ends whatever is under way, and with nothing under way it leaves.
    pub(super) fn interrupt(&mut self) -> Reply {
        if self.is_pasting() || self.question.is_some() || self.page.is_some() {
            (self.pasted, self.message, self.question, self.page) = Default::default();
            return Reply::Stay;
        }
        self.take(if self.is_searching() { "stop" } else { "quit" })
    }

    fn obey(&mut self, line: &str) -> anyhow::Result<Reply> {
        let (word, rest) = first_word(line);
        let word = folded(word);
        if self.is_pasting() || is_paste(line) || word == "paste" {
            return self.paste(line).map(|()| Reply::Stay);
        }
        match (word.trim_start_matches('/'), rest) {
            ("done" | "quit" | "exit" | "q", "") => return self.act_or_ask(Question::Leave),
            ("open" | "picture", "") => anyhow::bail!("name a file after the word"),
            ("open", name) => return self.act_or_ask(Question::Open(typed_path(name))),
            ("save", name) => return self.save(name),
            ("picture", name) => {
                let path = typed_path(name);
                anyhow::ensure!(
                    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("svg")),
                    "a picture is SVG, so end its name in .svg"
                );
                return self.act_or_ask(Question::Picture(path));
            }
            ("stop", "") => {
                self.thinking.switch(false);
                self.message = "Stopped. Type think to go on.".into();
            }
            ("think" | "go", "") => self.thinking.switch(true),
            ("best" | "hint", "") => self.thinking.look_for_best(),
            ("defences" | "defenses" | "defend", "") => self.thinking.look_for(Goal::Defences),
            ("lines", count) => match count.parse() {
                Ok(count @ 1..=Goal::MAX_LINES) => self.thinking.look_for(Goal::Best(count)),
                _ => anyhow::bail!("lines takes a number from 1 to {}", Goal::MAX_LINES),
            },
            ("why" | "line", "") => self.page = Some(screens::why(&self.study.view())?),
            ("line", letter) => {
                self.page = Some(screens::preview(&self.study.view(), self.thinking.line(letter)?))
            }
            ("follow", letter) => {
                let moves = format_moves(self.thinking.line(letter)?);
                self.study.obey(&moves, &self.games).map_err(anyhow::Error::msg)?;
            }
            ("copy", what) => self.page = Some(self.copy(what)?),
            ("comment", "") => self.page = Some(screens::comment(&self.study.view())),
            ("games", first) => {
                self.page = Some(screens::games(&self.study, first.parse().unwrap_or(1)))
            }
            ("played", "") => self.page = Some(screens::played(self.played.as_ref())),
            ("help" | "?", "") => self.page = Some(screens::HELP.into()),
            ("board" | "summary", "") => {}
            ("" | "next" | "n", "")
                if self.study.view().branches.is_empty() && self.thinking.line("a").is_ok() =>
            {
                self.pass_on(&self.thinking.line("a")?[0].to_string())?;
            }
            _ => self.pass_on(line)?,
        }
        Ok(Reply::Stay)
    }

    fn pass_on(&mut self, order: &str) -> anyhow::Result<()> {
        let obeyed = self.study.obey(order, &self.games).map_err(anyhow::Error::msg)?;
        if obeyed.has_played {
            self.thinking.turn_to(self.study.open_position(), self.study.view().last);
        }
        Ok(())
    }

    fn paste(&mut self, line: &str) -> anyhow::Result<()> {
        self.pasted.extend([line, "\n"]);
        let is_too_long = self.pasted.len() > MAX_PASTE;
        // Only a line with a `)` can end it, so a long text is not read again for each of its lines.
        let may_end = self.pasted.len() == line.len() + 1 || line.contains(')');
        if !is_too_long && (!may_end || is_unfinished_sgf(&self.pasted)) {
            return Ok(());
        }
        let text = std::mem::take(&mut self.pasted);
        self.pass_on(&text)
    }

    fn copy(&self, what: &str) -> anyhow::Result<String> {
        match &*folded(what) {
            "sgf" => Ok(self.study.position_sgf()),
            "" | "moves" => Ok(self
                .study
                .view()
                .moves
                .map_or_else(|| self.study.position_sgf(), |it| it + "\n")),
            _ => anyhow::bail!("type copy for the moves, copy sgf, or picture FILE"),
        }
    }

    fn save(&mut self, name: &str) -> anyhow::Result<Reply> {
        self.has_failed_to_save = true;
        let named = Some(name).filter(|it| !it.is_empty()).map(typed_path);
        let path = named.or_else(|| self.files.path().map(Into::into));
        let path = path.ok_or_else(|| anyhow::anyhow!("name a file, as in: save study.sgf"))?;
        saving::check_kind(&path, "sgf")?;
        self.act_or_ask(Question::Save(path))
    }

    fn act_or_ask(&mut self, question: Question) -> anyhow::Result<Reply> {
        self.message = match &question {
            Question::Leave | Question::Open(_) if self.study.is_unsaved() => {
                "Your work is not saved. Type save FILE to keep it, or y to drop it.".into()
            }
            Question::Save(path) | Question::Picture(path) if self.files.would_replace(path) => {
                printable(&format!(
                    "{} may hold something that this board has not. Type y to replace it.",
                    path.display()
                ))
            }
            _ => return self.act(question),
        };
        self.question = Some(question);
        Ok(Reply::Stay)
    }

    /// Anything but a yes or a no is an order, and takes the question's place.
    fn answer(&mut self, question: Question, line: &str) -> anyhow::Result<Reply> {
        match &*folded(line) {
            "y" | "yes" => self.act(question),
            "n" | "no" | "" => Ok(Reply::Stay),
            _ => self.obey(line),
        }
    }

    fn act(&mut self, question: Question) -> anyhow::Result<Reply> {
        match question {
            Question::Leave => return Ok(Reply::Leave),
            Question::Open(path) => {
                let opened = self.files.open(&path)?;
                (self.study, self.message) = (opened.study, sentences(&opened.notes));
            }
            Question::Save(path) => {
                self.files.save(&path, &mut self.study)?;
                self.has_failed_to_save = false;
                self.message = printable(&format!("Saved as {}.", path.display()));
            }
            Question::Picture(path) => {
                saving::write(&path, &picture::svg(&self.study.view()))?;
                self.message = printable(&format!("The picture is in {}.", path.display()));
            }
        }
        Ok(Reply::Stay)
    }

    fn is_searching(&self) -> bool {
        self.thinking.unfinished().is_some()
    }

    pub(super) fn is_pasting(&self) -> bool {
        !self.pasted.is_empty()
    }

    /// Whether the analysis is in sight.
    pub(super) fn shows_board(&self) -> bool {
        self.page.is_none()
    }

    /// With a `width`, for a screen that is redrawn as the analysis goes on.
    pub(super) fn screen(&self, width: Option<usize>) -> String {
        self.page.clone().unwrap_or_else(|| {
            let board = Board {
                view: &self.study.view(),
                played: self.played.as_ref(),
                analysis: self.thinking.analysis(),
            };
            board.screen(&self.message, width, width.is_some() && self.is_searching())
        })
    }

    pub(super) fn prompt(&self) -> String {
        if self.is_pasting() {
            "[SGF goes on]".into()
        } else if self.question.is_some() {
            "y or n".into()
        } else if self.page.is_some() {
            "[Enter shows the board]".into()
        } else {
            screens::prompt(&self.study.view())
        }
    }

    pub(super) fn has_failed_to_save(&self) -> bool {
        self.has_failed_to_save
    }

    /// For a person who can no longer be asked: saves any unsaved work, and says where.
    pub(super) fn rescue(&self) -> anyhow::Result<()> {
        if self.study.is_unsaved() {
            warn(format!("your unsaved work is in {}", files::rescue(&self.study)?.display()));
        }
        Ok(())
    }
}

fn sentences(notes: &[String]) -> String {
    Vec::from_iter(notes.iter().map(|note| printable(note) + ".")).join(" ")
}
