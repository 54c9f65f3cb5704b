//! The orders that a terminal adds to the board's own: for the analysis, for files, and to leave.

use std::path::PathBuf;

use inarow_coach::{Analysis, Goal};
use inarow_protocol::text::{folded, printable};
use inarow_protocol::{Cell, Position, format_moves};
use inarow_records::is_unfinished_sgf;
use inarow_study::{Collection, Study, is_paste, picture};

use super::files::{self, Files, typed_path};
use super::screens::{self, Board};
use crate::prompt::LONGEST_LINE;
use crate::saving;
use crate::screen::paragraph;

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
    files: Files,
    lines: usize,
    goal: Goal,
    is_thinking: bool,
    /// What the latest analysis was begun for, and what it has found.
    asked: Option<(Position, Goal)>,
    analysis: Option<Analysis>,
    /// A move that has just been played, to have its verdict.
    to_judge: Option<Cell>,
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
            study,
            games,
            files,
            lines,
            goal: Goal::Best(lines),
            is_thinking: true,
            asked: None,
            analysis: None,
            to_judge: None,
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
        self.drop_stale_analysis();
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
        let (word, rest) = line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
        let (word, rest) = (folded(word), rest.trim());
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
                (self.is_thinking, self.message) = (false, "Stopped. Type think to go on.".into())
            }
            ("think" | "go", "") => self.think(self.goal),
            ("best" | "hint", "") => self.think(Goal::Best(self.lines)),
            ("defences" | "defenses" | "defend", "") => self.think(Goal::Defences),
            ("lines", count) => {
                let count = count.parse().ok().filter(|it| (1..=Goal::MAX_LINES).contains(it));
                self.lines = count.ok_or_else(|| {
                    anyhow::anyhow!("lines takes a number from 1 to {}", Goal::MAX_LINES)
                })?;
                self.think(Goal::Best(self.lines));
            }
            ("why" | "line", "") => self.page = Some(screens::why(&self.study.view())?),
            ("line", letter) => {
                self.page = Some(screens::preview(&self.study.view(), self.line(letter)?))
            }
            ("follow", letter) => {
                self.pass_on(&format_moves(self.line(letter)?)).map(|()| self.to_judge = None)?
            }
            ("copy", what) => self.page = Some(self.copy(what)?),
            ("comment", "") => self.page = Some(screens::comment(&self.study.view())),
            ("games", first) => {
                self.page = Some(screens::games(&self.study, first.parse().unwrap_or(1)))
            }
            ("played", "") => {
                self.page = Some(screens::played(self.study.played(&self.games).as_ref()))
            }
            ("help" | "?", "") => self.page = Some(screens::HELP.into()),
            ("board" | "summary", "") => {}
            ("" | "next" | "n", "")
                if self.study.view().branches.is_empty() && self.line("a").is_ok() =>
            {
                self.pass_on(&self.line("a")?[0].to_string())?;
            }
            _ => self.pass_on(line)?,
        }
        Ok(Reply::Stay)
    }

    fn pass_on(&mut self, order: &str) -> anyhow::Result<()> {
        let obeyed = self.study.obey(order, &self.games).map_err(anyhow::Error::msg)?;
        self.to_judge = if obeyed.has_played { self.study.view().last } else { None };
        Ok(())
    }

    fn paste(&mut self, line: &str) -> anyhow::Result<()> {
        self.pasted.extend([line, "\n"]);
        let is_too_long = self.pasted.len() > LONGEST_LINE;
        // Only a line with a `)` can end it, so a long text is not read again for each of its lines.
        let may_end = self.pasted.len() == line.len() + 1 || line.contains(')');
        if !is_too_long && (!may_end || is_unfinished_sgf(&self.pasted)) {
            return Ok(());
        }
        let text = std::mem::take(&mut self.pasted);
        anyhow::ensure!(!is_too_long, "at most 1 MiB can be pasted: open it as a file");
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

    /// The moves of the line that has this letter.
    fn line(&self, letter: &str) -> anyhow::Result<&[Cell]> {
        let index = ('a'..='z').position(|it| folded(letter) == it.to_string());
        let line = self.analysis.as_ref().zip(index).and_then(|(it, index)| it.lines().get(index));
        line.map(|it| &it.moves[..])
            .ok_or_else(|| anyhow::anyhow!("name a line of the analysis by its letter"))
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

    fn think(&mut self, goal: Goal) {
        (self.goal, self.is_thinking) = (goal, true);
    }

    fn drop_stale_analysis(&mut self) {
        if self.asked != self.study.open_position().map(|position| (position, self.goal)) {
            (self.asked, self.analysis) = (None, None);
        }
    }

    /// The analysis to begin, if the position or the goal has changed.
    pub(super) fn new_analysis(&mut self) -> Option<Analysis> {
        let position =
            self.study.open_position().filter(|_| self.is_thinking && self.asked.is_none())?;
        self.asked = Some((position, self.goal));
        self.analysis = Some(Analysis::new(position, self.goal, self.to_judge.take()));
        self.analysis.clone()
    }

    /// The analysis as it stands, if it should be going on.
    pub(super) fn unfinished_analysis(&self) -> Option<&Analysis> {
        self.analysis.as_ref().filter(|it| self.is_thinking && !it.is_done())
    }

    fn is_searching(&self) -> bool {
        self.unfinished_analysis().is_some()
    }

    /// Takes what the latest analysis has found.
    pub(super) fn hear(&mut self, analysis: Analysis) {
        self.analysis = Some(analysis);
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
            let played = self.study.played(&self.games);
            let board = Board {
                view: &self.study.view(),
                played: played.as_ref(),
                analysis: self.analysis.as_ref(),
            };
            board.screen(&self.message, width, width.is_some() && self.is_searching())
        })
    }

    pub(super) fn prompt(&self) -> String {
        match () {
            _ if self.is_pasting() => "[SGF goes on]".into(),
            _ if self.question.is_some() => "y or n".into(),
            _ if self.page.is_some() => "[Enter shows the board]".into(),
            _ => screens::prompt(&self.study.view()),
        }
    }

    pub(super) fn has_failed_to_save(&self) -> bool {
        self.has_failed_to_save
    }

    /// For input that has ended with a paste still open.
    pub(super) fn last_words(&self) -> String {
        if self.is_pasting() {
            paragraph("The SGF text ended early, and was not taken.")
        } else {
            String::new()
        }
    }

    /// For a terminal that has gone: where the unsaved work now is, if there was any.
    pub(super) fn rescue(&self) -> anyhow::Result<Option<PathBuf>> {
        self.study.is_unsaved().then(|| files::rescue(&self.study)).transpose()
    }
}

fn sentences(notes: &[String]) -> String {
    Vec::from_iter(notes.iter().map(|note| printable(note) + ".")).join(" ")
}
